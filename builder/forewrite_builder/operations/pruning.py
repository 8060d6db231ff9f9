"""Drops rare words and n-grams, as a build with the same limits would."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from forewrite_builder.operations.model_pieces import CutModel, Edges, Piece, save_piece, total
from forewrite_builder.operations.rows import sum_by
from forewrite_builder.pipeline import Pipeline
from forewrite_models.arrays import Bools, Floats, Ints
from forewrite_models.ngrams.counting import Counts, Level, select_rows, spectrum, unigram_level
from forewrite_models.ngrams.schema import COMMON_COUNT
from forewrite_models.ngrams.vocabulary import Vocabulary
from forewrite_models.text.tokens import is_word


def prune(
    pipeline: Pipeline, pieces: CutModel, min_counts: Sequence[int], max_words: int | None
) -> CutModel:
    """The last of `min_counts` serves the higher orders too."""
    kept = _kept_words(pieces.head, min_counts[0], max_words)
    stored, edges = pipeline.work.store("kept", kept.tobytes()), edges_of_kept(pieces.edges, kept)
    tasks = (
        pipeline.work.task(prune_piece, path, stored, tuple(min_counts), edges)
        for path in pieces.files
    )
    files = list(pipeline.workers.run("Pruning", tasks))
    head = _pruned_head(pieces.head, kept, total(files, "freed"), total(files, "spectra"))
    return CutModel(head, edges, files)


def prune_piece(
    output: Path, path: Path, kept: Path, min_counts: Sequence[int], edges: Edges
) -> None:
    """Task: what is left of a piece, and how that changes the head."""
    levels, freed, spectra = _pruned(Piece(path).levels(), np.fromfile(kept, bool), min_counts)
    save_piece(output, levels, edges, freed=freed, spectra=spectra)


def without_unused_words(counts: Counts) -> Counts:
    kept = _kept_words(counts, 1, None)
    levels, freed, spectra = _pruned(counts.levels[1:], kept, (1,))
    head = _pruned_head(counts, kept, freed, spectra)
    return replace(head, levels=head.levels + levels)


def _kept_words(head: Counts, min_count: int, max_words: int | None) -> Bools:
    vocabulary, uses = head.vocabulary, head.levels[0].count
    kept = uses >= min_count
    if max_words is not None:
        candidates = np.flatnonzero(kept & [is_word(word) for word in vocabulary.words])
        kept[candidates[np.argsort(-uses[candidates], kind="stable")[max_words:]]] = False
    kept[[vocabulary.boundary, vocabulary.unknown]] = True
    return kept


def _pruned(
    levels: list[Level], kept_words: Bools, min_counts: Sequence[int]
) -> tuple[list[Level], Ints, Ints]:
    """Bigrams and up; what each word's adjusted count gains; and the change in the spectra."""
    spectra = np.zeros((len(levels) + 1, 2, COMMON_COUNT + 1), np.int64)
    kept, freed = [kept_words], []
    for index, level in enumerate(levels, start=1):
        kept.append(kept_words[level.first] & kept[-1][level.suffix])
        # After an unknown word, each use of an n-gram counts as a new surrounding.
        freed.append(sum_by(level.suffix, (level.count - 1) * ~kept[-1], len(kept[-2])))
        spectra[index] -= spectrum(level)
    freed.append(np.zeros(len(kept[-1])))
    levels = select_ngrams([*map(_gaining, levels, freed[1:])], kept)
    for index, level in enumerate(levels, start=1):
        spectra[index] += spectrum(level)
    # An n-gram is never commoner than its prefix or suffix, so rising minimums keep both.
    common = [level.count >= max(min_counts[:n]) for n, level in enumerate(levels, start=2)]
    return select_rows(levels, common), freed[0].astype(np.int64), spectra


def _pruned_head(head: Counts, kept: Bools, freed: Ints, change: Ints) -> Counts:
    words = head.levels[0]
    smaller = select_words(replace(head, levels=[_gaining(words, freed)]), kept)
    spectra = head.spectra + change.reshape(head.spectra.shape)
    spectra[0] += spectrum(smaller.levels[0]) - spectrum(words)
    return replace(smaller, spectra=spectra.clip(min=0))


def _gaining(level: Level, freed: Ints | Floats) -> Level:
    ceiling = np.maximum(level.count, level.adjusted)
    return replace(level, adjusted=np.minimum(level.adjusted + freed.astype(np.int64), ceiling))


def edges_of_kept(edges: Edges, kept_words: Bools) -> Edges:
    return tuple(np.append(0, np.cumsum(kept_words))[list(edges)].tolist())


def select_words(head: Counts, kept: Bools) -> Counts:
    """The head with only the marked words. The others become UNKNOWN."""
    old, words, marks = head.vocabulary, head.levels[0], kept.tolist()
    lists = (old.words, old.forms, old.capitals)
    vocabulary = Vocabulary(*(list(compress(each, marks)) for each in lists))  # type: ignore[arg-type]
    count = words.count[kept]
    repeats = count - words.adjusted[kept]
    count[vocabulary.unknown] += words.count[~kept].sum()
    return Counts(vocabulary, [unigram_level(count, repeats)], head.spectra)


def select_ngrams(levels: Sequence[Level], kept: Sequence[Bools]) -> list[Level]:
    """The marked bigrams and up, in new word ids. `kept` starts with the words, and is closed."""
    word_ids: Ints = np.cumsum(kept[0], dtype=np.int32) - 1
    selected = [replace(each, first=word_ids[each.first]) for each in select_rows(levels, kept[1:])]
    return [*(replace(each, suffix=word_ids[each.suffix]) for each in selected[:1]), *selected[1:]]
