"""Runs every contender on every text, and turns the tallies into figures."""

import json
import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from forewrite_builder.evaluation.scoring import score_lines, tally_scores
from forewrite_builder.evaluation.texts import Trial
from forewrite_builder.evaluation.typing_task import WAYS, Contender, load_keystrokes, type_passages
from forewrite_builder.pipeline import Pipeline
from forewrite_builder.tasks.work import Task
from forewrite_models.typist import MENU_SIZES, Keystrokes, percent

# Characters for one task. Scoring gains from size, as it reads each context once in a task.
_TYPED_AT_ONCE = 15_000
_SCORED_AT_ONCE = 2_000_000
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Sampling:
    words: int | None  # typed of each text; None for all
    seed: int
    ways: tuple[str, ...]


@dataclass
class _Tasks:
    """All that measures one contender on one text."""

    typing: dict[str, list[Task]]  # by way
    scoring: list[list[Task]]  # by part of the text, and by model

    def __iter__(self) -> Iterator[Task]:
        return chain(*self.typing.values(), *self.scoring)


def evaluate(
    pipeline: Pipeline, contenders: Sequence[Contender], texts: Sequence[Trial], sampling: Sampling
) -> list[dict[str, Any]]:
    """A row for each contender and text, and one for all texts."""
    planned: dict[Contender, list[_Tasks]] = {each: [] for each in contenders}
    is_whole = []
    for text in texts:
        passages, whole = text.sample(sampling.words, sampling.seed)
        is_whole.append(whole)
        typed = list(_stored(pipeline, passages, [len(p.text) for p in passages], _TYPED_AT_ONCE))
        scored = list(_stored(pipeline, text.lines, list(map(len, text.lines)), _SCORED_AT_ONCE))
        for each in contenders:
            planned[each].append(_plan(pipeline, each, sampling.ways, typed, scored))
    work = len(contenders) * sum(len(line) for text in texts for line in text.lines)
    # A neural model has a process of its own, and needs the cores.
    if work > _TYPED_AT_ONCE and not any(each.neural for each in contenders):
        pipeline.workers.start()
    tasks = {task.output: task for plans in planned.values() for plan in plans for task in plan}
    list(pipeline.workers.run("Measuring", tasks.values()))

    rows = []
    for each, plans in planned.items():
        for text, whole, plan in zip(texts, is_whole, plans, strict=True):
            rows.append(_row(each, text.name, whole, [plan]))
        if len(texts) > 1:
            rows.append(_row(each, None, all(is_whole), plans))
    return rows


def _plan(
    pipeline: Pipeline, each: Contender, ways: Sequence[str], typed: list[Path], scored: list[Path]
) -> _Tasks:
    task = pipeline.work.task
    return _Tasks(
        {way: [task(type_passages, each, way, part) for part in typed] for way in ways},
        [
            [task(score_lines, model, each.smoothing, part) for model in each.models]
            for part in ([] if each.neural else scored)
        ],
    )


def _stored(
    pipeline: Pipeline, items: Sequence[_Item], sizes: Sequence[int], limit: int
) -> Iterator[Path]:
    start = filled = 0
    for end, size in enumerate(sizes, start=1):
        filled += size
        if filled >= limit or end == len(items):
            yield pipeline.work.store("trial", json.dumps(items[start:end]).encode())
            start, filled = end, 0


def _row(
    contender: Contender, source: str | None, is_whole: bool, plans: Sequence[_Tasks]
) -> dict[str, Any]:
    typed = {way: Keystrokes() for way in WAYS}
    scores = Counter[str]()
    for plan in plans:
        for way, tasks in plan.typing.items():
            typed[way] = sum((load_keystrokes(task.output) for task in tasks), typed[way])
        for part in plan.scoring:
            scores += tally_scores([task.output for task in part])
    seconds = sorted(typed["menu"].seconds)
    # Stupid backoff's scores are not probabilities; a mixture's order is the predictor's to settle.
    has_perplexity = contender.smoothing != "stupid" and scores["tokens"]
    has_order = len(contender.models) == 1
    perplexity = math.exp(scores["micronats"] / 1e6 / max(1, scores["tokens"]))
    return {
        "model": contender.name,
        "smoothing": contender.smoothing,
        "source": source,
        "model_bytes": sum(path.stat().st_size for path in contender.models),
        "typed_words": typed["menu"].counts["words"],
        "is_sample": not is_whole,
        **typed["menu"].menu_scores(),
        **{
            f"{way}_{name}": value
            for way in ("ghost", "revising")
            for name, value in typed[way].ghost_scores().items()
        },
        "median_ms": round(1e3 * statistics.median(seconds), 3) if seconds else None,
        "p99_ms": round(1e3 * seconds[len(seconds) * 99 // 100], 3) if seconds else None,
        "words": scores["words"],
        **{
            f"alone_top{k}": percent(scores, f"top{k}", "words") if has_order else None
            for k in MENU_SIZES
        },
        "perplexity": round(perplexity, 2) if has_perplexity else None,
        "unknown": percent(scores, "unknown", "words"),
    }
