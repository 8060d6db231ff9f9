"""Runs a job off the loop: a short one on a thread, a long one in a process that ends with it."""

import multiprocessing
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Generic, TypeVar

from forewrite_models.errors import ForewriteError
from forewrite_server.runtime.loop import Loop
from forewrite_server.runtime.worker_process import REPORT, RESULT, Job, outcome_of, run_job

T = TypeVar("T")

_STOPPED = "A background task was stopped before it finished."


class Worker(ABC, Generic[T]):
    """`outcome` is settled on the loop's thread."""

    def __init__(self, loop: Loop) -> None:
        self.outcome: Future[T] = Future()
        self._loop = loop
        self._thread = threading.Thread(target=self._settle, daemon=True)
        self._thread.start()

    def wait(self, seconds: float) -> None:
        self._thread.join(max(0, seconds))

    @abstractmethod
    def stop(self) -> None: ...

    @abstractmethod
    def _attend(self) -> tuple[str | None, Any]:
        """The kind of outcome, and its value."""

    def _settle(self) -> None:
        kind, value = self._attend()
        if kind == RESULT:
            self._loop.post(partial(self.outcome.set_result, value))
        else:
            self._loop.post(partial(self.outcome.set_exception, ForewriteError(value)))


class ThreadWorker(Worker[T]):
    """At each report the job gives way to the loop, so a key waits for one step at most."""

    def __init__(self, loop: Loop, job: Job[T]) -> None:
        self._job = job
        self._is_stopped = False
        super().__init__(loop)

    def stop(self) -> None:
        self._is_stopped = True

    def _attend(self) -> tuple[str | None, Any]:
        return outcome_of(self._job, self._give_way)

    def _give_way(self, *_: object) -> None:
        self._loop.wait_for_pause()
        if self._is_stopped:
            raise ForewriteError(_STOPPED)


class ProcessWorker(Worker[T]):
    """`on_report` is called on the loop's thread. Only with `must_finish` does it outlive us."""

    def __init__(
        self,
        loop: Loop,
        job: Job[T],
        *,
        in_background: bool = True,
        must_finish: bool = False,
        on_report: Callable[..., object] = lambda *_: None,
    ) -> None:
        self._on_report = on_report
        # Not forked: this process has threads, and spawning is all that Windows offers.
        context = multiprocessing.get_context("spawn")
        self._replies, self._their_end = context.Pipe(duplex=False)
        arguments = (job, self._their_end, in_background, must_finish)
        self._process = context.Process(target=run_job, args=arguments)
        self._is_stopped = False
        self._launched = threading.Event()
        super().__init__(loop)

    def wait(self, seconds: float) -> None:
        """Waits at least until the process has its job, and so can finish without us."""
        self._launched.wait()
        super().wait(seconds)

    def stop(self) -> None:
        self._is_stopped = True
        if self._process.pid:
            self._process.kill()

    def _attend(self) -> tuple[str | None, Any]:
        try:
            with self._their_end:
                self._process.start()
            if self._is_stopped:
                self._process.kill()
            # On Windows it takes its end of the pipe from us, so we must outlive its start.
            self._replies.recv()
            self._launched.set()
            while True:
                kind, value = self._replies.recv()
                if kind != REPORT:
                    return kind, value
                self._loop.post(partial(self._on_report, *value))
        except (EOFError, OSError):
            return None, _STOPPED
        finally:
            self._launched.set()
            self._replies.close()
            if self._process.pid:
                self._process.join()
