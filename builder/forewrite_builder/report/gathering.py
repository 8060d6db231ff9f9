"""Runs the census over cleaned sources, and adds up its shards."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from forewrite_builder.building import SMALL_CORPUS
from forewrite_builder.count import shards
from forewrite_builder.count.word_numbering import Words, make_vocabulary, store_list
from forewrite_builder.encode.token_stream import EncodedBlock
from forewrite_builder.pipeline import CleanedSource, Pipeline
from forewrite_builder.report import census
from forewrite_builder.report.census import BATCHES, MOST_COUNTED, TOP
from forewrite_builder.report.stopwords import find_stopwords
from forewrite_builder.tasks.array_files import ArrayFile
from forewrite_models.arrays import Ints
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.vocabulary import Vocabulary
from forewrite_models.text.tokens import is_word

MAX_SOURCES = 100


@dataclass(frozen=True)
class View:
    """What was counted in one source, or in all. Tables start at bigrams unless they say so."""

    uses: Ints  # by word id
    occurrences: Ints  # [order - 1, batch], from words on
    new: Ints  # [order - 1, batch], from words on: n-grams that first occur in a batch
    having: Ints  # [order - 2, count]: n-grams
    groups: Ints  # [order - 2, count]: suffixes whose commonest extension has a count
    tops: dict[tuple[int, int], list[tuple[int, list[int]]]]  # by order and kind: count, word ids


@dataclass(frozen=True)
class Census:
    vocabulary: Vocabulary
    kinds: Ints  # by word id
    is_english: bool
    views: list[View]  # each source, then all


def take_census(pipeline: Pipeline, texts: Sequence[CleanedSource], order: int) -> Census:
    work, workers = pipeline.work, pipeline.workers
    blocks = [block for text in texts for block in text.encoded]
    listed = make_vocabulary(store_list(blocks, work), 1, None, work, workers)
    words = Words(listed)
    if not words.facts["has_words"]:
        raise ForewriteError("no words are left after cleaning")
    vocabulary = words.vocabulary()
    is_stopword, is_english = find_stopwords(vocabulary.words, words.read("counts"))
    kinds = np.where(is_stopword, census.STOPWORD, census.CONTENT).astype(np.uint8)
    kinds[[not is_word(word) for word in vocabulary.words]] = census.SYMBOL
    stored_kinds = work.store("kinds", kinds.tobytes())

    tasks = [work.task(shards.sample_contexts, block, listed) for block in blocks]
    samples = list(workers.run("Planning", tasks))
    least = 1 if sum(text.tally.words for text in texts) < SMALL_CORPUS else 2
    size = pipeline.budget.shard_size((1, 1))
    plan = workers.run_here(work.task(shards.plan_shards, store_list(samples, work), listed, size))
    placings = list(_placings(texts))
    tasks = [
        work.task(census.spread_block, block, sample, plan, listed, stored_kinds, placing, order)
        for block, sample, placing in zip(blocks, samples, placings, strict=True)
    ]
    spreads = list(workers.run("Sharding", tasks))
    spread_list = store_list(spreads, work)
    tasks = [
        work.task(census.count_shard, spread_list, shard, stored_kinds, order, len(texts), least)
        for shard in range(len(shards.Plan.load(plan).starts))
    ]
    counted = [ArrayFile(path) for path in workers.run("Counting", tasks)]
    by_source: list[list[Path]] = [[] for _ in texts]
    for placing, spread in zip(placings, spreads, strict=True):
        by_source[placing.source].append(spread)
    return Census(vocabulary, kinds, is_english, list(_views(by_source, counted, kinds, order)))


def _placings(texts: Sequence[CleanedSource]) -> Iterator[census.Placing]:
    for source, text in enumerate(texts):
        before = 0
        for block in text.encoded:
            yield census.Placing(source, before, text.tally.tokens)
            before += EncodedBlock(block).tally().tokens


def _views(
    by_source: Sequence[Sequence[Path]], counted: Sequence[ArrayFile], kinds: Ints, order: int
) -> Iterator[View]:
    sources = len(by_source)
    repeats = np.sum([file.read("repeats") for file in counted], axis=0)
    repeats = repeats.reshape(order - 1, 2, sources * BATCHES)
    having = np.sum([file.read("having") for file in counted], axis=0)
    having = having.reshape(order - 1, 2, sources + 1, MOST_COUNTED + 2)
    tops = _tops(counted, sources + 1)

    def view(number: int, uses: Ints, first_batch: Ints, occurrences: Ints, repeated: Ints) -> View:
        is_seen = (uses > 0) & (kinds > census.SYMBOL)
        new_words = np.bincount(first_batch[is_seen], minlength=occurrences.shape[1])
        new = np.vstack([new_words, occurrences[1:] - repeated])
        ngrams = having[:, 0, number].copy()
        ngrams[:, 1] = new[1:].sum(axis=1) - ngrams[:, 2:].sum(axis=1)
        return View(uses, occurrences, new, ngrams, having[:, 1, number], tops[number])

    all_uses = np.zeros(len(kinds), np.int64)
    all_first = np.zeros(len(kinds), np.int64)
    all_occurrences = []
    for source, spreads in enumerate(by_source):
        uses, first_batch = np.zeros(len(kinds), np.int64), np.full(len(kinds), BATCHES, np.uint16)
        occurrences = np.zeros((order, BATCHES), np.int64)
        for file in map(ArrayFile, spreads):
            np.add.at(uses, file.read("ids"), file.read("uses"))
            np.minimum.at(first_batch, file.read("ids"), file.read("first_batch"))
            occurrences += file.read("occurrences").reshape(order, BATCHES)
        own = slice(source * BATCHES, (source + 1) * BATCHES)
        yield view(source, uses, first_batch, occurrences, repeats[:, 0, own])
        all_first = np.where(all_uses > 0, all_first, first_batch + own.start)
        all_uses += uses
        all_occurrences.append(occurrences)
    yield view(sources, all_uses, all_first, np.hstack(all_occurrences), repeats[:, 1])


def _tops(
    counted: Sequence[ArrayFile], views: int
) -> list[dict[tuple[int, int], list[tuple[int, list[int]]]]]:
    found: list[defaultdict[tuple[int, int], list[tuple[int, list[int]]]]]
    found = [defaultdict(list) for _ in range(views)]
    for file in counted:
        for view, kind, count, backwards in file.facts:
            found[view][len(backwards), kind].append((-count, backwards))
    # Ties fall as they do within a shard, so that the cut into shards changes nothing.
    return [
        {key: [(-count, ids[::-1]) for count, ids in sorted(top)[:TOP]] for key, top in by.items()}
        for by in found
    ]
