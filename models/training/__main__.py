"""Everything that makes shipped data starts here: `python -m training --help`."""

import click

from training import rebuilding
from training.ranker.commands import COMMANDS

main = click.Group(
    commands=[rebuilding.command, *COMMANDS],
    help="Make the models and weights that Forewrite ships.",
)

if __name__ == "__main__":
    main()
