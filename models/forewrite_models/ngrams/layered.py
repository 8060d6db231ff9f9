"""Reads a model and a change to its text as one model, so that a change needs no recount.

Its words and their counts are a recount's. So are all n-grams' counts, unless the model was pruned:
then one that was pruned starts again from nothing. Kneser-Ney's adjusted counts are estimates.
"""

from bisect import bisect_left
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from forewrite_models.arrays import Bools, Ints
from forewrite_models.ngrams import schema
from forewrite_models.ngrams.reader import Continuations, Model, Word
from forewrite_models.text.tokens import AFTER_EVERY_LETTER, BOUNDARY, FIRST_WORD, UNKNOWN

_ID_BITS = 32
_ID_MASK = (1 << _ID_BITS) - 1
_NONE = np.zeros(0, np.intp)
_Strings = NDArray[Any]
_word_arrays: WeakKeyDictionary[Model, _Strings] = WeakKeyDictionary()


class _Layer(NamedTuple):
    model: Model
    to_merged: Ints  # by its word id; -1 if the word is gone
    from_merged: Ints  # -1 if it lacks the word

    def continuations(self, length: int, parent_id: int, first_word: int) -> Continuations | None:
        own_id = self.from_merged.item(first_word)
        if own_id < 0 or (length > 1 and not parent_id):
            return None
        found = self.model.continuations(length, parent_id, own_id)
        return found and self.renumbered(found)

    def renumbered(self, found: Continuations) -> Continuations:
        word = self.to_merged.take(found.word)
        if np.minimum.reduce(word) >= 0:
            return Continuations(found.id, word, found.count, found.adjusted)
        kept = word >= 0
        return Continuations(found.id, word[kept], found.count[kept], found.adjusted[kept])


def with_change(below: Model, added: bytes | None, removed: bytes | None) -> Model:
    """From the models of a `Change`."""
    if not (added or removed):
        return below
    models = (Model.from_bytes(side, below.name) if side else None for side in (added, removed))
    return Layered(below, *models)


def min_counts_of(model: Model) -> list[int]:
    return list(model.build["min_counts"])


class Layered(Model):
    """It has no file of its own. Closing it leaves the model below open."""

    def __init__(self, below: Model, added: Model | None, removed: Model | None) -> None:
        self.path, self.name, self.order = below.path, below.name, below.order
        self.build, self.spectra = below.build, below.spectra
        self._min_counts = min_counts_of(below)

        _word_arrays[self], ids = _merge_words(below, added, removed)
        self._words: list[str] = _word_arrays[self].tolist()
        self.size = len(self._words)
        self._below = self._layer(below, ids.below)
        self._added = self._layer(added, ids.added) if added else None
        self._removed = self._layer(removed, ids.removed) if removed else None
        self.boundary, self.unknown = (bisect_left(self._words, w) for w in (BOUNDARY, UNKNOWN))
        self.word_id = lru_cache(1 << 13)(self._word_id)
        self.word = lru_cache(1 << 13)(self._word)
        self.prefix_range = lru_cache(1 << 13)(self._prefix_range)

    def close(self) -> None:
        for layer in filter(None, (self._added, self._removed)):
            layer.model.close()

    def words(self, start: int = 0, end: int = schema.MAX_WORDS) -> list[str]:
        return self._words[start:end]

    def word_list(self) -> str:
        return "\n".join(self._words) + "\n"

    @cached_property
    def unigrams(self) -> Continuations:
        layers = (self._below, self._added, self._removed)
        below, added, removed = [
            layer and layer.renumbered(layer.model.unigrams) for layer in layers
        ]
        return _summed(0, below, added, removed, least=0)

    def continuations(self, length: int, parent_id: int, first_word: int) -> Continuations | None:
        """An id holds those of all three layers."""
        below = self._below.continuations(length, parent_id >> 2 * _ID_BITS, first_word)
        added, removed = (
            layer and layer.continuations(length, parent_id >> shift & _ID_MASK, first_word)
            for layer, shift in ((self._added, _ID_BITS), (self._removed, 0))
        )
        context_id = 0
        for part in (below, added, removed):
            context_id = context_id << _ID_BITS | (part.id if part else 0)
        if added or (below and removed):
            found = _summed(context_id, below, added, removed, self._min_counts[length])
        elif below:
            found = Continuations(context_id, below.word, below.count, below.adjusted)
        else:
            return None
        return found if len(found.word) else None

    def _word_id(self, word: str) -> int | None:
        place = bisect_left(self._words, word)
        return place if place < self.size and self._words[place] == word else None

    def _word(self, word_id: int) -> Word | None:
        """As the layer that uses it most writes it."""
        found = [
            (layer.model.unigrams.count.item(own_id), layer.model.word(own_id))
            for layer in filter(None, (self._below, self._added))
            if (own_id := layer.from_merged.item(word_id)) >= 0
        ]
        if len(found) > 1 and self._removed:
            gone_id = self._removed.from_merged.item(word_id)
            gone = self._removed.model.unigrams.count.item(gone_id) if gone_id >= 0 else 0
            found[0] = found[0][0] - gone, found[0][1]
        return max(found, key=lambda pair: pair[0])[1]

    def _prefix_range(self, prefix: str) -> tuple[int, int]:
        start = bisect_left(self._words, prefix or FIRST_WORD)
        return start, bisect_left(self._words, prefix + AFTER_EVERY_LETTER, start)

    def _layer(self, model: Model, to_merged: Ints) -> _Layer:
        from_merged = np.full(self.size + 1, -1, np.int32)  # the last place takes the dead words
        from_merged[to_merged] = np.arange(model.size)
        return _Layer(model, to_merged, from_merged)


