"""What a worker does to the personal store. Each job may safely be run twice.

Imports are made inside, so that the server starts without the code that writes.
"""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from forewrite_models.errors import ForewriteError
from forewrite_server.runtime.worker_process import Job, Report

# What to answer, and the sentences to show.
Reply = tuple[Any, list[str]]
# By file: its language, its lines, and which of them were typed while learning was paused.
Saves = Mapping[Path, tuple[str, list[str], bytes]]

_SKIPPED_SHOWN = 2


class LearningRules(NamedTuple):
    models: Sequence[Path]  # a word that is used once is learned only if one of these knows it
    roots: Sequence[Path]
    exclude: Sequence[str]


def change_word(action: str, text: str, _: Report) -> Reply:
    from forewrite_models.personal.actions import change_each

    notes: list[str] = []
    done = change_each(action, [text], notes.append)
    return None, notes + done


def abbreviate(short: str, expansion: str, _: Report) -> Reply:
    from forewrite_models.personal.actions import set_abbreviation

    notes: list[str] = []
    done = set_abbreviation(short, expansion, notes.append)
    return None, [*notes, done]


def list_words(_: Report) -> Reply:
    from forewrite_models.personal.actions import entries
    from forewrite_models.personal.store import look_in_store

    return look_in_store(entries), []


def learn_folder(folder: Path, rules: LearningRules, report: Report) -> Reply:
    from forewrite_models.personal.learning import learn_paths

    outcome = learn_paths([folder], rules.models, report, rules.exclude, roots=rules.roots)
    return None, [str(outcome), *outcome.notes, *outcome.some_skipped(_SKIPPED_SHOWN)]


def unlearn(path: Path, _: Report) -> Reply:
    from forewrite_models.personal.learning import forget_paths

    notes: list[str] = []
    done = forget_paths([path], notes.append)
    return None, [*notes, done]


def prepare(_: Report) -> None:
    """Imports what a save needs, so that the first is stored as soon as any other."""
    from forewrite_models.personal import learning, table_setup  # noqa: F401


def learn_saved(saves: Saves, rules: LearningRules, report: Report) -> Reply:
    """Answers with the tokens that wait for `settle`. It raises what is worth another try."""
    from forewrite_models.discovery.privacy import Privacy
    from forewrite_models.discovery.secret_passages import hide_lines
    from forewrite_models.discovery.text_files import prose_tokens, text_prose
    from forewrite_models.personal import learning
    from forewrite_models.prose import syntax_for_language

    texts, privacy = {}, Privacy(rules.roots, rules.exclude)
    for file, (language, lines, held_back) in saves.items():
        report()
        # It may have come to be ignored since it was opened.
        if not privacy.why_private(file):
            text = "\n".join(hide_lines(lines, held_back))
            prose, _ = text_prose(text, syntax_for_language(language, file.name))
            texts[file.resolve()] = prose_tokens(prose)
    report()
    try:
        outcome = learning.learn_saved(texts, rules.models)
    except learning.TooMuchText as error:
        return 0, [str(error)]
    return outcome.unsettled_tokens, outcome.notes


def settle(even_if_settled: bool, _: Report) -> Reply:
    from forewrite_models.personal import learning

    notes: list[str] = []
    learning.settle(notes.append, even_if_settled)
    return 0, notes


def run_all(jobs: Sequence[Job[Reply]], report: Report) -> None:
    for job in jobs:
        with contextlib.suppress(ForewriteError):
            job(report)
