"""`forewrite export`: a model as ARPA or as a table of counts."""

from pathlib import Path

import click

EXAMPLES = """\b
Examples:
  forewrite export mine.db -o mine.arpa
  forewrite export mine.db -o counts.tsv.gz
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
    type=click.Choice(["arpa", "tsv"], case_sensitive=False),
    help="Kneser-Ney probabilities, or counts.  [default: by the file's name]",
)
def command(model: str, output: Path, kind: str | None) -> None:
    """Write a model as text, for KenLM and other tools. "english" names the shipped model."""
    import gzip

    from forewrite_builder.cli.derived_models import load, sizes
    from forewrite_builder.cli.output import refuse_overwriting, whole_file
    from forewrite_builder.formats.exporting import arpa_text, tsv_text

    kind = kind or output.name.lower().removesuffix(".gz").rpartition(".")[2]
    if kind not in ("arpa", "tsv"):
        raise click.UsageError("give --format, or an output that ends in .arpa or .tsv")
    loaded = load(model)
    refuse_overwriting(output, [loaded.path])
    pieces = (arpa_text if kind == "arpa" else tsv_text)(loaded.counts)
    if output.suffix.lower() == ".gz":
        pieces = (gzip.compress(piece, compresslevel=4, mtime=0) for piece in pieces)
    with whole_file(output) as file:
        file.writelines(pieces)
    if output != Path("-"):
        click.echo(f"Wrote {output}: {sizes(loaded.counts)} n-grams.", err=True)
