"""The one pipeline: read, clean, encode, count, write. Every step is a task over files."""

import errno
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa

from forewrite_builder.clean import line_filter
from forewrite_builder.clean.line_filter import Fate
from forewrite_builder.clean.word_filter import store_filter
from forewrite_builder.count import shard_counts, shards
from forewrite_builder.count.word_numbering import Words, make_vocabulary, store_list
from forewrite_builder.encode.token_stream import EncodedBlock, Tally, encode
from forewrite_builder.read.blocks import TextBlock, read_blocks
from forewrite_builder.read.inputs import Intake, check_inputs
from forewrite_builder.settings import Resources, Source
from forewrite_builder.tasks.budget import Budget
from forewrite_builder.tasks.progress import Progress
from forewrite_builder.tasks.work import Interrupted, Task, WorkFolder, work_folder
from forewrite_builder.tasks.workers import Workers
from forewrite_builder.wording import printable
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.writer import ModelWriter

_WORTH_A_POOL = 2 << 20  # bytes of text


@dataclass
class CleanedSource:
    """A source after cleaning. Its files last as long as the pipeline."""

    source: Source
    word_filter: Path
    notes: list[str]  # on its word lists
    reading: Intake = field(default_factory=Intake)
    used: list[TextBlock] = field(default_factory=list)  # the lines that are counted
    held_out: list[TextBlock] = field(default_factory=list)
    lines_removed: Counter[str] = field(default_factory=Counter)  # by step, holdout among them
    encoded: list[Path] = field(default_factory=list)  # for EncodedBlock, one for each of `used`
    tally: Tally = field(default_factory=Tally)

    def described(self) -> dict[str, object]:
        return {
            "name": self.source.name,
            "weight": self.source.weight,
            "files": self.reading.files,
            "bytes": self.reading.size,
            "lines": self.tally.lines,
            "words": self.tally.words,
            "cleaning": self.source.cleaning.described(),
            "lines_removed": dict(sorted(self.lines_removed.items())),
            "tokens_changed": dict(sorted(self.tally.changed.items())),
        }


