"""Makes one vocabulary from the written forms of all blocks, a share of the words at a time."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forewrite_builder.encode.token_stream import BUCKETS
from forewrite_builder.tasks.array_files import ArrayFile, save_arrays, string_arrays
from forewrite_builder.tasks.arrow_strings import Strings
from forewrite_builder.tasks.work import WorkFolder
from forewrite_builder.tasks.workers import Workers
from forewrite_models.arrays import Bools, Ints
from forewrite_models.ngrams.vocabulary import Vocabulary, choose_vocabulary
from forewrite_models.text.tokens import BOUNDARY, FIRST_WORD, UNKNOWN

_WORDS_A_BATCH = 50_000


class Words(ArrayFile):
    """The vocabulary of a build, with each word's count."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.count = self.size("counts")
        self.boundary: int = self.facts["boundary"]
        self.unknown: int = self.facts["unknown"]
        self.first_word: int = self.facts["first_word"]  # lower ids are marks and placeholders

    def vocabulary(self, start: int = 0, stop: int | None = None) -> Vocabulary:
        words, forms = (self.strings(name, start, stop).to_pylist() for name in ("words", "forms"))
        forms = [form or word for word, form in zip(words, forms, strict=True)]
        return Vocabulary(words, forms, self.read("capitals", start, stop).tolist())

    def batches(self) -> Iterator[Vocabulary]:
        for start in range(0, self.count, _WORDS_A_BATCH):
            yield self.vocabulary(start, min(start + _WORDS_A_BATCH, self.count))

    def ids(self, folded: Strings) -> Ints:
        """Each word's id, or that of UNKNOWN. The table that is hashed is the smaller one."""
        distinct = folded.dictionary_encode()
        places = np.asarray(pc.index_in(self.strings("words"), distinct.dictionary).fill_null(-1))
        found = np.flatnonzero(places >= 0)
        ids = np.full(len(distinct.dictionary), self.unknown, np.int32)
        ids[places[found]] = found
        return np.asarray(ids.take(distinct.indices))


def store_list(paths: Sequence[Path], work: WorkFolder) -> Path:
    """One name for many files, to keep the arguments of tasks short."""
    return work.store("list", json.dumps([path.name for path in paths]).encode())


def listed(path: Path) -> list[Path]:
    return [path.with_name(name) for name in json.loads(path.read_bytes())]


def make_vocabulary(
    blocks: Path, min_count: int, max_words: int | None, work: WorkFolder, workers: Workers
) -> Path:
    forms = sum(ArrayFile(block).size("uses") for block in listed(blocks))
    edges = np.linspace(
        0, BUCKETS, min(BUCKETS, forms // workers.budget.forms_a_task + 1) + 1
    ).astype(int)
    tasks = (work.task(choose_words, blocks, min_count, *span) for span in pairwise(edges.tolist()))
    shares = store_list(list(workers.run("Choosing words", tasks)), work)
    workers.budget.check_vocabulary(
        sum(ArrayFile(share).size("counts") for share in listed(shares))
    )
    return workers.run_here(work.task(number_words, shares, max_words))


def choose_words(output: Path, blocks: Path, min_count: int, first: int, last: int) -> None:
    """Task: the words of a range of buckets that are common enough, and their usual forms."""
    table = pa.concat_tables(_forms(ArrayFile(block), first, last) for block in listed(blocks))
    forms = table["forms"].combine_chunks().dictionary_encode()
    words = table["words"].combine_chunks().dictionary_encode()
    uses = _sums(forms.indices, table["uses"])
    # Most words are rare, and can be dropped before Python sees them.
    is_common = np.zeros(len(uses), bool)
    is_common[forms.indices] = _sums(words.indices, table["uses"])[words.indices] >= min_count
    vocabulary, ids = choose_vocabulary(
        forms.dictionary.filter(is_common).to_pylist(),
        uses[is_common],
        _sums(forms.indices, table["inner_uses"])[is_common],
        lambda word, count: True,
    )
    counts = _sums(ids, uses[is_common], len(vocabulary))
    counts[vocabulary.unknown] += uses[~is_common].sum()
    chosen, usual = pa.array(vocabulary.words), pa.array(vocabulary.forms)
    save_arrays(
        output,
        counts=counts,
        capitals=np.array(vocabulary.capitals, np.uint8),
        **string_arrays("words", chosen),
        **string_arrays("forms", pc.if_else(pc.equal(chosen, usual), "", usual)),
    )


def number_words(output: Path, shares: Path, max_words: int | None) -> None:
    """Task: the shares as one sorted vocabulary, of the commonest words if there is a cap."""
    files = [ArrayFile(share) for share in listed(shares)]
    words = pa.concat_arrays([file.strings("words") for file in files])
    order = np.asarray(pc.sort_indices(words))  # UTF-8 bytes sort as code points do
    words = words.take(order)
    # Every share has BOUNDARY and UNKNOWN.
    is_first = np.concatenate([[True], np.asarray(pc.not_equal(words[1:], words[:-1]))])
    counts = np.concatenate([file.read("counts") for file in files])[order]
    counts = np.add.reduceat(counts, np.flatnonzero(is_first))
    words, order = words.filter(is_first), order[is_first]

    is_kept = _commonest(np.asarray(pc.greater_equal(words, FIRST_WORD)), counts, max_words)
    counts[pc.index(words, UNKNOWN).as_py()] += counts[~is_kept].sum()
    words, order = words.filter(is_kept), order[is_kept]
    forms = pa.concat_arrays([file.strings("forms") for file in files]).take(order)
    save_arrays(
        output,
        {
            "boundary": pc.index(words, BOUNDARY).as_py(),
            "unknown": pc.index(words, UNKNOWN).as_py(),
            "first_word": pc.sum(pc.less(words, FIRST_WORD)).as_py(),
            "has_words": words[-1].as_py() >= FIRST_WORD,
        },
        counts=counts[is_kept],
        capitals=np.concatenate([file.read("capitals") for file in files])[order],
        **string_arrays("words", words),
        **string_arrays("forms", forms),
    )


def _commonest(is_word: Bools, counts: Ints, max_words: int | None) -> Bools:
    """All punctuation and placeholders, and the commonest words; ties go by the alphabet."""
    is_kept = np.ones(len(counts), bool)
    if max_words is not None:
        words = np.flatnonzero(is_word)
        is_kept[words[np.argsort(-counts[words], kind="stable")[max_words:]]] = False
    return is_kept


def _forms(block: ArrayFile, first: int, last: int) -> pa.Table:
    start, stop = block.read("bucket_starts", first, last + 1)[[0, -1]]
    return pa.table(
        {name: block.strings(name, start, stop) for name in ("forms", "words")}
        | {name: block.read(name, start, stop) for name in ("uses", "inner_uses")}
    )


def _sums(groups: Ints, values: Ints, size: int = 0) -> Ints:
    return np.bincount(groups, values, size).astype(np.int64)
