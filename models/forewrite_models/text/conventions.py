"""How each language is written, from data/languages.toml, which explains the fields."""

import tomllib
from dataclasses import dataclass, field

from forewrite_models.shipped import DATA


@dataclass(frozen=True)
class Conventions:
    name: str
    abbreviations: str = ""
    elisions: str = ""
    possessive: str = ""
    ordinals: bool = False
    caution: float = 1.0
    capitals: dict[str, str] = field(default_factory=dict)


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
