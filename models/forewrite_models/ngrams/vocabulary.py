"""Numbers the words in sorted order, so that a prefix is a range of ids, and keeps their case."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from forewrite_models.arrays import Ints
from forewrite_models.text.tokens import BOUNDARY, UNKNOWN, fold, is_word


@dataclass(frozen=True)
class Vocabulary:
    """Parallel lists, by word id. BOUNDARY and UNKNOWN are always there."""

    words: list[str]  # folded and sorted
    forms: list[str]  # how each is usually written
    capitals: list[int]  # percentage of its uses inside a sentence that have a capital

    def __len__(self) -> int:
        return len(self.words)

    @property
    def boundary(self) -> int:
        return bisect_left(self.words, BOUNDARY)

    @property
    def unknown(self) -> int:
        return bisect_left(self.words, UNKNOWN)


def choose_vocabulary(
    written: Sequence[str],
    counts: Ints,
    inner_counts: Ints,
    keep: Callable[[str, int], bool],
) -> tuple[Vocabulary, Ints]:
    """The vocabulary, and the word id of each written form.

    `inner_counts` are a form's uses after the first place of a sentence. A word for which
    `keep(folded, count)` is false gets the id of UNKNOWN.
    """
    spellings: defaultdict[str, list[int]] = defaultdict(list, {BOUNDARY: [], UNKNOWN: []})
    for index, form in enumerate(written):
        spellings[fold(form)].append(index)
    uses, inner_uses = counts.tolist(), inner_counts.tolist()

    def is_kept(word: str) -> bool:
        count = sum(map(uses.__getitem__, spellings[word]))
        return word in (BOUNDARY, UNKNOWN) or (count > 0 and keep(word, count))

    vocabulary = Vocabulary(sorted(filter(is_kept, spellings)), [], [])
    ids = [vocabulary.unknown] * len(written)
    for word_id, word in enumerate(vocabulary.words):
        form, capitals, has_capital = word, 0, False
        for index in spellings[word]:
            ids[index] = word_id
            has_capital |= written[index] != word
        if has_capital:
            form, capitals = _usual_form(
                word, [(inner_uses[i], uses[i], written[i]) for i in spellings[word]]
            )
        vocabulary.forms.append(form)
        vocabulary.capitals.append(capitals)
    return vocabulary, np.array(ids, np.int32)


def _usual_form(word: str, spellings: list[tuple[int, int, str]]) -> tuple[str, int]:
    """The commonest form and the percentage with capitals, from (inner uses, uses, form)."""
    if not is_word(word):
        return word, 0
    inner, _, form = max(spellings)
    if inner:
        with_capital = sum(uses for uses, _, spelling in spellings if spelling != word)
        return form, round(100 * with_capital / sum(uses for uses, _, _ in spellings))
    # It only ever starts a sentence, where one capital says nothing; English "I" apart.
    if form[1:] == form[1:].lower() and form.partition("'")[0] != "I":
        return word, 0
    return form, 100 * (form != word)
