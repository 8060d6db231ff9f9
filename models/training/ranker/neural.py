"""Fits the weights that mix in the neural model: `python -m training.ranker.neural --help`."""

import random
import shelve
from collections.abc import Iterable, Iterator, MutableMapping
from dataclasses import replace
from functools import cache
from hashlib import sha256
from itertools import islice
from pathlib import Path

import click
import numpy as np

from forewrite_models.arrays import Floats
from forewrite_models.neural.context import Contexts, is_latin
from forewrite_models.neural.inference.search import Search
from forewrite_models.neural.manifest import default_folder
from forewrite_models.neural.messages import Answer, Question
from forewrite_models.neural.mixing import FLOORS, WEIGHTS, evidence
from forewrite_models.text.tokens import fold
from training.ranker.corpus_options import Files, corpus_options, lessons_from
from training.ranker.lessons import Lesson
from training.ranker.recording import Questions, typed_words
from training.ranker.training import train

_HIDDEN = (24,)
# The network is slow, so variety comes first: only a little of every other lesson is typed.
_WORDS_A_LESSON = 70
_MOST_LETTERS = 7
_CUT_SHORT = 0.15  # the share of answers taken as they were before the search had ended


class Recording:
    """The network's answers. Kept on disk, they let a new ranker be fitted to in a minute."""

    def __init__(self, folder: Path, store: MutableMapping[str, list[Answer]]) -> None:
        self._search = cache(lambda: Search(folder))
        self._store = store

    def answers(self, question: Question) -> list[Answer]:
        key = f"{sha256(question.context.encode()).hexdigest()} {question.lead}{question.typed}"
        if key not in self._store:
            self._store[key] = list(filter(None, self._search().answers(question)))
        return self._store[key]


def shortened(all_lessons: Iterable[Lesson], seed: int) -> Iterator[Lesson]:
    """Each with a passage from somewhere in it to type, and what comes before as written."""
    chance = random.Random(seed)
    for lesson in islice(all_lessons, 0, None, 2):
        start = chance.randrange(max(1, len(lesson.typed) - 1))
        words = "\n".join(lesson.typed[start:]).split(" ")[:_WORDS_A_LESSON]
        written = [*lesson.written, *lesson.typed[:start]]
        yield replace(lesson, written=written, typed=" ".join(words).split("\n"))


def record(chosen: Iterable[Lesson], recording: Recording, seed: int) -> Questions:
    chance = random.Random(seed)
    rows = [row for lesson in chosen for row in _questions(lesson, recording, chance)]
    logs = [np.log(features + FLOORS) for features, _ in rows]
    answers = [answer for _, answer in rows]
    return Questions(np.concatenate(logs), np.array([len(x) for x in logs]), np.array(answers))


def _questions(
    lesson: Lesson, recording: Recording, chance: random.Random
) -> Iterator[tuple[Floats, int]]:
    contexts = Contexts()
    for prediction, word in typed_words(lesson):
        context, situation = contexts.before(prediction.surroundings.slot), prediction.situation
        for letters in range(min(len(word), _MOST_LETTERS) + 1):
            question = Question(context, "", word[:letters])
            if is_latin(question.typed or context):
                answers = recording.answers(question)
                answer = answers[0 if chance.random() < _CUT_SHORT else -1]
                ranked, _ = situation.rank(question.typed, chance.choice([0, 10]))
                candidates, features = evidence(situation, question, ranked, answer)
                yield features, [*(c.word for c in candidates), fold(word)].index(fold(word))


@click.command()
@corpus_options
@click.option("--neural", "folder", default=default_folder, type=click.Path(path_type=Path))
@click.option("--recording", required=True, help="A file for this network's answers.")
@click.option("--passages", default=56, show_default=True, help="How many to type.")
@click.option("--epochs", default=12, show_default=True)
@click.option("--seed", default=2, show_default=True)
@click.option("-o", "output", default=WEIGHTS, type=click.Path(path_type=Path))
def main(
    folder: Path,
    recording: str,
    passages: int,
    epochs: int,
    seed: int,
    output: Path,
    **corpus: Files,
) -> None:
    """Fit the mix on DOCUMENTS: English, a paragraph a line, none of it in the shipped model."""
    chosen = islice(shortened(lessons_from(seed, **corpus), seed), passages)
    with shelve.open(recording) as store:
        questions = record(chosen, Recording(folder, store), seed)
    train(questions, epochs, seed, _HIDDEN).save(output)
    click.echo(f"Fitted on {len(questions.sizes):,} keys; wrote {output}")


if __name__ == "__main__":
    main()
