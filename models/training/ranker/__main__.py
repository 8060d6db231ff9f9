"""Fits the ranker's weights: `python -m training.ranker --help`."""

from pathlib import Path

import click

from forewrite_models.prediction.ranking.ranker import WEIGHTS
from training.ranker.corpus_options import Files, corpus_options, lessons_from
from training.ranker.recording import record
from training.ranker.training import train


@click.command()
@corpus_options
@click.option("--words", default=300_000, show_default=True, help="How many to type.")
@click.option("--epochs", default=4, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("-o", "output", default=WEIGHTS, type=click.Path(path_type=Path))
def main(words: int, epochs: int, seed: int, output: Path, **corpus: Files) -> None:
    """Fit the ranker on DOCUMENTS: English, a paragraph a line, none of it in the shipped model."""
    questions = record(lessons_from(seed, **corpus), words, seed)
    train(questions, epochs, seed).save(output)
    click.echo(f"Fitted on {len(questions.sizes):,} keys; wrote {output}")


if __name__ == "__main__":
    main()
