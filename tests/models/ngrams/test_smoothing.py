import random

import numpy as np
import pytest

from forewrite_models.arrays import best_ids
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.smoothing import SMOOTHINGS
from tests.models.reference import Reference, generated_text

SHAPES = [(5, 1), (5, 2), (3, 3), (2, 2), (1, 1)]


def contexts(text, order, seed):
    """Contexts from the text, and shuffled ones that it may never have held."""
    chance = random.Random(seed)
    lines = [line.split() for line in text.split("\n") if line]
    for words in chance.sample(lines, min(len(lines), 25)):
        if chance.random() < 0.3:
            chance.shuffle(words)
        tokens = ["<s>", *words[: chance.randint(0, len(words))]]
        yield tuple(tokens[max(0, len(tokens) - order + 1) :])


@pytest.mark.parametrize("name", SMOOTHINGS)
@pytest.mark.parametrize(("order", "min_count"), SHAPES)
def test_agrees_with_the_slow_reference(build_model, name, order, min_count):
    text = generated_text(seed=order, words=200)
    smoothing = SMOOTHINGS[name](Model(build_model(text, order, min_count)))
    reference = Reference(text, order, min_count)
    words = smoothing.model.words()
    for context in contexts(text, order, seed=1):
        expected = getattr(reference, name.replace("-", "_"))(context)
        expected = [expected[word.replace("<s>", "</s>")] for word in words]
        assert smoothing.distribution(context) == pytest.approx(expected, rel=1e-3)
        singly = [smoothing.probability(context, word) for word in words]
        assert singly == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("name", ["kneser-ney", "katz"])
@pytest.mark.parametrize(("order", "min_count"), SHAPES)
@pytest.mark.parametrize("text", [generated_text(7), "red kite", "a\na\na\na\na\na\na\na"], ids=len)
def test_sums_to_one_and_leaves_no_word_impossible(build_model, name, order, min_count, text):
    smoothing = SMOOTHINGS[name](Model(build_model(text, order, min_count)))
    for context in [*contexts(text, order, seed=2), ("never", "seen"), ()]:
        scores = smoothing.distribution(context)
        assert scores.sum() == pytest.approx(1, abs=1e-4)
        assert scores.min() > 0


@pytest.mark.parametrize("name", SMOOTHINGS)
def test_a_tiny_corpus_predicts_its_own_words(build_model, name):
    model = Model(build_model("red kite"))
    scores = SMOOTHINGS[name](model).distribution(["<s>", "red"])
    assert model.word(int(scores.argmax())).word == "kite"


@pytest.mark.parametrize("name", SMOOTHINGS)
def test_the_top_k_is_exact_for_any_prefix(build_model, name):
    text = generated_text(3, lines=1500, words=900)
    model = Model(build_model(text, 3))
    words = model.words()
    for context in contexts(text, 3, seed=3):
        scores = SMOOTHINGS[name](model).distribution(context)
        for prefix in ["", "a", "é", "bc", "cab", "z"]:
            start, end = model.prefix_range(prefix)
            matching = [i for i, w in enumerate(words) if w.isalpha() and w.startswith(prefix)]
            expected = sorted(matching, key=lambda i: -scores[i])
            for k in (1, 2, 10):
                assert list(start + best_ids(scores[start:end], k)) == expected[:k]


def test_best_ids_is_exact_with_ties_in_a_long_vector():
    scores = np.random.default_rng(0).integers(0, 3000, 20_000).astype(np.float32)
    assert list(best_ids(scores, 25)) == sorted(range(20_000), key=lambda i: -scores[i])[:25]
