"""Tells prose from markup and code, a line at a time."""

from collections.abc import Hashable
from typing import Protocol


class Syntax(Protocol):
    """A scanner for one kind of file. It sees earlier lines only through their state."""

    @property
    def start(self) -> Hashable:
        """The state before the first line."""

    def scan(self, line: str, state: Hashable, /) -> tuple[str, Hashable]:
        """The line's prose, and the state before the next line.

        Prose keeps its columns. Every other character becomes a space, `tokens.OPAQUE` (inline
        code or maths) or `tokens.BREAK` (a sentence ends here); one BREAK may follow the last
        column. A sentence runs on to the next line unless a line is left blank.
        """


class PlainText:
    start = None

    def scan(self, line: str, state: Hashable, /) -> tuple[str, Hashable]:
        return line, state


def syntax_for_language(language_id: str) -> Syntax:
    """The scanner for an editor's language id."""
    return PlainText()


def syntax_for_path(path: str) -> Syntax:
    """The scanner for a file's name."""
    return PlainText()
