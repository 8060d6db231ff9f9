"""Reads lists of words as they are published: plain, Snowball's, Hunspell's, or in a table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from forewrite_models.reading.input_file import Unreadable
from forewrite_models.reading.tables import column_named, find_column, split_row
from forewrite_models.text.tokens import is_one_word, normalise

_WORD_COLUMNS = ("word", "words", "term", "token", "lemma", "stopword")
_DELIMITERS = "\t;,"
_HEADER_WITHIN = 10
# Snowball's lists comment with a bar.
_COMMENT = re.compile(r"(?<!\S)[#|].*")
_SEPARATORS = re.compile(r"[,;\t]")
_NUMBER = re.compile(r"[-+(]?[\d.,]*\d(?:[eE][-+]?\d+)?[.%)]?")
_AFFIX_FLAGS = re.compile(r"([^\s/]+)/\S+(?:\s+\w\w:.*)?")
_QUOTES = "\"'“”‘’"

_Line = tuple[int, str]


@dataclass
class ListedWords:
    label: str
    words: list[str] = field(default_factory=list)  # as written
    skipped: list[_Line] = field(default_factory=list)  # entries that are not one word
    has_affix_flags: bool = False  # so its words are stems, which stand for more forms

    def summary(self) -> str | None:
        if not self.skipped:
            return None
        (number, entry), count = self.skipped[0], len(self.skipped)
        entries = "1 entry" if count == 1 else f"{count:,} entries"
        return (
            f"Skipped {entries} of {self.label}: not one word,"
            f" such as {entry[:40]!r} on line {number}."
        )


def parse_word_list(
    text: str, label: str, column: str | None = None, option: str = "--column"
) -> ListedWords:
    """`column` is for a table, and `option` is what a message calls it."""
    written = text.removeprefix("\ufeff").splitlines()
    uncommented = ((n, _COMMENT.sub("", line).rstrip()) for n, line in enumerate(written, start=1))
    lines = [(number, line) for number, line in uncommented if line.strip(" ,;\t")]
    found = ListedWords(label)
    stems = [_AFFIX_FLAGS.fullmatch(line.strip()) for _, line in lines]
    has_size = bool(lines) and lines[0][1].strip().isdecimal()
    if any(stems) and (has_size or 2 * sum(map(bool, stems)) >= len(lines)):
        found.has_affix_flags = True
        pairs = zip(lines, stems, strict=True)
        entries = [(n, stem[1] if stem else line.split("\t")[0]) for (n, line), stem in pairs]
    else:
        entries = _table_entries(lines, label, column, option) or list(_listed(lines))
    for number, entry in entries:
        # Frequency lists have numbers beside each word.
        parts = [part.strip(_QUOTES) for part in entry.split()]
        parts = [part for part in parts if part and not _NUMBER.fullmatch(part)]
        if len(parts) == 1 and is_one_word(word := normalise(parts[0])):
            found.words.append(word)
        elif parts:
            found.skipped.append((number, entry.strip()))
    return found


def _listed(lines: Sequence[_Line]) -> Iterator[_Line]:
    return ((number, entry) for number, line in lines for entry in _SEPARATORS.split(line))


def _table_entries(
    lines: Sequence[_Line], label: str, column: str | None, option: str
) -> list[_Line] | None:
    """The cells of the column of words. None if the lines are a plain list."""
    sample = [line for _, line in lines[:_HEADER_WITHIN]]
    delimiter = max(_DELIMITERS, key=lambda each: sum(each in line for line in sample))
    rows = [(number, split_row(line, delimiter)) for number, line in lines]
    width = max((len(row) for _, row in rows), default=0)
    if len(rows) < 2 or width < 2:
        return None
    place, start = _word_column([row for _, row in rows[:_HEADER_WITHIN]], column)
    if place is None:
        if any(len(row) != width for _, row in rows[1:]):
            return None
        texts = [at for at in range(width) if any(_is_text(row[at]) for _, row in rows[1:])]
        if len(texts) == 1:
            # A header has text above the numbers.
            place, start = texts[0], int(sum(map(_is_text, rows[0][1])) > 1)
        elif column:
            place = find_column(rows[0][1], column, label, option)
        elif all(", " in line for line in sample) and not label.lower().endswith(".csv"):
            return None  # a list that is wrapped evenly
        else:
            raise Unreadable(
                label, f"it is a table with several columns of text; name the words' with {option}"
            )
    return [(number, row[place]) for number, row in rows[start:] if len(row) > place]


def _word_column(rows: Sequence[list[str]], column: str | None) -> tuple[int | None, int]:
    """Its place, and the first row below the header."""
    for number, row in enumerate(rows, start=1):
        if len(row) > 1 and any(map(_is_text, row[1:])):  # so it is no title
            places = (column_named(row, name) for name in ([column] if column else _WORD_COLUMNS))
            place = next((place for place in places if place is not None), None)
            is_header = place is not None and not any(map(_NUMBER.fullmatch, row))
            return (place, number) if is_header else (None, 0)
    return None, 0


def _is_text(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not _NUMBER.fullmatch(cell.strip())
