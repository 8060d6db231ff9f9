"""Turns a memory cap into a number of workers and the size of their tasks."""

import os
from dataclasses import dataclass

import psutil

from forewrite_builder.settings import Resources
from forewrite_builder.work import Interrupted
from forewrite_models.errors import ForewriteError

MB = 1 << 20
MIN_MEMORY = 300 * MB
# Measured resident sizes, with room to spare.
_MAIN_PROCESS = 200 * MB
_IDLE_WORKER = 100 * MB
_SMALLEST_TASK = 100 * MB
_BYTES_A_BYTE_OF_TEXT = 40
_BYTES_A_POSITION = {True: 130, False: 330}  # by whether what occurs once is dropped
_BYTES_A_WORD = 150
# Larger tasks are no faster, as they fall out of the processor's cache.
_LARGEST_BLOCK = 8 * MB
_LARGEST_SHARD = 1_000_000


@dataclass(frozen=True)
class Budget:
    memory: int
    jobs: int
    task_memory: int

    @classmethod
    def of(cls, resources: Resources) -> "Budget":
        memory = resources.memory or max(MIN_MEMORY, psutil.virtual_memory().total // 2)
        if memory < MIN_MEMORY:
            raise ForewriteError(f"--memory must be at least {MIN_MEMORY // MB}M")
        spare = memory - _MAIN_PROCESS
        jobs = 1 if resources.scheduler else resources.jobs or _cores()
        jobs = max(1, min(jobs, spare // (_IDLE_WORKER + _SMALLEST_TASK)))
        # A single job runs in the main process.
        return cls(memory, jobs, spare if jobs == 1 else spare // jobs - _IDLE_WORKER)

    @property
    def block_size(self) -> int:
        return min(_LARGEST_BLOCK, self.task_memory // _BYTES_A_BYTE_OF_TEXT)

    def max_positions(self, min_counts: tuple[int, ...]) -> int:
        return self.task_memory // _BYTES_A_POSITION[min(min_counts[1:]) > 1]

    def shard_size(self, min_counts: tuple[int, ...]) -> int:
        """Short of `max_positions`, since shards are planned from a sample."""
        return min(_LARGEST_SHARD, self.max_positions(min_counts) * 2 // 3)

    def require(self, needed: int, purpose: str) -> None:
        """Refuse a step that holds `needed` bytes in the main process, if they are not there."""
        if _MAIN_PROCESS + needed > self.memory:
            raise Interrupted(f"{purpose} needs --memory {(_MAIN_PROCESS + needed) // MB + 1}M")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
