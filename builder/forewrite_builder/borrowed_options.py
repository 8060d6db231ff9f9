"""Gives a command single options out of the builder's groups, so that each is defined once."""

from collections.abc import Callable

import click

from forewrite_builder.options import cleaning_options, counting_options, resource_options


def borrow(*names: str) -> Callable[[click.Command], click.Command]:
    """Goes above `click.command`. Names are as the callback receives them: `max_size`."""
    groups = cleaning_options(counting_options(resource_options(lambda: None)))
    by_name = {option.name: option for option in click.command()(groups).params}

    def decorate(command: click.Command) -> click.Command:
        command.params += [by_name[name] for name in names]
        return command

    return decorate
