"""Weighs the models by how well each predicted the words just written."""

from array import array
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from forewrite_models.arrays import unpacked
from forewrite_models.ngrams.schema import MAX_ORDER
from forewrite_models.prediction.ranking.model_evidence import (
    ContextScores,
    ModelEvidence,
    ModelFacts,
)
from forewrite_models.text.tokens import is_word

Mixture: TypeAlias = list[tuple[ModelEvidence, float]]

EVIDENCE_TOKENS = 240
# Scoring a word costs look-ups, so after a jump the evidence is gathered over a few words.
_NEW_WORDS_AT_ONCE = 12
_LEARNED_PRIOR = 0.15
_PRIOR_WORDS = 1.5
_ROUNDS = 4


class ModelGroup:
    """The chosen models, or the learned ones, in one context. The heaviest speaks for them."""

    def __init__(self, scored: Sequence[tuple[ModelEvidence, float, ContextScores]]) -> None:
        self._scored = scored
        self.weight = sum(weight for _, weight, _ in scored)
        self.tokens = scored[0][0].tokens if scored else 0
        backoffs = scored[0][2].backoffs if scored else []
        self.longest = len(backoffs)
        self.backoff, self.last_backoff = (backoffs[0], backoffs[-1]) if backoffs else (1.0, 1.0)

    def facts(self, words: Sequence[str]) -> ModelFacts:
        if len(self._scored) == 1:
            [(source, _, scored)] = self._scored
            return ModelFacts(*source.facts(scored, words))
        rows = np.zeros((len(ModelFacts._fields), len(words)), np.float32)
        for source, weight, scored in self._scored:
            rows += source.facts(scored, words) * (weight / self.weight)
        return ModelFacts(*rows)


class Weigher:
    def __init__(self) -> None:
        self._sources: Sequence[ModelEvidence] = []
        self._scores: dict[tuple[str, ...], bytes] = {}  # by n-gram: a double for each source

    def mixture(self, sources: Sequence[ModelEvidence], recent: Sequence[str]) -> Mixture:
        """The models' weights after some folded tokens, heaviest first."""
        if len(sources) < 2:
            return [(source, 1.0) for source in sources]
        if sources != self._sources:
            self._sources, self._scores = sources, {}
        prior = np.array([_LEARNED_PRIOR if source.is_learned else 1.0 for source in sources])
        weights = prior = prior / prior.sum()
        scores = unpacked(self._recent_scores(recent), np.float64, len(prior))
        for _ in range(_ROUNDS):  # of expectation maximisation
            weights = weights * (scores @ (1 / (weights @ scores + 1e-12))) + _PRIOR_WORDS * prior
            weights /= weights.sum()
        return sorted(zip(sources, weights.tolist(), strict=True), key=lambda pair: -pair[1])

    def _recent_scores(self, recent: Sequence[str]) -> list[bytes]:
        known, self._scores = self._scores, {}
        allowance = _NEW_WORDS_AT_ONCE
        ngrams = zip(*(recent[start:] for start in range(MAX_ORDER)), strict=False)
        for ngram in reversed([*(tuple(recent[:end]) for end in range(1, MAX_ORDER)), *ngrams]):
            if scores := known.get(ngram):
                self._scores[ngram] = scores
            elif allowance and is_word(ngram[-1]):
                allowance -= 1
                chances = [
                    0.0
                    if source.model.word_id(ngram[-1]) is None
                    else source.smoothing.probability(ngram[:-1], ngram[-1])
                    for source in self._sources
                ]
                self._scores[ngram] = array("d", chances).tobytes()
        return list(self._scores.values())
