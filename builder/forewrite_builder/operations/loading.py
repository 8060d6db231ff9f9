"""Reads a model file back into counts: its head, and its longer n-grams a range at a time."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import regex

from forewrite_builder.operations.context_rows import contexts_between
from forewrite_builder.operations.model_pieces import CutModel, Edges, save_piece
from forewrite_builder.operations.rows import find, row_keys, sum_by
from forewrite_builder.pipeline import Pipeline
from forewrite_models.arrays import Ints
from forewrite_models.errors import ForewriteError
from forewrite_models.file_stamp import Stamp, stamp
from forewrite_models.ngrams import schema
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
_ROWS_A_QUERY = 100_000


def load_pieces(pipeline: Pipeline, model: Model) -> CutModel:
    head = load_head(pipeline, model)
    edges = plan_pieces(pipeline, ngrams_by_word(model))
    return CutModel(head, edges, load_ranges(pipeline, model, edges))


def load_counts(model: Model) -> Counts:
    """All of it, in memory."""
    with _reading(model):
        head = _head(model)
        return Counts(head.vocabulary, head.levels + _levels(model, 0, model.size), head.spectra)


def load_head(pipeline: Pipeline, model: Model) -> Counts:
    pipeline.budget.check_vocabulary(model.size)
    with _reading(model):
        return _head(model)


def ngrams_by_word(model: Model) -> Ints:
    """How many n-grams have each word last but one."""
    sizes = np.zeros(model.size)
    last_ids = None  # by word: the highest id of the shorter contexts that end in it or before it
    with _reading(model):
        for length in range(1, model.order):
            highest = np.zeros(model.size, np.int64)
            for key, context_id, entries in _row_sizes(model, length):
                parent, first = np.divmod(key // schema.pages_per_context(model.size), model.size)
                word = first if last_ids is None else np.searchsorted(last_ids, parent)
                np.maximum.at(highest, word, context_id)
                sizes += sum_by(np.asarray(word), entries, model.size)
            last_ids = np.maximum.accumulate(highest)
    return sizes.astype(np.int64)


def plan_pieces(pipeline: Pipeline, ngrams: Ints) -> Edges:
    """Ranges of words with about equal numbers of n-grams. It starts workers if they have room."""
    budget, filled = pipeline.budget, np.cumsum(ngrams)
    edges = [0]
    while edges[-1] < len(ngrams):
        before = filled[edges[-1]] - ngrams[edges[-1]]
        stop = int(np.searchsorted(filled, before + budget.piece_size, "right"))
        edges.append(max(stop, edges[-1] + 1))
    if not budget.has_room_in_each_job(int(ngrams.max())):
        pipeline.workers.stop()
    elif len(edges) > 2:
        pipeline.workers.start()
    return tuple(edges)


def load_ranges(pipeline: Pipeline, model: Model, edges: Edges) -> list[Path]:
    path = model.path.resolve()
    tasks = (pipeline.work.task(load, path, stamp(path), *span, edges) for span in pairwise(edges))
    if pipeline.workers.is_cluster:  # whose machines may not see the model
        return [pipeline.workers.run_here(task) for task in tasks]
    return list(pipeline.workers.run("Reading", tasks))


def load(output: Path, path: Path, seen: Stamp | None, start: int, stop: int, edges: Edges) -> None:
    """Task: one piece of a model."""
    with closing(Model(path)) as model, _reading(model):
        if stamp(path) != seen:
            raise ForewriteError(f"{path} was replaced while it was being read; run again")
        save_piece(output, _levels(model, start, stop), edges)


@contextmanager
def _reading(model: Model) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise model.damaged("its counts are unreadable") from error


def _head(model: Model) -> Counts:
    uses = model.unigrams.count.astype(np.int64)
    words = unigram_level(uses, uses - model.unigrams.adjusted)
    return Counts(_vocabulary(model), [words], model.spectra.astype(np.int64))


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


def _row_sizes(model: Model, length: int) -> Iterator[Ints]:
    """Batches of the rows' keys, ids and numbers of entries."""
    query = (
        f"SELECT key, id, length(entries) / ({schema.WORD_BYTES} + 2 * width)"
        f" FROM contexts{length} WHERE key > ? ORDER BY key LIMIT {_ROWS_A_QUERY}"
    )
    last = -1
    while rows := model.query(query, last):
        yield np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, 3).T
        last = rows[-1][0]


def _levels(model: Model, start: int, stop: int) -> list[Level]:
    """Bigrams and up, for a range of last words but one. Contexts' ids ascend with that word."""
    levels = []
    # The n-grams below that a longer one may extend: their (context id, word) keys, and rows.
    below_keys: Ints = np.arange(model.size)
    below_rows: Ints = below_keys
    for length in range(1, model.order):
        found = contexts_between(model, length, start, stop)
        parent_id, first = np.divmod(found.key[found.context], model.size)
        suffix = below_rows[find(below_keys, row_keys(parent_id, found.word, model.size))]
        keys, origins = sort_pairs(row_keys(suffix, first, model.size), np.arange(len(first)))
        if not run_starts(keys).all():
            raise ValueError("an n-gram is there twice")
        suffix, first = suffix[origins].astype(np.int32), first[origins].astype(np.int32)
        levels.append(Level(suffix, first, found.count[origins], found.adjusted[origins]))
        rows = np.empty_like(origins)
        rows[origins] = np.arange(len(origins))
        context_id = found.id[found.context]
        is_extended = context_id > 0
        below_keys, below_rows = sort_pairs(
            row_keys(context_id[is_extended], found.word[is_extended], model.size),
            rows[is_extended],
        )
        ids = found.id[found.id > 0].tolist() or [0]
        start, stop = min(ids) * model.size, (max(ids) + any(ids)) * model.size
    return levels
