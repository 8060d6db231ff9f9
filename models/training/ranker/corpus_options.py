"""The arguments that name the text to fit on."""

from collections.abc import Callable, Iterator
from pathlib import Path

import click

from forewrite_models.ngrams.reader import SHIPPED_MODEL, Model
from training.ranker.lessons import Lesson, Text, lessons

Files = tuple[Path, ...]

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def corpus_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--foreign", multiple=True, type=_FILE, help="Lines in another language."),
        click.option("--messages", multiple=True, type=_FILE, help="English lines in no order."),
        click.argument("documents", nargs=-1, required=True, type=_FILE),
    ):
        command = option(command)
    return command


def lessons_from(seed: int, documents: Files, messages: Files, foreign: Files) -> Iterator[Lesson]:
    english = [Text.read(path, is_shuffled=path in messages) for path in (*documents, *messages)]
    others = [Text.read(path, is_shuffled=False) for path in foreign]
    return lessons(Model(SHIPPED_MODEL), english, others, seed)
