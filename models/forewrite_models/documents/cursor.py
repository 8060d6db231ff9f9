"""What is at the cursor: whether it is prose, the word being typed, and the tokens around it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from forewrite_models.arrays import Ints
from forewrite_models.documents.document import LONG_LINE, Document
from forewrite_models.documents.lexicon import BOUNDARY_ID
from forewrite_models.text.tokens import (
    MAX_WORD_LENGTH,
    chunk_tokens,
    elision_before,
    fold,
    word_start,
)

# How far phrases are looked for, in characters. Single words count from any distance.
_BEFORE = 45_000
_AFTER = 15_000
_NEAR = 2_000

_PROBE = "u"  # a vowel, as only that may follow `l'`
_INSIDE_WORD = regex.compile(r"['’]?[\p{L}\p{M}\p{N}]")
# With nothing typed, a word can start after white space, an opening mark or a dash.
_WORD_CAN_START = regex.compile(r"""(?r)(?:^|[\s\ufeff\p{Ps}\p{Pi}\p{Pd}¿¡~])["'*_]*""")
_APOSTROPHE = regex.compile(r"(?r)(?<=\p{L})['’](?=\p{L})")


@dataclass(frozen=True)
class Slot:
    """The place of one word. It stays equal while the word's letters are typed."""

    document: Document
    epoch: int
    line: int
    start: int
    head: str  # the line before the word
    tail: str  # the line after the cursor


@dataclass(frozen=True)
class Surroundings:
    slot: Slot
    prose: str  # of the line before the word
    before: Ints  # lexicon ids, from a boundary on, with no two boundaries together
    after: Ints

    @property
    def starts_line(self) -> bool:
        """Only indentation or a list's marker is before the word, so Tab is wanted to indent."""
        return not any(map(str.isalpha, self.prose))

    @cached_property
    def apostrophe(self) -> str:
        """The one that the writer used last, or failing that, uses next."""
        document, line = self.slot.document, self.slot.line
        earlier = document.lines[document.reach(line, -_BEFORE) : line]
        later = document.lines[line + 1 : document.reach(line, _AFTER) + 1]
        text = "\n".join([*reversed(later), self.slot.tail, *earlier, self.slot.head])
        match = _APOSTROPHE.search(text[-_BEFORE - _AFTER :]) if "’" in text else None
        return match.group() if match else "'"


def find_slot(
    document: Document, line: int, index: int, is_joined: Callable[[str], bool]
) -> tuple[Slot, str] | None:
    """The slot at a position and what is typed in it; None inside a word.

    `is_joined("l'")` says whether the models know that only as the start of longer words.
    """
    line, index = document.clamp((line, index))
    text = document.lines[line]
    start = word_start(text, index)
    elided = elision_before(text, start)
    if elided and is_joined(fold(elided)):
        start -= len(elided)
    if _INSIDE_WORD.match(text, index) or index - start > MAX_WORD_LENGTH:
        return None
    if start == index and not (elided or _WORD_CAN_START.match(text, max(0, index - 8), index)):
        return None
    head, tail = text[max(0, start - LONG_LINE) : start], text[index : index + _NEAR]
    if len(text) > LONG_LINE and start > _NEAR:
        # Cut at a space, lest half a word count as a whole one.
        head = head[-_NEAR:].split(" ", 1)[-1]
    if len(text) > index + _NEAR:
        tail = tail.rpartition(" ")[0]
    document.focus = line
    return Slot(document, document.epoch, line, start, head, tail), text[start:index]


def read_surroundings(slot: Slot) -> Surroundings | None:
    """None unless a word in this slot would be prose."""
    document, column = slot.document, len(slot.head)
    earlier, _, later = document.tokens_around(slot.line, _BEFORE, _AFTER)
    probed = document.prose_of(slot.line, slot.head + _PROBE + slot.tail)
    if probed[column : column + 1] != _PROBE:
        return None
    # Joined to what precedes it, the word may be the end of an address, a path or a name in code.
    if chunk_tokens(probed[: column + 1].rsplit(None, 1)[-1])[-1:] != (_PROBE,):
        return None
    encode = document.lexicon.encode
    before = without_empty_sentences(earlier + encode(probed[:column]))
    after = without_empty_sentences(encode(probed[column + 1 :]) + later)
    return Surroundings(slot, probed[:column], before, after)


def without_empty_sentences(tokens: bytes) -> Ints:
    ids = np.frombuffer(bytes(8) + tokens, np.int32)
    keep = (ids[1:] | ids[:-1]) != BOUNDARY_ID
    keep[0] = True
    return np.array(ids[1:][keep], np.intp)
