"""What the writer has said about single words."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class WordRules:
    blocked: frozenset[str] = frozenset()  # folded
    allowed: frozenset[str] = frozenset()  # folded; offered even if the profanity list has them
    added: frozenset[str] = frozenset()  # as written
    abbreviations: Mapping[str, str] = field(default_factory=dict)  # folded, to the expansion
