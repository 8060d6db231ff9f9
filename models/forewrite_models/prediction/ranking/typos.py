"""Finds the words that a mistyped beginning may have meant."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np

from forewrite_models.arrays import Floats, best_ids

_LETTERS_COMPARED = 12
_TWO_SLIPS_FROM = 8
_CHECKED = 32
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f']")


def skeleton(word: str) -> str:
    """Without what hurried typists leave out: accents and apostrophes."""
    if word.isascii():
        return word.replace("'", "")
    bare = _ACCENTS_AND_APOSTROPHES.sub("", unicodedata.normalize("NFD", word))
    return bare.replace("ı", "i").replace("ł", "l")  # Unicode does not take these apart


def allowed_slips(typed: str) -> int:
    return 0 if len(typed) < 3 else 1 if len(typed) < _TWO_SLIPS_FROM else 2


def slips(typed: str, word: str) -> int:
    """The fewest letters added, dropped, changed or swapped between `typed` and a word's start."""
    most, distance = allowed_slips(typed), edit_distance()
    ends = range(len(typed) - most, len(typed) + most + 1)
    return min([distance(typed, word[:end]) for end in ends])


@cache
def edit_distance() -> Callable[[str, str], int]:
    from rapidfuzz.distance import OSA  # slow to import, and not needed for the first key

    return OSA.distance


class Speller:
    """The first letters of a whole vocabulary, to sift it with a few array comparisons."""

    def __init__(self, word_list: str) -> None:
        """From the words in id order, each ended by a line break."""
        self._skeletons = skeleton(word_list)
        letters = np.frombuffer(self._skeletons.encode("utf-32-le"), np.int32)
        ends = np.flatnonzero(letters == ord("\n"))
        self._starts = np.concatenate([[0], ends + 1]).astype(np.int32)
        # One byte of each letter, and any letters past a word's end, only let a few more through.
        hashed = letters.astype(np.uint8)
        self._letters = np.array(
            [hashed.take(self._starts[:-1] + i, mode="clip") for i in range(_LETTERS_COMPARED + 2)]
        )

    def near(self, typed: str, scores: Floats) -> list[tuple[int, int]]:
        """The ids and slips of the best-scored words that start nearly as a skeleton does."""
        most = allowed_slips(typed)
        compared = [ord(letter) & 0xFF for letter in typed[:_LETTERS_COMPARED]]
        found = np.zeros(len(scores), np.uint8)
        for place, letter in enumerate(compared):
            nearby = self._letters[max(0, place - most) : place + most + 1] == letter
            found += np.bitwise_or.reduce(nearby.view(np.uint8))
        ids = (found >= len(compared) - most).nonzero()[0]
        in_place = np.equal(self._letters[: len(compared)].take(ids, axis=1).T, compared)
        promise = scores[ids] * np.where(in_place.all(axis=1), 1000, 1)
        ids = ids[best_ids(promise, _CHECKED)]
        spans = zip(self._starts[ids].tolist(), self._starts[ids + 1].tolist(), strict=True)
        distances = [slips(typed, self._skeletons[start : end - 1]) for start, end in spans]
        return [pair for pair in zip(ids.tolist(), distances, strict=True) if pair[1] <= most]
