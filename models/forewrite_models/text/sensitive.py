"""Each language's lists of words that need care; data/sensitive/en.toml explains them."""

import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import chain

from forewrite_models.shipped import DATA
from forewrite_models.text.profanity import default_profanity
from forewrite_models.text.tokens import fold

_FOLDER = DATA / "sensitive"


class WordList:
    """Folded words, each also with `'s`, and beginnings that stand for any ending."""

    def __init__(self, entries: str) -> None:
        folded = fold(entries).split()
        self._whole = frozenset(entry for entry in folded if not entry.endswith("*"))
        self._beginnings: dict[str, tuple[str, ...]] = {}  # by their first two letters
        for entry in folded:
            if entry.endswith("*"):
                self._beginnings[entry[:2]] = (*self._beginnings.get(entry[:2], ()), entry[:-1])

    def __contains__(self, word: str) -> bool:
        is_whole = word in self._whole or word.removesuffix("'s") in self._whole
        return is_whole or word.startswith(self._beginnings.get(word[:2], ()))


@dataclass(frozen=True, eq=False)
class Lists:
    profanity: WordList
    sensitive: WordList
    groups: WordList
    qualifiers: WordList
    people: WordList
    demeaning: WordList
    neutral: WordList
    pairs: list[tuple[WordList, WordList]]
    any_of_them: WordList


@cache
def lists_for(language: str) -> Lists:
    tables = tomllib.loads((_FOLDER / f"{language}.toml").read_text("utf-8"))
    tables["profanity"] += " " + " ".join(default_profanity())
    pairs = [(pair["after"], pair["then"]) for pair in tables.pop("pairs")]
    tables["any_of_them"] = " ".join(chain(tables.values(), *pairs))
    lists = {name: WordList(entries) for name, entries in tables.items()}
    return Lists(**lists, pairs=[(WordList(after), WordList(then)) for after, then in pairs])


def profanity(language: str) -> WordList:
    """The language's own, and the list that holds in every language."""
    return lists_for(language).profanity


def is_filtered(word: str, language: str) -> bool:
    """Whether a folded word is held back in a language, whatever comes before it."""
    lists = lists_for(language)
    return word in lists.profanity or word in lists.sensitive
