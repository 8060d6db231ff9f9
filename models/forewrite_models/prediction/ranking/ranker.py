"""A small network that turns the evidence for each candidate into calibrated probabilities."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from forewrite_models.arrays import Floats
from forewrite_models.shipped import DATA

WEIGHTS = DATA / "ranker.npz"

# The ranker sees log(value + floor). The first is a guess at the answer, which it corrects.
CANDIDATE_FLOORS = {
    "share of the prefix in the first mix": 1e-7,
    "chosen models' probability": 1e-9,
    "chosen models' frequency": 1e-8,
    "chosen models' variety of contexts": 1e-8,
    "chosen models' longest context seen after": 1.0,
    "chosen models' liking for its ending, by one token": 0.02,
    "chosen models' liking for its ending, by two tokens": 0.02,
    "learned models' probability": 1e-7,
    "learned models' frequency": 1e-6,
    "learned models' variety of contexts": 1e-6,
    "learned models' longest context seen after": 1.0,
    "learned models' liking for its ending, by one token": 0.02,
    "learned models' liking for its ending, by two tokens": 0.02,
    "learned models' frequency of its stem": 1e-6,
    "uses in the documents": 0.5,
    "uses, weighted by nearness": 0.05,
    "distance to its last use": 1.0,
    "uses near the last few words": 0.02,
    "uses after the last token": 0.05,
    "uses after the last two": 0.05,
    "uses after the last three": 0.05,
    "uses of its short stem": 0.05,
    "uses of its long stem": 0.05,
    "word vectors' liking for it": 0.003,
    "word vectors' share for it among the candidates": 1e-5,
    "chance of a capital": 0.02,
    "chance of no capital": 0.02,
    "letters left": 0.5,
    "stands for all other words": 0.2,
}
SITUATION_FLOORS = {
    "letters typed": 0.5,
    "probability of the prefix": 1e-9,
    "weight of the documents' words": 5.0,
    "uses of the last token": 0.1,
    "uses of the last two": 0.1,
    "uses of the last three": 0.1,
    "weight of the chosen models": 0.02,
    "size of the chosen models": 1e5,
    "chosen models' longest context known": 1.0,
    "chosen models' backoff of the last token": 0.02,
    "weight of the learned models": 0.02,
    "size of the learned models": 1e3,
    "learned models' longest context known": 1.0,
    "learned models' backoff of the last token": 0.02,
    "has word vectors": 0.2,
    "starts a sentence": 0.2,
    "typed with a capital inside a sentence": 0.2,
    "follows a capital inside a sentence": 0.2,
    "follows a hyphen": 0.2,
}
FLOORS = np.array([*CANDIDATE_FLOORS.values(), *SITUATION_FLOORS.values()], np.float32)


@dataclass(frozen=True)
class Ranker:
    layers: list[tuple[Floats, Floats]]  # weights and biases; the first takes raw logarithms
    low: Floats  # features are held to the range seen in fitting
    high: Floats

    def probabilities(self, features: Floats, floors: Floats = FLOORS) -> Floats:
        """From one row of features for each candidate; they sum to one."""
        logs = np.log(features + floors)
        hidden = np.minimum(np.maximum(logs, self.low), self.high)
        for weights, biases in self.layers[:-1]:
            hidden = np.maximum(hidden @ weights + biases, 0)
        logits = logs[:, 0] + hidden @ self.layers[-1][0][:, 0]
        odds = np.exp(logits - np.maximum.reduce(logits))
        probabilities: Floats = odds / np.add.reduce(odds)
        return probabilities

    def save(self, path: Path) -> None:
        np.savez(path, self.low, self.high, *(array for layer in self.layers for array in layer))


@cache
def load_ranker(path: Path = WEIGHTS) -> Ranker:
    with np.load(path) as stored:
        low, high, *arrays = stored.values()
    return Ranker(list(zip(arrays[::2], arrays[1::2], strict=True)), low, high)
