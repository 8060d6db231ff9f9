"""The commands on the writer's words, and the code actions that offer them in any editor."""

import os
from functools import partial
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from forewrite_models.shipped import ENGLISH
from forewrite_models.text.sensitive import is_filtered
from forewrite_models.text.tokens import (
    MAX_WORD_LENGTH,
    chunk_tokens,
    fold,
    is_one_word,
    is_term,
    is_word,
    tokenise,
    word_end,
    word_start,
)
from forewrite_server.lsp.positions import Cursor
from forewrite_server.lsp.progress_bar import ProgressBar
from forewrite_server.lsp.registration import client_can
from forewrite_server.session import Session
from forewrite_server.sources import store_tasks

PREFIX = "forewrite.words."
_TITLES = {
    "block": "Never suggest “{}”",
    "allow": "Allow “{}”",
    "add": "Add “{}” to my words",
    "forget": "Forget “{}”",
}
_ARGUMENTS = {
    **dict.fromkeys(_TITLES, "a word"),
    "abbreviate": "a word and its expansion",
    "at": "a document and a position",
    "list": "nothing",
    "learn": "a folder's path",
    "unlearn": "a path",
}
COMMANDS = tuple(PREFIX + action for action in _ARGUMENTS)


def execute(server: LanguageServer, session: Session, params: types.ExecuteCommandParams) -> object:
    if params.command not in COMMANDS:
        raise JsonRpcInvalidParams("There is no such command")
    action, submit = params.command.removeprefix(PREFIX), session.store.submit
    match action, params.arguments:
        case "list", _:
            return submit(store_tasks.list_words)
        case "learn", [str(folder)] if folder and "\0" not in folder:
            bar = ProgressBar(server, "Learning your words", params.work_done_token)
            job = partial(store_tasks.learn_folder, _path(folder), session.learning_rules())
            answer = submit(job, bar.report)
            answer.add_done_callback(lambda _: bar.end())
            return answer
        case "unlearn", [str(path)] if path and "\0" not in path:
            return submit(partial(store_tasks.unlearn, _path(path)))
        case "abbreviate", [str(short), str(expansion)]:
            return submit(partial(store_tasks.abbreviate, short, expansion))
        case "at", [
            {
                "textDocument": {"uri": str(uri)},
                "position": {"line": int(line), "character": int(at)},
            }
        ] if 0 <= min(line, at) <= max(line, at) < 1 << 31:
            return _words_at(session, session.buffers.cursor(uri, types.Position(line, at)))
        case _, [str(word)] if action in _TITLES:
            return submit(partial(store_tasks.change_word, action, word))
    raise JsonRpcInvalidParams(f"{params.command} takes {_ARGUMENTS[action]}")


def code_actions(
    server: LanguageServer, session: Session, params: types.CodeActionParams
) -> list[types.CodeAction] | list[types.Command]:
    """For the word under the cursor, and for the one that is suggested there."""
    cursor = session.buffers.cursor(params.text_document.uri, params.range.start)
    if not cursor or not _is_wanted(params.context):
        return []
    suggested, written = _menu_words(session, cursor)[:1], _written_at(cursor, cursor.offset)
    offers = []
    if written:
        is_silent = _is_silent(session, cursor, fold(written))
        actions = ("allow", "forget") if is_silent else ("block", "forget", "add")
        offers += [(action, written) for action in actions]
    for word in suggested:
        offers += [("block", word), ("forget", word)] * (fold(word) != fold(written))
    commands = [
        types.Command(
            title=f"Forewrite: {_TITLES[action].format(word)}",
            command=PREFIX + action,
            arguments=[word],
        )
        for action, word in offers
    ]
    if not client_can(server, "text_document.code_action.code_action_literal_support"):
        return commands
    kind = types.CodeActionKind.QuickFix
    return [
        types.CodeAction(title=command.title, kind=kind, command=command) for command in commands
    ]


def _is_silent(session: Session, cursor: Cursor, word: str) -> bool:
    """Whether the folded word under the cursor is blocked, or held back in the language there."""
    # Inside a word nothing is predicted, and so no language is told.
    at_end = cursor._replace(offset=word_end(cursor.text, cursor.offset))
    session.predict(session.predictor.predict, at_end)
    rules = session.personal.rules
    return word in rules.blocked or (
        is_filtered(word, session.predictor.language or ENGLISH)
        and word not in rules.allowed
        and word not in map(fold, rules.added)
    )


def _is_wanted(context: types.CodeActionContext) -> bool:
    """Only when asked for: otherwise the editor would put a light bulb on every word."""
    return context.trigger_kind != types.CodeActionTriggerKind.Automatic and (
        not context.only or types.CodeActionKind.QuickFix in context.only
    )


def _words_at(session: Session, cursor: Cursor | None) -> dict[str, list[str]]:
    if not cursor:
        return {"ghost": [], "written": [], "menu": []}
    ghost = session.predict(session.predictor.ghost, cursor)
    just_before = len(cursor.text[: cursor.offset].rstrip(" .,;:!?"))
    written = _written_at(cursor, cursor.offset) or _written_at(cursor, just_before)
    return {
        "ghost": list(filter(is_word, tokenise(ghost.text))) if ghost else [],
        "written": [written] if written else [],
        "menu": _menu_words(session, cursor),
    }


def _menu_words(session: Session, cursor: Cursor) -> list[str]:
    menu = session.predict(session.predictor.suggest, cursor)
    return [item.text for item in menu.items if is_term(item.text)] if menu else []


def _written_at(cursor: Cursor, index: int) -> str:
    """Empty if there is no word."""
    line = cursor.text
    end = word_end(line, index)
    word = line[word_start(line, end) : end]
    # Those two stop at the digit of `IPv6` and the dot of `Node.js`, where the tokeniser does not.
    head, tail = (
        line[max(0, index - MAX_WORD_LENGTH) : index],
        line[index : index + MAX_WORD_LENGTH],
    )
    chunk = head.rpartition(" ")[2] + tail.partition(" ")[0]
    if len(words := list(filter(is_word, chunk_tokens(chunk)))) == 1 and not words[0].isalpha():
        word = words[0]
    return word if is_one_word(word) else ""


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111, as it never raises
