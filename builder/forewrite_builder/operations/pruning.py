"""Drops rare words and n-grams, as a build with the same limits would."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from forewrite_builder.operations.rows import sum_by
from forewrite_models.arrays import Bools, Ints
from forewrite_models.ngrams.counting import Counts, Level, select_rows, spectrum, unigram_level
from forewrite_models.ngrams.vocabulary import Vocabulary
from forewrite_models.text.tokens import is_word


def prune_counts(
    counts: Counts,
    min_counts: Sequence[int] = (1,),
    max_words: int | None = None,
    keep: Callable[[str], bool] | None = None,
) -> Counts:
    """The last of `min_counts` serves the higher orders too. `keep` is asked of folded tokens."""
    words, uses = counts.vocabulary.words, counts.levels[0].count
    kept = uses >= min_counts[0]
    if keep:
        kept &= [keep(word) for word in words]
    if max_words is not None:
        candidates = np.flatnonzero(kept & [is_word(word) for word in words])
        kept[candidates[np.argsort(-uses[candidates], kind="stable")[max_words:]]] = False
    counts = _without_words(counts, kept)
    # An n-gram is never commoner than its prefix or suffix, so rising minimums keep both.
    least = [max(min_counts[: index + 1]) for index in range(len(counts.levels))]
    common = [level.count >= at for level, at in zip(counts.levels[1:], least[1:], strict=True)]
    return replace(counts, levels=[counts.levels[0], *select_rows(counts.levels[1:], common)])


def _without_words(counts: Counts, kept_words: Bools) -> Counts:
    kept_words[[counts.vocabulary.boundary, counts.vocabulary.unknown]] = True
    if kept_words.all():
        return counts
    kept = [kept_words]
    levels = [counts.levels[0]]
    for level in counts.levels[1:]:
        kept.append(kept_words[level.first] & kept[-1][level.suffix])
        # After an unknown word, each use of an n-gram counts as a new surrounding.
        below = levels.pop()
        freed = sum_by(level.suffix, (level.count - 1) * ~kept[-1], len(below)).astype(np.int64)
        ceiling = np.maximum(below.count, below.adjusted)
        levels += [replace(below, adjusted=np.minimum(below.adjusted + freed, ceiling)), level]
    smaller = select_ngrams(replace(counts, levels=levels), kept)
    change = [
        spectrum(after) - spectrum(before)
        for before, after in zip(counts.levels, smaller.levels, strict=True)
    ]
    return replace(smaller, spectra=(counts.spectra + np.array(change)).clip(min=0))


def select_ngrams(counts: Counts, kept: Sequence[Bools]) -> Counts:
    """The marked rows, whose prefixes and suffixes must be marked. Other words become UNKNOWN."""
    old = counts.vocabulary
    marks = kept[0].tolist()
    vocabulary = Vocabulary(
        list(compress(old.words, marks)),
        list(compress(old.forms, marks)),
        list(compress(old.capitals, marks)),
    )
    word_ids: Ints = np.cumsum(kept[0], dtype=np.int32) - 1
    words, *longer = select_rows(counts.levels, kept)
    count = words.count.copy()
    count[vocabulary.unknown] += counts.levels[0].count[~kept[0]].sum()
    levels: list[Level] = [unigram_level(count, words.count - words.adjusted)]
    levels += [replace(level, first=word_ids[level.first]) for level in longer]
    return Counts(vocabulary, levels, counts.spectra)
