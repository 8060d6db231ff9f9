"""What one open document lends to the others: all but the lines that must stay in it."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from forewrite_models.arrays import Ints
from forewrite_models.discovery.secret_passages import secret_lines
from forewrite_models.documents.cursor import without_empty_sentences
from forewrite_models.documents.document import Document
from forewrite_models.documents.lexicon import BOUNDARY_ID

_GAP = np.int32(BOUNDARY_ID).tobytes()


@dataclass
class Terms:
    """The owner keeps `held_back` in step with the document's edits."""

    circle: Hashable = None  # if set, it lends only to documents of the same circle
    held_back: bytearray = field(default_factory=bytearray)  # by line: 1 if it is never lent


class Loan:
    def __init__(self, document: Document, shared: bool, terms: Terms) -> None:
        self.document = document
        self.shared = shared
        self.terms = terms
        self._judged_at: int | None = None
        self._kept: list[int] = []

    def goes_to(self, borrower: "Loan") -> bool:
        is_in_circle = self.terms.circle in (None, borrower.terms.circle)
        return self.shared and is_in_circle and borrower is not self

    def catch_up(self) -> bool:
        """Looks for secrets, if the text has changed. True if it did."""
        if not self.shared or self._judged_at == self.document.edits:
            return False
        held_back = np.frombuffer(bytes(self.terms.held_back), bool).nonzero()[0].tolist()
        self._kept = sorted(secret_lines(self.document.lines).union(held_back))
        self._judged_at = self.document.edits
        return True

    def tokens_near_focus(self, characters: int) -> Ints:
        self.catch_up()
        document = self.document
        document.tokens_around(document.focus, characters, characters)
        first, last = (document.reach(document.focus, way * characters) for way in (-1, 1))
        lines = list(document.line_tokens[first : last + 1])
        for line in self._kept:
            if first <= line <= last:
                lines[line - first] = _GAP
        return without_empty_sentences(b"".join(lines))

    def counts(self) -> Ints:
        """As the document's, by lexicon id."""
        self.catch_up()
        if not self._kept:
            return self.document.counts
        counts = self.document.counts.copy()
        tokens = self.document.line_tokens
        self.document.add_to(counts, b"".join([tokens[line] for line in self._kept]), -1)
        return counts
