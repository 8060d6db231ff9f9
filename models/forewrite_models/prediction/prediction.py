"""Everything that is offered for one word, while its letters are typed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from forewrite_models.arrays import Ints
from forewrite_models.documents.cursor import Surroundings
from forewrite_models.documents.lexicon import Lexicon
from forewrite_models.ngrams.schema import MAX_ORDER
from forewrite_models.prediction.ranking.corrections import (
    corrections,
    may_lack_apostrophe,
    without_misspellings,
)
from forewrite_models.prediction.ranking.document_evidence import Recall
from forewrite_models.prediction.ranking.evidence import Candidate, Situation, fold_prefix
from forewrite_models.prediction.ranking.mixture import Mixture
from forewrite_models.prediction.ranking.word_vectors import WINDOW
from forewrite_models.prediction.written_form import cased, continuing, in_document_spelling
from forewrite_models.text.tokens import normalise

# Of two words about as likely, the longer saves more keys.
_WORTH_OF_LENGTH = 0.25
# Corrections are looked for when completions are few, or the typed letters were this unlikely.
_SUSPECT_BELOW = 5e-5
_MOST_CORRECTIONS = 5

_MAX_PHRASE_WORDS = 6


class Suggestion(NamedTuple):
    text: str
    probability: float
    is_correction: bool = False  # it does not continue what is typed


class Adviser(Protocol):
    """A slower, better judge of words, such as a neural model."""

    def advise(
        self, prediction: "Prediction", typed: str, ranked: list[Candidate]
    ) -> list[Candidate]:
        """The candidates with new probabilities, and any more that start with `typed`."""

    def goes_on(self, prediction: "Prediction") -> float:
        """The chance that a word comes next, not punctuation. Asked after `advise`."""


@dataclass(frozen=True)
class Sources:
    """What the words of one phrase share."""

    lexicon: Lexicon
    mixture: Mixture
    elsewhere: Ints  # tokens lent by other documents
    counts: Ints  # by lexicon id, in all documents
    added: dict[str, str]
    is_offered: Callable[[str], bool]
    adviser: Adviser | None


class Prediction:
    def __init__(self, surroundings: Surroundings, sources: Sources, lead: str = "") -> None:
        """`lead` is the part of a phrase that is suggested, not yet written, before this word."""
        self.surroundings = surroundings
        self.lead = lead
        self._sources = sources
        lexicon, before = sources.lexicon, surroundings.before
        recall = Recall(lexicon, sources.elsewhere, before, surroundings.after, sources.counts)
        context = [lexicon.tokens[i] for i in before[1 - MAX_ORDER :].tolist()]
        folded = lexicon.folded_tokens(before[-WINDOW:])
        self.situation = Situation(context, folded, sources.mixture, recall, sources.added)
        self._ghost: tuple[str, str] | None = None  # the first word on show, and the whole

    def menu(self, typed: str, limit: int, typos: bool) -> list[Suggestion]:
        candidates, mass = self._completions(typed, limit)
        candidates.sort(key=lambda c: -c.probability * _worth(c.word, typed))
        del candidates[limit:]
        repairs: list[Candidate] = []
        is_suspect = len(candidates) < limit or mass < _SUSPECT_BELOW
        if typos and len(typed) > 1 and (is_suspect or may_lack_apostrophe(self.situation, typed)):
            found = corrections(self.situation, typed, mass, _MOST_CORRECTIONS)
            for repair in filter(lambda c: self._sources.is_offered(c.word), found):
                # In a full menu it takes the place of a completion that it is likelier than.
                if len(candidates) + len(repairs) < limit:
                    repairs.append(repair)
                elif len(candidates) > (limit + 1) // 2 and repair.probability > 0.05:
                    repairs.append(repair)
                    candidates.pop()
        doubt = sum(repair.probability for repair in repairs)
        return [
            *(Suggestion(self._write(c, typed), c.probability * (1 - doubt)) for c in candidates),
            *(Suggestion(self._write(c, typed), c.probability, True) for c in repairs),
        ]

    def ghost(self, typed: str, threshold: float) -> str | None:
        """What is typed, and as much more as is likely enough."""
        if self._ghost:
            word, phrase = self._ghost
            # What is on show stays for as long as it fits, so that the display is steady.
            if word.startswith(typed) and typed != phrase:
                return phrase
        self._ghost = None
        if not (found := self._confident(typed, threshold)):
            return None
        word, probability = found
        phrase, prediction, last = word, self, word
        for _ in range(_MAX_PHRASE_WORDS - 1):
            needed = threshold / probability
            if needed >= 1 or self.surroundings.slot.tail.strip():
                break
            prediction = prediction._after(last)
            if not (found := prediction._confident("", needed, continues=True)):
                break
            last, probability = found[0], probability * found[1]
            phrase += " " + last
        if len(phrase) < len(typed) + 2:  # one letter is as quick to type as to accept
            return None
        self._ghost = word, phrase
        return phrase

    def _confident(
        self, typed: str, threshold: float, continues: bool = False
    ) -> tuple[str, float] | None:
        candidates, _ = self._completions(typed, 0)
        if not candidates:
            return None
        best = max(candidates, key=lambda candidate: candidate.probability)
        probability = best.probability * (self._goes_on() if continues else 1)
        if probability < threshold:
            return None
        word = continuing(typed, self._write(best, typed))
        return (word, probability) if word else None

    def _goes_on(self) -> float:
        adviser = self._sources.adviser
        return adviser.goes_on(self) if adviser else self.situation.goes_on()

    def _after(self, word: str) -> "Prediction":
        lexicon = self._sources.lexicon
        before = np.append(self.surroundings.before, np.frombuffer(lexicon.encode(word), np.int32))
        surroundings = replace(self.surroundings, before=before)
        return Prediction(surroundings, self._sources, f"{self.lead}{word} ")

    def _completions(self, typed: str, wanted: int) -> tuple[list[Candidate], float]:
        ranked, mass = self.situation.rank(typed, wanted)
        if self._sources.adviser:
            ranked = self._sources.adviser.advise(self, typed, ranked)
        prefix = fold_prefix(typed)
        merged: dict[str, Candidate] = {}
        for candidate in without_misspellings(self.situation, ranked):
            candidate = in_document_spelling(candidate, self.situation, typed)
            if twin := merged.get(candidate.word):
                candidate = twin._replace(probability=twin.probability + candidate.probability)
            merged[candidate.word] = candidate
        # A finished word is offered again only to mend its case, and last.
        finished = merged.pop(prefix, None)
        if finished and wanted and cased(finished, self.situation, typed) != normalise(typed):
            merged[prefix] = finished
        return [c for c in merged.values() if self._sources.is_offered(c.word)], mass

    def _write(self, candidate: Candidate, typed: str) -> str:
        text = cased(candidate, self.situation, typed)
        if "'" not in text or "'" in typed:
            return text
        return text.replace("'", "’" if "’" in typed else self.surroundings.apostrophe)


def _worth(word: str, typed: str) -> float:
    return float(max(0.01, len(word) - len(typed)) ** _WORTH_OF_LENGTH)
