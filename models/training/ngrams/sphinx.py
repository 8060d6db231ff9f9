"""Estimates n-gram counts from PocketSphinx's trigram model, which holds only probabilities.

The file is a bit-packed trie, read from an n-gram's last word back to its first. PocketSphinx
has an ARPA export, but it gives wrong values for this model.
"""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from forewrite_models.arrays import Floats, Ints

_MAGIC = b"Trie Language Model\x03"
_LOG_BASE = 1.0001
_QUANTUM_BITS = 16
_UNIGRAM = np.dtype([("probability", "<f4"), ("backoff", "<f4"), ("next", "<u4")])
_ROUNDS = 20


@dataclass(frozen=True)
class Order:
    """The n-grams of one length in a backoff model."""

    words: Ints  # [row, place]
    suffix: Ints  # the row, one order down, of the n-gram without its first word
    probability: Floats
    backoff: Floats


def read_trigram_model(path: Path) -> tuple[list[str], list[Order]]:
    data = path.read_bytes()
    if not data.startswith(_MAGIC):
        raise SystemExit(f"{path} is not a PocketSphinx trigram model")
    words, bigrams, trigrams, _ = struct.unpack_from("<4I", data, len(_MAGIC))
    offset = len(_MAGIC) + 16
    quanta = np.frombuffer(data, "<f4", 3 << _QUANTUM_BITS, offset).reshape(3, -1)
    offset += quanta.nbytes
    unigrams = np.frombuffer(data, _UNIGRAM, words + 1, offset)
    offset += unigrams.nbytes
    widths = [words.bit_length(), _QUANTUM_BITS, _QUANTUM_BITS, trigrams.bit_length()]
    (first, backoff, probability, following), offset = _bit_fields(data, offset, bigrams, widths)
    (earliest, last_probability), offset = _bit_fields(data, offset, trigrams, widths[:2])

    # The header may count more n-grams than the trie holds.
    ids = np.arange(words)
    last = np.repeat(ids, np.diff(unigrams["next"]))
    rest = np.repeat(np.arange(len(last)), np.diff(following[: len(last) + 1]))
    pairs = np.column_stack([first[: len(last)], last])
    triples = np.column_stack([earliest[: len(rest)], pairs[rest]])

    def linear(logs: Floats, rows: Ints) -> Floats:
        return np.power(_LOG_BASE, logs[: len(rows)].astype(np.float64))

    return data[offset + 4 :].decode().split("\0")[:words], [
        Order(
            ids[:, None], 0 * ids, *(linear(unigrams[f], ids) for f in ("probability", "backoff"))
        ),
        Order(pairs, last, linear(quanta[0][probability], last), linear(quanta[1][backoff], last)),
        Order(triples, rest, linear(quanta[2][last_probability], rest), np.ones(len(rest))),
    ]


def _bit_fields(data: bytes, offset: int, rows: int, widths: list[int]) -> tuple[list[Ints], int]:
    """Each field of a packed array, which has one closing row, and the offset after the array."""
    size = ((rows + 1) * sum(widths) + 7) // 8 + 8
    windows = np.ndarray((size - 3,), "<u4", data, offset, (1,))
    bit = np.arange(rows + 1) * sum(widths)
    fields = []
    for width in widths:
        fields.append((windows[bit >> 3] >> (bit & 7)) & ((1 << width) - 1))
        bit = bit + width
    return fields, offset + size


def frequencies(words: list[str], orders: Sequence[Order]) -> list[Floats]:
    """By order and n-gram: its share of an endless text drawn from the model.

    A backoff model's lower orders describe only what its higher ones leave over, so they are not
    frequencies. Each round here moves the text on by one word, until the shares settle.
    """
    unigrams, bigrams, trigrams = orders
    start, end = words.index("<s>"), words.index("</s>")
    before, after = bigrams.words.T
    context = _rows(bigrams.words, trigrams.words[:, :2], len(words))
    is_known = context >= 0
    backed_off = bigrams.backoff[context] * bigrams.probability[trigrams.suffix]

    word_share, pair_share = unigrams.probability.copy(), np.zeros(len(before))
    for _ in range(_ROUNDS):
        history = word_share.copy()
        history[start], history[end] = word_share[end], 0
        to_bigrams = history + np.bincount(after, pair_share * (bigrams.backoff - 1), len(words))
        to_unigrams = to_bigrams * unigrams.backoff
        beyond = pair_share[context] * is_known * (trigrams.probability - backed_off)
        pair_share = to_bigrams[before] * bigrams.probability
        pair_share += np.bincount(trigrams.suffix, beyond, len(before))
        unlisted = to_unigrams.sum() - np.bincount(after, to_unigrams[before], len(words))
        word_share = np.bincount(after, pair_share, len(words)) + unlisted * unigrams.probability
    return [word_share, pair_share, pair_share[context] * is_known * trigrams.probability]


def _rows(pairs: Ints, wanted: Ints, words: int) -> Ints:
    """The row of each wanted pair, or -1."""
    keys, sought = pairs @ [1, words], wanted @ [1, words]
    order = np.argsort(keys)
    rows = order.take(keys.searchsorted(sought, sorter=order), mode="clip")
    return np.where(keys[rows] == sought, rows, -1)
