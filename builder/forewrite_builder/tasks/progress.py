"""Shows a pipeline's progress on a terminal, and nothing anywhere else."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Told the stage, how many of its tasks are finished, and how many it has so far.
Progress = Callable[[str, int, int], None]


@contextmanager
def terminal_progress() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description:<14}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
    ) as display:
        bar = display.add_task("Reading", total=None)
        # One short of done, or the clock would stop between stages.
        yield lambda stage, done, total: display.update(
            bar, description=stage, completed=done, total=max(total, done + 1)
        )
