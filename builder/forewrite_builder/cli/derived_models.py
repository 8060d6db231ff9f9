"""What the commands that make one model from others share: loading, the record, the summary."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.filesize import decimal

from forewrite_builder.operations.loading import load_counts
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.counting import Counts
from forewrite_models.ngrams.reader import Model, locate
from forewrite_models.ngrams.writer import write_model
from forewrite_models.text.tokens import FIRST_WORD


@dataclass(frozen=True)
class Loaded:
    path: Path
    counts: Counts
    build: dict[str, Any]

    def listed(self, key: str) -> list[Any]:
        """A list in the record of how the model was made, which a stranger may have written."""
        value = self.build.get(key)
        return value if isinstance(value, list) else []

    @property
    def is_pruned(self) -> bool:
        """Whether it lacks n-grams that its text had."""
        had = self.counts.spectra[1:, 0].sum()
        limits = [self.build.get("max_words"), self.build.get("max_size")]
        limits += [least != 1 for least in self.listed("min_count")]
        return any(limits) or bool(had > sum(map(len, self.counts.levels[1:])))


def load(name: str) -> Loaded:
    with closing(Model(locate(name))) as model:
        return Loaded(model.path, load_counts(model), model.build)


def save(counts: Counts, target: Path, build: Mapping[str, object]) -> str:
    """Writes the model, and returns a line that says so."""
    if counts.vocabulary.words[-1] < FIRST_WORD:
        raise ForewriteError("no words are left for a model")
    write_model(counts, target, build)
    return f"Wrote {target} ({decimal(target.stat().st_size)}): {sizes(counts)} n-grams."


def sizes(counts: Counts) -> str:
    # UNKNOWN has a row, but is no n-gram.
    return " + ".join(f"{len(level) - (at == 0):,}" for at, level in enumerate(counts.levels))
