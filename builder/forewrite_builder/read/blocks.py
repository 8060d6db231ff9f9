"""Cuts sources into blocks of whole lines, the unit of every task before counting."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from forewrite_builder.read.inputs import FoundFile, Intake, found_files
from forewrite_builder.settings import Source
from forewrite_builder.tasks.work import WorkFolder
from forewrite_models.discovery.secret_passages import without_secrets
from forewrite_models.prose import prose_text, syntax_for_path
from forewrite_models.reading.plain import BLANK_LINES

# Markup is scanned a line at a time, so a block holds this many times less of it.
_MARKUP_COST = 8
_MOST_LOOKED_BACK = 10_000  # characters


class RawText(NamedTuple):
    """An excerpt of a file, with what is needed to make lines of it in another process."""

    text: str
    markup: str = ""
    is_wrapped: bool = False
    # If secrets are left out: the file's lines just above, where a secret's label may stand.
    above: str | None = None

    @property
    def is_lines(self) -> bool:
        return not (self.markup or self.is_wrapped) and self.above is None

    def screened(self) -> tuple[str, int]:
        """The text, and how many secret passages were left out of it."""
        if self.above is None:
            return self.text, 0
        text, secrets = without_secrets(self.above + self.text)
        return text.split("\n", self.above.count("\n"))[-1], secrets - without_secrets(self.above)[
            1
        ]

    def lines(self) -> tuple[str, int]:
        """A message or paragraph on each line, and how many secret passages were left out."""
        text, secrets = self.screened()
        if self.markup:
            text = "\n".join(prose_text(text, syntax_for_path(self.markup)))
        elif self.is_wrapped:
            text = "\n".join(" ".join(paragraph.split()) for paragraph in BLANK_LINES.split(text))
        return text if text.endswith("\n") else f"{text}\n", secrets


@dataclass(frozen=True)
class TextBlock:
    """UTF-8 lines or, if they need more work, a JSON list of RawText."""

    path: Path
    is_lines: bool = True

    def lines(self) -> bytes:
        """One message or paragraph a line, each ending in a line feed."""
        return self.read()[0]

    def read(self) -> tuple[bytes, int]:
        """The lines, and how many secret passages were left out of them."""
        if self.is_lines:
            return self.path.read_bytes(), 0
        parts = [RawText(*fields).lines() for fields in json.loads(self.path.read_bytes())]
        return utf8("".join(text for text, _ in parts)), sum(secrets for _, secrets in parts)


def read_blocks(
    source: Source, work: WorkFolder, block_size: int, reading: Intake
) -> Iterator[TextBlock]:
    cutter = _Cutter(work, block_size)
    for found in found_files(source, reading):
        # A file that turns out to be unreadable must leave no part of itself behind.
        with reading.skipping_faults(found.is_named):
            for raw in raw_texts(found, reading):
                cutter.add(raw)
                if found.is_named:
                    yield from cutter.commit(reading)
            yield from cutter.commit(reading)
        cutter.roll_back()
    yield from cutter.finish()


def raw_texts(found: FoundFile, reading: Intake) -> Iterator[RawText]:
    above = "" if found.is_screened else None
    for text, markup in found.excerpts(reading):
        yield RawText(text, markup, found.cleaning.wrapped, above)
        if above is not None and not markup:
            above = (above + text)[-_MOST_LOOKED_BACK:]


def utf8(text: str) -> bytes:
    return text.encode(errors="replace")  # some codecs let lone surrogates through


class _Cutter:
    """Gathers text into blocks. What was added since the last commit can be taken back."""

    def __init__(self, work: WorkFolder, block_size: int) -> None:
        self._work, self._block_size = work, block_size
        self._blocks: list[TextBlock] = []
        self._open: list[tuple[RawText, bytes]] = []
        self._cost = self._size = 0
        self._committed = self._open, 0, 0

    def add(self, raw: RawText) -> None:
        data = utf8(raw.text)
        self._open.append((raw, data))
        self._size += len(data)
        self._cost += len(data) * (_MARKUP_COST if raw.markup else 1)
        if self._cost >= self._block_size:
            self._blocks += self.finish()

    def commit(self, reading: Intake) -> list[TextBlock]:
        blocks, self._blocks = self._blocks, []
        reading.size += self._size
        self._size, self._committed = 0, (self._open, len(self._open), self._cost)
        return blocks

    def roll_back(self) -> None:
        self._open, kept, self._cost = self._committed
        del self._open[kept:]
        self._blocks, self._size = [], 0

    def finish(self) -> list[TextBlock]:
        texts, self._open, self._cost = self._open, [], 0
        if not texts:
            return []
        if all(raw.is_lines for raw, _ in texts):
            lines = b"".join(data if data.endswith(b"\n") else data + b"\n" for _, data in texts)
            return [TextBlock(self._work.store("text", lines))]
        listed = json.dumps([raw for raw, _ in texts], ensure_ascii=False)
        return [TextBlock(self._work.store("raw", utf8(listed)), is_lines=False)]
