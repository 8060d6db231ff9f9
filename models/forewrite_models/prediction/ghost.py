"""Decides what ghost text to show: only what pays for the glance and the Tab that it takes."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from forewrite_models.documents.cursor import Slot
from forewrite_models.prediction.prediction import Completions, Prediction
from forewrite_models.prediction.ranking.corrections import may_be_mistyped
from forewrite_models.prediction.ranking.evidence import Candidate
from forewrite_models.prediction.written_form import continuing
from forewrite_models.text.tokens import fold, is_elided, normalise, tokenise

_MAX_PHRASE_WORDS = 6
# The threshold holds for this many characters. The odds needed fall as the stake grows.
_USUAL_STAKE, _WEIGHT_OF_STAKE = 6, 0.35
_LARGEST_STAKE = 20
# Tab takes a whole phrase, so each later word must be likelier than the first, by these odds.
_ODDS_FOR_A_LATER_WORD = 2.0
# Predicting a later word costs as much as the first, so a quick guess must reach this share
# of the probability that is wanted.
_PROMISING = 0.75
# With more evidence, more guesses clear the threshold, wrong ones too. These odds hold those back.
_CAUTION_WITH_MORE_EVIDENCE = 1.08
_SURE_REPAIR = 0.7
_LETTERS_FOR_A_REPAIR = 3
_COMPARED_BEFORE = 40


class Ghost(NamedTuple):
    start: int
    text: str  # from `start`
    replaces: bool = False  # it does not begin with what is typed


class _Step(NamedTuple):
    """A piece of a phrase."""

    text: str
    chance: float  # that all is right up to its end


class _Following(NamedTuple):
    prediction: Prediction
    candidate: Candidate
    joint: str
    share: float  # its chance, if all before it is right


@dataclass(frozen=True)
class Stakes:
    threshold: float
    min_length: int
    language_caution: float = 1.0
    caution: float = 1.0  # in showing anything at all

    @property
    def least(self) -> float:
        """The probability below which no word is shown."""
        return self.needed(_LARGEST_STAKE)

    @property
    def for_a_later_word(self) -> float:
        return self._probability(_ODDS_FOR_A_LATER_WORD)

    def needed(self, characters: float) -> float:
        """The probability from which a suggestion of so many characters is worth showing."""
        stake = min(characters, _LARGEST_STAKE)
        return self._probability(self.caution * math.pow(_USUAL_STAKE / stake, _WEIGHT_OF_STAKE))

    def _probability(self, odds: float) -> float:
        odds *= self.language_caution
        return self.threshold * odds / (self.threshold * odds + 1 - self.threshold)


@dataclass(frozen=True)
class OnShow:
    """What is shown stays for as long as it fits what is typed, so that the display is steady."""

    slot: Slot
    phrase: str

    def rest(self, slot: Slot, index: int) -> str | None:
        """The phrase from this slot's start on, if the writer is still typing it."""
        first = self.slot
        if not first.is_same_line(slot) or slot.start < first.start:
            return None
        line = slot.document.lines[slot.line]
        written = line[first.start : index]
        is_in_place = line.endswith(first.head[-_COMPARED_BEFORE:], 0, first.start)
        if is_in_place and self.phrase.startswith(written) and self.phrase != written:
            return self.phrase[slot.start - first.start :]
        return None


def best_phrase(
    prediction: Prediction, found: Completions, typed: str, stakes: Stakes
) -> str | None:
    """From the word's start, with as many words as are likely enough; None if too little is."""
    if found.is_advised or prediction.evidence.sequel:
        stakes = replace(stakes, caution=_CAUTION_WITH_MORE_EVIDENCE)
    least = stakes.least
    hopeful = [c for c in _new_words(prediction, found) if c.probability >= least]
    for candidate in sorted(hopeful, key=lambda c: -c.probability * (len(c.word) - len(typed))):
        if candidate.probability < stakes.needed(len(candidate.word) - len(typed) + _USUAL_STAKE):
            continue
        steps = _steps(prediction, candidate, typed, stakes)
        # What the writer can expect to be spared, if the first word is right.
        spared = float(len(steps[0][0]) - len(typed))
        spared += sum(len(text) * chance for text, chance in steps[1:]) / candidate.probability
        phrase = ""
        for text, chance in steps:
            phrase += text
            if len(phrase) - len(typed) >= stakes.min_length and not is_elided(normalise(phrase)):
                if chance >= stakes.needed(spared):
                    return _whole(steps)
                break
    return None


