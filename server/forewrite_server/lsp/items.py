"""Suggestions as LSP items.

These two results are sent at every key, so they are written as JSON directly: building and
unstructuring lsprotocol's classes for ten items costs as much as all the rest of the protocol.
"""

from typing import Any

from lsprotocol import types

from forewrite_models.prediction.predictor import Ghost, Menu
from forewrite_server.lsp.positions import Cursor

Json = dict[str, Any]

_TEXT = types.CompletionItemKind.Text.value


def completion_list(cursor: Cursor | None, menu: Menu | None) -> Json:
    """Editors keep our order, and keep corrections, only if given every one of these fields."""
    items = []
    if cursor and menu and menu.items:
        typed = _typed_range(cursor, menu.start)
        items = [
            {
                "label": suggestion.text.replace("\n", " "),
                "kind": _TEXT,
                "sortText": f"{rank:03}",
                "filterText": menu.typed,
                "textEdit": {"range": typed, "newText": suggestion.text},
            }
            for rank, suggestion in enumerate(menu.items)
        ]
    return {"isIncomplete": True, "items": items}


def inline_completion_list(cursor: Cursor | None, ghost: Ghost | None) -> Json:
    if not (cursor and ghost):
        return {"items": []}
    item: Json = {"insertText": ghost.text, "range": _typed_range(cursor, ghost.start)}
    return {"items": [item | {"replaces": True} if ghost.replaces else item]}


def _typed_range(cursor: Cursor, start: int) -> Json:
    return {
        "start": {"line": cursor.line, "character": cursor.column_of(start)},
        "end": {"line": cursor.line, "character": cursor.column},
    }
