"""Tasks that count n-grams for the whole corpus and for each source, in one sort.

Unlike a build's, these shards hold the n-grams that *end* in a range of word pairs, with the
batch of text that each occurrence is in. Occurrences stay in the text's order, so that those of
one source lie together and the first is first.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from forewrite_builder.count.shards import Plan
from forewrite_builder.count.word_numbering import Words, listed
from forewrite_builder.encode.token_stream import EncodedBlock
from forewrite_builder.operations.rows import row_keys
from forewrite_builder.tasks.array_files import ArrayFile, save_arrays
from forewrite_models.arrays import Bools, Ints
from forewrite_models.ngrams.counting import run_starts, sort_pairs

BATCHES = 20  # of each source
MOST_COUNTED = 100  # higher counts are tallied together, in the next place
TOP = 15
# What a word is, and so what the least of an n-gram's words is.
SYMBOL, STOPWORD, CONTENT = range(3)


@dataclass(frozen=True)
class Placing:
    """Where a block lies in the corpus."""

    source: int
    tokens_before: int  # in its source
    tokens: int  # of its source


def spread_block(
    output: Path,
    block: Path,
    sample: Path,
    plan: Path,
    vocabulary: Path,
    kinds: Path,
    placing: Placing,
    order: int,
) -> None:
    """Task: a block's word counts, and its positions grouped by shard."""
    words, layout = Words(vocabulary), Plan.load(plan)
    ids, written = ArrayFile(sample).read("ids"), EncodedBlock(block).stream()
    stream = ids.take(written)
    padded = np.concatenate([np.full(order, words.boundary, np.int32), stream])
    columns = [padded[order + 1 - back : len(padded) - back] for back in range(max(2, order))]
    edges = np.arange(BATCHES + 1) * placing.tokens // BATCHES - placing.tokens_before
    sizes = np.diff(edges.clip(0, len(stream) - 1))
    batch = np.repeat(np.arange(BATCHES, dtype=np.uint16), sizes)

    exists = columns[0] != words.unknown
    reach = np.zeros(len(batch), np.uint8)  # the longest n-gram that ends at a position
    is_word = np.fromfile(kinds, np.uint8).take(columns[0]) > SYMBOL
    occurrences = [np.bincount(batch[is_word], minlength=BATCHES)]  # by order and batch
    for back in range(1, order):
        if back > 1:
            exists &= columns[back - 1] != words.boundary
        exists &= columns[back] != words.unknown
        reach += exists
        occurrences.append(np.bincount(batch[exists], minlength=BATCHES))
    first_batch = np.full(len(ids), BATCHES, np.uint16)
    np.minimum.at(first_batch, written[1:], batch)

    shards = layout.shards_of(columns[0], columns[1])
    positions = np.argsort(shards, kind="stable")
    every_shard = np.arange(len(layout.starts) + 1, dtype=shards.dtype)
    save_arrays(
        output,
        ids=ids,
        uses=np.bincount(written[1:], minlength=len(ids)),
        first_batch=first_batch,
        occurrences=np.array(occurrences),
        edges=np.searchsorted(shards.take(positions), every_shard),
        reach=reach.take(positions) + 1,
        batch=batch.take(positions) + np.uint16(placing.source * BATCHES),
        **{f"back{back}": columns[back].take(positions) for back in range(order)},
    )


def count_shard(
    output: Path, spreads: Path, shard: int, kinds: Path, order: int, sources: int, least: int
) -> None:
    """Task: for bigrams and up, by view (each source, then all): tallies and the top n-grams.

    Only n-grams that occur `least` times are followed; the others follow from the repeats.
    """
    kind_of_word = np.fromfile(kinds, np.uint8)
    *columns, reach, batch = _columns(spreads, shard, order)
    positions: Ints = np.arange(len(reach))
    rows: Ints = columns[0]
    kind: Ints = kind_of_word
    repeats = np.zeros((order - 1, 2, sources * BATCHES), np.int64)  # within its source, or at all
    having = np.zeros((order - 1, 2, sources + 1, MOST_COUNTED + 2), np.int64)
    tops = []
    for back in range(1, order):
        growing = reach.take(positions) > back
        positions = positions[growing]
        keys = row_keys(rows[growing], columns[back].take(positions), len(kind_of_word))
        keys, positions = sort_pairs(keys, positions)
        is_first = run_starts(keys)
        if least > 1:
            followed = ~(is_first & np.append(is_first[1:], True)[: len(keys)])
            keys, positions, is_first = keys[followed], positions[followed], is_first[followed]
        starts = np.flatnonzero(is_first)
        suffix, first = np.divmod(keys[starts], len(kind_of_word))
        kind = np.minimum(kind.take(suffix), kind_of_word.take(first))
        count = np.diff(starts, append=len(keys))
        rows = np.repeat(np.arange(len(starts), dtype=np.int32), count)

        batches = batch.take(positions)
        is_own_first = is_first | run_starts(batches // BATCHES)
        for at, marks in enumerate((is_own_first, is_first)):
            repeats[back - 1, at] = np.bincount(batches[~marks], minlength=sources * BATCHES)
        own_starts = np.flatnonzero(is_own_first)
        own_count = np.diff(own_starts, append=len(keys))
        own_starts, own_count = own_starts[own_count >= least], own_count[own_count >= least]
        source = (batches.take(own_starts) // BATCHES).astype(np.int64)
        by_source = sort_pairs(source, np.arange(len(source)))[1]

        # One entry for each n-gram in each view, ordered by view and then by n-gram.
        view = np.append(source[by_source], np.full(len(starts), sources))
        row: Ints = np.append(rows.take(own_starts[by_source]), np.arange(len(starts)))
        uses = np.append(own_count[by_source], count)
        having[back - 1, 0] = _having(view, uses, sources + 1)
        groups = np.flatnonzero(run_starts(view) | run_starts(suffix[row]))
        having[back - 1, 1] = _having(view[groups], np.maximum.reduceat(uses, groups), sources + 1)
        for lowest in (STOPWORD, CONTENT):
            for entry in _commonest(view, uses, kind.take(row) >= lowest).tolist():
                place = positions[starts[row[entry]]]
                ngram = [column.item(place) for column in columns[: back + 1]]
                tops.append((view.item(entry), lowest, uses.item(entry), ngram))
    save_arrays(output, tops, repeats=repeats, having=having)


def _columns(spreads: Path, shard: int, order: int) -> list[Ints]:
    spans = [(f, f.read("edges", shard, shard + 2)) for f in map(ArrayFile, listed(spreads))]
    names = [*(f"back{back}" for back in range(order)), "reach", "batch"]
    return [np.concatenate([file.read(name, *span) for file, span in spans]) for name in names]


def _having(view: Ints, uses: Ints, views: int) -> Ints:
    """By view: how many entries have each count."""
    places = MOST_COUNTED + 2
    cells = view * places + np.minimum(uses, places - 1)
    return np.bincount(cells, minlength=views * places).reshape(views, places)


def _commonest(view: Ints, uses: Ints, is_eligible: Bools) -> Ints:
    """The first TOP entries of each view, by falling count."""
    entries: Ints = np.flatnonzero(is_eligible)
    most = int(uses.max(initial=0)) + 1
    keys, entries = sort_pairs(view[entries] * most + (most - 1 - uses[entries]), entries)
    views = keys // most
    is_top = np.ones(len(views), bool)
    is_top[TOP:] = views[TOP:] != views[:-TOP]
    return entries[is_top]
