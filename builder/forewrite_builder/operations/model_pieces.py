"""A model cut into pieces in the work folder, so that tasks can work on it within a memory cap.

A piece holds the n-grams whose last word but one is in a range. Their suffixes are in it too, and
so is all that follows each of its contexts. Single words are in the model's head.

A piece's n-grams are sorted by their last word. Those that end in another piece's range, and so
may be its contexts, are therefore one slice of each level: that piece's *share*.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forewrite_builder.count.shard_counts import packed_arrays, packed_rows
from forewrite_builder.count.word_numbering import listed, store_list
from forewrite_builder.operations.rows import find, row_keys
from forewrite_builder.pipeline import Pipeline
from forewrite_builder.tasks.array_files import ArrayFile, array_bytes, save_arrays
from forewrite_builder.tasks.work import WorkFolder
from forewrite_models.arrays import Floats, Ints
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.counting import Counts, Level
from forewrite_models.ngrams.writer import ModelWriter, new_database, pack_shard

Edges = tuple[int, ...]  # each piece's first word, and then the number of words
Arrays = dict[str, NDArray[Any]]
_FIELDS = [field.name for field in fields(Level)]


@dataclass(frozen=True)
class CutModel:
    head: Counts  # with one level, but the spectra of all
    edges: Edges
    files: list[Path]

    @property
    def order(self) -> int:
        return len(self.head.spectra)

    @property
    def ngrams(self) -> list[int]:
        """Of each order. UNKNOWN has a row, but is no n-gram."""
        files = [Piece(path) for path in self.files]
        longer = (sum(file.size(f"count{at}") for file in files) for at in range(1, self.order))
        return [len(self.head.vocabulary) - 1, *longer]

    def store_head(self, work: WorkFolder) -> Path:
        """For tasks, as a Piece with the level 0 and the spectra."""
        arrays = level_arrays(self.head.levels[0], 0)
        return work.store("head", array_bytes(self.head.spectra.tolist(), **arrays))


class Piece(ArrayFile):
    """Arrays named `{name}{index}`, where the index of bigrams is 1."""

    def level(self, index: int) -> Level:
        return Level(*(self.at(name, index) for name in _FIELDS))

    def levels(self) -> list[Level]:
        """Bigrams and up."""
        return [self.level(index) for index in range(1, self.facts + 1)]

    def at(self, name: str, index: int) -> NDArray[Any]:
        return self.read(f"{name}{index}")

    def span(self, index: int, number: int) -> list[int]:
        """Where the share of the piece of that number starts and stops."""
        return list(self.read(f"cuts{index}", number, number + 2).tolist())


class PieceContexts(Piece):
    """What `link` wrote. A piece's contexts are numbered as its shares are, one after another."""

    def of(self, index: int) -> tuple[Ints, Floats]:
        """By n-gram of a level, its context; and by context, its own uses."""
        return self.at("prefix", index), self.at("uses", index - 1)

    def cuts(self, indexes: Iterable[int]) -> Arrays:
        """To save beside values by context, so that each n-gram's piece can gather its own."""
        return {f"cuts{index}": self.at("cuts", index) for index in indexes if index}


def level_arrays(level: Level, index: int) -> Arrays:
    return {f"{name}{index}": getattr(level, name) for name in _FIELDS}


def save_piece(output: Path, levels: Sequence[Level], edges: Edges, **more: NDArray[Any]) -> None:
    cuts: Ints = np.array(edges)
    for index, level in enumerate(levels, start=1):
        cuts = np.searchsorted(level.suffix, cuts.astype(level.suffix.dtype))
        more |= {**level_arrays(level, index), f"cuts{index}": cuts}
    save_arrays(output, len(levels), **more)


def gather(files: Sequence[Piece], name: str, index: int, number: int) -> NDArray[Any]:
    """One piece's share of an array in every file."""
    return np.concatenate(
        [file.read(f"{name}{index}", *file.span(index, number)) for file in files]
    )


def open_all(paths: Path) -> list[Piece]:
    return [Piece(path) for path in listed(paths)]


def total(paths: Iterable[Path], name: str) -> NDArray[Any]:
    """The sum of an array over files."""
    return np.asarray(sum(ArrayFile(path).read(name) for path in paths))


def link_pieces(
    pipeline: Pipeline, pieces: CutModel, name: str = "count", of_words: Floats | None = None
) -> list[Path]:
    """Contexts for each piece. Their uses are the arrays of that name, and `of_words` for words."""
    work, files = pipeline.work, store_list(pieces.files, pipeline.work)
    words = pieces.head.levels[0].count if of_words is None else of_words
    stored = work.store("uses", array_bytes(uses0=words))
    tasks = (work.task(link, files, number, stored, name) for number in range(len(pieces.files)))
    return list(pipeline.workers.run("Linking", tasks))


def link(output: Path, pieces: Path, number: int, word_uses: Path, name: str) -> None:
    """Task: finds the prefix of each of a piece's n-grams among its shares."""
    files, arrays = open_all(pieces), {"uses0": ArrayFile(word_uses).read("uses0")}
    own, words = files[number], len(arrays["uses0"])
    shifts = np.zeros(len(files), np.int64)  # from rows of each file to rows of the shares
    if own.facts:
        arrays["prefix1"] = own.at("first", 1)
    for index in range(1, own.facts):
        starts, stops = np.array([file.span(index, number) for file in files]).T
        suffix = gather(files, "suffix", index, number) + np.repeat(shifts, stops - starts)
        keys = row_keys(suffix, gather(files, "first", index, number), words)
        order = np.argsort(keys, kind="stable")  # they are runs already
        shorter = arrays[f"prefix{index}"][own.at("suffix", index + 1)]
        try:
            found = find(keys[order], row_keys(shorter, own.at("first", index + 1), words))
        except LookupError:
            raise ForewriteError("a model is damaged (an n-gram lacks its start)") from None
        arrays[f"prefix{index + 1}"] = order[found].astype(np.int32)
        arrays[f"uses{index}"] = gather(files, name, index, number)
        arrays[f"cuts{index}"] = cuts = np.append(0, np.cumsum(stops - starts))
        shifts = cuts[:-1] - starts
    save_arrays(output, **arrays)


def write_pieces(
    pipeline: Pipeline, pieces: CutModel, target: Path, build: Mapping[str, object]
) -> None:
    head = pieces.head
    tasks = (pipeline.work.task(pack, path, len(head.vocabulary)) for path in pieces.files)
    with new_database(target) as connection:
        writer = ModelWriter(connection, [head.vocabulary], pieces.order)
        for packed in pipeline.workers.run("Writing", tasks):
            writer.add_shard(packed_rows(ArrayFile(packed)))
        writer.finish(head.levels[0], head.spectra, build)


def pack(output: Path, piece: Path, words: int) -> None:
    """Task: a piece as rows of the model's file."""
    ngrams, arrays = packed_arrays(pack_shard(Piece(piece).levels(), words))
    save_arrays(output, ngrams, **arrays)
