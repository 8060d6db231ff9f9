"""Finds n-grams among the rows of a model's levels."""

import numpy as np

from forewrite_models.arrays import Floats, Ints
from forewrite_models.ngrams.counting import run_starts, sort_pairs


def row_keys(suffix: Ints, first: Ints, words: int) -> Ints:
    """One integer for each n-gram; a level's keys ascend."""
    return suffix.astype(np.int64) * words + first


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each key's place among them."""
    ordered, origins = sort_pairs(keys, np.arange(len(keys)))
    starts = run_starts(ordered)
    places = np.empty(len(keys), np.int32)
    places[origins] = np.cumsum(starts) - 1
    return ordered[starts], places


def find(ascending: Ints, keys: Ints) -> Ints:
    """Each key's place. Raises LookupError if one is missing."""
    # Searching in order keeps to the cache, which is worth more than the sort costs.
    wanted, origins = distinct(keys)
    places = np.searchsorted(ascending, wanted)
    if not np.array_equal(ascending[places], wanted):
        raise LookupError("an n-gram is missing")
    return places.astype(np.int32)[origins]


def sum_by(rows: Ints, values: Ints | Floats, size: int) -> Floats:
    """The total of the values that belong to each of `size` rows."""
    return np.bincount(rows, values, size).astype(np.float64, copy=False)
