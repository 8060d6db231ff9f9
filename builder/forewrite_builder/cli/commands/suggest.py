"""`forewrite suggest`: what the editors would offer at the end of some text."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

import click

from forewrite_models.ngrams.smoothing import DEFAULT_SMOOTHING, SMOOTHINGS, SmoothingName

if TYPE_CHECKING:
    from forewrite_builder.asking.language_model import RankedWord

EXAMPLES = """\b
Examples:
  forewrite suggest "as soon "          the next word
  forewrite suggest "we met in lond"    the word being typed
  forewrite suggest "guten " --model de.db -n 3 --json
  forewrite suggest "a case of" --among beer,soda,pretzels
  forewrite suggest - < beginnings.txt
"""


@click.command("suggest", epilog=EXAMPLES)
@click.argument("text")
@click.option(
    "--model",
    "models",
    metavar="PATH",
    multiple=True,
    help="A model file, or a shipped one: english, de, fr. Repeat it to mix."
    "  [default: all shipped]",
)
@click.option(
    "-n",
    "limit",
    metavar="K",
    type=click.IntRange(1, 1000),
    default=5,
    show_default=True,
    help="How many suggestions to print.",
)
@click.option("--among", metavar="WORD,...", help="Rank exactly these, as the word after TEXT.")
@click.option(
    "--smoothing", type=click.Choice(list(SMOOTHINGS)), default=DEFAULT_SMOOTHING, show_default=True
)
@click.option("--json", "as_json", is_flag=True, help="Print a list with probabilities.")
def command(
    text: str,
    models: tuple[str, ...],
    limit: int,
    among: str | None,
    smoothing: SmoothingName,
    as_json: bool,
) -> None:
    """Print suggestions for the end of TEXT, best first.

    A trailing space asks for the next word. With - for TEXT, each line of standard input is
    answered on one line, with tabs between the suggestions.
    """
    from forewrite_builder.asking.language_model import LanguageModel

    words = None if among is None else [word for word in among.split(",") if word.strip()]
    with LanguageModel(models, smoothing, personal=True) as loaded:
        for question in _lines_of_input() if text == "-" else [text]:
            found = loaded.suggest(question, limit, words)
            if as_json:
                click.echo(json.dumps(list(map(_as_row, found)), ensure_ascii=False))
            elif text == "-":
                click.echo("\t".join(" ".join(item.text.split()) for item in found))
            elif found:
                click.echo("\n".join(item.text for item in found))


def _lines_of_input() -> Iterator[str]:
    from forewrite_builder.read.line_batches import line_batches
    from forewrite_builder.settings import STDIN

    return chain.from_iterable(line_batches(STDIN, "utf-8"))


def _as_row(item: "RankedWord") -> dict[str, object]:
    return {
        "text": item.text,
        "probability": float(f"{item.probability:.6g}"),
        "model_probability": float(f"{item.model_probability:.6g}"),
        "correction": item.correction,
    }
