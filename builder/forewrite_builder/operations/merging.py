"""Adds the counts of several models, each with a weight."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from forewrite_builder.operations.kneser_ney import (
    discounts,
    own_weights,
    pruned_uses,
    with_weights,
)
from forewrite_builder.operations.rows import distinct, prefix_rows, row_keys, sum_by
from forewrite_models.arrays import Floats, Ints
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.counting import Counts, Level, spectrum
from forewrite_models.ngrams.schema import COMMON_COUNT, MAX_COUNT
from forewrite_models.ngrams.vocabulary import Vocabulary


def merge_counts(parts: Sequence[Counts], weights: Sequence[float] | None = None) -> Counts:
    """With unpruned parts and no weights, the counts of all their text taken together."""
    weights = weights or [1.0] * len(parts)
    vocabulary, word_ids = _merged_vocabulary(parts, weights)
    order = max(len(part.levels) for part in parts)
    levels: list[Level] = []
    places: list[list[Ints]] = []  # by level and part: where its rows went
    spectra = np.zeros((order, 2, COMMON_COUNT + 1), np.int64)
    rows: list[Ints] = [np.zeros(1, np.int32)] * len(parts)
    for index in range(order):
        own = [_level(part, index) for part in parts]
        keys = [
            row_keys(below[level.suffix], ids[level.first], len(vocabulary))
            for level, below, ids in zip(own, rows, word_ids, strict=True)
        ]
        merged, rows, copies = _sum_levels(own, keys, len(vocabulary))
        if levels:
            # A word that comes before an n-gram in two parts is still one distinct word.
            below = levels[-1].adjusted
            doubled = sum_by(merged.suffix, copies - 1, len(below)).astype(np.int64)
            np.maximum(below - doubled, below > 0, out=below)
        levels.append(merged)
        places.append(rows)
    for index, level in enumerate(levels):
        spectra[index] = spectrum(level)
        # What pruning took from each part is taken to differ from all else.
        for part in parts:
            if index < len(part.levels):
                spectra[index] += part.spectra[index] - spectrum(part.levels[index])
    counts = Counts(vocabulary, levels, spectra.clip(min=0))
    return counts if set(weights) == {1} else _weighted(counts, parts, weights, places)


def _level(part: Counts, index: int) -> Level:
    nothing = np.zeros(0, np.int32)
    return part.levels[index] if index < len(part.levels) else Level(*[nothing] * 4)


def _sum_levels(
    levels: Sequence[Level], keys: Sequence[Ints], words: int
) -> tuple[Level, list[Ints], Ints]:
    """The sum, each level's rows in it, and how many of the levels hold each of its n-grams."""
    merged_keys, places = distinct(np.concatenate(keys))
    rows: list[Ints] = np.split(places, np.cumsum([len(level) for level in levels])[:-1])
    count, adjusted = np.zeros((2, len(merged_keys)), np.int64)
    for level, at in zip(levels, rows, strict=True):
        count[at] += level.count
        adjusted[at] += level.adjusted
    suffix, first = np.divmod(merged_keys, words)
    merged = Level(suffix.astype(np.int32), first.astype(np.int32), count, adjusted)
    return merged, rows, np.bincount(places, minlength=len(merged))


def _weighted(
    counts: Counts, parts: Sequence[Counts], weights: Sequence[float], places: list[list[Ints]]
) -> Counts:
    """Multiplies raw counts, and Kneser-Ney's counts *after* their discount.

    Multiplying before it would make something seen once, with weight 3, as certain as something
    seen three times. This way a weight decides between sources that share a context, and leaves
    alone a context that only one of them knows.
    """
    uses: list[Floats] = []
    scales: list[Floats] = []  # by n-gram: the mean weight of its sources
    for index, level in enumerate(counts.levels):
        count, adjusted, weighted = np.zeros((3, len(level)))
        for part, weight, rows in zip(parts, weights, places[index], strict=True):
            own = _level(part, index)
            count[rows] += weight * own.count
            adjusted[rows] += own.adjusted
            weighted[rows] += weight * own.adjusted
        uses.append(count)
        scales.append(weighted / np.maximum(adjusted, 1))
    if uses[0].max() > MAX_COUNT:
        raise ForewriteError(f"a count is over the limit of {MAX_COUNT:,}; use smaller weights")

    prefixes = prefix_rows(counts.levels)
    pruned = pruned_uses(uses, prefixes)
    wanted = [
        own_weights(level.adjusted, prefix, unseen, discount, scale)
        for level, prefix, unseen, discount, scale in zip(
            counts.levels, prefixes, pruned, discounts(counts), scales, strict=True
        )
    ]
    levels = [
        replace(level, count=np.maximum(np.rint(count).astype(np.int64), level.count > 0))
        for level, count in zip(counts.levels, uses, strict=True)
    ]
    return with_weights(replace(counts, levels=levels), prefixes, wanted)


def _merged_vocabulary(
    parts: Sequence[Counts], weights: Sequence[float]
) -> tuple[Vocabulary, list[Ints]]:
    """All the words, and each part's ids among them. Parts vote on case, by their uses."""
    words = sorted({word for part in parts for word in part.vocabulary.words})
    ids = {word: word_id for word_id, word in enumerate(words)}
    word_ids: list[Ints] = []
    uses, with_capital = np.zeros((2, len(words)))
    is_ever_lower = np.zeros(len(words), bool)
    votes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for part, weight in zip(parts, weights, strict=True):
        own = part.vocabulary
        word_ids.append(np.array([ids[word] for word in own.words], np.int32))
        if not any(own.capitals):  # lower-cased text knows nothing of case
            continue
        count = part.levels[0].count
        uses[word_ids[-1]] += weight * count
        with_capital[word_ids[-1]] += weight * count * own.capitals
        for word, form, used in zip(own.words, own.forms, count.tolist(), strict=True):
            if form != word:
                votes[ids[word]][form] += used
            else:
                is_ever_lower[ids[word]] = True
    capitals = np.rint(with_capital / np.where(uses > 0, uses, 1)).astype(int).tolist()
    forms = list(words)
    for word_id, spellings in votes.items():
        if capitals[word_id] > 50 or not is_ever_lower[word_id]:
            forms[word_id] = spellings.most_common(1)[0][0]
    return Vocabulary(words, forms, capitals), word_ids
