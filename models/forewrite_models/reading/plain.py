"""Reads files that are text already: plain, marked up, or a Leipzig corpus's numbered sentences."""

import os
import re
from collections.abc import Iterator
from pathlib import PurePath

from forewrite_models.reading import input_file
from forewrite_models.reading.input_file import Excerpt, InputFile, ReadOptions

BLANK_LINES = re.compile(r"\n\s*\n")

_TO_LAST_BLANK_LINE = re.compile(r".*\n[^\S\n]*\n", re.DOTALL)
_NUMBERED = re.compile(rb"(?:\xef\xbb\xbf)?\d+\t")
_NUMBER = re.compile(r"^\d+\t", re.MULTILINE)
_LEIPZIG_TABLE = re.compile(r".*[-_](?:words\w*|sources|co_[ns]|inv_(?:so|w)|sim_w_co|meta)\.txt")


def read_plain(file: InputFile, options: ReadOptions) -> Iterator[Excerpt]:
    first_lines = [line for line in file.head.splitlines()[:5] if line.strip()]
    if not first_lines or not all(map(_NUMBERED.match, first_lines)):
        yield from map(Excerpt, _pieces(file, options.encoding, options.wrapped))
    elif _LEIPZIG_TABLE.fullmatch(PurePath(file.name).name):
        raise file.unreadable("it is a table of a Leipzig corpus; the text is in its sentences.txt")
    else:
        for piece in _pieces(file, options.encoding, wrapped=False):
            yield Excerpt(_NUMBER.sub("\n", piece) + "\n")


def read_marked_up(file: InputFile, options: ReadOptions) -> Iterator[Excerpt]:
    yield Excerpt(file.whole_text(options.encoding), os.path.basename(file.name))  # noqa: PTH119


def _pieces(file: InputFile, encoding: str, wrapped: bool) -> Iterator[str]:
    """Each ends with a whole line, or if wrapped with a whole paragraph."""
    limit = input_file.MAX_LINE_LENGTH
    unfinished, line = "", 1
    for piece in file.text(encoding):
        text = unfinished + piece
        end = _paragraphs_end(text) if wrapped else text.rfind("\n") + 1
        if len(text) > limit and _first_length(text, wrapped) > limit:
            raise file.too_long(f"{'the paragraph at ' * wrapped}line {line}")
        if end:
            yield text[:end]
        line += text.count("\n", 0, end)
        unfinished = text[end:]
    if unfinished:
        yield unfinished


def _paragraphs_end(text: str) -> int:
    match = _TO_LAST_BLANK_LINE.match(text)
    return match.end() if match else 0


def _first_length(text: str, wrapped: bool) -> int:
    return len(BLANK_LINES.split(text, 1)[0] if wrapped else text.partition("\n")[0])
