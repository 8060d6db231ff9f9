"""Weighs the network's words against the backoff ranker's, at fitted weights."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from forewrite_models.arrays import Floats
from forewrite_models.neural.messages import Answer, Question
from forewrite_models.prediction.prediction import Advice
from forewrite_models.prediction.ranking.evidence import Candidate, Shortlist, WordEvidence
from forewrite_models.prediction.ranking.features import Feature, FeatureSet
from forewrite_models.prediction.ranking.ranker import load_ranker
from forewrite_models.shipped import DATA, LANGUAGES
from forewrite_models.text.tokens import fold, is_elided, is_one_word, tokenise

WEIGHTS = DATA / "neural_mix.npz"

_NEW_WORDS = 16
# What only the network knows may be the start of a word or of a key, unless it is seen to end.
_SURELY_A_WORD = 0.02
# The first guess: the network's part, and how far a text is trusted before its end is seen.
_NETWORK_PART, _UNENDED, _BEGUN = 0.75, 0.85, 0.03
_NETWORK_PART_IN_CASE = _NETWORK_PART_IN_GOING_ON = 0.85


@dataclass
class _Seen:
    """The network's shares for one word, in any case."""

    ended: float = 0
    unended: float = 0
    forms: dict[str, float] = field(default_factory=dict)


class Opinions:
    """The candidates of the ranker and of the network, and what each makes of them, by word."""

    def __init__(
        self, evidence: WordEvidence, question: Question, ranked: list[Candidate], answer: Answer
    ) -> None:
        self.evidence, self.question, self.answer = evidence, question, answer
        prefix, seen = evidence.prefix(question.typed), _by_word(answer)
        backoff = {candidate.word: candidate.probability for candidate in ranked}
        new = [word for word in seen if word not in backoff and _is_offerable(word, prefix)]
        new.sort(key=lambda word: -seen[word].ended - seen[word].unended)
        listed = Shortlist(evidence, [*backoff, *new[:_NEW_WORDS]])
        stems = [(word, share.unended) for word, share in seen.items() if share.unended > 1e-4]

        self.candidates, rows, kept = [], [], []
        plain = listed.candidates(listed.probability.tolist())
        for place, candidate in enumerate(plain):
            word, share = candidate.word, seen.get(candidate.word) or _Seen()
            if word in backoff or candidate.form or candidate.uses or share.ended > _SURELY_A_WORD:
                begun = sum(part for stem, part in stems if stem != word and word.startswith(stem))
                self.candidates.append(_with_case(candidate, share, evidence))
                rows.append([backoff.get(word, 0), share.ended, share.unended, begun])
                kept.append(place)
        self.backoff, self.ended, self.unended, self.begun = np.reshape(rows, (-1, 4)).T
        self.listed, self.kept = listed, np.array(kept, np.intp)
        # What each leaves to all other words.
        self.backoff_rest = max(0.0, 1 - self.backoff.sum())
        self.network_rest = max(0.0, 1 - self.ended.sum() - self.unended.sum())

    def logs(self) -> Floats:
        return FEATURES.logs(self, len(self.candidates))


def _first_guess(network: Floats | float, backoff: Floats | float) -> Floats | float:
    return _NETWORK_PART * network + (1 - _NETWORK_PART) * backoff


def _is_in(language: str, opinions: Opinions) -> bool:
    return opinions.evidence.language == language


