"""Everything that feeds the predictor, wired together and kept to the settings."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from lsprotocol import types

from forewrite_models.discovery.gitignore import RULE_NAMES
from forewrite_models.documents.document import Document
from forewrite_models.errors import ForewriteError, ModelError
from forewrite_models.ngrams.reader import SHIPPED_MODEL, locate
from forewrite_models.prediction.predictor import Predictor
from forewrite_models.prose import is_prose_path
from forewrite_server.buffers import Buffers
from forewrite_server.lsp.positions import Cursor
from forewrite_server.lsp.status import Status
from forewrite_server.lsp.uris import path_of
from forewrite_server.runtime.log import log_error
from forewrite_server.runtime.loop import Loop, Timer
from forewrite_server.settings import Settings
from forewrite_server.sources import personal
from forewrite_server.sources.model_files import ModelFiles
from forewrite_server.sources.neural import Neural
from forewrite_server.sources.store_queue import StoreQueue
from forewrite_server.sources.store_tasks import LearningRules
from forewrite_server.sources.workspace import Indexer

T = TypeVar("T")

_PROSE_LANGUAGES = ("plaintext", "text", "markdown")
_IGNORE_CHECK_SECONDS = 0.05


class Session:
    def __init__(self, status: Status, default_models: Sequence[str]) -> None:
        self.settings = Settings()
        self.predictor = Predictor([], self.settings.options)
        self.loop = Loop(self.predictor.catch_up, self._report)
        self.buffers = Buffers(self.predictor)
        self.personal = personal.PersonalWords(self.predictor, status, self._recount_store)
        self.store = StoreQueue(self.loop, self.personal, status, self.learning_rules)
        self.indexer = Indexer(self.loop, self.predictor, status, self.buffers)
        self._neural = Neural(self.loop, self.predictor, status)
        self._status = status
        self._models = ModelFiles(self.loop, self._on_models_changed)
        self._default_models = [locate(name).absolute() for name in default_models]
        self._is_automatic = True  # no models are listed, so the text chooses among the shipped
        self._folders: list[Path] = []
        self._ignore_check = Timer(self.loop, self.buffers.follow_ignore_files)

    def configure(self, settings: Settings, folders: list[Path]) -> None:
        previous, self.settings, self._folders = self.settings, settings, folders
        if settings.options != previous.options:
            self.predictor.set_options(settings.options)
        if settings.history and not previous.history:
            self.store.expect_saves()
        base = folders[0] if folders else Path()
        chosen = [(base / locate(name)).absolute() for name in settings.models]
        listed = chosen or self._default_models
        was_automatic, self._is_automatic = self._is_automatic, not listed
        self._models.use(listed or [SHIPPED_MODEL])
        if was_automatic != self._is_automatic:
            self._on_models_changed()
        self._neural.configure(settings.neural, base)
        self.personal.refresh(wait_seconds=2)
        self.buffers.configure(folders, settings.exclude, is_paused=not settings.learning)

    def index_workspace(self) -> None:
        """Apart from `configure`, as nothing may be read before the editor has said what not to."""
        folders = self._folders if self.settings.workspace else []
        self.indexer.configure(folders, self.settings.exclude)

    def close(self) -> None:
        self._neural.close()
        self.indexer.stop()
        self.store.finish()

    def learning_rules(self) -> LearningRules:
        models = [model.path for model in self._models.models if not self._is_automatic]
        return LearningRules(models, self._folders, self.settings.exclude)

    def refresh(self) -> None:
        self._models.refresh()
        self._neural.refresh()
        self.personal.refresh()

    def predict(self, ask: Callable[[Document, int, int], T], cursor: Cursor | None) -> T | None:
        """Asks the predictor, with the files as they are now, and without a model that fails."""
        if not cursor:
            return None
        self.indexer.writer_is_active()
        while True:
            try:
                self.refresh()
                answer = ask(cursor.document, cursor.line, cursor.offset)
                self._status.set_language(self.predictor.language)
                return answer
            except ModelError as error:
                if not self._recover(error):
                    raise

    def edit(self, uri: str, change: types.TextDocumentContentChangeEvent) -> None:
        before = self.buffers.get(uri)
        if edit := self.buffers.change(uri, change):
            self._neural.edited(edit.buffer.document, *edit.end)
            if before and before is not edit.buffer:
                self.indexer.closed(before)
            self.indexer.edited(edit.buffer)
            self.indexer.writer_is_active()

    def opened(self, uri: str, language: str, text: str) -> None:
        self.closed(uri)
        self.buffers.open(uri, language, text)
        self.indexer.writer_is_active()

    def saved(self, uri: str) -> None:
        """Quick, as Save All sends one for each document."""
        buffer = self.buffers.get(uri)
        if not (file := buffer.file if buffer else path_of(uri)):
            return
        self.file_changed(file)
        self._ignore_check.set_by(_IGNORE_CHECK_SECONDS)
        if not buffer:
            return
        self.buffers.remember_paused_lines(buffer)
        is_prose = is_prose_path(file.name) or (
            not file.suffix and buffer.language in _PROSE_LANGUAGES
        )
        if self.settings.history and buffer.shared and is_prose:
            self.store.learn_saved(file, buffer)

    def file_changed(self, path: Path) -> None:
        self.indexer.changed(path)
        if path.name in RULE_NAMES:
            self.buffers.follow_ignore_files()

    def closed(self, uri: str) -> None:
        if buffer := self.buffers.close(uri):
            self.indexer.closed(buffer)

    def _on_models_changed(self) -> None:
        self.predictor.set_models(self._models.models, other_languages=self._is_automatic)
        self._status.set_models(self._models.models, self._models.problems)

    def _recount_store(self) -> None:
        self.store.settle(even_if_settled=True)

    def _recover(self, error: ModelError) -> bool:
        return self._models.give_up(error) or self.personal.give_up(error)

    def _report(self, error: Exception) -> None:
        if isinstance(error, ModelError) and self._recover(error):
            return
        if isinstance(error, ForewriteError):
            self._status.show(str(error), types.MessageType.Warning)
        else:
            log_error(error)
