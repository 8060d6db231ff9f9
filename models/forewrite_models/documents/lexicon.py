"""Numbers the tokens of the open documents, so that their text can be searched as arrays."""

from array import array
from bisect import bisect_left
from functools import lru_cache

import numpy as np

from forewrite_models.arrays import Ints
from forewrite_models.text.tokens import AFTER_EVERY_LETTER, BOUNDARY, chunk_tokens, fold, is_word
from forewrite_models.text.variety import variety_of

BOUNDARY_ID = 0
ABSENT_ID = 1  # stands for every token, and every stem, that no document holds
STEM_LENGTHS = (4, 6)

_REMEMBERED_CHUNKS = 1 << 15


class Lexicon:
    """Each written token has an id, and so has its folded form."""

    def __init__(self) -> None:
        self.tokens: list[str] = []
        self.ids: dict[str, int] = {}
        self.stem_ids: dict[str, int] = {}
        self.spellings: dict[int, list[int]] = {}  # a folded word's forms with capitals
        self.initials: set[str] = set()  # the folded words' first letters
        # Rows by id; the columns grow ahead of need.
        self._columns = np.zeros((2 + len(STEM_LENGTHS), 256), np.intp)
        self._sorted_words: list[str] = []
        self._sorted_ids = array("i")
        self._chunks: dict[str, bytes] = {}
        self.intern(BOUNDARY)
        self.intern("")

    def __len__(self) -> int:
        return len(self.tokens)

    @property
    def folded(self) -> Ints:
        """By id: the id of its folded form."""
        return self._columns[0, : len(self)]

    @property
    def variety(self) -> Ints:
        return self._columns[1, : len(self)]

    @property
    def stems(self) -> Ints:
        """By stem length and id: the id of the first word that had the same stem."""
        return self._columns[2:, : len(self)]

    def encode(self, text: str) -> bytes:
        """The ids of a text's tokens, as packed int32."""
        known = self._chunks.get
        return b"".join([known(chunk) or self._encode_chunk(chunk) for chunk in text.split()])

    def written_tokens(self, ids: Ints) -> list[str]:
        return list(map(self.tokens.__getitem__, ids.tolist()))

    def folded_tokens(self, ids: Ints) -> list[str]:
        return self.written_tokens(self.folded[ids])

    def with_prefix(self, prefix: str) -> Ints:
        """The ids of the folded words that start with a folded prefix."""
        start = bisect_left(self._sorted_words, prefix)
        end = bisect_left(self._sorted_words, prefix + AFTER_EVERY_LETTER, start)
        return np.array(self._sorted_ids[start:end], np.intp)

    def intern(self, token: str) -> int:
        if (known := self.ids.get(token)) is not None:
            return known
        word = fold(token)
        folded_id = self.intern(word) if word != token else None
        new_id = self.ids[token] = len(self.tokens)
        self.tokens.append(token)
        if new_id == self._columns.shape[1]:
            self._columns = np.hstack([self._columns, self._columns])
        if folded_id is not None:
            self._columns[:, new_id] = self._columns[:, folded_id]
            self.spellings.setdefault(folded_id, []).append(new_id)
        elif is_word(word):
            stems = [self.stem_ids.setdefault(stem, new_id) for stem in stems_of(word)]
            self._columns[:, new_id] = [new_id, variety_of(word), *stems]
            self.initials.add(word[0])
            place = bisect_left(self._sorted_words, word)
            self._sorted_words.insert(place, word)
            self._sorted_ids.insert(place, new_id)
        else:
            self._columns[:, new_id] = [new_id, 0, *[BOUNDARY_ID] * len(STEM_LENGTHS)]
        return new_id

    def _encode_chunk(self, chunk: str) -> bytes:
        if len(self._chunks) >= _REMEMBERED_CHUNKS:
            self._chunks.clear()
        encoded = self._chunks[chunk] = array("i", map(self.intern, chunk_tokens(chunk))).tobytes()
        return encoded


@lru_cache(1 << 13)
def stems_of(word: str) -> tuple[str, str]:
    """Leading letters, which related words share in most languages; a space tells them apart."""
    return word[: STEM_LENGTHS[0]], word[: STEM_LENGTHS[1]] + " "
