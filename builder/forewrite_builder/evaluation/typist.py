"""Types text through the server's predictor, key by key, and counts what its menu saves.

The typist takes a word as soon as it is among the first k items, whatever its case. That costs
one key, and brings the space after the word.
"""

import json
import math
import time
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from forewrite_builder.evaluation.texts import TYPED_WORD, Passage
from forewrite_models.documents.document import Document
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.smoothing import SmoothingName
from forewrite_models.prediction.predictor import Options, Predictor
from forewrite_models.prose import syntax_for_path
from forewrite_models.text.tokens import fold

MENU_SIZES = (1, 3, 5)


@dataclass(frozen=True)
class Contender:
    """What is measured: one model or a mixture, read through one smoothing method."""

    name: str
    models: tuple[Path, ...]
    smoothing: SmoothingName
    neural: Path | None = None  # the folder of a neural model that advises them


@dataclass
class Typed:
    """Figures that add up over passages."""

    counts: Counter[str] = field(default_factory=Counter)  # keys, words, top1, saved1, top3, ...
    seconds: list[float] = field(default_factory=list)  # by prediction

    def __add__(self, other: "Typed") -> "Typed":
        return Typed(self.counts + other.counts, self.seconds + other.seconds)

    @classmethod
    def load(cls, path: Path) -> "Typed":
        counts, seconds = json.loads(path.read_bytes())
        return cls(Counter(counts), seconds)


def type_passages(output: Path, contender: Contender, passages: Path) -> None:
    """Task: what typing a stored list of passages gives."""
    typed = Typed()
    with ExitStack() as stack:
        models = [stack.enter_context(closing(Model(path))) for path in contender.models]
        predictor = Predictor(models, Options(contender.smoothing))
        if contender.neural:
            from forewrite_models.neural.adviser import NeuralAdviser

            adviser = stack.enter_context(closing(NeuralAdviser(contender.neural)))
            adviser.link.wait_until_free(math.inf)
            predictor.set_adviser(adviser)
        for fields in json.loads(passages.read_bytes()):
            type_passage(Passage(*fields), predictor, typed)
    output.write_text(json.dumps([typed.counts, typed.seconds]))


def type_passage(passage: Passage, predictor: Predictor, typed: Typed) -> None:
    document = Document(passage.lead, syntax_for_path(passage.name))
    predictor.open(document)
    while predictor.catch_up():
        pass
    text, written = passage.text, 0
    typed.counts["keys"] += len(text)
    for word in TYPED_WORD.finditer(text):
        typed.counts["words"] += 1
        space = text.startswith(" ", word.end())
        waiting = list(MENU_SIZES)
        for at in range(word.start(), word.end()):
            started = time.perf_counter()
            if at > written:
                document.replace(_end(document), _end(document), text[written:at])
                written = at
            menu = predictor.suggest(document, *_end(document))
            typed.seconds.append(time.perf_counter() - started)
            wanted = fold(menu.typed + text[at : word.end()])
            offered = [fold(item.text) for item in menu.items[: waiting[-1]]]
            while waiting and wanted in offered[: waiting[-1]]:
                size = waiting.pop()
                typed.counts[f"saved{size}"] += word.end() - at - 1 + space
                typed.counts[f"top{size}"] += at == word.start()
            if not waiting:
                break
    predictor.close(document)


def _end(document: Document) -> tuple[int, int]:
    return len(document.lines) - 1, len(document.lines[-1])
