"""Forewrite from Python: load a model and ask it questions, or build one. See docs/python.md."""

from collections.abc import Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Unpack

from forewrite.build_options import BuildOptions
from forewrite_builder.asking.language_model import LanguageModel, RankedWord, Score
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.smoothing import DEFAULT_SMOOTHING, SmoothingName

__all__ = [
    "BuildOptions",
    "ForewriteError",
    "LanguageModel",
    "RankedWord",
    "Score",
    "build",
    "load",
]

_Path = str | PathLike[str]


def load(
    path: _Path | Sequence[_Path] | None = None,
    *,
    smoothing: SmoothingName = DEFAULT_SMOOTHING,
    personal: bool = False,
) -> LanguageModel:
    """A model file, several together, or the shipped ones. `personal` adds your own words."""
    return LanguageModel([] if path is None else _listed(path), smoothing, personal)


def build(inputs: _Path | Sequence[_Path], output: _Path, **options: Unpack[BuildOptions]) -> Path:
    """As `forewrite build`, with its long options as keywords. Returns the model's path.

    What is skipped or left out is told as warnings.
    """
    import warnings

    from forewrite_builder import building
    from forewrite_builder.cli.options import settings_from
    from forewrite_builder.cli.recipe import checked_options, recipe_from
    from forewrite_builder.cli.summary import omissions
    from forewrite_builder.settings import Resources

    if not (paths := _listed(inputs)):
        raise ForewriteError("name an input: a file, a folder or a recipe")
    given = {**checked_options(options), "inputs": paths}
    target = Path(output).expanduser()
    built = building.build(recipe_from(given), target, settings_from(Resources, given))
    for line in omissions(built.texts):
        warnings.warn(line, stacklevel=2)
    return target


def _listed(paths: _Path | Sequence[_Path]) -> list[Path]:
    each = [paths] if isinstance(paths, str | PathLike) else paths
    return [Path(fspath(path)).expanduser() for path in each]
