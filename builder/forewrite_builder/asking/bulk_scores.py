"""Scores a whole stream of tokens at once, a length of context at a time.

`ngrams.smoothing` gives the same probabilities for one context, which suits a key press. Here each
context that a text meets is read once, and no distribution is ever spread over the vocabulary.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forewrite_builder.encode.chunks import tokens_of_chunk
from forewrite_builder.operations.context_rows import ContextRows, contexts_among
from forewrite_builder.operations.kneser_ney import own_weights
from forewrite_builder.operations.rows import distinct, row_keys, sum_by
from forewrite_models.arrays import Bools, Floats, Ints
from forewrite_models.ngrams import smoothing as methods
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.smoothing import Smoothing
from forewrite_models.text.tokens import BOUNDARY, UNKNOWN, fold, is_word


@dataclass(frozen=True)
class TokenStream:
    """Lines as folded tokens, with one BOUNDARY before, between and after the sentences."""

    tokens: list[str]  # the distinct ones
    stream: Ints  # indexes into them
    line_ends: Ints  # by line: where its tokens stop. A line with none has a BOUNDARY of its own.

    @classmethod
    def of(cls, lines: Iterable[str]) -> "TokenStream":
        numbers = {BOUNDARY: 0}
        by_chunk: dict[str, list[int]] = {}
        stream, ends = [0], []
        for line in lines:
            for chunk in line.split():
                if (found := by_chunk.get(chunk)) is None:
                    folded = map(fold, tokens_of_chunk(chunk))
                    found = by_chunk[chunk] = [numbers.setdefault(t, len(numbers)) for t in folded]
                stream += found
            stream.append(0)
            ends.append(len(stream))
        return cls(list(numbers), *_without_empty_sentences(np.array(stream), np.array(ends, int)))

    @cached_property
    def is_word(self) -> Bools:
        """By token after the first boundary."""
        marks = np.array([is_word(token) or token == UNKNOWN for token in self.tokens])
        return np.asarray(marks[self.stream[1:]])

    def word_ids(self, model: Model) -> Ints:
        ids = (model.word_id(token) for token in self.tokens)
        return np.array([model.unknown if each is None else each for each in ids])[self.stream]


@dataclass(frozen=True)
class _Tier:
    """The contexts of one length that a stream meets, and the positions that meet them."""

    rows: ContextRows
    probability: Floats  # by entry
    parent: Ints  # by entry: the same word after the shorter context, as an entry of that tier
    backoff: Floats  # by context
    position: Ints
    context: Ints  # by position, as is the rest
    entry: Ints  # -1 if its word was not seen there


class BulkScores:
    """Of each token after the first. An unknown word is scored as UNKNOWN."""

    def __init__(self, smoothing: Smoothing, word_ids: Ints) -> None:
        self._smoothing, self._model, self._ids = smoothing, smoothing.model, word_ids
        self._tiers = list(self._read_tiers())
        scores = np.zeros(len(word_ids))
        for tier in self._tiers:
            backed_off = scores[tier.position] * tier.backoff[tier.context]
            own = tier.probability[tier.entry]
            scores[tier.position] = np.where(tier.entry >= 0, own, backed_off)
        self.probability: Floats = scores[1:]

    def places(self) -> Ints:
        """How many words are likelier than each token, or as likely and earlier in the alphabet.

        Every word's score is that of the longest context that saw it, times the backoffs of the
        longer ones. So each tier counts its better entries, less those that the next has too.
        """
        first_word, _ = self._model.prefix_range("")
        better = np.zeros(len(self._ids), np.int64)
        to_beat = np.append(1.0, self.probability)  # in the scale of the present tier
        is_placed = np.zeros(len(self._ids), bool)
        longer = None
        for tier in reversed(self._tiers):
            rows, at = tier.rows, tier.position
            keys = _ranking_keys(rows.context, tier.probability * (rows.word >= first_word))
            order = np.argsort(keys, kind="stable")
            rank = np.empty_like(order)
            rank[order] = np.arange(len(order))
            is_own = (tier.entry >= 0) & ~is_placed[at]
            by_score = _search(keys[order], _ranking_keys(tier.context, to_beat[at]))
            cut = np.zeros(len(self._ids), np.int64)  # the first rank that is no better
            cut[at] = np.where(is_own, rank[tier.entry], by_score)
            better[at] += cut[at] - _starts(rows)[tier.context]
            if longer:
                shared = np.sort(row_keys(longer.rows.context, rank[longer.parent], len(rank) + 1))
                wanted = row_keys(longer.context, cut[longer.position], len(rank) + 1)
                better[longer.position] -= _search(shared, wanted)
                better[longer.position] += _starts(longer.rows)[longer.context]
            is_placed[at] |= is_own
            to_beat[at] /= np.maximum(tier.backoff[tier.context], 1e-30)
            longer = tier
        return better[1:]

    def _read_tiers(self) -> Iterator[_Tier]:
        step, none = self._smoothing.unigram_step, np.zeros(1, np.int64)
        seen, ids = step.seen, self._ids
        rows = ContextRows(
            none, none, np.zeros_like(seen.word), seen.word, seen.count, seen.adjusted
        )
        everywhere = np.arange(len(ids))
        tier = _Tier(rows, step.weights, none, np.ones(1), everywhere, np.zeros_like(ids), ids)
        yield tier
        for length in range(1, self._model.order):
            if (longer := self._extended(tier, length)) is None:
                return
            yield (tier := longer)

    def _extended(self, shorter: _Tier, length: int) -> _Tier | None:
        ids, words = self._ids, self._model.size
        at, parent_id = shorter.position, shorter.rows.id[shorter.context]
        if length == 1:
            goes_on = at > 0
        else:
            goes_on = (parent_id > 0) & (ids[at - length + 1] != self._model.boundary)
        at, parents = at[goes_on], shorter.context[goes_on]
        keys, wanted = distinct(row_keys(parent_id[goes_on], ids[at - length], words))
        rows = contexts_among(self._model, length, keys)
        if not len(rows.word):
            return None
        context = _places_in(rows.key, keys)[wanted]
        at, parents, context = (each[context >= 0] for each in (at, parents, context))

        # A context's own count is that of the n-gram that ends one position earlier.
        counts_before = np.zeros(len(ids), np.int64)
        counts_before[shorter.position] = shorter.rows.count[shorter.entry] * (shorter.entry >= 0)
        uses, parent_context = np.zeros((2, len(rows.key)), np.int64)
        uses[context], parent_context[context] = counts_before[at - 1], parents
        shorter_keys = row_keys(shorter.rows.context, shorter.rows.word, words)
        parent = _places_in(shorter_keys, row_keys(parent_context[rows.context], rows.word, words))
        probability, backoff = self._smoothed(rows, length, uses, shorter.probability[parent])
        entry = _places_in(
            row_keys(rows.context, rows.word, words), row_keys(context, ids[at], words)
        )
        return _Tier(rows, probability, parent, backoff, at, context, entry)

    def _smoothed(
        self, rows: ContextRows, length: int, uses: Ints, lower: Floats
    ) -> tuple[Floats, Floats]:
        """Each entry's probability and each context's backoff."""

        def total(values: Ints | Floats) -> Floats:
            return sum_by(rows.context, values, len(rows.key))

        raw, adjusted = self._model.spectra[length].tolist()
        kept = total(rows.count)
        count = np.maximum(kept, uses)
        if isinstance(self._smoothing, methods.KneserNey):
            discounts = methods.kneser_ney_discounts(adjusted)
            weights = own_weights(rows.adjusted, rows.context, count - kept, discounts)
            backoff = 1 - total(weights)
            return weights + backoff[rows.context] * lower, backoff
        if isinstance(self._smoothing, methods.Katz):
            discounted = rows.count * methods.good_turing_ratios(raw).take(rows.count, mode="clip")
            weights = discounted / (count + (total(discounted) >= count))[rows.context]
            return weights, (1 - total(weights)) / np.maximum(1 - total(lower), 1e-9)
        return rows.count / count[rows.context], np.full(len(count), methods.STUPID_BACKOFF)


def _without_empty_sentences(stream: Ints, line_ends: Ints) -> tuple[Ints, Ints]:
    is_kept = np.append(True, (stream[1:] != 0) | (stream[:-1] != 0))
    is_empty = np.diff(np.cumsum(is_kept)[line_ends - 1], prepend=1) == 0
    is_kept[line_ends[is_empty] - 1] = True
    return stream[is_kept], np.cumsum(is_kept)[line_ends - 1]


def _ranking_keys(context: Ints, scores: Floats) -> Ints:
    """They ascend by context and then by falling score: positive floats order as their bits do."""
    bits = np.minimum(scores, 2).astype(np.float32).view(np.int32)
    return (context.astype(np.int64) << 32) - bits + (1 << 31)


def _starts(rows: ContextRows) -> Ints:
    return np.searchsorted(rows.context, np.arange(len(rows.key)))


def _search(ascending: Ints, keys: Ints) -> Ints:
    wanted, origins = distinct(keys)  # searching in order keeps to the cache
    return np.asarray(np.searchsorted(ascending, wanted)[origins])


def _places_in(ascending: Ints, keys: Ints) -> Ints:
    """-1 for a key that is not there."""
    places = _search(ascending, keys)
    return np.where(ascending.take(places, mode="clip") == keys, places, -1)
