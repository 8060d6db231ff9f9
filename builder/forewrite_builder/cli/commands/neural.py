"""`forewrite neural`: sets up the optional neural model."""

from pathlib import Path

import click

from forewrite_models.errors import ForewriteError
from forewrite_models.neural.manifest import (
    DEFAULT_MODEL,
    RUNTIME_PACKAGES,
    default_folder,
    require_packages,
)

EXAMPLES = """\b
Examples:
  forewrite neural install
  forewrite neural install HuggingFaceTB/SmolLM2-360M -o ~/models/larger
  forewrite neural install ./SmolLM2-135M       a folder; uses no network
"""


@click.group("neural", epilog=EXAMPLES)
def command() -> None:
    """Set up the optional neural model."""


@command.command(epilog=EXAMPLES)
@click.argument("model", metavar="[MODEL_OR_FOLDER]", default=DEFAULT_MODEL)
@click.option(
    "-o",
    "--output",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to put it, for the setting neural.path.  [default: where the server looks]",
)
def install(model: str, output: Path | None) -> None:
    """Download a model from Hugging Face, or take it from a folder, and prepare it.

    The default is HuggingFaceTB/SmolLM2-135M: 270 MB to download, 138 MB once prepared.
    """
    require_packages("huggingface_hub", "ml_dtypes", "onnx", "safetensors", *RUNTIME_PACKAGES)
    from forewrite_builder.tasks.progress import terminal_progress
    from forewrite_models.neural.setup.install import check_target, download, prepare

    target = output or default_folder()
    check_target(target)
    if (source := Path(model)).is_dir():
        model = source.resolve().name
    elif source.exists() or source.is_absolute() or model.startswith((".", "~")):
        raise ForewriteError(f"{model} is not a folder")
    else:
        click.echo(f"Downloading {model}", err=True)
        source = download(model)
    with terminal_progress() as show:
        prepare(source, target, model, lambda *counts: show and show("Preparing", *counts))
    click.echo(f"{model} is ready in {target}")
    if output:
        click.echo(f"In your editor's Forewrite settings, set neural.path to {target.resolve()}.")
    else:
        click.echo("Your editor will use it, unless the setting neural.enabled is false.")
