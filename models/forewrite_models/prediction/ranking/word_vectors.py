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

# What the network sees: each of the last four tokens, and two sums that fade with distance.
_BACK = np.arange(WINDOW)
VIEWS = np.array(
    [*(back == _BACK for back in range(4)), *(np.exp(-_BACK / f) / f**0.5 for f in (8, 50))],
    np.float32,
)


def stand_in(word: str) -> str:
    """What a word too rare for a vector of its own shares with others: its ending."""
    return f"<{word[-2:]}>"


class WordVectors:
    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            tokens = stored["tokens"].tobytes().decode().split("\n")
            self._vectors: Ints = stored["vectors"]
            self._scales: Floats = stored["scales"]
            self._frequency: Floats = np.exp(stored["log_frequency"])
            self._hidden, self._bias, self._output = (
                stored[name].astype(np.float32) for name in ("hidden", "bias", "output")
            )
        self._ids = dict(zip(tokens, range(len(tokens)), strict=True))
        self._frequency[[token.startswith("<") for token in tokens]] = 0  # these are no words
        self._id_of = lru_cache(1 << 13)(self._find)

    def context(self, tokens: Sequence[str]) -> Floats:
        """The vector that the next word's should resemble, after some folded tokens."""
        ids = np.fromiter(map(self._id_of, tokens[: -WINDOW - 1 : -1]), np.intp)
        vectors = self._vectors.take(ids, axis=0).astype(np.float32)
        seen = (VIEWS[:, : len(ids)] * self._scales.take(ids)) @ vectors
        context: Floats = np.maximum(seen.ravel() @ self._hidden + self._bias, 0) @ self._output
        return context

    def judge(self, context: Floats, words: Sequence[str]) -> tuple[Floats, Floats]:
        """By word: how much likelier the context makes it, and its share among these words."""
        ids = np.fromiter(map(self._id_of, words), np.intp)
        vectors = self._vectors.take(ids, axis=0).astype(np.float32)
        lift = np.exp(vectors @ context * self._scales.take(ids))
        odds = lift * self._frequency.take(ids)
        return lift, odds / (float(np.add.reduce(odds)) + 1e-30)

    def _find(self, token: str) -> int:
        return self._ids.get(token) or self._ids.get(stand_in(token), self._ids[UNKNOWN])


@cache
def load_vectors(path: Path = VECTORS) -> WordVectors:
    return WordVectors(path)
