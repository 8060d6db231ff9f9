"""What a worker process does to the personal store. Each task may safely be run twice.

Imports are made inside, so that the server itself never loads the code that writes.
"""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from forewrite_models.errors import ForewriteError
from forewrite_server.runtime.worker_process import Progress, Task

# What to answer, and the sentences to show.
Reply = tuple[Any, list[str]]


def change_word(action: str, text: str, _: Progress) -> Reply:
    from forewrite_models.personal.actions import change_each

    notes: list[str] = []
    done = change_each(action, [text], notes.append)
    return None, notes + done


def list_words(_: Progress) -> Reply:
    from forewrite_models.personal import actions
    from forewrite_models.personal.store import with_store

    notes: list[str] = []
    return with_store(actions.entries, notes.append, create=False), notes


def learn_folder(
    folder: Path, models: Sequence[Path], exclude: Sequence[str], progress: Progress
) -> Reply:
    from forewrite_models.personal.learning import learn_paths

    outcome = learn_paths([folder], models, progress, exclude)
    more = ["`forewrite learn` lists the rest."] * (len(outcome.notes) > 2)
    return None, [str(outcome), *outcome.notes[:2], *more]


def learn_saved(
    saved: Mapping[Path, tuple[str, str]], models: Sequence[Path], _: Progress
) -> Reply:
    """From each file's language and text."""
    from forewrite_models.discovery.text_files import Skipped, text_tokens
    from forewrite_models.personal.learning import learn_texts
    from forewrite_models.prose import syntax_for_language

    texts = {}
    for file, (language, text) in saved.items():
        with contextlib.suppress(Skipped):
            texts[file] = text_tokens(text, syntax_for_language(language))
    return None, learn_texts(texts, models).notes


def run_all(tasks: Sequence[Task[Reply]], progress: Progress) -> None:
    for task in tasks:
        with contextlib.suppress(ForewriteError):
            task(progress)
