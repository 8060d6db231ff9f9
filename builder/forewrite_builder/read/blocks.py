"""Cuts sources into blocks of whole lines, the unit of every task before counting."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from forewrite_builder.read.inputs import Document, documents
from forewrite_builder.settings import Source
from forewrite_builder.tasks.work import WorkFolder
from forewrite_models.errors import ForewriteError
from forewrite_models.prose import PlainText, prose_text, syntax_for_path

MAX_LINE_LENGTH = 4_000_000
MAX_MARKED_UP_LENGTH = 16_000_000
# Markup is scanned a line at a time, so a block holds this many times less of it.
_MARKUP_COST = 8
_BLANK_LINES = re.compile(r"\n\s*\n")
_TO_LAST_BLANK_LINE = re.compile(r".*\n[^\S\n]*\n", re.DOTALL)


@dataclass(frozen=True)
class Block:
    """UTF-8 lines or, if they need more work, a JSON list of (file name, text)."""

    path: Path
    is_lines: bool = True

    def lines(self) -> bytes:
        """One message or paragraph a line, each ending in a line feed."""
        if self.is_lines:
            return self.path.read_bytes()
        passages = json.loads(self.path.read_bytes())
        return _utf8("".join(f"{line}\n" for passage in passages for line in _lines(*passage)))


@dataclass
class Reading:
    """What reading a source met."""

    files: int = 0
    size: int = 0  # bytes, as UTF-8
    skipped: list[str] = field(default_factory=list)  # files and members that are not prose


def read_blocks(
    source: Source, work: WorkFolder, block_size: int, reading: Reading
) -> Iterator[Block]:
    passages: list[tuple[str | None, bytes]] = []
    cost = 0
    for path in source.paths:
        for document in documents(path, reading.skipped):
            reading.files += 1
            for name, text in _passages(document, source):
                passages.append((name, _utf8(text)))
                size = len(passages[-1][1])
                reading.size += size
                cost += size * (_MARKUP_COST if name else 1)
                if cost >= block_size:
                    yield _stored(passages, work)
                    passages, cost = [], 0
    if passages:
        yield _stored(passages, work)


def read_lines(source: Source) -> Iterator[str]:
    """The messages or paragraphs of a source as they are written, for text that is not counted."""
    for path in source.paths:
        for document in documents(path, []):
            for passage in _passages(document, source):
                lines = "\n".join(_lines(*passage)).split("\n")
                yield from filter(None, map(str.strip, lines))


def _passages(document: Document, source: Source) -> Iterator[tuple[str | None, str]]:
    """Text that can be scanned alone, with a name that tells how; None if it is lines already."""
    pieces = document.text(source.cleaning.encoding)
    if not isinstance(syntax_for_path(document.name), PlainText):
        yield document.name, _whole(document, pieces)
        return
    wrapped = source.cleaning.wrapped
    name = "" if wrapped else None
    unfinished, line = "", 1
    for piece in pieces:
        text = unfinished + piece
        end = _paragraphs_end(text) if wrapped else text.rfind("\n") + 1
        if len(text) > MAX_LINE_LENGTH and _first_length(text, wrapped) > MAX_LINE_LENGTH:
            raise ForewriteError(
                f"{document.label}: the {'paragraph at ' * wrapped}line {line} is longer than"
                f" the limit of {MAX_LINE_LENGTH:,} characters"
            )
        if end:
            yield name, text[:end]
        line += text.count("\n", 0, end)
        unfinished = text[end:]
    if unfinished:
        yield name, unfinished + "\n"


def _paragraphs_end(text: str) -> int:
    match = _TO_LAST_BLANK_LINE.match(text)
    return match.end() if match else 0


def _first_length(text: str, wrapped: bool) -> int:
    return len(_BLANK_LINES.split(text, 1)[0] if wrapped else text.partition("\n")[0])


def _whole(document: Document, pieces: Iterator[str]) -> str:
    text = ""
    for piece in pieces:
        text += piece
        if len(text) > MAX_MARKED_UP_LENGTH:
            raise ForewriteError(
                f"{document.label} is longer than the limit for a marked-up file,"
                f" {MAX_MARKED_UP_LENGTH:,} characters; split it, or name it .txt"
            )
    return text


def _stored(passages: list[tuple[str | None, bytes]], work: WorkFolder) -> Block:
    if all(name is None for name, _ in passages):
        return Block(work.store("text", b"".join(text for _, text in passages)))
    listed = json.dumps([(name, text.decode()) for name, text in passages], ensure_ascii=False)
    return Block(work.store("passages", _utf8(listed)), is_lines=False)


def _lines(name: str | None, text: str) -> Iterator[str]:
    if name is None:
        yield text.removesuffix("\n")
    elif name:
        yield from prose_text(text, syntax_for_path(name))
    else:
        yield from (" ".join(paragraph.split()) for paragraph in _BLANK_LINES.split(text))


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")  # some codecs let lone surrogates through
