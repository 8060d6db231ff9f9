"""Lays out an evaluation's rows as two tables of plain text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.cells import cell_len
from rich.filesize import decimal

_TYPED = {
    "words": "{typed_words:,}",
    **{f"top-{k}": f"{{top{k}:.1f}}%" for k in (1, 3, 5)},
    **{f"saved@{k}": f"{{saved{k}:.1f}}%" for k in (1, 3, 5)},
    "ms/key": "{median_ms:.2f}",
}
_ALONE = {
    "words": "{words:,}",
    **{f"top-{k}": f"{{alone_top{k}:.1f}}%" for k in (1, 3, 5)},
    "perplexity": "{perplexity:,.1f}",
    "unknown": "{unknown:.1f}%",
    "size": "{size}",
}


def tables(rows: Sequence[Mapping[str, Any]], seed: int) -> Iterator[str]:
    rows = [{**row, "size": decimal(row["model_bytes"])} for row in rows]
    if any(row["typed_words"] for row in rows):
        is_sample = any(row["is_sample"] for row in rows)
        yield "Typed through the editors' predictor" + f" (a sample, seed {seed})" * is_sample
        yield from _table(rows, _TYPED)
        yield ""
    yield "The model alone, on all of the text"
    yield from _table([row for row in rows if row["words"]], _ALONE)


def _table(rows: Sequence[Mapping[str, Any]], columns: Mapping[str, str]) -> Iterator[str]:
    labels = ["model", "smoothing", "source"]
    if len({row["smoothing"] for row in rows}) == 1:
        labels.remove("smoothing")
    lines = [[*labels, *columns]]
    for row in rows:
        names = [printable(row[label] or "(all)") for label in labels]
        lines.append([*names, *(_cell(layout, row) for layout in columns.values())])
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for width, cell in zip(widths, line, strict=True)]
        yield "  ".join(
            cell + gap if at < len(labels) else gap + cell
            for at, (cell, gap) in enumerate(zip(line, gaps, strict=True))
        )


def _cell(layout: str, row: Mapping[str, Any]) -> str:
    try:
        return layout.format_map(row)
    except TypeError:  # the figure is None
        return "-"


def printable(name: str) -> str:
    """A stranger's model must not send control characters to the terminal."""
    return name if name.isprintable() else ascii(name)
