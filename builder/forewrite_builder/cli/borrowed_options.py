"""Single options that several commands take, most of them out of the builder's groups."""

from collections.abc import Callable
from pathlib import Path

import click

from forewrite_builder.cli.options import cleaning_options, counting_options, resource_options

model_output = click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(path_type=Path),
    metavar="MODEL",
    help="The model to write.",
)


def borrow(*names: str) -> Callable[[click.Command], click.Command]:
    """Goes above `click.command`. Names are as the callback receives them: `max_size`."""
    groups = cleaning_options(counting_options(resource_options(lambda: None)))
    by_name = {option.name: option for option in click.command()(groups).params}

    def decorate(command: click.Command) -> click.Command:
        command.params += [by_name[name] for name in names]
        return command

    return decorate
