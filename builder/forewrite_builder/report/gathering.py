"""Runs the census over cleaned sources, and adds up its tallies."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from forewrite_builder.building import SMALL_CORPUS
from forewrite_builder.count.word_numbering import Words, make_vocabulary, store_list
from forewrite_builder.encode.token_stream import EncodedBlock
from forewrite_builder.pipeline import CleanedSource, Pipeline
from forewrite_builder.report import census
from forewrite_builder.report.census import BATCHES, MOST_COUNTED, Asked
from forewrite_builder.report.own_stopwords import Stopwords, find_stopwords
from forewrite_builder.tasks.array_files import ArrayFile
from forewrite_models.arrays import Ints
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.vocabulary import Vocabulary

MAX_SOURCES = 100

# By order and whether stopwords are left out: counts and word ids.
Tops = dict[tuple[int, bool], list[tuple[int, list[int]]]]


class WordTally(NamedTuple):
    uses: Ints  # by word id; 0 for what is no word
    first_batch: Ints  # by word id
    by_batch: Ints


@dataclass(frozen=True)
class View:
    """What was counted in one source, or in all. Tables start at bigrams unless they say so."""

    uses: Ints  # by word id; 0 for what is no word
    stopwords: Stopwords
    occurrences: Ints  # [order - 1, batch], from words on
    new: Ints  # [order - 1, batch], from words on: n-grams that first occur in a batch
    having: Ints  # [order - 2, count]: n-grams
    groups: Ints  # [order - 2, count]: suffixes whose commonest extension has a count
    tops: Tops


@dataclass(frozen=True)
class Census:
    vocabulary: Vocabulary
    top: int
    views: list[View]  # each source, then all


def take_census(pipeline: Pipeline, texts: Sequence[CleanedSource], order: int, top: int) -> Census:
    work, workers = pipeline.work, pipeline.workers
    blocks = [block for text in texts for block in text.encoded]
    numbered = make_vocabulary(store_list(blocks, work), 1, None, work, workers)
    words = Words(numbered)
    if not words.facts["has_words"]:
        raise ForewriteError("no words are left after cleaning")
    vocabulary, samples = words.vocabulary(), pipeline.sample(blocks, numbered)
    tallies = list(_tally_words(pipeline, texts, samples, numbered))
    stopwords = [find_stopwords(vocabulary.words, tally.uses) for tally in tallies]
    tallies.append(_of_all_sources(tallies))
    stopwords.append(Stopwords.of_all(stopwords))

    least = 1 if sum(text.tally.words for text in texts) < SMALL_CORPUS else 2
    asked = Asked(order, len(texts), least, top)
    starts = accumulate((text.tally.tokens for text in texts), initial=0)
    edges = [
        start + edge
        for text, start in zip(texts, starts, strict=False)
        for edge in _batch_starts(text)
    ]
    size = pipeline.budget.shard_size((1, 1))
    plan, spreads = pipeline.shard(blocks, samples, numbered, order, size, edges)
    stopped = work.store("stopwords", json.dumps([each.ids for each in stopwords]).encode())
    tasks = [
        work.task(census.tally_shard, spreads, shard, numbered, stopped, asked)
        for shard in range(len(plan.starts))
    ]
    shards = [ArrayFile(path) for path in workers.run("Counting", tasks)]
    return Census(vocabulary, top, list(_views(tallies, stopwords, shards, asked)))


def _batch_starts(text: CleanedSource) -> list[int]:
    return [batch * text.tally.tokens // BATCHES for batch in range(BATCHES)]


def _tally_words(
    pipeline: Pipeline, texts: Sequence[CleanedSource], samples: Sequence[Path], vocabulary: Path
) -> Iterator[WordTally]:
    words, tasks, each_sample = Words(vocabulary), [], iter(samples)
    for text in texts:
        edges = _batch_starts(text)
        for block in text.encoded:
            tasks.append(
                pipeline.work.task(census.tally_words, block, next(each_sample), vocabulary, edges)
            )
            tokens = EncodedBlock(block).tally().tokens
            edges = [edge - tokens for edge in edges]
    files = map(ArrayFile, list(pipeline.workers.run("Counting words", tasks)))
    for text in texts:
        uses, by_batch = np.zeros(words.count, np.int64), np.zeros(BATCHES, np.int64)
        first_batch = np.full(words.count, BATCHES, np.uint16)
        for _, file in zip(text.encoded, files, strict=False):
            np.add.at(uses, file.read("ids"), file.read("uses"))
            np.minimum.at(first_batch, file.read("ids"), file.read("first_batch"))
            by_batch += file.read("words")
        uses[: words.first_word] = 0
        yield WordTally(uses, first_batch, by_batch)


def _of_all_sources(tallies: Sequence[WordTally]) -> WordTally:
    uses, first_batch = np.zeros((2, len(tallies[0].uses)), np.int64)
    for source, tally in enumerate(tallies):
        first_batch = np.where(uses > 0, first_batch, tally.first_batch + source * BATCHES)
        uses += tally.uses
    return WordTally(uses, first_batch, np.concatenate([tally.by_batch for tally in tallies]))


def _views(
    tallies: Sequence[WordTally],
    stopwords: Sequence[Stopwords],
    shards: Sequence[ArrayFile],
    asked: Asked,
) -> Iterator[View]:
    def total(name: str, *shape: int) -> Ints:
        summed = np.sum([file.read(name) for file in shards], axis=0, dtype=np.int64)
        return np.asarray(summed).reshape(asked.order - 1, *shape)

    by_batch = total("by_batch", 3, asked.sources * BATCHES)
    occurring, repeated_in_source, repeated_at_all = by_batch.swapaxes(0, 1)
    having = total("having", asked.sources + 1, 2, MOST_COUNTED + 2)
    for view, (words, tops) in enumerate(zip(tallies, _tops(shards, asked), strict=True)):
        own = slice(view * BATCHES, (view + 1) * BATCHES) if view < asked.sources else slice(None)
        repeated = repeated_in_source if view < asked.sources else repeated_at_all
        new_words = np.bincount(words.first_batch[words.uses > 0], minlength=len(words.by_batch))
        new = np.vstack([new_words, occurring[:, own] - repeated[:, own]])
        ngrams = having[:, view, 0]
        ngrams[:, 1] = new[1:].sum(axis=1) - ngrams[:, 2:].sum(axis=1)
        occurrences = np.vstack([words.by_batch, occurring[:, own]])
        yield View(words.uses, stopwords[view], occurrences, new, ngrams, having[:, view, 1], tops)


def _tops(shards: Sequence[ArrayFile], asked: Asked) -> list[Tops]:
    found: list[Tops] = [defaultdict(list) for _ in range(asked.sources + 1)]
    for file in shards:
        for view, n, is_without, counts, backwards in file.facts:
            top = found[view][n, is_without]
            top += zip(counts, (ids[::-1] for ids in backwards), strict=True)
            # Ties fall as they do within a shard, so that the cut into shards changes nothing.
            top.sort(key=lambda entry: (-entry[0], entry[1][::-1]))
            del top[asked.top :]
    return found
