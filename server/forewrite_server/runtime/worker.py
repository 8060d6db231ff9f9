"""Runs a slow job in a process of its own, which ends with the job and returns its memory."""

import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Generic, TypeVar

from forewrite_models.errors import ForewriteError
from forewrite_server.runtime.loop import Loop
from forewrite_server.runtime.worker_process import PROGRESS, RESULT, Task, run_task

T = TypeVar("T")

_STOPPED = "A background task was stopped before it finished."


class Worker(Generic[T]):
    """`outcome` is settled, and `on_progress` is called, on the loop's thread."""

    def __init__(
        self,
        loop: Loop,
        task: Task[T],
        *,
        in_background: bool = True,
        on_progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        self.outcome: Future[T] = Future()
        self._loop = loop
        self._on_progress = on_progress
        # Not forked: this process has threads, and spawning is all that Windows offers.
        context = multiprocessing.get_context("spawn")
        self._replies, self._their_end = context.Pipe(duplex=False)
        self._process = context.Process(
            target=run_task, args=(task, self._their_end, in_background)
        )
        self._launched = threading.Event()
        self._thread = threading.Thread(target=self._attend, daemon=True)
        self._thread.start()

    def wait(self, seconds: float) -> None:
        """Waits at least until the process has its task, and so can finish without us."""
        self._launched.wait()
        self._thread.join(max(0, seconds))

    def stop(self) -> None:
        self._launched.wait()
        if self._process.pid:
            self._process.kill()

    def _attend(self) -> None:
        try:
            with self._their_end:
                self._process.start()
            self._launched.set()
            kind, value = self._next_outcome()
            self._process.join()
        except (EOFError, OSError):
            kind, value = None, _STOPPED
        finally:
            self._launched.set()
            self._replies.close()
        if kind == RESULT:
            self._loop.post(partial(self.outcome.set_result, value))
        else:
            self._loop.post(partial(self.outcome.set_exception, ForewriteError(value)))

    def _next_outcome(self) -> tuple[str | None, Any]:
        while True:
            kind, value = self._replies.recv()
            if kind != PROGRESS:
                return kind, value
            self._loop.post(partial(self._on_progress, *value))
