"""Chooses the words that the report leaves out to show what a source is about."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from forewrite_builder.clean.stopwords import ENGLISH_STOPWORDS
from forewrite_models.arrays import Ints

COMMONEST = 100
# English function words make up about half of any English text, and under a tenth of others.
_ENGLISH_SHARE = 0.2
_MOST_OF_ONE_WORD = 0.08  # or Finnish `on` alone could make a short text English


@dataclass(frozen=True)
class Stopwords:
    ids: list[int]
    kind: str  # english, commonest, or mixed for sources of both kinds

    @classmethod
    def of_all(cls, each: Sequence["Stopwords"]) -> "Stopwords":
        kinds = {stopwords.kind for stopwords in each}
        ids = sorted({word_id for stopwords in each for word_id in stopwords.ids})
        return cls(ids, kinds.pop() if len(kinds) == 1 else "mixed")


def find_stopwords(words: Sequence[str], uses: Ints) -> Stopwords:
    """English function words or, in another language, the commonest."""
    used = np.flatnonzero(uses)
    english = [word_id for word_id in used.tolist() if words[word_id] in ENGLISH_STOPWORDS]
    if (
        np.minimum(uses[english], _MOST_OF_ONE_WORD * uses.sum()).sum()
        >= _ENGLISH_SHARE * uses.sum()
    ):
        return Stopwords(english, "english")
    most = min(COMMONEST, len(used) // 10)
    return Stopwords(np.argsort(-uses, kind="stable")[:most].tolist(), "commonest")
