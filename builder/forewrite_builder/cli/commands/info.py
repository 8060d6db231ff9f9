"""`forewrite info`: what a model holds and how it was built."""

import json
from collections.abc import Iterator

import click

EXAMPLES = """\b
Examples:
  forewrite info            the shipped English model
  forewrite info mine.db --json
"""


@click.command("info", epilog=EXAMPLES)
@click.argument("name", metavar="[MODEL]", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the same as JSON.")
def command(name: str | None, as_json: bool) -> None:
    """Show what a model holds and how it was built."""
    from forewrite_models.ngrams.reader import SHIPPED_NAME, Model, locate
    from forewrite_models.ngrams.schema import FORMAT_VERSION

    model = Model(locate(name or SHIPPED_NAME))
    model.check()
    first_word, _ = model.prefix_range("")
    facts = {
        "path": str(model.path),
        "format": FORMAT_VERSION,
        "bytes": model.path.stat().st_size,
        "order": model.order,
        "vocabulary": model.size - first_word,
        "ngrams": {f"{n}-grams": count for n, count in enumerate(model.ngrams, start=1)},
        "build": model.build,
    }
    click.echo(json.dumps(facts, indent=2) if as_json else "\n".join(_outline(facts, "")))


def _outline(facts: dict[str, object], indent: str) -> Iterator[str]:
    for key, value in facts.items():
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            value = {str(number): item for number, item in enumerate(value, start=1)}
        label = f"{indent}{_printable(key)}:"
        if isinstance(value, dict) and value:
            yield label
            yield from _outline(value, indent + "  ")
        else:
            yield f"{label} {_printable(value)}"


def _printable(value: object) -> str:
    if type(value) is int:
        return f"{value:,}"
    # A stranger's model must not send control characters to the terminal.
    return value if isinstance(value, str) and value.isprintable() else json.dumps(value)
