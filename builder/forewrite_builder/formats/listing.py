"""Lists a model's n-grams in order, as lines of text, within the memory cap.

Each piece sorts its n-grams into buckets, and each run of buckets is then sorted and spelled out.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forewrite_builder.count.word_numbering import store_list
from forewrite_builder.formats.table_counts import SENTENCE_END
from forewrite_builder.operations.model_pieces import (
    Arrays,
    CutModel,
    Edges,
    Piece,
    gather,
    open_all,
    total,
)
from forewrite_builder.pipeline import Pipeline
from forewrite_builder.tasks.array_files import ArrayFile, array_bytes, save_arrays, string_arrays
from forewrite_builder.tasks.arrow_strings import Strings, join_lines
from forewrite_models.arrays import Floats, Ints
from forewrite_models.text.tokens import BOUNDARY, FIRST_WORD

LOG_OF_ZERO = -99
_COMMON = 64  # n-grams with at least this count are few enough for one bucket
_ROWS_AT_ONCE = 1 << 17


@dataclass(frozen=True)
class Listing:
    """ARPA and TSV are in the vocabulary's order; the others list the commonest first."""

    style: Literal["arpa", "tsv", "csv", "plain"]
    words_only: bool = False
    top: int | None = None

    @property
    def is_by_count(self) -> bool:
        return self.style in ("csv", "plain")


def word_lines(pieces: CutModel, listing: Listing, values: Arrays | None = None) -> bytes:
    """`values` are the columns to write, if not the counts."""
    vocabulary, words = pieces.head.vocabulary, pieces.head.levels[0]
    rows = {"word0": words.first, **(values or {"count": words.count})}
    if listing.style != "arpa":
        is_listed = words.count > 0
        is_listed[vocabulary.unknown] &= listing.style == "tsv"
        is_listed[: _lowest_word(pieces, listing)] = False
        rows = {name: column[is_listed] for name, column in rows.items()}
    return b"".join(_lines(rows, 1, _tokens(pieces, listing), listing, listing.top))


def ngram_lines(
    pipeline: Pipeline,
    pieces: CutModel,
    index: int,
    listing: Listing,
    estimated: Sequence[Path] = (),
) -> Iterator[bytes]:
    """One level. ARPA takes its probabilities from the files `estimated`, one for each piece."""
    work, workers = pipeline.work, pipeline.workers
    shared = (
        store_list(estimated, work),
        index,
        listing,
        _lowest_word(pieces, listing),
        pieces.edges,
    )
    tasks = [work.task(fill_buckets, path, at, *shared) for at, path in enumerate(pieces.files)]
    filled = list(workers.run("Sorting", tasks))
    before = total(filled, "cuts")  # by bucket: the rows in earlier ones
    wanted = min(before[-1], listing.top or before[-1])
    marks = np.arange(0, wanted, pipeline.budget.piece_size)
    runs = np.unique([*(before.searchsorted(marks, "right") - 1), before.searchsorted(wanted)])
    tokens = work.store("tokens", array_bytes(**string_arrays("tokens", _tokens(pieces, listing))))
    shared_files = store_list(filled, work), tokens, index + 1, listing
    tasks = [
        work.task(spell_buckets, *shared_files, first, last, int(wanted - before[first]))
        for first, last in pairwise(runs.tolist())
    ]
    for path in workers.run("Writing", tasks):
        with path.open("rb") as file:
            yield from iter(partial(file.read, 1 << 22), b"")


