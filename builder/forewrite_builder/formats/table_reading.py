"""Reads files of n-gram counts into tables, with their words as the tokeniser would have them."""

from array import array
from itertools import chain, islice

import numpy as np

from forewrite_builder.formats.table_counts import NO_WORD, SENTENCE_END, Table
from forewrite_builder.formats.table_layout import (
    SAMPLE_LINES,
    Layout,
    NamedColumns,
    find_layout,
    split_cells,
    whole_number,
)
from forewrite_models.ngrams.schema import MAX_COUNT, MAX_ORDER
from forewrite_models.reading.formats import refuse_unread
from forewrite_models.reading.input_file import InputFile
from forewrite_models.text.tokens import (
    BOUNDARY,
    PLACEHOLDERS,
    PUNCTUATION,
    UNKNOWN,
    chunk_tokens,
    is_word,
)

MAX_ROW_LENGTH = 10_000
_SYMBOLS = {
    **{symbol: symbol for symbol in (BOUNDARY, SENTENCE_END, UNKNOWN, *PLACEHOLDERS, *PUNCTUATION)},
    "_start_": BOUNDARY,
    "_end_": SENTENCE_END,
}


class TableReader:
    """Gathers the rows of any number of files."""

    def __init__(self, divisor: int = 1, columns: NamedColumns | None = None) -> None:
        self.rows = 0
        self.left_out = 0  # for their length
        self._columns = columns or NamedColumns()
        self._tokens: dict[str, list[int]] = {}  # by a table's word, as indexes
        self._divisor = divisor
        self._sum = 0  # of the present file's counts
        self._indexes: dict[str, int] = {}
        self._words = [array("i") for _ in range(MAX_ORDER)]
        self._counts = [array("q") for _ in range(MAX_ORDER)]

    def read(self, file: InputFile, encoding: str) -> None:
        self._sum = 0
        refuse_unread(file)
        lines = file.lines(encoding, MAX_ROW_LENGTH)
        sample = list(islice(lines, SAMPLE_LINES))
        try:
            layout = find_layout(sample, self._columns)
        except ValueError as error:
            raise file.unreadable(str(error)) from None
        for number, cells in enumerate(split_cells(chain(sample, lines), layout.delimiter), 1):
            if cells and number > layout.skipped and tuple(cells) != layout.header:
                try:
                    self._add(cells, layout)
                except ValueError as error:
                    raise file.unreadable(f"line {number}: {error}") from None

    def written(self) -> list[str]:
        return list(self._indexes)

    def tables(self) -> list[Table]:
        return [
            Table(np.array(words, np.int32).reshape(-1, order), np.array(counts, np.int64))
            for order, (words, counts) in enumerate(zip(self._words, self._counts, strict=True), 1)
        ]

    def _add(self, cells: list[str], layout: Layout) -> None:
        if len(cells) == 1:
            raise ValueError("it lacks an n-gram or a count")
        if layout.text is not None:
            if layout.header and len(cells) > len(layout.header):
                raise ValueError("it has more columns than the header")
            cells += [""] * (max(layout.count, *layout.text) + 1 - len(cells))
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
        tokens = [index for word in ngram for index in self._indexes_of(word)]
        if len(tokens) > MAX_ORDER:
            self.left_out += 1
            return
        self._words[len(tokens) - 1].extend(tokens)
        self._counts[len(tokens) - 1].append(count)

    def _indexes_of(self, word: str) -> list[int]:
        if word not in self._tokens:
            indexes = self._indexes
            self._tokens[word] = [indexes.setdefault(each, len(indexes)) for each in _tokens(word)]
        return self._tokens[word]


def _tokens(text: str) -> tuple[str, ...]:
    """`well-known` is three tokens here. NO_WORD for what is no token and no such compound."""
    if symbol := _SYMBOLS.get(text.lower()):
        return (symbol,)
    tokens = chunk_tokens(text)
    # The tokeniser drops quotation marks, but here one may be what is left of a word: `'s`.
    is_clitic = text[0] in "'’" and text[-1].isalpha()
    is_compound = bool(tokens) and is_word(tokens[-1]) and BOUNDARY not in tokens
    return tokens if (len(tokens) == 1 or is_compound) and not is_clitic else (NO_WORD,)
