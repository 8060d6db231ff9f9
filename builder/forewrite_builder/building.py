"""Makes models from cleaned sources, and records how."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from forewrite_builder.clean.held_out import held_out_path, write_held_out
from forewrite_builder.operations.loading import load_counts
from forewrite_builder.operations.merging import merge_counts
from forewrite_builder.operations.prune_to_size import prune_to_size
from forewrite_builder.operations.pruning import prune_counts
from forewrite_builder.pipeline import Pipeline, Text
from forewrite_builder.settings import Counting
from forewrite_models.atomic_file import draft_of, remove_drafts
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.counting import Counts
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.schema import APPLICATION_ID
from forewrite_models.ngrams.writer import new_database, write_model

# Below this many words, most of what a corpus has to teach occurs only once.
SMALL_CORPUS = 100_000
_APPLICATION_ID = slice(68, 72)  # in an SQLite file's header


@dataclass(frozen=True)
class Built:
    path: Path
    ngrams: list[int]
    held_out: Path | None


def build_model(
    pipeline: Pipeline, texts: Sequence[Text], counting: Counting, target: Path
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
    texts: Sequence[Text],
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
    texts: Sequence[Text],
    counting: Counting,
    target: Path,
    build: Mapping[str, object],
) -> list[int]:
    """Counts the sources of each weight together, then works on whole models in memory."""
    weights = sorted({text.source.weight for text in texts})
    paths = [pipeline.work.path / f"weight-{weight}.db" for weight in weights]
    is_mixed = len(weights) > 1
    # The cap on words must wait for the counts of all sources.
    each = replace(counting, max_words=None) if is_mixed else counting
    ngrams = 0
    for weight, path in zip(weights, paths, strict=True):
        group = [text for text in texts if text.source.weight == weight]
        ngrams += sum(_count(pipeline, group, each, path, {}))
    pipeline.workers.rest()
    pipeline.budget.check_whole_model(ngrams)

    counts = _load(paths[0]) if weights == [1] else merge_counts([*map(_load, paths)], weights)
    if is_mixed and counting.max_words:
        counts = prune_counts(counts, max_words=counting.max_words)
    if counting.max_size:
        counts = prune_to_size(counts, counting.max_size, build)
    write_model(counts, target, build)
    with closing(Model(target)) as model:
        return list(model.info["ngrams"])


def _load(path: Path) -> Counts:
    with closing(Model(path)) as model:
        return load_counts(model)


def _minimum_counts(counting: Counting, texts: Sequence[Text]) -> tuple[int, ...]:
    """One for each order."""
    words = sum(text.tally.words for text in texts)
    given = counting.min_count or (1 if words < SMALL_CORPUS else 2,)
    return (*given, *given[-1:] * counting.order)[: counting.order]


def check_target(target: Path) -> None:
    """Refuse, before any work, to put a model in place of something that is not one."""
    if target.is_dir():
        raise ForewriteError(f"{target} is a folder; name the model's file")
    if not target.exists():
        return
    if not target.is_file():
        raise ForewriteError(f"{target} is not a regular file")
    with target.open("rb") as file:
        header = file.read(_APPLICATION_ID.stop)
    is_model = header[_APPLICATION_ID] == APPLICATION_ID.to_bytes(4)
    # A damaged model must be replaceable, so a name that ends in .db is taken at its word.
    is_other_database = header.startswith(b"SQLite") and len(header) == _APPLICATION_ID.stop
    if header and not is_model and (is_other_database or target.suffix != ".db"):
        raise ForewriteError(f"{target} exists and is not a model; remove it, or name another file")
