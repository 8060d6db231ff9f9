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


@borrow("encoding", "profanity", "list_column")
@click.command("import", epilog=EXAMPLES)
@options.files_argument("tables", "TABLE...", required=True)
@model_output
@click.option(
    "--divide",
    type=click.IntRange(min=1),
    default=1,
    metavar="N",
    help="Divide every count by N, for counts too large to store.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME|N",
    help="The column of the n-gram. Repeat it for one word in each.",
)
@click.option("--count-column", metavar="NAME|N", help="The column of the count.")
def command(
    tables: tuple[Path, ...],
    output: Path,
    divide: int,
    columns: tuple[str, ...],
    count_column: str | None,
    **given: Any,
) -> None:
    """Make a model from tables of n-gram counts.

    A line holds an n-gram and its count, either way round, between tabs, commas, semicolons or
    spaces. A header is optional. The tables may be pruned, and need not list shorter n-grams.
    ARPA files are refused: they hold probabilities, from which counts cannot be got back.
    """
    from forewrite_builder.clean.word_filter import load_filter, store_filter
    from forewrite_builder.cli.derived_models import check_words, wrote
    from forewrite_builder.formats.table_counts import counts_from_tables, unusable_rows
    from forewrite_builder.formats.table_layout import NamedColumns
    from forewrite_builder.formats.table_reading import TableReader
    from forewrite_builder.outputs import MODEL, check_target
    from forewrite_builder.read.inputs import open_file
    from forewrite_builder.settings import Cleaning
    from forewrite_builder.tasks.work import work_folder
    from forewrite_builder.wording import amount
    from forewrite_models.ngrams.writer import write_model

    cleaning = options.settings_from(Cleaning, given)
    check_target(output, MODEL, [*tables, *cleaning.word_lists])
    notes: list[str] = []
    with work_folder(None, None) as work:
        word_filter = load_filter(store_filter(cleaning, work, notes))
    reader = TableReader(divide, NamedColumns(columns, count_column))
    for path in tables:
        with open_file(path) as file:
            reader.read(file, cleaning.encoding)

    def keep(word: str) -> bool:
        return word_filter.apply(word)[0] == (word,)

    written, rows = reader.written(), reader.tables()
    step = f"imported from {', '.join(path.name for path in tables)}"
    step += f", with counts divided by {divide}" * (divide > 1)
    counts = counts_from_tables(written, rows, keep)
    check_words(counts.vocabulary)
    write_model(counts, output, {"steps": [step]})
    click.echo("\n".join([f"Read {amount(reader.rows, 'row')}.", *notes]))
    if left_out := reader.left_out + unusable_rows(written, rows, keep):
        click.echo(
            f"Left out {amount(left_out, 'row')}: too long, across a sentence's end, counted 0,"
            " or with profanity or something that is no word."
        )
    click.echo(wrote(output))
