"""The words that may be offered at one place, while the letters of one of them are typed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from forewrite_models.arrays import Ints
from forewrite_models.documents.cursor import NearbyText
from forewrite_models.documents.lexicon import Lexicon
from forewrite_models.ngrams.schema import MAX_ORDER
from forewrite_models.prediction.compounds import rest_of_compound
from forewrite_models.prediction.discretion import Discretion
from forewrite_models.prediction.languages.table import language_table
from forewrite_models.prediction.ranking.corrections import corrections, without_misspellings
from forewrite_models.prediction.ranking.document_evidence import DocumentEvidence
from forewrite_models.prediction.ranking.evidence import Candidate, WordEvidence
from forewrite_models.prediction.ranking.mixture import Mixture
from forewrite_models.prediction.ranking.word_features import ranked, ranked_among
from forewrite_models.prediction.ranking.word_vectors import WINDOW
from forewrite_models.prediction.word_rules import AddedWords, WordRules
from forewrite_models.prediction.written_form import cased, in_document_spelling
from forewrite_models.text.tokens import fold

_MOST_REPAIRS = 5
# From this many letters on, a word of another language is taken to be meant.
_LETTERS_OF_A_LOAN = 4


class Advice(NamedTuple):
    candidates: list[Candidate]
    goes_on: float | None = None  # the chance that a word comes next, not punctuation


class Adviser(Protocol):
    """A slower, better judge of words, such as a neural model."""

    def advise(
        self, prediction: "Prediction", typed: str, ranked: list[Candidate]
    ) -> Advice | None:
        """The candidates with new probabilities, and any more that start with `typed`.

        None if it has nothing to say in time.
        """


class Completions(NamedTuple):
    candidates: list[Candidate]  # longer than what is typed
    finished: Candidate | None  # what is typed, if that is a word
    mass: float  # the probability of what is typed
    goes_on: float | None
    is_advised: bool


@dataclass(frozen=True)
class PhraseInputs:
    """What the words of one phrase share."""

    lexicon: Lexicon
    language: str | None
    mixture: Mixture
    elsewhere: Ints  # tokens lent by other documents
    counts: Ints  # by lexicon id, in all documents
    rules: WordRules
    added: AddedWords
    is_chosen: Callable[[str], bool]  # whether a chosen model holds a folded word
    adviser: Adviser | None


class Prediction:
    def __init__(self, nearby: NearbyText, inputs: PhraseInputs, lead: str = "") -> None:
        """`lead` is the part of a phrase that is suggested, not yet written, before this word."""
        self.nearby = nearby
        self.lead = lead
        self.inputs = inputs
        lexicon = inputs.lexicon
        self.evidence = WordEvidence(
            written=lexicon.written_tokens(nearby.before[-MAX_ORDER:]),
            context=lexicon.folded_tokens(nearby.before[-WINDOW:]),
            sequel=next(iter(lexicon.folded_tokens(nearby.sequel)), None),
            language=inputs.language,
            mixture=inputs.mixture,
            documents=DocumentEvidence(lexicon, nearby, inputs.elsewhere, inputs.counts),
            added=inputs.added,
        )
        self._discretion = Discretion(self.evidence, inputs.rules, inputs.is_chosen)
        self._compounds: dict[str, tuple[str, float]] = {}

    def after(self, text: str) -> "Prediction":
        """For the next word, were this text written first."""
        tokens = np.frombuffer(self.inputs.lexicon.encode(text), np.int32)
        nearby = replace(self.nearby, before=np.append(self.nearby.before, tokens))
        return Prediction(nearby, self.inputs, self.lead + text)

    def completions(self, typed: str, wanted: int = 0, least: float = 0) -> Completions:
        """Words far less likely than `least` may be left out."""
        shortlist = self.evidence.shortlist(typed, wanted)
        advice = plain = Advice(ranked(shortlist))
        if self.inputs.adviser:
            advice = self.inputs.adviser.advise(self, typed, plain.candidates) or plain
        prefix, rivals = self.evidence.prefix(typed), advice.candidates
        # Two spellings of a word may reach it together.
        likely = [c for c in rivals if c.probability >= least / 4 or c.word == prefix]
        merged: dict[str, Candidate] = {}
        for candidate in without_misspellings(likely, rivals):
            candidate = in_document_spelling(candidate, self.evidence, prefix)
            if twin := merged.get(candidate.word):
                candidate = twin._replace(probability=twin.probability + candidate.probability)
            merged[candidate.word] = candidate
        # What the line goes on with is written already.
        merged.pop(self.evidence.sequel or "", None)
        offered = self._discretion.completions(list(merged.values()), rivals, prefix)
        if len(prefix) < _LETTERS_OF_A_LOAN and self.evidence.learned.weight:
            offered = [c for c in offered if c.uses or not self._is_foreign(c.word)]
        finished = next((c for c in offered if c.word == prefix), None)
        longer = [c for c in offered if c is not finished]
        return Completions(longer, finished, shortlist.mass, advice.goes_on, advice is not plain)

    def repairs(self, typed: str, mass: float) -> list[Candidate]:
        found = corrections(self.evidence, typed, mass, _MOST_REPAIRS)
        return list(filter(self._discretion.may_volunteer, found))

    def compound(self, candidate: Candidate) -> tuple[str, float]:
        """What nearly always comes joined to the word, if anything, and the chance of that."""
        if candidate.word not in self._compounds:
            rest, chance = rest_of_compound(candidate, self.evidence, self._may_append)
            is_blocked = rest and self._discretion.forbids(fold(candidate.word + rest))
            self._compounds[candidate.word] = ("", 1.0) if is_blocked else (rest, chance)
        return self._compounds[candidate.word]

    def write(self, candidate: Candidate, typed: str, rest: str = "") -> str:
        text = cased(candidate, self.evidence, typed)
        is_shouted = len(typed) > 1 and text.isupper() and candidate.capitals < 0.5
        text += rest.upper() if is_shouted else rest
        if "'" not in text or "'" in typed:
            return text
        return text.replace("'", "’" if "’" in typed else self.nearby.apostrophe)

    def rank_among(self, words: Sequence[str]) -> list[float]:
        """The probability of each of some words, were it sure to be one of them."""
        return ranked_among(self.evidence, [fold(word) for word in words])

    def _may_append(self, before: str, word: str) -> bool:
        return word != self.evidence.sequel and self._discretion.may_append(before, word)

    def _is_foreign(self, word: str) -> bool:
        """Whether a word is common in another language, and strange to this one's models."""
        language, table = self.evidence.language, language_table()
        if not language or self.evidence.is_familiar(word) or self.evidence.added.form(word):
            return False
        costs = table.costs(word)
        return costs is not None and costs[table.codes.index(language)] > 0
