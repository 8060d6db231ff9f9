"""Turns a command's inputs and options, and any TOML recipe, into sources and settings."""

import math
import sys
import tomllib
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from forewrite_builder.cli.options import (
    cleaning_options,
    counting_options,
    matching_files,
    resource_options,
    settings_from,
)
from forewrite_builder.read.inputs import source_name, sources_from
from forewrite_builder.settings import STDIN, Cleaning, Counting, Recipe, Source
from forewrite_models.errors import ForewriteError

_CLEANING_KEYS = {field.name for field in fields(Cleaning)}
_OPTIONS = {
    option.name: option
    for option in click.command()(
        cleaning_options(counting_options(resource_options(lambda: None)))
    ).params
}
_RECIPE_KEYS = _CLEANING_KEYS | {field.name for field in fields(Counting)}


def recipe_from(options: Mapping[str, Any]) -> Recipe:
    """From `inputs` and `recipe`, with the command line's options winning over the recipe's."""
    inputs, path = list(options["inputs"]), options.get("recipe")
    if path is None and len(inputs) == 1 and inputs[0].suffix == ".toml":
        path = inputs.pop()
    if path is None and not inputs:
        if sys.stdin.isatty():
            raise click.UsageError("name an input: a file, a folder, or - for standard input")
        inputs = [STDIN]
    table = _read(path) if path else {}
    listed, per_source = table.pop("source", []), table.pop("per-source", False)
    if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
        raise ForewriteError(f"{path}: write each source under [[source]]")
    if not isinstance(per_source, bool):
        raise ForewriteError(f"{path}: per-source must be true or false")
    shared = _options(table, path, _RECIPE_KEYS) if path else {}
    sources = [_source(entry, path, shared, options) for entry in listed if path]
    sources += sources_from(inputs, settings_from(Cleaning, shared, options))
    recipe = Recipe(
        sources,
        settings_from(Counting, shared, options),
        bool(options.get("per_source")) or per_source,
    )
    _check(recipe, path)
    return recipe


def _read(path: Path) -> dict[str, Any]:
    try:
        return _hyphenated(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ForewriteError(f"{path} is not TOML in UTF-8: {error}") from None


def _hyphenated(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key.replace("_", "-"): value for key, value in table.items()}


def _source(
    entry: Mapping[str, Any], recipe: Path, shared: Mapping[str, Any], given: Mapping[str, Any]
) -> Source:
    table = _hyphenated(entry)
    patterns, weight = _as_list(table.pop("path", [])), table.pop("weight", 1)
    if not patterns or not all(isinstance(pattern, str) for pattern in patterns):
        raise ForewriteError(f'{recipe}: each [[source]] needs a path = "..."')
    if type(weight) not in (int, float) or not 0 < weight < math.inf:
        raise ForewriteError(f"{recipe}: weight must be a number above 0, not {weight!r}")
    paths = tuple(path for pattern in patterns for path in matching_files(pattern, recipe.parent))
    name = str(table.pop("name", source_name(paths[0])))
    if not name.isprintable() or name[:1] in "." or "/" in name or "\\" in name:
        raise ForewriteError(f"{recipe}: the source name {name!r} cannot be a file's name")
    own = _options(table, recipe, _CLEANING_KEYS)
    # An empty list is how one source opts out of a dictionary that the others share.
    cleaning = settings_from(Cleaning, {**shared, **own}, given)
    return Source(name, paths, cleaning, float(weight))


def _options(table: Mapping[str, Any], recipe: Path, allowed: set[Any]) -> dict[str, Any]:
    """With files found from the recipe's folder."""
    for key in table:
        if (name := key.replace("-", "_")) not in allowed:
            place = " for one source" if name in _RECIPE_KEYS else ""
            raise ForewriteError(f"{recipe}: {key} is not an option{place}")
    try:
        return checked_options(table, recipe.parent)
    except ForewriteError as error:
        raise ForewriteError(f"{recipe}: {error}") from None


def checked_options(table: Mapping[str, Any], folder: Path = Path()) -> dict[str, Any]:
    """The values of a recipe or of a call from Python, read as on the command line."""
    found: dict[str, Any] = {}
    for key, value in table.items():
        if not (option := _OPTIONS.get(name := key.replace("-", "_"))):
            raise ForewriteError(f"{key} is not an option")
        if value is None:
            continue
        try:
            values = [
                option.type.convert(",".join(map(str, _as_list(item))), None, None)
                for item in (_as_list(value) if option.multiple else [value])
            ]
        except click.BadParameter as error:
            raise ForewriteError(f"{key}: {error.message}") from None
        values = [folder / item.expanduser() if isinstance(item, Path) else item for item in values]
        found[name] = tuple(values) if option.multiple else values[0]
    return found


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _check(recipe: Recipe, path: Path | None) -> None:
    if not recipe.sources:
        raise ForewriteError(f"{path} names no [[source]]")
    names = [source.name.casefold() for source in recipe.sources]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ForewriteError(f'{path}: two sources are named {twice}; give one a name = "..."')
    expanded = {s.cleaning.language_code for s in recipe.sources if s.cleaning.expand_contractions}
    if expanded - {"en", "eng", "english"}:
        raise ForewriteError("--expand-contractions knows only English")
