"""Makes a menu of a prediction: completions, whole compounds, then repairs."""

from typing import NamedTuple

from forewrite_models.prediction.prediction import Prediction
from forewrite_models.prediction.ranking.corrections import may_be_mistyped
from forewrite_models.prediction.ranking.evidence import Candidate
from forewrite_models.text.tokens import is_elided, normalise

# Of two words about as likely, the longer saves more keys.
_WORTH_OF_LENGTH = 0.25
# Looking for a word's compound costs time, so only likely words get it.
_COMPOUND_FROM = 0.2


class Suggestion(NamedTuple):
    text: str
    probability: float
    is_correction: bool = False  # it does not continue what is typed


def menu_items(prediction: Prediction, typed: str, limit: int, typos: bool) -> list[Suggestion]:
    found = prediction.completions(typed, limit)
    candidates = found.candidates
    items = [item for c in _best(candidates, typed, limit) for item in _items(prediction, c, typed)]
    items.sort(key=lambda item: -item.probability * _worth(item.text, typed))
    if found.finished:
        # A finished word is offered again only to go on with its compound, or to mend its case.
        whole = _items(prediction, found.finished, typed)
        items += [item for item in whole if item.text != normalise(typed)]
    del items[limit:]
    repairs: list[Candidate] = []
    evidence, has_few = prediction.evidence, len(candidates) < limit
    if typos and len(typed) > 1 and may_be_mistyped(evidence, typed, found.mass, has_few):
        for repair in prediction.repairs(typed, found.mass):
            # In a full menu it takes the place of a completion that it is likelier than.
            if len(items) + len(repairs) < limit:
                repairs.append(repair)
            elif len(items) > (limit + 1) // 2 and repair.probability > 0.05:
                repairs.append(repair)
                items.pop()
    if not repairs:
        return items
    sure = 1 - sum(repair.probability for repair in repairs)
    return [
        *(item._replace(probability=item.probability * sure) for item in items),
        *(Suggestion(prediction.write(c, typed), c.probability, True) for c in repairs),
    ]


def _best(candidates: list[Candidate], typed: str, limit: int) -> list[Candidate]:
    return sorted(candidates, key=lambda c: -c.probability * _worth(c.word, typed))[:limit]


def _items(prediction: Prediction, candidate: Candidate, typed: str) -> list[Suggestion]:
    probability = candidate.probability
    items = [Suggestion(prediction.write(candidate, typed), probability)]
    if is_elided(candidate.word) or (len(typed) > 1 and probability >= _COMPOUND_FROM):
        rest, chance = prediction.compound(candidate)
        if rest:
            items.append(Suggestion(prediction.write(candidate, typed, rest), probability * chance))
    return items[is_elided(candidate.word) :]


def _worth(text: str, typed: str) -> float:
    """By the first word, so that a compound comes after the word that it begins with."""
    first = text.partition(" ")[0].partition("-")[0]
    return float(max(0.01, len(first) - len(typed)) ** _WORTH_OF_LENGTH)
