"""Runs tasks in this process, in a pool of processes or on Dask."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

from forewrite_builder.tasks.budget import Budget
from forewrite_builder.tasks.progress import Progress
from forewrite_builder.tasks.work import Interrupted, Task

# Each task's arrays reuse the memory of the last, which saves a page fault for every 4 kB.
_WORKER_ENVIRONMENT = {
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "OPENBLAS_NUM_THREADS": "1",
}
# Only the parent can read the inputs and write the model, so it must never wait for a core.
_BEHIND_THE_PARENT = 10


class Workers(ExitStack):
    """Runs tasks in this process until `start`, since a small job is over before a pool is up."""

    def __init__(
        self, budget: Budget, scheduler: str | None, folder: Path, progress: Progress | None
    ) -> None:
        super().__init__()
        self.reused = 0  # tasks that an earlier run finished
        self.budget = budget
        self.is_cluster = bool(scheduler)
        self._progress = progress or (lambda stage, done, total: None)
        self._seen: set[Path] = set()
        self._executor: Executor | None = None
        if scheduler:
            self._executor = self.enter_context(_cluster(scheduler, folder))

    def start(self) -> None:
        if self._executor is None and self.budget.jobs > 1:
            for name in _WORKER_ENVIRONMENT.keys() - os.environ.keys():
                os.environ[name] = _WORKER_ENVIRONMENT[name]
                self.callback(os.environ.pop, name)
            context = multiprocessing.get_context("spawn")
            pool = ProcessPoolExecutor(self.budget.jobs, context, initializer=_follow_parent)
            self.callback(pool.shutdown, cancel_futures=True)
            self._executor = pool

    def stop(self) -> None:
        """Gives back the pool's memory. Tasks run in this process until `start`."""
        if isinstance(self._executor, ProcessPoolExecutor):
            self._executor.shutdown()
            self._executor = None

    def run(self, stage: str, tasks: Iterable[Task]) -> Iterator[Path]:
        """The tasks' outputs in order, each as soon as it exists."""
        waiting: deque[tuple[Task, Future[None] | None]] = deque()
        done = 0
        self._progress(stage, 0, 0)
        try:
            for task in tasks:
                waiting.append((task, self._submit(task)))
                while waiting and (waiting[0][1] is None or waiting[0][1].done()):
                    yield _output(*waiting.popleft())
                    done += 1
                self._progress(stage, done, done + len(waiting))
            while waiting:
                yield _output(*waiting.popleft())
                done += 1
                self._progress(stage, done, done + len(waiting))
        except BrokenExecutor as error:
            raise Interrupted(
                "a worker was killed, perhaps for lack of memory; run again to resume,"
                " with a lower --memory"
            ) from error

    def run_here(self, task: Task) -> Path:
        """For a task that has nothing to run beside."""
        if not task.output.exists():
            task.run()
        return task.output

    def _submit(self, task: Task) -> Future[None] | None:
        is_repeat = task.output in self._seen
        self._seen.add(task.output)
        if task.output.exists():
            self.reused += not is_repeat
        elif self._executor:
            with _ctrl_c_held(), _script_hidden():
                return self._executor.submit(task.run)
        else:
            task.run()
        return None


def _output(task: Task, future: Future[None] | None) -> Path:
    if future:
        future.result()
    return task.output


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A worker started meanwhile inherits this, and prints no traceback if stopped as it loads."""
    with ExitStack() as stack:
        if hasattr(signal, "pthread_sigmask"):
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


@contextmanager
def _script_hidden() -> Iterator[None]:
    """Or a worker started meanwhile would run the caller's script, and so its build, again."""
    script = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_BEHIND_THE_PARENT)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def _cluster(address: str, folder: Path) -> Iterator[Executor]:
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise Interrupted("--scheduler needs Dask: install forewrite[cluster]") from None
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise Interrupted(f"no Dask scheduler answers at {address}") from error
    with client:
        sees_folder = client.run(os.path.isdir, str(folder))
        if not sees_folder:
            raise Interrupted(f"the Dask scheduler at {address} has no workers")
        if not all(sees_folder.values()):
            raise Interrupted(f"a Dask worker cannot see {folder}; name a shared --work-dir")
        try:
            yield client.get_executor(pure=False)
        except (distributed.KilledWorker, CancelledError) as error:
            raise Interrupted("the Dask cluster failed; run again to resume") from error
