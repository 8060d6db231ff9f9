"""Counts each kind of text, weighs the parts, and brings in the frequency list."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from forewrite_builder.formats.table_counts import Table, counts_from_tables
from forewrite_builder.operations.merging import merge_counts
from forewrite_models.arrays import Ints
from forewrite_models.ngrams.counting import Counts, count_paragraphs
from forewrite_models.ngrams.vocabulary import Vocabulary
from forewrite_models.text.tokens import is_word
from training.recipes import LanguageRecipe
from training.vocabulary.choosing import ChosenWord

Part = tuple[Counts, float]

# A word's raw uses in the frequency list count as uses before unseen words, which weakens what the
# text knows of it. So they stop here, above which the text has enough uses of its own.
_MOST_LISTED_FREQUENCY = 8e-5
# Fine enough to keep the rarest words in order.
_LEAST_ADJUSTED_TOTAL = 20_000_000


def counted_parts(
    texts: Mapping[str, Sequence[str]], words: Mapping[str, ChosenWord], recipe: LanguageRecipe
) -> list[Part]:
    """Kinds that are treated alike are counted together, so that they pass a minimum together."""
    groups: defaultdict[tuple[float, tuple[int, ...]], list[str]] = defaultdict(list)
    for name, lines in texts.items():
        kind = recipe.kinds[name]
        least = (*kind.min_counts, *kind.min_counts[-1:] * recipe.order)[: recipe.order]
        groups[kind.weight, least] += lines
    return [
        (count_paragraphs(lines, least, lambda word: word in words or not is_word(word)), weight)
        for (weight, least), lines in groups.items()
    ]


def compose(
    parts: Sequence[Part], words: Mapping[str, ChosenWord], recipe: LanguageRecipe
) -> Counts:
    listed = np.minimum([word.frequency for word in words.values()], _MOST_LISTED_FREQUENCY)
    uses = np.rint(listed * recipe.frequency_words).clip(recipe.least_count).astype(np.int64)
    table = Table(np.arange(len(words))[:, None], uses)
    counts = merge_counts(
        [counts_from_tables(list(words), [table]), *(counts for counts, _ in parts)],
        [1, *(weight for _, weight in parts)],
    )
    return replace(
        counts,
        vocabulary=_as_written(counts.vocabulary, words),
        levels=[
            replace(counts.levels[0], adjusted=_blended(counts, words, recipe)),
            *counts.levels[1:],
        ],
    )


def _as_written(vocabulary: Vocabulary, words: Mapping[str, ChosenWord]) -> Vocabulary:
    chosen = [words.get(word, ChosenWord(word, 0, 0)) for word in vocabulary.words]
    return Vocabulary(
        vocabulary.words, [word.form for word in chosen], [word.capitals for word in chosen]
    )


def _blended(counts: Counts, words: Mapping[str, ChosenWord], recipe: LanguageRecipe) -> Ints:
    """The odds of each word with no context, from the text and from the frequency list."""
    vocabulary, adjusted = counts.vocabulary.words, counts.levels[0].adjusted.astype(np.float64)
    is_chosen = np.array([word in words for word in vocabulary])
    listed = (
        np.array([words[w].frequency for w in vocabulary if w in words]) ** recipe.frequency_power
    )
    in_text = adjusted[is_chosen]
    listed *= in_text.sum() / listed.sum()
    adjusted[is_chosen] += recipe.frequency_share * (listed - in_text)
    adjusted *= max(1, _LEAST_ADJUSTED_TOTAL / adjusted.sum())
    return np.ceil(adjusted).astype(np.int64)
