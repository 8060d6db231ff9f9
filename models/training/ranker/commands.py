"""The commands that fit the shipped weights, in the order in which they depend on each other."""

import shelve
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import click

from forewrite_models.neural import mixing
from forewrite_models.neural.manifest import default_folder
from forewrite_models.ngrams.reader import SHIPPED_MODEL, Model
from forewrite_models.prediction.languages.table import TABLE
from forewrite_models.prediction.ranking import word_features
from forewrite_models.prediction.ranking.word_vectors import VECTORS
from forewrite_models.shipped import LANGUAGES, shipped_model
from training.ranker import neural_mix, vectors
from training.ranker.language_table import write_table
from training.ranker.lessons import CorpusText, Lesson, lessons
from training.ranker.recording import Questions, record
from training.ranker.training import train

Files = tuple[Path, ...]

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_PATH = click.Path(path_type=Path)


def _corpus_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--foreign", multiple=True, type=_FILE, help="Lines in another language."),
        click.option("--messages", multiple=True, type=_FILE, help="English lines in no order."),
        click.argument("documents", nargs=-1, required=True, type=_FILE),
    ):
        command = option(command)
    return command


def _lessons(
    seed: int, foreign_share: float, documents: Files, messages: Files, foreign: Files
) -> Iterator[Lesson]:
    english = [CorpusText.read(path, path in messages) for path in (*documents, *messages)]
    others = [CorpusText.read(path, is_shuffled=False) for path in foreign]
    return lessons(Model(SHIPPED_MODEL), english, others, foreign_share, seed)


@click.command("language-table")
@click.option("-o", "output", default=TABLE, type=_PATH)
def language_table(output: Path) -> None:
    """Make the table that tells the language, from the shipped models."""
    write_table({code: Model(shipped_model(code)) for code in LANGUAGES}, output)


@click.command("vectors")
@click.option(
    "--source",
    "sources",
    type=(_FILE, float),
    metavar="FILE PASSES",
    multiple=True,
    required=True,
    help="Running text of the English model, and how many times to go through it.",
)
@click.option("--late", type=(_FILE, float), multiple=True, help="A source for the last third.")
@click.option(
    "--general",
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The `vocab` folder of a spaCy model, whose vectors are the start. It needs spaCy.",
)
@click.option("-o", "output", default=VECTORS, type=_PATH)
def word_vectors(
    sources: vectors.Sources, late: vectors.Sources, general: Path, output: Path
) -> None:
    """Fit the word vectors, by sampled softmax."""
    tokens, passages = vectors.read(sources, Model(SHIPPED_MODEL), late)
    vectors.fit(tokens, passages, vectors.general_vectors(general, tokens), output)


@click.command("ranker")
@_corpus_options
@click.option("--words", default=250_000, show_default=True, help="How many to type.")
@click.option("--epochs", default=7, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("-o", "output", default=word_features.WEIGHTS, type=_PATH)
def ranker(words: int, epochs: int, seed: int, output: Path, **corpus: Files) -> None:
    """Fit the ranker on DOCUMENTS: English, a paragraph a line, none of it in a shipped model."""
    questions = Questions.of(record(_lessons(seed, 0.15, **corpus), words, seed))
    train(questions, epochs, seed).save(output, word_features.FEATURES)
    click.echo(f"Fitted on {len(questions.sizes):,} keys; wrote {output}")


@click.command("neural-mix")
@_corpus_options
@click.option("--neural", "folder", default=default_folder, type=_PATH)
@click.option("--recording", required=True, help="A file for this network's answers.")
@click.option("--passages", default=420, show_default=True, help="How many to type.")
@click.option("--epochs", default=12, show_default=True)
@click.option("--seed", default=2, show_default=True)
@click.option("-o", "output", default=mixing.WEIGHTS, type=_PATH)
def neural(
    folder: Path,
    recording: str,
    passages: int,
    epochs: int,
    seed: int,
    output: Path,
    **corpus: Files,
) -> None:
    """Fit the neural mix on DOCUMENTS, which are as for the ranker."""
    chosen = islice(neural_mix.shortened(_lessons(seed, 0.5, **corpus), seed), passages)
    with shelve.open(recording) as store:
        questions = Questions.of(neural_mix.record(chosen, neural_mix.Answers(folder, store), seed))
    train(questions, epochs, seed, neural_mix.HIDDEN).save(output, mixing.FEATURES)
    click.echo(f"Fitted on {len(questions.sizes):,} keys; wrote {output}")


COMMANDS = [language_table, word_vectors, ranker, neural]
