"""Prunes a model to a size in bytes, dropping first what costs prediction least for its bytes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from forewrite_builder.operations.kneser_ney import (
    Estimate,
    discounts,
    estimates,
    own_weights,
    pruned_uses,
    with_weights,
)
from forewrite_builder.operations.pruning import select_ngrams
from forewrite_builder.operations.rows import prefix_rows, sum_by
from forewrite_builder.operations.sizes import ENTRY_BYTES, ROW_BYTES, word_bytes
from forewrite_models.arrays import Bools, Floats, Ints
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.counting import Counts
from forewrite_models.ngrams.writer import model_bytes

# A word that is not known must be typed out, which loses about this much for each letter.
_NATS_A_LETTER = 1.0
# Entropy alone favours words that never reach a menu, and loses to a minimum count on next-word
# accuracy. Multiplied by this power of the probability, it wins on that and on keys saved.
_FAVOUR_LIKELY = 0.25
_CLOSE_ENOUGH = 0.985
_ATTEMPTS_AT_CLOSE = 5


def prune_to_size(counts: Counts, max_bytes: int, build: Mapping[str, object]) -> Counts:
    """Counts whose file, written with this `build`, has at most `max_bytes`."""
    at_least = ENTRY_BYTES * sum(map(len, counts.levels))
    if at_least <= max_bytes and len(model_bytes(counts, build)) <= max_bytes:
        return counts
    prefixes = prefix_rows(counts.levels)
    worth = _worth(counts, prefixes)
    thresholds, sizes = _size_by_threshold(counts, prefixes, worth)

    # Sizes are estimates, so the budget is corrected by the size of real files.
    best = None
    fits, too_large, budget = 0.0, np.inf, float(max_bytes)
    attempts = 0
    while best is None or attempts < _ATTEMPTS_AT_CLOSE:
        attempts += 1
        budget = min(budget, sizes[-1])
        threshold = thresholds[sizes.searchsorted(budget)]
        smaller = _without(counts, prefixes, [values > threshold for values in worth])
        size = len(model_bytes(smaller, build))
        if len(smaller.vocabulary) <= 2 and size > max_bytes:
            raise ForewriteError(f"no model fits in {max_bytes:,} bytes; an empty one has {size:,}")
        if size <= max_bytes:
            best, fits = smaller, budget
            if size >= _CLOSE_ENOUGH * max_bytes:
                break
        else:
            too_large = budget
        budget += (1 + _CLOSE_ENOUGH) / 2 * max_bytes - size
        if not fits < budget < too_large or (best is None and attempts >= _ATTEMPTS_AT_CLOSE):
            budget = (fits + too_large) / 2
    if len(best.vocabulary) <= 2:
        raise ForewriteError(f"no word fits in a model of {max_bytes:,} bytes")
    return best


def _worth(counts: Counts, prefixes: Sequence[Ints]) -> list[Floats]:
    """By level and n-gram: nats lost for each byte saved. A prefix or suffix is worth no less."""
    vocabulary, levels = counts.vocabulary, counts.levels
    letters = np.array([len(word) for word in vocabulary.words])
    recurring = levels[0].count - discounts(counts)[0].take(levels[0].count, mode="clip")
    worth: list[Floats] = [recurring * letters * _NATS_A_LETTER / word_bytes(vocabulary)]
    for index, estimate in enumerate(estimates(counts, prefixes)):
        if index:
            prefix = prefixes[index]
            loss = levels[index - 1].count[prefix] * _relative_entropy(estimate, prefix)
            loss *= estimate.probability**_FAVOUR_LIKELY
            worth.append(loss / (ENTRY_BYTES + ROW_BYTES / np.bincount(prefix)[prefix]))
    for index in range(len(levels) - 1, 0, -1):
        np.maximum.at(worth[index - 1], levels[index].suffix, worth[index])
        np.maximum.at(worth[index - 1], prefixes[index], worth[index])
    worth[0][[vocabulary.boundary, vocabulary.unknown]] = np.finfo(float).max
    return worth


def _relative_entropy(estimate: Estimate, prefix: Ints) -> Floats:
    """How far each n-gram's context moves if its weight goes to the backoff (Stolcke, 1998).

    The context's other words are taken together as one.
    """
    before = estimate.probability.clip(1e-15, 1 - 1e-15)
    after = ((estimate.backoff[prefix] + estimate.weight) * estimate.lower).clip(1e-15, 1 - 1e-15)
    loss: Floats = before * np.log(before / after)
    loss += (1 - before) * (np.log1p(-before) - np.log1p(-after))
    return loss


def _size_by_threshold(
    counts: Counts, prefixes: Sequence[Ints], worth: Sequence[Floats]
) -> tuple[Floats, Floats]:
    """Falling thresholds, and the estimated bytes of all that is worth as much as each."""
    words = np.ones(len(counts.vocabulary), bool)
    words[[counts.vocabulary.boundary, counts.vocabulary.unknown]] = False
    values = [worth[0][words], np.full(1, -1.0)]  # the last threshold keeps everything
    sizes = [word_bytes(counts.vocabulary)[words], np.zeros(1)]
    for below, prefix, own in zip(counts.levels, prefixes[1:], worth[1:], strict=False):
        # A context's row stays for as long as its best n-gram does.
        best = np.full(len(below), -np.inf)
        np.maximum.at(best, prefix, own)
        best = best[best > -np.inf]
        values += [own, best]
        sizes += [np.full(len(own), ENTRY_BYTES), np.full(len(best), ROW_BYTES)]
    thresholds = np.concatenate(values)
    order = np.argsort(-thresholds)
    return thresholds[order], np.cumsum(np.concatenate(sizes)[order], dtype=np.float64)


def _without(counts: Counts, prefixes: Sequence[Ints], kept: Sequence[Bools]) -> Counts:
    """Hands what is dropped down to the shorter n-grams (Siivola and others, 2007).

    Kneser-Ney's lower orders leave out what the higher ones predict. Without this, a common phrase
    that was pruned would be predicted by neither.
    """
    levels = list(counts.levels)
    for index in range(len(levels) - 1, 0, -1):
        level, below = levels[index], levels[index - 1]
        freed = sum_by(level.suffix, (level.adjusted - 1) * ~kept[index], len(below))
        levels[index - 1] = replace(below, adjusted=below.adjusted + freed.astype(np.int64))
    pruned = pruned_uses([level.count for level in levels], prefixes)
    smaller = select_ngrams(replace(counts, levels=levels), kept)

    # In a weighted model raw and adjusted counts differ in scale, so what stays must be refitted.
    discount = discounts(counts)
    new_prefixes: list[Ints] = [np.zeros(len(smaller.vocabulary), np.int32)]
    weights = [own_weights(smaller.levels[0].adjusted, new_prefixes[0], pruned[0], discount[0])]
    for index in range(1, len(levels)):
        prefix, keep = prefixes[index], kept[index]
        new_prefixes.append((np.cumsum(kept[index - 1]) - 1)[prefix[keep]])
        weight = own_weights(levels[index].adjusted, prefix, pruned[index], discount[index])
        weights.append(weight[keep])
    return with_weights(smaller, new_prefixes, weights)
