"""The one set of readers: a file as people have it in, its text out.

Each format's reader is imported when such a file is met. Markup that an editor shows, such as
Markdown, stays in the text, for `prose` to scan.
"""

from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import groupby
from pathlib import Path

from forewrite_models.reading.formats import is_readable, reader_for, why_unread
from forewrite_models.reading.input_file import (
    Excerpt,
    InputFile,
    ReadOptions,
    Unreadable,
    open_input,
)

__all__ = [
    "Excerpt",
    "ReadOptions",
    "Unreadable",
    "is_readable",
    "join_plain",
    "read_excerpts",
    "read_whole",
    "why_unread",
]


def read_excerpts(file: InputFile, options: ReadOptions) -> Iterator[Excerpt]:
    """A file's text, streamed. Plain excerpts end at a line's end, or if wrapped a paragraph's."""
    module, _, function = reader_for(file).partition(".")
    yield from getattr(import_module(f"{__name__}.{module}"), function)(file, options)


def read_whole(
    path: Path, options: ReadOptions, max_characters: int, notes: list[Unreadable] | None = None
) -> list[Excerpt]:
    """One excerpt for a file of text, and one for each message or cell of a file of several.

    `notes` gains the messages that were passed over.
    """
    with open_input(path) as file:
        excerpts = []
        left = max_characters
        for excerpt in read_excerpts(file, options):
            if (left := left - len(excerpt.text)) < 0:
                raise file.unreadable(f"it is over the limit of {max_characters:,} characters")
            excerpts.append(excerpt)
    if notes is not None:
        notes += file.passed_over
    return list(join_plain(excerpts))


def join_plain(excerpts: Iterable[Excerpt]) -> Iterator[Excerpt]:
    """Puts one file's plain text back together."""
    for markup, group in groupby(excerpts, lambda excerpt: excerpt.markup):
        texts = [excerpt.text for excerpt in group]
        yield from (Excerpt(text, markup) for text in (texts if markup else ["".join(texts)]))
