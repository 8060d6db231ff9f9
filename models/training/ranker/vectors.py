"""Fits the English word vectors, by sampled softmax."""

from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import click
import numpy as np

from forewrite_models.arrays import Floats, Ints
from forewrite_models.ngrams.counting import number_tokens, run_starts
from forewrite_models.ngrams.reader import Model
from forewrite_models.prediction.ranking.word_vectors import FADES, LAST_TOKENS, WINDOW, stand_in
from forewrite_models.text.tokens import UNKNOWN, fold, is_word, tokenise
from training.ranker.adam import Adam, schedule

_TOKENS = 40_000
_LONGEST_BYTES = 18
_WIDTH = 96
_HIDDEN = 448
_PASSAGES = 16  # in a batch, each of WINDOW tokens
_RIVALS = 384  # sampled words, which stand for the whole vocabulary in the softmax
_VECTOR_RATE = 0.06
_LATE_SHARE = 1 / 3  # what comes last is remembered best
_PROJECTION_RATE = 4e-3
_NETWORK_RATE = 3.5e-3


Sources = Sequence[tuple[Path, float]]  # each with how many times to go through it


def read(sources: Sources, model: Model, late: Sources = ()) -> tuple[list[str], Ints]:
    """The commonest tokens that the model knows, and the sources as shuffled rows of their ids."""
    chance = np.random.default_rng(0)
    numbers: dict[str, int] = {}
    passages, turns = [], []
    for number, (path, passes) in enumerate([*sources, *late]):
        with path.open(encoding="utf-8") as lines:
            own_stream, own_tokens = number_tokens(map(tokenise, lines))
        own_stream = own_stream[np.append(True, (own_stream[1:] | own_stream[:-1]) != 0)]
        shared = [numbers.setdefault(token, len(numbers)) for token in own_tokens]
        stream = np.array(shared, np.int32)[own_stream]
        starts = np.arange(0, len(stream) - WINDOW, WINDOW / passes).astype(int)
        passages.append(stream[starts[:, None] + np.arange(WINDOW + 1)])
        turns.append(
            chance.uniform(0 if number < len(sources) else 1 - _LATE_SHARE, 1, len(starts))
        )
    written = np.concatenate(passages)[np.concatenate(turns).argsort()]

    folded = [fold(token) for token in numbers]
    uses: Counter[str] = Counter()
    for token, count in zip(folded, np.bincount(written.ravel()).tolist(), strict=False):
        uses[token] += count
    known = {word for word in model.words() if len(word.encode()) <= _LONGEST_BYTES}
    common = set([token for token, _ in uses.most_common() if token in known][:_TOKENS])
    endings = Counter(stand_in(token) for token in uses if token not in common)
    tokens = [UNKNOWN, *sorted(common), *(ending for ending, _ in endings.most_common(300))]
    ids = {token: number for number, token in enumerate(tokens)}
    new_ids = np.array(
        [ids.get(token) or ids.get(stand_in(token), 0) for token in folded], np.int32
    )
    return tokens, new_ids[written]


def general_vectors(folder: Path, tokens: Sequence[str]) -> Floats:
    """By token: its vector in a spaCy vocabulary, by principal components; 0 if it has none."""
    vocabulary = import_module("spacy.vocab").Vocab().from_disk(folder)
    rows = vocabulary.vectors.find(keys=tokens)
    vectors = vocabulary.vectors.data[rows]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    vectors -= vectors[rows >= 0].mean(axis=0)
    vectors[rows < 0] = 0
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    vectors = vectors @ (axes / variances**0.25)[:, ::-1]  # half whitened
    scaled: Floats = vectors / (vectors.std() * vectors.shape[1] ** 0.5)
    return scaled.astype(np.float32)


