"""The inside of the worker process: answers the newest question, then sleeps."""

import contextlib
import signal
from collections.abc import Iterator
from multiprocessing.connection import Connection
from operator import itemgetter
from pathlib import Path

from forewrite_models.errors import ForewriteError
from forewrite_models.neural.inference.search import Search
from forewrite_models.neural.messages import Answer, Question, Reply

# A phrase this likely is taken as written, so that the word after it is ready when it is asked for.
_WORTH_LOOKING_PAST = 0.2
_MOST_WORDS_AHEAD = 4
# The next word of a phrase is asked for sooner than this, and should not find a pass under way.
_PAUSE_SECONDS = 0.005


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
    if answer and not connection.poll(_PAUSE_SECONDS):
        for _ in _look_ahead(search, question, answer):
            if connection.poll():
                return


def _look_ahead(search: Search, question: Question, answer: Answer) -> Iterator[None]:
    """Reads along the likeliest phrase, pausing before each pass."""
    chance = 1.0
    for _ in range(_MOST_WORDS_AHEAD):
        word, share = max(answer.words.items(), key=itemgetter(1), default=("", 0))
        chance *= share
        if not word or chance < _WORTH_LOOKING_PAST:
            return
        question = Question(question.context, f"{question.lead}{word} ", "")
        for step in search.answers(question):
            answer = step or answer
            yield
        chance *= answer.mass
