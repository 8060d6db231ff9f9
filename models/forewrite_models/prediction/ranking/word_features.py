"""What the backoff ranker sees. To add a feature, add its line here and fit the ranker again."""

from collections.abc import Callable

import numpy as np

from forewrite_models.arrays import Floats
from forewrite_models.prediction.ranking.evidence import Candidate, Shortlist, WordEvidence
from forewrite_models.prediction.ranking.features import Feature, FeatureSet
from forewrite_models.prediction.ranking.mixture import ModelGroup
from forewrite_models.prediction.ranking.model_evidence import ModelFacts
from forewrite_models.prediction.ranking.ranker import load_ranker
from forewrite_models.shipped import DATA

WEIGHTS = DATA / "ranker.npz"
# The ranker has hardly seen fewer different words, and would overrule their counts at random.
_WORDS_FOR_TRUST = 600

_Features = list[Feature[Shortlist]]


def _of_models(whose: str, facts: Callable[[Shortlist], ModelFacts], rare: float) -> _Features:
    return [
        Feature(f"{whose} probability", rare / 10, lambda s: facts(s).probability),
        Feature(f"{whose} frequency", rare, lambda s: facts(s).frequency),
        Feature(f"{whose} variety of contexts", rare, lambda s: facts(s).variety),
        Feature(f"{whose} longest context seen after", 1, lambda s: facts(s).depth),
        Feature(f"{whose} liking for its ending, by one token", 0.02, lambda s: facts(s).ending),
        Feature(f"{whose} liking for its ending, by two", 0.02, lambda s: facts(s).ending_by_two),
        Feature(f"{whose} frequency of its stem", rare, lambda s: facts(s).stem_frequency),
    ]


def _of_group(whose: str, group: Callable[[Shortlist], ModelGroup], small: float) -> _Features:
    return [
        Feature(f"{whose} weight", 0.02, lambda s: group(s).weight),
        Feature(f"{whose} size", small, lambda s: group(s).tokens),
        Feature(f"{whose} longest context known", 1, lambda s: group(s).longest),
        Feature(f"{whose} backoff of the last token", 0.02, lambda s: group(s).backoff),
        Feature(f"{whose} backoff of the longest context", 0.02, lambda s: group(s).last_backoff),
    ]


_OF_WORDS: _Features = [
    Feature(
        "share of the prefix in the first mix",
        1e-7,
        lambda s: s.probability / s.mass,
        lambda s: max(1 - np.add.reduce(s.probability) / s.mass, 1e-5),
    ),
    *_of_models("chosen models'", lambda s: s.chosen, 1e-8),
    *_of_models("learned models'", lambda s: s.learned, 1e-6),
    Feature("uses in the documents", 0.5, lambda s: s.documents.uses),
    Feature("uses, weighted by nearness", 0.05, lambda s: s.documents.weight),
    Feature("distance to its last use", 1, lambda s: s.documents.distance),
    Feature("uses near the last few words", 0.02, lambda s: s.documents.topic),
    Feature("uses after the last token", 0.05, lambda s: s.documents.follows[0]),
    Feature("uses after the last two", 0.05, lambda s: s.documents.follows[1]),
    Feature("uses after the last three", 0.05, lambda s: s.documents.follows[2]),
    Feature("uses after the token before the last", 0.05, lambda s: s.documents.skips),
    Feature("uses of its short stem", 0.05, lambda s: s.documents.related[0]),
    Feature("uses of its long stem", 0.05, lambda s: s.documents.related[1]),
    Feature("uses before the next token", 0.1, lambda s: s.documents.precedes[0]),
    Feature("uses before the next two", 0.1, lambda s: s.documents.precedes[1]),
    Feature("how much it favours the next token", 0.03, lambda s: s.sequel_lift),
    Feature("word vectors' liking for it", 0.003, lambda s: s.liking),
    Feature("word vectors' share for it among the candidates", 1e-5, lambda s: s.liking_share),
    Feature("chance of a capital", 0.02, lambda s: s.capitals),
    Feature("chance of no capital", 0.02, lambda s: 1 - s.capitals),
    Feature("letters left", 0.5, lambda s: s.letters_left),
    Feature("stands for all other words", 0.2, lambda s: s.zeros, lambda s: 1),
]
_OF_PLACE: _Features = [
    Feature("letters typed", 0.5, lambda s: len(s.prefix)),
    Feature("probability of the prefix", 1e-9, lambda s: s.mass),
    Feature("weight of the documents' words", 5, lambda s: s.evidence.documents.total),
    Feature("uses of the last token", 0.1, lambda s: s.evidence.documents.matches[0]),
    Feature("uses of the last two", 0.1, lambda s: s.evidence.documents.matches[1]),
    Feature("uses of the last three", 0.1, lambda s: s.evidence.documents.matches[2]),
    *_of_group("chosen models'", lambda s: s.evidence.chosen, 1e5),
    *_of_group("learned models'", lambda s: s.evidence.learned, 1e3),
    Feature("has word vectors", 0.2, lambda s: s.evidence.has_vectors),
    Feature("starts a sentence", 0.2, lambda s: s.evidence.starts_sentence),
    Feature("typed with a capital inside a sentence", 0.2, lambda s: s.is_capital_inside),
    Feature("follows a capital inside a sentence", 0.2, lambda s: s.evidence.follows_capital),
    Feature("follows a hyphen", 0.2, lambda s: s.evidence.context[-1] == "-"),
    Feature("the line goes on", 0.2, lambda s: bool(s.evidence.sequel)),
    Feature("how much the context favours the next token", 0.03, lambda s: s.evidence.lift()),
]
FEATURES = FeatureSet(_OF_WORDS, _OF_PLACE)


def feature_logs(listed: Shortlist) -> Floats:
    return FEATURES.logs(listed, len(listed.words))


def ranked(listed: Shortlist) -> list[Candidate]:
    evidence = listed.evidence
    words = sum([source.model.size for source, _ in evidence.mixture], evidence.documents.total)
    ranker = load_ranker(WEIGHTS, FEATURES)
    probabilities = ranker.probabilities(feature_logs(listed), words / _WORDS_FOR_TRUST)
    return listed.candidates(probabilities.tolist())


def ranked_among(evidence: WordEvidence, words: list[str]) -> list[float]:
    """The probability of each of some folded words, were it sure to be one of them."""
    rivals = evidence.shortlist("")
    together = Shortlist(evidence, list(dict.fromkeys(words + rivals.words)), "", rivals.mass)
    chances = {c.word: c.probability + 1e-30 for c in ranked(together)}
    total = sum(chances[word] for word in set(words))
    return [chances[word] / total for word in words]
