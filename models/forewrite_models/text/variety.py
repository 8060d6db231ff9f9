"""British and American spellings of the same word."""

import re
from functools import lru_cache
from typing import Literal, TypeAlias

Variety: TypeAlias = Literal[-1, 0, 1]
AMERICAN: Variety = -1
BRITISH: Variety = 1

# (what comes before, British letters, American letters, what follows)
_DIFFERENCES = [
    (
        "(?:un|dis|mis)?(?:col|fav|behavi|hon|lab|neighb|hum|flav|harb|rum|endeav|arm|vap|sav|od)",
        "our",
        "or",
        "(?:s|ed|ing|al|able|ably|ful|less|ites?|hoods?|ers?)?",
    ),
    (
        "[a-z]{2,}(?:al|an|or|im|gn|on|ar|il|it|as|er|at|ic|og|[td]om|ard)",
        "is",
        "iz",
        "(?:e[sdr]?|ers|ing|able|ations?|ational)",
    ),
    ("(?:anal|paral|catal)", "ys", "yz", "(?:e[dr]?|ers|ing)"),
    ("(?:cent|theat|fib|lit|calib|(?:kilo|centi|milli)met)", "re", "er", "s?"),
    ("(?:defen|offen|preten)", "c", "s", "es?"),
    ("(?:un)?(?:trave|cance|labe|mode|signa|fue|leve|channe)", "ll", "l", "(?:ed|ing|ers?)"),
    ("gr", "e", "a", "y"),
]
_SPELLING = re.compile(
    "|".join(
        f"{before}({british}|{american}){after}"
        for before, british, american, after in _DIFFERENCES
    )
)


@lru_cache(1 << 13)
def variety_of(word: str) -> Variety:
    """Which spelling a folded word has; 0 for a word that has only one."""
    match = _SPELLING.fullmatch(word)
    if not match or not match.lastindex:
        return 0
    return BRITISH if match[match.lastindex] == _DIFFERENCES[match.lastindex - 1][1] else AMERICAN


def respell(word: str, variety: Variety) -> str:
    match = _SPELLING.fullmatch(word)
    if not match or not match.lastindex or not variety:
        return word
    _, british, american, _ = _DIFFERENCES[match.lastindex - 1]
    start, end = match.span(match.lastindex)
    return word[:start] + (british if variety == BRITISH else american) + word[end:]
