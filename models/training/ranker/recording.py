"""Types lessons into the predictor and records the ranker's inputs with the right answers."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from forewrite_models.arrays import Floats, Ints
from forewrite_models.documents.document import Document
from forewrite_models.prediction.prediction import Prediction
from forewrite_models.prediction.predictor import Predictor
from forewrite_models.prediction.ranking.word_features import feature_logs
from forewrite_models.prose import syntax_for_language
from forewrite_models.text.tokens import PLAIN_WORD, fold, is_word, tokenise
from forewrite_models.typist import Editor, word_by_word
from training.ranker.lessons import Lesson

# Every prefix is asked about, whatever was offered at the one before: a ranker that learned that
# a passed-over word is wrong would make the display flicker. Long ones are easy, so fewer are kept.
_KEPT_BY_LETTERS_TYPED = (1, 1, 0.8, 0.6, 0.4, 0.3, 0.2)
_WORDS_IN_A_GAP = (1, 1, 1, 2, 2, 3, 4, 6)


@dataclass(frozen=True)
class Questions:
    logs: Floats  # one row for each candidate, question after question
    sizes: Ints  # by question
    answers: Ints  # by question: the right candidate's place; the last stands for "none of them"

    @classmethod
    def of(cls, asked: Iterable[tuple[Floats, int]]) -> "Questions":
        logs, answers = zip(*((rows.astype(np.float16), at) for rows, at in asked), strict=True)
        return cls(np.concatenate(logs), np.array([*map(len, logs)]), np.array(answers))


def record(lessons: Iterable[Lesson], words: int, seed: int) -> Iterator[tuple[Floats, int]]:
    chance = random.Random(seed)
    for lesson in lessons:
        for prediction, word in typed_words(lesson, chance):
            words -= 1
            for letters in range(len(word) + 1):
                if chance.random() < _KEPT_BY_LETTERS_TYPED[min(letters, 6)]:
                    listed = prediction.evidence.shortlist(word[:letters], chance.choice([0, 10]))
                    yield feature_logs(listed), place_of(word, listed.words)
        if words <= 0:
            return


def place_of(word: str, candidates: list[str]) -> int:
    return [*candidates, fold(word)].index(fold(word))


def typed_words(lesson: Lesson, chance: random.Random) -> Iterator[tuple[Prediction, str]]:
    """Each word that is typed in the lesson, with the prediction that was made for it."""
    plain = syntax_for_language("plaintext")
    predictor = Predictor(lesson.models, other_languages=lesson.other_languages)
    predictor.set_learned("workspace", lesson.workspace)
    predictor.open(Document("\n\n".join(lesson.also_open), plain))
    document = Document("".join(f"{line}\n\n" for line in lesson.written), plain)
    editor, text = Editor(predictor, document), "\n\n".join(lesson.typed)
    for passage in _gaps(text, editor, chance) if lesson.is_revised else [text]:
        for word in word_by_word(passage, editor):
            prediction, typed = predictor.predict(document, *editor.cursor)
            first = tokenise(word)[0]  # `l'` of `l'eau`
            if prediction and not typed and is_word(first):
                yield prediction, first


def _gaps(text: str, editor: Editor, chance: random.Random) -> Iterator[str]:
    """With all the text in place, deletes a few words at a time and gives them to be typed."""
    editor.put_ahead(text)
    words = [word.span() for word in PLAIN_WORD.finditer(text)]
    first = cursor = 0
    while (last := first + chance.choice(_WORDS_IN_A_GAP) - 1) < len(words):
        (start, _), (last_start, end) = words[first], words[last]
        if "\n" not in text[start:end]:
            editor.move_over(text[cursor:start])
            editor.delete_ahead(end - start)
            yield text[start:end]
            editor.type(text[last_start:end])
            cursor = end
        first = last + 1
