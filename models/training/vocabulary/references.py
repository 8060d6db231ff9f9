"""Reads the frequency lists and dictionaries that a recipe names."""

import json
import os
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import msgpack

from forewrite_models.text.conventions import CONVENTIONS
from forewrite_models.text.tokens import chunk_tokens, fold, is_word
from training.packages.pins import Patterns, unpacked_files
from training.recipes import LanguageRecipe
from training.text.readers import contents

# A word further down its list than this cannot get into a model.
_LIST_DEPTH = 130_000
_LONGEST_ACRONYM = 5


@dataclass(frozen=True)
class References:
    """Frequencies are by `frequency_key`, and dictionaries in written case."""

    frequencies: Mapping[str, float] = field(default_factory=dict)
    english_frequencies: Mapping[str, float] = field(default_factory=dict)
    common: Set[str] = frozenset()
    rare: Set[str] = frozenset()
    obscure: Set[str] = frozenset()
    given_names: Set[str] = frozenset()


def frequency_key(word: str) -> str:
    """A folded word as wordfreq lists it: `strasse` for `straße`, and `l` for `l'`."""
    return word.casefold().removesuffix("'")


def lower_case(word: str, language: str) -> str:
    """Like `fold`, but by the language's own rules: Turkish `I` is the capital of `ı`."""
    if "İ" in CONVENTIONS[language].capitals.values():
        word = word.replace("I", "ı")
    return fold(word)


def read_references(recipe: LanguageRecipe, work: Path) -> References:
    def listed(patterns: Patterns) -> set[str]:
        return {word for path in unpacked_files(patterns, work) for word in _headwords(path)}

    def frequencies(patterns: Patterns) -> dict[str, float]:
        found: defaultdict[str, float] = defaultdict(float)
        for path in unpacked_files(patterns, work):
            for entry, frequency in islice(_frequencies(path), _LIST_DEPTH):
                for word in filter(is_word, chunk_tokens(entry)):  # `all'inizio` is two
                    found[frequency_key(word)] += frequency
        return dict(found)

    lists = recipe.lists
    own, common = frequencies(lists.frequencies), listed(lists.common)
    for dictionary in unpacked_files(lists.hunspell, work):
        common |= _spellings(own, dictionary, recipe.language)
    return References(
        own,
        frequencies(lists.english_frequencies),
        common,
        listed(lists.rare),
        listed(lists.obscure),
        listed(lists.given_names),
    )


def _headwords(path: Path) -> Iterable[str]:
    """The keys of a JSON object, or what starts each line."""
    text = contents(path).decode()
    if ".json" in path.suffixes:
        return list(json.loads(text))
    return (line.partition("\t")[0].strip() for line in text.splitlines())


def _frequencies(path: Path) -> Iterable[tuple[str, float]]:
    """After its header, each of wordfreq's lists of words is a centibel rarer than the last."""
    for centibels, words in enumerate(msgpack.unpackb(contents(path))[1:]):
        yield from ((word, 10 ** (-centibels / 100)) for word in words)


def _spellings(words: Iterable[str], dictionary: Path, language: str) -> set[str]:
    """Each word with the fewest capitals that Hunspell accepts, as it accepts any with more."""
    capitals = str.maketrans(CONVENTIONS[language].capitals)
    waiting = [word for word in words if word.replace("'", "").isalpha()]
    accepted: set[str] = set()
    for letters in (0, 1, _LONGEST_ACRONYM):
        forms = {
            word[:letters].translate(capitals).upper() + word[letters:]: word
            for word in waiting
            if letters <= 1 or len(word) <= letters
        }
        accepted |= forms.keys() & _accepted(forms, dictionary)
        waiting = [word for form, word in forms.items() if form not in accepted]
    return accepted


def _accepted(words: Iterable[str], dictionary: Path) -> list[str]:
    if not shutil.which("hunspell"):
        raise SystemExit("hunspell is not installed")
    return subprocess.check_output(
        ["hunspell", "-G", "-i", "utf-8", "-p", os.devnull, "-d", dictionary.with_suffix("")],
        input="".join(f"{word}\n" for word in words),
        encoding="utf-8",
        stderr=subprocess.DEVNULL,  # a line for each word that its character set cannot hold
        env=os.environ | {"LC_ALL": "C.UTF-8"},
    ).split()
