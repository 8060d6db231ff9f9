"""`forewrite learn`: teaches the personal model from the writer's own files."""

import codecs
from pathlib import Path

import click

from forewrite_builder.cli import options

EXAMPLES = """\b
Examples:
  forewrite learn ~/notes essay.md
  forewrite learn ~/blog --exclude 'guest-posts/'
  forewrite learn ~/Briefe --model german.db
  forewrite learn --forget ~/old-notes
"""


def _check_encoding(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except LookupError as error:
        raise click.BadParameter(f"there is no encoding {name!r}") from error


@click.command("learn", epilog=EXAMPLES)
@options.files_argument("paths", "PATH...", required=True)
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="PATH",
    help="A word used only once is learned only if such a model knows it.  [default: shipped]",
)
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Skip these, as in .gitignore.")
@click.option("--encoding", default="utf-8", show_default=True, callback=_check_encoding)
@click.option("--column", metavar="NAME|N", help="A table's column of text.  [default: text]")
@click.option("--forget", is_flag=True, help="Erase what was learned from these instead.")
def command(
    paths: tuple[Path, ...],
    models: tuple[str, ...],
    exclude: tuple[str, ...],
    encoding: str,
    column: str | None,
    forget: bool,
) -> None:
    """Learn words and phrases from your own writing.

    Their prose is stored on this machine and feeds suggestions in every editor and workspace.
    Learning a file or a folder again replaces what it taught before.
    """
    from rich.console import Console
    from rich.progress import Progress

    from forewrite_builder.cli.summary import skipped_summary
    from forewrite_models.ngrams.reader import locate
    from forewrite_models.personal.learning import forget_paths, learn_paths
    from forewrite_models.reading import ReadOptions

    if forget:
        click.echo(forget_paths(paths, lambda note: click.echo(note, err=True)))
        return
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Learning", total=None)
        outcome = learn_paths(
            paths,
            [locate(name) for name in models],
            lambda done, total: bar.update(task, completed=done, total=total),
            exclude,
            ReadOptions(encoding, column),
        )
    for note in (*skipped_summary(outcome.skipped), *outcome.notes):
        click.echo(note, err=True)
    click.echo(str(outcome))
