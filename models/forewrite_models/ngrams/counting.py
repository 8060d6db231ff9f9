"""Counts the n-grams of a stream of word ids.

A stream holds one BOUNDARY before, between and after its sentences. An n-gram may start or end
with it, never holds it inside, and never holds UNKNOWN.

Positions are sharded by the word before them. All that is known of a context (its continuations,
and their left extensions) then lies in one shard, so shards need nothing from each other.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from forewrite_models.arrays import Bools, Ints
from forewrite_models.ngrams.schema import COMMON_COUNT
from forewrite_models.ngrams.vocabulary import Vocabulary, choose_vocabulary
from forewrite_models.text.tokens import BOUNDARY, tokenise

_POSITIONS_A_PART = 250_000


@dataclass(frozen=True)
class Level:
    """The n-grams of one order, sorted by (suffix, first). Row i of the unigrams is word i."""

    suffix: Ints  # the n-gram without its first word, as a row of the level below
    first: Ints  # the id of its first word
    count: Ints
    adjusted: Ints  # Kneser-Ney's count: distinct words before it, or `count` if none can be

    def __len__(self) -> int:
        return len(self.count)


@dataclass(frozen=True)
class Occurrences:
    """Where the n-grams of one order end, by n-gram and then in the text's order."""

    level: Level
    positions: Ints
    rows: Ints  # by occurrence
    exists: Bools  # by position: some n-gram of this order ends there. The next order changes it.


@dataclass(frozen=True)
class Shard:
    levels: list[Level]  # bigrams and up
    repeats: Ints  # by word: its uses after a word that it had already followed
    spectra: Ints  # [order - 2, raw or adjusted, c]: n-grams with count c, before pruning


@dataclass(frozen=True)
class Counts:
    """A whole model in memory. The prefix and the suffix of every n-gram are in it too."""

    vocabulary: Vocabulary
    levels: list[Level]  # unigrams and up
    spectra: Ints  # [order - 1, raw or adjusted, c]


def count_paragraphs(
    paragraphs: Iterable[str],
    min_counts: Sequence[int],
    keep: Callable[[str], bool] = lambda word: True,
) -> Counts:
    """Counts text that fits in memory, with one minimum count for each order."""
    return count_written(*number_tokens(map(tokenise, paragraphs)), min_counts, keep)


def number_tokens(texts: Iterable[Sequence[str]]) -> tuple[Ints, list[str]]:
    """One stream for all the texts, with a boundary around each, and the tokens that it indexes."""
    numbers = {BOUNDARY: 0}
    stream = array("i", [0])
    for tokens in texts:
        stream.extend([numbers.setdefault(token, len(numbers)) for token in tokens])
        stream.append(0)
    return np.array(stream, np.int32), list(numbers)


def count_written(
    stream: Ints, written: Sequence[str], min_counts: Sequence[int], keep: Callable[[str], bool]
) -> Counts:
    """Counts a stream of indexes into `written`, whose first entry is BOUNDARY."""
    stream = stream[np.concatenate([[True], (stream[1:] != 0) | (stream[:-1] != 0)])]
    # Not by bincount, which would first copy the stream at twice its size.
    uses = np.zeros(len(written), np.int64)
    np.add.at(uses, stream[1:], 1)
    inner_uses = uses - np.bincount(stream[1:][stream[:-1] == 0], minlength=len(written))
    vocabulary, word_ids = choose_vocabulary(
        written, uses, inner_uses, lambda word, count: count >= min_counts[0] and keep(word)
    )
    # The padding is never read as a word: an n-gram stops growing at the first boundary.
    order = len(min_counts)
    stream = word_ids[stream]
    words = np.concatenate([np.full(order - 1, vocabulary.boundary, np.int32), stream])
    del stream
    columns = [words[order - back : len(words) - back] for back in range(order)]
    word_counts = np.bincount(word_ids, uses, len(vocabulary)).astype(np.int64)
    shard = join_shards(
        _narrowed(
            count_shard(part, min_counts, len(vocabulary), vocabulary.boundary, vocabulary.unknown)
        )
        for part in _by_last_word(columns, word_counts)
    )
    unigrams = unigram_level(word_counts, shard.repeats)
    spectra = np.concatenate([[spectrum(unigrams)], shard.spectra])
    return Counts(vocabulary, [unigrams, *shard.levels], spectra)


