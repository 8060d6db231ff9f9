"""Fits the ranker's weights: `python -m ranker --help`."""

from pathlib import Path

import click

from forewrite_models.model import SHIPPED_MODEL, Model
from forewrite_models.ranking.ranker import WEIGHTS
from ranker.lessons import Text, lessons
from ranker.recording import record
from ranker.training import train

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("documents", nargs=-1, required=True, type=_FILE)
@click.option("--messages", multiple=True, type=_FILE, help="English lines in no order.")
@click.option("--foreign", multiple=True, type=_FILE, help="Lines in another language.")
@click.option("--words", default=300_000, show_default=True, help="How many to type.")
@click.option("--epochs", default=4, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("-o", "output", default=WEIGHTS, type=click.Path(path_type=Path))
def main(
    documents: tuple[Path, ...],
    messages: tuple[Path, ...],
    foreign: tuple[Path, ...],
    words: int,
    epochs: int,
    seed: int,
    output: Path,
) -> None:
    """Fit the ranker on DOCUMENTS: English, a paragraph a line, none of it in the shipped model."""
    english = [Text.read(path, is_shuffled=path in messages) for path in (*documents, *messages)]
    others = [Text.read(path, is_shuffled=False) for path in foreign]
    questions = record(lessons(Model(SHIPPED_MODEL), english, others, seed), words, seed)
    train(questions, epochs, seed).save(output)
    click.echo(f"Fitted on {len(questions.sizes):,} keys; wrote {output}")


if __name__ == "__main__":
    main()
