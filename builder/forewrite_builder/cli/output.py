"""Writes a command's result so that a failure, or a slip in its name, loses nothing."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from forewrite_models.atomic_file import draft_of
from forewrite_models.errors import ForewriteError


def refuse_overwriting(target: Path, inputs: Iterable[Path]) -> None:
    if target.exists() and any(path.exists() and path.samefile(target) for path in inputs):
        raise ForewriteError(f"{target} is an input; name another file to write")


@contextmanager
def whole_file(target: Path) -> Iterator[IO[bytes]]:
    """A file that takes the target's place if the block succeeds; `-` is standard output."""
    if target == Path("-"):
        yield sys.stdout.buffer
    elif target.exists() and not target.is_file():  # a pipe or a device
        with target.open("wb") as stream:
            yield stream
    else:
        with draft_of(target) as draft, draft.open("wb") as stream:
            yield stream
