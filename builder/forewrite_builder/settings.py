"""What a build is asked to do: its sources, how each is cleaned, and what is counted."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from forewrite_models.ngrams.schema import MAX_ORDER

STDIN = Path("-")


@dataclass(frozen=True)
class Cleaning:
    """How a source is read, which of its lines are used, and which of their words."""

    encoding: str = "utf-8"
    wrapped: bool = False
    column: str | None = None
    all: bool = False  # of a folder, private files and secret passages too
    line_length: tuple[int, int | None] | Literal["iqr"] | None = None
    drop_duplicates: bool = False
    sample: float | int | None = None  # a fraction, or a number of lines
    holdout: float | None = None
    seed: int = 0
    expand_contractions: bool = False
    profanity: Path | Literal["default", "none"] = "default"
    stopwords: Path | Literal["english"] | None = None
    dictionary: tuple[Path, ...] = ()
    list_column: str | None = None
    language: str | None = None  # whose profanity is left out too
    placeholders: bool = True

    @property
    def word_lists(self) -> list[Path]:
        named = (self.profanity, self.stopwords, *self.dictionary)
        return [path for path in named if isinstance(path, Path)]

    @property
    def language_code(self) -> str:
        return (self.language or "en").lower().replace("_", "-").partition("-")[0]

    @property
    def selects_lines(self) -> bool:
        return any((self.line_length, self.drop_duplicates, self.sample, self.holdout))

    def described(self) -> dict[str, Any]:
        """As JSON values. Files appear by name alone, since models are passed around."""
        return {name: _described(value) for name, value in asdict(self).items()}


@dataclass(frozen=True)
class Source:
    name: str
    paths: tuple[Path, ...]
    cleaning: Cleaning = field(default_factory=Cleaning)
    weight: float = 1.0


@dataclass(frozen=True)
class Counting:
    order: int = MAX_ORDER
    min_count: tuple[int, ...] | None = None  # from order 1; the last serves the higher orders
    max_words: int | None = None
    max_size: int | None = None
    language: str | None = None


@dataclass(frozen=True)
class Recipe:
    sources: list[Source]
    counting: Counting
    per_source: bool = False


@dataclass(frozen=True)
class Resources:
    """Where and with how much the work is done. None of it changes the result."""

    jobs: int | None = None
    memory: int | None = None
    scheduler: str | None = None
    work_dir: Path | None = None


def _described(value: object) -> object:
    if isinstance(value, tuple):
        return [_described(item) for item in value]
    return value.name if isinstance(value, Path) else value
