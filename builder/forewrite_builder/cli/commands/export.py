"""`forewrite export`: a model as ARPA or as a table of counts."""

from pathlib import Path

import click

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
def command(model: str, output: Path, kind: str | None, words_only: bool, top: int | None) -> None:
    """Write a model as text, for KenLM and other tools. "english" names the shipped model."""
    import gzip

    from forewrite_builder.cli.derived_models import load, sizes
    from forewrite_builder.formats.exporting import arpa_text, csv_text, tsv_text
    from forewrite_builder.outputs import EXPORT, check_target, whole_file
    from forewrite_models.ngrams.reader import locate

    kind = kind or output.name.lower().removesuffix(".gz").rpartition(".")[2]
    if output == Path("-") and kind == "-" and (words_only or top):
        kind = "csv"
    if kind not in ("arpa", "tsv", "csv"):
        raise click.UsageError("give --format, or an output that ends in .arpa, .tsv or .csv")
    if (words_only or top) and kind != "csv":
        raise click.UsageError("--words-only and --top are for CSV")
    check_target(output, EXPORT, [locate(model)])
    loaded = load(model)
    if kind == "csv":
        pieces = csv_text(loaded.counts, top, words_only)
    else:
        pieces = (arpa_text if kind == "arpa" else tsv_text)(loaded.counts)
    if output.suffix.lower() == ".gz":
        pieces = (gzip.compress(piece, compresslevel=4, mtime=0) for piece in pieces)
    with whole_file(output) as file:
        file.writelines(pieces)
    if output != Path("-"):
        click.echo(f"Wrote {output}, from {sizes(loaded.counts)} n-grams.", err=True)
