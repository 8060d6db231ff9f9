"""The kinds of array that the packages pass around, and picking the best of one."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def best_ids(scores: Floats, k: int) -> Ints:
    """The places of the k highest scores, best first; of equal scores, the earlier."""
    if len(scores) <= 8 * k:
        return (-scores).argsort(kind="stable")[:k]
    # At least k scores reach the kth best of the block maxima, and few others do.
    block = len(scores) // (16 * k)
    maxima = np.maximum.reduceat(scores, np.arange(0, len(scores), block)) if block > 4 else +scores
    maxima.sort()
    places: Ints = (scores >= maxima[-k]).nonzero()[0]
    return places[(-scores.take(places)).argsort(kind="stable")[:k]]


def unpacked(rows: Iterable[bytes], kind: type[np.generic], width: int) -> NDArray[Any]:
    """The columns of rows that are kept as bytes, which join far quicker than tuples convert."""
    return np.frombuffer(b"".join(rows), kind).reshape(-1, width).T
