"""The editor's own completions, compared with those of an editor that lacks the extension."""

from typing import NamedTuple

import pytest

from tests.editors.vscode.launch import vscode
from tests.editors.vscode.window import eventually

pytestmark = pytest.mark.editor


class Case(NamedTuple):
    file: str
    text: str
    typed: str
    is_asked: bool  # by Ctrl+Space
    awaited: str  # the menu's first item


NOT_PROSE = {
    "link": Case("notes.md", "See [g](.", "/do", False, "docs/"),
    "label": Case("notes.tex", "\\label{zebrafish}\n\\ref{", "zeb", False, "zebrafish"),
    "code": Case("notes.md", "```\nharpsichord\n", "harp", True, "harpsichord"),
}
PROSE = {
    "words": Case("notes.txt", "harpsichord ", "we sailed into the har", False, "harpsichord"),
    "asked": Case("notes.md", "harpsichord ", "we sailed into the harp", True, "harpsichord"),
    "snippet": Case("notes.md", "it is ", "bol", True, "bold"),
}
EVERY = NOT_PROSE | PROSE


def outcome(editor, case):
    """The menu, and the text after Enter."""
    file = editor.open(case.file, case.text)
    (file.parent / "docs").mkdir()

    def ask():
        # The editor's own extensions start late, so early keys may find none of them.
        editor.press("Escape")
        editor.type(case.typed, delay_ms=60)
        editor.press(*["Control+Space"] * case.is_asked)
        menu = editor.within(3, editor.menu, lambda menu: menu[:1] == [case.awaited])
        if not menu:
            editor.press("Escape", *["Backspace"] * len(case.typed))
        return menu

    menu = eventually(ask)
    editor.press("Enter")
    return menu, eventually(editor.saved_text, lambda text: text not in ("", case.text))


@pytest.fixture(scope="module")
def without(browser, tmp_path_factory):
    with vscode(browser, None, tmp_path_factory.mktemp("plain"), {}) as editor:
        outcomes = {}
        for name, case in EVERY.items():
            outcomes[name] = outcome(editor, case)
            editor.reset()
    assert outcomes["link"][1] == "See [g](./docs/"
    return outcomes


OFF = {"forewrite.languages": dict.fromkeys(["markdown", "plaintext", "latex"], False)}


@pytest.mark.parametrize(
    ("settings", "status", "cases"),
    [
        ({"forewrite.enabled": False}, "paused", EVERY),
        (OFF, "off", EVERY),
        ({}, "model", NOT_PROSE),
        ({"forewrite.mode": "menu"}, "model", NOT_PROSE),
    ],
    ids=["paused", "off", "ghost", "menu"],
)
def test_it_is_as_without_forewrite(without, editor, write, settings, status, cases):
    for name, case in cases.items():
        # Our own menu comes first, so that anything that it leaves behind is seen.
        write(case.file)
        editor.type("He painted it ma")
        editor.open_menu("maroon")
        editor.close_menu()
        editor.press("Control+a", "Delete")
        editor.configure(settings)
        eventually(editor.status, f"Forewrite: {status}")
        assert outcome(editor, case) == without[name]
        editor.reset()
