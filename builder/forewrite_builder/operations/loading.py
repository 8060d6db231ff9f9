"""Reads a whole model file back into counts."""

import numpy as np
import regex

from forewrite_builder.operations.context_rows import contexts_between
from forewrite_builder.operations.rows import find, prefix_rows, row_keys
from forewrite_models.arrays import Ints
from forewrite_models.ngrams.counting import Counts, Level, run_starts, sort_pairs, unigram_level
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.vocabulary import Vocabulary
from forewrite_models.text.tokens import (
    BOUNDARY,
    PLACEHOLDERS,
    PUNCTUATION,
    UNKNOWN,
    fold,
    is_one_word,
)

# Anything else could add columns, rows or formulas to an exported file.
_TOKEN = regex.compile(
    r"'?\p{L}[^\s\p{Cc}]*|\L<symbols>", symbols=[BOUNDARY, UNKNOWN, *PLACEHOLDERS, *PUNCTUATION]
)


def load_counts(model: Model) -> Counts:
    try:
        levels = _levels(model)
        prefix_rows(levels)  # every later step relies on their being there
        return Counts(_vocabulary(model), levels, model.spectra.astype(np.int64))
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise model.damaged("its counts are unreadable") from error


def _vocabulary(model: Model) -> Vocabulary:
    words = model.words()
    if words != sorted(set(words)) or not all(map(_TOKEN.fullmatch, words)):
        raise ValueError("not a vocabulary")
    vocabulary = Vocabulary(words, [], [])
    rows = model.query("SELECT form, capitals FROM words ORDER BY id")
    for word, (form, capitals) in zip(words, rows, strict=True):
        is_usable = isinstance(form, str) and is_one_word(form) and fold(form) == fold(word)
        vocabulary.forms.append(form if is_usable else word)
        vocabulary.capitals.append(min(max(int(capitals), 0), 100))
    return vocabulary


def _levels(model: Model) -> list[Level]:
    uses = model.unigrams.count.astype(np.int64)
    levels = [unigram_level(uses, uses - model.unigrams.adjusted)]
    # The n-grams below that a longer one may extend: their (context id, word) keys, and rows.
    below_keys: Ints = np.arange(model.size)
    below_rows: Ints = below_keys
    for length in range(1, model.order):
        found = contexts_between(model, length, 0, 1 << 63)
        context_id, word, count, adjusted = (
            found.id[found.context],
            found.word,
            found.count,
            found.adjusted,
        )
        parent_id, first = np.divmod(found.key[found.context], model.size)
        suffix = below_rows[find(below_keys, row_keys(parent_id, word, model.size))]
        keys, origins = sort_pairs(row_keys(suffix, first, model.size), np.arange(len(word)))
        if not run_starts(keys).all() or not count.all():
            raise ValueError("an n-gram is there twice, or never occurred")
        levels.append(
            Level(
                suffix[origins].astype(np.int32),
                first[origins].astype(np.int32),
                count[origins],
                adjusted[origins],
            )
        )
        rows = np.empty_like(origins)
        rows[origins] = np.arange(len(origins))
        is_extended = context_id > 0
        below_keys, below_rows = sort_pairs(
            row_keys(context_id[is_extended], word[is_extended], model.size), rows[is_extended]
        )
    return levels
