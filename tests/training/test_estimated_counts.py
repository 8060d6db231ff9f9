"""Counts from a language model that holds only probabilities."""

import numpy as np
import pytest

from training.ngrams.estimated_counts import estimated_counts
from training.ngrams.sphinx import Order, frequencies
from training.vocabulary.choosing import ChosenWord


def test_estimated_frequencies_are_those_of_text_drawn_from_the_model():
    words = ["<s>", "</s>", "a", "b"]
    unigram = np.array([0, 0.3, 0.3, 0.4])
    bigrams = {(0, 2): 0.9, (2, 3): 0.7, (2, 2): 0.1}
    bigram_backoff = np.array([0.1 / 0.7, 1, 0.2 / 0.3, 1])
    trigram_backoff = [0.5 / 0.9, 1, 1]  # after `<s> a`, where `a` has 0.5
    orders = [
        Order(np.arange(4)[:, None], np.zeros(4, int), unigram, bigram_backoff),
        Order(*map(np.array, ([*bigrams], [2, 3, 2], [*bigrams.values()], trigram_backoff))),
        Order(*map(np.array, ([[0, 2, 2]], [2], [0.5], [1]))),
    ]

    def probability(history, word):
        lower = bigrams.get((history[-1], word), bigram_backoff[history[-1]] * unigram[word])
        if history[-2:] != (0, 2):
            return lower
        return 0.5 if word == 2 else trigram_backoff[0] * lower

    random, history, drawn = np.random.default_rng(0), (0,), []
    for _ in range(10_000):
        word = random.choice(4, p=[probability(history, word) for word in range(4)])
        drawn.append((*history, word))
        history = (0,) if word == 1 else (history[-1], word)

    for order, shares in zip(orders, frequencies(words, orders), strict=True):
        ends = [ngram[-order.words.shape[1] :] for ngram in drawn]
        sampled = [ends.count(tuple(ngram)) / len(drawn) for ngram in order.words]
        assert shares == pytest.approx(sampled, abs=0.012)


def test_no_estimated_ngram_names_a_person():
    written = ["<s>", "</s>", "mr", "the", "bush"]
    pairs = np.array([[0, 2], [0, 3], [2, 4], [3, 4]])
    orders = [
        Order(np.arange(5)[:, None], np.zeros(5, int), np.array([0, *[0.25] * 4]), np.ones(5)),
        Order(pairs, pairs[:, 1], np.full(4, 0.25), np.ones(4)),
        Order(np.array([[0, 2, 4]]), np.array([2]), np.array([0.25]), np.ones(1)),
    ]
    counts = estimated_counts(
        written, orders, {word: ChosenWord(word, 0, 0) for word in written[2:]}
    )
    words, bigrams = counts.vocabulary.words, counts.levels[1]
    found = {(words[a], words[b]) for a, b in zip(bigrams.first, bigrams.suffix, strict=True)}
    assert found == {("<s>", "mr"), ("<s>", "the"), ("the", "bush")}
