"""Fits the English word vectors, by sampled softmax."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from forewrite_models.arrays import Floats, Ints
from forewrite_models.ngrams.counting import number_tokens, run_starts
from forewrite_models.ngrams.reader import Model
from forewrite_models.prediction.ranking.word_vectors import VIEWS, WINDOW, stand_in
from forewrite_models.text.tokens import UNKNOWN, fold, tokenise
from training.ranker.adam import Adam, schedule

_TOKENS = 28_000
_WIDTH = 96
_HIDDEN = 448
_PASSAGES = 16  # in a batch, each of WINDOW tokens
_RIVALS = 384  # sampled words, which stand for the whole vocabulary in the softmax
_VECTOR_RATE = 0.25
_NETWORK_RATE = 2.5e-3


def read(sources: Sequence[tuple[Path, float]], model: Model) -> tuple[list[str], Ints]:
    """The commonest tokens that the model knows, and each source as rows of their ids."""
    chance = np.random.default_rng(0)
    numbers: dict[str, int] = {}
    passages = []
    for path, passes in sources:
        with path.open(encoding="utf-8") as lines:
            own_stream, own_tokens = number_tokens(map(tokenise, lines))
        own_stream = own_stream[np.append(True, (own_stream[1:] | own_stream[:-1]) != 0)]
        shared = [numbers.setdefault(token, len(numbers)) for token in own_tokens]
        stream = np.array(shared, np.int32)[own_stream]
        starts = np.arange(0, len(stream) - WINDOW, WINDOW / passes).astype(int)
        passages.append(stream[starts[:, None] + np.arange(WINDOW + 1)])
    written = chance.permutation(np.concatenate(passages))

    folded = [fold(token) for token in numbers]
    uses: Counter[str] = Counter()
    for token, count in zip(folded, np.bincount(written.ravel()).tolist(), strict=False):
        uses[token] += count
    known = set(model.words())
    common = set([token for token, _ in uses.most_common() if token in known][:_TOKENS])
    endings = Counter(stand_in(token) for token in uses if token not in common)
    tokens = [UNKNOWN, *sorted(common), *(ending for ending, _ in endings.most_common(300))]
    ids = {token: number for number, token in enumerate(tokens)}
    new_ids = np.array(
        [ids.get(token) or ids.get(stand_in(token), 0) for token in folded], np.int32
    )
    return tokens, new_ids[written]


class VectorNetwork:
    """A word's vector is the sum of three parts, so that rare words learn from their kin."""

    def __init__(self, tokens: Sequence[str], frequency: Floats) -> None:
        self.chance = chance = np.random.default_rng(1)
        names: dict[str, int] = {}
        parts = [(token, f"{token[:5]} ", f" {token[-3:]}") for token in tokens]
        self.parts = np.array([[names.setdefault(p, len(names)) for p in row] for row in parts])
        self.part_vectors = chance.normal(0, 0.1, (len(names), _WIDTH)).astype(np.float32)
        self.part_squares = np.full(len(names), 1e-7, np.float32)
        inputs = len(VIEWS) * _WIDTH
        self.hidden = chance.normal(0, inputs**-0.5, (inputs, _HIDDEN)).astype(np.float32)
        self.bias = np.zeros(_HIDDEN, np.float32)
        self.output = chance.normal(0, _HIDDEN**-0.5, (_HIDDEN, _WIDTH)).astype(np.float32)
        self.adam = Adam([self.hidden, self.bias, self.output], decay=0.05)
        # Rivals are drawn with a lean to rare words, which the logits make up for.
        self.rival_chances = np.cumsum(frequency**0.7 / np.sum(frequency**0.7))
        self.log_lean = (0.3 * np.log(frequency)).astype(np.float32)
        back = np.arange(WINDOW)[:, None] - np.arange(WINDOW)
        self.views = (VIEWS[:, back] * (back >= 0)).transpose(1, 0, 2).reshape(-1, WINDOW)

    def learn(self, passages: Ints, rate: float) -> float:
        """One step on a batch, which returns its loss."""
        evenly = (np.arange(_RIVALS) + self.chance.random(_RIVALS)) / _RIVALS
        rivals = self.rival_chances[:-1].searchsorted(evenly)
        ids, places = np.unique(np.append(passages, rivals), return_inverse=True)
        vectors = self.part_vectors[self.parts[ids]].sum(axis=1)[places]
        text = vectors[:-_RIVALS].reshape(len(passages), WINDOW + 1, _WIDTH)
        answers, rival_vectors = text[:, 1:].reshape(-1, _WIDTH), vectors[-_RIVALS:]

        seen = (self.views @ text[:, :-1]).reshape(len(answers), -1)
        active = np.maximum(seen @ self.hidden + self.bias, 0)
        context = active @ self.output
        right = np.einsum("ij,ij->i", context, answers) + self.log_lean[passages[:, 1:].ravel()]
        odds = context @ rival_vectors.T
        odds += self.log_lean[rivals]
        odds -= right[:, None]
        np.exp(odds.clip(-30, 30, out=odds), out=odds)
        total = 1 + odds.sum(axis=1, keepdims=True)

        odds /= total * len(answers)
        answer_error = (1 / total - 1) / len(answers)
        context_error = odds @ rival_vectors + answer_error * answers
        active_error = (context_error @ self.output.T) * (active > 0)
        seen_error = (active_error @ self.hidden.T).reshape(len(passages), -1, _WIDTH)
        text_error = np.zeros_like(text)
        text_error[:, :-1] = self.views.T @ seen_error
        text_error[:, 1:] += (answer_error * context).reshape(len(passages), WINDOW, _WIDTH)
        errors = np.concatenate([text_error.reshape(-1, _WIDTH), odds.T @ context])

        _, errors = _sum_by(places, errors)
        parts, errors = _sum_by(self.parts[ids].ravel(), errors.repeat(3, axis=0))
        self.part_squares[parts] += (errors**2).mean(axis=1)  # AdaGrad, with one rate a part
        steps = rate * _VECTOR_RATE / np.sqrt(self.part_squares[parts, None])
        self.part_vectors[parts] -= steps * errors
        gradients = [seen.T @ active_error, active_error.sum(axis=0), active.T @ context_error]
        self.adam.step(gradients, rate * _NETWORK_RATE)
        return float(np.log(total).mean())


def _sum_by(groups: Ints, rows: Floats) -> tuple[Ints, Floats]:
    order = groups.argsort()
    starts = np.flatnonzero(run_starts(groups[order]))
    return groups[order[starts]], np.add.reduceat(rows[order], starts)


def fit(tokens: Sequence[str], passages: Ints, output: Path) -> None:
    frequency = (np.bincount(passages.ravel(), minlength=len(tokens)) + 1) / passages.size
    network = VectorNetwork(tokens, frequency)
    batches = np.array_split(passages, len(passages) // _PASSAGES)
    losses = []
    for step, batch in enumerate(batches, start=1):
        losses.append(network.learn(batch, schedule(step, len(batches))))
        if step % 250 == 0:
            click.echo(f"{step} of {len(batches)}: loss {np.mean(losses[-250:]):.3f}", err=True)
    vectors = network.part_vectors[network.parts].sum(axis=1)
    scales = np.abs(vectors).max(axis=1) / 127
    np.savez(
        output,
        tokens=np.frombuffer("\n".join(tokens).encode(), np.uint8),
        vectors=np.round(vectors / scales[:, None]).astype(np.int8),
        scales=scales,
        log_frequency=np.log(frequency).astype(np.float32),
        hidden=network.hidden.astype(np.float16),
        bias=network.bias,
        output=network.output.astype(np.float16),
    )
