"""Turns PocketSphinx's n-grams into estimated counts."""

import string
from collections.abc import Mapping, Sequence

import numpy as np

from forewrite_builder.formats.table_counts import SENTENCE_END, Table, counts_from_tables
from forewrite_models.ngrams.counting import Counts
from forewrite_models.text.tokens import BOUNDARY
from training.ngrams.sphinx import Order, frequencies
from training.vocabulary.choosing import ChosenWord

# Large enough that rounding loses no n-gram. The recipe's weight scales it down again.
TEXT_WORDS = 200_000_000
# A name after one of these is somebody's in particular, and the model has no case to tell it by.
_TITLES = ["dr", "miss", "mr", "mrs", "ms", "senator", "governor"]
_FORMS_OF_ADDRESS = ["dear", "hello", "hey", "hi", "thanks", "president", "minister", "secretary"]
_MAY_BE_A_NAME = 20  # a percentage of uses with a capital
# The model is of speech: it spells out numbers and initials, and is full of fillers.
_SPEECH = {
    *(set(string.ascii_lowercase) - {"a", "i"}),
    *"""yeah gonna wanna gotta okay oh hundred thousand nineteen twenty thirty forty fifty sixty
    seventy eighty ninety""".split(),  # noqa: SIM905
}


def estimated_counts(
    written: list[str], orders: Sequence[Order], words: Mapping[str, ChosenWord]
) -> Counts:
    """Only n-grams of the chosen words, and none that names a person."""
    is_usable = np.array([word in words and word not in _SPEECH for word in written])
    is_usable |= np.isin(written, [BOUNDARY, SENTENCE_END])
    is_name = np.array([w in words and words[w].capitals >= _MAY_BE_A_NAME for w in written])
    is_name &= [word.partition("'")[0] != "i" for word in written]
    is_title = np.isin(written, _TITLES)
    precedes_name = is_name | np.isin(written, _FORMS_OF_ADDRESS)
    tables = []
    for order, share in zip(orders, frequencies(written, orders), strict=True):
        counts = np.rint(share * TEXT_WORDS).astype(np.int64)
        before, after = order.words[:, :-1], order.words[:, 1:]
        names_a_person = is_title[before] | (precedes_name[before] & is_name[after])
        kept = (counts > 0) & is_usable[order.words].all(axis=1) & ~names_a_person.any(axis=1)
        tables.append(Table(order.words[kept], counts[kept]))
    return counts_from_tables(written, tables)
