"""The one thread that does the work: messages and timers, and idle slices in the pauses."""

import heapq
import itertools
import queue
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

T = TypeVar("T")
Task = Callable[[], object]

# A change and the request that follows it arrive closer together than this.
PAUSE_SECONDS = 0.003


class Loop:
    """Other threads only wait on pipes, and hand what they get to `post`."""

    def __init__(self, idle: Callable[[], bool], on_error: Callable[[Exception], None]) -> None:
        """`idle` does a short slice of work and says whether more is left."""
        self._idle = idle
        self._on_error = on_error
        self._tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
        self._timers: list[tuple[float, int, Task]] = []
        self._order = itertools.count()
        self._running = True

    def post(self, task: Task) -> None:
        """Safe to call from any thread."""
        self._tasks.put(task)

    def call_later(self, seconds: float, task: Task) -> None:
        heapq.heappush(self._timers, (time.monotonic() + seconds, next(self._order), task))

    def when_done(self, future: Future[T], then: Callable[[Future[T]], object]) -> None:
        """For a future that is settled on this thread. Errors are handled as a task's are."""
        future.add_done_callback(lambda done: done.cancelled() or self._try(partial(then, done)))

    def stop(self) -> None:
        self._running = False

    def run(self) -> None:
        wait: float | None = PAUSE_SECONDS
        while self._running:
            if self._timers and self._timers[0][0] <= time.monotonic():
                self._try(heapq.heappop(self._timers)[2])
                wait = PAUSE_SECONDS
                continue
            try:
                task = self._tasks.get(timeout=wait)
            except queue.Empty:
                wait = self._use_pause()
            else:
                self._try(task)
                wait = PAUSE_SECONDS

    def _use_pause(self) -> float | None:
        """Does one slice, and returns how long to sleep afterwards."""
        if self._try(self._idle):
            # Hands the interpreter to the reading thread, which would otherwise wait 5 ms for it.
            time.sleep(0)
            return 0
        return max(0, self._timers[0][0] - time.monotonic()) if self._timers else None

    def _try(self, task: Task) -> object:
        try:
            return task()
        except BrokenPipeError:
            self.stop()
        except Exception as error:
            self._on_error(error)
        return None
