"""Lays out an evaluation's rows as tables of plain text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.filesize import decimal
from rich.table import Column, Table

from forewrite_builder.wording import printable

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
    for way, title in ("ghost", "Typed with ghost text"), ("revising", "Revised with ghost text"):
        if any(row[f"{way}_saved"] is not None for row in rows):
            yield title
            yield from _table(rows, _ghost_columns(way))
            yield ""
    yield "The model alone, on all of the text"
    yield from _table([row for row in rows if row["words"]], _ALONE)


def _table(rows: Sequence[Mapping[str, Any]], columns: Mapping[str, str]) -> Iterator[str]:
    labels = ["model", "smoothing", "source"]
    if len({row["smoothing"] for row in rows}) == 1:
        labels.remove("smoothing")
    figures = (Column(name, justify="right") for name in columns)
    table = Table(*labels, *figures, box=None, pad_edge=False)
    for row in rows:
        names = [printable(row[label] or "(all)") for label in labels]
        table.add_row(*names, *(_cell(layout, row) for layout in columns.values()))
    # So wide that nothing is ever cut or wrapped.
    console = Console(width=10_000, markup=False, emoji=False)
    for line in console.render_lines(table, pad=False):
        yield "".join(segment.text for segment in line)


def _ghost_columns(way: str) -> dict[str, str]:
    names = ("saved", "worth", "right", "wrong", "whole", "flicker")
    return {name: f"{{{way}_{name}:.1f}}{'%' * (name != 'wrong')}" for name in names}


def _cell(layout: str, row: Mapping[str, Any]) -> str:
    try:
        return layout.format_map(row)
    except TypeError:  # the figure is None
        return "-"
