"""`forewrite build`: text in, a model out."""

import time
from pathlib import Path
from typing import Any

import click

from forewrite_builder.cli import options

EXAMPLES = """\b
Examples:
  forewrite build notes/ mail.txt.gz -o mine.db
  forewrite build novel.txt --wrapped --order 4 -o novel.db
  forewrite build blogs.txt news.txt --holdout 0.1 --max-size 20MB -o small.db
  forewrite build blogs.txt news.txt --per-source -o models/
  forewrite build --recipe english.toml -o english.db
  xzcat huge.xz | forewrite build - --memory 1G -o huge.db
"""


@click.command("build", epilog=EXAMPLES)
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(path_type=Path),
    metavar="MODEL",
    help="The model to write; with --per-source, a folder.",
)
@options.input_options
@options.counting_options
@click.option("--per-source", is_flag=True, help="Write a model for each input, named after it.")
@options.cleaning_options
@options.resource_options
def command(output: Path, **given: Any) -> None:
    """Build a model from text.

    An INPUT is a file, a folder, or - for standard input. Files may be plain or marked-up text,
    mail, Word, EPUB, HTML, notebooks or tables, and packed. Of a folder, what is hidden,
    git-ignored or secret is skipped. In plain text a line break ends a sentence. An interrupted
    build keeps the old model, and resumes when run again.
    """
    from rich.filesize import decimal

    from forewrite_builder.building import build
    from forewrite_builder.cli.recipe import recipe_from
    from forewrite_builder.cli.summary import reading_summary
    from forewrite_builder.settings import Resources
    from forewrite_builder.tasks.progress import terminal_progress
    from forewrite_builder.wording import amount, by_order

    started = time.monotonic()
    recipe = recipe_from(given)
    with terminal_progress() as progress:
        built = build(recipe, output, options.settings_from(Resources, given), progress)
    if built.resumed_tasks:
        click.echo(f"Resumed, with {amount(built.resumed_tasks, 'task')} already done.")
    click.echo("\n".join(reading_summary(built.texts)))
    for model in built.models:
        size = decimal(model.path.stat().st_size)
        click.echo(f"Wrote {model.path} ({size}): {by_order(model.ngrams)}.")
        if model.held_out:
            click.echo(f"Wrote {model.held_out}: the held-out lines.")
    click.echo(f"Took {time.monotonic() - started:.1f} s.")
