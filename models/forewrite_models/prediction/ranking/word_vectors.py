"""Word vectors for English: what counts cannot see.

Counts know only the exact words that came before. A one-layer network over word vectors also knows
words like them, and the subject of the last hundred tokens.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from forewrite_models.arrays import Floats, Ints
from forewrite_models.shipped import DATA, ENGLISH
from forewrite_models.text.tokens import UNKNOWN

VECTORS = DATA / "vectors.npz"
LANGUAGE = ENGLISH
WINDOW = 120

# What the network sees: each of the last few tokens, and two sums that fade with distance.
LAST_TOKENS = 4
_BACK = np.arange(WINDOW)
FADES = np.array([np.exp(-_BACK / length) / length**0.5 for length in (8, 50)], np.float32)
_VIEWS = np.vstack([np.eye(LAST_TOKENS, WINDOW, dtype=np.float32), FADES])


def stand_in(word: str) -> str:
    """What a word too rare for a vector of its own shares with others: its ending."""
    return f"<{word[-2:]}>"


class WordVectors:
    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self._tokens = stored["tokens"]  # sorted, in UTF-8
            self._vectors: Ints = stored["vectors"]
            self._scales: Floats = stored["scales"]
            self._frequency: Floats = stored["frequency"]  # 0 for what is no word
            self._hidden, self._bias, self._output, self._direct = (
                stored[name].astype(np.float32) for name in ("hidden", "bias", "output", "direct")
            )
        self._id_of = lru_cache(1 << 13)(self._find)

    def context(self, tokens: Sequence[str]) -> Floats:
        """The vector that the next word's should resemble, after some folded tokens."""
        ids = np.fromiter(map(self._id_of, tokens[: -WINDOW - 1 : -1]), np.intp)
        vectors = self._vectors.take(ids, axis=0).astype(np.float32)
        seen = (_VIEWS[:, : len(ids)] * self._scales.take(ids)) @ vectors
        context: Floats = np.maximum(seen.ravel() @ self._hidden + self._bias, 0) @ self._output
        context += seen[LAST_TOKENS:].ravel() @ self._direct
        return context

    def judge(self, context: Floats, words: Sequence[str]) -> tuple[Floats, Floats]:
        """By word: how much likelier the context makes it, and its share among these words."""
        ids = np.fromiter(map(self._id_of, words), np.intp)
        vectors = self._vectors.take(ids, axis=0).astype(np.float32)
        lift = np.exp(vectors.dot(context) * self._scales.take(ids))
        odds = lift * self._frequency.take(ids)
        return lift, odds / (float(np.add.reduce(odds)) + 1e-30)

    def _find(self, token: str) -> int:
        for name in map(str.encode, (token, stand_in(token), UNKNOWN)):
            # A longer key would have the whole array copied to its width.
            place = int(self._tokens.searchsorted(name[: self._tokens.itemsize]))
            if self._tokens[place : place + 1].tolist() == [name]:
                break
        return place


@cache
def load_vectors(path: Path = VECTORS) -> WordVectors:
    return WordVectors(path)
