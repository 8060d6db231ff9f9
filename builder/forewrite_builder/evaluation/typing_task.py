"""Types passages through the server's predictor: with the menu, with ghost text, or revising."""

import json
import math
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path

from forewrite_builder.evaluation.texts import Passage
from forewrite_models import typist
from forewrite_models.documents.document import Document
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.smoothing import SmoothingName
from forewrite_models.prediction.predictor import Options, Predictor
from forewrite_models.prose import syntax_for_path
from forewrite_models.typist import Editor, Keystrokes

WAYS: dict[str, Callable[[str, Editor], Keystrokes]] = {
    "menu": typist.type_with_menu,
    "ghost": typist.type_with_ghost,
    "revising": typist.revise,
}


@dataclass(frozen=True)
class Contender:
    """What is measured: one model or a mixture, read through one smoothing method."""

    name: str
    models: tuple[Path, ...]
    smoothing: SmoothingName
    neural: Path | None = None  # the folder of a neural model that advises them
    other_languages: bool = False  # the shipped models take over where theirs is written


def type_passages(output: Path, contender: Contender, way: str, passages: Path) -> None:
    """Task: what typing a stored list of passages in one of the WAYS gives."""
    keys = Keystrokes()
    with ExitStack() as stack:
        models = [stack.enter_context(closing(Model(path))) for path in contender.models]
        predictor = Predictor(
            models, Options(contender.smoothing), other_languages=contender.other_languages
        )
        if contender.neural:
            from forewrite_models.neural.adviser import NeuralAdviser

            adviser = stack.enter_context(closing(NeuralAdviser(contender.neural)))
            adviser.link.wait_until_free(math.inf)
            predictor.set_adviser(adviser)
        for passage in starmap(Passage, json.loads(passages.read_bytes())):
            document = Document(passage.lead, syntax_for_path(passage.markup))
            predictor.open(document)
            editor = Editor(predictor, document)
            if way == "revising":
                editor.put_ahead(passage.rest)
            editor.rest()
            keys += WAYS[way](passage.text, editor)
            predictor.close(document)
    output.write_text(json.dumps([keys.counts, keys.seconds]))


def load_keystrokes(path: Path) -> Keystrokes:
    counts, seconds = json.loads(path.read_bytes())
    return Keystrokes(Counter(counts), seconds)
