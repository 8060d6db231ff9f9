"""Turns a block of text into cleaned tokens, as numbers.

Python sees each distinct chunk and each distinct written form once; arrays do the rest.
"""

import zlib
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa

from forewrite_builder.array_files import ArrayFile, save_arrays, string_arrays
from forewrite_builder.blocks import Block
from forewrite_builder.cleaning import WordRules, load_rules
from forewrite_builder.strings import cut_after, lengths, split_lines
from forewrite_models.arrays import Ints
from forewrite_models.tokens import BOUNDARY, PLACEHOLDERS, UNKNOWN, chunk_tokens, fold, is_word

# A block's forms are grouped by a hash of the word, so that a vocabulary can be made in parts.
BUCKETS = 4096
# One pair of neighbours in this many is set aside for planning the shards.
PAIR_SAMPLING = 256
_MARKERS = {
    "".join(tokens): tokens
    for marker in (*PLACEHOLDERS, UNKNOWN)
    for tokens in ((marker,), (marker, "-"))
}


@dataclass
class Tally:
    """Figures that add up over blocks."""

    lines: int = 0
    characters: int = 0
    words: int = 0  # as written, before any is removed
    tokens: int = 0  # after cleaning, with punctuation and sentence ends
    changed: Counter[str] = field(default_factory=Counter)  # tokens, by cleaning step

    def add(self, other: "Tally") -> None:
        self.lines += other.lines
        self.characters += other.characters
        self.words += other.words
        self.tokens += other.tokens
        self.changed.update(other.changed)


class EncodedBlock(ArrayFile):
    """What `encode` wrote."""

    def tally(self) -> Tally:
        return Tally(**self.facts | {"changed": Counter(self.facts["changed"])})

    def forms(self) -> list[str]:
        """The distinct tokens, as written."""
        return list(self.strings("forms").to_pylist())

    def stream(self) -> Ints:
        """Indexes into `forms`, with one BOUNDARY before, between and after the sentences."""
        return self.read("stream")

    def line_lengths(self) -> Ints:
        """In characters, for each line that is not blank."""
        return self.read("line_lengths")


def encode(output: Path, block: Block, rules: Path) -> None:
    """Task: a block's stream of tokens, its written forms, and how often each is used."""
    text = block.lines()
    line_lengths = lengths(split_lines(text))
    tally = Tally(lines=len(line_lengths), characters=int(line_lengths.sum()))
    chunks = split_chunks(text)
    chunk_ids = np.asarray(chunks.indices)
    written = pa.array(_tokens_of_chunks(chunks.dictionary.to_pylist()), pa.list_(pa.string()))
    forms, by_chunk = _cleaned(written, np.bincount(chunk_ids), load_rules(rules), tally)

    words = [fold(form) for form in forms]
    buckets = np.array([zlib.crc32(word.encode()) for word in words]) % BUCKETS
    order = np.argsort(buckets.astype(np.uint16), kind="stable")
    renumbered = np.argsort(order).astype(np.min_scalar_type(len(forms)))
    by_chunk = pa.ListArray.from_arrays(by_chunk.offsets, renumbered[np.asarray(by_chunk.values)])
    boundary = renumbered[forms.index(BOUNDARY)]
    stream = np.concatenate([[boundary], np.asarray(by_chunk.take(chunks.indices).flatten())])
    is_inner = stream != boundary
    stream = np.compress(np.concatenate([[True], is_inner[1:] | is_inner[:-1]]), stream)

    tally.tokens = len(stream) - 1
    uses = np.bincount(stream[1:], minlength=len(forms))
    first_uses = np.bincount(stream[1:][stream[:-1] == boundary], minlength=len(forms))
    # At random, because a fixed stride could fall in step with text that repeats.
    sampled = np.random.default_rng(0).integers(len(stream), size=len(stream) // PAIR_SAMPLING)
    save_arrays(
        output,
        asdict(tally) | {"changed": tally.changed},
        stream=stream,
        pairs=np.stack([stream[sampled], stream[sampled - 1]]),
        line_lengths=line_lengths,
        bucket_starts=np.searchsorted(buckets[order], np.arange(BUCKETS + 1)),
        uses=uses,
        inner_uses=uses - first_uses,
        **string_arrays("forms", pa.array(forms).take(order)),
        **string_arrays("words", pa.array(words).take(order)),
    )


def split_chunks(text: bytes) -> pa.DictionaryArray:
    """Lines cut after each space and line feed, with each distinct piece held once."""
    data = np.frombuffer(text, np.uint8)
    return cut_after(text, (data == ord(" ")) | (data == ord("\n"))).dictionary_encode()


def tokens_of_chunk(chunk: str) -> tuple[str, ...]:
    """As the tokeniser, but `<unk>` and placeholders, as `clean` writes them, read as such."""
    return _MARKERS.get(chunk) or chunk_tokens(chunk)


def _tokens_of_chunks(pieces: list[str]) -> list[tuple[str, ...]]:
    found = []
    for piece in pieces:
        chunks = piece.split()  # tabs and rarer spaces are still inside
        if len(chunks) == 1:
            tokens = tokens_of_chunk(chunks[0])
        else:
            tokens = tuple(token for chunk in chunks for token in tokens_of_chunk(chunk))
        found.append((*tokens, BOUNDARY) if piece[-1] == "\n" else tokens)
    return found


def _cleaned(
    written: pa.ListArray, chunk_uses: Ints, rules: WordRules, tally: Tally
) -> tuple[list[str], pa.ListArray]:
    """The forms left after cleaning, and each distinct chunk as a list of indexes into them."""
    tokens = written.values.dictionary_encode()
    uses = np.bincount(tokens.indices, np.repeat(chunk_uses, np.diff(written.offsets)))
    replacements = []
    for token, count in zip(tokens.dictionary.to_pylist(), uses.astype(int).tolist(), strict=True):
        replacement, step = rules.apply(token)
        replacements.append(replacement)
        if step:
            tally.changed[step] += count
        if is_word(token):
            tally.words += count
    replaced = pa.array([*replacements, (BOUNDARY,)], pa.list_(pa.string()))
    forms = replaced.values.dictionary_encode()
    by_token = pa.ListArray.from_arrays(replaced.offsets, forms.indices).take(tokens.indices)
    by_chunk = pa.ListArray.from_arrays(by_token.offsets.take(written.offsets), by_token.values)
    return forms.dictionary.to_pylist(), by_chunk
