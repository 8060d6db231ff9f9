"""`forewrite evaluate`: how well models predict a text."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from forewrite_builder.cli import options
from forewrite_builder.cli.borrowed_options import borrow
from forewrite_models.ngrams.smoothing import DEFAULT_SMOOTHING, SMOOTHINGS, SmoothingName

EXAMPLES = """\b
Examples:
  forewrite evaluate essays/                        the shipped model
  forewrite evaluate essays/ --model english --model mine.db --mix
  forewrite evaluate --model mine.db                on its held-out lines
  forewrite evaluate --model mine.db --smoothing all --words 0 --json
"""


TYPED_WORDS = 20_000
TYPED_WORDS_WITH_NEURAL = 2_000


def _word_limit(value: str | None, default: int) -> int | None:
    if value == "all":
        return None
    if value is not None and not value.isdecimal():
        raise click.BadParameter(f"{value!r} is not a number, or all", param_hint="--words")
    return default if value is None else int(value)


@borrow("encoding", "wrapped", "column", "all", "jobs")
@click.command("evaluate", epilog=EXAMPLES)
@options.files_argument("paths", "[TEXT]...")
@click.option(
    "--model",
    "names",
    metavar="PATH",
    multiple=True,
    help="A model file, or a shipped one: english, de, fr. Repeat it to compare."
    "  [default: all shipped]",
)
@click.option(
    "--smoothing",
    "methods",
    type=click.Choice([*SMOOTHINGS, "all"]),
    multiple=True,
    help=f"Repeat it to compare.  [default: {DEFAULT_SMOOTHING}]",
)
@click.option("--mix", is_flag=True, help="Use the models together, as the server does.")
@click.option(
    "--words",
    metavar="N|all",
    help="Type a random sample of so many words of each longer source; 0 types nothing."
    f"  [default: {TYPED_WORDS}; {TYPED_WORDS_WITH_NEURAL} with --neural]",
)
@click.option(
    "--ghost/--no-ghost",
    default=None,
    help="Type it again with ghost text.  [default: for a TEXT, not for held-out lines]",
)
@click.option("--revise", is_flag=True, help="Also score ghost text in gaps of the finished text.")
@click.option("--neural", is_flag=True, help="Also measure each with the neural model.")
@click.option(
    "--neural-path",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="The same, with the neural model in this folder.",
)
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, metavar="N", help="Chooses that sample."
)
@click.option("--json", "as_json", is_flag=True, help="Print a list of rows.")
def command(
    paths: tuple[Path, ...],
    names: tuple[str, ...],
    methods: tuple[str, ...],
    mix: bool,
    words: str | None,
    ghost: bool | None,
    revise: bool,
    neural: bool,
    neural_path: Path | None,
    seed: int,
    as_json: bool,
    **given: Any,
) -> None:
    """Measure how well models predict a text, or without one their held-out lines.

    Each TEXT, a file or a folder, is one source. It is typed key by key through the predictor
    that the editors use. top-k is the share of words among the first k suggestions before their
    first letter; saved@k is the share of keys saved by taking a word once it is among them. It is
    typed once more with ghost text, for the keys that saves and how often it is wrong.
    """
    from contextlib import ExitStack, closing

    from forewrite_builder.cli.summary import skipped_summary
    from forewrite_builder.evaluation.display import tables
    from forewrite_builder.evaluation.results import Sampling, evaluate
    from forewrite_builder.evaluation.texts import held_out_texts, read_texts, seen_sources
    from forewrite_builder.evaluation.typing_task import Contender
    from forewrite_builder.pipeline import open_pipeline
    from forewrite_builder.settings import Cleaning, Resources
    from forewrite_builder.tasks.progress import terminal_progress
    from forewrite_builder.wording import printable
    from forewrite_models.ngrams.reader import SHIPPED_NAME, Model, locate

    if neural or neural_path:
        from forewrite_models.neural.manifest import default_folder, read_manifest

        neural_path = neural_path or default_folder()
        read_manifest(neural_path)
    limit = _word_limit(words, TYPED_WORDS_WITH_NEURAL if neural_path else TYPED_WORDS)
    is_default = not names
    names = tuple(dict.fromkeys(names or [SHIPPED_NAME]))
    with ExitStack() as stack:
        models = [stack.enter_context(closing(Model(locate(name)))) for name in names]
        cleaning = options.settings_from(Cleaning, given)
        texts = read_texts(paths, cleaning) if paths else held_out_texts(models)
    for line in skipped_summary(entry for text in texts for entry in text.skipped):
        click.echo(line, err=True)
    for model in models:
        for name in map(printable, seen_sources(model, texts)):
            click.echo(f"Note: {model.path} was built from a text named {name}.", err=True)

    is_ambiguous = len({model.name for model in models}) < len(models)
    files = {str(model.path) if is_ambiguous else model.name: model.path for model in models}
    groups = [list(files)] if mix else [[name] for name in files]
    chosen: list[SmoothingName] = [m for m in SMOOTHINGS if m in methods or "all" in methods]
    contenders = [
        Contender("+".join(group), tuple(files[name].resolve() for name in group), method)
        for group in groups
        for method in chosen or [DEFAULT_SMOOTHING]
    ]
    contenders = [replace(each, other_languages=is_default) for each in contenders]
    if neural_path:
        contenders += [replace(c, name=f"{c.name}+neural", neural=neural_path) for c in contenders]
    resources = options.settings_from(Resources, given)
    with terminal_progress() as progress, open_pipeline(resources, progress=progress) as pipeline:
        is_typed = {
            "menu": True,
            "ghost": bool(paths) if ghost is None else ghost,
            "revising": revise,
        }
        ways = tuple(way for way, is_wanted in is_typed.items() if is_wanted)
        rows = evaluate(pipeline, contenders, texts, Sampling(limit, seed, ways))
    click.echo(json.dumps(rows, indent=2) if as_json else "\n".join(tables(rows, seed)))
