"""What the adviser asks of the worker, and what it gets back."""

from typing import NamedTuple


class Question(NamedTuple):
    context: str  # the document's text before the word
    lead: str  # suggested words that come between the two
    typed: str


class Answer(NamedTuple):
    """Texts in their written case, each with its share of all words that start as typed."""

    words: dict[str, float]  # followed by a space or a mark
    stems: dict[str, float]  # not followed any further: whole words, or their beginnings
    mass: float  # the probability that such a word comes next
    is_final: bool


class Reply(NamedTuple):
    number: int  # of the question
    answer: Answer | None  # None while the context is still being read
