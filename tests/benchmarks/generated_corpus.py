"""Generates any amount of text in which new words and n-grams keep appearing, as in real text.

Copies of a corpus would add no n-grams. Instead, walkers read the corpus and often jump to another
use of the word that they are on. Now and then one writes a random word, or a made-up one.
"""

import numpy as np
import pyarrow as pa

from forewrite_builder.encode.chunks import split_chunks
from forewrite_builder.tasks.arrow_strings import concatenated

JUMP = 0.3
RANDOM_WORD = 0.03
MADE_UP_WORD = 0.01
WALKERS, STEPS = 10_000, 500


def generate(files, words, path, seed=0):
    chance = np.random.default_rng(seed)
    chunks = split_chunks(b"".join(file.read_bytes() for file in files))
    corpus = np.asarray(chunks.indices)
    uses = np.bincount(corpus)
    first_use, places = np.cumsum(uses) - uses, np.argsort(corpus).astype(np.int32)
    with path.open("wb") as text:
        for written in range(0, words, WALKERS * STEPS):
            walkers = min(WALKERS, (words - written) // STEPS + 1)
            at = chance.integers(len(corpus), size=walkers)
            walks = np.empty((STEPS, walkers), np.int32)
            for step in range(STEPS):
                walks[step] = corpus[at]
                jumping = np.flatnonzero(chance.random(walkers) < JUMP)
                word = walks[step, jumping]
                at[jumping] = places[first_use[word] + chance.integers(uses[word])]
                at = (at + 1) % len(corpus)
            stream = walks.T.ravel()
            swapped = chance.integers(len(stream), size=int(RANDOM_WORD * len(stream)))
            stream[swapped] = corpus[chance.integers(len(corpus), size=len(swapped))]
            made_up = _made_up_words(chance, int(MADE_UP_WORD * len(stream)))
            swapped = chance.integers(len(stream), size=len(made_up))
            stream[swapped] = len(uses) + np.arange(len(made_up))
            text.write(concatenated(pa.concat_arrays([chunks.dictionary, made_up]).take(stream)))


def _made_up_words(chance, count):
    """From an endless Zipf distribution, so that the vocabulary grows by Heaps' law."""
    letters = str.maketrans("0123456789", "aeioklmnrt")
    ranks = (1000 * (1 + chance.pareto(0.5, count))).tolist()
    return pa.array([f"z{rank:.0f} ".translate(letters) for rank in ranks])