class _MergedIds(NamedTuple):
    below: Ints
    added: Ints
    removed: Ints


def _merge_words(
    below: Model, added: Model | None, removed: Model | None
) -> tuple[_Strings, _MergedIds]:
    """The words that are in use, sorted, and where each layer's are among them."""
    words, uses = _word_array(below), below.unigrams.count.astype(np.int64)
    added_words, removed_words = (_word_array(m) if m else words[:0] for m in (added, removed))
    added_at, is_known = _places(added_words, words)
    removed_at, was_known = _places(removed_words, words)
    if added:
        uses[added_at[is_known]] += added.unigrams.count[is_known]
    if removed:
        uses[removed_at[was_known]] -= removed.unigrams.count[was_known]
    uses[[below.boundary, below.unknown]] = 1
    # The new words go in between, and then the dead ones come out.
    new_at = added_at[~is_known]
    is_alive = np.insert(uses > 0, new_at, True)
    ids = np.where(is_alive, np.cumsum(is_alive) - 1, -1)
    new_rows = new_at + np.arange(len(new_at))
    below_ids = np.delete(ids, new_rows)
    added_ids = below_ids.take(added_at, mode="clip")
    added_ids[~is_known] = ids[new_rows]
    removed_ids = np.where(was_known, below_ids.take(removed_at, mode="clip"), -1)
    merged = np.insert(words, new_at, added_words[~is_known])[is_alive]
    return merged, _MergedIds(below_ids, added_ids, removed_ids)


def _word_array(model: Model) -> _Strings:
    if model not in _word_arrays:
        _word_arrays[model] = np.array(model.word_list().split("\n")[:-1], object)
    return _word_arrays[model]


def _places(wanted: NDArray[Any], ascending: NDArray[Any]) -> tuple[Ints, Bools]:
    """Where each would go, and whether it is there."""
    places = ascending.searchsorted(wanted)
    if not len(ascending):
        return places, np.zeros(len(wanted), bool)
    return places, ascending.take(places, mode="clip") == wanted


def _summed(
    context_id: int,
    below: Continuations | None,
    added: Continuations | None,
    removed: Continuations | None,
    least: int,
) -> Continuations:
    word = below.word if below else _NONE
    counts = np.array([below.count, below.adjusted] if below else [_NONE, _NONE], np.int64)
    if removed:
        places, is_there = _places(removed.word, word)
        counts[:, places[is_there]] -= np.array([removed.count, removed.adjusted])[:, is_there]
    if added:
        places, is_there = _places(added.word, word)
        more = np.array([added.count, added.adjusted], np.int64)
        counts[:, places[is_there]] += more[:, is_there]
        if not is_there.all():
            word = np.concatenate([word, added.word[~is_there]])
            order = word.argsort(kind="stable")
            word, counts = word.take(order), np.hstack([counts, more[:, ~is_there]]).take(order, 1)
    count = np.maximum(counts[0], 0)
    adjusted = np.minimum(np.maximum(counts[1], 1), count)
    kept = count >= least
    return Continuations(context_id, word[kept], count[kept], adjusted[kept])
