"""Looks for the likeliest words, best first, with an answer ready after every pass."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from forewrite_models.neural.inference.frontier import Frontier
from forewrite_models.neural.inference.network import Network
from forewrite_models.neural.inference.pieces import Pieces
from forewrite_models.neural.inference.token_tree import (
    MAX_CONTEXT_TOKENS,
    TokenTree,
    common_length,
)
from forewrite_models.neural.manifest import TOKENIZER, verify
from forewrite_models.neural.messages import Answer, Question

# A pass costs about as much as six more tokens in it. So only a leaf with a good share of the
# probability is worth a pass, and lesser ones go along with it.
_WORTH_A_PASS, _WORTH_A_PLACE = 0.1, 0.03
_LEAVES_A_PASS = 4
_MAX_PASSES = 6
_MAX_LEAD_TOKENS = 48
# A context of too many tokens loses this many at a time, so that its start seldom moves.
_DROPPED_TOKENS = MAX_CONTEXT_TOKENS // 2


class Search:
    def __init__(self, folder: Path) -> None:
        manifest = verify(folder)
        self.name = manifest.name
        self._start_token = manifest.start_token
        self._pieces = Pieces(folder / TOKENIZER)
        self._before_word = lru_cache(maxsize=4)(self._pieces.before_word)
        # Last, so that its weights fill the memory that loading the tokeniser has freed.
        self._tree = TokenTree(Network(folder))

    def answers(self, question: Question) -> Iterator[Answer | None]:
        """Ever better answers, or None for none yet. A step makes one pass at most.

        It may be abandoned at any step, but not resumed once another has begun.
        """
        tree = self._tree
        context, lead, space = self._tokens(question)
        yield from tree.read(context, room=len(lead) + _MAX_PASSES * _LEAVES_A_PASS)
        node = tree.root
        for token in lead:
            if token not in node.children:
                yield None
                tree.grow([(node, token)])
            node = node.children[token]
        frontier = Frontier(self._pieces, node, space, question.typed)
        for _ in range(_MAX_PASSES):
            if not frontier.likeliest(1, _WORTH_A_PASS):
                break
            yield frontier.answer(is_final=False)
            leaves = frontier.likeliest(_LEAVES_A_PASS, _WORTH_A_PLACE)
            tree.grow([(leaf.parent, leaf.token) for leaf in leaves])
            frontier.advance(leaves)
        yield frontier.answer(is_final=True)

    def _tokens(self, question: Question) -> tuple[list[int], list[int], str]:
        """The context, the lead, and the space before the word."""
        tokens, space = self._before_word(question.context + question.lead)
        split = common_length(self._before_word(question.context)[0], tokens)
        split = max(split, len(tokens) - _MAX_LEAD_TOKENS)
        start = 0
        while split - start >= MAX_CONTEXT_TOKENS:
            start += _DROPPED_TOKENS
        return [self._start_token, *tokens[start:split]], tokens[split:], space
