"""One model as a source of evidence about the next word."""

import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from forewrite_models.arrays import Floats, Ints, unpacked
from forewrite_models.ngrams.reader import Model, Word
from forewrite_models.ngrams.smoothing import SMOOTHINGS, SmoothingName, Step
from forewrite_models.prediction.languages.table import language_table
from forewrite_models.prediction.ranking.typos import Speller
from forewrite_models.text.tokens import BOUNDARY, fold

_STEM_LETTERS = 5
_ENDINGS = 1021
# The continuations that a context needs before its own endings outweigh the general ones.
_ENDING_PRIOR = 20.0

# Another language shares a few words with this one, but they are mostly rare here, or short.
_FAMILIAR_FREQUENCY = 3e-6
_MOST_FAMILIAR = 0.85
_FAMILIAR_IN_ANOTHER_LANGUAGE = 0.4  # as a share of the above
_WORTH_BY_LETTERS = (0, 0.5, 0.6, 1, 1.5)
_WORTH_IF_RARE = 0.4


@dataclass(frozen=True, slots=True)
class ContextScores:
    """What a model makes of one context."""

    scores: Floats  # by word id
    depth: Ints  # by word id: the longest context that it was seen after
    backoffs: list[float]  # by known context, shortest first: the share left to unseen words
    ending_lifts: Floats  # how the last token, and the last two, favour each ending


class ModelFacts(NamedTuple):
    """What one or more models say of some words; each array is by word."""

    frequency: Floats
    variety: Floats  # of the contexts that it follows
    stem_frequency: Floats
    probability: Floats
    depth: Floats
    ending: Floats
    ending_by_two: Floats


# A word's id and ending; 1 if the model knows it; and the first three of its `ModelFacts`.
_PACKED = struct.Struct("6d")


