"""Plans the shards, and sorts the blocks' positions into them on disk.

A shard is a range of contexts, ordered by their last word and then by the word before it. Most
shards hold several whole last words. A word too common for one shard has several to itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from forewrite_builder.count.word_numbering import Words, listed
from forewrite_builder.encode.token_stream import EncodedBlock
from forewrite_builder.tasks.array_files import ArrayFile, save_arrays
from forewrite_models.arrays import Bools, Ints

Group = list[tuple[Path, Path]]  # encoded blocks, each with the result of `sample_contexts`
_ENOUGH_GROUPS = 64
_SMALL_GROUP = 1_000_000
BATCH = "batch"


@dataclass(frozen=True)
class ShardPlan:
    words: int
    starts: Ints  # each shard's first context, as `last word * words + word before`

    @classmethod
    def load(cls, path: Path) -> "ShardPlan":
        file = ArrayFile(path)
        return cls(file.facts, file.read("starts"))

    @property
    def first_words(self) -> Ints:
        return self.starts // self.words

    @property
    def is_part(self) -> Bools:
        """By shard: whether it shares its one word with others."""
        return np.bincount(self.first_words)[self.first_words] > 1

    def shards_of(self, last: Ints, before: Ints) -> Ints:
        by_word = np.searchsorted(self.starts, np.arange(self.words) * self.words, "right") - 1
        # A narrow type lets numpy sort by radix.
        shards = by_word.astype(np.min_scalar_type(len(self.starts))).take(last)
        divided = np.flatnonzero(self.is_part.take(shards))
        contexts = last.take(divided).astype(np.int64) * self.words + before.take(divided)
        shards[divided] = np.searchsorted(self.starts, contexts, "right") - 1
        return shards


def sample_contexts(output: Path, block: Path, vocabulary: Path) -> None:
    """Task: the word id of each of a block's forms, and its sample of contexts in those ids."""
    words, encoded = Words(vocabulary), EncodedBlock(block)
    ids = words.ids(encoded.strings("words"))
    last, before = ids[encoded.read("pairs")].reshape(-1, 2).T
    save_arrays(output, ids=ids, contexts=last.astype(np.int64) * words.count + before)


def plan_shards(output: Path, samples: Path, vocabulary: Path, shard_size: int) -> None:
    """Task: shards of about `shard_size` positions. A word is followed as often as it is used."""
    counts = Words(vocabulary).read("counts")
    words = len(counts)
    is_common = counts > shard_size
    is_start = is_common | np.roll(is_common, 1)
    is_start[0] = True
    filled = 0
    for word, count in enumerate(counts.tolist()):
        filled += count
        if filled > shard_size:
            is_start[word], filled = True, count

    # Enough of the sample to place each cut within a few percent, whatever the corpus's size.
    step = max(1, shard_size // 250_000)
    parts = (ArrayFile(sample).read("contexts")[::step] for sample in listed(samples))
    contexts = np.sort(np.concatenate([part[is_common[part // words]] for part in parts]))
    starts: list[Ints] = [np.flatnonzero(is_start) * words]
    for word in np.flatnonzero(is_common).tolist():
        own = contexts[slice(*np.searchsorted(contexts, [word * words, (word + 1) * words]))]
        starts.append(_cuts(own, max(1, len(own) * shard_size // counts[word])))
    save_arrays(output, words, starts=np.unique(np.concatenate(starts)))


def _cuts(contexts: Ints, size: int) -> Ints:
    """Where to cut a sorted sample into runs of `size`. A common context gets a run to itself."""
    distinct, uses = np.unique(contexts, return_counts=True)
    common = distinct[uses > size // 2]
    return np.concatenate([contexts[size::size], common, common + 1])


def grouped(blocks: Sequence[Path], samples: Sequence[Path], max_positions: int) -> list[Group]:
    """Every shard reads from every group, so a large corpus needs groups of several blocks."""
    sizes = [EncodedBlock(block).size("stream") for block in blocks]
    wanted = min(max_positions, max(_SMALL_GROUP, sum(sizes) // _ENOUGH_GROUPS))
    groups: list[Group] = []
    filled = wanted
    for block, sample, size in zip(blocks, samples, sizes, strict=True):
        filled += size
        if filled > wanted:
            groups.append([])
            filled = size
        groups[-1].append((block, sample))
    return groups


def word_columns(order: int) -> list[str]:
    """The names of a spread's columns: a position's word, and then those before it."""
    return [f"back{back}" for back in range(order)]


def batches_between(starts: Sequence[int], positions: int) -> Ints:
    """Each position's batch, from where the batches start. They may reach beyond the positions."""
    sizes = np.diff(np.clip(starts, 0, positions), append=positions)
    return np.repeat(np.arange(len(starts), dtype=np.uint16), sizes)


def spread(
    output: Path, group: Group, plan: Path, boundary: int, order: int, batch_starts: list[int]
) -> None:
    """Task: for each position of some blocks, its word and those before, grouped by shard.

    With `batch_starts`, for a report, each also has its batch, and goes by its own word and the
    one before. All uses of a bigram then lie in one shard, though those of a context do not.
    """
    layout = ShardPlan.load(plan)
    streams = (
        ArrayFile(sample).read("ids").take(EncodedBlock(block).stream()[1:])
        for block, sample in group
    )
    # The padding is never read as a word: an n-gram stops growing at the first boundary.
    padded = np.concatenate([np.full(order + 1, boundary, np.int32), *streams])
    columns = [padded[order + 1 - back : len(padded) - back] for back in range(max(3, order))]
    shards = layout.shards_of(*(columns[:2] if batch_starts else columns[1:3]))
    positions = np.argsort(shards, kind="stable")
    edges = np.searchsorted(
        shards.take(positions), np.arange(len(layout.starts) + 1, dtype=shards.dtype)
    )
    named = dict(zip(word_columns(order), columns, strict=False))
    if batch_starts:
        named[BATCH] = batches_between(batch_starts, len(positions))
    save_arrays(
        output, None, edges=edges, **{name: each.take(positions) for name, each in named.items()}
    )