def _by_last_word(columns: Sequence[Ints], word_counts: Ints) -> Iterator[Sequence[Ints]]:
    """The positions in a few parts, as counting takes many times their memory."""
    part_of_word = (np.cumsum(word_counts) // _POSITIONS_A_PART).astype(np.uint16)
    parts = part_of_word[columns[0]]
    for part in np.unique(part_of_word):
        positions = np.flatnonzero(parts == part)
        yield [column.take(positions) for column in columns]


def _narrowed(shard: Shard) -> Shard:
    """No count of text that fits in memory needs 64 bits."""
    levels = [
        replace(level, count=level.count.astype(np.int32), adjusted=level.adjusted.astype(np.int32))
        for level in shard.levels
    ]
    return replace(shard, levels=levels)


def count_shard(
    columns: Sequence[Ints],
    min_counts: Sequence[int],
    words: int,
    boundary: int,
    unknown: int,
    copies: Ints | None = None,
) -> Shard:
    """Counts bigrams and up. `columns[back][i]` is the word `back` places before position i.

    With `copies`, position i stands for that many identical ones.
    """
    order = len(min_counts)
    spectra = np.zeros((order - 1, 2, COMMON_COUNT + 1), np.int64)
    levels: list[Level] = []
    repeats = []
    for back, found in enumerate(
        grow_levels(columns, min_counts, words, boundary, unknown, copies), 1
    ):
        level, exists = found.level, found.exists
        below = len(levels[-1]) if levels else words
        repeats.append(np.bincount(level.suffix, level.count - 1, below).astype(np.int64))
        total = np.count_nonzero(exists) if copies is None else copies[exists].sum()
        spectra[back - 1, :, 1] = total - level.count.sum()
        levels.append(level)
    for level, repeated in zip(levels, repeats[1:], strict=False):
        np.subtract(level.adjusted, repeated, out=level.adjusted)
    for index, level in enumerate(levels):
        spectra[index] += spectrum(level)
    kept = [level.count >= least for level, least in zip(levels, min_counts[1:], strict=True)]
    word_repeats = repeats[0] if repeats else np.zeros(words, np.int64)
    return Shard(select_rows(levels, kept), word_repeats, spectra)


def grow_levels(
    columns: Sequence[Ints],
    min_counts: Sequence[int],
    words: int,
    boundary: int,
    unknown: int,
    copies: Ints | None = None,
) -> Iterator[Occurrences]:
    """Bigrams and up, each order from the one below. N-grams that occur once may be missing."""
    exists = columns[0] != unknown
    positions: Ints = np.flatnonzero(exists)
    rows = columns[0][positions]
    for back in range(1, len(min_counts)):
        if back > 1:
            exists &= columns[back - 1] != boundary
        exists &= columns[back] != unknown
        is_growing = exists.take(positions)
        # What occurs once has only extensions that occur once, so it need not be followed.
        threshold = min(2, *min_counts[back:])
        level, positions, rows = _extend_left(
            positions[is_growing], rows[is_growing], columns[back], words, threshold, copies
        )
        yield Occurrences(level, positions, rows, exists)


def _extend_left(
    positions: Ints, rows: Ints, column: Ints, words: int, threshold: int, copies: Ints | None
) -> tuple[Level, Ints, Ints]:
    """The next order's level, and the positions and rows of its n-grams' occurrences."""
    word_bits = words.bit_length()
    keys = np.left_shift(rows, word_bits, dtype=np.int64)
    keys |= column.take(positions)
    keys, positions = sort_pairs(keys, positions)
    is_edge = np.append(run_starts(keys), True)
    if threshold > 1 and copies is None:
        # Taking by index is several times as fast as a mask with no pattern.
        repeated = np.flatnonzero(~(is_edge[:-1] & is_edge[1:]))
        positions = positions.take(repeated)
        edges = np.flatnonzero(np.append(is_edge.take(repeated), True))
        keys = keys.take(repeated.take(edges[:-1]))
    else:
        edges = np.flatnonzero(is_edge)
        keys = keys.take(edges[:-1])
    sizes = np.diff(edges)
    count = sizes if copies is None else np.add.reduceat(copies[positions], edges[:-1])
    suffix, first = keys >> word_bits, keys & ((1 << word_bits) - 1)
    level = Level(suffix.astype(np.int32), first.astype(np.int32), count, count.copy())
    return level, positions, np.repeat(np.arange(len(count), dtype=np.int32), sizes)


def join_shards(shards: Iterable[Shard]) -> Shard:
    """One shard from those of successive ranges of the n-grams' last word."""
    return reduce(_joined, shards)


def _joined(left: Shard, right: Shard) -> Shard:
    rows_below = [0, *map(len, left.levels)]
    levels = [
        Level(
            np.concatenate([before.suffix, after.suffix + offset]),
            np.concatenate([before.first, after.first]),
            np.concatenate([before.count, after.count]),
            np.concatenate([before.adjusted, after.adjusted]),
        )
        for before, after, offset in zip(left.levels, right.levels, rows_below, strict=False)
    ]
    return Shard(levels, left.repeats + right.repeats, left.spectra + right.spectra)


def sort_pairs(keys: Ints, values: Ints) -> tuple[Ints, Ints]:
    """Both arrays, of non-negative int64, ordered by key and then by value."""
    value_bits = int(values.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + value_bits > 63:
        order = np.lexsort((values, keys))
        return keys[order], values[order]
    # One vectorised sort of packed integers is several times as fast as an argsort.
    packed = keys << value_bits
    packed |= values
    packed.sort()
    keys = packed >> value_bits
    packed &= (1 << value_bits) - 1
    return keys, packed


def run_starts(ordered: Ints) -> Bools:
    starts = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def select_rows(levels: Sequence[Level], kept: Sequence[Bools]) -> list[Level]:
    """The marked rows of successive levels. The suffix of a marked row must be marked too."""
    selected = []
    new_rows = None
    for level, keep in zip(levels, kept, strict=True):
        if new_rows is None and keep.all():
            selected.append(level)
            continue
        suffix = level.suffix[keep] if new_rows is None else new_rows[level.suffix[keep]]
        selected.append(Level(suffix, level.first[keep], level.count[keep], level.adjusted[keep]))
        new_rows = np.cumsum(keep, dtype=np.int32) - 1
    return selected


def unigram_level(count: Ints, repeats: Ints) -> Level:
    """From each word's count, and the sum of all shards' repeats."""
    word_ids = np.arange(len(count), dtype=np.int32)
    return Level(np.zeros_like(word_ids), word_ids, count, count - repeats)


def spectrum(level: Level) -> Ints:
    """How many n-grams have each raw and each adjusted count; the last place takes the rest."""
    return np.array(
        [
            np.bincount(np.minimum(counts, COMMON_COUNT), minlength=COMMON_COUNT + 1)
            for counts in (level.count, level.adjusted)
        ]
    )
