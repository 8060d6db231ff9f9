"""Reads one column of a table, a row at a time. Each cell is a text of its own."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from forewrite_models.reading import input_file
from forewrite_models.reading.input_file import Excerpt, InputFile, ReadOptions, Unreadable

TEXT_COLUMN = "text"

_HEADER_WITHIN = 20  # lines, since a title may stand above it
_EXCERPT_LENGTH = 1 << 18
_PARQUET_ROWS = 256
_NAMES_SHOWN = 8


def read_delimited(file: InputFile, options: ReadOptions) -> Iterator[Excerpt]:
    csv.field_size_limit(input_file.MAX_LINE_LENGTH)
    lines = file.lines(options.encoding)
    first_lines = list(islice(lines, _HEADER_WITHIN))
    delimiters = ",;\t|" if file.name.lower().endswith(".csv") else "\t,;|"
    wanted = options.column or TEXT_COLUMN
    delimiter, skipped, header = _find_header(first_lines, delimiters, wanted)
    column = find_column(header, wanted, file.label)
    rows = _rows(file, chain(first_lines[skipped:], lines), delimiter, len(header), skipped)
    return _excerpts(row[column] for row in rows if len(row) > column and row != header)


def read_json_lines(file: InputFile, options: ReadOptions) -> Iterator[Excerpt]:
    return _excerpts(_json_texts(file, options))


def read_parquet(file: InputFile, options: ReadOptions) -> Iterator[Excerpt]:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        table = parquet.ParquetFile(file.seekable(), buffer_size=_EXCERPT_LENGTH, pre_buffer=False)
        names = table.schema_arrow.names
        name = names[find_column(names, options.column or TEXT_COLUMN, file.label)]
        batches = table.iter_batches(_PARQUET_ROWS, columns=[name], use_threads=False)
        cells = chain.from_iterable(batch[0].to_pylist() for batch in batches)
        yield from _excerpts(_cell_text(cell, name, file) for cell in cells)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise file.unreadable("it is damaged, or not Parquet") from error


def find_column(names: Sequence[str], wanted: str, label: str, option: str = "--column") -> int:
    """By its name, whatever the case, or by its number from 1."""
    if (place := column_named(names, wanted)) is not None:
        return place
    if wanted.isdecimal() and 0 < int(wanted) <= len(names):
        return int(wanted) - 1
    raise _no_column(names, wanted, label, option)


def column_named(names: Sequence[str], wanted: str) -> int | None:
    folded = [name.strip().casefold() for name in names]
    wanted = wanted.strip().casefold()
    return folded.index(wanted) if wanted in folded and not wanted.isdecimal() else None


def split_row(line: str, delimiter: str) -> list[str]:
    """The cells of a row that is on one line. A quotation mark that pairs with none is text."""
    if '"' in line:
        try:
            return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            pass
    return line.split(delimiter)


def _no_column(names: Sequence[str], wanted: str, label: str, option: str) -> Unreadable:
    shown = ", ".join(repr(name.strip()[:20]) for name in names[:_NAMES_SHOWN])
    found = f" (it has {shown}{', ...' * (len(names) > _NAMES_SHOWN)})" * bool(shown)
    return Unreadable(label, f"it has no column {wanted!r}{found}; name one with {option}")


def _find_header(lines: Sequence[str], delimiters: str, wanted: str) -> tuple[str, int, list[str]]:
    """The delimiter, the lines before the first row, and the header or else the first row."""
    for number, line in enumerate(lines, start=1):
        for delimiter in delimiters:
            if column_named(header := split_row(line, delimiter), wanted) is not None:
                return delimiter, number, header
    used = (each for each in delimiters if any(len(split_row(line, each)) > 1 for line in lines))
    delimiter = next(used, delimiters[0])
    cells = max((split_row(line, delimiter) for line in lines), key=len, default=[])
    # A column that is asked for by number has no header, so no row may be taken for one.
    return delimiter, 0, [f"\n{cell}" for cell in cells] if wanted.isdecimal() else cells


def _rows(
    file: InputFile, lines: Iterator[str], delimiter: str, width: int, number: int
) -> Iterator[list[str]]:
    taken: list[str] = []  # the lines of the row being read

    def feed() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield f"{line}\n"

    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        try:
            if (row := next(reader, None)) is None:
                return
            fault = "has more cells than the header" if "".join(row[width:]).strip() else None
        except csv.Error as error:
            row, fault = [], f"is not CSV ({error})"
        # Most tab-separated corpora do not quote, so there a quotation mark may be text.
        is_run_together = len(taken) > 1 and all(line.count("\t") >= width - 1 for line in taken)
        if delimiter == "\t" and (not row or is_run_together):
            yield from (line.split("\t") for line in taken)
        elif fault and width == 1:
            yield from ([line] for line in taken)
        elif fault:
            raise file.unreadable(f"line {number + 1} {fault}; put its text in quotation marks")
        else:
            yield row
        number += len(taken)
        taken.clear()


def _json_texts(file: InputFile, options: ReadOptions) -> Iterator[str]:
    rows = _json_rows(file, options)
    first_rows = list(islice(rows, _HEADER_WITHIN))
    if names := list({name: None for row in first_rows for name in row}):
        name = names[find_column(names, options.column or TEXT_COLUMN, file.label)]
        yield from (_cell_text(row.get(name), name, file) for row in chain(first_rows, rows))


def _json_rows(file: InputFile, options: ReadOptions) -> Iterator[dict[str, object]]:
    for number, line in enumerate(file.lines(options.encoding), start=1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            advice = "; `jq -c '.[]'` turns a list into JSON Lines" * line.startswith("[")
            raise file.unreadable(f"line {number} is not one JSON object{advice}")
        yield row


def _cell_text(cell: object, column: str, file: InputFile) -> str:
    """A list of texts, such as a dialogue's turns, gives each as a paragraph."""
    if isinstance(cell, list) and all(isinstance(item, str) for item in cell):
        return "\n\n".join(cell)
    if cell is not None and not isinstance(cell, str):
        raise file.unreadable(f"its column {column!r} holds something other than text")
    return cell or ""


def _excerpts(cells: Iterable[str]) -> Iterator[Excerpt]:
    batch, length = [], 0
    for cell in cells:
        batch.append(f"{cell}\n\n")
        if (length := length + len(cell) + 2) >= _EXCERPT_LENGTH:
            yield _joined(batch)
            batch, length = [], 0
    yield _joined(batch)


def _joined(cells: list[str]) -> Excerpt:
    return Excerpt("".join(cells).replace("\r\n", "\n").replace("\r", "\n"))
