"""A small network that turns the features of each candidate into calibrated probabilities."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from forewrite_models.arrays import Floats
from forewrite_models.errors import ForewriteError
from forewrite_models.prediction.ranking.features import FeatureSet


@dataclass(frozen=True)
class Ranker:
    layers: list[tuple[Floats, Floats]]  # weights and biases; the first takes raw logarithms
    low: Floats  # features are held to the range seen in fitting
    high: Floats

    def probabilities(self, logs: Floats, trust: float = 1) -> Floats:
        """From one row of features for each candidate; they sum to one.

        With no `trust` they are the first feature's guess.
        """
        hidden = np.minimum(np.maximum(logs, self.low), self.high)
        for weights, biases in self.layers[:-1]:
            hidden = np.maximum(hidden.dot(weights) + biases, 0)
        correction = hidden.dot(self.layers[-1][0][:, 0])
        logits = logs[:, 0] + min(1, trust) * correction
        odds = np.exp(logits - np.maximum.reduce(logits))
        probabilities: Floats = odds / np.add.reduce(odds)
        return probabilities

    def save(self, path: Path, features: FeatureSet[Any]) -> None:
        named: dict[str, Any] = {"features": features.names, "floors": features.floors}
        for number, (weights, biases) in enumerate(self.layers):
            named |= {f"weights{number}": weights, f"biases{number}": biases}
        np.savez_compressed(path, low=self.low, high=self.high, **named)


@cache
def load_ranker(path: Path, features: FeatureSet[Any]) -> Ranker:
    with np.load(path) as stored:
        names, floors = (stored.get(key, np.zeros(0)).tolist() for key in ("features", "floors"))
        if (names, floors) != (features.names, features.floors.tolist()):
            raise ForewriteError(f"{path} was fitted to other features; fit it again")
        count = sum(name.startswith("weights") for name in stored)
        layers = [(stored[f"weights{n}"], stored[f"biases{n}"]) for n in range(count)]
        return Ranker(layers, stored["low"], stored["high"])
