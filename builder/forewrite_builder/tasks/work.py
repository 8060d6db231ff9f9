"""The work folder, where every file is named after what it was made from.

A file that exists is therefore finished and current, which is all that resuming needs.
"""

import hashlib
import shutil
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

import platformdirs
from filelock import FileLock, Timeout

from forewrite_models.atomic_file import draft_of, remove_drafts
from forewrite_models.errors import ForewriteError, WriteError

KEPT_DAYS = 7
_PREFIX = "forewrite-work-"
_Arguments = ParamSpec("_Arguments")


@dataclass(frozen=True)
class Task:
    """A call that reads files of the work folder and writes one more."""

    output: Path
    function: Callable[..., None]
    arguments: tuple[Any, ...]

    def run(self) -> None:
        with draft_of(self.output) as draft:
            self.function(draft, *self.arguments)


class WorkFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._release = version("forewrite")

    def task(
        self,
        function: Callable[Concatenate[Path, _Arguments], None],
        *arguments: _Arguments.args,
        **_: _Arguments.kwargs,
    ) -> Task:
        """The arguments' `repr` names the output, so it must hold all that the result needs."""
        name = f"{function.__name__}-{_digest(repr((self._release, arguments)).encode())}"
        return Task(self.path / name, function, arguments)

    def store(self, kind: str, content: bytes) -> Path:
        path = self.path / f"{kind}-{_digest(content)}"
        if not path.exists():
            with draft_of(path) as draft:
                draft.write_bytes(content)
        return path


@contextmanager
def work_folder(parent: Path | None, target: Path | None) -> Iterator[WorkFolder]:
    """A private folder. That of a `target` outlives an interruption, for the next run to use."""
    parent = _made(parent, target)
    _remove_abandoned(parent)
    name = _digest(bytes(target.resolve())) if target else uuid.uuid4().hex
    path = parent / f"{_PREFIX}{name}"
    path.mkdir(mode=0o700, exist_ok=True)
    try:
        lock = _lock(path).acquire()
    except Timeout:
        raise ForewriteError(f"another build is writing {target}") from None
    is_resumable = False
    try:
        with lock:
            yield WorkFolder(path)
    except BaseException as error:
        is_bad_input = isinstance(error, ForewriteError) and not isinstance(
            error, Interrupted | WriteError
        )
        is_resumable = target is not None and not is_bad_input
        raise
    finally:
        if is_resumable:
            remove_drafts(path)
        else:
            shutil.rmtree(path, ignore_errors=True)


class Interrupted(ForewriteError):
    """A fault of the machine rather than of the input: finished work is worth keeping."""


def _made(parent: Path | None, target: Path | None) -> Path:
    if parent is None:
        # Not the temporary folder, which is often held in memory and emptied by a restart.
        with suppress(OSError):
            cache = platformdirs.user_cache_path("forewrite", appauthor=False) / "builds"
            cache.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=cache).close()
            return cache
        parent = target.parent if target else Path(tempfile.gettempdir())
    parent.mkdir(parents=True, exist_ok=True)
    return parent.resolve()


def _remove_abandoned(parent: Path) -> None:
    for path in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):  # in use, or somebody else's
            if time.time() - path.stat().st_mtime > KEPT_DAYS * 86400:
                _lock(path).acquire().lock.release()
                shutil.rmtree(path)


def _lock(folder: Path) -> FileLock:
    return FileLock(folder / "lock", timeout=0)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
