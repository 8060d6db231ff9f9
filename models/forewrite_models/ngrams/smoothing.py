"""Turns a model's counts into the probability of each word after a context.

Every method has one shape: each context gives weights to the words seen after it, and a backoff
factor for the next shorter context. An n-gram that was pruned counts as one seen once.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar, Literal, TypeAlias

import numpy as np

from forewrite_models.arrays import Floats, Ints
from forewrite_models.ngrams.reader import Continuations, Model
from forewrite_models.text.tokens import BOUNDARY

SmoothingName: TypeAlias = Literal["kneser-ney", "katz", "stupid"]
DEFAULT_SMOOTHING: SmoothingName = "kneser-ney"

# For a corpus too small to estimate discounts from; KenLM falls back to the same three.
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
_KATZ_TRUSTED_ABOVE = 5
STUPID_BACKOFF = 0.4


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """One context's share of a distribution."""

    seen: Continuations
    weights: Floats  # by continuation
    backoff: float
    shorter: "Step | None"
    length: int  # words in the context


class Smoothing(ABC):
    """A model read through one method. A context is a sequence of folded tokens."""

    interpolates: ClassVar[bool] = False

    def __init__(self, model: Model) -> None:
        self.model = model
        self._longest_step = lru_cache(1 << 11)(self._find_longest_step)

    def step(self, context: Sequence[str]) -> Step:
        """The step of the longest end of the context that the model knows."""
        word_ids: tuple[int, ...] = ()
        for token in reversed(context[max(0, len(context) - self.model.order + 1) :]):
            if (word_id := self.model.word_id(token)) is None:
                break
            word_ids = (word_id, *word_ids)
            if token == BOUNDARY:
                break
        return self._longest_step(word_ids)

    def distribution(self, context: Sequence[str]) -> Floats:
        """By word id. BOUNDARY stands for the sentence's end, UNKNOWN for all other words."""
        return self.spread(self.step(context))

    def spread(self, step: Step) -> Floats:
        scaled = []
        scale = 1.0
        while step.shorter:
            scaled.append((step.seen.word, step.weights * scale))
            scale *= step.backoff
            step = step.shorter
        scores = step.weights * scale
        for words, weights in reversed(scaled):
            if self.interpolates:
                np.add.at(scores, words, weights)
            else:
                scores[words] = weights
        return scores

    def probability(self, context: Sequence[str], word: str) -> float:
        word_id = self.model.word_id(word)
        word_id = self.model.unknown if word_id is None else word_id
        step = self.step(context)
        total, scale = 0.0, 1.0
        while step.shorter:
            if (row := _row(step.seen.word, word_id)) is not None:
                total += scale * step.weights.item(row)
                if not self.interpolates:
                    return total
            scale *= step.backoff
            step = step.shorter
        return total + scale * float(step.weights.item(word_id))

    @cached_property
    def unigram_step(self) -> Step:
        seen = self.model.unigrams
        weights = self._unigram_weights(seen).astype(np.float32)
        return Step(seen, weights, 0.0, None, 0)

    def _find_longest_step(self, word_ids: tuple[int, ...]) -> Step:
        if not word_ids:
            return self.unigram_step
        length = len(word_ids)
        shorter = self._longest_step(word_ids[1:])
        if shorter.length < length - 1 or (length > 1 and not shorter.seen.id):
            return shorter
        seen = self.model.continuations(length, shorter.seen.id, word_ids[0])
        if seen is None:
            return shorter
        # The context's own count stands with the continuations of all its words but the last.
        before = self._longest_step(word_ids[:-1])
        row = _row(before.seen.word, word_ids[-1]) if before.length == length - 1 else None
        kept = int(np.add.reduce(seen.count))
        count = max(kept, 1 if row is None else before.seen.count.item(row), 1)
        weights, backoff = self._weigh(seen, count, count - kept, shorter)
        return Step(seen, weights.astype(np.float32), backoff, shorter, length)

    @abstractmethod
    def _unigram_weights(self, seen: Continuations) -> Floats: ...

    @abstractmethod
    def _weigh(
        self, seen: Continuations, count: int, pruned: int, shorter: Step
    ) -> tuple[Floats, float]:
        """Weights and backoff for a context seen `count` times, `pruned` of them not in `seen`."""


