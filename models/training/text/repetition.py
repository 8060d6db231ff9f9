"""Finds sentences that mostly repeat earlier ones, as boilerplate and copied comments do."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forewrite_models.arrays import Bools

# Long enough that two writers seldom agree on it by chance.
_SHINGLE_WORDS = 7
_MAX_REPEATED_SHARE = 0.35
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def is_fresh(sentences: Sequence[str]) -> Bools:
    """By sentence: whether most of its runs of seven words occur there for the first time."""
    split = pc.ascii_split_whitespace(pc.ascii_lower(pa.array(sentences, pa.large_string())))
    words = split.flatten().dictionary_encode().indices.to_numpy().astype(np.uint64)
    sentence = pc.list_parent_indices(split).to_numpy()

    starts = np.flatnonzero(sentence[: 1 - _SHINGLE_WORDS] == sentence[_SHINGLE_WORDS - 1 :])
    hashes = np.zeros(len(starts), np.uint64)
    for offset in range(_SHINGLE_WORDS):
        hashes = (hashes + words[starts + offset]) * _HASH_FACTOR
    _, first = np.unique(hashes, return_index=True)

    shingles = np.bincount(sentence[starts], minlength=len(sentences))
    repeated = shingles - np.bincount(sentence[starts[first]], minlength=len(sentences))
    return repeated <= _MAX_REPEATED_SHARE * shingles
