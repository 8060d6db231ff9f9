"""Where `forewrite-ls` starts. Each worker process imports this too, so it imports little."""

import multiprocessing


def main() -> None:
    # In a frozen build a worker process must not see the options.
    multiprocessing.freeze_support()
    from forewrite_server.serving import command

    command()
