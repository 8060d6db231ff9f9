"""Reads files of n-gram counts into tables, with their words as the tokeniser would have them."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from forewrite_builder.formats.table_counts import SENTENCE_END, Table
from forewrite_builder.formats.table_layout import (
    SAMPLE_LINES,
    Layout,
    find_layout,
    split_cells,
    whole_number,
)
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.schema import MAX_COUNT, MAX_ORDER
from forewrite_models.text.tokens import BOUNDARY, PLACEHOLDERS, PUNCTUATION, UNKNOWN, chunk_tokens

MAX_ROW_LENGTH = 10_000
_SYMBOLS = {
    **{symbol: symbol for symbol in (BOUNDARY, SENTENCE_END, UNKNOWN, *PLACEHOLDERS, *PUNCTUATION)},
    "_start_": BOUNDARY,
    "_end_": SENTENCE_END,
}


class TableReader:
    """Gathers the rows of any number of files."""

    def __init__(self, divisor: int = 1) -> None:
        self.rows = 0
        self.too_long = 0
        self._divisor = divisor
        self._sum = 0  # of the present file's counts
        self._indexes: dict[str, int] = {}
        self._words = [array("i") for _ in range(MAX_ORDER)]
        self._counts = [array("q") for _ in range(MAX_ORDER)]

    def read(self, label: str, pieces: Iterable[str]) -> None:
        self._sum = 0
        lines = _lines(label, pieces)
        sample = list(islice(lines, SAMPLE_LINES))
        try:
            layout = find_layout(sample)
        except ValueError as error:
            raise ForewriteError(f"{label}: {error}") from None
        for number, cells in enumerate(split_cells(chain(sample, lines), layout.delimiter), 1):
            if cells and number > layout.skipped and tuple(cells) != layout.header:
                try:
                    self._add(cells, layout)
                except ValueError as error:
                    raise ForewriteError(f"{label}: line {number}: {error}") from None

    def written(self) -> list[str]:
        return [_token(text) for text in self._indexes]

    def tables(self) -> list[Table]:
        return [
            Table(np.array(words, np.int32).reshape(-1, order), np.array(counts, np.int64))
            for order, (words, counts) in enumerate(zip(self._words, self._counts, strict=True), 1)
        ]

    def _add(self, cells: list[str], layout: Layout) -> None:
        if len(cells) == 1:
            raise ValueError("it lacks an n-gram or a count")
        if layout.text is not None:
            if len(cells) > len(layout.header):
                raise ValueError("it has more columns than the header")
            cells += [""] * (len(layout.header) - len(cells))
        count, ngram = whole_number(cells[layout.count]), layout.ngram(cells)
        if count is None:
            raise ValueError(f"the count {cells[layout.count][:40]!r} is not a whole number")
        if not ngram:
            raise ValueError("it has a count but no n-gram")
        if count == self._sum and self.rows > 1 and ngram[-1].lower().rstrip(":") == "total":
            return  # a spreadsheet's last row
        self._sum += count
        count = (2 * count + self._divisor) // (2 * self._divisor)
        if count > MAX_COUNT:
            raise ValueError(f"the count is over the limit of {MAX_COUNT:,}; raise --divide")
        self.rows += 1
        if len(ngram) > MAX_ORDER:
            self.too_long += 1
            return
        indexes = self._indexes
        self._words[len(ngram) - 1].extend([indexes.setdefault(w, len(indexes)) for w in ngram])
        self._counts[len(ngram) - 1].append(count)


def _lines(label: str, pieces: Iterable[str]) -> Iterator[str]:
    unfinished = ""
    for piece in chain(pieces, ["\n"]):
        lines = (unfinished + piece).split("\n")
        if max(map(len, lines)) > MAX_ROW_LENGTH:
            raise ForewriteError(
                f"{label}: a line is longer than the limit of {MAX_ROW_LENGTH:,} characters"
            )
        unfinished = lines.pop()
        yield from lines


def _token(text: str) -> str:
    """UNKNOWN for what is not one token here, such as `well-known`, which is three."""
    if symbol := _SYMBOLS.get(text.lower()):
        return symbol
    tokens = chunk_tokens(text)
    # The tokeniser drops quotation marks, but here one may be what is left of a word: `'s`.
    is_clitic = text[0] in "'’" and text[-1].isalpha()
    return tokens[0] if len(tokens) == 1 and not is_clitic else UNKNOWN