_OF_WORDS: list[Feature[Opinions]] = [
    Feature(
        "first guess",
        1e-6,
        lambda o: _first_guess(o.ended + _UNENDED * o.unended + _BEGUN * o.begun, o.backoff),
        lambda o: float(_first_guess(o.network_rest, o.backoff_rest)),
    ),
    Feature("backoff ranker's probability", 1e-4, lambda o: o.backoff, lambda o: o.backoff_rest),
    Feature("plain probability", 1e-8, lambda o: [c.probability for c in o.candidates]),
    Feature("network's share, seen to end", 1e-4, lambda o: o.ended, lambda o: o.network_rest),
    Feature("network's share, not seen to end", 1e-4, lambda o: o.unended),
    Feature("network's share for its beginnings", 1e-3, lambda o: o.begun),
    Feature("a model knows it", 0.2, lambda o: [c.form is not None for c in o.candidates]),
    Feature("uses in the documents", 0.5, lambda o: [c.uses for c in o.candidates]),
    Feature("stands for all other words", 0.2, lambda o: 0 * o.backoff, lambda o: 1),
    Feature("how much it favours the next token", 0.03, lambda o: o.listed.sequel_lift[o.kept]),
    Feature("word vectors' liking for it", 0.003, lambda o: o.listed.liking[o.kept]),
    Feature("uses after the last token", 0.05, lambda o: o.listed.documents.follows[0, o.kept]),
    Feature("uses after the last three", 0.05, lambda o: o.listed.documents.follows[2, o.kept]),
    Feature("frequency", 1e-7, lambda o: o.listed.chosen.frequency[o.kept]),
    Feature("letters", 0.5, lambda o: o.listed.letters_left[o.kept]),
]
_OF_PLACE: list[Feature[Opinions]] = [
    Feature("letters typed", 0.5, lambda o: len(o.question.typed)),
    Feature("network's probability of the prefix", 1e-7, lambda o: o.answer.mass),
    Feature("plain probability of all", 1e-7, lambda o: sum(c.probability for c in o.candidates)),
    Feature("backoff ranker's best", 0.01, lambda o: o.backoff.max(initial=0)),
    Feature("network's best", 0.01, lambda o: (o.ended + o.unended).max(initial=0)),
    Feature("characters of context", 20, lambda o: len(o.question.context)),
    Feature("weight of the learned models", 0.05, lambda o: o.evidence.learned.weight),
    Feature("the line goes on", 0.2, lambda o: bool(o.evidence.sequel)),
    # The network knows some languages far better than others.
    *(Feature(f"the language is {code}", 0.2, partial(_is_in, code)) for code in LANGUAGES),
]
FEATURES = FeatureSet(_OF_WORDS, _OF_PLACE)


def mix(
    evidence: WordEvidence, question: Question, ranked: list[Candidate], answer: Answer
) -> Advice:
    opinions = Opinions(evidence, question, ranked, answer)
    probabilities = load_ranker(WEIGHTS, FEATURES).probabilities(opinions.logs()).tolist()
    pairs = zip(opinions.candidates, probabilities, strict=False)
    candidates = [candidate._replace(probability=p) for candidate, p in pairs]
    if not question.lead:
        return Advice(candidates)
    chance = evidence.goes_on()
    return Advice(candidates, chance + _NETWORK_PART_IN_GOING_ON * (answer.mass - chance))


def _by_word(answer: Answer) -> dict[str, _Seen]:
    seen: dict[str, _Seen] = {}
    for texts in answer.words, answer.stems:
        for text, share in texts.items():
            # The network's `l'eau` speaks for the word `l'`.
            first = tokenise(text)[:1] if "'" in text else []
            form = first[0] if first and is_elided(first[0]) else text
            word = seen.setdefault(fold(form), _Seen())
            word.forms[form] = word.forms.get(form, 0) + share
            if texts is answer.words or form != text:
                word.ended += share
            else:
                word.unended += share
    return seen


def _is_offerable(word: str, prefix: str) -> bool:
    return word.startswith(prefix) and is_one_word(word) and tokenise(word) == [word]


def _with_case(candidate: Candidate, seen: _Seen, evidence: WordEvidence) -> Candidate:
    """The network knows the case from the context: `Apple` or `apple`, `US` or `us`."""
    # At the start of a sentence, a first capital says nothing about the word.
    first = int(evidence.starts_sentence)
    forms = {form: p for form, p in seen.forms.items() if form[first:] != form[first:].lower()}
    total = seen.ended + seen.unended
    if total < 1e-4 or (evidence.starts_sentence and not forms):
        return candidate
    capitals = sum(forms.values()) / total
    if candidate.form:
        capitals += (1 - _NETWORK_PART_IN_CASE) * (candidate.capitals - capitals)
    best = max(forms, key=lambda form: forms[form], default="")
    has_inner_capitals = best[1:] != best[1:].lower() and tokenise(best) == [best]
    if has_inner_capitals and capitals > 0.5 and candidate.form in (None, candidate.word):
        candidate = candidate._replace(form=best)
    return candidate._replace(capitals=capitals)
