"""What the writer is told: each problem once, and the state for the editor's status item."""

import re
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from forewrite_models.ngrams.reader import Model
from forewrite_models.text.conventions import CONVENTIONS

STATUS_NOTIFICATION = "forewrite/status"


# A sentence's last clause, if it names a command or an option.
_COMMAND_ADVICE = re.compile(r";[^;.]*(?:`forewrite | --[a-z])[^.]*")


def without_command_line(message: str) -> str:
    """A message that the command line shows too, for a writer who may have none."""
    return _COMMAND_ADVICE.sub("", message)


class Status:
    """Silent until `start`, as a client may drop what is sent before `initialized`."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._models: list[dict[str, str]] = []
        self._neural: list[dict[str, str]] = []
        self._language: str | None = None
        self._problems: dict[str, list[str]] = {}
        self._sent: dict[str, Any] | None = None
        self._started = False

    def as_json(self) -> dict[str, Any]:
        problems = [line for lines in self._problems.values() for line in lines]
        code = self._language
        return {
            "models": self._models + self._neural,
            "language": code and {"code": code, "name": CONVENTIONS[code].name},
            "problems": list(dict.fromkeys(problems)),
        }

    def start(self) -> None:
        self._started = True
        self._publish()

    def set_models(self, models: list[Model], problems: list[str]) -> None:
        self._models = [{"name": model.name, "path": str(model.path)} for model in models]
        self.set_problems("models", list(map(without_command_line, problems)))

    def set_language(self, code: str | None) -> None:
        if code != self._language:
            self._language = code
            self._publish()

    def set_neural(self, model: dict[str, str] | None) -> None:
        self._neural = [model] if model else []
        self._publish()

    def set_problems(self, source: str, problems: list[str]) -> None:
        """Replaces the source's earlier problems. Only new ones are shown as messages."""
        self._problems[source] = problems
        self._publish()

    def show(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self._server.window_show_message(types.ShowMessageParams(kind, f"Forewrite: {message}"))

    def _publish(self) -> None:
        status = self.as_json()
        if not self._started or status == self._sent:
            return
        for problem in status["problems"]:
            if not self._sent or problem not in self._sent["problems"]:
                self.show(problem, types.MessageType.Warning)
        self._sent = status
        self._server.protocol.notify(STATUS_NOTIFICATION, status)
