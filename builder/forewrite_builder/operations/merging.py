"""Adds the counts of several models, each with a weight."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from forewrite_builder.operations.kneser_ney import (
    discounts,
    no_context,
    own_weights,
    pruned_uses,
    with_weights,
)
from forewrite_builder.operations.loading import load_head, load_ranges, ngrams_by_word, plan_pieces
from forewrite_builder.operations.model_pieces import (
    Arrays,
    CutModel,
    Edges,
    Piece,
    PieceContexts,
    link_pieces,
    save_piece,
    total,
)
from forewrite_builder.operations.rows import distinct, row_keys, sum_by
from forewrite_builder.operations.whole_counts import on_counts
from forewrite_builder.pipeline import Pipeline
from forewrite_builder.tasks.array_files import ArrayFile, array_bytes
from forewrite_models.arrays import Floats, Ints
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.counting import Counts, Level, spectrum
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.schema import COMMON_COUNT, MAX_COUNT
from forewrite_models.ngrams.vocabulary import Vocabulary


@dataclass(frozen=True)
class _Sum:
    """Of one level of several models."""

    level: Level
    rows: list[Ints]  # by model: where its n-grams went
    uses: Floats  # by n-gram, weighted
    scale: Floats  # by n-gram: the mean weight of its sources


def merge_counts(parts: Sequence[Counts], weights: Sequence[float] | None = None) -> Counts:
    return on_counts(partial(merge, weights=weights or [1.0] * len(parts)), parts)


def merge(pipeline: Pipeline, models: Sequence[Model], weights: Sequence[float]) -> CutModel:
    """With unpruned models and no weights, the counts of all their text taken together."""
    work, order = pipeline.work, max(model.order for model in models)
    heads = [load_head(pipeline, model) for model in models]
    vocabulary, word_ids = _merged_vocabulary(heads, weights)
    words = _sum_levels([head.levels[0] for head in heads], word_ids, len(vocabulary), weights)
    if words.uses.max() > MAX_COUNT:
        raise ForewriteError(f"a count is over the limit of {MAX_COUNT:,}; use smaller weights")
    sizes = np.zeros(len(vocabulary), np.int64)
    for model, ids in zip(models, word_ids, strict=True):
        sizes[ids] += ngrams_by_word(model)
    edges = plan_pieces(pipeline, sizes)
    parts = [
        load_ranges(pipeline, model, tuple(np.searchsorted(ids, edges).tolist()))
        for model, ids in zip(models, word_ids, strict=True)
    ]
    numbered = [work.store("ids", array_bytes(ids=ids)) for ids in word_ids]
    tasks = (
        work.task(add_pieces, paths, numbered, tuple(weights), order, edges)
        for paths in zip(*parts, strict=True)
    )
    files = list(pipeline.workers.run("Adding", tasks))

    _discount_doubled(words.level, total(files, "doubled"))
    spectra = total(files, "spectra").reshape(order, 2, -1)
    spectra[0] = spectrum(words.level) - sum(spectrum(head.levels[0]) for head in heads)
    for head in heads:  # what pruning took from each model is taken to differ from all else
        spectra[: len(head.spectra)] += head.spectra
    merged = CutModel(Counts(vocabulary, [words.level], spectra.clip(min=0)), edges, files)
    return merged if set(weights) == {1} else _weighted(pipeline, merged, words)


def add_pieces(
    output: Path,
    paths: Sequence[Path],
    numbered: Sequence[Path],
    weights: Sequence[float],
    order: int,
    edges: Edges,
) -> None:
    """Task: the sum of the models' pieces for one range of words, and how it changes the head."""
    pieces, words = [Piece(path) for path in paths], edges[-1]
    rows = word_ids = [ArrayFile(path).read("ids") for path in numbered]
    levels: list[Level] = []
    spectra = np.zeros((order, 2, COMMON_COUNT + 1), np.int64)
    more: Arrays = {"doubled": np.zeros(words, np.int64), "spectra": spectra}
    for index in range(1, order):
        own = [_level(piece, index) for piece in pieces]
        keys = [
            row_keys(below[level.suffix], ids[level.first], words)
            for level, below, ids in zip(own, rows, word_ids, strict=True)
        ]
        added = _sum_levels(own, keys, words, weights)
        rows, copies = added.rows, np.bincount(np.concatenate(added.rows))
        doubled = sum_by(added.level.suffix, copies - 1, len(levels[-1]) if levels else words)
        if levels:
            _discount_doubled(levels[-1], doubled.astype(np.int64))
        else:
            more["doubled"] = doubled.astype(np.int64)
        levels.append(added.level)
        spectra[index] -= sum(map(spectrum, own))
        if set(weights) != {1}:
            more |= {f"uses{index}": added.uses, f"scale{index}": added.scale}
    for index, level in enumerate(levels, start=1):
        spectra[index] += spectrum(level)
    save_piece(output, levels, edges, **more)


