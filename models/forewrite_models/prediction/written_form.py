"""Writes a chosen word as this writer would: its case, its spelling and its apostrophe."""

from forewrite_models.prediction.ranking.evidence import Candidate, Situation, fold_prefix
from forewrite_models.text.tokens import normalise
from forewrite_models.text.variety import AMERICAN, BRITISH, respell, variety_of

# How likely capitals must be for a word's usual form with them to be used, by what is typed.
_TYPED = 0.3
_OVERRULES_TYPING = 0.78
_UNTYPED = 0.55
_UNTYPED_AFTER_CAPITAL = 0.15  # names come in runs


def in_document_spelling(candidate: Candidate, situation: Situation, typed: str) -> Candidate:
    """`favour` for `favor` where the document has `colour`, if a model knows it."""
    variety = variety_of(candidate.word)
    if not variety or variety * situation.recall.variety >= 0:
        return candidate
    word = respell(candidate.word, AMERICAN if variety == BRITISH else BRITISH)
    if word.startswith(fold_prefix(typed)) and not situation.recall.uses(candidate.word):
        [form] = situation.describe([word]).forms
        if form:
            return candidate._replace(word=word, form=form)
    return candidate


def cased(candidate: Candidate, situation: Situation, typed: str) -> str:
    if not typed:
        threshold = _UNTYPED_AFTER_CAPITAL if situation.follows_capital else _UNTYPED
        form = _usual_form(candidate, situation, threshold)
        return _capitalise(form) if situation.starts_sentence else form
    if typed == typed.lower():
        return _usual_form(candidate, situation, _OVERRULES_TYPING)
    typed = normalise(typed)
    form = _usual_form(candidate, situation, _TYPED)
    if form.startswith(typed):
        return form
    if typed.replace("ß", "").isupper() and sum(map(str.isalpha, typed)) > 1:
        return "ß".join(part.upper() for part in form.split("ß")) if "ß" in typed else form.upper()
    if form[1:] != form[1:].lower():  # `GitHub` and `iPhone` have one right form
        return form
    return continuing(typed, form) or _capitalise(form)


def continuing(typed: str, word: str) -> str | None:
    """Exactly what is typed, then the rest of the word; None if the word starts otherwise."""
    prefix = fold_prefix(typed)
    # Changing case may change length, as for `İ` and `ß`, so the cut is searched for.
    for cut in (len(typed), *range(len(word) + 1)):
        if fold_prefix(word[:cut]) == prefix:
            return typed + word[cut:]
    return None


def _usual_form(candidate: Candidate, situation: Situation, threshold: float) -> str:
    word = candidate.word
    if candidate.form and candidate.capitals < threshold:
        return word
    if word in situation.added:
        return situation.added[word]
    own, always = situation.recall.capital_form(word)
    if candidate.capitals < threshold:
        # A word that the language's model lacks, and that never had a small letter, is a name,
        # though it was written only far away or at the start of sentences.
        is_name = own and always and (situation.mixture or own[1:] != own[1:].lower())
        return own if own and is_name else word
    return own or _capitalise(candidate.form or word)


def _capitalise(form: str) -> str:
    return form[0].title() + form[1:] if form == form.lower() else form
