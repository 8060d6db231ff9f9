"""The inside of a worker process. It imports little, so that it starts quickly."""

import contextlib
import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import psutil

from forewrite_models.errors import ForewriteError
from forewrite_server.runtime.log import log_error

T = TypeVar("T")
Progress = Callable[[int, int], None]
Task = Callable[[Progress], T]

PROGRESS, RESULT, FAILURE = "progress", "result", "failure"


def _lower_priority() -> None:
    """Not to the lowest, at which a compiler at work would hold the task up for minutes."""
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)


def run_task(task: Task[Any], replies: Any, in_background: bool) -> None:
    def reply(kind: str, value: object) -> None:
        # If the server has gone, what the task is storing is still wanted.
        with contextlib.suppress(OSError):
            replies.send((kind, value))

    if in_background:
        _lower_priority()
    try:
        reply(RESULT, task(lambda done, total: reply(PROGRESS, (done, total))))
    except (ForewriteError, OSError) as error:
        reply(FAILURE, str(error))
    except Exception as error:
        log_error(error)
        reply(FAILURE, f"A background task failed ({type(error).__name__}). See the log.")
