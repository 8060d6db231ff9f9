"""The inside of the worker process: answers the newest question, then sleeps."""

import contextlib
import signal
from multiprocessing.connection import Connection
from pathlib import Path

from forewrite_models.errors import ForewriteError
from forewrite_models.neural.inference.search import Search
from forewrite_models.neural.messages import Answer, Question, Reply

# A word this likely is taken as written, so that the one after it is ready when it is asked for.
_WORTH_LOOKING_PAST = 0.2
# The next word of a phrase is asked for sooner than this, and should not find a pass under way.
_PAUSE_SECONDS = 0.02


def serve(folder: Path, connection: Connection) -> None:
    """Sends the model's name, then replies. A ForewriteError is the last thing sent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with contextlib.suppress(EOFError, OSError):  # the other end has gone
        try:
            search = Search(folder)
            connection.send(search.name)
            while True:
                _answer(search, connection, *connection.recv())
        except ForewriteError as error:
            connection.send(error)
        except Exception as error:
            # Its message is left out, as it may quote the writer's text.
            connection.send(ForewriteError(f"The neural model failed ({type(error).__name__})."))


def _answer(search: Search, connection: Connection, number: int, question: Question) -> None:
    answer = None
    for answer in search.answers(question):
        connection.send(Reply(number, answer))
        if connection.poll():
            return
    ahead = _next_question(question, answer) if answer else None
    if ahead and not connection.poll(_PAUSE_SECONDS):
        for _ in search.answers(ahead):
            if connection.poll():
                return


def _next_question(question: Question, answer: Answer) -> Question | None:
    word = max(answer.words, key=lambda word: answer.words[word], default="")
    if not word or answer.words[word] < _WORTH_LOOKING_PAST:
        return None
    return Question(question.context, f"{question.lead}{word} ", "")
