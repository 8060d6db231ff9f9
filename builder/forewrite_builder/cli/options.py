"""Command-line options that several commands share. A recipe's keys are these same options."""

import io
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import fields
from glob import glob
from pathlib import Path
from typing import Any, TypeVar

import click

from forewrite_builder.settings import Cleaning, Counting, Resources
from forewrite_models.ngrams.schema import MAX_COUNT, MAX_ORDER

_Command = TypeVar("_Command", bound=Callable[..., Any])
_Settings = TypeVar("_Settings", Cleaning, Counting, Resources)


class _Parsed(click.ParamType[Any]):
    """A value read by a function, which raises ValueError for a wrong one."""

    def __init__(self, name: str, parse: Callable[[str], Any], expected: str) -> None:
        self.name, self._parse, self._expected = name, parse, expected

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        text = str(value)
        try:
            return self._parse(text.strip())
        except (ValueError, LookupError, OverflowError):
            self.fail(f"{text!r} is not {self._expected}", param, ctx)


def _checked(value: Any, is_right: object) -> Any:
    if not is_right:
        raise ValueError(value)
    return value


def _bytes(base: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        [(number, unit, binary)] = re.findall(r"^([\d.]+) *([KMGT]?)(I?)B?$", text.upper())
        size = int(float(number) * (1024 if binary else base) ** " KMGT".index(unit or " "))
        return int(_checked(size, size > 0))

    return parse


def _fraction(text: str) -> float:
    value = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    return float(_checked(value, 0 <= value <= 1))


def _sample(text: str) -> float | int:
    value: float | int = int(text) if text.isdigit() else _fraction(text)
    _checked(value, value > 0)
    return value


def _line_length(text: str) -> object:
    if text.lower() == "iqr":
        return "iqr"
    low, high = text.split(":")
    shortest, longest = int(low or 0), int(high) if high else None
    return _checked(
        (shortest, longest), 0 <= shortest <= (shortest if longest is None else longest)
    )


def _min_counts(text: str) -> object:
    counts = [int(count) for count in text.replace(",", " ").split()]
    is_right = counts == sorted(counts) and counts[0] >= 1 and counts[-1] <= MAX_COUNT
    return _checked(tuple(counts), is_right and len(counts) <= MAX_ORDER)


def _file_or(*names: str) -> Callable[[str], str | Path]:
    return lambda text: text if text in names else Path(text)


def _encoding(text: str) -> str:
    return io.TextIOWrapper(io.BytesIO(), text).encoding


SIZE = _Parsed("size", _bytes(1000), "a size such as 20MB")
MIN_COUNTS = _Parsed("n[,n...]", _min_counts, "a count, or a rising count for each order: 1,2,2,3")
_FILE = click.Path(dir_okay=False, path_type=Path)


def matching_files(pattern: str, folder: Path = Path()) -> list[Path]:
    """The file of that name or, if there is none, those that it matches as a pattern."""
    pattern = os.path.expanduser(pattern)  # noqa: PTH111
    if (folder / pattern).exists():
        return [folder / pattern]
    found = glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
    return [folder / match for match in sorted(found) or [pattern]]


def files_argument(name: str, metavar: str, required: bool = False) -> Callable[[Any], Any]:
    """Paths, with patterns expanded here, as no shell on Windows does it."""

    def expanded(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> tuple[Path, ...]:
        return tuple(path for pattern in given for path in matching_files(pattern))

    kind = click.Path(allow_dash=True)
    return click.argument(
        name, metavar=metavar, nargs=-1, required=required, type=kind, callback=expanded
    )


def _together(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


input_options = _together(
    files_argument("inputs", "INPUT..."),
    click.option("--recipe", type=_FILE, help="Take sources and options from this TOML file."),
)
cleaning_options = _together(
    click.option(
        "--encoding",
        type=_Parsed("name", _encoding, "a text encoding"),
        help="The inputs' encoding.  [default: utf-8]",
    ),
    click.option("--wrapped", is_flag=True, default=None, help="Only blank lines end a paragraph."),
    click.option(
        "--column",
        metavar="NAME|N",
        help="A table's column of text; by number, if it has no header.  [default: text]",
    ),
    click.option(
        "--all",
        is_flag=True,
        default=None,
        help="Also take a folder's hidden, ignored and private files, and secret passages.",
    ),
    click.option(
        "--line-length",
        type=_Parsed("min:max|iqr", _line_length, "MIN:MAX or iqr"),
        help="Keep lines of this many characters; iqr keeps each input's middle half.",
    ),
    click.option(
        "--drop-duplicates", is_flag=True, default=None, help="Keep one of each repeated line."
    ),
    click.option(
        "--sample",
        type=_Parsed("fraction|lines", _sample, "a fraction such as 0.1, or a number of lines"),
        help="Use this fraction, or this many lines, of each input.",
    ),
    click.option(
        "--holdout",
        type=_Parsed(
            "fraction",
            lambda text: _checked(_fraction(text), _fraction(text) < 1),
            "a fraction below 1, such as 0.1",
        ),
        help="Set aside this fraction of each input's lines, for evaluation.",
    ),
    click.option(
        "--seed",
        type=click.IntRange(min=0),
        metavar="N",
        help="Chooses the sampled and held-out lines.  [default: 0]",
    ),
    click.option(
        "--expand-contractions", is_flag=True, default=None, help='Count "don\'t" as "do not".'
    ),
    click.option(
        "--profanity",
        type=_Parsed("file|none", _file_or("default", "none"), ""),
        help="Leave out these words in place of the built-in list, or none.",
    ),
    click.option(
        "--stopwords",
        type=_Parsed("file|english", _file_or("english"), ""),
        help="Drop these words, and join their neighbours.",
    ),
    click.option(
        "--dictionary", type=_FILE, multiple=True, help="Keep only listed words. May be repeated."
    ),
    click.option(
        "--list-column", metavar="NAME|N", help="The column of words, in a list that is a table."
    ),
    click.option(
        "--placeholders/--no-placeholders",
        default=None,
        help="Keep numbers, addresses and code as context (the default), or remove them.",
    ),
)
counting_options = _together(
    click.option(
        "--order",
        type=click.IntRange(1, MAX_ORDER),
        metavar="N",
        help=f"The longest n-gram.  [default: {MAX_ORDER}]",
    ),
    click.option(
        "--min-count",
        type=MIN_COUNTS,
        help="Drop rarer n-grams; a list gives a count for each order."
        "  [default: 2, but 1 below 100,000 words]",
    ),
    click.option(
        "--max-words", type=click.IntRange(min=1), metavar="N", help="Keep the N commonest words."
    ),
    click.option("--max-size", type=SIZE, help="Prune the least useful n-grams to fit: 20MB."),
    click.option(
        "--language",
        type=_Parsed(
            "tag",
            lambda text: _checked(
                text, re.fullmatch(r"[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,8})*", text)
            ),
            "a language tag such as de or en-GB",
        ),
        help="The text's language, for its profanity and the model's record: de, en-GB.",
    ),
)
resource_options = _together(
    click.option(
        "--jobs",
        "-j",
        type=click.IntRange(min=1),
        metavar="N",
        help="Worker processes, at most.  [default: one for each core]",
    ),
    click.option(
        "--memory",
        type=_Parsed("size", _bytes(1024), "a size such as 1G"),
        help="A cap for all processes together: 1G.  [default: half the machine's]",
    ),
    click.option(
        "--work-dir",
        type=click.Path(file_okay=False, path_type=Path),
        help="Where shards spill, and wait for a resumed run.  [default: the user's cache]",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run the tasks on this Dask scheduler."),
)


def settings_from(kind: type[_Settings], *layers: Mapping[str, Any]) -> _Settings:
    """Cleaning, Counting or Resources from options. Later layers win, where they say anything."""
    names = {field.name for field in fields(kind)}
    return kind(
        **{
            name: value
            for layer in layers
            for name, value in layer.items()
            if name in names and value is not None and value != ()
        }
    )
