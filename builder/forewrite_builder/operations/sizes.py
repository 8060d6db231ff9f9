"""Estimates of what the parts of a model take in its file, SQLite's own overhead included."""

import numpy as np

from forewrite_models.arrays import Floats
from forewrite_models.ngrams.schema import WORD_BYTES
from forewrite_models.ngrams.vocabulary import Vocabulary

ENTRY_BYTES = WORD_BYTES + 2  # an n-gram with small counts
ROW_BYTES = 16  # a context
_WORD_OVERHEAD = 26
_PAGE_BYTES = 4096


def word_bytes(vocabulary: Vocabulary) -> Floats:
    """By word: it stands in a table and in an index, and its form too if that differs."""
    pairs = zip(vocabulary.words, vocabulary.forms, strict=True)
    text = [len(word.encode()) * (2 if form == word else 3) for word, form in pairs]
    return np.array(text, np.float64) + _WORD_OVERHEAD


def empty_bytes(order: int) -> int:
    """Each table and index starts on a page of its own."""
    return (order + 7) * _PAGE_BYTES
