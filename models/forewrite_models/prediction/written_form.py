"""Writes a chosen word as this writer would: its case and its spelling."""

from forewrite_models.prediction.ranking.evidence import Candidate, Shortlist, WordEvidence
from forewrite_models.text.conventions import CONVENTIONS
from forewrite_models.text.tokens import fold_prefix, normalise, prefix_readings
from forewrite_models.text.variety import AMERICAN, BRITISH, respell, variety_of

# How likely capitals must be for a word's usual form with them to be used, by what is typed.
_TYPED = 0.3
_OVERRULES_TYPING = 0.78
_UNTYPED = 0.55
_UNTYPED_AFTER_CAPITAL = 0.15  # names come in runs


def in_document_spelling(candidate: Candidate, evidence: WordEvidence, prefix: str) -> Candidate:
    """`favour` for `favor` where the document has `colour`, if a model knows it."""
    variety = variety_of(candidate.word)
    if not variety or candidate.uses or variety * evidence.documents.variety >= 0:
        return candidate
    word = respell(candidate.word, AMERICAN if variety == BRITISH else BRITISH)
    if word.startswith(prefix) and (form := Shortlist(evidence, [word]).forms[0]):
        return candidate._replace(word=word, form=form)
    return candidate


def cased(candidate: Candidate, evidence: WordEvidence, typed: str) -> str:
    language = evidence.language
    if not typed:
        is_run = evidence.follows_capital
        form = _usual_form(candidate, evidence, _UNTYPED_AFTER_CAPITAL if is_run else _UNTYPED)
        return _capitalise(form, language) if evidence.starts_sentence else form
    if typed == typed.lower():
        return _usual_form(candidate, evidence, _OVERRULES_TYPING)
    typed = normalise(typed)
    form = _usual_form(candidate, evidence, _TYPED)
    if form.startswith(typed):
        return form
    if typed.replace("ß", "").isupper() and sum(map(str.isalpha, typed)) > 1:
        return _in_capitals(form, typed, language)
    if form[1:] != form[1:].lower():  # `GitHub` and `iPhone` have one right form
        return form
    return continuing(typed, form) or _capitalise(form, language)


def continuing(typed: str, word: str) -> str | None:
    """Exactly what is typed, then the rest of the word; None if the word starts otherwise."""
    readings = prefix_readings(typed, None)
    # Changing case may change length, as for `ß`, so the cut is searched for.
    for cut in (len(typed), *range(len(word) + 1)):
        if fold_prefix(word[:cut]) in readings:
            return typed + word[cut:]
    return None


def _usual_form(candidate: Candidate, evidence: WordEvidence, threshold: float) -> str:
    word = candidate.word
    if candidate.form and candidate.capitals < threshold:
        return word
    if added := evidence.added.form(word):
        return added
    own, always = evidence.documents.capital_form(word)
    if candidate.capitals < threshold:
        # A word that the language's model lacks, and that never had a small letter, is a name,
        # though it was written only far away or at the start of sentences.
        is_name = own and always and (evidence.mixture or own[1:] != own[1:].lower())
        return own if own and is_name else word
    return own or _capitalise(candidate.form or word, evidence.language)


def _capitalise(form: str, language: str | None) -> str:
    if form != form.lower():
        return form
    special = CONVENTIONS[language].capitals if language else {}
    return (special.get(form[0]) or form[0].title()) + form[1:]


def _in_capitals(form: str, typed: str, language: str | None) -> str:
    """A language's own capitals apply where its letters, or the typed ones, give it away."""
    for code, conventions in CONVENTIONS.items():
        is_known = code == language or not any(map(str.isascii, conventions.capitals))
        if is_known or any(c in typed and not c.isascii() for c in conventions.capitals.values()):
            form = form.translate(str.maketrans(conventions.capitals))
    return "ß".join(part.upper() for part in form.split("ß")) if "ß" in typed else form.upper()
