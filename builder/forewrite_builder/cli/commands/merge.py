"""`forewrite merge`: several models in, one out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from forewrite_builder.cli.borrowed_options import model_output
from forewrite_builder.cli.options import matching_files, resource_options
from forewrite_models.ngrams.reader import Model, locate

EXAMPLES = """\b
Examples:
  forewrite merge blogs.db news.db -o both.db
  forewrite merge english mine.db --weight 1 --weight 20 -o mixed.db
"""


@click.command("merge", epilog=EXAMPLES)
@click.argument("models", metavar="MODEL...", nargs=-1, required=True)
@model_output
@click.option(
    "--weight",
    "weights",
    multiple=True,
    type=click.FloatRange(0.001, 1000),
    metavar="WEIGHT",
    help="How many times a model's text counts. Give one for each model, in their order.",
)
@resource_options
def command(
    models: tuple[str, ...], output: Path, weights: tuple[float, ...], **given: Any
) -> None:
    """Add the counts of several models.

    For models built with --min-count 1, the result is exactly the model of all their text. What
    a pruned model dropped stays lost. "english" names the shipped model.
    """
    from forewrite_builder.cli.derived_models import is_pruned, save, working_on
    from forewrite_builder.operations.merging import merge
    from forewrite_builder.outputs import MODEL, check_target

    is_pattern = [not locate(name).exists() for name in models]
    models = tuple(
        str(path)
        for name, expands in zip(models, is_pattern, strict=True)
        for path in (matching_files(name) if expands else [name])
    )
    weights = weights or (1.0,) * len(models)
    if len(weights) != len(models) or not all(weight > 0 for weight in weights):
        raise click.UsageError(f"give a number as --weight for each of the {len(models)} models")
    check_target(output, MODEL, map(locate, models))
    with working_on(models, given) as (pipeline, parts):
        saved = save(pipeline, merge(pipeline, parts, weights), output, _record(parts, weights))
    click.echo(saved)
    if pruned := [part.path.name for part in parts if is_pruned(part)]:
        click.echo(
            f"Pruned before the merge: {', '.join(pruned)}. The uses that pruning dropped are"
            " missing from the sums, so some counts are lower than in a build of all the text."
        )
    if len(orders := {part.order for part in parts}) > 1:
        click.echo(f"N-grams of over {min(orders)} words come only from the models that have them.")


def _record(parts: Sequence[Model], weights: Sequence[float]) -> dict[str, object]:
    from forewrite_builder.cli.derived_models import recorded

    named = [
        part.path.name + f" (weight {weight:g})" * (weight != 1)
        for part, weight in zip(parts, weights, strict=True)
    ]
    languages = [part.build.get("language") for part in parts]
    steps = [f"{part.path.name}: {step}" for part in parts for step in recorded(part, "steps")]
    return {
        "language": languages[0] if all(each == languages[0] for each in languages) else None,
        "sources": [source for part in parts for source in recorded(part, "sources")],
        "steps": [*steps, f"merged from {', '.join(named)}"],
    }
