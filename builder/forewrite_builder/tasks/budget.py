"""Turns a memory cap into a number of workers and the size of their tasks."""

import os
import sys
from dataclasses import dataclass

import psutil

from forewrite_builder.settings import Resources
from forewrite_builder.tasks.work import Interrupted
from forewrite_models.errors import ForewriteError

MB = 1 << 20
MIN_MEMORY = 300 * MB
# Measured resident sizes, with room to spare.
_MAIN_PROCESS = 130 * MB
_IDLE_WORKER = 100 * MB
_SMALLEST_TASK = 90 * MB
_BYTES_A_BYTE_OF_TEXT = 50  # if no two words are alike; prose takes a quarter of that
_BYTES_A_SPREAD_POSITION = 55
_BYTES_A_POSITION = {True: 130, False: 330}  # by whether what occurs once is dropped
_BYTES_A_FORM = 600
_BYTES_A_WORD = 130
_BYTES_AN_NGRAM = 150  # at the peak of reading, merging or pruning a piece of a model
# Larger tasks are no faster, as they fall out of the processor's cache.
_LARGEST_BLOCK = 8 * MB
_LARGEST_SHARD = 1_000_000
_LARGEST_PIECE = 1_000_000
_MOST_FORMS = 250_000
_MOST_JOBS_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more


@dataclass(frozen=True)
class Budget:
    """A quarter of the memory is kept for the vocabulary, whose size is not known in advance."""

    memory: int
    jobs: int
    task_memory: int

    @classmethod
    def of(cls, resources: Resources) -> "Budget":
        memory = resources.memory or max(MIN_MEMORY, psutil.virtual_memory().total // 2)
        if memory < MIN_MEMORY:
            raise ForewriteError(f"--memory must be at least {MIN_MEMORY // MB}M")
        spare = memory * 3 // 4 - _MAIN_PROCESS
        jobs = 1 if resources.scheduler else resources.jobs or _cores()
        jobs = max(1, min(jobs, spare // (_IDLE_WORKER + _SMALLEST_TASK)))
        if sys.platform == "win32":
            jobs = min(jobs, _MOST_JOBS_ON_WINDOWS)
        # A single job runs in the main process.
        return cls(memory, jobs, spare if jobs == 1 else spare // jobs - _IDLE_WORKER)

    @property
    def block_size(self) -> int:
        return min(_LARGEST_BLOCK, self.task_memory // _BYTES_A_BYTE_OF_TEXT)

    @property
    def forms_a_task(self) -> int:
        return min(_MOST_FORMS, self.task_memory // _BYTES_A_FORM)

    @property
    def spread_size(self) -> int:
        return self.task_memory // _BYTES_A_SPREAD_POSITION

    @property
    def piece_size(self) -> int:
        """Half of what fits, since a piece's shares and buckets are only about its size."""
        return min(_LARGEST_PIECE, self.task_memory // _BYTES_AN_NGRAM // 2)

    def max_positions(self, min_counts: tuple[int, ...]) -> int:
        return self.task_memory // _BYTES_A_POSITION[min(min_counts[1:]) > 1]

    def shard_size(self, min_counts: tuple[int, ...]) -> int:
        """Short of `max_positions`, since shards are planned from a sample."""
        return min(_LARGEST_SHARD, self.max_positions(min_counts) * 2 // 3)

    def check_block(self, size: int, source: str) -> None:
        """A block outgrows `block_size` by a line or a marked-up file that cannot be cut."""
        if size > self.task_memory // (_BYTES_A_BYTE_OF_TEXT // 2):
            raise Interrupted(
                f"{source} has a line or a marked-up file too long for the memory of one job;"
                " raise --memory, or lower --jobs"
            )

    def check_vocabulary(self, words: int) -> None:
        self._require(4 * words * _BYTES_A_WORD, f"a vocabulary of {words:,} words")

    def has_room_in_each_job(self, ngrams: int) -> bool:
        """For a piece that cannot be cut. If not, one job must have room for it."""
        needed = ngrams * _BYTES_AN_NGRAM
        self._require((_MAIN_PROCESS + needed) * 4 // 3, f"a word with {ngrams:,} n-grams")
        return needed <= self.task_memory

    def _require(self, needed: int, purpose: str) -> None:
        if needed > self.memory:
            raise Interrupted(
                f"{purpose} needs --memory {needed // MB + 1}M, or a higher --min-count"
            )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
