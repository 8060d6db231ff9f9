"""Prunes a model to a size in bytes, dropping first what costs prediction least for its bytes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from forewrite_builder.operations.kneser_ney import (
    discounts,
    no_context,
    own_weights,
    pruned_uses,
    with_weights,
)
from forewrite_builder.operations.loading import load_pieces
from forewrite_builder.operations.model_pieces import (
    CutModel,
    Edges,
    Piece,
    PieceContexts,
    link_pieces,
    save_piece,
    total,
    write_pieces,
)
from forewrite_builder.operations.pruning import edges_of_kept, select_ngrams, select_words
from forewrite_builder.operations.rows import sum_by
from forewrite_builder.operations.sizes import ENTRY_BYTES
from forewrite_builder.operations.whole_counts import on_counts
from forewrite_builder.operations.worth import Grades, grade
from forewrite_builder.pipeline import Pipeline
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.counting import Counts
from forewrite_models.ngrams.reader import Model

_CLOSE_ENOUGH = 0.985
_ATTEMPTS_AT_CLOSE = 5


def prune_to_size(counts: Counts, max_bytes: int, build: Mapping[str, object]) -> Counts:
    def operation(pipeline: Pipeline, models: list[Model]) -> CutModel:
        return shrink(pipeline, load_pieces(pipeline, models[0]), max_bytes, build)

    return on_counts(operation, [counts])


def shrink(
    pipeline: Pipeline, pieces: CutModel, max_bytes: int, build: Mapping[str, object]
) -> CutModel:
    """A model whose file, written with this `build`, has at most `max_bytes`."""

    def file_size(pieces: CutModel) -> int:
        write_pieces(pipeline, pieces, trial := pipeline.work.path / "trial.db", build)
        return trial.stat().st_size

    if ENTRY_BYTES * sum(pieces.ngrams) <= max_bytes and file_size(pieces) <= max_bytes:
        return pieces
    linked = link_pieces(pipeline, pieces)
    grades = grade(pipeline, pieces, linked)

    # Sizes are estimates, so the budget is corrected by the size of real files.
    best = None
    fits, too_large, budget = 0.0, np.inf, float(max_bytes)
    attempts = 0
    while best is None or attempts < _ATTEMPTS_AT_CLOSE:
        attempts += 1
        budget = min(budget, grades.bytes_from[0])
        smaller = _from_grade(pipeline, pieces, linked, grades, grades.lowest_within(budget))
        size = file_size(smaller)
        if len(smaller.head.vocabulary) <= 2 and size > max_bytes:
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
    if len(best.head.vocabulary) <= 2:
        raise ForewriteError(f"no word fits in a model of {max_bytes:,} bytes")
    return best


def _from_grade(
    pipeline: Pipeline, pieces: CutModel, linked: list[Path], grades: Grades, lowest: int
) -> CutModel:
    work, head, kept = pipeline.work, pieces.head, grades.words >= lowest
    edges = edges_of_kept(pieces.edges, kept)
    stored, spectra = work.store("kept", kept.tobytes()), head.spectra.tolist()
    tasks = (
        work.task(shrink_piece, path, contexts, graded, stored, lowest, spectra, edges)
        for path, contexts, graded in zip(pieces.files, linked, grades.longer, strict=True)
    )
    files = list(pipeline.workers.run("Pruning", tasks))
    words = replace(head.levels[0], adjusted=head.levels[0].adjusted + total(files, "freed"))
    smaller = select_words(replace(head, levels=[words]), kept)
    [words] = smaller.levels
    context = *no_context(words), discounts(head.spectra)[0]
    words = with_weights(words, *context, own_weights(words.adjusted, *context))
    return CutModel(replace(smaller, levels=[words]), edges, files)


def shrink_piece(
    output: Path,
    path: Path,
    linked: Path,
    grades: Sequence[Path],
    kept_words: Path,
    lowest: int,
    spectra: list[list[list[int]]],
    edges: Edges,
) -> None:
    """Task: hands what is dropped down to the shorter n-grams (Siivola and others, 2007).

    Kneser-Ney's lower orders leave out what the higher ones predict. Without this, a common phrase
    that was pruned would be predicted by neither.
    """
    levels, contexts = Piece(path).levels(), PieceContexts(linked)
    kept = [
        np.fromfile(kept_words, bool),
        *(Piece(each).read("grades") >= lowest for each in grades),
    ]
    freed = np.zeros(len(kept[-1]), np.int64)
    for index in range(len(levels), 0, -1):
        level = levels[index - 1]
        level.adjusted[:] += freed
        dropped = (level.adjusted - 1) * ~kept[index]
        freed = sum_by(level.suffix, dropped, len(kept[index - 1])).astype(np.int64)

    # In a weighted model raw and adjusted counts differ in scale, so what stays must be refitted.
    smaller = select_ngrams(levels, kept)
    for index, discount in enumerate(discounts(spectra)[1:], start=1):
        level, left, (prefix, uses) = levels[index - 1], smaller[index - 1], contexts.of(index)
        weight = own_weights(
            level.adjusted, prefix, pruned_uses(uses, level.count, prefix), discount
        )
        prefix, weight = prefix[kept[index]], weight[kept[index]]
        pruned = pruned_uses(uses, left.count, prefix)
        smaller[index - 1] = with_weights(left, prefix, pruned, discount, weight)
    save_piece(output, smaller, edges, freed=freed)
