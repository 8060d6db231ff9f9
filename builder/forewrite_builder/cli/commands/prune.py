"""`forewrite prune`: a smaller model from a larger one."""

from pathlib import Path

import click

from forewrite_builder.cli.borrowed_options import borrow, model_output
from forewrite_builder.cli.options import MIN_COUNTS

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
def command(
    model: str,
    output: Path,
    min_count: tuple[int, ...] | None,
    max_words: int | None,
    max_size: int | None,
) -> None:
    """Make a model smaller, without its text. "english" names the shipped model."""
    import shutil

    from forewrite_builder.clean.held_out import held_out_path
    from forewrite_builder.cli.derived_models import load, save, sizes
    from forewrite_builder.operations.prune_to_size import prune_to_size
    from forewrite_builder.operations.pruning import prune_counts
    from forewrite_builder.outputs import HELD_OUT_LINES, MODEL, check_target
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
    larger = load(model)
    asked = " ".join(f"--{name} {value}" for name, value in limits.items() if value)
    build = larger.build | {"steps": [*larger.listed("steps"), f"pruned with {asked}"]}
    counts = prune_counts(larger.counts, min_count or (1,), max_words)
    if max_size:
        counts = prune_to_size(counts, max_size, build)
    click.echo(f"Read {larger.path}: {sizes(larger.counts)} n-grams.")
    click.echo(save(counts, output, build))
    if "held_out" in build and lines.exists():
        with draft_of(copy) as draft:
            shutil.copyfile(lines, draft)
        click.echo(f"Wrote {copy}: the held-out lines.")
