"""Reads a shard's positions back, in portions that fit in memory."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from forewrite_builder.count.shards import word_columns
from forewrite_builder.count.word_numbering import Words, listed
from forewrite_builder.tasks.array_files import ArrayFile
from forewrite_builder.tasks.work import Interrupted
from forewrite_models.arrays import Ints

_Slice = tuple[ArrayFile, int, int]


def read_shard(
    spreads: Path, shard: int, order: int, words: Words, max_positions: int
) -> Iterator[tuple[list[Ints], Ints | None]]:
    """Columns, and the copies that each position stands for, by ranges of the last word.

    There is one portion, unless the shard is a pair of words as common as `of the`.
    """
    slices = _slices(spreads, shard)
    total = sum(stop - start for _, start, stop in slices)
    if total <= max_positions:
        yield _columns(slices, word_columns(order)), None
        return
    step = max_positions // 4 + 1
    pieces = [
        (file, at, min(at + step, stop))
        for file, start, stop in slices
        for at in range(start, stop, step)
    ]
    uses = np.zeros(words.count, np.int64)
    for file, start, stop in pieces:
        np.add.at(uses, file.read("back0", start, stop), 1)
    # A word that crosses a multiple of the step may be a common one, and gets a range to itself.
    crossing = np.searchsorted(uses.cumsum(), np.arange(step, total, step))
    for first, last in pairwise(np.unique([0, *crossing, *(crossing + 1), words.count])):
        yield _distinct(pieces, range(first, last), order, words, max_positions)


def read_columns(spreads: Path, shard: int, names: Sequence[str]) -> list[Ints]:
    """All of a shard, whatever its size."""
    return _columns(_slices(spreads, shard), names)


def _slices(spreads: Path, shard: int) -> list[_Slice]:
    files = [ArrayFile(path) for path in listed(spreads)]
    spans = (file.read("edges", shard, shard + 2).tolist() for file in files)
    return [(file, start, stop) for file, (start, stop) in zip(files, spans, strict=True)]


def _columns(slices: Sequence[_Slice], names: Sequence[str]) -> list[Ints]:
    total = sum(stop - start for _, start, stop in slices)
    columns = [np.empty(total, slices[0][0].dtype(name)) for name in names]
    filled = 0
    for file, start, stop in slices:
        for column, name in zip(columns, names, strict=True):
            file.read_into(column[filled : filled + stop - start], name, start)
        filled += stop - start
    return columns


def _distinct(
    pieces: Sequence[_Slice], last_words: range, order: int, words: Words, max_positions: int
) -> tuple[list[Ints], Ints]:
    """The positions of some last words, with identical ones held once."""
    names = word_columns(order)
    tables: list[pa.Table] = []
    for number, (file, start, stop) in enumerate(pieces, start=1):
        last = file.read(names[0], start, stop)
        wanted = np.flatnonzero((last >= last_words.start) & (last < last_words.stop))
        columns = [file.read(name, start, stop).take(wanted) for name in names]
        for back in range(2, order):
            # What lies beyond the start of an n-gram would only tell equal positions apart.
            is_over = (columns[back - 1] == words.boundary) | (columns[back - 1] == words.unknown)
            columns[back][is_over] = words.unknown
        tables.append(pa.table([*columns, np.ones(len(wanted), np.int64)], [*names, "copies"]))
        if number == len(pieces) or sum(map(len, tables[1:])) > max_positions // 4:
            table = pa.concat_tables(tables).group_by(names, use_threads=False)
            tables = [table.aggregate([("copies", "sum")]).rename_columns([*names, "copies"])]
            if len(tables[0]) > max_positions:
                raise Interrupted(
                    "one run of three words has more surroundings than fit in memory;"
                    " raise --memory, or lower --jobs"
                )
    return [np.asarray(tables[0][name]) for name in names], np.asarray(tables[0]["copies"])
