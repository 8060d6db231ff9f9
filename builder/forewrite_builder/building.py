"""Makes models from cleaned sources, and records how."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from forewrite_builder.clean.held_out import held_out_path, write_held_out
from forewrite_builder.operations.loading import load_pieces
from forewrite_builder.operations.merging import merge
from forewrite_builder.operations.model_pieces import write_pieces
from forewrite_builder.operations.prune_to_size import shrink
from forewrite_builder.operations.pruning import prune
from forewrite_builder.outputs import HELD_OUT_LINES, MODEL, check_target
from forewrite_builder.pipeline import CleanedSource, Pipeline, open_pipeline
from forewrite_builder.read.inputs import files_on_disk
from forewrite_builder.settings import Counting, Recipe, Resources
from forewrite_builder.tasks.progress import Progress
from forewrite_models.atomic_file import draft_of, remove_drafts
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.writer import new_database

# Below this many words, most of what a corpus has to teach occurs only once.
SMALL_CORPUS = 100_000


@dataclass(frozen=True)
class Built:
    path: Path
    ngrams: list[int]
    held_out: Path | None


@dataclass(frozen=True)
class Build:
    texts: list[CleanedSource]
    models: list[Built]
    resumed_tasks: int


def build(
    recipe: Recipe, output: Path, resources: Resources, progress: Progress | None = None
) -> Build:
    """One model or, if the recipe asks, one for each source in the folder `output`."""
    targets = [output / f"{source.name}.db" for source in recipe.sources]
    for target in targets if recipe.per_source else [output]:
        check_target(target, MODEL, files_on_disk(recipe.sources))
        if any(source.cleaning.holdout for source in recipe.sources):
            check_target(held_out_path(target), HELD_OUT_LINES, files_on_disk(recipe.sources))
    with open_pipeline(resources, output, progress) as pipeline:
        texts = pipeline.clean(recipe.sources)
        groups = zip(([text] for text in texts), targets, strict=True)
        models = [
            _build_model(pipeline, group, recipe.counting, target)
            for group, target in (groups if recipe.per_source else [(texts, output)])
        ]
    return Build(texts, models, pipeline.workers.reused)


def _build_model(
    pipeline: Pipeline, texts: Sequence[CleanedSource], counting: Counting, target: Path
) -> Built:
    build: dict[str, object] = {
        "language": counting.language,
        "min_count": list(_minimum_counts(counting, texts)),
        "max_words": counting.max_words,
        "max_size": counting.max_size,
        "sources": [text.described() for text in texts],
    }
    held_out = {text.source.name: text.held_out for text in texts if text.source.cleaning.holdout}
    lines = held_out_path(target)
    for written in (target.resolve(), lines.resolve()):
        remove_drafts(written.parent, written.name)
    with ExitStack() as stack:
        if held_out:
            build["held_out"] = write_held_out(stack.enter_context(draft_of(lines)), held_out)
        if counting.max_size or any(text.source.weight != 1 for text in texts):
            ngrams = _weigh_and_prune(pipeline, texts, counting, target, build)
        else:
            ngrams = _count(pipeline, texts, counting, target, build)
    return Built(target, ngrams, lines if held_out else None)


def _count(
    pipeline: Pipeline,
    texts: Sequence[CleanedSource],
    counting: Counting,
    target: Path,
    build: Mapping[str, object],
) -> list[int]:
    blocks = [block for text in texts for block in text.encoded]
    min_counts = _minimum_counts(counting, texts)
    with new_database(target) as connection:
        return pipeline.count(blocks, min_counts, counting.max_words, connection, build)


def _weigh_and_prune(
    pipeline: Pipeline,
    texts: Sequence[CleanedSource],
    counting: Counting,
    target: Path,
    build: Mapping[str, object],
) -> list[int]:
    """Counts the sources of each weight together, then merges and prunes those models."""
    weights = sorted({text.source.weight for text in texts})
    paths = [pipeline.work.path / f"weight-{weight}.db" for weight in weights]
    is_mixed = len(weights) > 1
    # The cap on words must wait for the counts of all sources.
    each = replace(counting, max_words=None) if is_mixed else counting
    with ExitStack() as stack:
        models = []
        for weight, path in zip(weights, paths, strict=True):
            _count(
                pipeline, [text for text in texts if text.source.weight == weight], each, path, {}
            )
            models.append(stack.enter_context(closing(Model(path))))
        pieces = (
            load_pieces(pipeline, models[0]) if weights == [1] else merge(pipeline, models, weights)
        )
    if is_mixed and counting.max_words:
        pieces = prune(pipeline, pieces, (1,), counting.max_words)
    if counting.max_size:
        pieces = shrink(pipeline, pieces, counting.max_size, build)
    write_pieces(pipeline, pieces, target, build)
    return pieces.ngrams


def _minimum_counts(counting: Counting, texts: Sequence[CleanedSource]) -> tuple[int, ...]:
    """One for each order."""
    words = sum(text.tally.words for text in texts)
    given = counting.min_count or (1 if words < SMALL_CORPUS else 2,)
    return (*given, *given[-1:] * counting.order)[: counting.order]
