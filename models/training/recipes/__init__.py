"""What each language's model is made from: LANGUAGE.toml, over the defaults here and kinds.toml."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from training.packages.pins import Patterns

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Kind:
    """How one kind of text is treated."""

    weight: float = 1
    min_counts: list[int] = field(default_factory=lambda: [1])  # the last serves higher orders
    say_on_case: int = 6  # each package's votes; with none, the text is recased
    is_own: bool = False  # from ../written, and taken as it stands
    is_technical: bool = False  # its packages may be named by ordinary words
    has_public_names: bool = False  # so people's names stay
    has_fragments: bool = False  # so a passage need not be a whole sentence


@dataclass(frozen=True)
class ListFiles:
    """The files that are not running text."""

    frequencies: Patterns
    english_frequencies: Patterns = field(default_factory=dict)  # to find what is untranslated
    hunspell: Patterns = field(default_factory=dict)  # what it accepts is a common word
    # Dictionaries, in written case. The larger one is, the more use its words must show.
    common: Patterns = field(default_factory=dict)
    rare: Patterns = field(default_factory=dict)
    obscure: Patterns = field(default_factory=dict)
    given_names: Patterns = field(default_factory=dict)
    estimates: Patterns = field(default_factory=dict)  # a PocketSphinx model
    vectors: Patterns = field(default_factory=dict)  # fetched and credited here, for `vectors`


@dataclass(frozen=True)
class LanguageRecipe:
    language: str
    kinds: dict[str, Kind]
    text: dict[str, Patterns]  # by kind
    lists: ListFiles
    max_bytes: int = 4_000_000
    order: int = 4
    max_words: int = 38_000
    # What a word needs if no dictionary has it, and what a name needs if little text has it.
    least_packages: int = 2
    least_uses: int = 3
    least_name_frequency: float = 2e-6
    odds_against_capitals: float = 3  # for a word that may be written either way: `president`
    # The frequency list's share in the odds of a word with no context, the power that flattens it
    # there, and the words of text that it stands for in raw counts.
    frequency_share: float = 0.7
    frequency_power: float = 0.9
    frequency_words: int = 500_000
    least_count: int = 1  # of any word, which keeps it through pruning
    estimates_weight: float = 0
    # From words.toml.
    added: frozenset[str] = frozenset()
    refused: frozenset[str] = frozenset()

    @property
    def packages(self) -> list[str]:
        used = [*vars(self.lists).values(), *self.text.values()]
        return list(dict.fromkeys(name for patterns in used for name in patterns))


def read_recipe(language: str) -> LanguageRecipe:
    table = _table(language)
    changes = table.get("kinds", {})
    table["kinds"] = {
        name: Kind(**kind | changes.get(name, {})) for name, kind in _table("kinds").items()
    }
    table["lists"] = ListFiles(**table["lists"])
    words = _table("words")
    table["added"] = frozenset(f"{words['names']} {words['added'].get(language, '')}".split())
    table["refused"] = frozenset(words["refused"].get(language, "").split())
    return LanguageRecipe(language, **table)


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads((_HERE / f"{name}.toml").read_text(encoding="utf-8"))
