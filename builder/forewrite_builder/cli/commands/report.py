"""`forewrite report`: what is in a corpus, as a page or as JSON."""

import json
from pathlib import Path
from typing import Any

import click

from forewrite_builder.cli import options
from forewrite_builder.cli.borrowed_options import borrow

EXAMPLES = """\b
Examples:
  forewrite report blogs.txt news.txt tweets.txt -o report.html
  forewrite report tweets.txt --drop-duplicates --line-length 20: -o cleaned.html
  forewrite report notes/ --json
"""


@borrow("order", "language")
@click.command("report", epilog=EXAMPLES)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="The page to write.",
)
@click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Print the figures as JSON, or write them to an output that ends in .json.",
)
@click.option(
    "--top",
    type=click.IntRange(1, 10_000),
    default=15,
    show_default=True,
    metavar="N",
    help="How many of the commonest n-grams of each order to list.",
)
@options.input_options
@options.cleaning_options
@options.resource_options
def command(output: Path | None, as_json: bool, top: int, **given: Any) -> None:
    """Describe a corpus on one self-contained page, for each INPUT and in total.

    It reads and cleans exactly as build does, so the page shows what a model would be made of.
    """
    from forewrite_builder.cli.recipe import recipe_from
    from forewrite_builder.cli.summary import omissions, reading_summary
    from forewrite_builder.outputs import REPORT, check_target, whole_file
    from forewrite_builder.pipeline import open_pipeline
    from forewrite_builder.read.inputs import files_on_disk
    from forewrite_builder.report.figures import report_figures
    from forewrite_builder.report.gathering import MAX_SOURCES, take_census
    from forewrite_builder.report.page import render_page
    from forewrite_builder.settings import Resources
    from forewrite_builder.tasks.progress import terminal_progress

    if output is None and not as_json:
        raise click.UsageError("name the page with -o, or ask for --json")
    recipe = recipe_from(given)
    if len(recipe.sources) > MAX_SOURCES:
        raise click.UsageError(f"a report takes up to {MAX_SOURCES} inputs; name their folder")
    if output:
        check_target(output, REPORT, files_on_disk(recipe.sources))
    resources = options.settings_from(Resources, given)
    with terminal_progress() as progress, open_pipeline(resources, progress=progress) as pipeline:
        texts = pipeline.clean(recipe.sources)
        figures = report_figures(texts, take_census(pipeline, texts, recipe.counting.order, top))

    as_text = json.dumps(figures) + "\n"
    holds_json = output is not None and (
        output.suffix.lower() == ".json" or (as_json and output == Path("-"))
    )
    if output:
        with whole_file(output) as file:
            file.write((as_text if holds_json else render_page(figures)).encode())
        click.echo("\n".join([*reading_summary(texts), f"Wrote {output}."]), err=True)
    else:
        for line in omissions(texts):
            click.echo(line, err=True)
    if as_json and not holds_json:
        click.echo(as_text, nl=False)
