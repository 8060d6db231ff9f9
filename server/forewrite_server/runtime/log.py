"""The log, which never holds the writer's text."""

import logging
import traceback


def log_error(error: BaseException) -> None:
    """Logs the kind and the place. The message is left out, as it may quote the writer's text."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger(__package__).error("%s\n%s", type(error).__name__, frames.rstrip())
