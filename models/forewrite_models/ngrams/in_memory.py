"""Counts a writer's own text into a model in memory, with the builder's code."""

from collections.abc import Iterable, Sequence

from forewrite_models.ngrams.counting import count_written, number_tokens
from forewrite_models.ngrams.writer import model_bytes
from forewrite_models.text.tokens import is_word

# Up to each number of tokens, the least count at each order. What was written once is worth
# keeping, but longer texts must do without it for the model to stay near 15 MB.
_MIN_COUNTS = (
    (300_000, (1, 1, 1, 1, 1)),
    (700_000, (1, 1, 1, 2, 2)),
    (2_000_000, (1, 1, 2, 2, 2)),
    (float("inf"), (1, 2, 2, 3, 3)),
)


def own_model(texts: Iterable[Sequence[str]]) -> bytes | None:
    """From each text's tokens; None if there is no word among them."""
    stream, written = number_tokens(texts)
    if not any(map(is_word, written)):
        return None
    min_counts = next(counts for size, counts in _MIN_COUNTS if len(stream) <= size)
    counts = count_written(stream, written, min_counts, lambda _: True)
    return model_bytes(counts, {"min_counts": min_counts})
