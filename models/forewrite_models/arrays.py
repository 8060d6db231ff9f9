"""The kinds of array that the packages pass around, and picking the best of one."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def best_ids(scores: Floats, k: int) -> Ints:
    """The places of the k highest scores, best first; of equal scores, the earlier."""
    if len(scores) > 64 * k:
        # At least k scores reach the kth best of the block maxima, and few others do.
        maxima = np.maximum.reduceat(scores, np.arange(0, len(scores), len(scores) // (16 * k)))
        maxima.sort()
        places: Ints = (scores >= maxima[-k]).nonzero()[0]
        return places[(-scores[places]).argsort(kind="stable")[:k]]
    return (-scores).argsort(kind="stable")[:k]
