"""One model as a source of evidence about the next word."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from forewrite_models.arrays import Floats, Ints
from forewrite_models.ngrams.reader import SHIPPED_MODEL, Model
from forewrite_models.ngrams.smoothing import SMOOTHINGS, SmoothingName, Step
from forewrite_models.prediction.ranking.typos import Speller
from forewrite_models.text.tokens import BOUNDARY

_STEM_LETTERS = 5
_ENDINGS = 1021
# The continuations that a context needs before its own endings outweigh the general ones.
_ENDING_PRIOR = 20.0

# Another language shares a few words with this one, but they are mostly rare here.
_FAMILIAR_FREQUENCY = 3e-6
_MOST_FAMILIAR = 0.85
_FAMILIAR_IN_ANOTHER_LANGUAGE = 0.4  # as a share of the above
_MISFIT_LOG_ODDS = 4.0


@dataclass(frozen=True, slots=True)
class Expectation:
    """What a model makes of one context."""

    scores: Floats  # by word id
    depth: Ints  # by word id: the longest context that it was seen after
    longest: int  # the longest context known
    backoff: float  # the share left to words never seen after the last token
    ending_lifts: tuple[Floats, Floats]  # by ending: how the last token, and two, favour it


class Source:
    def __init__(self, model: Model, smoothing: SmoothingName, *, is_learned: bool = False) -> None:
        self.model = model
        self.smoothing = SMOOTHINGS[smoothing](model)
        self.is_learned = is_learned  # from the writer's own text
        self.has_vectors = model.path == SHIPPED_MODEL
        self.is_familiar = lru_cache(1 << 12)(self._is_familiar)
        self._ending_lift = lru_cache(1 << 8)(self._find_ending_lift)

    @cached_property
    def tokens(self) -> int:
        return max(1, int(self.model.unigrams.count.sum()))

    @cached_property
    def frequency(self) -> Floats:
        return np.divide(self.model.unigrams.count, self.tokens, dtype=np.float32)

    @cached_property
    def speller(self) -> Speller:
        return Speller(self._word_list)

    @cached_property
    def _word_list(self) -> str:
        return self.model.word_list()

    @cached_property
    def endings(self) -> Ints:
        """By word id: a hash of its last two letters, which stand in for its part of speech."""
        letters = np.frombuffer(self._word_list.encode("utf-32-le"), np.int32)
        ends = np.flatnonzero(letters == ord("\n"))
        endings: Ints = ((letters[ends - 2] * 31 + letters[ends - 1]) % _ENDINGS).astype(np.int16)
        return endings

    def warm_ups(self) -> list[Callable[[], object]]:
        """What the first keys would otherwise wait for."""
        return [lambda: self._word_list, lambda: self.expect([BOUNDARY]), lambda: self.speller]

    def expect(self, context: Sequence[str]) -> Expectation:
        longest = step = self.smoothing.step(context)
        steps = []
        while step.shorter:
            steps.append(step)
            step = step.shorter
        steps.reverse()
        depth = np.zeros(self.model.size, np.uint8)
        for step in steps:
            depth[step.seen.word] = step.length
        one, two = (self._ending_lift(steps[i] if i < len(steps) else None) for i in range(2))
        backoff = min(1.0, steps[0].backoff) if steps else 1.0
        return Expectation(self.smoothing.spread(longest), depth, len(steps), backoff, (one, two))

    def stem_frequency(self, words: Sequence[str]) -> Floats:
        """By word: the frequency of all the words here that start as it does."""
        spans = np.array([self.model.prefix_range(word[:_STEM_LETTERS]) for word in words], np.intp)
        before, through = self._frequency_below[spans.reshape(-1, 2).T]
        frequency: Floats = through - before
        return frequency

    @cached_property
    def _frequency_below(self) -> Floats:
        return np.append(0, np.cumsum(self.frequency, dtype=np.float64))

    def fits(self, words: Sequence[str]) -> bool:
        """False if these words are clearly in another language than the model's."""
        # The smaller the vocabulary, the less a strange word says.
        expected = _MOST_FAMILIAR * min(1.0, max(0.01, (math.log10(self.model.size) - 1) / 3.3))
        foreign = expected * _FAMILIAR_IN_ANOTHER_LANGUAGE
        familiar = sum(map(self.is_familiar, words))
        against = (len(words) - familiar) * math.log((1 - foreign) / (1 - expected))
        return against + familiar * math.log(foreign / expected) < _MISFIT_LOG_ODDS

    def _is_familiar(self, word: str) -> bool:
        word_id = self.model.word_id(word)
        return word_id is not None and self.frequency.item(word_id) >= _FAMILIAR_FREQUENCY

    @cached_property
    def _ending_shares(self) -> Floats:
        """Among word pairs, each counted once: that is what an unseen pair resembles."""
        pairs = np.bincount(self.endings, self.model.unigrams.adjusted, _ENDINGS) + 0.01
        shares: Floats = pairs / pairs.sum()
        return shares

    def _find_ending_lift(self, step: Step | None) -> Floats:
        if step is None:
            return np.ones(_ENDINGS, np.float32)
        seen = np.bincount(self.endings[step.seen.word], minlength=_ENDINGS)
        lift = (seen / self._ending_shares + _ENDING_PRIOR) / (len(step.weights) + _ENDING_PRIOR)
        return lift.astype(np.float32)
