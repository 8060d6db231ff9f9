"""Everything that makes shipped data starts here: `python -m training --help`."""

import click

from training import rebuilding

main = click.Group(
    commands=[rebuilding.command], help="Make the models and weights that Forewrite ships."
)

if __name__ == "__main__":
    main()
