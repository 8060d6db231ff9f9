"""The inside of a worker. It imports little, so that a process starts quickly."""

import contextlib
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from forewrite_models.errors import ForewriteError
from forewrite_server.runtime.log import log_error

T = TypeVar("T")
# A job calls it between steps, with any news that it has.
Report = Callable[..., None]
Job = Callable[[Report], T]

STARTED, REPORT, RESULT, FAILURE = "started", "report", "result", "failure"


def outcome_of(job: Job[Any], report: Report) -> tuple[str, Any]:
    try:
        return RESULT, job(report)
    except (ForewriteError, OSError) as error:
        return FAILURE, str(error)
    except Exception as error:
        log_error(error)
        return FAILURE, f"A background task failed ({type(error).__name__}). See the log."


def run_job(job: Job[Any], replies: Any, in_background: bool, must_finish: bool) -> None:
    def reply(kind: str, value: object) -> None:
        # If the server has gone, what the job is storing is still wanted.
        with contextlib.suppress(OSError):
            replies.send((kind, value))

    reply(STARTED, None)
    if in_background:
        _lower_priority()
    if not must_finish:
        threading.Thread(target=_leave_with_server, daemon=True).start()
    reply(*outcome_of(job, lambda *news: reply(REPORT, news) if news else None))


def _lower_priority() -> None:
    """Not to the lowest, at which a compiler at work would hold the job up for minutes."""
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)


def _leave_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
