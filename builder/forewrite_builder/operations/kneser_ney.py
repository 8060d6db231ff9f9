"""Kneser-Ney's weights for a level of n-grams at once, and the counts that give wanted weights.

`ngrams.smoothing.KneserNey` does the same sums for one context at a time. A `prefix` gives each
n-gram's context, and `pruned` each context's uses before words that the level does not hold.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from forewrite_builder.operations.model_pieces import Piece, PieceContexts
from forewrite_builder.operations.rows import sum_by
from forewrite_models.arrays import Floats, Ints
from forewrite_models.ngrams.counting import Level
from forewrite_models.ngrams.schema import MAX_COUNT
from forewrite_models.ngrams.smoothing import kneser_ney_discounts

_FITTING_ROUNDS = 3


@dataclass(frozen=True)
class Estimate:
    """One level of a smoothed model."""

    weight: Floats  # by n-gram: what its own count adds to its probability
    lower: Floats  # by n-gram: its last word's probability after the shorter context
    probability: Floats  # by n-gram
    backoff: Floats  # by context


def estimates(head: Piece, piece: Piece, contexts: PieceContexts) -> Iterator[Estimate]:
    """For bigrams and up."""
    of_words, *of_longer = discounts(head.facts)
    below = word_estimate(head.level(0), of_words)
    for index, discount in enumerate(of_longer, start=1):
        below = _estimate(piece.level(index), *contexts.of(index), discount, below.probability)
        yield below


def word_estimate(words: Level, discount: Floats) -> Estimate:
    return _estimate(words, *no_context(words), discount, np.array([1 / len(words)]))


def _estimate(
    level: Level, prefix: Ints, uses: Floats, discount: Floats, below: Floats
) -> Estimate:
    weight = own_weights(level.adjusted, prefix, pruned_uses(uses, level.count, prefix), discount)
    backoff = 1 - sum_by(prefix, weight, len(uses))
    lower = below[level.suffix]
    return Estimate(weight, lower, weight + backoff[prefix] * lower, backoff)


def no_context(words: Level) -> tuple[Ints, Floats]:
    """As `PieceContexts.of`, for single words."""
    return np.zeros(len(words), np.int32), np.zeros(1)


def discounts(spectra: Ints | Sequence[Sequence[Sequence[int]]]) -> list[Floats]:
    return [kneser_ney_discounts(adjusted) for _, adjusted in np.asarray(spectra).tolist()]


def pruned_uses(of_contexts: Ints | Floats, of_ngrams: Ints | Floats, prefix: Ints) -> Floats:
    return np.maximum(of_contexts - sum_by(prefix, of_ngrams, len(of_contexts)), 0.0)


def own_weights(
    adjusted: Ints, prefix: Ints, pruned: Floats, discount: Floats, scale: Floats | float = 1.0
) -> Floats:
    """Each n-gram's discounted share of its context. `scale` multiplies count and discount."""
    total = sum_by(prefix, adjusted * scale, len(pruned)) + pruned
    kept = (adjusted - discount.take(adjusted, mode="clip")) * scale
    return kept / np.where(total > 0, total, 1)[prefix]


def with_weights(
    level: Level, prefix: Ints, pruned: Floats, discount: Floats, weight: Floats
) -> Level:
    """The level, with the adjusted counts from which smoothing gets closest to these weights."""
    # A context's backoff is (discounts + pruned uses) / total, which settles its total. The
    # discounts depend a little on the counts being sought, hence the rounds.
    backoff = 1 - sum_by(prefix, weight, len(pruned))
    one, two, three = np.arange(1, 4) - discount[1:]
    adjusted = level.adjusted
    for _ in range(_FITTING_ROUNDS):
        taken = sum_by(prefix, discount.take(adjusted, mode="clip"), len(pruned))
        wanted = weight * ((taken + pruned) / backoff)[prefix]
        adjusted = np.rint(wanted + discount[3]).clip(3, MAX_COUNT).astype(np.int64)
        adjusted[np.abs(wanted - two) < np.abs(wanted - (adjusted - 3 + three))] = 2
        adjusted[wanted < (one + two) / 2] = 1
        adjusted[level.adjusted == 0] = 0
    return replace(level, adjusted=adjusted)
