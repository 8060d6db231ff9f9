"""Weighs the network's words against the backoff ranker's, at fitted weights."""

from dataclasses import dataclass, field

import numpy as np

from forewrite_models.arrays import Floats
from forewrite_models.neural.messages import Answer, Question
from forewrite_models.prediction.ranking.evidence import Candidate, Situation, fold_prefix
from forewrite_models.prediction.ranking.ranker import load_ranker
from forewrite_models.shipped import DATA
from forewrite_models.text.tokens import fold, is_one_word, tokenise

WEIGHTS = DATA / "neural_mix.npz"

# As for the backoff ranker: a small network sees log(value + floor), and corrects the first.
CANDIDATE_FLOORS = {
    "first guess": 1e-6,
    "backoff ranker's probability": 1e-4,
    "plain probability in the models and documents": 1e-8,
    "network's share, seen to end": 1e-4,
    "network's share, not seen to end": 1e-4,
    "network's share for its beginnings": 1e-3,
    "a model knows it": 0.2,
    "uses in the documents": 0.5,
    "stands for all other words": 0.2,
}
SITUATION_FLOORS = {
    "letters typed": 0.5,
    "network's probability of the prefix": 1e-7,
    "plain probability of all the candidates": 1e-7,
    "characters of context": 20.0,
    "weight of the learned models": 0.05,
}
FLOORS = np.array([*CANDIDATE_FLOORS.values(), *SITUATION_FLOORS.values()], np.float32)

_NEW_WORDS = 16
# What only the network knows may be the start of a word or of a key, unless it is seen to end.
_SURELY_A_WORD = 0.02
# The first guess: the network's part, and how far a text is trusted before its end is seen.
_NETWORK_PART, _UNENDED, _BEGUN = 0.75, 0.85, 0.03
_NETWORK_PART_IN_CASE = 0.85


@dataclass
class _Seen:
    """The network's shares for one word, in any case."""

    ended: float = 0
    unended: float = 0
    forms: dict[str, float] = field(default_factory=dict)


def mix(
    situation: Situation, question: Question, ranked: list[Candidate], answer: Answer
) -> list[Candidate]:
    candidates, features = evidence(situation, question, ranked, answer)
    probabilities = load_ranker(WEIGHTS).probabilities(features, FLOORS).tolist()
    return [c._replace(probability=p) for c, p in zip(candidates, probabilities, strict=False)]


def evidence(
    situation: Situation, question: Question, ranked: list[Candidate], answer: Answer
) -> tuple[list[Candidate], Floats]:
    """The candidates of both; a row of features for each, and a last one for all other words."""
    prefix, seen = fold_prefix(question.typed), _by_word(answer)
    backoff = {candidate.word: candidate.probability for candidate in ranked}
    new = [word for word in seen if word not in backoff and _is_offerable(word, prefix)]
    new.sort(key=lambda word: -seen[word].ended - seen[word].unended)
    described = situation.describe([*backoff, *new[:_NEW_WORDS]])
    stems = [(word, share.unended) for word, share in seen.items() if share.unended > 1e-4]

    candidates, rows = [], []
    for word, form, capitals, plain, uses in zip(
        described.words,
        described.forms,
        described.capitals.tolist(),
        described.features[:-1, 0].tolist(),
        situation.recall.evidence(described.words).uses.tolist(),
        strict=True,
    ):
        share = seen.get(word) or _Seen()
        if not (word in backoff or form or uses or share.ended > _SURELY_A_WORD):
            continue
        begun = sum(part for stem, part in stems if stem != word and word.startswith(stem))
        candidates.append(_with_case(Candidate(word, 0, capitals, form), share, situation))
        shares = share.ended, share.unended, begun
        rows.append([0, backoff.get(word, 0), plain, *shares, form is not None, uses, 0])

    features = np.zeros((len(rows) + 1, len(FLOORS)), np.float32)
    features[:-1, : len(CANDIDATE_FLOORS)] = np.reshape(rows, (-1, len(CANDIDATE_FLOORS)))
    features[-1, 1] = max(0, 1 - features[:, 1].sum())
    features[-1, 3] = max(0, 1 - features[:, 3:5].sum())
    features[-1, len(CANDIDATE_FLOORS) - 1] = 1
    network = features[:, 3:6] @ np.array([1, _UNENDED, _BEGUN])
    features[:, 0] = _NETWORK_PART * network + (1 - _NETWORK_PART) * features[:, 1]
    features[:, len(CANDIDATE_FLOORS) :] = [
        len(prefix),
        answer.mass,
        features[:, 2].sum(),
        len(question.context),
        sum(weight for source, weight in situation.mixture if source.is_learned),
    ]
    return candidates, features


def _by_word(answer: Answer) -> dict[str, _Seen]:
    seen: dict[str, _Seen] = {}
    for texts in answer.words, answer.stems:
        for text, share in texts.items():
            word = seen.setdefault(fold(text), _Seen())
            word.forms[text] = word.forms.get(text, 0) + share
            if texts is answer.words:
                word.ended += share
            else:
                word.unended += share
    return seen


def _is_offerable(word: str, prefix: str) -> bool:
    return word.startswith(prefix) and is_one_word(word) and tokenise(word) == [word]


def _with_case(candidate: Candidate, seen: _Seen, situation: Situation) -> Candidate:
    """The network knows the case from the context: `Apple` or `apple`, `US` or `us`."""
    # At the start of a sentence, a first capital says nothing about the word.
    first = int(situation.starts_sentence)
    forms = {form: p for form, p in seen.forms.items() if form[first:] != form[first:].lower()}
    total = seen.ended + seen.unended
    if total < 1e-4 or (situation.starts_sentence and not forms):
        return candidate
    capitals = sum(forms.values()) / total
    if candidate.form:
        capitals += (1 - _NETWORK_PART_IN_CASE) * (candidate.capitals - capitals)
    best = max(forms, key=lambda form: forms[form], default="")
    has_inner_capitals = best[1:] != best[1:].lower() and tokenise(best) == [best]
    if has_inner_capitals and capitals > 0.5 and candidate.form in (None, candidate.word):
        candidate = candidate._replace(form=best)
    return candidate._replace(capitals=capitals)
