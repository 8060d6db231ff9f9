"""`forewrite prune`: a smaller model from a larger one."""

from pathlib import Path
from typing import Any

import click

from forewrite_builder.cli.borrowed_options import borrow, model_output
from forewrite_builder.cli.options import MIN_COUNTS, resource_options

EXAMPLES = """\b
Examples:
  forewrite prune large.db --max-size 20MB -o small.db
  forewrite prune large.db --min-count 2,2,3 --max-words 50000 -o small.db
"""


@borrow("max_words", "max_size")
@click.command("prune", epilog=EXAMPLES)
@click.argument("model")
@model_output
@click.option(
    "--min-count", type=MIN_COUNTS, help="Drop rarer n-grams; a list gives a count for each order."
)
@resource_options
def command(
    model: str,
    output: Path,
    min_count: tuple[int, ...] | None,
    max_words: int | None,
    max_size: int | None,
    **given: Any,
) -> None:
    """Make a model smaller, without its text. "english" names the shipped model."""
    import shutil

    from forewrite_builder.clean.held_out import held_out_path
    from forewrite_builder.cli.derived_models import recorded, save, working_on
    from forewrite_builder.operations.loading import load_pieces
    from forewrite_builder.operations.prune_to_size import shrink
    from forewrite_builder.operations.pruning import prune
    from forewrite_builder.outputs import HELD_OUT_LINES, MODEL, check_target
    from forewrite_builder.wording import by_order
    from forewrite_models.atomic_file import draft_of
    from forewrite_models.ngrams.reader import locate

    limits = {
        "min-count": ",".join(map(str, min_count or ())),
        "max-words": max_words,
        "max-size": max_size,
    }
    if not any(limits.values()):
        raise click.UsageError("give --min-count, --max-words or --max-size")
    check_target(output, MODEL, [locate(model)])
    lines, copy = held_out_path(locate(model)), held_out_path(output)
    if lines.exists():
        check_target(copy, HELD_OUT_LINES)
    asked = " ".join(f"--{name} {value}" for name, value in limits.items() if value)
    with working_on([model], given) as (pipeline, [larger]):
        build = larger.build | {"steps": [*recorded(larger, "steps"), f"pruned with {asked}"]}
        pieces = prune(pipeline, load_pieces(pipeline, larger), min_count or (1,), max_words)
        if max_size:
            pieces = shrink(pipeline, pieces, max_size, build)
        saved = save(pipeline, pieces, output, build)
    click.echo(f"Read {larger.path}: {by_order(larger.ngrams)}.\n{saved}")
    if "held_out" in build and lines.exists():
        with draft_of(copy) as draft:
            shutil.copyfile(lines, draft)
        click.echo(f"Wrote {copy}: the held-out lines.")
