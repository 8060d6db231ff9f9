"""Fits the ranker's weights by maximum likelihood, with Adam."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from forewrite_models.arrays import Floats, Ints
from forewrite_models.prediction.ranking.ranker import Ranker
from training.ranker.adam import Adam, schedule
from training.ranker.recording import Questions

_HIDDEN = (96, 40)
_BATCH = 256
_LEARNING_RATE = 6e-3
_WEIGHT_DECAY = 0.03


def train(questions: Questions, epochs: int, seed: int, hidden: Sequence[int] = _HIDDEN) -> Ranker:
    chance = np.random.default_rng(seed)
    sample = questions.logs[chance.integers(len(questions.logs), size=500_000)].astype(np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 1e-3
    low, high = np.quantile(sample, [1e-4, 1 - 1e-4], axis=0).astype(np.float32)
    parameters = []  # weights and biases, layer after layer
    for inputs, outputs in pairwise([len(mean), *hidden, 1]):
        scale = (2 / inputs) ** 0.5 * (outputs > 1)
        parameters.append(chance.normal(0, scale, (inputs, outputs)).astype(np.float32))
        parameters.append(np.zeros(outputs, np.float32))
    adam = Adam(parameters, _WEIGHT_DECAY)

    starts = np.cumsum(questions.sizes) - questions.sizes
    order = np.concatenate([chance.permutation(len(starts)) for _ in range(epochs)])
    batches = np.array_split(order, len(order) // _BATCH)
    for step, batch in enumerate(batches, start=1):
        sizes = questions.sizes[batch]
        firsts = np.cumsum(sizes) - sizes
        rows = np.repeat(starts[batch] - firsts, sizes) + np.arange(sizes.sum())
        logs = questions.logs[rows].astype(np.float32)
        scaled = (logs.clip(low, high) - mean) / spread
        gradients = _gradients(parameters, scaled, logs[:, 0], sizes, questions.answers[batch])
        adam.step(gradients, _LEARNING_RATE * schedule(step, len(batches)))

    # The scaling of the inputs is folded into the first layer.
    parameters[1] -= (mean / spread) @ parameters[0]
    parameters[0] /= spread[:, None]
    return Ranker(list(zip(parameters[::2], parameters[1::2], strict=True)), low, high)


def _gradients(
    parameters: list[Floats], inputs: Floats, first_guess: Floats, sizes: Ints, answers: Ints
) -> list[Floats]:
    """Of the mean cross-entropy of a softmax over each question's candidates."""
    activations = [inputs]
    for weights, biases in zip(parameters[:-2:2], parameters[1:-2:2], strict=True):
        activations.append(np.maximum(activations[-1] @ weights + biases, 0))
    logits = first_guess + activations[-1] @ parameters[-2][:, 0]
    firsts = np.cumsum(sizes) - sizes
    odds = np.exp(logits - np.repeat(np.maximum.reduceat(logits, firsts), sizes))
    error = odds / np.repeat(np.add.reduceat(odds, firsts), sizes)
    error[firsts + answers] -= 1
    error = error[:, None] / len(sizes)
    gradients: list[Floats] = []
    for weights, activation in zip(parameters[-2::-2], activations[::-1], strict=True):
        gradients[:0] = [activation.T @ error, error.sum(axis=0)]
        if activation is not inputs:
            error = (error @ weights.T) * (activation > 0)
    return gradients