class ModelEvidence:
    def __init__(self, model: Model, smoothing: SmoothingName, *, is_learned: bool = False) -> None:
        self.model = model
        self.smoothing = SMOOTHINGS[smoothing](model)
        self.is_learned = is_learned  # from the writer's own text
        self.familiarity = lru_cache(1 << 12)(self._familiarity)
        self._ending_lift = lru_cache(1 << 8)(self._find_ending_lift)
        self._commonest = lru_cache(1 << 8)(self._find_commonest)
        self.entry = lru_cache(1 << 13)(self._find_entry)
        self._look_up = lru_cache(1 << 13)(self._find_word)

    @cached_property
    def tokens(self) -> int:
        return max(1, int(self.model.unigrams.count.sum()))

    @cached_property
    def frequency(self) -> Floats:
        return np.divide(self.model.unigrams.count, self.tokens, dtype=np.float32)

    @cached_property
    def languages(self) -> list[str]:
        """The shipped languages that it holds a good share of, whatever its file is called."""
        return language_table().languages_held(self.frequency_of)

    @cached_property
    def speller(self) -> Speller:
        return Speller(self._word_list)

    @cached_property
    def _word_list(self) -> str:
        return self.model.word_list()

    @cached_property
    def _endings(self) -> Ints:
        """By word id: a hash of its last two letters, which stand in for its part of speech."""
        letters = np.frombuffer(self._word_list.encode("utf-32-le"), np.int32)
        ends = np.flatnonzero(letters == ord("\n"))
        endings: Ints = ((letters[ends - 2] * 31 + letters[ends - 1]) % _ENDINGS).astype(np.int16)
        return endings

    def warm_ups(self) -> list[Callable[[], object]]:
        """What the first keys would otherwise wait for."""
        return [lambda: self._word_list, lambda: self.score([BOUNDARY]), lambda: self.speller]

    def frequency_of(self, word: str) -> float:
        word_id = self.model.word_id(word)
        return 0.0 if word_id is None else self.frequency.item(word_id)

    def score(self, context: Sequence[str]) -> ContextScores:
        longest = self.smoothing.step(context)
        steps = _chain(longest)
        depth = np.zeros(self.model.size, np.uint8)
        for step in steps:
            depth[step.seen.word] = step.length
        lifts = np.array([*map(self._ending_lift, [*steps, None, None][:2])])
        backoffs = [min(1.0, step.backoff) for step in steps]
        return ContextScores(self.smoothing.spread(longest), depth, backoffs, lifts)

    def facts(self, scored: ContextScores, words: Sequence[str]) -> Floats:
        """The rows of `ModelFacts`. All but its stem's are 0 for a word that the model lacks."""
        fixed = unpacked(map(self._look_up, words), np.float64, 6)
        ids, endings = fixed[:2].astype(np.intp)
        rows = np.empty((len(ModelFacts._fields), len(words)), np.float32)
        rows[:3] = fixed[3:]
        rows[3] = scored.scores.take(ids)
        rows[4] = scored.depth.take(ids)
        rows[5:] = scored.ending_lifts.take(endings, axis=1)
        rows[3:] *= fixed[2]
        return rows

    def likeliest_after(self, context: Sequence[str]) -> tuple[str, float]:
        """A quick guess at the next token, as written, and its chance. Only `-` and words count."""
        steps = _chain(self.smoothing.step(context))
        best, best_id = max(map(self._commonest, steps), default=(0.0, 0))
        if best and (entry := self.model.word(best_id)):
            return entry.form, best
        return ("-", best) if best and best_id == self.model.word_id("-") else ("", 0.0)

    def _find_commonest(self, step: Step) -> tuple[float, int]:
        """The share and the id of what most often followed a context."""
        counts = step.seen.count
        row = counts.argmax()
        share = counts.item(row) / (int(np.add.reduce(counts)) + 0.5)
        # A writer repeats a name far more faithfully than smoothing expects.
        trust = 1.0 if self.is_learned else 1 - min(1.0, step.backoff) / 2
        return share * trust, step.seen.word.item(row)

    def _find_entry(self, word: str) -> Word | None:
        word_id = self.model.word_id(word)
        return None if word_id is None else self.model.word(word_id)

    def _find_word(self, word: str) -> bytes:
        start, end = self.model.prefix_range(word[:_STEM_LETTERS])
        stem = self._frequency_below.item(end) - self._frequency_below.item(start)
        if start == end or (word_id := self.model.word_id(word)) is None:
            return _PACKED.pack(0, 0, 0, 0, 0, stem)
        frequency = self.frequency.item(word_id)
        variety = self.smoothing.unigram_step.weights.item(word_id)
        return _PACKED.pack(word_id, self._endings.item(word_id), 1, frequency, variety, stem)

    @cached_property
    def _frequency_below(self) -> Floats:
        return np.append(0, np.cumsum(self.frequency, dtype=np.float64))

    def _familiarity(self, written: str) -> float:
        """The log odds that a word gives for the text being in the model's language."""
        # The smaller the vocabulary, the less a strange word says.
        expected = _MOST_FAMILIAR * min(1.0, max(0.01, (math.log10(self.model.size) - 1) / 3.3))
        foreign = expected * _FAMILIAR_IN_ANOTHER_LANGUAGE
        frequency = self.frequency_of(fold(written))
        if frequency >= _FAMILIAR_FREQUENCY:
            return math.log(expected / foreign) * _WORTH_BY_LETTERS[min(len(written), 4)]
        if written != written.lower():  # it may be a name
            return 0.0
        return math.log((1 - expected) / (1 - foreign)) * (_WORTH_IF_RARE if frequency else 1)

    @cached_property
    def _ending_shares(self) -> Floats:
        """Among word pairs, each counted once: that is what an unseen pair resembles."""
        pairs = np.bincount(self._endings, self.model.unigrams.adjusted, _ENDINGS) + 0.01
        shares: Floats = pairs / pairs.sum()
        return shares

    def _find_ending_lift(self, step: Step | None) -> Floats:
        if step is None:
            return np.ones(_ENDINGS, np.float32)
        seen = np.bincount(self._endings[step.seen.word], minlength=_ENDINGS)
        lift = (seen / self._ending_shares + _ENDING_PRIOR) / (len(step.weights) + _ENDING_PRIOR)
        return lift.astype(np.float32)


def _chain(step: Step) -> list[Step]:
    """The steps of a context's known ends, from one word up."""
    steps = []
    while step.shorter:
        steps.append(step)
        step = step.shorter
    return steps[::-1]
