"""Chooses the words that the report leaves out to show what a corpus is about."""

from collections.abc import Sequence

import numpy as np

from forewrite_builder.clean.stopwords import ENGLISH_STOPWORDS
from forewrite_models.arrays import Bools, Ints
from forewrite_models.text.tokens import is_word

COMMONEST = 100
# English function words make up about half of any English text, and under a tenth of others.
_ENGLISH_SHARE = 0.2


def find_stopwords(words: Sequence[str], counts: Ints) -> tuple[Bools, bool]:
    """By word id, and whether the text is English. In another language, its commonest words."""
    uses = counts * np.array([is_word(word) for word in words])
    is_stopword = np.array([word in ENGLISH_STOPWORDS for word in words])
    if uses[is_stopword].sum() >= _ENGLISH_SHARE * uses.sum():
        return is_stopword, True
    is_stopword[:] = False
    most = min(COMMONEST, np.count_nonzero(uses) // 10)
    is_stopword[np.argsort(-uses, kind="stable")[:most]] = True
    return is_stopword, False
