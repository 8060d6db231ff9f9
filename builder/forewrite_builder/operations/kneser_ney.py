"""Kneser-Ney's weights for all n-grams at once, and the adjusted counts that give wanted weights.

`forewrite_models.smoothing.KneserNey` does the same sums for one context at a time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from forewrite_builder.operations.rows import sum_by
from forewrite_models.arrays import Floats, Ints
from forewrite_models.ngrams.counting import Counts, Level
from forewrite_models.ngrams.schema import MAX_COUNT
from forewrite_models.ngrams.smoothing import kneser_ney_discounts

_FITTING_ROUNDS = 3


@dataclass(frozen=True)
class Estimate:
    """One level of a smoothed model."""

    weight: Floats  # by n-gram: what its own count adds to its probability
    lower: Floats  # by n-gram: its last word's probability after the shorter context
    probability: Floats  # by n-gram
    backoff: Floats  # by context, which is a row of the level below


def estimates(counts: Counts, prefixes: Sequence[Ints]) -> Iterator[Estimate]:
    pruned = pruned_uses([level.count for level in counts.levels], prefixes)
    below: Floats = np.array([1 / len(counts.vocabulary)])
    for level, prefix, unseen, discount in zip(
        counts.levels, prefixes, pruned, discounts(counts), strict=True
    ):
        weight = own_weights(level.adjusted, prefix, unseen, discount)
        backoff = 1 - sum_by(prefix, weight, len(unseen))
        lower = below[level.suffix]
        below = weight + backoff[prefix] * lower
        yield Estimate(weight, lower, below, backoff)


def discounts(counts: Counts) -> list[Floats]:
    return [kneser_ney_discounts(adjusted.tolist()) for _, adjusted in counts.spectra]


def pruned_uses(uses: Sequence[Ints | Floats], prefixes: Sequence[Ints]) -> list[Floats]:
    """By level and context: its uses before a word that the level does not hold."""
    pruned: list[Floats] = [np.zeros(1)]
    for below, count, prefix in zip(uses, uses[1:], prefixes[1:], strict=False):
        pruned.append(np.maximum(below - sum_by(prefix, count, len(below)), 0))
    return pruned


def own_weights(
    adjusted: Ints, prefix: Ints, pruned: Floats, discount: Floats, scale: Floats | float = 1.0
) -> Floats:
    """Each n-gram's discounted share of its context. `scale` multiplies count and discount."""
    total = sum_by(prefix, adjusted * scale, len(pruned)) + pruned
    kept = (adjusted - discount.take(adjusted, mode="clip")) * scale
    return kept / np.where(total > 0, total, 1)[prefix]


def with_weights(counts: Counts, prefixes: Sequence[Ints], weights: Sequence[Floats]) -> Counts:
    """The counts, with the adjusted counts from which smoothing gets closest to these weights."""
    pruned = pruned_uses([level.count for level in counts.levels], prefixes)
    parts = zip(counts.levels, prefixes, pruned, discounts(counts), weights, strict=True)
    return replace(counts, levels=[_fitted(*part) for part in parts])


def _fitted(level: Level, prefix: Ints, pruned: Floats, discount: Floats, weight: Floats) -> Level:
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
