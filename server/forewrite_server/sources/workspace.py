"""Decides when the workspace is indexed again, and hands each new model to the predictor."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path

from forewrite_models.discovery.folder import DEPENDENCIES
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.reader import Model
from forewrite_models.prediction.predictor import Predictor
from forewrite_models.prose import is_prose_path
from forewrite_models.workspace.index import Files, Index, IndexTask
from forewrite_server.lsp.status import Status
from forewrite_server.runtime.loop import Loop
from forewrite_server.runtime.worker import Worker

NAME = "workspace"
DEBOUNCE_SECONDS = 0.2
POLL_SECONDS = 15
_NEVER_INDEXED = DEPENDENCIES | {".git"}


class Indexer:
    """A file that is being edited is left out of the index: its document speaks for it.

    So saving it adds no weight and needs no new index, and what is deleted from it stops counting.
    """

    def __init__(
        self, loop: Loop, predictor: Predictor, status: Status, on_scanned: Callable[[], None]
    ) -> None:
        self.is_told_of_changes = False
        self._loop = loop
        self._predictor = predictor
        self._status = status
        self._on_scanned = on_scanned
        self._folders: tuple[Path, ...] = ()
        self._exclude: tuple[str, ...] = ()
        self._left_out: set[str] = set()
        self._files: Files = {}
        self._parents: set[str] = set()
        self._model: Model | None = None
        self._worker: Worker[Index] | None = None
        self._is_due = False
        self._started = self._rested = self._next_poll = 0.0

    @property
    def has_folders(self) -> bool:
        return bool(self._folders)

    def configure(self, folders: Sequence[Path], exclude: tuple[str, ...]) -> None:
        if (tuple(folders), exclude) == (self._folders, self._exclude):
            return
        self._folders, self._exclude = tuple(folders), exclude
        # What is no longer wanted must go now, not when the next index is ready.
        self.stop()
        self._files = {}
        self._use(None)
        self._status.set_problems(NAME, [])
        self._start()

    def stop(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.stop()

    def leave_out(self, file: Path) -> None:
        real = os.path.realpath(file)
        self._left_out.add(real)
        if real in self._files:
            self._request()

    def take_back(self, file: Path) -> None:
        self._left_out.discard(os.path.realpath(file))
        self.changed(file)

    def changed(self, path: Path) -> None:
        """A file or a folder was made, written, moved or deleted."""
        # A build reports thousands of files, so most must be dismissed by their names alone.
        if self._is_due or not self._folders or not _NEVER_INDEXED.isdisjoint(path.parts):
            return
        if is_prose_path(path.name) or path.name == ".gitignore":
            if os.path.realpath(path) not in self._left_out:
                self._request()
        elif str(path) in self._parents or (not path.suffix and self._is_folder(path)):
            self._request()

    def writer_is_active(self) -> None:
        """If the editor reports no changes, looks for them now and then, but never when idle."""
        if not self.is_told_of_changes and not self._worker and time.monotonic() > self._next_poll:
            self._request()

    def _is_folder(self, path: Path) -> bool:
        real = os.path.realpath(path)
        return real in self._parents or os.path.isdir(real)  # noqa: PTH112, which never raises

    def _request(self) -> None:
        if self._folders and not self._is_due:
            self._is_due = True
            if not self._worker:
                self._schedule()

    def _schedule(self) -> None:
        self._loop.call_later(max(DEBOUNCE_SECONDS, self._rested - time.monotonic()), self._start)

    def _start(self) -> None:
        if self._worker:
            return
        self._is_due = False
        if self._folders:
            self._started = time.monotonic()
            task = IndexTask(self._folders, self._exclude, frozenset(self._left_out), self._files)
            self._worker = Worker(self._loop, task)
            self._loop.when_done(self._worker.outcome, self._finish)

    def _finish(self, outcome: Future[Index]) -> None:
        if not self._worker or outcome is not self._worker.outcome:
            return
        self._worker = None
        now = time.monotonic()
        took = now - self._started
        self._rested, self._next_poll = now + min(took, 5) / 2, now + POLL_SECONDS + 5 * took
        if self._is_due:
            self._schedule()
        try:
            index = outcome.result()
        except ForewriteError as error:
            self._status.set_problems(NAME, [f"The workspace could not be indexed. {error}"])
            return
        self._status.set_problems(NAME, index.notes)
        if index.is_new:
            self._files, self._parents = index.files, index.folders
            self._use(Model.from_bytes(index.model, NAME) if index.model else None)
        if not self._left_out.isdisjoint(self._files):
            self._request()
        self._on_scanned()

    def _use(self, model: Model | None) -> None:
        previous, self._model = self._model, model
        if model or previous:
            self._predictor.set_learned(NAME, model)
        if previous:
            previous.close()
