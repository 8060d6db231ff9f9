"""Chooses the text that the network reads before a word. It is all from the word's document."""

from weakref import WeakKeyDictionary

import regex

from forewrite_models.documents.cursor import Slot
from forewrite_models.documents.document import Document, Position

# In characters. The start stays put while the writer types, since moving it means reading it all.
_LEAST, _FRESH, _MOST = 400, 1_000, 2_800
_SCRIPT_SAMPLE = 40

_LATIN, _OTHER_LETTER = regex.compile(r"\p{Latin}"), regex.compile(r"[^\P{L}\p{Latin}]")
_GOOD_START = regex.compile(r"(?<=\n)\S|(?<=[.!?] )\S")
_WORD_START = regex.compile(r"(?<=\s)\S")
_CURLY_APOSTROPHE = regex.compile(r"(?<=\p{L})’(?=\p{L})")


class Contexts:
    def __init__(self) -> None:
        self._starts: WeakKeyDictionary[Document, Position] = WeakKeyDictionary()

    def before(self, slot: Slot) -> str:
        document = slot.document
        line, index = self._starts.get(document, (0, 0))
        text = _text_from(line, index, slot)
        if len(text) > _MOST or (len(text) < _LEAST and (line, index) != (0, 0)):
            line, index = self._starts[document] = _fresh_start(slot)
            text = _text_from(line, index, slot)
        # Candidates are spelt with straight ones, so the network is led to expect those.
        return _CURLY_APOSTROPHE.sub("'", text.removeprefix("\ufeff"))


def is_latin(text: str) -> bool:
    """Whether it ends mostly in Latin letters. The network spells others in parts of characters."""
    end = text[-_SCRIPT_SAMPLE:]
    return end.isascii() or len(_LATIN.findall(end)) >= len(_OTHER_LETTER.findall(end))


def _text_from(line: int, index: int, slot: Slot) -> str:
    """Up to the slot, or a little more than the most that is wanted."""
    text = ""
    while line <= slot.line and len(text) <= _MOST:
        end = index + _MOST + 1
        if line == slot.line:
            return text + slot.document.lines[line][index : min(end, slot.start)]
        text += slot.document.lines[line][index:end] + "\n"
        line, index = line + 1, 0
    return text


def _fresh_start(slot: Slot) -> Position:
    lines = slot.document.lines
    line, index = slot.line, slot.start - _FRESH
    while index < 0 and line > 0:
        line -= 1
        index += len(lines[line]) + 1
    if index <= 0:
        return line, 0
    near = _text_from(line, index, slot)[: _FRESH - _LEAST]
    match = _GOOD_START.search(near) or _WORD_START.search(near)
    skipped = near[: match.start() if match else 0].split("\n")
    return line + len(skipped) - 1, len(skipped[-1]) + (index if len(skipped) == 1 else 0)
