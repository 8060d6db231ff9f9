"""Gives the tokeniser's results for a whole block, while calling it as seldom as can be.

Text is cut at white space, and each distinct piece is looked at once. Most pieces are a word
between quotes and stops. Those are cut in three, and the commonest kinds of word, such as
plain ones, compounds and numbers, get their tokens from array operations.
"""

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forewrite_builder.tasks.arrow_strings import Strings, cut_after
from forewrite_models.arrays import Bools, Ints
from forewrite_models.text import tokens
from forewrite_models.text.conventions import ABBREVIATIONS, ELISIONS

_OPENING = "\"'“‘„«([*_`"
_CLOSING = "\"'”’»)]*_`.,;:!? \n"
# Letters and digits that read the same with those marks around them as without.
_SEPARABLE = r"^[\pL\pN]+([-'’_—/][\pL\pN]+)*$"
_ABBREVIATION = rf"(^|[^A-Za-z])(\p{{Lu}}|{'|'.join(sorted(ABBREVIATIONS))})$"
_ELISION = rf"(^|[^A-Za-z])(?i:{'|'.join(sorted(ELISIONS))})$"
_WORD = "(?:[A-Za-z][a-z]{0,20}(?:'[dlmrstv][a-z]{0,8})?|[A-Z]{2,20})"
_PLAIN = rf"^(?:{_WORD}|[A-Za-z][a-z]{{0,15}}[A-Z][a-z]{{1,15}}|[A-Z]{{2,9}}[a-z]{{1,15}})$"
# Parts that are not plain, but whose tokens follow from their shape: that, and a rewriting.
_SHAPES = [
    (rf"^{_WORD}(?:[-—]{_WORD}){{1,5}}$", [("-", " - "), ("—", " -- ")]),
    (r"^[A-Za-z][a-z]{0,20}’[dlmrstv][a-z]{0,8}$", [("’", "'")]),
    (r"^(?:[0-9]{1,20}|\$?[0-9]{1,3}(?:[.,][0-9]{1,3})?%? )$", [("^.+$", "<num>")]),
    (r"^(?:[A-Za-z]{1,20}(?:[_/][A-Za-z]{1,20}){1,8}|#[A-Za-z]{1,40} )$", [("^.+$", "<code>")]),
    (r"^`?[A-Za-z]{1,20}(?:_[A-Za-z]{1,20}){1,8}\(\)`? $", [("^.+$", "<code> ( )")]),
    (r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$", [("^.+$", "<date>")]),
    (r"^[0-9]{1,9}-[0-9]{1,3}$", [("^.+$", "<num> - <num>")]),
    (r"^[0-9]{1,9}(?:st|nd|rd|th|s)$", [("^.+$", "<num>")]),
]
_MARKERS = {
    "".join(marked): marked
    for marker in (*tokens.PLACEHOLDERS, tokens.UNKNOWN)
    for marked in ((marker,), (marker, "-"))
}


def split_chunks(text: bytes) -> pa.DictionaryArray:
    """Lines cut after each space and line feed, with each distinct piece held once."""
    data = np.frombuffer(text, np.uint8)
    return cut_after(text, (data == ord(" ")) | (data == ord("\n"))).dictionary_encode()


def tokens_of_chunk(chunk: str) -> tuple[str, ...]:
    """As the tokeniser, but `<unk>` and placeholders, as `clean` writes them, read as such."""
    return _MARKERS.get(chunk) or tokens.chunk_tokens(chunk)


def tokens_of_pieces(pieces: Strings) -> pa.ListArray:
    """Each piece's tokens, dictionary-encoded. A line feed gives BOUNDARY."""
    parts = _in_three(pieces).dictionary_encode()
    by_part, distinct = _tokens_of_parts(parts.dictionary)
    by_part = by_part.take(parts.indices)
    values = pa.DictionaryArray.from_arrays(by_part.values, distinct)
    return pa.ListArray.from_arrays(np.asarray(by_part.offsets)[::3], values)


def _tokens_of_parts(parts: Strings) -> tuple[pa.ListArray, Strings]:
    """Each part's tokens, as indexes into the distinct ones."""
    is_plain = _matches(parts, _PLAIN)
    plain, left = parts.filter(is_plain), np.flatnonzero(~is_plain)
    lists = [pa.ListArray.from_arrays(np.arange(len(plain) + 1), plain)]
    places = [np.flatnonzero(is_plain)]
    for shape, rewriting in _SHAPES:
        fits = _matches(parts.take(left), shape)
        spaced = parts.take(left[fits])
        for pattern, replacement in rewriting:
            spaced = pc.replace_substring_regex(spaced, pattern, replacement)
        lists.append(pc.split_pattern(spaced, " "))
        places.append(left[fits])
        left = left[~fits]
    scanned = map(_tokens_of_part, parts.take(left).to_pylist())
    joined = pa.concat_arrays([*lists, pa.array(scanned, lists[0].type, size=len(left))])
    rows = np.empty(len(parts), np.int32)
    rows[np.concatenate([*places, left])] = np.arange(len(parts))
    found = joined.values.dictionary_encode()
    return pa.ListArray.from_arrays(joined.offsets, found.indices).take(rows), found.dictionary


def _in_three(pieces: Strings) -> Strings:
    """Opening marks, word and closing marks of each piece; or nothing, the piece and nothing."""
    unopened = pc.utf8_ltrim(pieces, _OPENING)
    word = pc.utf8_rtrim(unopened, _CLOSING)
    edges = np.concatenate([[0], _sizes(pieces).cumsum()]).astype(np.int32)
    starts, ends = edges[:-1], edges[1:]
    word_starts = ends - _sizes(unopened)
    word_ends = word_starts + _sizes(word)
    text = pieces.buffers()[2]
    next_byte = np.frombuffer(text, np.uint8).take(word_ends, mode="clip")
    has_stop = next_byte == ord(".")
    has_quote = (next_byte == ord("'")) | (next_byte == "’".encode()[0])
    is_cut = _matches(word, _SEPARABLE) & (ends - starts <= tokens.MAX_CHUNK_LENGTH)
    is_cut[has_stop] &= ~_matches(word.filter(has_stop), _ABBREVIATION)
    is_cut[has_quote] &= ~_matches(word.filter(has_quote), _ELISION)
    offsets = np.empty(3 * len(pieces) + 1, np.int32)
    offsets[0::3] = edges
    offsets[1::3] = np.where(is_cut, word_starts, starts)
    offsets[2::3] = np.where(is_cut, word_ends, ends)
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), text)


@lru_cache(maxsize=1 << 15)
def _tokens_of_part(part: str) -> tuple[str, ...]:
    found: tuple[str, ...] = ()
    chunks = part.split()  # tabs and rarer spaces are still inside
    if len(chunks) == 1:
        found = tokens_of_chunk(chunks[0])
    elif chunks:
        found = tuple(token for chunk in chunks for token in tokens_of_chunk(chunk))
    return (*found, tokens.BOUNDARY) if part.endswith("\n") else found


def _matches(strings: Strings, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(strings, pattern))


def _sizes(strings: Strings) -> Ints:
    return np.asarray(pc.binary_length(strings))
