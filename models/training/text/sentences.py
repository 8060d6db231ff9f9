"""Keeps the whole, plain sentences of a paragraph."""

import re
from collections.abc import Iterator

from forewrite_models.text.conventions import ABBREVIATIONS, CONVENTIONS
from forewrite_models.text.tokens import OPAQUE

_MIN_WORDS = 3
_MAX_WORDS = 70
_MAX_CODE_SHARE = 0.2

_OPENING = '"“‘„«(¿¡ '
_CLOSING = r"""(?:["“”’)]| ?»)*"""
_STOP = re.compile(rf"[.!?]{_CLOSING} ")
_ENDING = re.compile(rf"[.!?:]{_CLOSING}$")
_MARKUP = re.compile(r"[][{}<>=|\\^~@#*\ufffd]")
_INITIALS = re.compile(r"(?:\w\.)+\w|[A-ZА-Я]")
_ORDINAL = re.compile(r"(?<![\d.,:])(\d\d?)\.(?= \w)")
# Inline code, numbers, paths, `snake_case`, `camelCase` and SHOUTING.
_CODE = re.compile(rf"(?:[{OPAQUE}\d_/]|[a-z][A-Z]|[A-Z]{{3}})\S*")
_BOILERPLATE = re.compile(
    r"copyright|©|all rights reserved|warrant(?:y|ies) of|licensed under|\b(?:todo:|fixme|xxx)"
    r"|^(?:new in|changed in|deprecated since|available since|added in) "
    r"|\b(?:contributed|reported|patch|written|submitted) by\b|bugfix on|^(?:fixes|closes) \w+ \d"
    r"|^(?:returns|gets|sets|creates|specifies|indicates|see also|defaults to)\b"
    r"|\b(?:applause|laughter)\b\W*$"
)


def plain_sentences(paragraph: str, language: str, has_fragments: bool = False) -> Iterator[str]:
    text = re.sub(f"{OPAQUE}+", OPAQUE, " ".join(paragraph.split()))
    for sentence in _split(without_ordinal_stops(text, language)):
        words = sentence.count(" ") + 1
        if (
            _MIN_WORDS <= words <= _MAX_WORDS
            and (has_fragments or (_starts_sentence(sentence) and _ENDING.search(sentence)))
            and not _MARKUP.search(sentence)
            and len(_CODE.findall(sentence)) <= _MAX_CODE_SHARE * words
            and not _BOILERPLATE.search(sentence.lower())
        ):
            yield sentence


def without_ordinal_stops(text: str, language: str) -> str:
    """`3 Oktober` for `3. Oktober`, whose stop would otherwise end the sentence."""
    return _ORDINAL.sub(r"\1", text) if CONVENTIONS[language].ordinals else text


def _split(text: str) -> Iterator[str]:
    start = 0
    for stop in _STOP.finditer(text):
        word = text[text.rfind(" ", 0, stop.start()) + 1 : stop.start()].lstrip(_OPENING)
        is_abbreviated = stop[0] == ". " and (word in ABBREVIATIONS or _INITIALS.fullmatch(word))
        if not is_abbreviated and _starts_sentence(text[stop.end() : stop.end() + 4]):
            yield text[start : stop.end() - 1]
            start = stop.end()
    yield text[start:]


def _starts_sentence(text: str) -> bool:
    first = text.lstrip(_OPENING)[:1]
    return first.isupper() or first == OPAQUE
