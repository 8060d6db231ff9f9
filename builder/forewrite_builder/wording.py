"""Pieces of the messages that several commands write."""

from collections.abc import Iterable


def amount(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def by_order(ngrams: Iterable[int]) -> str:
    return " + ".join(f"{count:,}" for count in ngrams) + " n-grams"


def printable(name: str) -> str:
    """A stranger's file must not send control characters to the terminal."""
    return name if name.isprintable() else ascii(name)
