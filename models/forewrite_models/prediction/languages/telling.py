"""Follows the language along the text. It changes readily between sentences, and seldom inside."""

from collections.abc import Callable, Sequence

import numpy as np

from forewrite_models.arrays import Floats
from forewrite_models.prediction.languages.table import language_table
from forewrite_models.text.tokens import BOUNDARY, fold, is_word

# The log odds against a change. One word gives 6.5 at most, so a single loan changes nothing.
_AT_THE_START, _BETWEEN_SENTENCES, _INSIDE_A_SENTENCE = 5.5, 7.0, 14.0
_LOOK_BACK = (8, 40, 240)

# The log odds that a model fits are held within these, at a sentence's start and inside one.
_FIT_AT_THE_START = 4.0
_FIT_BETWEEN_SENTENCES, _FIT_INSIDE = (-2.5, 5.0), (-7.0, 8.0)
_FIT_TOKENS = 40


def likeliest_language(tokens: Sequence[str], usual: str) -> str | None:
    """The shipped language at the end of some written tokens; None if no word tells."""
    codes = language_table().codes
    for length in _LOOK_BACK:
        steps = _steps(tokens, max(0, len(tokens) - length))
        if length >= len(tokens):
            break
        totals = sum((costs for _, costs in steps), np.zeros(len(codes)))
        least, second = np.sort(totals)[:2]
        # What came earlier cannot overturn a lead that is larger than the cost of a change.
        if second - least > _INSIDE_A_SENTENCE:
            if least < _BETWEEN_SENTENCES:
                return codes[totals.argmin()]
            break
    if not steps:
        return None
    totals = np.array([_AT_THE_START * (code != usual) for code in codes])
    for change, costs in steps:
        totals = np.minimum(totals - totals.min(), change) + costs
    return codes[totals.argmin()]


def _steps(tokens: Sequence[str], start: int) -> list[tuple[float, Floats]]:
    """For each word that tells: the cost of a change before it, and its cost in each language."""
    costs_of, steps, change = language_table().costs, [], _INSIDE_A_SENTENCE
    for place in range(start, len(tokens)):
        token = tokens[place]
        if token == BOUNDARY:
            change = _BETWEEN_SENTENCES
        elif is_word(token):
            is_first = place == 0 or tokens[place - 1] == BOUNDARY
            # Names, and headings or items of one word, are the same in every language.
            is_alone = is_first and place + 1 < len(tokens) and not is_word(tokens[place + 1])
            is_plain = token.islower() or (is_first and token.istitle())
            if is_plain and not is_alone and (costs := costs_of(fold(token))) is not None:
                steps.append((change, costs))
                change = _INSIDE_A_SENTENCE
    return steps


def fits(familiarity: Callable[[str], float], tokens: Sequence[str]) -> bool:
    """False if some written tokens clearly end in another language than a model's."""
    odds, previous = _FIT_AT_THE_START, BOUNDARY
    for token in tokens[-_FIT_TOKENS:]:
        if token == BOUNDARY:
            odds = min(max(odds, _FIT_BETWEEN_SENTENCES[0]), _FIT_BETWEEN_SENTENCES[1])
        elif is_word(token):
            change = familiarity(token)
            # A list of strange things is no strange language.
            if change > 0 or is_word(previous):
                odds = min(max(odds + change, _FIT_INSIDE[0]), _FIT_INSIDE[1])
        previous = token
    return odds > 0
