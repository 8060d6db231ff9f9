"""Records what the neural mix sees in lessons, with the right answers."""

import random
from collections.abc import Iterable, Iterator, MutableMapping
from dataclasses import replace
from functools import cache
from hashlib import sha256
from itertools import islice
from pathlib import Path

from forewrite_models.arrays import Floats
from forewrite_models.neural.context import Contexts, is_latin
from forewrite_models.neural.messages import Answer, Question
from forewrite_models.neural.mixing import Opinions
from forewrite_models.prediction.ranking.word_features import ranked
from training.ranker.lessons import Lesson
from training.ranker.recording import place_of, typed_words

HIDDEN = (24,)
# The network is slow, so variety comes first: only a little of every other lesson is typed.
_WORDS_A_LESSON = 50
_MOST_LETTERS = 5
_CUT_SHORT = 0.25  # the share of answers taken as they were before the search had ended


class Answers:
    """The network's answers. Kept on disk, they let a new ranker be fitted to in a minute."""

    def __init__(self, folder: Path, store: MutableMapping[str, list[Answer]]) -> None:
        from forewrite_models.neural.inference.search import Search  # it needs the neural extra

        self._search = cache(lambda: Search(folder))
        self._store = store

    def to(self, question: Question) -> list[Answer]:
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


def record(chosen: Iterable[Lesson], answers: Answers, seed: int) -> Iterator[tuple[Floats, int]]:
    chance, contexts = random.Random(seed), Contexts()
    for prediction, word in (typed for lesson in chosen for typed in typed_words(lesson, chance)):
        context, evidence = contexts.before(prediction.nearby.slot), prediction.evidence
        for letters in range(min(len(word), _MOST_LETTERS) + 1):
            question = Question(context, "", word[:letters])
            if is_latin(question.typed or context):
                is_cut_short, wanted = chance.random() < _CUT_SHORT, chance.choice([0, 10])
                answer = answers.to(question)[0 if is_cut_short else -1]
                backoff = ranked(evidence.shortlist(question.typed, wanted))
                opinions = Opinions(evidence, question, backoff, answer)
                yield opinions.logs(), place_of(word, [c.word for c in opinions.candidates])
