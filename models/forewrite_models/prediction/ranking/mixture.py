"""Weighs the models by how well each predicted the words just written."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from forewrite_models.ngrams.schema import MAX_ORDER
from forewrite_models.prediction.ranking.model_evidence import Source
from forewrite_models.text.tokens import is_word

Mixture: TypeAlias = list[tuple[Source, float]]

EVIDENCE_TOKENS = 240
LANGUAGE_TOKENS = 60
# Scoring a word costs look-ups, so after a jump the evidence is gathered over a few words.
_NEW_WORDS_AT_ONCE = 12
_LEARNED_PRIOR = 0.15
_PRIOR_WORDS = 1.5
_ROUNDS = 4


class Weigher:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._scores: dict[tuple[str, ...], list[float]] = {}  # by n-gram, then by source

    def mixture(self, recent: Sequence[str], following: Sequence[str]) -> Mixture:
        """The models that fit the folded tokens before and after the cursor, heaviest first."""
        words = [token for token in (*following, *recent)[-LANGUAGE_TOKENS:] if is_word(token)]
        prior = np.array(
            [_LEARNED_PRIOR if s.is_learned else float(s.fits(words)) for s in self._sources]
        )
        if np.count_nonzero(prior) < 2:
            return [(s, 1.0) for s, weight in zip(self._sources, prior, strict=True) if weight]
        weights = prior = prior / prior.sum()
        scores = np.array(self._recent_scores(recent)).reshape(-1, len(prior))
        for _ in range(_ROUNDS):  # of expectation maximisation
            weights = weights * ((1 / (scores @ weights + 1e-12)) @ scores) + _PRIOR_WORDS * prior
            weights /= weights.sum()
        pairs = zip(self._sources, weights.tolist(), strict=True)
        return sorted((pair for pair in pairs if pair[1]), key=lambda pair: -pair[1])

    def _recent_scores(self, recent: Sequence[str]) -> list[list[float]]:
        known, self._scores = self._scores, {}
        allowance = _NEW_WORDS_AT_ONCE
        ngrams = zip(*(recent[start:] for start in range(MAX_ORDER)), strict=False)
        for ngram in reversed([*(tuple(recent[:end]) for end in range(1, MAX_ORDER)), *ngrams]):
            if ngram in known:
                self._scores[ngram] = known[ngram]
            elif allowance and is_word(ngram[-1]):
                allowance -= 1
                self._scores[ngram] = [
                    0.0
                    if source.model.word_id(ngram[-1]) is None
                    else source.smoothing.probability(ngram[:-1], ngram[-1])
                    for source in self._sources
                ]
        return list(self._scores.values())
