"""Tells prose from markup and code, a line at a time."""

import re
from collections.abc import Hashable, Iterator
from functools import cache
from importlib import import_module
from typing import Any, Protocol, runtime_checkable

from forewrite_models.prose import file_types
from forewrite_models.text.tokens import BREAK, OPAQUE

_OPAQUE_RUN = re.compile(f"{OPAQUE}(?: ?{OPAQUE})++")


class Syntax(Protocol):
    """A scanner for one kind of file. It sees earlier lines only through their state."""

    @property
    def start(self) -> Hashable:
        """The state before the first line."""

    def scan(self, line: str, state: Any, /) -> tuple[str, Hashable]:
        """The line's prose, and the state before the next line.

        Prose keeps its columns. Every other character becomes a space, `tokens.OPAQUE` (inline
        code or maths) or `tokens.BREAK` (a sentence ends here); one BREAK may follow the last
        column. An entity becomes its character, and a word that holds one keeps only its last
        column. A sentence runs on to the next line unless a line is left blank.
        """


@runtime_checkable
class Answering(Protocol):
    """A scanner for text that answers something: a mail, or the changes in a commit."""

    def mentions(self, line: str, state: Any, /) -> str:
        """The words in a line that are not the writer's prose, but that the writer may want."""


class PlainText:
    start = None

    def scan(self, line: str, state: None, /) -> tuple[str, None]:
        return line, state


def syntax_for_language(language_id: str, path: str = "") -> Syntax:
    """The scanner for an editor's language id, or for the file's name if the id says nothing.

    An editor calls every file plain text that it has no language for.
    """
    file_type = file_types.for_language(language_id) or "text"
    return syntax_for_path(path) if file_type == "text" else _load(file_type)


def syntax_for_path(path: str) -> Syntax:
    """The scanner for a file's name."""
    return _load(file_types.for_path(path) or "text")


def is_prose_path(path: str) -> bool:
    """Whether the name is that of a prose format, rather than of code, data or anything unknown."""
    return file_types.for_path(path) in file_types.PROSE


def prose_text(text: str, syntax: Syntax) -> Iterator[str]:
    """A file's paragraphs, headings, items and cells, each on one line, with OPAQUE for code."""
    lines = []
    state = syntax.start
    for line in split_lines(text.removeprefix("\ufeff")):
        prose, state = syntax.scan(line, state)
        lines.append(prose.strip() or BREAK)
    for block in " ".join(lines).split(BREAK):
        paragraph = block.strip()
        # Every white space but the plain one is unprintable.
        if "  " in paragraph or not paragraph.isprintable():
            paragraph = " ".join(paragraph.split())
        if paragraph.strip(" " + OPAQUE):
            yield _OPAQUE_RUN.sub(OPAQUE, paragraph) if OPAQUE in paragraph else paragraph


def split_lines(text: str) -> list[str]:
    """Only LSP's three line ends count; `str.splitlines` knows more."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


@cache
def _load(file_type: str) -> Syntax:
    if file_type == "text":
        return PlainText()
    # A format's patterns take milliseconds to compile, so it is imported on first use.
    module, name = file_types.SCANNERS.get(file_type, ("code.comments", "Comments"))
    scanner = getattr(import_module(f"{__name__}.{module}"), name)
    syntax: Syntax = scanner(file_type) if name == "Comments" else scanner()
    return syntax
