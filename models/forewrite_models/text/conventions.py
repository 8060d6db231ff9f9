"""How each language is written, from data/languages.toml, which explains the fields."""

import tomllib
from dataclasses import dataclass, field
from functools import cached_property

from forewrite_models.shipped import DATA


@dataclass(frozen=True)
class Conventions:
    name: str
    abbreviations: str = ""
    elisions: str = ""
    possessive: str = ""
    series: str = ""
    ordinals: bool = False
    caution: float = 1.0
    capitals: dict[str, str] = field(default_factory=dict)

    @cached_property
    def next_in_series(self) -> dict[tuple[str, str], str]:
        """By two neighbours in lower case: the one that follows, as written."""
        return {
            (first.lower(), second.lower()): third
            for words in map(str.split, self.series.splitlines())
            for first, second, third in zip(words, words[1:], words[2:], strict=False)
        }


CONVENTIONS = {
    code: Conventions(**table)
    for code, table in tomllib.loads((DATA / "languages.toml").read_text("utf-8")).items()
}
ABBREVIATIONS = frozenset(
    form
    for language in CONVENTIONS.values()
    for entry in language.abbreviations.split()
    for form in ((entry,) if entry.islower() else (entry, entry.lower(), entry.upper()))
)
ELISIONS = frozenset(
    word for language in CONVENTIONS.values() for word in language.elisions.split()
)