def fill_buckets(
    output: Path,
    path: Path,
    number: int,
    estimated: Path,
    index: int,
    listing: Listing,
    lowest_word: int,
    edges: Edges,
) -> None:
    """Task: the words and values of a level of one piece, by bucket."""
    piece = Piece(path)
    rows: Arrays = {"word0": piece.at("first", index)}
    rest = piece.at("suffix", index)
    for place in range(1, index):
        rows[f"word{place}"] = piece.at("first", index - place)[rest]
        rest = piece.at("suffix", index - place)[rest]
    rows[f"word{index}"] = rest
    listed = np.flatnonzero(np.min(list(rows.values()), axis=0) >= lowest_word)
    if estimates := open_all(estimated):
        rows["probability"] = estimates[number].at("probability", index)
        if index < piece.facts:
            rows["backoff"] = gather(estimates, "backoff", index, number)
    else:
        rows["count"] = piece.at("count", index)
    bucket, buckets = np.searchsorted(edges, rows["word0"], "right") - 1, len(edges) - 1
    if listing.is_by_count:
        rarity = np.maximum(_COMMON - rows["count"], 0)
        bucket, buckets = (rarity * buckets + bucket) * (rarity > 0), buckets * _COMMON
    listed = listed[np.argsort(bucket[listed], kind="stable")]
    cuts = np.searchsorted(bucket[listed], np.arange(buckets + 1))
    save_arrays(
        output, list(rows), cuts=cuts, **{name: each[listed] for name, each in rows.items()}
    )


def spell_buckets(
    output: Path,
    filled: Path,
    tokens: Path,
    n: int,
    listing: Listing,
    first: int,
    last: int,
    most: int,
) -> None:
    """Task: the lines of a run of buckets, at most so many."""
    files = open_all(filled)
    spans = [file.read("cuts")[[first, last]].tolist() for file in files]
    rows = {
        name: np.concatenate(
            [file.read(name, *span) for file, span in zip(files, spans, strict=True)]
        )
        for name in files[0].facts
    }
    with output.open("wb") as text:
        text.writelines(_lines(rows, n, ArrayFile(tokens).strings("tokens"), listing, most))


def _lines(
    rows: Arrays, n: int, tokens: Strings, listing: Listing, most: int | None
) -> Iterator[bytes]:
    columns = [rows[f"word{place}"] for place in range(n)]
    order = np.lexsort([*columns[::-1], *([-rows["count"]] if listing.is_by_count else [])])[:most]
    final = pc.if_else(pc.equal(tokens, BOUNDARY), SENTENCE_END, tokens)
    for start in range(0, len(order), _ROWS_AT_ONCE):
        at = order[start : start + _ROWS_AT_ONCE]
        inner = (tokens.take(column[at]) for column in columns[:-1])
        text = pc.binary_join_element_wise(*inner, final.take(columns[-1][at]), " ")
        if listing.style == "arpa":
            backoff = [_logs(rows["backoff"][at])] if "backoff" in rows else []
            cells = [_logs(rows["probability"][at]), text, *backoff]
        else:
            cells = _counted(text, n, rows["count"][at], listing)
        yield join_lines(
            pc.binary_join_element_wise(*cells, "," if listing.style == "csv" else "\t")
        )


def _counted(text: Strings, n: int, count: Ints, listing: Listing) -> list[Strings]:
    counts = pa.array(count).cast("string")
    if listing.style != "plain":
        # Without a space before it, a spreadsheet takes a hyphen for the start of a formula.
        text = pc.replace_substring_regex(text, "^-", " -")
    if listing.style != "csv":
        return [text, counts]
    quoted = pc.replace_substring_regex(
        pc.replace_substring(text, '"', '""'), '^.*[,"].*$', r'"\0"'
    )
    return [quoted, str(n), counts]


def _logs(values: Floats) -> Strings:
    logs = np.log10(values.clip(10.0**LOG_OF_ZERO, 1)).round(6) + 0.0  # never -0
    return pa.array(logs).cast("string")


def _tokens(pieces: CutModel, listing: Listing) -> Strings:
    vocabulary = pieces.head.vocabulary
    return pa.array(vocabulary.forms if listing.style == "tsv" else vocabulary.words)


def _lowest_word(pieces: CutModel, listing: Listing) -> int:
    return bisect_left(pieces.head.vocabulary.words, FIRST_WORD) if listing.words_only else 0
