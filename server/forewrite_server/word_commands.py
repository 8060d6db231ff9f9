"""The commands on the writer's words, and the code actions that offer them in any editor."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import regex
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from forewrite_models.prediction.predictor import Menu
from forewrite_models.prediction.word_rules import WordRules
from forewrite_models.text.profanity import default_profanity
from forewrite_models.text.tokens import MAX_WORD_LENGTH, fold, is_one_word, word_start
from forewrite_server.buffers import Cursor
from forewrite_server.lsp.registration import client_can
from forewrite_server.sources import store_tasks
from forewrite_server.sources.store_queue import StoreQueue

PREFIX = "forewrite.words."
LIST, LEARN = f"{PREFIX}list", f"{PREFIX}learn"
_TITLES = {
    "block": "Never suggest “{}”",
    "allow": "Allow “{}”",
    "add": "Add “{}” to my words",
    "forget": "Forget “{}”",
}
COMMANDS = (*(PREFIX + action for action in _TITLES), LIST, LEARN)

_REST_OF_WORD = regex.compile(r"(?:[\p{L}\p{M}]|(?<=[\p{L}\p{M}])['’](?=\p{L}))*")


def execute(
    server: LanguageServer,
    queue: StoreQueue,
    params: types.ExecuteCommandParams,
    models: Sequence[Path],
    exclude: Sequence[str],
) -> Future[Any]:
    if params.command not in COMMANDS:
        raise JsonRpcInvalidParams("There is no such command")
    if params.command == LIST:
        return queue.submit(store_tasks.list_words)
    match params.arguments:
        case [str(folder)] if params.command == LEARN and folder and "\0" not in folder:
            progress = _Progress(server, params.work_done_token)
            task = partial(store_tasks.learn_folder, Path(folder).expanduser(), models, exclude)
            answer = queue.submit(task, progress.report)
            answer.add_done_callback(lambda _: progress.end())
            return answer
        case [str(word)] if params.command != LEARN:
            action = params.command.removeprefix(PREFIX)
            return queue.submit(partial(store_tasks.change_word, action, word))
    raise JsonRpcInvalidParams(f"{params.command} takes one string")


def is_wanted(context: types.CodeActionContext) -> bool:
    """Only when asked for: otherwise the editor would put a light bulb on every word."""
    return context.trigger_kind != types.CodeActionTriggerKind.Automatic and (
        not context.only or types.CodeActionKind.QuickFix in context.only
    )


def code_actions(cursor: Cursor, menu: Menu | None, rules: WordRules) -> list[types.CodeAction]:
    """For the word under the cursor, and for the one that is suggested there."""
    line = cursor.text
    rest = _REST_OF_WORD.match(line, cursor.offset, cursor.offset + MAX_WORD_LENGTH + 1)
    end = rest.end() if rest else cursor.offset
    written = line[word_start(line, end) : end]
    offers = []
    if is_one_word(written):
        is_filtered = fold(written) in default_profanity() - rules.allowed
        is_silent = is_filtered or fold(written) in rules.blocked
        actions = ("allow", "forget") if is_silent else ("block", "forget", "add")
        offers += [(action, written) for action in actions]
    suggested = menu.items[0].text if menu and menu.items else ""
    if is_one_word(suggested) and fold(suggested) != fold(written):
        offers += [("block", suggested), ("forget", suggested)]
    return [_code_action(action, word) for action, word in offers]


def _code_action(action: str, word: str) -> types.CodeAction:
    title = f"Forewrite: {_TITLES[action].format(word)}"
    command = types.Command(title=title, command=PREFIX + action, arguments=[word])
    return types.CodeAction(title=title, kind=types.CodeActionKind.QuickFix, command=command)


class _Progress:
    """Under the client's token, or one of our own if the client can show it."""

    def __init__(self, server: LanguageServer, token: types.ProgressToken | None) -> None:
        self._bar = server.work_done_progress
        self._token: types.ProgressToken | None = None
        self._percentage = 0
        self._is_over = False
        if token is not None:
            self._begin(token)
        elif client_can(server, "window.work_done_progress"):
            own = uuid4().hex
            created = server.window_work_done_progress_create(
                types.WorkDoneProgressCreateParams(own)
            )
            created.add_done_callback(lambda _: self._begin(own))

    def report(self, done: int, total: int) -> None:
        percentage = 100 * done // total
        if self._token is not None and percentage > self._percentage:
            self._percentage = percentage
            self._bar.report(self._token, types.WorkDoneProgressReport(percentage=percentage))

    def end(self) -> None:
        self._is_over = True
        if self._token is not None:
            self._bar.end(self._token, types.WorkDoneProgressEnd())

    def _begin(self, token: types.ProgressToken) -> None:
        if not self._is_over:
            self._token = token
            begin = types.WorkDoneProgressBegin(title="Learning your words", percentage=0)
            self._bar.begin(token, begin)