@dataclass(frozen=True)
class Pipeline:
    work: WorkFolder
    workers: Workers
    budget: Budget

    def clean(self, sources: Sequence[Source]) -> list[CleanedSource]:
        """Reads, cleans and encodes the sources, and refuses one that has no words."""
        check_inputs(sources)
        texts = []
        for source in sources:
            notes: list[str] = []
            texts.append(
                CleanedSource(source, store_filter(source.cleaning, self.work, notes), notes)
            )
        self._select_lines([text for text in texts if text.source.cleaning.selects_lines])
        encoded = iter(list(self.workers.run("Reading", self._encoding_tasks(texts))))
        for text in texts:
            text.encoded = [next(encoded) for _ in text.used]
            for block in text.encoded:
                text.tally.add(EncodedBlock(block).tally())
            if not text.tally.words:
                raise ForewriteError(_no_words(text))
        return texts

    def count(
        self,
        blocks: Sequence[Path],
        min_counts: tuple[int, ...],
        max_words: int | None,
        connection: sqlite3.Connection,
        build: Mapping[str, object],
    ) -> list[int]:
        """Counts encoded blocks into an empty database. Returns how many n-grams of each order."""
        work, workers, order = self.work, self.workers, len(min_counts)
        block_list = store_list(blocks, work)
        vocabulary = make_vocabulary(block_list, min_counts[0], max_words, work, workers)
        words = Words(vocabulary)
        if not words.facts["has_words"]:
            raise ForewriteError("no words are left after cleaning and the minimum count")
        plan, counted = self._count_shards(blocks, vocabulary, min_counts)
        writer = ModelWriter(connection, words.batches(), order)
        writer.finish(*shard_counts.append_shards(writer, counted, plan, words, min_counts), build)
        return writer.ngrams

    def sample(self, blocks: Sequence[Path], vocabulary: Path) -> list[Path]:
        """For each block, its forms' word ids and a sample of its contexts."""
        tasks = [self.work.task(shards.sample_contexts, block, vocabulary) for block in blocks]
        return list(self.workers.run("Planning", tasks))

    def shard(
        self,
        blocks: Sequence[Path],
        samples: Sequence[Path],
        vocabulary: Path,
        order: int,
        shard_size: int,
        batch_starts: Sequence[int] = (),
    ) -> tuple[shards.ShardPlan, Path]:
        """The plan, and the list of the files that hold the blocks' positions by shard."""
        work, boundary = self.work, Words(vocabulary).boundary
        planning = work.task(shards.plan_shards, store_list(samples, work), vocabulary, shard_size)
        plan = self.workers.run_here(planning)
        tasks, before = [], 0
        for group in shards.grouped(blocks, samples, self.budget.spread_size):
            starts = [start - before for start in batch_starts]
            tasks.append(work.task(shards.spread, group, plan, boundary, order, starts))
            before += sum(EncodedBlock(block).tally().tokens for block, _ in group)
        return shards.ShardPlan.load(plan), store_list(
            list(self.workers.run("Sharding", tasks)), work
        )

    def _count_shards(
        self, blocks: Sequence[Path], vocabulary: Path, min_counts: tuple[int, ...]
    ) -> tuple[shards.ShardPlan, Iterator[Path]]:
        work, workers = self.work, self.workers
        if len(min_counts) == 1:
            return shards.ShardPlan(Words(vocabulary).count, np.zeros(0, np.int64)), iter(())
        size, limit = self.budget.shard_size(min_counts), self.budget.max_positions(min_counts)
        samples = self.sample(blocks, vocabulary)
        plan, spreads = self.shard(blocks, samples, vocabulary, len(min_counts), size)
        tasks = [
            work.task(shard_counts.count, spreads, shard, is_part, vocabulary, min_counts, limit)
            for shard, is_part in enumerate(plan.is_part.tolist())
        ]
        return plan, workers.run("Counting", tasks)

    def _read(self, text: CleanedSource) -> Iterator[TextBlock]:
        for block in read_blocks(text.source, self.work, self.budget.block_size, text.reading):
            self.budget.check_block(block.path.stat().st_size, text.source.name)
            if text.reading.size > _WORTH_A_POOL or text.reading.files > 100:
                self.workers.start()
            yield block

    def _encoding_tasks(self, texts: Sequence[CleanedSource]) -> Iterator[Task]:
        for text in texts:
            is_read = text.source.cleaning.selects_lines
            for block in text.used if is_read else self._read(text):
                if not is_read:
                    text.used.append(block)
                yield self.work.task(encode, block, text.word_filter)

    def _select_lines(self, texts: Sequence[CleanedSource]) -> None:
        surveys = []
        for text in texts:
            cleaning = text.source.cleaning
            tasks = (
                self.work.task(line_filter.survey, block, cleaning.drop_duplicates)
                for block in self._read(text)
            )
            surveys.append((cleaning, list(self.workers.run("Finding lines", tasks))))
        decided = line_filter.decide_fates(surveys)
        for text, (cleaning, surveyed), fates in zip(texts, surveys, decided, strict=True):
            text.tally.secrets = sum(map(line_filter.secrets_left_out, surveyed))
            totals = sum(np.bincount(block, minlength=len(Fate)) for block in fates)
            for fate in np.flatnonzero(totals).tolist():
                if fate != Fate.USED:
                    text.lines_removed[Fate(fate).name.lower()] = int(np.take(totals, fate))
            stored = [self.work.store("fates", block.tobytes()) for block in fates]
            text.used = self._lines_with(Fate.USED, surveyed, stored)
            if cleaning.holdout:
                text.held_out = self._lines_with(Fate.HOLDOUT, surveyed, stored)

    def _lines_with(self, fate: Fate, surveys: list[Path], fates: list[Path]) -> list[TextBlock]:
        tasks = [
            self.work.task(line_filter.select, surveyed, decided, fate)
            for surveyed, decided in zip(surveys, fates, strict=True)
        ]
        return [TextBlock(path) for path in self.workers.run("Choosing lines", tasks)]


@contextmanager
def open_pipeline(
    resources: Resources, target: Path | None = None, progress: Progress | None = None
) -> Iterator[Pipeline]:
    """With a `target`, an interrupted run's work is kept for the next run with that target."""
    budget = Budget.of(resources)
    # Arrow's own pool would keep a second store of freed memory beside numpy's.
    pa.set_memory_pool(pa.system_memory_pool())
    with (
        work_folder(resources.work_dir, target) as work,
        Workers(budget, resources.scheduler, work.path, progress) as workers,
    ):
        try:
            yield Pipeline(work, workers, budget)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            raise Interrupted(
                f"{error.strerror}; make room and run again to resume (the work is in {work.path})"
            ) from error


def _no_words(text: CleanedSource) -> str:
    name = ", ".join(str(path) for path in text.source.paths)
    name = "standard input" if name == "-" else name
    if text.lines_removed:
        return f"{name} has no words left after cleaning"
    if skipped := text.reading.skipped:
        more = f" and {len(skipped) - 1:,} more" * (len(skipped) > 1)
        return f"{name} has no words; skipped {printable(skipped[0][0])} ({skipped[0][1]}){more}"
    return f"{name} has no words"
