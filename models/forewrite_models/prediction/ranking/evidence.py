"""All the evidence about one word, gathered once; each key then only narrows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forewrite_models.arrays import Floats
from forewrite_models.ngrams.smoothing import best_ids
from forewrite_models.prediction.ranking.document_evidence import Recall
from forewrite_models.prediction.ranking.mixture import Mixture
from forewrite_models.prediction.ranking.ranker import CANDIDATE_FLOORS, FLOORS, load_ranker
from forewrite_models.prediction.ranking.word_vectors import load_vectors
from forewrite_models.text.tokens import BOUNDARY, fold, is_word

_FROM_MODELS = 16
_FROM_LIGHTER_MODELS = 7
_FROM_DOCUMENTS = 6
_MODEL_FEATURES = 6
_ADDED_WORD_PROBABILITY = 2e-5
# A guess, by letters typed, at the chance of a word that nothing knows.
_NEW_WORD_PROBABILITY, _NEW_WORD_DECAY = 0.02, 0.12


class Candidate(NamedTuple):
    word: str  # folded
    probability: float  # given the context and the letters typed
    capitals: float  # the chance that it has a capital, were it inside a sentence
    form: str | None  # how a model writes it; None if none knows it


@dataclass(frozen=True)
class Evidence:
    words: list[str]
    forms: list[str | None]
    capitals: Floats
    features: Floats  # a row for each word, and a last one for all other words


class Situation:
    def __init__(
        self,
        context: Sequence[str],
        folded: Sequence[str],
        mixture: Mixture,
        recall: Recall,
        added: dict[str, str],
    ) -> None:
        """From the last few tokens as written, more of them folded, and the added words."""
        self.mixture = mixture
        self.recall = recall
        self.added = added
        self.expectations = [source.expect(folded) for source, _ in mixture]
        self._groups = [self._group_features(is_learned) for is_learned in (False, True)]
        has_vectors = any(source.has_vectors for source, _ in mixture)
        self._context_vector = load_vectors().context(folded) if has_vectors else None
        # A bracket or a dash may come before a sentence's first word.
        previous = [token for token in context if token not in ("(", "--")] or [BOUNDARY]
        self.starts_sentence = previous[-1] == BOUNDARY
        self.follows_capital = (
            is_word(context[-1])
            and context[-1] != folded[-1]
            and folded[-1].partition("'")[0] != "i"
            and context[-2] != BOUNDARY
        )
        self._follows_hyphen = context[-1] == "-"

    def rank(self, typed: str, wanted: int = 0) -> tuple[list[Candidate], float]:
        """The likeliest words that start with what is typed, and the chance of that start."""
        evidence = self.evidence(typed, wanted)
        probabilities = load_ranker().probabilities(evidence.features).tolist()
        columns = evidence.words, probabilities, evidence.capitals.tolist(), evidence.forms
        return list(map(Candidate, *columns)), evidence.features.item(0, len(CANDIDATE_FLOORS) + 1)

    def goes_on(self) -> float:
        """The chance that a word comes next, not punctuation or the sentence's end."""
        marks = total = 0.0
        for (source, weight), expected in zip(self.mixture, self.expectations, strict=True):
            first_word, _ = source.model.prefix_range("")
            marks += weight * float(np.add.reduce(expected.scores[:first_word]))
            total += weight * float(np.add.reduce(expected.scores))
        return self.recall.goes_on(1 - marks / total if total else 0.8)

    def evidence(self, typed: str, wanted: int = 0) -> Evidence:
        prefix = fold_prefix(typed)
        words, mass = self._candidates(prefix, wanted)
        mass += _NEW_WORD_PROBABILITY * _NEW_WORD_DECAY ** min(len(prefix), 12)
        evidence = self.describe(words)
        features = evidence.features
        features[:, 0] /= mass
        features[-1, 0] = max(1 - np.add.reduce(features[:-1, 0]), 1e-5)
        features[:-1, len(CANDIDATE_FLOORS) - 2] = [len(word) - len(prefix) for word in words]
        features[:, len(CANDIDATE_FLOORS) :] = [
            len(prefix),
            mass,
            self.recall.total,
            *self.recall.matches,
            *self._groups[False],
            *self._groups[True],
            self._context_vector is not None,
            self.starts_sentence,
            typed[:1].isupper() and not self.starts_sentence,
            self.follows_capital,
            self._follows_hyphen,
        ]
        return evidence

    def describe(self, words: list[str]) -> Evidence:
        """The features that do not depend on what is typed; the first is a plain probability."""
        features = np.zeros((len(FLOORS), len(words) + 1), np.float32)
        columns = features[:, :-1]
        forms: list[str | None] = [None] * len(words)
        model_capitals = [0.0] * len(words)
        for (source, weight), expected in zip(self.mixture, self.expectations, strict=True):
            model = source.model
            ids = []
            for place, word in enumerate(words):
                word_id = model.word_id(word)
                ids.append(-1 if word_id is None else word_id)
                if word_id is not None and not forms[place] and (entry := model.word(word_id)):
                    forms[place], model_capitals[place] = entry.form, entry.capitals / 100
            at = np.array(ids, np.intp)
            endings = source.endings[at]
            found = np.array(
                [
                    expected.scores[at],
                    source.frequency[at],
                    source.smoothing.unigram_step.weights[at],
                    expected.depth[at],
                    expected.ending_lifts[0][endings],
                    expected.ending_lifts[1][endings],
                ]
            )
            start = 1 + _MODEL_FEATURES * source.is_learned
            share = weight / self._groups[source.is_learned][0]
            columns[start : start + _MODEL_FEATURES] += found * ((at >= 0) * share)
            if source.is_learned:
                columns[start + _MODEL_FEATURES] += share * source.stem_frequency(words)
        if self.added:
            for place, word in enumerate(words):
                if word in self.added:
                    forms[place], model_capitals[place] = self.added[word], self.added[word] != word
                    columns[1:4, place] += _ADDED_WORD_PROBABILITY

        recalled = self.recall.evidence(words)
        strength = np.array([1.5 if form else 0.01 for form in forms])
        capitals = recalled.capitals(np.array(model_capitals), strength)
        if self._context_vector is None:
            liking = among = capitals * 0
        else:
            liking, among = load_vectors().judge(self._context_vector, words)
        # Added words count with the chosen models, and must do so when there are none.
        chosen, learned = self._groups[False][0] or 1, self._groups[True][0]
        modelled = chosen * columns[1] + learned * columns[1 + _MODEL_FEATURES]
        columns[0] = self.recall.model_share * modelled + recalled.probability
        columns[2 + 2 * _MODEL_FEATURES : len(CANDIDATE_FLOORS) - 2] = [
            recalled.uses,
            recalled.weight,
            recalled.distance,
            recalled.topic,
            *recalled.follows,
            *recalled.related,
            liking,
            among,
            capitals,
            1 - capitals,
        ]
        features[len(CANDIDATE_FLOORS) - 1, -1] = 1
        return Evidence(words, forms, capitals, features.T)

    def _group_features(self, is_learned: bool) -> list[float]:
        """The chosen or the learned models' weight, and the facts of the heaviest of them."""
        total = sum(weight for source, weight in self.mixture if source.is_learned == is_learned)
        for (source, _), expected in zip(self.mixture, self.expectations, strict=True):
            if source.is_learned == is_learned:
                return [total, source.tokens, expected.longest, expected.backoff]
        return [0, 0, 0, 1]

    def _candidates(self, prefix: str, wanted: int) -> tuple[list[str], float]:
        """Each source's best words with a prefix, and the probability of all that have it."""
        words = []
        mass = 0.0
        k = max(_FROM_MODELS, wanted + 2)
        for (source, weight), expected in zip(self.mixture, self.expectations, strict=True):
            start, end = source.model.prefix_range(prefix)
            scores = expected.scores[start:end]
            mass += weight * float(np.add.reduce(scores))
            entries = map(source.model.word, (best_ids(scores, k) + start).tolist())
            words += [entry.word for entry in entries if entry]
            k = max(_FROM_LIGHTER_MODELS, k - len(words))
        if prefix:
            added = [word for word in self.added if word.startswith(prefix)][:_FROM_MODELS]
            words += added
            mass += _ADDED_WORD_PROBABILITY * len(added)
        own_words, own_mass = self.recall.best(prefix, max(_FROM_DOCUMENTS, k - len(words)))
        return list(dict.fromkeys(words + own_words)), self.recall.model_share * mass + own_mass


def fold_prefix(typed: str) -> str:
    # Lower-casing would turn a Greek sigma at the end into the form that only ends words.
    return fold(typed + "a")[:-1]
