"""Reads the lines that `score` and `suggest -` answer: many at once, but never waiting for more."""

import select
import sys
from collections.abc import Iterator
from pathlib import Path

from forewrite_builder.read.inputs import open_file
from forewrite_builder.settings import STDIN
from forewrite_models.reading.formats import refuse_unread

_CHARACTERS_AT_ONCE = 2_000_000


def line_batches(path: Path, encoding: str) -> Iterator[list[str]]:
    """A person or a program that sends one line gets its answer before sending the next."""
    with open_file(path) as file:
        if path == STDIN:
            file.read_at_hand = True
        refuse_unread(file)
        batch, length = [], 0
        for lines in file.line_groups(encoding):
            batch += lines
            length += sum(map(len, lines))
            if batch and (length >= _CHARACTERS_AT_ONCE or (path == STDIN and not _has_more())):
                yield batch
                batch, length = [], 0
        if batch:
            yield batch


def _has_more() -> bool:
    try:
        return bool(select.select([sys.stdin], [], [], 0)[0])
    except OSError:  # Windows can ask this only of sockets
        return False
