"""Types lessons into the predictor and records the ranker's inputs with the right answers."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import regex

from forewrite_models.arrays import Floats, Ints
from forewrite_models.documents.document import Document
from forewrite_models.prediction.prediction import Prediction
from forewrite_models.prediction.predictor import Predictor
from forewrite_models.prediction.ranking.ranker import FLOORS
from forewrite_models.prose import syntax_for_language
from forewrite_models.text.tokens import fold
from training.ranker.lessons import Lesson

_WORD = regex.compile(r"\p{L}+(?:['’]\p{L}+)*")
# Every prefix is asked about, whatever was offered at the one before: a ranker that learned that
# a passed-over word is wrong would make the display flicker. Long ones are easy, so fewer are kept.
_KEPT_BY_LETTERS_TYPED = (1, 1, 0.8, 0.6, 0.4, 0.3, 0.2)


@dataclass(frozen=True)
class Questions:
    logs: Floats  # one row for each candidate, question after question
    sizes: Ints  # by question
    answers: Ints  # by question: the right candidate's place; the last stands for "none of them"


def record(lessons: Iterable[Lesson], words: int, seed: int) -> Questions:
    chance = random.Random(seed)
    logs, answers = [], []
    for lesson in lessons:
        for features, answer in _questions(lesson, chance):
            logs.append(np.log(features + FLOORS).astype(np.float16))
            answers.append(answer)
        words -= sum(len(line.split()) for line in lesson.typed)
        if words <= 0:
            break
    return Questions(np.concatenate(logs), np.array([len(x) for x in logs]), np.array(answers))


def typed_words(lesson: Lesson) -> Iterator[tuple[Prediction, str]]:
    """Each word of the lesson, with the prediction that was made for it."""
    plain = syntax_for_language("plaintext")
    predictor = Predictor(lesson.models)
    predictor.set_learned("workspace", lesson.workspace)
    predictor.open(Document("\n\n".join(lesson.also_open), plain))
    document = Document("".join(f"{line}\n\n" for line in lesson.written), plain)
    text, done = "\n\n".join(lesson.typed), 0
    for match in _WORD.finditer(text):
        end = len(document.lines) - 1, len(document.lines[-1])
        document.replace(end, end, text[done : match.start()])
        done, word = match.start(), match.group()
        prediction, typed = predictor.predict(document, len(document.lines), 0)
        if prediction and not typed:
            yield prediction, word


def _questions(lesson: Lesson, chance: random.Random) -> Iterator[tuple[Floats, int]]:
    for prediction, word in typed_words(lesson):
        for letters in range(len(word) + 1):
            if chance.random() < _KEPT_BY_LETTERS_TYPED[min(letters, 6)]:
                evidence = prediction.situation.evidence(word[:letters], chance.choice([0, 10]))
                yield evidence.features, [*evidence.words, fold(word)].index(fold(word))
