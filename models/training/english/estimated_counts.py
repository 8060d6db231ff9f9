"""Writes PocketSphinx's n-grams as a table of estimated counts, for `forewrite import`."""

import string
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from .sphinx import Order, frequencies

# Large enough that rounding loses no n-gram. The merge scales it down again.
TEXT_WORDS = 200_000_000
# Keeps a listed word that no text uses, such as `jalapeño`, through pruning.
_LEAST_WORD_COUNT = 30
# A name after one of these is somebody's in particular.
_FORMS_OF_ADDRESS = ["dear", "hello", "hey", "hi", "thanks", "dr", "miss", "mr", "mrs", "ms"]
# The model is of speech: it spells out numbers and initials, and is full of fillers.
_SPEECH = {
    *(set(string.ascii_lowercase) - {"a", "i"}),
    *"""yeah gonna wanna gotta okay oh hundred thousand nineteen twenty thirty forty fifty sixty
    seventy eighty ninety""".split(),  # noqa: SIM905
}


def write_table(
    words: list[str], orders: Sequence[Order], forms: Mapping[str, str], target: Path
) -> None:
    """Only n-grams of the words in `forms`, which also gives them the capitals that they lack."""
    usable = {**forms, "<s>": "<s>", "</s>": "</s>"}
    written = np.array([usable.get(word, "") * (word not in _SPEECH) for word in words], object)
    addresses = np.isin(words, _FORMS_OF_ADDRESS)
    is_name = np.array([form.istitle() and form != "I" for form in written])
    with target.open("w", encoding="utf-8") as table:
        table.writelines(f"{form}\t{_LEAST_WORD_COUNT}\n" for form in forms.values())
        for order, share in zip(orders, frequencies(words, orders), strict=True):
            counts = np.rint(share * TEXT_WORDS).astype(np.int64)
            kept = (counts > 0) & (written != "")[order.words].all(axis=1)
            kept &= ~(addresses[order.words[:, :-1]] & is_name[order.words[:, 1:]]).any(axis=1)
            rows = zip(written[order.words[kept]].tolist(), counts[kept].tolist(), strict=True)
            table.writelines(f"{' '.join(ngram)}\t{count}\n" for ngram, count in rows)
