"""Packs counts into rows, one for each context, and writes them as a model."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from forewrite_models.arrays import Ints
from forewrite_models.atomic_file import draft_of
from forewrite_models.errors import ForewriteError, WriteError
from forewrite_models.ngrams import schema
from forewrite_models.ngrams.counting import Counts, Level, run_starts, sort_pairs
from forewrite_models.ngrams.vocabulary import Vocabulary

_ROWS_A_STATEMENT = 300


@dataclass(frozen=True)
class Pages:
    """Rows for one table of contexts, in key order. Ids start at 1 in every shard."""

    key: Ints
    id: Ints  # 0 unless a longer context extends this one
    width: Ints
    offsets: Ints  # where each row's entries start in `entries`, and where the last ends
    entries: Ints  # bytes
    ngrams: int

    @classmethod
    def empty(cls) -> "Pages":
        none = np.zeros(0, np.int64)
        return cls(none, none, none, np.zeros(1, np.int64), none.astype(np.uint8), 0)


def pack_shard(levels: Sequence[Level], words: int) -> list[Pages]:
    """The rows for contexts of one word and up, from a shard's bigrams and up."""
    packed: list[Pages] = []
    last_word = np.arange(words, dtype=np.int32)
    parent_id: Ints = np.zeros(words, np.int64)
    for level, longer in zip(levels, [*levels[1:], None], strict=False):
        last_word = last_word[level.suffix]
        # Rows come ordered by last word, and so stay that way within a context.
        keys, rows = sort_pairs(
            parent_id[level.suffix] * words + level.first, np.arange(len(level))
        )
        is_start = run_starts(keys)
        context = np.empty(len(level), np.int64)
        context[rows] = np.cumsum(is_start) - 1
        is_extended = np.zeros(np.count_nonzero(is_start), bool)
        if longer is not None:
            is_extended[context[longer.suffix]] = True
        ids = np.cumsum(is_extended) * is_extended
        entries = (last_word[rows], level.count[rows], level.adjusted[rows])
        packed.append(_paginate(keys[is_start], ids, np.flatnonzero(is_start), entries, words))
        parent_id = ids[context]
    return packed


