"""Each fitting script runs, on a little text, and makes weights that load and have learned."""

import random
from pathlib import Path

import numpy as np
from click.testing import CliRunner

from forewrite_models.ngrams.reader import SHIPPED_MODEL, Model
from forewrite_models.prediction.languages.table import LanguageTable
from forewrite_models.prediction.ranking.ranker import load_ranker
from forewrite_models.prediction.ranking.word_features import FEATURES
from forewrite_models.prediction.ranking.word_vectors import WordVectors
from training.__main__ import main
from training.ranker import vectors as fitting
from training.ranker.language_table import write_table
from training.ranker.recording import Questions
from training.ranker.training import train

WRITTEN = Path(__file__).parents[2] / "models" / "training" / "written"


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def test_the_ranker_is_fitted_and_loads(tmp_path):
    text = next(WRITTEN.glob("en/mail*.txt"))
    run("ranker", text, "--words", 200, "--epochs", 1, "-o", tmp_path / "ranker.npz")
    ranker = load_ranker(tmp_path / "ranker.npz", FEATURES)
    assert np.isclose(ranker.probabilities(np.zeros((4, len(FEATURES.names)))), 0.25).all()


def test_training_finds_the_feature_that_tells():
    chance = np.random.default_rng(0)
    tables = chance.normal(size=(6000, 4, 3)) * [0, 1, 1]
    ranker = train(Questions.of((t, t[:, 2].argmax()) for t in tables), epochs=8, seed=0)
    right = [ranker.probabilities(t).argmax() == t[:, 2].argmax() for t in tables[:200]]
    assert np.mean(right) > 0.9


def test_the_vectors_learn_what_follows_what(tmp_path):
    lines = random.Random(0).choices(["we drink hot tea.", "they read old books."], k=2500)
    (tmp_path / "text.txt").write_text("\n".join(lines))
    tokens, passages = fitting.read([(tmp_path / "text.txt", 6)], Model(SHIPPED_MODEL))
    general = np.random.default_rng(0).normal(0, 0.2, (len(tokens), 20)).astype(np.float32)
    fitting.fit(tokens, passages, general, tmp_path / "vectors.npz")
    vectors = WordVectors(tmp_path / "vectors.npz")
    context = vectors.context(["<s>", "we", "drink", "hot"])
    assert vectors.judge(context, ["books", "tea", "unheardofextraordinarily"])[1][1] > 0.8


def test_the_language_table_tells_its_models_apart(tmp_path, build_model):
    texts = {"en": "the tide is in", "de": "die flut ist in sicht"}
    write_table({code: Model(build_model(text)) for code, text in texts.items()}, tmp_path / "t.db")
    table = LanguageTable(tmp_path / "t.db")
    assert [table.costs(word).argmin() for word in ("tide", "flut")] == [0, 1]
    assert table.languages_held(lambda word: 0.2 * (word in ("die", "flut", "ist"))) == ["de"]
