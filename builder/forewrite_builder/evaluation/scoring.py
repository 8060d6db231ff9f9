"""Scores every token of a text by one model's smoothing alone, with no document around it."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from forewrite_builder.encode.chunks import tokens_of_chunk
from forewrite_builder.evaluation.typist import MENU_SIZES
from forewrite_builder.tasks.array_files import ArrayFile, save_arrays
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.smoothing import SMOOTHINGS, Smoothing, SmoothingName, best_ids
from forewrite_models.text.tokens import BOUNDARY, UNKNOWN, fold, is_word


def score_lines(output: Path, model_path: Path, method: SmoothingName, lines: Path) -> None:
    """Task: each token's probability (0 if it is unknown), and each word's place in the menu."""
    tokens = folded_tokens(json.loads(lines.read_bytes()))
    with closing(Model(model_path)) as model:
        probability, place = _scores(SMOOTHINGS[method](model), tokens)
    words = np.array([is_word(token) or token == UNKNOWN for token in tokens[1:]], bool)
    save_arrays(output, probability=np.array(probability), place=np.array(place), is_word=words)


def folded_tokens(lines: Sequence[str]) -> list[str]:
    """With one BOUNDARY before, between and after the sentences."""
    known: dict[str, list[str]] = {"\n": [BOUNDARY]}
    tokens = [BOUNDARY]
    for line in lines:
        for chunk in [*line.split(), "\n"]:
            if chunk not in known:
                known[chunk] = [fold(token) for token in tokens_of_chunk(chunk)]
            for token in known[chunk]:
                if token != BOUNDARY or tokens[-1] != BOUNDARY:
                    tokens.append(token)
    return tokens


def _scores(smoothing: Smoothing, tokens: list[str]) -> tuple[list[float], list[int]]:
    model, most = smoothing.model, max(MENU_SIZES)
    first_word, _ = model.prefix_range("")
    ids = {word: word_id for word_id, word in enumerate(model.words()) if word != UNKNOWN}
    word_ids = [ids.get(token, -1) for token in tokens]
    probability, place = [0.0] * len(tokens), [most] * len(tokens)

    # In the order of their contexts, so that each is read and ranked once.
    stream = np.array([-1] * model.order + word_ids)
    before = [stream[model.order - back : len(stream) - back] for back in range(model.order, 0, -1)]
    last_step = None
    for at in np.lexsort(before).tolist():
        if not at or (word_id := word_ids[at]) < 0:
            continue
        step = smoothing.step(tokens[max(0, at - model.order) : at])
        if step is not last_step:
            last_step, scores, best = step, smoothing.spread(step), None
        probability[at] = scores.item(word_id)
        if word_id >= first_word:
            if best is None:
                best = (best_ids(scores[first_word:], most) + first_word).tolist()
            if word_id in best:
                place[at] = best.index(word_id)
    return probability[1:], place[1:]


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
