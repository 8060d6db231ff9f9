"""Takes people's names and street addresses out of sentences."""

import re
from collections.abc import Set

# In no word list, so the builder leaves it out without joining its neighbours.
LEFT_OUT = "Leftoutname"

_MONTHS = {"April", "May", "June", "August"}
_CAPITALISED = re.compile(r"[A-Z][a-z]+\b(?:\.? [A-Z][\w'’-]*)*")
_TITLES = {"Mr", "Mrs", "Ms", "Miss", "Dr", "Dear"}
_TITLED = re.compile(
    r"\b((?:Mrs?|Ms|Miss|Dr|President|Senator|Governor|Minister|Judge|Lord|Sir)\.? )"
    r"(?!I\b)[A-Z][\w'’-]*"
)
_ADDRESS = re.compile(
    r"\d+ (?:[A-Z\d][\w.]* ){1,3}(?:Street|St|Avenue|Ave|Road|Rd|Lane|Drive|Blvd|Boulevard)\b"
)


def without_people(text: str, given_names: Set[str], common_words: Set[str]) -> str:
    """A given name goes with the capitalised words after it.

    A name that is also a word (`Mark`, `Hope`) stays, as does a title, but what follows goes.
    """

    def replace(run: re.Match[str]) -> str:
        words = run[0].split(" ")
        for index, word in enumerate(words):
            name = word.rstrip(".")
            if name in given_names and name not in _MONTHS and name.lower() not in common_words:
                return " ".join([*words[:index], LEFT_OUT])
            if (name in _TITLES or name in given_names) and index + 1 < len(words):
                return " ".join([*words[: index + 1], LEFT_OUT])
        return run[0]

    return _CAPITALISED.sub(replace, _ADDRESS.sub(LEFT_OUT, text))


def without_titled_names(text: str) -> str:
    """Even a public name dates, and may be a word that is usually in lower case: `Mr Bush`."""
    return _TITLED.sub(rf"\1{LEFT_OUT}", text)
