"""The one thread that does the work: messages and timers, and idle slices in the pauses."""

import heapq
import itertools
import math
import queue
import threading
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
    """Other threads touch nothing of the session's, and hand what they get to `post`."""

    def __init__(self, idle: Callable[[], bool], on_error: Callable[[Exception], None]) -> None:
        """`idle` does a short slice of work and says whether more is left."""
        self._idle = idle
        self._on_error = on_error
        self._tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
        self._timers: list[tuple[float, int, Task]] = []
        self._order = itertools.count()
        self._running = True
        self._at_work = threading.Lock()

    def post(self, task: Task) -> None:
        """Safe to call from any thread."""
        self._tasks.put(task)

    def call_later(self, seconds: float, task: Task) -> None:
        heapq.heappush(self._timers, (time.monotonic() + seconds, next(self._order), task))

    def when_done(self, future: Future[T], then: Callable[[Future[T]], object]) -> None:
        """For a future that is settled on this thread. Errors are handled as a task's are."""
        future.add_done_callback(lambda done: done.cancelled() or self._try(partial(then, done)))

    def wait_for_pause(self) -> None:
        """For another thread, which would take the interpreter from this one at every query."""
        with self._at_work:
            pass

    def stop(self) -> None:
        self._running = False

    def run(self) -> None:
        wait: float | None = PAUSE_SECONDS
        while self._running:
            if self._timers and self._timers[0][0] <= time.monotonic():
                self._work(heapq.heappop(self._timers)[2])
                wait = PAUSE_SECONDS
                continue
            try:
                task = self._tasks.get(timeout=wait)
            except queue.Empty:
                wait = self._use_pause()
            else:
                self._work(task)
                wait = PAUSE_SECONDS

    def _use_pause(self) -> float | None:
        """Does one slice, and returns how long to sleep afterwards."""
        if self._work(self._idle):
            # Hands the interpreter to the reading thread, which would otherwise have to wait.
            time.sleep(0)
            return 0
        return max(0, self._timers[0][0] - time.monotonic()) if self._timers else None

    def _work(self, task: Task) -> object:
        with self._at_work:
            return self._try(task)

    def _try(self, task: Task) -> object:
        try:
            return task()
        except BrokenPipeError:
            self.stop()
        except Exception as error:
            self._on_error(error)
        return None


class Timer:
    """One call, whose time can be moved."""

    def __init__(self, loop: Loop, task: Task) -> None:
        self._loop = loop
        self._task = task
        self._due = self._next_check = math.inf

    def set(self, seconds: float) -> None:
        self._due = time.monotonic() + seconds
        if self._due < self._next_check:
            self._next_check = self._due
            self._loop.call_later(seconds, partial(self._check, self._due))

    def set_by(self, seconds: float) -> None:
        """Unless it is due sooner."""
        if time.monotonic() + seconds < self._due:
            self.set(seconds)

    def _check(self, planned: float) -> None:
        if planned == self._next_check:
            self._next_check = math.inf
            if (left := self._due - time.monotonic()) > 0:
                self.set(left)
            else:
                self._due = math.inf
                self._task()