def _paginate(
    keys: Ints, ids: Ints, starts: Ints, entries: tuple[Ints, Ints, Ints], words: int
) -> Pages:
    """From each context's key, id and first entry, and each entry's word and two counts."""
    word, count, adjusted = entries
    largest = np.maximum.reduceat(np.maximum(count, adjusted), starts)
    if largest.max(initial=0) > schema.MAX_COUNT:
        raise ForewriteError(f"a count is over the limit of {schema.MAX_COUNT:,}")
    width = 1 + (largest > 0xFF) + 2 * (largest > 0xFFFF)
    sizes = np.diff(starts, append=len(word))

    fields = np.stack([word, count, adjusted], axis=1).astype("<u4").view(np.uint8)
    is_used = np.arange(4) < np.array([[[schema.WORD_BYTES], [size], [size]] for size in range(5)])
    data = fields[is_used.reshape(5, 12)[np.repeat(width, sizes)]]

    page_counts = -(-sizes // schema.PAGE_ENTRIES)
    context = np.repeat(np.arange(len(keys)), page_counts)
    page = np.arange(len(context)) - (np.cumsum(page_counts) - page_counts)[context]
    page_sizes = np.minimum(sizes[context] - page * schema.PAGE_ENTRIES, schema.PAGE_ENTRIES)
    ends = np.cumsum(page_sizes * (schema.WORD_BYTES + 2 * width[context]))
    return Pages(
        key=keys[context] * schema.pages_per_context(words) + page,
        id=ids[context] * (page == 0),
        width=width[context],
        offsets=np.concatenate([[0], ends]),
        entries=data,
        ngrams=len(word),
    )


class ModelWriter:
    """Fills an empty database: shards in the order of their words, then `finish`."""

    def __init__(
        self, connection: sqlite3.Connection, vocabulary: Iterable[Vocabulary], order: int
    ) -> None:
        """`vocabulary` comes in consecutive parts, so that a large one need not be held whole."""
        self._connection = connection
        self._words = 0
        self._ids_used = [0] * order
        self.ngrams = [0] * order
        connection.executescript(";".join(["BEGIN", *schema.tables(order).values()]))
        for part in vocabulary:
            ids = range(self._words, self._words + len(part))
            self._words = ids.stop
            if self._words > schema.MAX_WORDS:
                raise ForewriteError(
                    f"over {schema.MAX_WORDS:,} different words; raise --min-count"
                )
            connection.executemany(
                "INSERT INTO words VALUES (?1, ?2, nullif(?3, ?2), ?4)",
                zip(ids, part.words, part.forms, part.capitals, strict=True),
            )

    def add_shard(self, packed: Sequence[Pages]) -> None:
        ids_before = list(self._ids_used)
        keys_per_id = self._words * schema.pages_per_context(self._words)
        for length, pages in enumerate(packed, start=1):
            self._ids_used[length] += int(pages.id.max(initial=0))
            if (self._ids_used[length - 1] + 1) * keys_per_id >= 1 << 63:
                raise ForewriteError("too many n-grams for one model; raise --min-count")
            self._insert(length, pages, ids_before[length - 1] * keys_per_id, ids_before[length])

    def finish(self, unigrams: Level, spectra: Ints, build: Mapping[str, object]) -> None:
        """`build` says how the model was made, in anything that JSON can hold."""
        zero = np.zeros(1, np.int64)
        entries = (unigrams.first, unigrams.count, unigrams.adjusted)
        self._insert(0, _paginate(zero, zero, zero, entries, self._words), 0, 0)
        self.ngrams[0] -= 1  # UNKNOWN has a count, but is no n-gram
        self._connection.commit()
        info = {
            "order": len(self.ngrams),
            "ngrams": self.ngrams,
            "spectra": spectra.tolist(),
            "build": dict(build),
        }
        database = self._connection
        rows = [(key, json.dumps(value)) for key, value in info.items()]
        database.executemany("INSERT INTO info VALUES (?, ?)", rows)
        database.execute(
            f'CREATE VIEW "ngrams" AS {schema.ngrams_view(len(self.ngrams), self._words)}'
        )
        database.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {schema.FORMAT_VERSION}")
        self._connection.commit()

    def _insert(self, length: int, pages: Pages, key_offset: int, id_offset: int) -> None:
        self.ngrams[length] += pages.ngrams
        # SQLite cuts out each row's entries quicker than Python can make and bind as many objects.
        first_rows = np.arange(0, len(pages.key), _ROWS_A_STATEMENT)
        first_bytes = np.repeat(pages.offsets[first_rows], _ROWS_A_STATEMENT)[: len(pages.key)]
        places = (pages.offsets[:-1] - first_bytes + 1) << 24 | np.diff(pages.offsets) << 8
        columns = (
            pages.key + key_offset,
            pages.id + id_offset * (pages.id > 0),
            places | pages.width,
        )
        values = np.stack(columns, axis=1)
        for start in first_rows.tolist():
            batch = values[start : start + _ROWS_A_STATEMENT]
            entries = pages.entries[pages.offsets[start] : pages.offsets[start + len(batch)]]
            parameters = [entries.data, *batch.ravel().tolist()]
            self._connection.execute(_insertion(length, len(batch)), parameters)


@lru_cache(maxsize=2 * schema.MAX_ORDER)
def _insertion(length: int, rows: int) -> str:
    """Takes the rows' entries, and for each its key, its id, and start, size and width in one."""
    return (
        f"INSERT INTO contexts{length} SELECT column1, column2, column3 & 0xFF,"
        " substr(?1, column3 >> 24, column3 >> 8 & 0xFFFF)"
        f" FROM (VALUES {','.join(['(?,?,?)'] * rows)})"
    )


@contextmanager
def new_database(target: Path) -> Iterator[sqlite3.Connection]:
    """An empty database, which takes the target's place if the block succeeds."""
    try:
        with draft_of(target) as draft, closing(sqlite3.connect(draft)) as connection:
            connection.execute("PRAGMA journal_mode = OFF")
            yield connection
    except sqlite3.OperationalError as error:
        raise WriteError(f"cannot write {target}: {error}") from error


def write_model(counts: Counts, target: Path, build: Mapping[str, object]) -> None:
    with new_database(target) as connection:
        _write(counts, connection, build)


def model_bytes(counts: Counts, build: Mapping[str, object]) -> bytes:
    """The model file's contents, with nothing written to disk."""
    with closing(sqlite3.connect(":memory:")) as connection:
        _write(counts, connection, build)
        return connection.serialize()


def _write(counts: Counts, connection: sqlite3.Connection, build: Mapping[str, object]) -> None:
    writer = ModelWriter(connection, [counts.vocabulary], len(counts.levels))
    writer.add_shard(pack_shard(counts.levels[1:], len(counts.vocabulary)))
    writer.finish(counts.levels[0], counts.spectra, build)
