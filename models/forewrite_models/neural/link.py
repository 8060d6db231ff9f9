"""Starts the worker process and asks it questions, never waiting past a deadline."""

import multiprocessing
import time
from pathlib import Path
from typing import Any

from forewrite_models.errors import ForewriteError
from forewrite_models.neural.manifest import RUNTIME_PACKAGES, read_manifest, require_packages
from forewrite_models.neural.messages import Answer, Question, Reply

# After this many misses in a row the machine is too slow or too busy, and waiting would only
# delay the backoff model's answers. Some questions are still waited for, to see when that passes.
_SLOW_AFTER_MISSES = 50
_WAIT_FOR_ONE_IN = 10
_LONGEST_POLL_SECONDS = 60

_STOPPED = "The neural model stopped unexpectedly."


class Link:
    """Each method raises ForewriteError if the worker has failed; then only `close` is left.

    Slowness is no failure.
    """

    def __init__(self, folder: Path) -> None:
        require_packages(*RUNTIME_PACKAGES)
        read_manifest(folder)
        self.name: str | None = None  # of the model, once it is loaded
        self._misses = 0  # words in a row that had no answer in time
        self._number = 0
        self._question: Question | None = None
        self._answer: Answer | None = None
        # Nothing is sent while a message is owed, so the pipe cannot fill and block.
        self._is_owed = True
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(folder, theirs), daemon=True)
        try:
            with theirs:
                self._process.start()
        except OSError as error:
            raise ForewriteError(f"The neural model could not start ({error}).") from error

    def ask(self, question: Question, deadline: float) -> Answer | None:
        """The best answer that there is by the deadline, which is on the monotonic clock."""
        if self._misses > _SLOW_AFTER_MISSES and self._misses % _WAIT_FOR_ONE_IN:
            deadline = 0
        answer = None
        if self.put(question, deadline):
            while not (self._answer and self._answer.is_final) and self._receive(deadline):
                pass
            answer = self._answer
        if self.name is not None and not question.lead:
            self._misses = 0 if answer else self._misses + 1
        return answer

    def put(self, question: Question, deadline: float = 0) -> bool:
        """Sets the worker to the question, unless it is still not free at the deadline."""
        if question != self._question:
            if not self.wait_until_free(deadline):
                return False
            self._number += 1
            self._question, self._answer, self._is_owed = question, None, True
            try:
                self._connection.send((self._number, question))
            except OSError as error:
                raise ForewriteError(_STOPPED) from error
        return True

    def wait_until_free(self, deadline: float) -> bool:
        """Whether the worker has loaded, and has taken up the last question."""
        while self._receive(deadline if self._is_owed else 0):
            pass
        return not self._is_owed

    def close(self) -> None:
        self._process.kill()
        self._connection.close()
        self._process.join(1)

    def _receive(self, deadline: float) -> bool:
        try:
            while not self._connection.poll(
                min(max(0, deadline - time.monotonic()), _LONGEST_POLL_SECONDS)
            ):
                if time.monotonic() >= deadline:
                    return False
            message: str | Reply | ForewriteError = self._connection.recv()
        except (EOFError, OSError) as error:
            raise ForewriteError(_STOPPED) from error
        if isinstance(message, ForewriteError):
            raise message
        if isinstance(message, str):
            self.name, self._is_owed = message, False
        elif message.number == self._number:
            self._answer, self._is_owed = message.answer, False
        return True


def _serve(folder: Path, connection: Any) -> None:
    # Imported here, so that only the worker loads the extra's packages.
    from forewrite_models.neural.inference.worker import serve

    serve(folder, connection)
