"""Counts a writer's own text, or a change in it, into models in memory, with the builder's code.

A text is held as its tokens with spaces between them.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from forewrite_models.arrays import Ints
from forewrite_models.ngrams.counting import count_written, number_tokens
from forewrite_models.ngrams.writer import model_bytes
from forewrite_models.text.tokens import BOUNDARY, is_word

# Up to each number of tokens, the least count at each order. What was written once is worth
# keeping, but longer texts must do without it for the model to stay near 15 MB.
_MIN_COUNTS = (
    (300_000, (1, 1, 1, 1, 1)),
    (700_000, (1, 1, 1, 2, 2)),
    (2_000_000, (1, 1, 2, 2, 2)),
    (float("inf"), (1, 2, 2, 3, 3)),
)
_WHOLE_CHANGE_TOKENS = 50_000


def own_model(texts: Iterable[str], min_counts: Sequence[int] | None = None) -> bytes | None:
    """None if there is no word among the texts."""
    return stream_model(*number_tokens(map(str.split, texts)), min_counts)


def stream_model(
    stream: Ints, written: Sequence[str], min_counts: Sequence[int] | None = None
) -> bytes | None:
    """From a stream of places in `written`. None if there is no word in it."""
    min_counts = min_counts or next(counts for size, counts in _MIN_COUNTS if len(stream) <= size)
    # Handed over with no reference left here, so that its memory is free for the counting.
    handed = [stream]
    del stream
    counts = count_written(handed.pop(), written, min_counts, lambda _: True)
    has_words = any(map(is_word, counts.vocabulary.words))
    return model_bytes(counts, {"min_counts": min_counts}) if has_words else None


class ChangeModels(NamedTuple):
    added: bytes | None
    removed: bytes | None


class Change:
    """The sentences that came and went. No n-gram crosses one's end, so the rest do not matter."""

    def __init__(self, sentences: dict[str, int] | None = None) -> None:
        self.sentences = Counter(sentences)  # negative for those that went

    def __bool__(self) -> bool:
        return bool(self.sentences)

    @property
    def tokens(self) -> int:
        return sum(abs(n) * (sentence.count(" ") + 2) for sentence, n in self.sentences.items())

    def replace(self, old: str, new: str) -> None:
        for text, step in ((old, -1), (new, 1)):
            for sentence in filter(None, map(str.strip, text.split(BOUNDARY))):
                self._add(sentence, step)

    def merge(self, other: "Change") -> None:
        for sentence, count in other.sentences.items():
            self._add(sentence, count)

    def models(self, settled_min_counts: Sequence[int]) -> ChangeModels:
        """A large change drops what it has once, at the orders where the settled model does."""
        most = 1 if self.tokens <= _WHOLE_CHANGE_TOKENS else 2
        min_counts = [min(most, least) for least in settled_min_counts]
        sides = (self.sentences, -self.sentences)
        return ChangeModels(*(own_model(side.elements(), min_counts) for side in sides))

    def _add(self, sentence: str, count: int) -> None:
        self.sentences[sentence] += count
        if not self.sentences[sentence]:
            del self.sentences[sentence]
