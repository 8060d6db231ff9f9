import sqlite3
from itertools import product
from string import ascii_lowercase

import numpy as np
import pytest
import sqlite_utils

from forewrite_models.ngrams.counting import count_paragraphs, sort_pairs
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.writer import model_bytes
from tests.models.reference import Reference, generated_text


def ngrams(path):
    rows = list(sqlite_utils.Database(path)["ngrams"].rows)
    found = {(*row["context"].split(), row["word"]): row["count"] for row in rows}
    assert [row["n"] for row in rows] == [len(ngram) for ngram in found]
    return found


@pytest.mark.parametrize("seed", range(12))
def test_the_view_shows_the_true_counts(build_model, seed):
    order, min_count = 1 + seed % 5, 1 + seed % 3
    text = generated_text(seed, words=150)
    assert ngrams(build_model(text, order, min_count)) == Reference(text, order, min_count).kept()


def test_wide_contexts_and_large_counts_survive_packing(build_model):
    words = ["x" + "".join(letters) for letters in product(ascii_lowercase[:14], repeat=3)]
    text = "\n".join([*(f"over the {word}" for word in words), "la " * 70_000])
    assert ngrams(build_model(text, 3)) == Reference(text, 3, 1).kept()


def test_a_removed_word_does_not_join_its_neighbours():
    counts = count_paragraphs(["the darned kite"], [1, 1, 1], keep=lambda word: word != "darned")
    connection = sqlite3.connect(":memory:")
    connection.deserialize(model_bytes(counts, {}))
    found = connection.execute("SELECT context, word FROM ngrams WHERE n > 1").fetchall()
    assert sorted(found) == [("<s>", "the"), ("kite", "</s>")]


def test_each_word_keeps_its_usual_written_form(build_model):
    text = "The GitHub page\nI like London, and LONDON likes the London sky\nHello\nI'm in"
    model = Model(build_model(text))
    forms = [model.word(model.word_id(w)).form for w in ["the", "github", "london", "hello", "i'm"]]
    assert forms == ["the", "GitHub", "London", "hello", "I'm"]


def test_pairs_too_wide_to_pack_are_still_sorted():
    keys, values = sort_pairs(np.array([1 << 60, 5, 1 << 60]), np.array([900, 7, 3]))
    assert (keys.tolist(), values.tolist()) == ([5, 1 << 60, 1 << 60], [7, 3, 900])
