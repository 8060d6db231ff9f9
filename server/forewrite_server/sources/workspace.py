"""Decides when the workspace's index is brought up to date, and gives the predictor its model."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from forewrite_models.discovery.folder import DEPENDENCIES
from forewrite_models.discovery.gitignore import RULE_NAMES
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.reader import Model
from forewrite_models.prediction.predictor import Predictor
from forewrite_models.prose import is_prose_path
from forewrite_models.workspace.drafts import Draft, make_draft
from forewrite_models.workspace.index import NAME, Index, IndexUpdate, Version
from forewrite_models.workspace.recounting import Counted
from forewrite_models.workspace.survey import Pause, Survey, take_survey, update_survey
from forewrite_server.buffers import Buffer, Buffers
from forewrite_server.lsp.status import Status
from forewrite_server.runtime.loop import Loop, Timer
from forewrite_server.runtime.worker import ProcessWorker, ThreadWorker, Worker

T = TypeVar("T")

DEBOUNCE_SECONDS = 0.2
TYPING_PAUSE_SECONDS = 0.5
POLL_SECONDS = 15
# Work that nobody is waiting for takes about one part in this many of the time.
REST_RATIO = 40
# After a few updates in a row with nobody writing here, there is one in this many seconds.
_AWAY_SECONDS = 8
_AWAY_BURST = 4
_SETTLE_SECONDS = 2
_RECOUNT_BYTES_A_SECOND = 5_000_000
_QUICK_RECOUNT_SECONDS = 1
_NEVER_INDEXED = DEPENDENCIES | {".git"}

_Lines = tuple[list[str], bytes]  # a buffer's, and which of them are left out


class _Look(NamedTuple):
    survey: Survey
    drafts: dict[Path, tuple[str, Draft]]  # each with its real path
    wanted: Mapping[str, Version]
    notes: list[str]


class Indexer:
    """The lines being typed are left out of the index: their document speaks for them.

    So a slip does not become a known word, and saving adds no weight.
    """

    def __init__(self, loop: Loop, predictor: Predictor, status: Status, buffers: Buffers) -> None:
        self.is_told_of_changes = False
        self._loop = loop
        self._predictor = predictor
        self._status = status
        self._buffers = buffers
        self._folders: tuple[Path, ...] = ()
        self._exclude: tuple[str, ...] = ()
        self._index = Index()
        self._look: _Look | None = None
        self._worker: Worker[Any] | None = None
        self._is_settling = False
        self._update_timer = Timer(loop, self._update)
        self._settle_timer = Timer(loop, self._settle)
        # What has happened since the last look.
        self._changed: set[Path] = set()
        self._retyped: set[Buffer] = set()
        self._is_due = self._must_poll = False
        self._edited: dict[Buffer, Path] = {}
        self._typed_in: Buffer | None = None
        self._next_poll = self._next_settling = self._away_until = 0.0

    @property
    def has_folders(self) -> bool:
        return bool(self._folders)

    def configure(self, folders: Sequence[Path], exclude: tuple[str, ...]) -> None:
        if (tuple(folders), exclude) == (self._folders, self._exclude):
            return
        self._folders, self._exclude = tuple(folders), exclude
        # What is no longer wanted must go now, not when the next index is ready.
        self.stop()
        self._forget_index()
        self._status.set_problems(NAME, [])
        self._request(0)

    def stop(self) -> None:
        worker, self._worker, self._is_settling = self._worker, None, False
        if worker:
            worker.stop()

    def edited(self, buffer: Buffer) -> None:
        if self._typed_in and self._typed_in is not buffer:
            self._typed_in.fresh[:] = bytes(len(self._typed_in.fresh))
            self._retyped.add(self._typed_in)
            self._request(0)
        self._typed_in = buffer
        if buffer.file and is_prose_path(buffer.file.name):
            self._edited[buffer] = buffer.file
            self._retyped.add(buffer)
            if self._folders and not self._is_due:
                self._update_timer.set(TYPING_PAUSE_SECONDS)

    def closed(self, buffer: Buffer) -> None:
        self._retyped.discard(buffer)
        if buffer is self._typed_in:
            self._typed_in = None
        if file := self._edited.pop(buffer, None):
            self.changed(file)

    def changed(self, path: Path) -> None:
        """A file or a folder was made, written, moved or deleted."""
        # A build reports thousands of files, so most must be dismissed by their names alone.
        if not self._folders or not _NEVER_INDEXED.isdisjoint(path.parts[:-1]):
            return
        if is_prose_path(path.name) or path.name in RULE_NAMES or self._may_be_folder(path):
            self._changed.add(path)
            away = self._away_until - time.monotonic() - _AWAY_BURST * _AWAY_SECONDS
            self._request(max(DEBOUNCE_SECONDS, away))

    def writer_is_active(self) -> None:
        """If the editor reports no changes, looks for them now and then, but never when idle."""
        self._away_until = 0
        if not self.is_told_of_changes and self._look and time.monotonic() > self._next_poll:
            self._next_poll = time.monotonic() + POLL_SECONDS
            self._must_poll = True
            self._request(DEBOUNCE_SECONDS)
        elif self._is_due:
            self._request(DEBOUNCE_SECONDS)

    def _forget_index(self) -> None:
        unused, self._index, self._look = self._index.start_from(None), Index(), None
        self._retyped = set(self._edited)
        self._publish(unused)

    def _may_be_folder(self, path: Path) -> bool:
        is_known = not self._look or str(path) in self._look.survey.folders
        return is_known or not path.suffix or os.path.isdir(path)  # noqa: PTH112, as it never raises

    def _request(self, seconds: float) -> None:
        if self._folders:
            self._is_due = True
            self._update_timer.set_by(seconds)

    def _update(self) -> None:
        if self._is_settling:
            self.stop()
        self._is_due = bool(self._worker)
        if self._worker or not self._folders:
            return
        retyped = {self._edited[b]: _lines_of(b) for b in self._retyped if b in self._edited}
        earlier = self._look.drafts if self._look else {}
        drafts = {file: earlier[file] for file in self._edited.values() if file in earlier}
        if self._look:
            look = partial(update_survey, self._look.survey, self._changed, self._must_poll)
        else:
            look = partial(take_survey, self._folders, self._exclude)
        now = time.monotonic()
        polled_from = now if self._must_poll else None
        self._changed, self._retyped, self._must_poll = set(), set(), False
        self._away_until = max(now, self._away_until) + _AWAY_SECONDS
        worker = ThreadWorker(self._loop, partial(_look_at, look, drafts, retyped))
        self._await(worker, partial(self._take_look, polled_from))

    def _take_look(self, polled_from: float | None, look: _Look) -> None:
        if polled_from or not self._look:
            took = time.monotonic() - polled_from if polled_from else 0
            self._next_poll = time.monotonic() + max(POLL_SECONDS, REST_RATIO * took)
        if not self._look or look.survey.rules != self._look.survey.rules:
            self._buffers.follow_ignore_files()
        self._look = look
        self._status.set_problems(NAME, look.notes)
        if plan := self._index.plan(look.wanted, self._buffers.paused_lines):
            self._run(plan)

    def _settle(self) -> None:
        if not (self._worker or self._index.is_settled):
            self._next_settling = time.monotonic() + REST_RATIO * self._recount_seconds()
            self._run(self._index.plan_settling())
            self._is_settling = True

    def _recount_seconds(self) -> float:
        return 0.5 + self._index.size / _RECOUNT_BYTES_A_SECOND

    def _run(self, plan: IndexUpdate) -> None:
        worker: Worker[Counted]
        if plan.is_quick:
            worker = ThreadWorker(self._loop, plan.job)
        else:
            index = self._index

            def preview(model: bytes | None) -> None:
                if index is self._index:
                    self._publish(index.start_from(model))

            worker = ProcessWorker(self._loop, plan.job, on_report=preview)
        self._await(worker, lambda counted: self._publish(self._index.apply(plan, counted)))

    def _await(self, worker: Worker[T], then: Callable[[T], None]) -> None:
        def finish(outcome: Future[T]) -> None:
            if worker is not self._worker:
                return
            self._worker, self._is_settling = None, False
            try:
                then(outcome.result())
            except ForewriteError as error:
                self._status.set_problems(NAME, [f"The workspace could not be indexed. {error}"])
                # The next change starts afresh, as what this one was about is lost.
                self._forget_index()
            if not self._worker:
                self._rest()

        self._worker = worker
        self._loop.when_done(worker.outcome, finish)

    def _rest(self) -> None:
        if self._is_due:
            self._update_timer.set_by(DEBOUNCE_SECONDS)
        elif not self._index.is_settled:
            cost = self._recount_seconds()
            quiet = _SETTLE_SECONDS if cost <= _QUICK_RECOUNT_SECONDS else REST_RATIO * cost
            self._settle_timer.set(max(quiet, self._next_settling - time.monotonic()))

    def _publish(self, unused: list[Model]) -> None:
        if unused or self._index.model:
            self._predictor.set_learned(NAME, self._index.model)
        for model in unused:
            model.close()


def _lines_of(buffer: Buffer) -> _Lines:
    marks = int.from_bytes(buffer.fresh) | int.from_bytes(buffer.terms.held_back)
    return buffer.document.lines.copy(), marks.to_bytes(len(buffer.fresh))


def _look_at(
    look: Callable[[Pause], Survey],
    drafts: dict[Path, tuple[str, Draft]],
    retyped: Mapping[Path, _Lines],
    pause: Pause,
) -> _Look:
    """Runs on a thread."""
    survey = look(pause)
    for file, lines in retyped.items():
        pause()
        drafts[file] = os.path.realpath(file), make_draft(*lines)
    chosen, notes = survey.chosen()
    in_editor = {real: draft for real, draft in drafts.values() if real in chosen}
    return _Look(survey, drafts, {**chosen, **in_editor}, notes)
