"""Every setting, with its default and its check."""

import difflib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal, TypeVar, get_args

from forewrite_models.ngrams.smoothing import DEFAULT_SMOOTHING, SmoothingName
from forewrite_models.prediction.predictor import Options

SECTION = "forewrite"

T = TypeVar("T")
Mode = Literal["ghost", "menu"]


def _setting(default: T, expected: str, accepts: Callable[[Any], bool]) -> T:
    return field(default=default, metadata={"expected": expected, "accepts": accepts})


def _switch(default: T) -> T:
    return _setting(default, "true or false", lambda value: isinstance(value, bool))


def _choice(kind: object, default: T) -> T:
    choices = get_args(kind)
    return _setting(default, f"one of {', '.join(choices)}", lambda value: value in choices)


def _whole_number(default: int, low: int, high: int) -> int:
    expected = f"a whole number from {low} to {high}"
    return _setting(default, expected, lambda value: type(value) is int and low <= value <= high)


def _is_share(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 1


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and "\0" not in value


def _strings() -> tuple[str, ...]:
    return _setting((), "a list of strings", _is_strings)


def _is_strings(value: Any) -> bool:
    """One string passes for a list of one. Lua has one empty table, which can arrive as {}."""
    is_list = isinstance(value, list) and all(map(_is_text, value))
    return is_list or _is_text(value) or value == {}


def _as_tuple(strings: Any) -> tuple[str, ...]:
    return tuple(filter(None, [strings] if isinstance(strings, str) else strings))


@dataclass(frozen=True)
class NeuralSettings:
    enabled: bool | None = _switch(None)  # unset: on if a model is installed
    wait_ms: int = _whole_number(30, 0, 60_000)
    path: str | None = _setting(None, "a folder's path", _is_text)


@dataclass(frozen=True)
class Settings:
    models: tuple[str, ...] = _strings()
    smoothing: SmoothingName = _choice(SmoothingName, DEFAULT_SMOOTHING)  # noqa: RUF009
    mode: Mode = _choice(Mode, "ghost")  # noqa: RUF009
    max_suggestions: int = _whole_number(10, 1, 100)
    ghost_threshold: float = _setting(Options().ghost_threshold, "a number from 0 to 1", _is_share)
    ghost_min_length: int = _whole_number(Options().ghost_min_length, 1, 40)
    typos: bool = _switch(True)
    workspace: bool = _switch(True)
    exclude: tuple[str, ...] = _strings()
    history: bool = _switch(False)
    learning: bool = _switch(True)
    neural: NeuralSettings = field(default=NeuralSettings())

    @property
    def options(self) -> Options:
        return Options(
            smoothing=self.smoothing,
            limit=self.max_suggestions,
            ghost_threshold=self.ghost_threshold,
            ghost_min_length=self.ghost_min_length,
            typos=self.typos,
        )


def json_name(attribute: str) -> str:
    first, *rest = attribute.split("_")
    return first + "".join(map(str.title, rest))


def read_settings(*layers: object) -> tuple[Settings, list[str]]:
    """The settings, later layers winning, and a line for each value that was not usable."""
    problems: list[str] = []
    settings: Settings = _read(Settings, layers, SECTION, problems)
    given = [table.get("exclude") for table in layers if isinstance(table, Mapping)]
    if not _is_strings(next((value for value in reversed(given) if value is not None), [])):
        # The default would read the very files that were to be kept private.
        problems.append("Learning is paused until the setting forewrite.exclude is mended.")
        settings = replace(settings, learning=False, workspace=False)
    return settings, problems


def _read(kind: Any, layers: tuple[object, ...], section: str, problems: list[str]) -> Any:
    tables = [layer for layer in layers if isinstance(layer, Mapping)]
    if any(layer not in (None, []) and not isinstance(layer, Mapping) for layer in layers):
        problems.append(f"The setting {section} must be an object. Using the defaults.")
    settings = {json_name(setting.name): setting for setting in fields(kind)}
    values = {}
    for name, setting in settings.items():
        given = tuple(table[name] for table in tables if table.get(name) is not None)
        if is_dataclass(setting.type):
            values[setting.name] = _read(setting.type, given, f"{section}.{name}", problems)
        elif given and setting.metadata["accepts"](value := given[-1]):
            values[setting.name] = _as_tuple(value) if setting.default == () else value
        elif given:
            problems.append(
                f"The setting {section}.{name} must be {setting.metadata['expected']}. "
                f"Using {json.dumps(setting.default)}."
            )
    for name in sorted({name for table in tables for name in table} - settings.keys()):
        hints = [f" Did you mean {near}?" for near in difflib.get_close_matches(name, settings, 1)]
        problems.append(f"There is no setting {section}.{name}.{''.join(hints)}")
    return kind(**values)
