"""`forewrite score`: how likely a model finds each sentence."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from forewrite_builder.cli.borrowed_options import borrow
from forewrite_builder.cli.options import files_argument
from forewrite_models.ngrams.smoothing import DEFAULT_SMOOTHING, SMOOTHINGS, SmoothingName

if TYPE_CHECKING:
    from forewrite_builder.asking.language_model import Score

EXAMPLES = """\b
Examples:
  echo "Thanks for the help." | forewrite score
  forewrite score sentences.txt --model mine.db --smoothing katz --json
"""


@borrow("encoding")
@click.command("score", epilog=EXAMPLES)
@files_argument("paths", "[FILE]...")
@click.option(
    "--model",
    metavar="PATH",
    default="english",
    show_default=True,
    help="A model file, or a shipped one: de, fr.",
)
@click.option(
    "--smoothing", type=click.Choice(list(SMOOTHINGS)), default=DEFAULT_SMOOTHING, show_default=True
)
@click.option("--json", "as_json", is_flag=True, help="Print one object a line.")
def command(
    paths: tuple[Path, ...],
    model: str,
    smoothing: SmoothingName,
    as_json: bool,
    encoding: str | None,
) -> None:
    """Score each line of the files, or of standard input, as a sentence.

    It prints a line for each: the log10 probability, the perplexity, the words, the unknown words
    and the sentence, between tabs.
    """
    from forewrite_builder.asking.language_model import LanguageModel
    from forewrite_builder.read.line_batches import line_batches
    from forewrite_builder.settings import STDIN

    with LanguageModel([model], smoothing) as loaded:
        if not as_json and sys.stdout.isatty():
            click.echo("log10\tperplexity\twords\tunknown\tsentence")
        for path in paths or [STDIN]:
            for lines in line_batches(path, encoding or "utf-8"):
                rows = map(_as_json if as_json else _as_text, lines, loaded.scores(lines))
                click.echo("\n".join(rows))


def _as_json(line: str, score: "Score") -> str:
    rounded = {"log10": round(score.log10, 6), "perplexity": round(score.perplexity, 4)}
    return json.dumps({"text": line, **vars(score), **rounded}, ensure_ascii=False)


def _as_text(line: str, score: "Score") -> str:
    figures = f"{score.log10:.4f}\t{score.perplexity:.2f}\t{score.words}\t{score.unknown}"
    return f"{figures}\t{' '.join(line.split())}"
