"""`forewrite doctor`: checks that the server starts and suggests."""

import json
import shutil
import sysconfig
from typing import Any

import click

from forewrite_models.errors import ForewriteError

SERVER = "forewrite-ls"
EXAMPLES = """\b
Examples:
  forewrite doctor
  forewrite doctor --model mine.db
  forewrite doctor --options '{"smoothing": "katz"}'
"""


def _parse_options(_context: click.Context, _option: click.Parameter, text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise click.BadParameter(f"it is not JSON ({error})") from error


@click.command("doctor", epilog=EXAMPLES)
@click.option("--model", "models", multiple=True, metavar="PATH", help="A model to check.")
@click.option(
    "--options", default="{}", metavar="JSON", callback=_parse_options, help="Settings to check."
)
@click.option("--server", metavar="PATH", help=f"The program to check.  [default: {SERVER}]")
def command(models: tuple[str, ...], options: Any, server: str | None) -> None:
    """Start the language server as an editor does, make requests, and report."""
    import asyncio

    from forewrite_builder.cli.examination import examine
    from forewrite_models.neural.manifest import MANIFEST, default_folder
    from forewrite_models.personal.store_file import store_path

    # Asked for by name, an installed model that lacks its runtime is reported, not passed over.
    if isinstance(options, dict) and (default_folder() / MANIFEST).exists():
        options.setdefault("neural", {"enabled": True})
    program = shutil.which(server or SERVER)
    if not program and not server:
        scripts = sysconfig.get_path("scripts")
        program = shutil.which(SERVER, path=scripts)
        _report("note", f"{SERVER} is not on PATH, where editors look for it; add {scripts}")
    if not program:
        raise ForewriteError(f"cannot find the program {server or SERVER}")
    _report("program", program)
    arguments = [argument for model in models for argument in ("--model", model)]
    problems = asyncio.run(examine([program, "--stdio", *arguments], options, _report))
    store = store_path()
    _report("your words", str(store) if store.exists() else f"none stored (would be in {store})")
    for problem in problems:
        _report("problem", problem)
    if problems:
        raise SystemExit(1)
    click.echo("All is well.")


def _report(label: str, text: str) -> None:
    click.echo(f"{label:<12}{text}")
