"""Decides which lines are used: by length, without duplicates, sampled, and held out."""

import hashlib
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from forewrite_builder.read.blocks import TextBlock
from forewrite_builder.settings import Cleaning
from forewrite_builder.tasks.array_files import ArrayFile, save_arrays
from forewrite_builder.tasks.arrow_strings import join_lines, lengths, split_lines

Fates = NDArray[np.uint8]
_LINES_AT_ONCE = 1 << 21


class Fate(IntEnum):
    """What becomes of a line. The steps come in this order."""

    USED = 0
    LINE_LENGTH = 1
    DUPLICATES = 2
    SAMPLE = 3
    HOLDOUT = 4


def survey(output: Path, block: TextBlock, with_hashes: bool) -> None:
    """Task: the length and the hash of each line of a block, then the lines."""
    data, secrets = block.read()
    lines = split_lines(data)
    hashed = lines.cast("binary").to_pylist() if with_hashes else []
    hashes = b"".join([hashlib.blake2b(line, digest_size=8).digest() for line in hashed])
    text = np.frombuffer(join_lines(lines), np.uint8)
    save_arrays(
        output, secrets, lengths=lengths(lines), hashes=np.frombuffer(hashes, np.uint64), text=text
    )


def select(output: Path, surveyed: Path, fates: Path, wanted: Fate) -> None:
    """Task: a block of the surveyed lines that have one fate."""
    text = ArrayFile(surveyed).read("text")
    is_wanted = np.fromfile(fates, np.uint8) == wanted
    output.write_bytes(join_lines(split_lines(text.tobytes()).filter(is_wanted)))


def secrets_left_out(surveyed: Path) -> int:
    return int(ArrayFile(surveyed).facts)


def line_lengths(surveyed: Path) -> NDArray[np.int32]:
    return ArrayFile(surveyed).read("lengths")


def decide_fates(sources: Sequence[tuple[Cleaning, list[Path]]]) -> list[list[Fates]]:
    """For each source's surveyed blocks, the fate of each line, however the blocks were cut."""
    fates = [_by_length(cleaning, surveys) for cleaning, surveys in sources]
    _drop_duplicates(
        [
            pair
            for (cleaning, surveys), blocks in zip(sources, fates, strict=True)
            if cleaning.drop_duplicates
            for pair in zip(surveys, blocks, strict=True)
        ]
    )
    for (cleaning, _), blocks in zip(sources, fates, strict=True):
        if cleaning.sample:
            used = _used(blocks)
            sample = cleaning.sample
            kept = min(sample, used) if isinstance(sample, int) else max(1, round(sample * used))
            _draw(blocks, max(0, used - kept), Fate.SAMPLE, cleaning.seed)
        if cleaning.holdout:
            _draw(blocks, round(cleaning.holdout * _used(blocks)), Fate.HOLDOUT, cleaning.seed)
    return fates


def _by_length(cleaning: Cleaning, surveys: list[Path]) -> list[Fates]:
    limits = _quartiles(surveys) if cleaning.line_length == "iqr" else cleaning.line_length
    shortest, longest = limits or (0, None)
    longest = np.iinfo(np.int32).max if longest is None else longest
    return [
        ((found < shortest) | (found > longest)) * np.uint8(Fate.LINE_LENGTH)
        for found in map(line_lengths, surveys)
    ]


def _quartiles(surveys: list[Path]) -> tuple[int, int]:
    histogram = np.zeros(1, np.int64)
    for surveyed in surveys:
        counts = np.bincount(line_lengths(surveyed), minlength=len(histogram))
        counts[: len(histogram)] += histogram
        histogram = counts
    first, third = np.searchsorted(histogram.cumsum(), histogram.sum() * np.array([0.25, 0.75]))
    return int(first), int(third)


def _drop_duplicates(blocks: list[tuple[Path, Fates]]) -> None:
    """Keep the first of each line. Each pass takes a share of the hashes, to bound memory."""
    passes = np.uint64(sum(len(fates) for _, fates in blocks) // _LINES_AT_ONCE + 1)
    for share in range(passes):
        seen = np.zeros(1, np.uint64)
        for surveyed, fates in blocks:
            hashes = ArrayFile(surveyed).read("hashes")
            lines = np.flatnonzero((hashes % passes == share) & (fates == Fate.USED))
            distinct, first = np.unique(hashes[lines], return_index=True)
            places = np.searchsorted(seen, distinct)
            is_new = seen.take(places, mode="clip") != distinct
            fates[lines] = Fate.DUPLICATES
            fates[lines[first[is_new]]] = Fate.USED
            seen = np.insert(seen, places[is_new], distinct[is_new])


def _used(blocks: list[Fates]) -> int:
    return sum(int(np.count_nonzero(fates == Fate.USED)) for fates in blocks)


def _draw(blocks: list[Fates], count: int, fate: Fate, seed: int) -> None:
    """Give the fate to exactly `count` of the lines still in use, chosen evenly by the seed."""
    is_drawn = np.zeros(_used(blocks), np.bool_)
    is_drawn[:count] = True
    np.random.default_rng([seed, fate]).shuffle(is_drawn)
    for fates in blocks:
        lines = np.flatnonzero(fates == Fate.USED)
        fates[lines[is_drawn[: len(lines)]]] = fate
        is_drawn = is_drawn[len(lines) :]