def _level(piece: Piece, index: int) -> Level:
    return piece.level(index) if index <= piece.facts else Level(*[np.zeros(0, np.int32)] * 4)


def _sum_levels(
    levels: Sequence[Level], keys: Sequence[Ints], words: int, weights: Sequence[float]
) -> _Sum:
    merged_keys, places = distinct(np.concatenate(keys, dtype=np.int64))
    rows: list[Ints] = np.split(places, np.cumsum([len(level) for level in levels])[:-1])
    count, adjusted = np.zeros((2, len(merged_keys)), np.int64)
    uses, weighted = np.zeros((2, len(merged_keys)))
    for level, at, weight in zip(levels, rows, weights, strict=True):
        count[at] += level.count
        adjusted[at] += level.adjusted
        uses[at] += weight * level.count
        weighted[at] += weight * level.adjusted
    suffix, first = np.divmod(merged_keys, words)
    merged = Level(suffix.astype(np.int32), first.astype(np.int32), count, adjusted)
    return _Sum(merged, rows, uses, weighted / np.maximum(adjusted, 1))


def _discount_doubled(level: Level, doubled: Ints) -> None:
    """A word that comes before an n-gram in two models is still one distinct word."""
    np.maximum(level.adjusted - doubled, level.adjusted > 0, out=level.adjusted)


def _weighted(pipeline: Pipeline, merged: CutModel, words: _Sum) -> CutModel:
    head = merged.head
    linked = link_pieces(pipeline, merged, "uses", words.uses)
    tasks = (
        pipeline.work.task(weigh_piece, *paths, head.spectra.tolist(), merged.edges)
        for paths in zip(merged.files, linked, strict=True)
    )
    files = list(pipeline.workers.run("Weighting", tasks))
    discount = discounts(head.spectra)[0]
    level = _weighted_level(
        words.level, words.uses, words.scale, *no_context(words.level), discount
    )
    return CutModel(replace(head, levels=[level]), merged.edges, files)


def weigh_piece(
    output: Path, path: Path, linked: Path, spectra: list[list[list[int]]], edges: Edges
) -> None:
    """Task: a piece that `add_pieces` wrote, with its weights applied."""
    piece, contexts = Piece(path), PieceContexts(linked)
    levels = [
        _weighted_level(
            piece.level(at), piece.at("uses", at), piece.at("scale", at), *contexts.of(at), discount
        )
        for at, discount in enumerate(discounts(spectra)[1:], start=1)
    ]
    save_piece(output, levels, edges)


def _weighted_level(
    level: Level, uses: Floats, scale: Floats, prefix: Ints, context_uses: Floats, discount: Floats
) -> Level:
    """Multiplies raw counts, and Kneser-Ney's counts *after* their discount.

    Multiplying before it would make something seen once, with weight 3, as certain as something
    seen three times. This way a weight decides between sources that share a context, and leaves
    alone a context that only one of them knows.
    """
    pruned = pruned_uses(context_uses, uses, prefix)
    wanted = own_weights(level.adjusted, prefix, pruned, discount, scale)
    level = replace(level, count=_whole(uses))
    pruned = pruned_uses(_whole(context_uses), level.count, prefix)
    return with_weights(level, prefix, pruned, discount, wanted)


def _whole(uses: Floats) -> Ints:
    return np.maximum(np.rint(uses).astype(np.int64), uses > 0)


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
