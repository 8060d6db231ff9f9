"""Runs jobs on the personal store in order, off the request path, and loses none at exit."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol.types import MessageType

from forewrite_models.errors import ForewriteError
from forewrite_server.buffers import Buffer
from forewrite_server.lsp.status import Status, without_command_line
from forewrite_server.runtime.loop import Loop, Timer
from forewrite_server.runtime.worker import ProcessWorker, ThreadWorker, Worker
from forewrite_server.runtime.worker_process import Job, Report
from forewrite_server.sources import store_tasks
from forewrite_server.sources.personal import PersonalWords
from forewrite_server.sources.store_tasks import LearningRules, Reply, Saves

EXIT_WAIT_SECONDS = 1.5
# Enough for Save All to come in as one.
GATHER_SECONDS = 0.03
RETRY_SECONDS = (2, 120)  # the first wait, which doubles, and the longest
# Saves are folded into the model after this long with no more, or when they have grown so large.
SETTLE_SECONDS = 120
SETTLE_TOKENS = 10_000
# No more than this takes less time to learn than a process takes to start.
_QUICK_CHARACTERS = 64_000


@dataclass
class _Entry:
    job: Job[Reply]
    is_asked_for: bool = False  # so its outcome is a message, where others' are a status
    on_progress: Report = lambda *_: None
    saves: Saves = field(default_factory=dict)
    answer: Future[Any] = field(default_factory=Future)


class StoreQueue:
    def __init__(
        self,
        loop: Loop,
        personal: PersonalWords,
        status: Status,
        rules: Callable[[], LearningRules],
    ) -> None:
        self._loop = loop
        self._personal = personal
        self._status = status
        self._rules = rules
        self._entries: deque[_Entry] = deque()  # the first is running
        self._worker: Worker[Reply] | None = None
        self._saves: dict[Path, tuple[str, list[str], bytes]] = {}
        self._save_timer = Timer(loop, self._flush_when_free)
        self._settle_timer = Timer(loop, self.settle)
        self._retry_seconds = RETRY_SECONDS[0]
        self._is_settled = True

    def submit(self, job: Job[Reply], on_progress: Report = lambda *_: None) -> Future[Any]:
        """The outcome is shown to the writer, and is in force when the future is done."""
        self._flush_saves()
        return self._enqueue(_Entry(job, True, on_progress))

    def expect_saves(self) -> None:
        ThreadWorker(self._loop, store_tasks.prepare)

    def learn_saved(self, file: Path, buffer: Buffer) -> None:
        lines, held_back = buffer.document.lines.copy(), bytes(buffer.terms.held_back)
        self._saves[file] = (buffer.language, lines, held_back)
        self._save_timer.set_by(GATHER_SECONDS)

    def settle(self, even_if_settled: bool = False) -> None:
        if even_if_settled or not self._is_settled:
            self._enqueue(_Entry(partial(store_tasks.settle, even_if_settled)))

    def finish(self) -> None:
        """Hands all that is unfinished to one process, which may outlive the server."""
        if isinstance(self._worker, ThreadWorker):
            self._worker.wait(EXIT_WAIT_SECONDS)
        elif self._worker and (self._saves or len(self._entries) > 1):
            self._worker.stop()
        elif self._worker and not self._entries[0].saves:
            self._worker.wait(EXIT_WAIT_SECONDS)
            self._entries.clear()
        jobs = [entry.job for entry in self._entries]
        if self._saves:
            jobs.append(self._saving().job)
        # Until the model is settled, it still holds what a save took out.
        if jobs or not self._is_settled:
            rest = partial(store_tasks.run_all, [*jobs, partial(store_tasks.settle, False)])
            last = ProcessWorker(self._loop, rest, in_background=False, must_finish=True)
            last.wait(EXIT_WAIT_SECONDS if jobs else 0)

    def _flush_when_free(self) -> None:
        if not self._entries:
            self._flush_saves()

    def _flush_saves(self) -> None:
        if self._saves:
            self._enqueue(self._saving())

    def _saving(self) -> _Entry:
        saves, self._saves = self._saves, {}
        return _Entry(partial(store_tasks.learn_saved, saves, self._rules()), saves=saves)

    def _enqueue(self, entry: _Entry) -> Future[Any]:
        self._entries.append(entry)
        if not self._worker:
            self._start(entry)
        return entry.answer

    def _start(self, entry: _Entry) -> None:
        size = sum(sum(map(len, lines)) for _, lines, _ in entry.saves.values())
        if entry.saves and size <= _QUICK_CHARACTERS:
            self._worker = ThreadWorker(self._loop, entry.job)
        else:
            self._worker = ProcessWorker(
                self._loop,
                entry.job,
                in_background=not entry.is_asked_for,
                must_finish=True,
                on_report=entry.on_progress,
            )
        self._loop.when_done(self._worker.outcome, self._complete)

    def _complete(self, outcome: Future[Reply]) -> None:
        entry, self._worker = self._entries.popleft(), None
        if self._entries:
            self._start(self._entries[0])
        elif self._saves:
            self._save_timer.set_by(0)
        result, sentences, kind = None, list[str](), MessageType.Info
        try:
            result, sentences = outcome.result()
            if not entry.is_asked_for:
                self._note_unsettled(result)
            self._personal.refresh(wait_seconds=1 if entry.is_asked_for else 0)
        except ForewriteError as error:
            sentences, kind = [str(error)], MessageType.Error
            self._try_again(entry.saves)
        finally:
            sentences = list(map(without_command_line, sentences))
            if not entry.is_asked_for:
                self._status.set_problems("history", sentences)
            elif sentences:
                self._status.show(" ".join(sentences), kind)
            entry.answer.set_result(result)

    def _note_unsettled(self, tokens: int) -> None:
        self._retry_seconds, self._is_settled = RETRY_SECONDS[0], not tokens
        if tokens:
            self._settle_timer.set(0 if tokens > SETTLE_TOKENS else SETTLE_SECONDS)

    def _try_again(self, saves: Saves) -> None:
        """Unless a later save of the file is waiting."""
        queued = {file for entry in self._entries for file in entry.saves}
        if again := {file: save for file, save in saves.items() if file not in queued}:
            self._saves = again | self._saves
            self._save_timer.set(self._retry_seconds)
            self._retry_seconds = min(2 * self._retry_seconds, RETRY_SECONDS[1])
