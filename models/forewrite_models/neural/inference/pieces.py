"""The network's tokens, seen as pieces of words."""

from bisect import bisect_left, bisect_right
from pathlib import Path

import numpy as np
import regex
import tokenizers
from numpy.dtypes import StringDType

from forewrite_models.errors import ForewriteError
from forewrite_models.text.tokens import AFTER_EVERY_LETTER, FIRST_WORD, fold, normalise

_PIECE = regex.compile(r"(?: (?=\p{L}))?[\p{L}\p{M}]*+(?:'[\p{L}\p{M}]*+)?")
# After one of these (the last is part of a character), what came before was no word.
_JOINS = regex.compile(r"[\p{L}\p{M}\p{N}_\ufffd]")
_PROBE = "x"


class Pieces:
    """Pieces are numbered in folded order, so that those with a given start are a range."""

    def __init__(self, path: Path) -> None:
        tokenizers.set_max_threads(1)
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(path)).compile()
        except Exception as error:  # the library raises nothing narrower
            raise ForewriteError(f"cannot read the tokeniser ({error})") from error
        if self._tokenizer.decode(self._encode(f"a {_PROBE}")[-1:]) != f" {_PROBE}":
            raise ForewriteError("only a model with a byte-level tokeniser can be used")
        self.token_count: int = self._tokenizer.get_vocab_size()
        # Arrays throughout: as Python objects, these would leave 30 MB behind.
        texts = np.empty(self.token_count, StringDType())
        folded = np.empty_like(texts)
        joins, is_capital = np.zeros((2, self.token_count), np.bool_)
        for token in range(self.token_count):
            text = self._tokenizer.decode([token])
            joins[token] = bool(_JOINS.match(text))
            if text and _PIECE.fullmatch(piece := normalise(text)):
                texts[token], folded[token] = piece, fold(piece)
                is_capital[token] = piece.lstrip()[0].isupper()
        order = np.argsort(folded, kind="stable")
        self.tokens = order[folded[order] != ""]
        self._folded, self.texts = folded[self.tokens], texts[self.tokens]
        self.is_capital = is_capital[self.tokens]
        # By token, not by piece: 1 if it ends the word before it, and 1 if it makes code of that.
        self.closes = np.array([~joins, joins], np.float32)
        self.closes[:, self.tokens[slice(*self.inside_word())]] = 0

    def before_word(self, text: str) -> tuple[list[int], str]:
        """The tokens of a text that a word follows, and the space that belongs to the word."""
        *tokens, last = self._encode(text + _PROBE)
        piece = self._tokenizer.decode([last])
        if piece.lstrip(" ") == _PROBE:
            return tokens, piece.removesuffix(_PROBE)
        return self._encode(text), ""

    def starting_with(self, folded: str) -> tuple[int, int]:
        start = bisect_left(self._folded, folded or FIRST_WORD)
        return start, bisect_left(self._folded, folded + AFTER_EVERY_LETTER)

    def inside_word(self) -> tuple[int, int]:
        return bisect_left(self._folded, "'"), len(self._folded)

    def short_of(self, folded: str) -> list[int]:
        """The pieces that the text starts with, and goes on from."""
        starts = (folded[:length] for length in range(1, len(folded)))
        return [
            piece
            for start in starts
            for piece in range(bisect_left(self._folded, start), bisect_right(self._folded, start))
        ]

    def _encode(self, text: str) -> list[int]:
        text = text.encode(errors="replace").decode()  # LSP allows lone surrogates
        encoding = self._tokenizer.encode(
            text, add_special_tokens=False, encode_special_tokens=True, truncation=None
        )
        return list(encoding.ids)