class KneserNey(Smoothing):
    """Interpolated modified Kneser-Ney (Chen and Goodman, 1998)."""

    interpolates = True

    @cached_property
    def _discounts(self) -> list[Floats]:
        return [kneser_ney_discounts(adjusted.tolist()) for _, adjusted in self.model.spectra]

    def _discounted(self, seen: Continuations, length: int, pruned: int) -> tuple[Floats, float]:
        total = max(1, int(np.add.reduce(seen.adjusted)) + pruned)
        weights = (seen.adjusted - self._discounts[length].take(seen.adjusted, mode="clip")) / total
        return weights, 1 - float(np.add.reduce(weights))

    def _unigram_weights(self, seen: Continuations) -> Floats:
        weights, left_over = self._discounted(seen, 0, 0)
        return weights + left_over / len(weights)

    def _weigh(
        self, seen: Continuations, count: int, pruned: int, shorter: Step
    ) -> tuple[Floats, float]:
        return self._discounted(seen, shorter.length + 1, pruned)


class Katz(Smoothing):
    """Backoff with Good-Turing discounts (Katz, 1987)."""

    @cached_property
    def _ratios(self) -> list[Floats]:
        return [good_turing_ratios(raw.tolist()) for raw, _ in self.model.spectra]

    def _discounted(self, seen: Continuations, length: int, count: int) -> tuple[Floats, float]:
        discounted = seen.count * self._ratios[length].take(seen.count, mode="clip")
        kept = float(discounted.sum())
        # Where no count is discounted, one more occurrence leaves room for unseen words.
        total = count if kept < count else count + 1
        return discounted / total, 1 - kept / total

    def _unigram_weights(self, seen: Continuations) -> Floats:
        weights, left_over = self._discounted(seen, 0, int(seen.count.sum()))
        return weights + left_over / len(weights)

    def _weigh(
        self, seen: Continuations, count: int, pruned: int, shorter: Step
    ) -> tuple[Floats, float]:
        weights, left_over = self._discounted(seen, shorter.length + 1, count)
        # A word seen after a context was seen after its shorter one too.
        rows = shorter.seen.word.searchsorted(seen.word)
        taken = float(shorter.weights.take(rows, mode="clip").sum(dtype=np.float64))
        return weights, left_over / max(1 - taken, 1e-9)


class StupidBackoff(Smoothing):
    """Relative frequencies, and a fixed factor for each step back (Brants and others, 2007)."""

    def _unigram_weights(self, seen: Continuations) -> Floats:
        return np.maximum(seen.count, 1) / max(1, int(seen.count.sum()))

    def _weigh(
        self, seen: Continuations, count: int, pruned: int, shorter: Step
    ) -> tuple[Floats, float]:
        return seen.count / count, STUPID_BACKOFF


SMOOTHINGS: dict[SmoothingName, type[Smoothing]] = {
    "kneser-ney": KneserNey,
    "katz": Katz,
    "stupid": StupidBackoff,
}


def kneser_ney_discounts(having: Sequence[int]) -> Floats:
    """What is taken from counts of 0, 1, 2 and more, given how many n-grams have each count."""
    if all(having[1:4]):
        scale = having[1] / (having[1] + 2 * having[2])
        discounts = [c - (c + 1) * scale * having[c + 1] / having[c] for c in (1, 2, 3)]
        if all(0 < discount < c for c, discount in enumerate(discounts, start=1)):
            return np.array([0, *discounts])
    return np.array([0, *_FALLBACK_DISCOUNTS])


def good_turing_ratios(having: Sequence[int]) -> Floats:
    """What is left of counts of 0, 1, ... 6 and more, as a share of each."""
    for top in range(_KATZ_TRUSTED_ABOVE, 1, -1):
        if all(having[1 : top + 2]) and (common := (top + 1) * having[top + 1] / having[1]) < 1:
            ratios = [
                ((c + 1) * having[c + 1] / (c * having[c]) - common) / (1 - common)
                for c in range(1, top + 1)
            ]
            if all(0 < ratio <= 1 for ratio in ratios):
                return np.array([1, *ratios, 1])
    return np.array([1, *(1 - _FALLBACK_DISCOUNTS[0] / c for c in (1, 2, 3)), 1])


def _row(ascending: Ints, value: int) -> int | None:
    row = int(ascending.searchsorted(value))
    return row if row < len(ascending) and ascending.item(row) == value else None
