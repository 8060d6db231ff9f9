"""Lets the operations on pieces serve counts that are already in memory, as training has them."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing

from forewrite_builder.operations.loading import load_counts
from forewrite_builder.operations.model_pieces import CutModel, write_pieces
from forewrite_builder.pipeline import Pipeline, open_pipeline
from forewrite_builder.settings import Resources
from forewrite_models.ngrams.counting import Counts
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.writer import write_model


def on_counts(
    operation: Callable[[Pipeline, list[Model]], CutModel], parts: Sequence[Counts]
) -> Counts:
    with open_pipeline(Resources(jobs=1)) as pipeline, ExitStack() as stack:
        *paths, result = (pipeline.work.path / f"{number}.db" for number in range(len(parts) + 1))
        for counts, path in zip(parts, paths, strict=True):
            write_model(counts, path, {})
        models = [stack.enter_context(closing(Model(path))) for path in paths]
        write_pieces(pipeline, operation(pipeline, models), result, {})
        return load_counts(stack.enter_context(closing(Model(result))))
