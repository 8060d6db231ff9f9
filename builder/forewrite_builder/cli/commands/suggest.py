"""`forewrite suggest`: what the editors would offer at the end of some text."""

import json

import click

from forewrite_models.ngrams.smoothing import DEFAULT_SMOOTHING, SMOOTHINGS, SmoothingName

EXAMPLES = """\b
Examples:
  forewrite suggest "as soon "          the next word
  forewrite suggest "we met in lond"    the word being typed
  forewrite suggest "guten " --model de.db -n 3 --json
"""


@click.command("suggest", epilog=EXAMPLES)
@click.argument("text")
@click.option(
    "--model",
    "models",
    metavar="PATH",
    multiple=True,
    help="A model file, or `english` for the shipped one (the default). Repeat it to mix several.",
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
@click.option(
    "--smoothing", type=click.Choice(list(SMOOTHINGS)), default=DEFAULT_SMOOTHING, show_default=True
)
@click.option("--json", "as_json", is_flag=True, help="Print a list with probabilities.")
def command(
    text: str, models: tuple[str, ...], limit: int, smoothing: SmoothingName, as_json: bool
) -> None:
    """Print suggestions for the end of TEXT, best first.

    A trailing space asks for the next word.
    """
    from forewrite_models.documents.document import Document
    from forewrite_models.ngrams.reader import SHIPPED_NAME, Model, locate
    from forewrite_models.personal.snapshot import read_personal
    from forewrite_models.prediction.predictor import Options, Predictor
    from forewrite_models.prose import syntax_for_language

    predictor = Predictor(
        [Model(locate(name)) for name in models or [SHIPPED_NAME]], Options(smoothing, limit)
    )
    personal = read_personal()
    predictor.set_word_rules(personal.rules)
    predictor.set_learned("personal", personal.model)
    document = Document(text, syntax_for_language("plaintext"))
    items = predictor.suggest(document, len(document.lines) - 1, len(document.lines[-1])).items
    if as_json:
        rows = [
            {"text": i.text, "probability": round(i.probability, 6), "correction": i.is_correction}
            for i in items
        ]
        click.echo(json.dumps(rows, ensure_ascii=False))
    else:
        for item in items:
            click.echo(item.text)
