"""The documents that are open together, and what each lends to the others."""

import numpy as np

from forewrite_models.arrays import Ints
from forewrite_models.documents.cursor import tokens_near_focus
from forewrite_models.documents.document import Document
from forewrite_models.documents.lexicon import Lexicon

_LENT_CHARACTERS = 12_000  # on each side of where another document was last edited
_LENT_TOKENS = 6_000  # from all of them, the most recent first
_DEAD_TOKENS_KEPT = 20_000


class OpenDocuments:
    def __init__(self) -> None:
        self.lexicon = Lexicon()
        self._is_shared: dict[Document, bool] = {}  # the most recently used comes last
        self._lent_from: list[tuple[Document, int]] | None = None
        self._lent: tuple[Ints, Ints] = (np.zeros(0, np.intp), np.zeros(0, np.int32))

    def open(self, document: Document, shared: bool) -> None:
        if document.lexicon is not self.lexicon:
            document.use(self.lexicon)
        self._is_shared[document] = shared

    def close(self, document: Document) -> None:
        self._is_shared.pop(document, None)
        self._lent_from = None

    def touch(self, document: Document) -> None:
        """Makes a document the most recent; one that was never opened is shared with none."""
        self.open(document, self._is_shared.pop(document, False))

    def edits_elsewhere(self, document: Document) -> list[tuple[Document, int]]:
        """Changes whenever text that is lent to this document does."""
        return [(other, other.edits) for other in self._lenders(document)]

    def lent_to(self, document: Document) -> tuple[Ints, Ints]:
        """The other shared documents' nearest tokens, and their counts by lexicon id."""
        lenders = self._lenders(document)
        if self._lent_from != [(other, other.revision) for other in lenders]:
            tokens: Ints = np.zeros(0, np.intp)
            for other in lenders:
                if len(tokens) < _LENT_TOKENS:
                    tokens = np.append(tokens, tokens_near_focus(other, _LENT_CHARACTERS))
            self._lent = tokens[:_LENT_TOKENS], self._total_counts(lenders)
            self._lent_from = [(other, other.revision) for other in lenders]
        return self._lent

    def catch_up(self) -> bool:
        return any(document.catch_up() for document in reversed(self._is_shared))

    def drop_dead_tokens(self) -> bool:
        """Starts afresh once half-typed and deleted words fill the lexicon. True if it did."""
        if len(self.lexicon) < _DEAD_TOKENS_KEPT:
            return False
        live = np.count_nonzero(self._total_counts(list(self._is_shared)))
        if len(self.lexicon) < _DEAD_TOKENS_KEPT + 2 * live:
            return False
        self.lexicon = Lexicon()
        self._lent_from = None
        for document in self._is_shared:
            document.use(self.lexicon)
        return True

    def _lenders(self, document: Document) -> list[Document]:
        recent_first = reversed(self._is_shared.items())
        return [other for other, shared in recent_first if shared and other is not document]

    def _total_counts(self, documents: list[Document]) -> Ints:
        return sum((other.counts for other in documents), np.zeros(len(self.lexicon), np.int32))
