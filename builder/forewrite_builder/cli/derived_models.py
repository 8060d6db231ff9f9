"""What the commands that work on finished models share: the pipeline, the record, the summary."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from rich.filesize import decimal

from forewrite_builder.cli.options import settings_from
from forewrite_builder.operations.model_pieces import CutModel, write_pieces
from forewrite_builder.pipeline import Pipeline, open_pipeline
from forewrite_builder.settings import Resources
from forewrite_builder.tasks.progress import terminal_progress
from forewrite_builder.wording import by_order
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.reader import Model, locate
from forewrite_models.ngrams.vocabulary import Vocabulary
from forewrite_models.text.tokens import FIRST_WORD


@contextmanager
def working_on(
    names: Sequence[str], options: Mapping[str, Any], shows_progress: bool = True
) -> Iterator[tuple[Pipeline, list[Model]]]:
    with ExitStack() as stack:
        models = [stack.enter_context(closing(Model(locate(name)))) for name in names]
        progress = stack.enter_context(terminal_progress()) if shows_progress else None
        resources = settings_from(Resources, options)
        yield stack.enter_context(open_pipeline(resources, progress=progress)), models


def recorded(model: Model, key: str) -> list[Any]:
    """A list in the record of how the model was made, which a stranger may have written."""
    value = model.build.get(key)
    return value if isinstance(value, list) else []


def is_pruned(model: Model) -> bool:
    """Whether it lacks n-grams that its text had."""
    limits = [model.build.get("max_words"), model.build.get("max_size")]
    limits += [least != 1 for least in recorded(model, "min_count")]
    return any(limits) or int(model.spectra[1:, 0].sum()) > sum(model.ngrams[1:])


def check_words(vocabulary: Vocabulary) -> None:
    if vocabulary.words[-1] < FIRST_WORD:
        raise ForewriteError("no words are left for a model")


def save(pipeline: Pipeline, pieces: CutModel, target: Path, build: Mapping[str, object]) -> str:
    check_words(pieces.head.vocabulary)
    write_pieces(pipeline, pieces, target, build)
    return wrote(target)


def wrote(target: Path) -> str:
    with closing(Model(target)) as model:
        return f"Wrote {target} ({decimal(target.stat().st_size)}): {by_order(model.ngrams)}."
