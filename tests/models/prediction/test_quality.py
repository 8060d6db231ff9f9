"""Floors under the shipped models' scores, on a model-written text that none of them has seen.

Typing is deterministic, so each floor lies just under the score. Losing the word vectors, or
swapping two features, falls through it.
"""

from pathlib import Path

import pytest

from forewrite_models import typist
from forewrite_models.errors import ForewriteError
from forewrite_models.prediction.ranking.features import Feature, FeatureSet
from forewrite_models.prediction.ranking.ranker import load_ranker
from forewrite_models.prediction.ranking.word_features import WEIGHTS
from tests.models.writer import Writer

TEXT = Path(__file__).with_name("unseen.txt").read_text("utf-8")


def typed(way):
    writer = Writer.with_shipped_models().open("¦")
    return way(TEXT, typist.Editor(writer.predictor, writer.document))


def test_the_menu():
    scores = typed(typist.type_with_menu).menu_scores()
    assert scores["saved1"] >= 48.3
    assert scores["case"] >= 99


def test_ghost_text():
    scores = typed(typist.type_with_ghost).ghost_scores()
    assert scores["worth"] >= 19.2
    assert scores["wrong"] <= 11.5
    assert scores["flicker"] <= 2


def test_revising():
    assert typed(typist.revise).ghost_scores()["worth"] >= 15.0


def test_weights_that_were_fitted_to_other_features_are_refused():
    with pytest.raises(ForewriteError, match="other features"):
        load_ranker(WEIGHTS, FeatureSet([Feature("a guess", 1, len)], []))
