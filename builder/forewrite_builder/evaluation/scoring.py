"""Scores every token of a text by one model's smoothing alone, with no document around it."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from forewrite_builder.asking.bulk_scores import BulkScores, TokenStream
from forewrite_builder.tasks.array_files import ArrayFile, save_arrays
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.smoothing import SMOOTHINGS, SmoothingName
from forewrite_models.typist import MENU_SIZES


def score_lines(output: Path, model_path: Path, method: SmoothingName, lines: Path) -> None:
    """Task: each token's probability (0 if it is unknown), and each word's place in the menu."""
    text = TokenStream.of(json.loads(lines.read_bytes()))
    with closing(Model(model_path)) as model:
        ids = text.word_ids(model)
        scores = BulkScores(SMOOTHINGS[method](model), ids)
        # A line of nothing but marks is no sentence.
        is_known = (ids[1:] != model.unknown) & ((text.stream[1:] | text.stream[:-1]) != 0)
        place = np.where(is_known & text.is_word, scores.places(), max(MENU_SIZES))
    save_arrays(
        output, probability=scores.probability * is_known, place=place, is_word=text.is_word
    )


def tally_scores(by_model: Sequence[Path]) -> Counter[str]:
    """Figures that add up, from the models' scores for one text. Models mix in equal shares."""
    files = [ArrayFile(path) for path in by_model]
    probability = np.mean([file.read("probability") for file in files], axis=0)
    words, known = files[0].read("is_word"), probability > 0
    place = files[0].read("place")
    return Counter(
        {
            "words": int(words.sum()),
            "unknown": int((words & ~known).sum()),
            "tokens": int(known.sum()),
            "micronats": round(-1e6 * np.log(probability[known]).sum()),
            **{f"top{size}": int((place < size).sum()) for size in MENU_SIZES},
        }
    )
