"""The documents that are open together, and what each lends to the others."""

from collections.abc import Iterable

import numpy as np

from forewrite_models.arrays import Ints
from forewrite_models.documents.document import Document
from forewrite_models.documents.lexicon import Lexicon
from forewrite_models.documents.loan import Loan, Terms

_LENT_CHARACTERS = 12_000  # on each side of where another document was last edited
_LENT_TOKENS = 6_000  # from all of them, the most recent first
_DEAD_TOKENS_KEPT = 20_000


class OpenDocuments:
    def __init__(self) -> None:
        self.lexicon = Lexicon()
        self._loans: dict[Document, Loan] = {}  # the most recently used comes last
        self._lent_from: list[tuple[Loan, int]] | None = None
        self._lent: tuple[Ints, Ints] = (np.zeros(0, np.intp), np.zeros(0, np.int32))

    def open(self, document: Document, shared: bool, terms: Terms | None = None) -> None:
        if document.lexicon is not self.lexicon:
            document.use(self.lexicon)
        self._loans[document] = Loan(document, shared, terms or Terms())

    def close(self, document: Document) -> None:
        self._loans.pop(document, None)
        self._lent_from = None

    def touch(self, document: Document) -> None:
        """Makes a document the most recent; one that was never opened is shared with none."""
        if loan := self._loans.pop(document, None):
            self._loans[document] = loan
        else:
            self.open(document, shared=False)

    def edits_elsewhere(self, document: Document) -> list[tuple[Document, int]]:
        """Changes whenever text that is lent to this document does."""
        return [(loan.document, loan.document.edits) for loan in self._loans_to(document)]

    def lent_to(self, document: Document) -> tuple[Ints, Ints]:
        """The other shared documents' nearest tokens, and their counts by lexicon id."""
        loans = self._loans_to(document)
        if self._lent_from != [(loan, loan.document.revision) for loan in loans]:
            tokens: Ints = np.zeros(0, np.intp)
            for loan in loans:
                if len(tokens) < _LENT_TOKENS:
                    tokens = np.append(tokens, loan.tokens_near_focus(_LENT_CHARACTERS))
            self._lent = tokens[:_LENT_TOKENS], self._total(loan.counts() for loan in loans)
            self._lent_from = [(loan, loan.document.revision) for loan in loans]
        return self._lent

    def catch_up(self) -> bool:
        if any(document.catch_up() for document in reversed(self._loans)):
            return True
        # Not the most recent, which changes at every key.
        return any(loan.catch_up() for loan in list(self._loans.values())[:-1])

    def drop_dead_tokens(self) -> bool:
        """Starts afresh once half-typed and deleted words fill the lexicon. True if it did."""
        if len(self.lexicon) < _DEAD_TOKENS_KEPT:
            return False
        live = np.count_nonzero(self._total(document.counts for document in self._loans))
        if len(self.lexicon) < _DEAD_TOKENS_KEPT + 2 * live:
            return False
        self.lexicon = Lexicon()
        self._lent_from = None
        for document in self._loans:
            document.use(self.lexicon)
        return True

    def _loans_to(self, document: Document) -> list[Loan]:
        borrower = self._loans.get(document) or Loan(document, False, Terms())
        return [loan for loan in reversed(self._loans.values()) if loan.goes_to(borrower)]

    def _total(self, counts: Iterable[Ints]) -> Ints:
        return sum(counts, np.zeros(len(self.lexicon), np.int32))
