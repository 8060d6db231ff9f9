"""Works out from its first lines how a table of n-gram counts is laid out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from forewrite_models.reading.tables import column_named, split_row

SAMPLE_LINES = 200
_SPACES = " "
_DELIMITERS = ("\t", ",", ";", "|", _SPACES)
# The likeliest first: in the `ngrams` view, `n` is the order and not the count.
_COUNT_NAMES = ("count", "counts", "frequency", "freq", "occurrences", "total", "n")
_TEXT_NAME = re.compile(
    r"(\d|n|uni|bi|tri)?grams?|context|prefix|history|(next|last)?words?\d?|w\d|tokens?\d?"
    r"|terms?|phrases?|features?|text|prediction"
)
_NUMBER = re.compile(r"[-+(]?[\d.,'’\s]*\d([eE][-+]?\d+)?[%)]?")
_GROUPED = re.compile(r"\d{1,3}([,'’\s])\d{3}(\1\d{3}){0,4}")
_WHOLE = re.compile(r"\+?(\d{1,18})([.,]00?)?")
_SCIENTIFIC = re.compile(r"\d(\.\d{1,17})?[eE]\+?0?1?\d")


_PART_OF_SPEECH = re.compile(
    r"(?i:noun|verb|adj\w*|adv\w*|det\w*|pron\w*|prep\w*|adp|[cs]?conj\w*|art\w*|aux\w*|num\w*"
    r"|part\w*|int\w*|propn|punct)|[A-Z][A-Z\d$+_-]*|\W+"
)


@dataclass(frozen=True)
class NamedColumns:
    """By name, or by number from 1. What is not named is worked out."""

    ngram: tuple[str, ...] = ()
    count: str | None = None


@dataclass(frozen=True)
class Layout:
    delimiter: str
    count: int  # its column; -1 for the last
    text: tuple[int, ...] | None = None  # None: all the other columns
    header: tuple[str, ...] = ()
    skipped: int = 0  # lines before the first row
    is_underscored: bool = False  # `of_the`, as quanteda writes a bigram

    def ngram(self, cells: Sequence[str]) -> list[str]:
        if self.text is None:
            text = " ".join(cells[:-1] if self.count else cells[1:])
        else:
            text = " ".join([cells[column] for column in self.text])
        return (text.replace("_", " ") if self.is_underscored else text).split()


def split_cells(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """One row for each line, without empty cells at its end. A comment is an empty row."""
    for line in lines:
        cells = line.split() if delimiter == _SPACES else split_row(line, delimiter)
        while cells and not cells[-1].strip():
            cells.pop()
        yield [] if line.startswith("# ") else cells


def whole_number(cell: str) -> int | None:
    """Also as spreadsheets and R write one. `1.000` could be one or a thousand, so it is not."""
    cell = cell.strip()
    if match := _WHOLE.fullmatch(cell):
        return int(match[1])
    if match := _GROUPED.fullmatch(cell):
        return int(cell.replace(match[1], ""))
    if _SCIENTIFIC.fullmatch(cell) and float(cell).is_integer():
        return int(float(cell))
    return None


def find_layout(lines: Sequence[str], columns: NamedColumns) -> Layout:
    """Raises ValueError, with the cause, if the lines are no such table."""
    if any(line.strip() == "\\data\\" for line in lines):
        raise ValueError(
            "it is an ARPA model, which holds probabilities; counts cannot be got back from them"
        )
    tables = {delimiter: list(split_cells(lines, delimiter)) for delimiter in _DELIMITERS}
    if columns.ngram or columns.count:
        layout = _as_named(tables, columns)
    else:
        headed = (_by_header(delimiter, rows) for delimiter, rows in tables.items())
        layout = next(filter(None, headed), None) or _by_numbers(tables)
    rows = [row for row in tables[layout.delimiter][layout.skipped :] if row]
    ngrams = [layout.ngram(row) for row in rows if len(row) > max(layout.text or [0])]
    is_joined = ["_" in ngram[0].strip("_") for ngram in ngrams if len(ngram) == 1]
    return replace(layout, is_underscored=2 * sum(is_joined) > len(ngrams) == len(is_joined))


def _as_named(tables: dict[str, list[list[str]]], columns: NamedColumns) -> Layout:
    """The first row that has all the columns is the header, unless its count is a number."""
    for delimiter, rows in tables.items():
        for number, row in enumerate(rows):
            text = [_place(row, name) for name in columns.ngram] or _text_columns(row)
            count = _place(row, columns.count) if columns.count else _count_column(row)
            numbers = [at for at, cell in enumerate(row) if _is_number(cell) and at not in text]
            if not columns.count and count is None and len(numbers) == 1:
                [count] = numbers
            if not text and count is not None:
                text = [at for at in range(len(row)) if at != count and at not in numbers]
                text = text if len(text) == 1 else []
            if count is not None and text and None not in text:
                header = () if _is_number(row[count]) else tuple(row)
                places = tuple(place for place in text if place is not None)
                return Layout(delimiter, count, places, header, number + bool(header))
    raise ValueError("its columns are not found; name both, with --column and --count-column")


def _place(row: Sequence[str], name: str) -> int | None:
    if name.isdecimal():
        return int(name) - 1 if 0 < int(name) <= len(row) > 1 else None
    return column_named(row, name)


def _bare_names(row: Sequence[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", cell.lower()) for cell in row]


def _count_column(row: Sequence[str]) -> int | None:
    names = _bare_names(row)
    return next((names.index(name) for name in _COUNT_NAMES if name in names), None)


def _text_columns(row: Sequence[str]) -> list[int]:
    return [at for at, name in enumerate(_bare_names(row)) if _TEXT_NAME.fullmatch(name)]


def _by_header(delimiter: str, rows: Sequence[list[str]]) -> Layout | None:
    for number, row in enumerate(rows):
        if row and _is_number(row[-1]) and len(row) > 1 and delimiter == _SPACES:
            return None
        count, text = _count_column(row), tuple(_text_columns(row))
        if count is None or len(row) < 2 or any(map(_is_number, row)):
            continue
        if delimiter == _SPACES:  # an n-gram spreads over any number of cells
            if text and count in (0, len(row) - 1) and len(text) == len(row) - 1:
                return Layout(delimiter, -1 if count else 0, None, tuple(row), number + 1)
        elif text or len(row) == 2:
            return Layout(delimiter, count, text or (1 - count,), tuple(row), number + 1)
    return None


def _by_numbers(tables: dict[str, list[list[str]]]) -> Layout:
    """The delimiter and the end of the row that give the most counts; of equals, the earlier."""

    def counts(layout: Layout) -> int:
        rows = tables[layout.delimiter]
        return sum(len(row) > 1 and _is_number(row[layout.count]) for row in rows)

    def merit(layout: Layout) -> float:
        # Spaces would also split a table of tabs, and hide a cell such as `about 12`.
        return counts(layout) * (0.5 if layout.delimiter == _SPACES else 1)

    layout = max((Layout(each, end) for each in _DELIMITERS for end in (-1, 0)), key=merit)
    rows = [row for row in tables[layout.delimiter] if row]
    if 2 * counts(layout) < len(rows) or not rows:
        raise ValueError("it is not a table with an n-gram and its count on each line")
    others = (-2, 0) if layout.count else (1, -1)
    if any(all(len(row) > 1 and _is_number(row[at]) for row in rows[-50:]) for at in others):
        raise ValueError("several columns hold numbers; name them with --column and --count-column")
    cells = [row[:-1] if layout.count else row[1:] for row in rows]
    tags = [all(map(_PART_OF_SPEECH.fullmatch, column)) for column in zip(*cells, strict=False)]
    if any(tags[1:]) and not tags[0] and any(str.isalpha(row[-1][:1]) for row in cells):
        raise ValueError("a column may hold parts of speech; name the words' with --column")
    return layout


def _is_number(cell: str) -> bool:
    return len(cell) < 40 and _NUMBER.fullmatch(cell.strip()) is not None
