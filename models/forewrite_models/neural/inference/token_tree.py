"""What the network has read: a trunk of context, with branches for the words that may follow.

A token attends only to its own ancestors, so nothing else in the cache can affect it. When the
writer types a word that was a branch, it joins the trunk without being read again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from forewrite_models.arrays import Floats
from forewrite_models.neural.inference.network import Network
from forewrite_models.neural.manifest import CAPACITY

MAX_BRANCH_TOKENS = 128
MAX_CONTEXT_TOKENS = CAPACITY - MAX_BRANCH_TOKENS
_TOKENS_A_PASS = 24  # stale work is dropped only between passes


@dataclass(eq=False)
class Node:
    slots: list[int]  # in the cache: of its ancestors off the trunk, then its own
    following: Floats  # by token
    children: dict[int, "Node"] = field(default_factory=dict)

    def descendants(self) -> Iterator["Node"]:
        for child in self.children.values():
            yield child
            yield from child.descendants()


class TokenTree:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._trunk: list[int] = []
        self._root: Node | None = None  # the trunk's last token, if what follows it is known
        self._branch_tokens = 0

    @property
    def room(self) -> int:
        return MAX_BRANCH_TOKENS - self._branch_tokens

    def read(self, context: Sequence[int], room: int) -> Iterator[None]:
        """Makes the context the trunk, with room for branches. Pauses before each pass."""
        self._keep_common(context)
        if self.room < room:
            self.root.children.clear()
            self._branch_tokens = 0
        while tokens := context[len(self._trunk) :][:_TOKENS_A_PASS]:
            yield
            start = len(self._trunk)
            sees = np.tri(len(tokens), start + len(tokens), start, np.bool_)
            [following] = self._network.run(tokens, sees, [len(tokens) - 1])
            self._trunk += tokens
            self._root, self._branch_tokens = Node([], following), 0

    @property
    def root(self) -> Node:
        assert self._root, "the context has not been read"
        return self._root

    def grow(self, shoots: Sequence[tuple[Node, int]]) -> None:
        """Gives each node a child for a token, in one pass."""
        start = len(self._trunk) + self._branch_tokens
        paths = [[*parent.slots, start + i] for i, (parent, _) in enumerate(shoots)]
        sees = np.zeros((len(shoots), start + len(shoots)), np.bool_)
        sees[:, : len(self._trunk)] = True
        for row, path in zip(sees, paths, strict=True):
            row[path] = True
        rows = self._network.run([token for _, token in shoots], sees, range(len(shoots)))
        for (parent, token), path, following in zip(shoots, paths, rows, strict=True):
            parent.children[token] = Node(path, following)
        self._branch_tokens += len(shoots)

    def _keep_common(self, context: Sequence[int]) -> None:
        common = common_length(self._trunk, context)
        if common < len(self._trunk) or not self._root:
            # The last token is read again, as what follows it is no longer known.
            del self._trunk[min(common, len(context) - 1) :]
            self._root, self._branch_tokens = None, 0
            return
        node = self._root
        for token in context[common:]:
            if token not in node.children:
                break
            node = node.children[token]
        if node is not self._root:
            self._graft(node, context)

    def _graft(self, root: Node, context: Sequence[int]) -> None:
        """Adds a branch to the trunk, and drops its rivals."""
        start, depth = len(self._trunk), len(root.slots)
        branches = list(root.descendants())
        kept = [*root.slots, *(node.slots[-1] for node in branches)]
        self._network.move(kept, start)
        moved = {slot: start + place for place, slot in enumerate(kept)}
        for node in root, *branches:
            node.slots = [moved[slot] for slot in node.slots[depth:]]
        self._trunk += context[start : start + depth]
        self._root, self._branch_tokens = root, len(branches)


def common_length(first: Sequence[int], second: Sequence[int]) -> int:
    differences = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
