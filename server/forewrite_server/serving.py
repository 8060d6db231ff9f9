"""The `forewrite-ls` command: prepares the process, then serves one editor over stdio."""

import gc
import logging
import os
import signal
import sys
from multiprocessing import resource_tracker

import click


@click.command(
    "forewrite-ls",
    help="Forewrite's language server. An editor starts it; `forewrite doctor` checks it.",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("--stdio", is_flag=True, expose_value=False, help="Use stdio (always the case).")
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="PATH",
    help="A model to use in place of the shipped one, which is called `english`. Repeatable.",
)
@click.version_option(package_name="forewrite")
def command(models: tuple[str, ...]) -> None:
    # The arrays are small: threads would only add memory and start-up time.
    for name in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[name] = "1"
    # Workers start as `python -c`, which would otherwise import from the folder that is open.
    os.environ["PYTHONSAFEPATH"] = "1"
    # Python would start a process of 13 MB to track semaphores, of which the server has none.
    resource_tracker._resource_tracker._fd = os.open(os.devnull, os.O_WRONLY)  # type: ignore[attr-defined]
    # With huge pages, an array takes all its memory once any part of it is used.
    os.environ["NUMPY_MADVISE_HUGEPAGE"] = "0"
    # The server uses no network, and asyncio does without this library, which is large.
    sys.modules["ssl"] = None  # type: ignore[assignment]
    logging.basicConfig(format="forewrite-ls: %(message)s")
    # pygls logs whole messages when one fails, and they hold the writer's text.
    logging.getLogger("pygls").setLevel(logging.CRITICAL + 1)

    # What is imported lives for ever. Collecting it would slow the start and, later, some key.
    gc.disable()
    from forewrite_server.lsp.transport import take_stdio
    from forewrite_server.server import ForewriteServer

    server = ForewriteServer(models)
    # A job on a thread then holds up a key for this long at a time, not for 5 ms.
    sys.setswitchinterval(0.0005)
    gc.freeze()
    gc.enable()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    # An ordinary exit would wait for a worker that is still storing what was saved.
    os._exit(server.serve(*take_stdio()))
