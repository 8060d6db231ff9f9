"""Makes a model's counts from tables of n-gram counts, which may be pruned or incomplete."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from forewrite_builder.operations.kneser_ney import pruned_uses
from forewrite_builder.operations.pruning import without_unused_words
from forewrite_builder.operations.rows import distinct, row_keys, sum_by
from forewrite_models.arrays import Ints
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.counting import Counts, Level, spectrum
from forewrite_models.ngrams.schema import MAX_COUNT
from forewrite_models.ngrams.vocabulary import Vocabulary, choose_vocabulary
from forewrite_models.text.tokens import BOUNDARY, UNKNOWN

SENTENCE_END = "</s>"
NO_WORD = "<none>"  # counts as UNKNOWN, but was not written as that


@dataclass(frozen=True)
class Table:
    """N-grams of one order. Rows that differ only in case, or not at all, are added up."""

    words: Ints  # [row, place]: an index into a list of written tokens
    count: Ints


def counts_from_tables(
    written: Sequence[str],
    tables: Sequence[Table],
    keep: Callable[[str], bool] = lambda word: True,
) -> Counts:
    """Every prefix and suffix is added, and given at least the uses that longer n-grams prove.

    An n-gram is left out if it crosses a sentence's edge or holds a word that `keep` refuses.
    """
    vocabulary, word_ids = _vocabulary(written, tables, keep)
    tables = [_usable(table, written, word_ids, vocabulary) for table in tables]
    order = max((table.words.shape[1] for table in tables if len(table.count)), default=1)
    levels, prefixes = _closed_levels(tables, order, len(vocabulary))
    is_without_singletons = [len(level) and _least(level.count) == 2 for level in levels]

    for index in range(order - 1, 0, -1):
        level, below = levels[index], levels[index - 1]
        for rows in (level.suffix, prefixes[index]):
            proven = sum_by(rows, level.count, len(below)).astype(np.int64)
            np.maximum(below.count, proven, out=below.count)
        repeats = sum_by(level.suffix, level.count - 1, len(below)).astype(np.int64)
        levels[index - 1] = replace(below, adjusted=below.count - repeats)
    if (largest := levels[0].count.max()) > MAX_COUNT:
        raise ForewriteError(
            f"a word has {largest:,} uses, over the limit of {MAX_COUNT:,}; raise --divide"
        )

    spectra = np.array([spectrum(level) for level in levels])
    for index in range(1, order):
        if is_without_singletons[index]:
            # The uses that are not accounted for were singletons, which discounts depend on.
            pruned = pruned_uses(levels[index - 1].count, levels[index].count, prefixes[index])
            spectra[index, :, 1] += int(pruned.sum())
    # A word whose every row was left out has no uses.
    return without_unused_words(Counts(vocabulary, levels, spectra))


def unusable_rows(
    written: Sequence[str], tables: Sequence[Table], keep: Callable[[str], bool]
) -> int:
    """How many rows `counts_from_tables` leaves out, or keeps only as uses of UNKNOWN."""
    vocabulary, word_ids = _vocabulary(written, tables, keep)
    usable = (_usable(table, written, word_ids, vocabulary) for table in tables)
    is_lost = (word_ids == vocabulary.unknown) & (np.array(written) != UNKNOWN)
    lost = sum(
        np.count_nonzero(is_lost[table.words[:, 0]] & (table.count > 0))
        for table in tables
        if table.words.shape[1] == 1
    )
    kept = sum(len(table.count) for table in usable) - int(lost)
    return sum(len(table.count) for table in tables) - kept


def _least(count: Ints) -> int:
    return int(count.min(where=count > 0, initial=MAX_COUNT))


def _vocabulary(
    written: Sequence[str], tables: Sequence[Table], keep: Callable[[str], bool]
) -> tuple[Vocabulary, Ints]:
    tokens = [{SENTENCE_END: BOUNDARY, NO_WORD: UNKNOWN}.get(token, token) for token in written]
    is_edge = np.array([token == BOUNDARY for token in tokens], bool)
    uses, inner_uses = np.zeros((2, len(tokens)))
    for table in tables:
        for place, column in enumerate(table.words.T):
            uses += sum_by(column, table.count, len(tokens))
            if place:
                is_inner = ~is_edge[table.words[:, place - 1]]
                inner_uses += sum_by(column, table.count * is_inner, len(tokens))
    if not inner_uses.any():  # a list of words does not say where they stood
        inner_uses = uses
    return choose_vocabulary(
        tokens, uses.astype(np.int64), inner_uses.astype(np.int64), lambda word, _: keep(word)
    )


def _usable(table: Table, written: Sequence[str], word_ids: Ints, vocabulary: Vocabulary) -> Table:
    """The rows that a model can hold, as word ids."""
    words = word_ids[table.words]
    is_start = np.array([token == BOUNDARY for token in written], bool)
    usable = table.count > 0
    if words.shape[1] == 1:
        # A sentence's start and its end are one word here, which must not be counted twice.
        starts = is_start[table.words[:, 0]]
        if (words[~starts] == vocabulary.boundary).any():
            usable &= ~starts
    else:
        usable &= (words != vocabulary.unknown).all(axis=1)
        usable &= (words[:, 1:-1] != vocabulary.boundary).all(axis=1)
        usable &= (words != vocabulary.boundary).any(axis=1)
    return Table(words[usable], table.count[usable])


def _closed_levels(
    tables: Sequence[Table], order: int, words: int
) -> tuple[list[Level], list[Ints]]:
    """Every stretch of the tables' n-grams, counted 0 unless listed, and each one's prefix row."""
    levels: list[Level] = []
    prefixes: list[Ints] = []
    # By table, [row, start]: the stretch of the present length that starts there, as a level's row.
    stretches = [table.words for table in tables]
    for length in range(1, order + 1):
        shorter = stretches
        if length == 1:
            keys: Ints = np.arange(words)
        else:
            wanted = [
                row_keys(rows[:, 1:], table.words[:, : max(0, rows.shape[1] - 1)], words)
                for table, rows in zip(tables, shorter, strict=True)
            ]
            keys, places = distinct(np.concatenate([part.ravel() for part in wanted]))
            parts = np.split(places, np.cumsum([part.size for part in wanted])[:-1])
            stretches = [at.reshape(part.shape) for at, part in zip(parts, wanted, strict=True)]
        count = np.zeros(len(keys), np.int64)
        prefix = np.zeros(len(keys), np.int32)
        for table, rows, rows_below in zip(tables, stretches, shorter, strict=True):
            if table.words.shape[1] == length:
                np.add.at(count, rows[:, 0], table.count)
            if length > 1:
                prefix[rows] = rows_below[:, :-1]
        suffix, first = np.divmod(keys, words)
        levels.append(Level(suffix.astype(np.int32), first.astype(np.int32), count, count))
        prefixes.append(prefix)
    return levels, prefixes
