"""Counts each shard into finished rows, and appends the shards to a model in order."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from forewrite_builder.count.shard_reader import read_shard
from forewrite_builder.count.shards import ShardPlan
from forewrite_builder.count.word_numbering import Words
from forewrite_builder.tasks.array_files import ArrayFile, save_arrays
from forewrite_models.arrays import Ints
from forewrite_models.ngrams.counting import (
    Level,
    count_shard,
    join_shards,
    select_rows,
    spectrum,
    unigram_level,
)
from forewrite_models.ngrams.schema import COMMON_COUNT
from forewrite_models.ngrams.writer import ModelWriter, Pages, pack_shard

_COLUMNS = ("key", "id", "width", "offsets", "entries")


def count(
    output: Path,
    spreads: Path,
    shard: int,
    is_part: bool,
    vocabulary: Path,
    min_counts: tuple[int, ...],
    max_positions: int,
) -> None:
    """Task: a shard's rows. A part of a word gives its bigrams as counts, yet to be added up."""
    words = Words(vocabulary)
    if is_part:
        min_counts = (1, 1, *min_counts[2:])
    counted = join_shards(
        count_shard(columns, min_counts, words.count, words.boundary, words.unknown, copies)
        for columns, copies in read_shard(spreads, shard, len(min_counts), words, max_positions)
    )
    packed = pack_shard(counted.levels, words.count)
    if is_part:
        bigrams = counted.levels[0]
        packed[0] = Pages.empty()
        counted.spectra[0] = 0
        extra = {"next": bigrams.suffix, "count": bigrams.count, "adjusted": bigrams.adjusted}
    else:
        repeated = np.flatnonzero(counted.repeats)
        extra = {"repeated": repeated, "repeats": counted.repeats[repeated]}
    ngrams, rows = packed_arrays(packed)
    save_arrays(output, ngrams, spectra=counted.spectra, **rows, **extra)


def append_shards(
    writer: ModelWriter,
    shards: Iterable[Path],
    plan: ShardPlan,
    words: Words,
    min_counts: Sequence[int],
) -> tuple[Level, Ints]:
    """Writes bigrams and up. Returns the unigrams, and the spectra of all orders."""
    spectra = np.zeros((len(min_counts), 2, COMMON_COUNT + 1), np.int64)
    repeats = np.zeros(words.count, np.int64)
    first_words, is_part = [*plan.first_words.tolist(), -1], plan.is_part
    parts: list[ArrayFile] = []
    for shard, file in enumerate(map(ArrayFile, shards)):
        writer.add_shard(packed_rows(file))
        spectra[1:] += file.read("spectra").reshape(-1, *spectra.shape[1:])
        if not is_part[shard]:
            repeats[file.read("repeated")] += file.read("repeats")
            continue
        parts.append(file)
        if first_words[shard + 1] != first_words[shard]:
            bigrams = _added_bigrams(parts, first_words[shard], words.count)
            spectra[1] += spectrum(bigrams)
            repeats[bigrams.suffix] += bigrams.count - 1
            is_extended = any(sum(part.facts) for part in parts)
            writer.add_shard([_bigram_rows(bigrams, min_counts[1], is_extended, words.count)])
            parts = []
    unigrams = unigram_level(words.read("counts"), repeats)
    spectra[0] = spectrum(unigrams)
    return unigrams, spectra


def packed_arrays(packed: Sequence[Pages]) -> tuple[list[int], dict[str, Ints]]:
    """The facts and the arrays to save, for `packed_rows`."""
    arrays = {
        f"{name}{length}": getattr(pages, name)
        for length, pages in enumerate(packed)
        for name in _COLUMNS
    }
    return [pages.ngrams for pages in packed], arrays


def packed_rows(file: ArrayFile) -> list[Pages]:
    return [
        Pages(**{name: file.read(f"{name}{length}") for name in _COLUMNS}, ngrams=ngrams)
        for length, ngrams in enumerate(file.facts)
    ]


def _added_bigrams(parts: Sequence[ArrayFile], word: int, words: int) -> Level:
    """Parts differ in the word before, so even counts of distinct words before simply add."""
    totals = np.zeros((2, words), np.int64)
    for part in parts:
        totals[:, part.read("next")] += [part.read("count"), part.read("adjusted")]
    following = np.flatnonzero(totals[0])
    return Level(following, np.full(len(following), word), *totals[:, following])


def _bigram_rows(bigrams: Level, min_count: int, is_extended: bool, words: int) -> Pages:
    [pages] = pack_shard(select_rows([bigrams], [bigrams.count >= min_count]), words)
    ids = np.zeros_like(pages.id)
    ids[:1] = is_extended
    return replace(pages, id=ids)
