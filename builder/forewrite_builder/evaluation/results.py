"""Runs every contender on every text, and turns the tallies into figures."""

import json
import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from forewrite_builder.evaluation.scoring import score_lines, tally_scores
from forewrite_builder.evaluation.texts import Trial
from forewrite_builder.evaluation.typist import MENU_SIZES, Contender, Typed, type_passages
from forewrite_builder.pipeline import Pipeline
from forewrite_builder.tasks.work import Task

# Characters for one task. Scoring gains from size, as it reads each context once in a task.
_TYPED_AT_ONCE = 15_000
_SCORED_AT_ONCE = 3_000_000
_Item = TypeVar("_Item")


def evaluate(
    pipeline: Pipeline,
    contenders: Sequence[Contender],
    texts: Sequence[Trial],
    words: int | None,
    seed: int,
) -> list[dict[str, Any]]:
    """A row for each contender and text, and one for all texts. `words` of each text are typed."""
    typing: dict[tuple[Contender, int], list[Task]] = {}
    scoring: dict[tuple[Contender, int], list[list[Task]]] = {}
    is_whole = []
    for number, text in enumerate(texts):
        passages, whole = text.sample(words, seed)
        is_whole.append(whole)
        sizes = [len(passage.text) for passage in passages]
        typed = list(_stored(pipeline, passages, sizes, _TYPED_AT_ONCE))
        scored = list(_stored(pipeline, text.lines, list(map(len, text.lines)), _SCORED_AT_ONCE))
        task = pipeline.work.task
        for each in contenders:
            typing[each, number] = [task(type_passages, each, part) for part in typed]
            scoring[each, number] = [
                [task(score_lines, model, each.smoothing, part) for model in each.models]
                for part in ([] if each.neural else scored)
            ]
    tasks = [task for parts in scoring.values() for part in parts for task in part]
    tasks += [task for part in typing.values() for task in part]
    work = len(contenders) * sum(len(line) for text in texts for line in text.lines)
    # A neural model has a process of its own, and needs the cores.
    if work > _TYPED_AT_ONCE and not any(each.neural for each in contenders):
        pipeline.workers.start()
    list(pipeline.workers.run("Measuring", {task.output: task for task in tasks}.values()))

    rows = []
    for each in contenders:
        tallies = [
            (
                sum((Typed.load(task.output) for task in typing[each, number]), Typed()),
                _total([tally_scores([t.output for t in part]) for part in scoring[each, number]]),
            )
            for number in range(len(texts))
        ]
        for text, whole, (typed_text, scores) in zip(texts, is_whole, tallies, strict=True):
            rows.append(_row(each, text.name, whole, typed_text, scores))
        if len(texts) > 1:
            all_typed = sum((tally[0] for tally in tallies), Typed())
            rows.append(_row(each, None, all(is_whole), all_typed, _total([s for _, s in tallies])))
    return rows


def _stored(
    pipeline: Pipeline, items: Sequence[_Item], sizes: Sequence[int], limit: int
) -> Iterator[Path]:
    start = filled = 0
    for end, size in enumerate(sizes, start=1):
        filled += size
        if filled >= limit or end == len(items):
            yield pipeline.work.store("trial", json.dumps(items[start:end]).encode())
            start, filled = end, 0


def _total(tallies: Sequence[Counter[str]]) -> Counter[str]:
    return sum(tallies, Counter[str]())


def _row(
    contender: Contender, source: str | None, is_whole: bool, typed: Typed, scores: Counter[str]
) -> dict[str, Any]:
    counts, seconds = typed.counts, sorted(typed.seconds)
    # Stupid backoff's scores are not probabilities; a mixture's order is the predictor's to settle.
    has_perplexity = contender.smoothing != "stupid" and scores["tokens"]
    has_order = len(contender.models) == 1
    perplexity = math.exp(scores["micronats"] / 1e6 / max(1, scores["tokens"]))
    return {
        "model": contender.name,
        "smoothing": contender.smoothing,
        "source": source,
        "model_bytes": sum(path.stat().st_size for path in contender.models),
        "typed_words": counts["words"],
        "is_sample": not is_whole,
        **{f"top{k}": _percent(counts, f"top{k}", "words") for k in MENU_SIZES},
        **{f"saved{k}": _percent(counts, f"saved{k}", "keys") for k in MENU_SIZES},
        "median_ms": round(1e3 * statistics.median(seconds), 3) if seconds else None,
        "p99_ms": round(1e3 * seconds[len(seconds) * 99 // 100], 3) if seconds else None,
        "words": scores["words"],
        **{
            f"alone_top{k}": _percent(scores, f"top{k}", "words") if has_order else None
            for k in MENU_SIZES
        },
        "perplexity": round(perplexity, 2) if has_perplexity else None,
        "unknown": _percent(scores, "unknown", "words"),
    }


def _percent(counts: Counter[str], part: str, whole: str) -> float | None:
    return round(100 * counts[part] / counts[whole], 2) if counts[whole] else None
