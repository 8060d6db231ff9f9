"""Cuts a corpus into documents to learn from, each with the models that it is written with."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from forewrite_models.ngrams.counting import count_paragraphs
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.schema import MAX_ORDER
from forewrite_models.ngrams.writer import model_bytes

# The end of each file is never learned from, so that it can judge what was.
HELD_OUT = 0.1
_DOCUMENTS_A_SETTING = 4
_LONG_MESSAGE_WORDS = 110


@dataclass(frozen=True)
class CorpusText:
    """A file of one paragraph a line. In a shuffled one, each line is from another document."""

    lines: list[str]
    is_shuffled: bool

    @classmethod
    def read(cls, path: Path, is_shuffled: bool) -> "CorpusText":
        lines = path.read_text(encoding="utf-8").split("\n")
        return cls(lines[: int(len(lines) * (1 - HELD_OUT))], is_shuffled)

    def passage(self, start: int, words: int, step: int = 1) -> list[str]:
        """Whole lines from `start` on (or back), in reading order, with about so many words."""
        lines = []
        for number in range(start, len(self.lines) if step > 0 else -1, step):
            if words <= 0:
                break
            lines.append(self.lines[number])
            words -= self.lines[number].count(" ") + 1
        return lines[::step]

    def document(self, chance: random.Random, start: int) -> list[str]:
        if self.is_shuffled:
            later = self.passage(start, 20_000)
            return [
                chance.choice([m for m in later if m.count(" ") > _LONG_MESSAGE_WORDS] or later)
            ]
        return self.passage(start, chance.randint(120, 650))


@dataclass(frozen=True)
class Lesson:
    typed: list[str]
    models: list[Model]
    workspace: Model | None = None
    written: list[str] = field(default_factory=list)  # already in the document
    also_open: list[str] = field(default_factory=list)
    other_languages: bool = True  # whether the other shipped models are at hand
    is_revised: bool = False  # typed into the gaps of its own finished text


def lessons(
    shipped: Model,
    english: Sequence[CorpusText],
    foreign: Sequence[CorpusText],
    foreign_share: float,
    seed: int,
) -> Iterator[Lesson]:
    """Endless. Mostly the shipped model; also workspaces, users' own models, other languages."""
    chance = random.Random(seed)
    while True:
        is_foreign = bool(foreign) and chance.random() < foreign_share
        text = chance.choice(foreign if is_foreign else english)
        start = chance.randrange(len(text.lines) // 5, len(text.lines) * 19 // 20)

        def earlier(source: CorpusText, words: int, end: int = start) -> list[str]:
            end = end - 150 if source is text else chance.randrange(len(source.lines))  # noqa: B023
            return source.passage(max(0, end), words, -1)

        models, workspace = [shipped], None
        if chance.random() < (0.25 if is_foreign else 0.08):
            own = _model_of(earlier(text, int(10 ** chance.uniform(2, 5.6))), chance.randint(1, 2))
            models = [own] if chance.random() < 0.7 else [shipped, own]
        other_languages = len(models) == 1 and models[0] is shipped and chance.random() < 0.9
        if chance.random() < 0.5:
            source = text if chance.random() < 0.75 else chance.choice(english)
            workspace = _model_of(earlier(source, int(10 ** chance.uniform(3.3, 5.3))), 1)
        for _ in range(_DOCUMENTS_A_SETTING):
            written, also_open = [], []
            if not text.is_shuffled and chance.random() < 0.2:
                written = text.passage(start - 1, int(10 ** chance.uniform(2.5, 4.3)), -1)
            if chance.random() < 0.08:
                also_open = earlier(chance.choice([text, *english[:2]]), 2000)
            typed, is_revised = text.document(chance, start), chance.random() < 0.15
            yield Lesson(typed, models, workspace, written, also_open, other_languages, is_revised)
            start = min(start + chance.randint(150, 400), len(text.lines) - 2)


def _model_of(lines: list[str], min_count: int) -> Model:
    min_count = min_count if len(lines) > 2000 else 1
    return Model.from_bytes(model_bytes(count_paragraphs(lines, [min_count] * MAX_ORDER), {}))
