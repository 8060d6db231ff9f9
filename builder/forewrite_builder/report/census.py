"""Tasks that tally n-grams for the whole corpus and for each source, from the pipeline's shards.

Each position comes with the batch of text that it is in. The counter keeps an n-gram's occurrences
in the text's order, so those of one source lie together and the first is first. A *view* is one
source or, last of all, the whole corpus.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from forewrite_builder.count.shard_reader import read_columns
from forewrite_builder.count.shards import BATCH, batches_between, word_columns
from forewrite_builder.count.word_numbering import Words
from forewrite_builder.encode.token_stream import EncodedBlock
from forewrite_builder.tasks.array_files import ArrayFile, save_arrays
from forewrite_models.arrays import Bools, Ints
from forewrite_models.ngrams.counting import Occurrences, grow_levels, run_starts

BATCHES = 20  # of each source
MOST_COUNTED = 100  # higher counts are tallied together, in the next place


class Asked(NamedTuple):
    order: int
    sources: int
    least: int  # rarer n-grams are not followed; how many there are follows from the repeats
    top: int


class _Uses(NamedTuple):
    """A level's n-grams in one view."""

    rows: Ints
    times: Ints


def tally_words(
    output: Path, block: Path, sample: Path, vocabulary: Path, edges: list[int]
) -> None:
    """Task: by form of a block, its uses and its first batch; and the words in each batch."""
    ids, written = ArrayFile(sample).read("ids"), EncodedBlock(block).stream()[1:]
    batch = batches_between(edges, len(written))
    first_batch = np.full(len(ids), BATCHES, np.uint16)
    np.minimum.at(first_batch, written, batch)
    is_word = (ids >= Words(vocabulary).first_word).take(written)
    uses, words = (
        np.bincount(written, minlength=len(ids)),
        np.bincount(batch[is_word], minlength=BATCHES),
    )
    save_arrays(output, ids=ids, uses=uses, first_batch=first_batch, words=words)


def tally_shard(
    output: Path, spreads: Path, shard: int, vocabulary: Path, stopwords: Path, asked: Asked
) -> None:
    """Task: for bigrams and up, the tallies of each batch and each view, and the top n-grams."""
    words, stopped = Words(vocabulary), json.loads(stopwords.read_bytes())
    *columns, batch = read_columns(spreads, shard, [*word_columns(asked.order), BATCH])
    by_batch, having, tops = [], [], []
    levels = grow_levels(
        columns, [asked.least] * asked.order, words.count, words.boundary, words.unknown
    )
    for n, found in enumerate(levels, start=2):
        batches = batch.take(found.positions)
        is_first = run_starts(found.rows)
        is_first_in_source = is_first | run_starts(batches // BATCHES)
        tallied = (batch[found.exists], batches[~is_first_in_source], batches[~is_first])
        by_batch.append([np.bincount(each, minlength=asked.sources * BATCHES) for each in tallied])
        ngrams = np.array([column.take(found.positions[is_first]) for column in columns[:n]])
        is_worded = ngrams.min(axis=0) >= words.first_word
        for view, uses in enumerate(_views(found, batches, is_first_in_source, asked)):
            having.append([_histogram(uses.times), _histogram(_most_by_suffix(found, uses))])
            listed = _Uses(*(each[is_worded[uses.rows]] for each in uses))
            for lists, chosen in enumerate([listed, _without(stopped[view], listed, ngrams)]):
                best = np.argsort(-chosen.times, kind="stable")[: asked.top]
                backwards = ngrams[:, chosen.rows[best]].T.tolist()
                tops.append((view, n, bool(lists), chosen.times[best].tolist(), backwards))
    save_arrays(output, tops, by_batch=np.array(by_batch), having=np.array(having))


def _views(
    found: Occurrences, batches: Ints, is_first_in_source: Bools, asked: Asked
) -> Iterator[_Uses]:
    starts = np.flatnonzero(is_first_in_source)
    count = np.diff(starts, append=len(batches))
    starts, count = starts[count >= asked.least], count[count >= asked.least]
    source, rows = batches.take(starts) // BATCHES, found.rows.take(starts)
    for number in range(asked.sources):
        own = np.flatnonzero(source == number)
        yield _Uses(rows.take(own), count.take(own))
    yield _Uses(np.arange(len(found.level)), found.level.count)


def _histogram(counts: Ints) -> Ints:
    return np.bincount(np.minimum(counts, MOST_COUNTED + 1), minlength=MOST_COUNTED + 2)


def _most_by_suffix(found: Occurrences, uses: _Uses) -> Ints:
    """The count of each suffix's commonest extension."""
    starts = np.flatnonzero(run_starts(found.level.suffix.take(uses.rows)))
    return np.asarray(np.maximum.reduceat(uses.times, starts))


def _without(stopwords: Sequence[int], uses: _Uses, ngrams: Ints) -> _Uses:
    is_free = ~np.isin(ngrams[:, uses.rows], np.array(stopwords, int), kind="table").any(axis=0)
    return _Uses(uses.rows[is_free], uses.times[is_free])