def best_repair(prediction: Prediction, found: Completions, typed: str) -> str | None:
    """A word that was surely meant, though it does not start with what is typed."""
    if len(typed) < _LETTERS_FOR_A_REPAIR or (found.finished and found.finished.uses):
        return None
    if not may_be_mistyped(prediction.evidence, typed, found.mass, False):
        return None
    for repair in prediction.repairs(typed, found.mass)[:1]:
        # A capital inside a sentence begins a name, which no model need know.
        is_name = typed[0].isupper() and not prediction.evidence.starts_sentence
        if repair.probability >= _SURE_REPAIR and (repair.uses or not is_name):
            return prediction.write(repair, typed)
    return None


def as_typed(phrase: str, typed: str) -> str | None:
    """The phrase with its start exactly as typed; None if that would change the case of a name."""
    kept = continuing(typed, phrase)
    return kept if kept and normalise(kept) == normalise(phrase) else None


def _new_words(prediction: Prediction, found: Completions) -> list[Candidate]:
    """A doubled word is far more often a slip than meant."""
    return [c for c in found.candidates if c.word != prediction.evidence.context[-1]]


def _steps(prediction: Prediction, candidate: Candidate, typed: str, stakes: Stakes) -> list[_Step]:
    steps = [_Step(prediction.write(candidate, typed), candidate.probability)]
    least, joint = stakes.for_a_later_word, ""
    shortest = len(typed) + stakes.min_length
    while len(steps) < _MAX_PHRASE_WORDS:
        word = steps[-1].text.removeprefix(joint)
        rest, share = prediction.compound(candidate)
        if rest and share >= least:
            whole = prediction.write(candidate, typed, rest)
            steps.append(_Step(whole[len(word) :], steps[-1].chance * share))
            word = whole
        chance, wanted = steps[-1].chance, least
        if sum(len(step.text) for step in steps) < shortest:
            # Until the phrase is long enough to show, the next word must carry all of it.
            wanted = stakes.needed(2 * _USUAL_STAKE) / chance
        if not (following := _following(prediction, word, wanted)):
            break
        (prediction, candidate, joint, share), typed = following, ""
        if share < min(least, wanted) or chance * share < stakes.least / 2:
            break
        steps.append(_Step(joint + prediction.write(candidate, ""), chance * share))
    return steps


def _following(prediction: Prediction, word: str, wanted: float) -> _Following | None:
    """The likeliest word after a written one; None if a quick guess is well short of `wanted`."""
    tokens = [fold(token) for token in tokenise(word)]
    joint = "" if is_elided(tokens[-1]) else " "
    room = prediction.evidence.gap_stays_open(*tokens) if joint else 1.0
    if room < wanted or not _is_promising(prediction, tokens, wanted / room):
        return None
    prediction = prediction.after(word + joint)
    found = prediction.completions("", least=wanted)
    if not (candidates := _new_words(prediction, found)):
        return None
    candidate = max(candidates, key=lambda c: c.probability)
    goes_on = found.goes_on or prediction.evidence.goes_on() if joint else 1.0
    return _Following(prediction, candidate, joint, candidate.probability * goes_on * room)


def _is_promising(prediction: Prediction, tokens: list[str], wanted: float) -> bool:
    if prediction.inputs.adviser:
        return True
    token, share = prediction.evidence.likeliest_after(tokens)
    return share >= _PROMISING * wanted and token[:1].isalpha()


def _whole(steps: list[_Step]) -> str:
    """It does not end in the likes of `l'`."""
    texts = [text for text, _ in steps]
    return "".join(texts[:-1] if is_elided(normalise(texts[-1])) else texts)
