"""`forewrite export`: a model as ARPA or as a table of counts."""

from pathlib import Path
from typing import Any

import click

from forewrite_builder.cli.options import resource_options

EXAMPLES = """\b
Examples:
  forewrite export mine.db -o mine.arpa
  forewrite export mine.db -o counts.tsv.gz
  forewrite export mine.db --words-only --top 1000 -o commonest.csv
  forewrite export english --format tsv | grep -i '^as soon'
"""


@click.command("export", epilog=EXAMPLES)
@click.argument("model")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="-",
    help="The file to write; .gz packs it.  [default: standard output]",
)
@click.option(
    "--format",
    "kind",
    type=click.Choice(["arpa", "tsv", "csv"], case_sensitive=False),
    help="Kneser-Ney probabilities, counts, or counts by frequency.  [default: by the file's name]",
)
@click.option("--words-only", is_flag=True, help="CSV: no punctuation, numbers or sentence edges.")
@click.option(
    "--top", type=click.IntRange(min=1), metavar="N", help="CSV: the N commonest of each order."
)
@resource_options
def command(
    model: str, output: Path, kind: Any, words_only: bool, top: int | None, **given: Any
) -> None:
    """Write a model as text, for KenLM and other tools. "english" names the shipped model."""
    import gzip

    from forewrite_builder.cli.derived_models import working_on
    from forewrite_builder.formats.exporting import exported
    from forewrite_builder.formats.listing import Listing
    from forewrite_builder.operations.loading import load_pieces
    from forewrite_builder.outputs import EXPORT, check_target, whole_file
    from forewrite_builder.wording import by_order
    from forewrite_models.ngrams.reader import locate

    kind = kind or output.name.lower().removesuffix(".gz").rpartition(".")[2]
    if output == Path("-") and kind == "-" and (words_only or top):
        kind = "csv"
    if kind not in ("arpa", "tsv", "csv"):
        raise click.UsageError("give --format, or an output that ends in .arpa, .tsv or .csv")
    if (words_only or top) and kind != "csv":
        raise click.UsageError("--words-only and --top are for CSV")
    check_target(output, EXPORT, [locate(model)])
    is_printed = output == Path("-")
    with working_on([model], given, shows_progress=not is_printed) as (pipeline, [opened]):
        parts = exported(pipeline, load_pieces(pipeline, opened), Listing(kind, words_only, top))
        if output.suffix.lower() == ".gz":
            parts = (gzip.compress(part, compresslevel=4, mtime=0) for part in parts)
        with whole_file(output) as file:
            file.writelines(parts)
    if not is_printed:
        click.echo(f"Wrote {output}, from {by_order(opened.ngrams)}.", err=True)
