"""Grades every n-gram by what prediction would lose for each byte that dropping it saves."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from forewrite_builder.count.word_numbering import store_list
from forewrite_builder.operations.kneser_ney import Estimate, discounts, estimates
from forewrite_builder.operations.model_pieces import (
    CutModel,
    Piece,
    PieceContexts,
    gather,
    open_all,
    total,
)
from forewrite_builder.operations.rows import sum_by
from forewrite_builder.operations.sizes import ENTRY_BYTES, ROW_BYTES, word_bytes
from forewrite_builder.pipeline import Pipeline
from forewrite_builder.tasks.array_files import save_arrays
from forewrite_models.arrays import Floats, Ints
from forewrite_models.ngrams.counting import Counts

# A word that is not known must be typed out, which loses about this much for each letter.
_NATS_A_LETTER = 1.0
# Entropy alone favours words that never reach a menu, and loses to a minimum count on next-word
# accuracy. Multiplied by this power of the probability, it wins on that and on keys saved.
_FAVOUR_LIKELY = 0.25
# A grade is a float's leading bits, so grades are a thousandth apart and can be counted.
_DROPPED_BITS = 13
_GRADES = 1 << (31 - _DROPPED_BITS)


@dataclass(frozen=True)
class Grades:
    """A prefix or a suffix has no lower a grade than its n-gram."""

    words: Ints
    longer: list[tuple[Path, ...]]  # by piece, and by level from bigrams: files of `close_level`
    bytes_from: Floats  # by grade: the estimated size of all that has it or a higher one

    def lowest_within(self, size: float) -> int:
        return min(int(np.searchsorted(-self.bytes_from, -size)), _GRADES)


def grade(pipeline: Pipeline, pieces: CutModel, linked: list[Path]) -> Grades:
    work, workers, head = pipeline.work, pipeline.workers, pieces.store_head(pipeline.work)
    pairs = list(zip(pieces.files, linked, strict=True))
    own = list(workers.run("Weighing", (work.task(grade_piece, head, *pair) for pair in pairs)))
    closed: list[list[Path]] = []
    for index in range(pieces.order - 1, 0, -1):
        above = store_list(closed[0] if closed else [], work)
        tasks = (
            work.task(close_level, *pair, own[number], above, number, index)
            for number, pair in enumerate(pairs)
        )
        closed.insert(0, list(workers.run("Weighing", tasks)))

    words = _word_grades(pieces.head)
    for file in map(Piece, closed[0] if closed else []):
        words = np.max([words, file.read("of_suffixes"), file.at("of_prefixes", 0)], axis=0)
    vocabulary = pieces.head.vocabulary
    words[[vocabulary.boundary, vocabulary.unknown]] = _GRADES
    sizes = sum_by(words, word_bytes(vocabulary), _GRADES + 1)[:-1]
    sizes += total([path for level in closed for path in level], "bytes")
    by_piece = [tuple(level[number] for level in closed) for number in range(len(pairs))]
    return Grades(words, by_piece, np.cumsum(sizes[::-1])[::-1])


def grade_piece(output: Path, head: Path, path: Path, linked: Path) -> None:
    """Task: the grade of each of a piece's n-grams, taken alone."""
    contexts, grades = PieceContexts(linked), {}
    for index, estimate in enumerate(estimates(Piece(head), Piece(path), contexts), start=1):
        prefix, uses = contexts.of(index)
        loss = uses[prefix] * _relative_entropy(estimate, prefix)
        loss *= estimate.probability**_FAVOUR_LIKELY
        size = ENTRY_BYTES + ROW_BYTES / np.bincount(prefix)[prefix]
        grades[f"grade{index}"] = _graded(loss / size)
    save_arrays(output, **grades)


def close_level(
    output: Path, path: Path, linked: Path, own: Path, above: Path, number: int, index: int
) -> None:
    """Task: one level's final grades, given the next level's, and the least for the one below."""
    piece, contexts, grades = Piece(path), PieceContexts(linked), Piece(own).at("grade", index)
    if longer := open_all(above):
        as_prefixes = gather(longer, "of_prefixes", index, number)
        grades = np.max([grades, longer[number].read("of_suffixes"), as_prefixes], axis=0)
    prefix, uses = contexts.of(index)
    shorter = piece.size(f"count{index - 1}") if index > 1 else len(uses)
    of_prefixes = _highest(prefix, grades, len(uses))
    # A context's row stays for as long as its best n-gram does.
    size = ENTRY_BYTES * np.bincount(grades, minlength=_GRADES)
    size += ROW_BYTES * np.bincount(of_prefixes[of_prefixes >= 0], minlength=_GRADES)
    save_arrays(
        output,
        grades=grades,
        bytes=size,
        of_suffixes=_highest(piece.at("suffix", index), grades, shorter),
        **{f"of_prefixes{index - 1}": of_prefixes},
        **contexts.cuts([index - 1]),
    )


def _word_grades(head: Counts) -> Ints:
    uses = head.levels[0].count
    letters = np.array([len(word) for word in head.vocabulary.words])
    recurring = uses - discounts(head.spectra)[0].take(uses, mode="clip")
    return _graded(recurring * letters * _NATS_A_LETTER / word_bytes(head.vocabulary))


def _graded(nats_a_byte: Floats) -> Ints:
    positive = np.where(nats_a_byte > 0, nats_a_byte, 0).astype(np.float32)
    return positive.view(np.int32) >> _DROPPED_BITS


def _highest(rows: Ints, grades: Ints, size: int) -> Ints:
    """By row, or -1."""
    highest = np.full(size, -1, np.int32)
    np.maximum.at(highest, rows, grades)
    return highest


def _relative_entropy(estimate: Estimate, prefix: Ints) -> Floats:
    """How far each n-gram's context moves if its weight goes to the backoff (Stolcke, 1998).

    The context's other words are taken together as one.
    """
    before = estimate.probability.clip(1e-15, 1 - 1e-15)
    after = ((estimate.backoff[prefix] + estimate.weight) * estimate.lower).clip(1e-15, 1 - 1e-15)
    loss: Floats = before * np.log(before / after)
    loss += (1 - before) * (np.log1p(-before) - np.log1p(-after))
    return loss
