"""`forewrite clean`: the text that a build would count, as files."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from forewrite_builder.cli import options
from forewrite_builder.cli.borrowed_options import borrow

EXAMPLES = """\b
Examples:
  forewrite clean tweets.txt --drop-duplicates --line-length 20: -o cleaned/
  forewrite clean blogs.txt news.txt --holdout 0.1 --seed 7 -o split/
  forewrite clean novel.txt --wrapped --tokens --profanity none | lmplz -o 5 > novel.arpa
"""


@borrow("language")
@click.command("clean", epilog=EXAMPLES)
@click.option(
    "--output",
    "-o",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Where to write the files.  [default: print the text]",
)
@click.option("--tokens", is_flag=True, help="Write lower-case tokens, one sentence a line.")
@options.input_options
@options.cleaning_options
@options.resource_options
def command(output: Path | None, tokens: bool, **given: Any) -> None:
    """Write the cleaned text, and its training and held-out parts.

    Each INPUT becomes NAME.txt or, with --holdout, NAME.train.txt and NAME.held-out.txt.
    A removed word is written as <unk>, which build reads as a gap.
    """
    from forewrite_builder.cleaned_text import check_targets, cleaned_files, save_all
    from forewrite_builder.cli.recipe import recipe_from
    from forewrite_builder.cli.summary import omissions, reading_summary
    from forewrite_builder.pipeline import open_pipeline
    from forewrite_builder.settings import Resources
    from forewrite_builder.tasks.progress import terminal_progress

    sources = recipe_from(given).sources
    if output is None and any(source.cleaning.holdout for source in sources):
        raise click.UsageError("--holdout makes two files of each input; name a folder with -o")
    if output:
        check_targets(sources, output)
    resources = options.settings_from(Resources, given)
    with (
        ExitStack() as display,
        open_pipeline(resources, progress=display.enter_context(terminal_progress())) as pipeline,
    ):
        texts = pipeline.clean(sources)
        files = cleaned_files(pipeline, texts, tokens)
        display.close()
        if output is None:
            for pieces in files.values():
                sys.stdout.buffer.writelines(piece.read_bytes() for piece in pieces)
            for line in omissions(texts):
                click.echo(line, err=True)
            return
        save_all(files, output)
    click.echo("\n".join(reading_summary(texts)))
    for name in files:
        click.echo(f"Wrote {output / name}.")
