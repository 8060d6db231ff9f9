"""Finds the words of secret_labels.toml in text, whatever their case, accents and separators."""

import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from forewrite_models.arrays import Bools, Ints

SURE, QUESTION, DOUBTFUL = "sure", "questions", "doubtful"

_COMPOUNDS_FROM = 7
_SPACE = ord(" ")
_CYRILLIC = range(0x430, 0x450)
_STROKED = str.maketrans("łıß", "lis")
_GOLDEN_RATIO = 0x9E3779B97F4A7C15
_HASH_BITS = 16
_BLOCK = 1 << 15  # small enough for the processor's cache


class Label(NamedTuple):
    start: int
    end: int
    kind: str  # the field that lists it
    needs_no_verb: bool  # its language writes `password plumtree` for "the password is plumtree"


@cache
def _languages() -> list[dict[str, str]]:
    text = Path(__file__).with_name("secret_labels.toml").read_text("utf-8")
    return list(tomllib.loads(text).values())


@cache
def _letter_codes() -> Ints:
    codes = np.full(_CYRILLIC.stop + 3, _SPACE, np.uint8)
    for point in range(len(codes) - 1):
        bare = unicodedata.normalize("NFD", chr(point).lower().translate(_STROKED))[0]
        if bare.isascii() and bare.isalnum():
            codes[point] = ord(bare)
        elif ord(bare) in _CYRILLIC:
            codes[point] = 0x80 + _CYRILLIC.index(ord(bare))
    return codes


def bare_letters(text: str) -> bytes:
    """A byte for each character: its letter without case or accent, its digit, or a space."""
    if text.isascii():
        return text.encode().translate(_letter_codes()[:256].tobytes())
    blocks = (text[start : start + _BLOCK] for start in range(0, len(text), _BLOCK))
    points = (np.frombuffer(block.encode("utf-32-le", "surrogatepass"), "<i4") for block in blocks)
    return b"".join([_letter_codes().take(block, mode="clip").tobytes() for block in points])


def _spellings(entry: str) -> set[bytes]:
    """With a space at each side where the word must end there."""
    # Decomposed, an accent reads as a space, so both ways of writing one are among the spellings.
    first, *rest = bare_letters(unicodedata.normalize("NFD", entry.removesuffix("*"))).split()
    start = b"" if len(entry.removesuffix("*")) >= _COMPOUNDS_FROM else b" "
    end = b"" if entry.endswith("*") else b" "
    joined = product(*([word, b" " + word] for word in rest))
    return {start + first + b"".join(words) + end for words in joined}


@cache
def listed(field: str) -> frozenset[bytes]:
    """The field's entries in all languages, as they stand in padded `bare_letters`."""
    entries = (entry for language in _languages() for entry in language.get(field, "").split())
    return frozenset(spelling for entry in entries for spelling in _spellings(entry))


@cache
def bare_words(field: str) -> frozenset[bytes]:
    return frozenset(spelling.strip() for spelling in listed(field))


class _Finder:
    """Sifts with arrays, by a label's first four bytes and then its first eight or all.

    A pattern of hundreds of labels is ten times as slow.
    """

    def __init__(self) -> None:
        self._by_start: dict[bytes, list[tuple[bytes, str, bool]]] = defaultdict(list)
        for language, field in product(_languages(), (SURE, QUESTION, DOUBTFUL)):
            for spelling in {s for entry in language[field].split() for s in _spellings(entry)}:
                label = spelling, field, "joins" not in language
                self._by_start[spelling[:4]].append(label)
        starts = [label[0][:8] for labels in self._by_start.values() for label in labels]
        self._masks = np.array(sorted({(1 << 8 * len(start)) - 1 for start in starts}), np.uint64)
        self._fours = _sieve(np.frombuffer(b"".join(self._by_start), "<u4"))
        self._eights = _sieve(np.frombuffer(b"".join(s.ljust(8, b"\0") for s in starts), "<u8"))

    def find(self, text: str) -> Iterator[Label]:
        padded = b" %b        " % bare_letters(text)
        fours, eights = (
            np.ndarray(len(text) + 1, kind, padded, strides=1) for kind in ("<u4", "<u8")
        )
        for first in range(0, len(fours), _BLOCK):
            hits = self._fours.take(_hashes(fours[first : first + _BLOCK])).nonzero()[0] + first
            marked = self._eights.take(_hashes(self._masks[:, None] & eights[hits]))
            hits = hits[np.logical_or.reduce(marked)]
            for at in hits.tolist():
                for spelling, kind, needs_no_verb in self._by_start.get(padded[at : at + 4], ()):
                    if padded.startswith(spelling, at):
                        start = padded.rindex(b" ", 0, at + 1)
                        end = padded.index(b" ", at + len(spelling) - 1) - 1
                        yield Label(start, end, kind, needs_no_verb)


def _sieve(values: Ints) -> Bools:
    is_wanted = np.zeros(1 << _HASH_BITS, bool)
    is_wanted[_hashes(values)] = True
    return is_wanted


def _hashes(values: Ints) -> Ints:
    bits = 8 * values.itemsize
    hashes: Ints = values * (_GOLDEN_RATIO >> (64 - bits))
    hashes >>= bits - _HASH_BITS
    return hashes


_finder = cache(_Finder)


def find_labels(text: str) -> Iterator[Label]:
    return _finder().find(text)
