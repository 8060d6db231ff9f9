"""Runs tasks on the personal store in order, off the request path, and loses none at exit."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol.types import MessageType

from forewrite_models.errors import ForewriteError
from forewrite_server.lsp.status import Status
from forewrite_server.runtime.loop import Loop
from forewrite_server.runtime.worker import Worker
from forewrite_server.runtime.worker_process import Progress, Task
from forewrite_server.sources import store_tasks
from forewrite_server.sources.personal import PersonalWords
from forewrite_server.sources.store_tasks import Reply

EXIT_WAIT_SECONDS = 1.5


@dataclass
class _Job:
    task: Task[Reply]
    on_progress: Progress
    is_history: bool
    answer: Future[Any] = field(default_factory=Future)


class StoreQueue:
    def __init__(
        self, loop: Loop, personal: PersonalWords, status: Status, models: Callable[[], list[Path]]
    ) -> None:
        self._loop = loop
        self._personal = personal
        self._status = status
        self._models = models
        self._jobs: deque[_Job] = deque()  # the first is running
        self._worker: Worker[Reply] | None = None
        self._saved: dict[Path, tuple[str, str]] = {}
        self._started = self._rested = 0.0

    def submit(self, task: Task[Reply], on_progress: Progress = lambda *_: None) -> Future[Any]:
        """The outcome is shown to the writer, and is in force when the future is done."""
        self._flush_saved()
        return self._enqueue(_Job(task, on_progress, is_history=False))

    def learn_saved(self, file: Path, language: str, text: str) -> None:
        """Saves that come in quick succession are learned together."""
        if not self._saved:
            self._loop.call_later(self._rested - time.monotonic(), self._flush_when_free)
        self._saved[file] = (language, text)

    def finish(self) -> None:
        """Hands all that is unfinished to one process, which may outlive the server."""
        self._flush_saved()
        if self._worker:
            if len(self._jobs) > 1:
                self._worker.stop()
                rest = partial(store_tasks.run_all, [job.task for job in self._jobs])
                Worker(self._loop, rest, in_background=False).wait(EXIT_WAIT_SECONDS)
            else:
                self._worker.wait(EXIT_WAIT_SECONDS)

    def _flush_when_free(self) -> None:
        if not self._jobs:
            self._flush_saved()

    def _flush_saved(self) -> None:
        if self._saved:
            task = partial(store_tasks.learn_saved, self._saved, self._models())
            self._saved = {}
            self._enqueue(_Job(task, lambda *_: None, is_history=True))

    def _enqueue(self, job: _Job) -> Future[Any]:
        self._jobs.append(job)
        if not self._worker:
            self._start(job)
        return job.answer

    def _start(self, job: _Job) -> None:
        self._started = time.monotonic()
        self._worker = Worker(
            self._loop, job.task, in_background=job.is_history, on_progress=job.on_progress
        )
        self._loop.when_done(self._worker.outcome, self._complete)

    def _complete(self, outcome: Future[Reply]) -> None:
        job, self._worker = self._jobs.popleft(), None
        rest = min(time.monotonic() - self._started, 30)
        self._rested = time.monotonic() + rest
        if self._jobs:
            self._start(self._jobs[0])
        elif self._saved:
            self._loop.call_later(rest, self._flush_when_free)
        result, sentences, kind = None, list[str](), MessageType.Info
        try:
            result, sentences = outcome.result()
            self._personal.refresh(wait_seconds=1)
        except ForewriteError as error:
            sentences, kind = [str(error)], MessageType.Error
        finally:
            if job.is_history:
                self._status.set_problems("history", sentences)
            elif sentences:
                self._status.show(" ".join(sentences), kind)
            job.answer.set_result(result)
