"""Converts between an editor's columns and indexes into a line."""

from collections.abc import Sequence
from typing import NamedTuple

from forewrite_models.documents.document import Document

# For each position encoding: its codec, the bytes in a unit, and the most units in a character.
_ENCODINGS = {
    "utf-8": ("utf-8", 1, 4),
    "utf-16": ("utf-16-le", 2, 2),
    "utf-32": ("utf-32-le", 4, 1),
}


class Columns:
    """Measures from the place it last found, so a key costs the same on a line of any length.

    The place survives an edit that starts at or after it: locate an edit's start last.
    """

    def __init__(self, encoding: str) -> None:
        self._codec, self._unit_bytes, self._widest = _ENCODINGS[encoding]
        self._line = self._index = self._column = 0

    def width(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit_bytes

    def locate(self, lines: Sequence[str], line: int, column: int) -> tuple[int, int, int]:
        """The line, index and column of a position.

        One past the end of its line or of the text moves to that end, and one inside a character
        moves to its start.
        """
        if line >= len(lines):
            line = len(lines) - 1
            column = self._widest * len(lines[line])
        text = lines[line]
        if text.isascii():
            index = column = min(column, len(text))
        elif line == self._line:
            index, column = self._walk(text, self._index, self._column, column)
        else:
            index, column = self._walk(text, 0, 0, column)
        self._line, self._index, self._column = line, index, column
        return line, index, column

    def _walk(self, text: str, index: int, column: int, goal: int) -> tuple[int, int]:
        if column > goal:
            earlier = max(0, index - (column - goal))
            index, column = earlier, column - self.width(text[earlier:index])
        # Each stride is as long as it can be without passing the goal.
        while stride := text[index : index + max(1, (goal - column) // self._widest)]:
            width = self.width(stride)
            if column + width > goal:
                break
            index, column = index + len(stride), column + width
        return index, column


class Cursor(NamedTuple):
    document: Document
    columns: Columns
    line: int
    offset: int  # in code points
    column: int  # in the editor's units

    @property
    def text(self) -> str:
        """The whole line."""
        return self.document.lines[self.line]

    def column_of(self, earlier_offset: int) -> int:
        return self.column - self.columns.width(self.text[earlier_offset : self.offset])
