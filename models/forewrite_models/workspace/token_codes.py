"""Writes each token as one character, so that a text is small to keep and quick to count."""

import sys
from collections.abc import Iterable

import numpy as np

from forewrite_models.arrays import Ints
from forewrite_models.text.tokens import BOUNDARY, UNKNOWN, chunk_tokens

_REMEMBERED_CHUNKS = 200_000


class TokenCodes(dict[str, str]):
    """From a chunk of prose to its tokens' codes. A code is the token's place in `written`."""

    def __init__(self, written: str = "") -> None:
        """From an earlier one's `written`, with spaces between, whose codes then still hold."""
        self.written = written.split() or [BOUNDARY, UNKNOWN]
        self._codes = {token: chr(place) for place, token in enumerate(self.written)}

    def __missing__(self, chunk: str) -> str:
        if len(self) >= _REMEMBERED_CHUNKS:
            self.clear()
        codes = self[chunk] = "".join(map(self._code, chunk_tokens(chunk)))
        return codes

    def of_prose(self, prose: str) -> bytes:
        return _packed(map(self.__getitem__, prose.split()))

    def of_tokens(self, tokens: str) -> bytes:
        return _packed(map(self._code, tokens.split()))

    def _code(self, token: str) -> str:
        if token not in self._codes:
            if len(self.written) > sys.maxunicode:
                return self._codes[UNKNOWN]
            self._codes[token] = chr(len(self.written))
            self.written.append(token)
        return self._codes[token]


def _packed(codes: Iterable[str]) -> bytes:
    return "".join(codes).encode("utf-8", "surrogatepass")


def stream_of(texts: Iterable[bytes]) -> Ints:
    """The places in `written` of all the texts' tokens, with a boundary around each text."""
    codes = b"\0".join([b"", *texts, b""]).decode("utf-8", "surrogatepass")
    return np.frombuffer(codes.encode("utf-32-le", "surrogatepass"), "<i4")
