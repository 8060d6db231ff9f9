"""Turns the probabilities of tokens into those of the words that start as typed."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from forewrite_models.arrays import best_ids
from forewrite_models.neural.inference.pieces import Pieces
from forewrite_models.neural.inference.token_tree import Node
from forewrite_models.neural.messages import Answer
from forewrite_models.text.tokens import fold_prefix, normalise

_FIRST_PIECES, _LATER_PIECES = 24, 6
_REPORTED = 32
# The chance that a letter is typed in another case than the word has.
_OTHER_CASE = 0.02
# A guess at the chance that a piece goes on with each typed letter that it lacks.
_NEXT_LETTER = 0.1


class Leaf(NamedTuple):
    """A token that the network has not read yet."""

    weight: float
    probability: float
    text: str  # from the word's start, or the space before it
    parent: Node
    token: int


class Frontier:
    """The edge of what is known. A word sums over all the ways to spell it in tokens."""

    def __init__(self, pieces: Pieces, root: Node, space: str, typed: str) -> None:
        self._pieces = pieces
        self._start = len(space)
        self._typed = space + normalise(typed)
        self._folded = space + fold_prefix(typed)
        self._words: dict[str, float] = defaultdict(float)
        self._leaves: list[Leaf] = []
        self._unlisted = 0.0
        self._visit(root, "", 1.0)

    def likeliest(self, k: int, min_share: float) -> list[Leaf]:
        least = min_share * self._mass()
        self._leaves.sort(key=lambda leaf: -leaf.weight)
        return [leaf for leaf in self._leaves[:k] if leaf.weight >= least]

    def advance(self, grown: list[Leaf]) -> None:
        for leaf in grown:
            self._leaves.remove(leaf)
            self._visit(leaf.parent.children[leaf.token], leaf.text, leaf.probability)

    def answer(self, is_final: bool) -> Answer:
        stems: dict[str, float] = defaultdict(float)
        for leaf in self._leaves:
            stems[leaf.text] += leaf.weight
        mass = self._mass()

        def shares(texts: dict[str, float]) -> dict[str, float]:
            best = sorted(texts, key=lambda text: -texts[text])[:_REPORTED]
            return {text[self._start :]: texts[text] / mass for text in best}

        return Answer(shares(self._words), shares(stems), mass, is_final)

    def _mass(self) -> float:
        listed = sum(self._words.values()) + sum(leaf.weight for leaf in self._leaves)
        return max(listed + self._unlisted, 1e-30)

    def _visit(self, node: Node, text: str, probability: float) -> None:
        pieces = self._pieces
        rest = self._folded[len(text) :]
        if rest or not text:
            start, end = pieces.starting_with(rest)
        else:
            start, end = pieces.inside_word()
            ends, joins = (pieces.closes @ node.following[: pieces.token_count]).tolist()
            # An apostrophe that nothing follows was a closing quote.
            self._words[text.rstrip("'")] += probability * ends
            self._unlisted += probability * joins
        short = pieces.short_of(rest)
        numbers = np.r_[start:end, np.array(short, np.intp)]
        chances = node.following[pieces.tokens[numbers]]
        if not text and (letter := self._typed[self._start :][:1]):
            chances[pieces.is_capital[numbers] != letter.isupper()] *= _OTHER_CASE
        covering = chances[: end - start]
        best = best_ids(covering, _LATER_PIECES if text else _FIRST_PIECES)
        self._unlisted += probability * max(0, float(covering.sum() - covering[best].sum()))
        for place in [*best.tolist(), *range(end - start, len(numbers))]:
            self._add(node, text, numbers.item(place), probability * chances.item(place))

    def _add(self, parent: Node, start: str, piece: int, probability: float) -> None:
        text, token = start + self._pieces.texts[piece], self._pieces.tokens.item(piece)
        later = slice(max(len(start), self._start + 1), min(len(text), len(self._typed)))
        if text[later] != self._typed[later]:
            probability *= _OTHER_CASE
        if child := parent.children.get(token):
            self._visit(child, text, probability)
        else:
            weight = probability * _NEXT_LETTER ** max(0, len(self._folded) - len(text))
            self._leaves.append(Leaf(weight, probability, text, parent, token))
