"""The `forewrite` command: finds the subcommands and turns faults into one line."""

import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from forewrite_builder.cli import commands
from forewrite_models.errors import ForewriteError

EXAMPLES = """\b
Examples:
  forewrite suggest "as soon "
  forewrite build notes/ mail.txt.gz -o mine.db
  forewrite suggest "the harb" --model mine.db
  forewrite info mine.db
"""


class _Commands(click.Group):
    """Imports only the subcommand that runs, so that quick ones start quickly."""

    def main(self, *arguments: Any, **settings: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # On Windows a pipe would get a code page that lacks most letters.
                encoding = stream.encoding if stream.isatty() else "utf-8"
                stream.reconfigure(encoding=encoding, errors="backslashreplace")
        # On Windows, Click would expand `--exclude draft-*` and abbreviations like files.
        return super().main(*arguments, **{"windows_expand_args": False, **settings})

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in pkgutil.iter_modules(commands.__path__):
            if module.name.rstrip("_") == cmd_name:
                found = importlib.import_module(f"{commands.__name__}.{module.name}")
                command: click.Command = found.command
                return command
        return None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ForewriteError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error


@click.group(
    "forewrite",
    cls=_Commands,
    epilog=EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="forewrite")
def main() -> None:
    """Build, inspect and try the models behind Forewrite's predictive text."""
