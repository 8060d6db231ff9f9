"""Turns a block of text into cleaned tokens, as numbers.

Python sees each distinct token once; arrays do the rest.
"""

from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forewrite_builder.clean.word_filter import WordFilter, load_filter
from forewrite_builder.encode.chunks import split_chunks, tokens_of_pieces
from forewrite_builder.read.blocks import TextBlock
from forewrite_builder.tasks.array_files import ArrayFile, save_arrays, string_arrays
from forewrite_builder.tasks.arrow_strings import Strings, folded, hashes, lengths, split_lines
from forewrite_models.arrays import Ints
from forewrite_models.text.tokens import BOUNDARY, FIRST_WORD

# A block's forms are grouped by a hash of the word, so that a vocabulary can be made in parts.
BUCKETS = 4096
# One pair of neighbours in this many is set aside for planning the shards.
PAIR_SAMPLING = 256


@dataclass
class Tally:
    """Figures that add up over blocks."""

    lines: int = 0
    characters: int = 0
    words: int = 0  # as written, before any is removed
    tokens: int = 0  # after cleaning, with punctuation and sentence ends
    secrets: int = 0  # passages left out
    changed: Counter[str] = field(default_factory=Counter)  # tokens, by cleaning step

    def add(self, other: "Tally") -> None:
        self.lines += other.lines
        self.characters += other.characters
        self.words += other.words
        self.tokens += other.tokens
        self.secrets += other.secrets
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


def encode(output: Path, block: TextBlock, stored_filter: Path) -> None:
    """Task: a block's stream of tokens, its written forms, and how often each is used."""
    text, secrets = block.read()
    line_lengths = lengths(split_lines(text))
    tally = Tally(lines=len(line_lengths), characters=int(line_lengths.sum()), secrets=secrets)
    chunks, forms, by_chunk = _cleaned_chunks(text, load_filter(stored_filter), tally)
    words = folded(forms)
    order, bucket_starts = _in_buckets(words)
    renumbered = np.argsort(order).astype(np.min_scalar_type(len(forms)))
    boundary = renumbered[forms.index(BOUNDARY).as_py()]
    stream = _stream(chunks, by_chunk, renumbered, boundary)
    tally.tokens = len(stream) - 1
    uses = np.bincount(stream[1:], minlength=len(forms))
    first_uses = np.bincount(stream[1:][stream[:-1] == boundary], minlength=len(forms))
    save_arrays(
        output,
        asdict(tally) | {"changed": tally.changed},
        stream=stream,
        pairs=_sample_of_pairs(stream),
        line_lengths=line_lengths,
        bucket_starts=bucket_starts,
        uses=uses,
        inner_uses=uses - first_uses,
        **string_arrays("forms", forms.take(order)),
        **string_arrays("words", words.take(order)),
    )


def _cleaned_chunks(
    text: bytes, word_filter: WordFilter, tally: Tally
) -> tuple[Ints, Strings, pa.ListArray]:
    """The text as numbered chunks, the forms left after cleaning, and each chunk's forms."""
    text, expanded = word_filter.prepare(text)
    chunks = split_chunks(text or b"\n")
    chunk_ids = np.asarray(chunks.indices)
    written = tokens_of_pieces(chunks.dictionary)
    tokens = written.values
    uses = np.bincount(tokens.indices, np.repeat(np.bincount(chunk_ids), np.diff(written.offsets)))
    replaced = _replacements(tokens.dictionary, uses, word_filter, tally)
    if expanded:
        tally.words -= expanded
        tally.changed["contractions"] += expanded
    forms = replaced.values.dictionary_encode()
    by_token = pa.ListArray.from_arrays(replaced.offsets, forms.indices).take(tokens.indices)
    by_chunk = pa.ListArray.from_arrays(by_token.offsets.take(written.offsets), by_token.values)
    return chunk_ids, forms.dictionary, by_chunk


def _replacements(
    tokens: Strings, uses: Ints, word_filter: WordFilter, tally: Tally
) -> pa.ListArray:
    """For each distinct token, those that take its place. Most stand for themselves."""
    words = folded(tokens)
    tally.words = int(uses[np.asarray(pc.greater_equal(words, FIRST_WORD))].sum())
    touched = np.flatnonzero(word_filter.may_change(words))
    changed = []
    for token, count in zip(tokens.take(touched).to_pylist(), uses[touched], strict=True):
        replacement, step = word_filter.apply(token)
        changed.append(replacement)
        if step:
            tally.changed[step] += int(count)
    rows = np.arange(len(words))
    rows[touched] = len(words) + np.arange(len(touched))
    unchanged = pa.ListArray.from_arrays(np.arange(len(words) + 1), tokens)
    return pa.concat_arrays([unchanged, pa.array(changed, unchanged.type)]).take(rows)


def _in_buckets(words: Strings) -> tuple[Ints, Ints]:
    """The order that groups the forms by bucket, and where each bucket then starts."""
    buckets = hashes(words) % BUCKETS
    order = np.argsort(buckets.astype(np.uint16), kind="stable")
    return order, np.searchsorted(buckets[order], np.arange(BUCKETS + 1))


def _stream(chunks: Ints, by_chunk: pa.ListArray, form_ids: Ints, boundary: int) -> Ints:
    """The chunks' forms in the text's order, with a boundary first and never two together."""
    by_chunk = pa.ListArray.from_arrays(by_chunk.offsets, form_ids[np.asarray(by_chunk.values)])
    stream = np.concatenate([[boundary], np.asarray(by_chunk.take(chunks).flatten())])
    is_inner = stream != boundary
    return np.compress(np.concatenate([[True], is_inner[1:] | is_inner[:-1]]), stream)


def _sample_of_pairs(stream: Ints) -> Ints:
    """[pair, token or the one before]. At random, as a stride could fall in step with repeats."""
    sampled = np.random.default_rng(0).integers(len(stream), size=len(stream) // PAIR_SAMPLING)
    return np.stack([stream[sampled], stream[sampled - 1]], axis=1)
