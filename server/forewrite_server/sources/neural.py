"""Keeps the neural model to its settings, loaded only while the writer is writing."""

import os
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from forewrite_models.documents.document import Document
from forewrite_models.errors import ForewriteError
from forewrite_models.file_stamp import stamp
from forewrite_models.neural.manifest import MANIFEST, default_folder, is_usable
from forewrite_models.prediction.predictor import Predictor
from forewrite_server.lsp.status import Status
from forewrite_server.runtime.loop import PAUSE_SECONDS, Loop
from forewrite_server.settings import NeuralSettings

if TYPE_CHECKING:
    from forewrite_models.neural.adviser import NeuralAdviser

# The variable is for tests, which cannot wait so long.
_UNLOAD_AFTER_SECONDS = float(os.environ.get("FOREWRITE_NEURAL_IDLE_SECONDS", 5 * 60))
_LOADING_CHECK_SECONDS = 0.1
_BUSY_CHECK_SECONDS = 0.005
_FORESIGHT_TRIES = 20


class Neural:
    """While it is off, only the module that finds its folder is imported."""

    def __init__(self, loop: Loop, predictor: Predictor, status: Status) -> None:
        self._loop = loop
        self._predictor = predictor
        self._status = status
        self._settings = NeuralSettings()
        self._folder: Path | None = None
        self._manifest = ""  # its path, which is looked at for every key
        self._tried: object = None
        self._adviser: NeuralAdviser | None = None
        self._is_unloaded = False  # for want of use
        self._last_used = 0.0
        self._edit: tuple[Document, int, int] | None = None  # that no request has followed yet

    def configure(self, settings: NeuralSettings, base: Path) -> None:
        self._settings, self._folder = settings, None
        if settings.enabled is not False:
            chosen = settings.path and base / os.path.expanduser(settings.path)  # noqa: PTH111
            self._folder = (chosen or default_folder()).absolute()
            self._manifest = str(self._folder / MANIFEST)
        self.refresh()
        if self._adviser:
            self._adviser.wait_seconds = settings.wait_ms / 1000

    def refresh(self) -> None:
        """After a failure, it tries again only with other settings or a new installation."""
        self._edit = None
        folder, is_asked_for = self._folder, bool(self._settings.enabled or self._settings.path)
        wanted = folder and (folder, stamp(self._manifest), is_asked_for)
        if wanted != self._tried:
            self._tried = wanted
            self._stop()
            self._status.set_problems("neural", [])
            if folder and (is_asked_for or is_usable(folder)):
                self._load(folder)
        if self._adviser:
            self._adviser.check()

    def edited(self, document: Document, line: int, index: int) -> None:
        """Starts on the word at the end of an edit, as an editor may be slow to ask for it."""
        self._last_used = time.monotonic()
        if self._is_unloaded and self._folder:
            self._load(self._folder)
        elif self._adviser:
            edit = self._edit = document, line, index
            self._loop.call_later(PAUSE_SECONDS, partial(self._foresee, edit, _FORESIGHT_TRIES))

    def close(self) -> None:
        """Sends nothing, as the editor may have gone."""
        if self._adviser:
            self._adviser.close()

    def _foresee(self, edit: tuple[Document, int, int], tries: int) -> None:
        if edit is not self._edit or not (adviser := self._adviser):
            return
        prediction, typed = self._predictor.predict(*edit)
        if prediction and not adviser.foresee(prediction, typed) and tries:
            self._loop.call_later(_BUSY_CHECK_SECONDS, partial(self._foresee, edit, tries - 1))

    def _load(self, folder: Path) -> None:
        from forewrite_models.neural.adviser import NeuralAdviser

        try:
            self._adviser = NeuralAdviser(folder, self._settings.wait_ms / 1000, self._give_up)
        except ForewriteError as error:
            self._give_up(error)
            return
        self._is_unloaded, self._last_used = False, time.monotonic()
        self._predictor.set_adviser(self._adviser)
        self._watch(self._adviser, folder)

    def _watch(self, adviser: "NeuralAdviser", folder: Path) -> None:
        """Reports the model once it has loaded, and unloads it once the writer has stopped."""
        adviser.check()
        if not adviser.is_open:
            return
        delay = _LOADING_CHECK_SECONDS
        if (name := adviser.link.name) is not None:
            self._status.set_neural({"name": name, "path": str(folder), "kind": "neural"})
            delay = self._last_used + _UNLOAD_AFTER_SECONDS - time.monotonic()
        if delay > 0:
            self._loop.call_later(delay, partial(self._watch, adviser, folder))
        else:
            self._unload()
            self._is_unloaded = True

    def _unload(self) -> None:
        if self._adviser:
            self._adviser.close()
            self._adviser = None
            self._predictor.set_adviser(None)

    def _stop(self) -> None:
        self._unload()
        self._is_unloaded = False
        self._status.set_neural(None)

    def _give_up(self, error: ForewriteError) -> None:
        self._stop()
        self._status.set_problems("neural", [f"{error} Suggestions carry on without it."])
