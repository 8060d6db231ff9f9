"""`forewrite import`: tables of n-gram counts in, a model out."""

from pathlib import Path
from typing import Any

import click

from forewrite_builder.cli import options
from forewrite_builder.cli.borrowed_options import borrow, model_output

EXAMPLES = """\b
Examples:
  forewrite import counts.tsv -o mine.db
  forewrite import unigrams.csv bigrams.csv trigrams.csv.gz -o mine.db
  forewrite import web-bigrams.txt --divide 10000 -o web.db
"""


@borrow("encoding", "profanity")
@click.command("import", epilog=EXAMPLES)
@click.argument(
    "tables",
    metavar="TABLE...",
    nargs=-1,
    required=True,
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
)
@model_output
@click.option(
    "--divide",
    type=click.IntRange(min=1),
    default=1,
    metavar="N",
    help="Divide every count by N, for counts too large to store.",
)
def command(tables: tuple[Path, ...], output: Path, divide: int, **given: Any) -> None:
    """Make a model from tables of n-gram counts.

    A line holds an n-gram and its count, either way round, between tabs, commas, semicolons or
    spaces. A header is optional. The tables may be pruned, and need not list shorter n-grams.
    ARPA files are refused: they hold probabilities, from which counts cannot be got back.
    """
    from forewrite_builder.building import check_target
    from forewrite_builder.clean.word_filter import load_rules, store_rules
    from forewrite_builder.cli.derived_models import save
    from forewrite_builder.cli.summary import amount
    from forewrite_builder.formats.table_counts import counts_from_tables, unusable_rows
    from forewrite_builder.formats.table_reading import TableReader
    from forewrite_builder.read.inputs import documents
    from forewrite_builder.settings import Cleaning
    from forewrite_builder.tasks.work import work_folder
    from forewrite_models.errors import ForewriteError

    check_target(output)
    cleaning = options.settings_from(Cleaning, given)
    with work_folder(None, None) as work:
        rules = load_rules(store_rules(cleaning, work))
    reader = TableReader(divide)
    for path in tables:
        if path.suffix.lower() == ".zip":
            raise ForewriteError(f"{path} is an archive; unpack it, and name the tables")
        for document in documents(path, []):
            reader.read(document.label, document.text(cleaning.encoding))

    def keep(word: str) -> bool:
        return rules.apply(word)[0] == (word,)

    written, rows = reader.written(), reader.tables()
    step = f"imported from {', '.join(path.name for path in tables)}"
    step += f", with counts divided by {divide}" * (divide > 1)
    saved = save(counts_from_tables(written, rows, keep), output, {"steps": [step]})
    click.echo(f"Read {amount(reader.rows, 'row')}.")
    if left_out := reader.too_long + unusable_rows(written, rows, keep):
        click.echo(
            f"Left out {amount(left_out, 'row')}: too long, across a sentence's end, counted 0,"
            " or with profanity or something that is not one word."
        )
    click.echo(saved)
