"""What is at the cursor: whether it is prose, the word being typed, and the tokens around it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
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
    word_end,
    word_start,
)

# How far phrases are looked for, in characters. Single words count from any distance.
_BEFORE = 45_000
_AFTER = 15_000
_NEAR = 2_000
_TELLING_AFTER = 20  # tokens

_PROBE = "u"  # a vowel, as only that may follow `l'`
_INSIDE_WORD = regex.compile(r"['’]?[\p{L}\p{M}\p{N}]")
# With nothing typed, a word can start after white space, an opening mark or a dash.
_WORD_CAN_START = regex.compile(r"""(?r)(?:^|[\s\ufeff\p{Ps}\p{Pi}\p{Pd}¿¡~])["'*_]*""")
_ORDINAL = regex.compile(r"(?r)[\s(]\d\d?\.\s+")
# `input/output` is a pair of words, unless the first is a usual name of a folder or a remote.
_PAIR = regex.compile(r"[\p{Ps}\p{Pi}\"']*(\p{L}{2,})/" + _PROBE + r"[^\w/]*")
_FOLDERS = frozenset(
    """api app apps application assets bin build cmd config data dev dist doc docs etc examples
    feature fix home image images img include internal lib man opt origin packages pkg proc public
    refs scripts share src static sys test tests text tmp tools upstream usr utils var vendor
    """.split()  # noqa: SIM905
)
_APOSTROPHE = regex.compile(r"(?r)(?<=\p{L})['’](?=\p{L})")


@dataclass(frozen=True)
class Slot:
    """The place of one word. It stays equal while the word's letters are typed."""

    document: Document
    far_edits: int
    line: int
    start: int
    head: str  # the line before the word
    tail: str  # the line after the cursor

    @property
    def next_word(self) -> str:
        """The word that this one is typed in front of, with no space between them yet."""
        return self.tail[: word_end(self.tail, 0)] if self.tail[:1].isalpha() else ""

    def is_same_line(self, other: "Slot") -> bool:
        """Whether only what comes before the cursor on its line can differ."""
        return replace(other, start=self.start, head=self.head) == self


@dataclass(frozen=True)
class NearbyText:
    slot: Slot
    prose: str  # of the line before the word
    before: Ints  # lexicon ids, from a boundary on, with no two boundaries together
    after: Ints  # ends with `mentioned`
    sequel: Ints  # the next two tokens, if the line goes on
    mentioned: Ints  # what the document answers

    @property
    def starts_line(self) -> bool:
        """Only indentation or a list's marker is before the word, so Tab is wanted to indent."""
        return not any(map(str.isalpha, self.prose))

    def for_telling_language(self, tokens: int) -> Ints:
        """Up to the cursor, and to the end of its sentence. Failing that, what follows."""
        if len(self.before) == 1:
            return self.after[:_TELLING_AFTER]
        rest = self.after[: _TELLING_AFTER if len(self.sequel) else 0]
        if not len(rest):
            return self.before[-tokens:]
        return np.append(self.before[-tokens:], rest[: np.append(rest, BOUNDARY_ID).argmin()])

    def after_ordinal(self) -> "NearbyText":
        """For a language in which the stop of `3. Oktober` ends no sentence."""
        if self.starts_line or not _ORDINAL.match(self.prose[-8:]):
            return self
        return replace(self, before=self.before[:-1])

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
    is_inside = _INSIDE_WORD.match(text, index) and not document.is_before_word(line, index)
    if is_inside or index - start > MAX_WORD_LENGTH:
        return None
    if start == index and not (elided or _WORD_CAN_START.match(text, max(0, index - 8), index)):
        return None
    head, tail = text[max(0, start - LONG_LINE) : start], text[index : index + _NEAR]
    if len(text) > LONG_LINE and start > _NEAR:
        # Cut at a space, lest half a word count as a whole one.
        head = head[-_NEAR:].split(" ", 1)[-1]
    if len(text) > index + _NEAR:
        tail = tail.rpartition(" ")[0]
    return Slot(document, document.far_edits, line, start, head, tail), text[start:index]


def read_nearby(slot: Slot) -> NearbyText | None:
    """None unless a word in this slot would be prose."""
    document, column = slot.document, len(slot.head)
    earlier, _, later = document.tokens_around(slot.line, _BEFORE, _AFTER)
    tail = " " * bool(slot.next_word) + slot.tail
    probed = document.prose_of(slot.line, slot.head + _PROBE + tail)
    if probed[column : column + 1] != _PROBE:
        return None
    prose, rest = probed[:column], probed[column + 1 :]
    # Joined to what precedes it, the word may be the end of an address, a path or a name in code.
    chunk = probed[: column + 1].rsplit(None, 1)[-1]
    if chunk_tokens(chunk)[-1:] != (_PROBE,):
        pair = _PAIR.fullmatch(chunk + rest.partition(" ")[0])
        if not pair or fold(pair[1]) in _FOLDERS:
            return None
        prose = prose[:-1] + ","
    encode = document.lexicon.encode
    on_line, mentions = encode(rest), document.mentions_around(slot.line, _AFTER)
    # A scanner may end a heading or an item with a break that nobody typed.
    sequel = on_line[:8] if slot.tail.strip() else b""
    return NearbyText(
        slot,
        prose,
        before=without_empty_sentences(earlier + encode(prose)),
        after=without_empty_sentences(on_line + later + mentions),
        sequel=np.frombuffer(sequel, np.int32),
        mentioned=np.frombuffer(mentions, np.int32),
    )


def without_empty_sentences(tokens: bytes) -> Ints:
    ids = np.frombuffer(bytes(8) + tokens, np.int32)
    keep = (ids[1:] | ids[:-1]) != BOUNDARY_ID
    keep[0] = True
    return np.array(ids[1:][keep], np.intp)
