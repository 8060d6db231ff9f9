"""The one guard on what a command writes: it replaces only its own kind of file, and no input."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from forewrite_builder.read.inputs import REPORT_MARK
from forewrite_models.atomic_file import draft_of
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.schema import APPLICATION_ID
from forewrite_models.reading import Unreadable
from forewrite_models.reading.input_file import InputFile, open_input

STDOUT = Path("-")
_APPLICATION_ID = slice(68, 72)  # in an SQLite file's header


@dataclass(frozen=True)
class FileKind:
    name: str
    is_one: Callable[[InputFile], object]
    may_stream: bool = False  # to standard output, a pipe or a device


def _is_model(file: InputFile) -> bool:
    if file.head.startswith(b"SQLite") and len(file.head) >= _APPLICATION_ID.stop:
        return file.head[_APPLICATION_ID] == APPLICATION_ID.to_bytes(4)
    # A damaged model must be replaceable, so a name that ends in .db is taken at its word.
    return file.name.endswith(".db")


def _starts(pattern: bytes) -> Callable[[InputFile], object]:
    return lambda file: re.match(pattern, file.head)


MODEL = FileKind("a model", _is_model)
HELD_OUT_LINES = FileKind("a file of held-out lines", _starts(rb"PK"))
CLEANED_TEXT = FileKind("text", lambda file: next(file.text("utf-8")))
REPORT = FileKind(
    "a report",
    lambda file: REPORT_MARK in file.head or file.head.startswith(b'{"stopwords": '),
    may_stream=True,
)
# ARPA, CSV with its header, or TSV as far as it can be seen.
EXPORT = FileKind(
    "an exported model",
    _starts(rb"\\data\\\n|ngram,n,count\n|(?:[^\t\n]+\t\d+\n)+[^\n]*\Z"),
    may_stream=True,
)


def check_target(target: Path, kind: FileKind, inputs: Iterable[Path] = ()) -> None:
    """Call it before any work. `inputs` are gone through only if the target exists."""
    if target.is_dir():
        raise ForewriteError(f"{target} is a folder; name a file to write")
    if not target.exists() or (kind.may_stream and _is_stream(target)):
        return
    if not target.is_file():
        raise ForewriteError(f"{target} is not a regular file")
    if any(path.exists() and path.samefile(target) for path in inputs):
        raise ForewriteError(f"{target} is an input; write somewhere else")
    with suppress(Unreadable), open_input(target) as file:
        if not file.head or kind.is_one(file):
            return
    raise ForewriteError(f"{target} exists and is not {kind.name}; remove it, or name another file")


@contextmanager
def whole_file(target: Path) -> Iterator[IO[bytes]]:
    """A file that takes the target's place if the block succeeds; `-` is standard output."""
    if target == STDOUT:
        yield sys.stdout.buffer
    elif _is_stream(target):
        with target.open("wb") as stream:
            yield stream
    else:
        with draft_of(target) as draft, draft.open("wb") as stream:
            yield stream


def _is_stream(target: Path) -> bool:
    return target == STDOUT or (target.exists() and not target.is_file())
