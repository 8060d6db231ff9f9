"""Starts the worker process and asks it questions, never waiting past a deadline."""

import multiprocessing
import time
from pathlib import Path
from typing import Any

from forewrite_models.errors import ForewriteError
from forewrite_models.neural.manifest import read_manifest, require_packages
from forewrite_models.neural.messages import Answer, Question, Reply

LOADING_SECONDS = 60
SILENT_SECONDS = 10

_STOPPED = "The neural model stopped unexpectedly."


class Link:
    """Each method raises ForewriteError if the worker has failed; then only `close` is left."""

    def __init__(self, folder: Path) -> None:
        require_packages("onnxruntime", "tokenizers")
        read_manifest(folder)
        self.name: str | None = None  # of the model, once it is loaded
        self.misses = 0  # questions in a row that were put and had no answer in time
        self._number = 0
        self._question: Question | None = None
        self._answer: Answer | None = None
        # Set while a message is owed. Nothing is sent meanwhile, so the pipe cannot fill and block.
        self._owed_by: float | None = time.monotonic() + LOADING_SECONDS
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
        if question != self._question:
            if not self.wait_until_free(deadline):
                return None
            self._number += 1
            self._question, self._answer = question, None
            self._owed_by = time.monotonic() + SILENT_SECONDS
            self.misses += not question.lead
            try:
                self._connection.send((self._number, question))
            except OSError as error:
                raise ForewriteError(_STOPPED) from error
        while not (self._answer and self._answer.is_final) and self._receive(deadline):
            pass
        if self._answer:
            self.misses = 0
        return self._answer

    def wait_until_free(self, deadline: float) -> bool:
        """Whether the worker has loaded, and has taken up the last question."""
        while self._receive(deadline if self._owed_by else 0):
            pass
        return not self._owed_by

    def close(self) -> None:
        self._process.kill()
        self._connection.close()
        self._process.join(1)

    def _receive(self, deadline: float) -> bool:
        end = min(deadline, self._owed_by or time.monotonic() + SILENT_SECONDS)
        try:
            if not self._connection.poll(max(0, end - time.monotonic())):
                if end == deadline and not (self._owed_by and self._owed_by < time.monotonic()):
                    return False
                raise ForewriteError("The neural model stopped answering.")
            message: str | Reply | ForewriteError = self._connection.recv()
        except (EOFError, OSError) as error:
            raise ForewriteError(_STOPPED) from error
        if isinstance(message, ForewriteError):
            raise message
        if isinstance(message, str):
            self.name, self._owed_by = message, None
        elif message.number == self._number:
            self._answer, self._owed_by = message.answer, None
        return True


def _serve(folder: Path, connection: Any) -> None:
    # Imported here, so that only the worker loads the extra's packages.
    from forewrite_models.neural.inference.worker import serve

    serve(folder, connection)