class VectorNetwork:
    """A word's vector is a sum, so that rare words learn from their kin.

    It has a part for the word, its start and its end, and a projection of its general vector.
    """

    def __init__(self, tokens: Sequence[str], frequency: Floats, general: Floats) -> None:
        self.chance = chance = np.random.default_rng(1)
        names: dict[str, int] = {}
        parts = [(token, f"{token[:5]} ", f" {token[-3:]}") for token in tokens]
        self.parts = np.array([[names.setdefault(p, len(names)) for p in row] for row in parts])
        self.part_vectors = chance.normal(0, 0.02, (len(names), _WIDTH)).astype(np.float32)
        self.part_squares = np.full(len(names), 1e-7, np.float32)
        self.general = general
        self.projection = 2 * np.eye(general.shape[1], _WIDTH, dtype=np.float32)
        self.projection_adam = Adam([self.projection], decay=0)
        inputs = (LAST_TOKENS + len(FADES)) * _WIDTH
        self.hidden = chance.normal(0, inputs**-0.5, (inputs, _HIDDEN)).astype(np.float32)
        self.bias = np.zeros(_HIDDEN, np.float32)
        self.output = chance.normal(0, _HIDDEN**-0.5, (_HIDDEN, _WIDTH)).astype(np.float32)
        self.direct = np.zeros((len(FADES) * _WIDTH, _WIDTH), np.float32)  # from the faded sums
        self.adam = Adam([self.hidden, self.bias, self.output, self.direct], decay=0.05)
        # Rivals are drawn with a lean to rare words, which the logits make up for.
        self.rival_chances = np.cumsum(frequency**0.7 / np.sum(frequency**0.7))
        self.log_lean = (0.3 * np.log(frequency)).astype(np.float32)
        back = np.arange(WINDOW)[:, None] - np.arange(WINDOW)
        self.fades = (FADES[:, back] * (back >= 0)).transpose(1, 0, 2).reshape(-1, WINDOW)

    def vectors(self, ids: Ints) -> Floats:
        vectors: Floats = self.part_vectors[self.parts[ids]].sum(axis=1)
        return vectors + self.general[ids] @ self.projection

    def learn(self, passages: Ints, rate: float) -> float:
        """One step on a batch, which returns its loss."""
        evenly = (np.arange(_RIVALS) + self.chance.random(_RIVALS)) / _RIVALS
        rivals = self.rival_chances[:-1].searchsorted(evenly)
        ids, places = np.unique(np.append(passages, rivals), return_inverse=True)
        vectors = self.vectors(ids)[places]
        text = vectors[:-_RIVALS].reshape(len(passages), WINDOW + 1, _WIDTH)
        answers, rival_vectors = text[:, 1:].reshape(-1, _WIDTH), vectors[-_RIVALS:]

        seen = self._views(text[:, :-1])
        faded = seen[:, LAST_TOKENS * _WIDTH :]
        active = np.maximum(seen @ self.hidden + self.bias, 0)
        context = active @ self.output + faded @ self.direct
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
        seen_error = active_error @ self.hidden.T
        seen_error[:, LAST_TOKENS * _WIDTH :] += context_error @ self.direct.T
        text_error = self._text_error(seen_error.reshape(len(passages), WINDOW, -1, _WIDTH))
        text_error[:, 1:] += (answer_error * context).reshape(len(passages), WINDOW, _WIDTH)
        errors = np.concatenate([text_error.reshape(-1, _WIDTH), odds.T @ context])

        self._move_vectors(ids, _sum_by(places, errors)[1], rate)
        gradients = [seen.T @ active_error, active_error.sum(axis=0), active.T @ context_error]
        self.adam.step([*gradients, faded.T @ context_error], rate * _NETWORK_RATE)
        return float(np.log(total).mean())

    def _views(self, text: Floats) -> Floats:
        """A row for each place in each passage."""
        seen = np.zeros((len(text), WINDOW, LAST_TOKENS + len(FADES), _WIDTH), np.float32)
        for back in range(LAST_TOKENS):
            seen[:, back:, back] = text[:, : WINDOW - back]
        seen[:, :, LAST_TOKENS:] = (self.fades @ text).reshape(len(text), WINDOW, -1, _WIDTH)
        return seen.reshape(len(text) * WINDOW, -1)

    def _text_error(self, seen_error: Floats) -> Floats:
        error = np.zeros((len(seen_error), WINDOW + 1, _WIDTH), np.float32)
        error[:, :-1] = self.fades.T @ seen_error[:, :, LAST_TOKENS:].reshape(
            len(error), -1, _WIDTH
        )
        for back in range(LAST_TOKENS):
            error[:, : WINDOW - back] += seen_error[:, back:, back]
        return error

    def _move_vectors(self, ids: Ints, errors: Floats, rate: float) -> None:
        self.projection_adam.step([self.general[ids].T @ errors], rate * _PROJECTION_RATE)
        parts, errors = _sum_by(self.parts[ids].ravel(), errors.repeat(3, axis=0))
        self.part_squares[parts] += (errors**2).mean(axis=1)  # AdaGrad, with one rate a part
        steps = rate * _VECTOR_RATE / np.sqrt(self.part_squares[parts, None])
        self.part_vectors[parts] -= steps * errors


def _sum_by(groups: Ints, rows: Floats) -> tuple[Ints, Floats]:
    order = groups.argsort()
    starts = np.flatnonzero(run_starts(groups[order]))
    return groups[order[starts]], np.add.reduceat(rows[order], starts)


def fit(tokens: Sequence[str], passages: Ints, general: Floats, output: Path) -> None:
    frequency = (np.bincount(passages.ravel(), minlength=len(tokens)) + 1) / passages.size
    network = VectorNetwork(tokens, frequency, general)
    batches = np.array_split(passages, len(passages) // _PASSAGES)
    losses = []
    for step, batch in enumerate(batches, start=1):
        losses.append(network.learn(batch, schedule(step, len(batches))))
        if step % 250 == 0:
            click.echo(f"{step} of {len(batches)}: loss {np.mean(losses[-250:]):.3f}", err=True)
    names = np.array([token.encode() for token in tokens])
    order = names.argsort()
    vectors = network.vectors(order)
    scales = np.abs(vectors).max(axis=1) / 127
    np.savez(
        output,
        tokens=names[order],
        vectors=np.round(vectors / scales[:, None]).astype(np.int8),
        scales=scales,
        frequency=(frequency * [*map(is_word, tokens)])[order].astype(np.float32),
        hidden=network.hidden.astype(np.float16),
        bias=network.bias,
        output=network.output.astype(np.float16),
        direct=network.direct.astype(np.float16),
    )
