import time

import pytest

from tests.editors.vscode.window import eventually

pytestmark = pytest.mark.editor


def change_word(editor, command, word):
    """Takes the word that the command offers first."""
    editor.clear_messages()
    editor.run(f"Forewrite: {command} a Word…")
    eventually(editor.choices, lambda choices: choices[:1] == [word])
    editor.press("Enter")
    editor.wait_for_message(word)


def test_blocking_the_suggested_word_and_allowing_it_again(editor, write):
    write()
    editor.type("The cake was m")
    eventually(editor.ghost, "oist")
    change_word(editor, "Block", "moist")
    editor.type("o")
    editor.assert_no_ghost()

    editor.clear_messages()
    editor.run("Forewrite: List Learned Words")
    editor.choose("moist")
    editor.choose("Allow")
    editor.wait_for_message("moist")
    editor.type("i")
    eventually(editor.ghost, "st")
    editor.press("Tab")
    eventually(editor.saved_text, "The cake was moist")


def test_adding_and_forgetting_the_word_under_the_cursor(editor, write):
    write(text="A zorbel")
    editor.press("ArrowLeft")
    change_word(editor, "Add", "zorbel")
    editor.reset()

    write()
    editor.type("zorb")
    assert editor.open_menu()[0] == "zorbel"
    editor.close_menu()
    editor.clear_messages()
    editor.run("Forewrite: Forget a Word…")
    editor.answer("zorbel", title="Forget a word")
    editor.press("Enter")
    editor.wait_for_message("zorbel")
    editor.type("e")
    editor.assert_no_ghost()


def test_what_is_typed_is_the_word_that_is_blocked(editor, write):
    write()
    editor.type("They will r")
    eventually(editor.ghost, "eceive")
    editor.run("Forewrite: Block a Word…")
    eventually(editor.choices, lambda choices: choices[:1] == ["receive"])
    editor.type("eve\n", delay_ms=0)
    assert "receive" not in editor.wait_for_message("eve")


def test_from_the_commit_box_its_own_words_are_offered(editor, write):
    write(text="A wuzzle")
    editor.focus_commit_box()
    editor.type("Please fix the ligh")
    eventually(editor.ghost, "thouse")
    editor.run("Forewrite: Block a Word…")
    assert "wuzzle" not in eventually(editor.choices, lambda choices: "lighthouse" in choices)
    editor.press("Escape")
    editor.focus_commit_box()
    editor.press("Control+a", "Delete")


def test_an_abbreviation_is_added_and_taken(editor, write):
    write()
    editor.run("Forewrite: Add an Abbreviation…")
    for prompt, text in (
        ("What you will type", "fwiw"),
        ("What it stands", "for ${1:what} it's worth"),
    ):
        editor.page.get_by_text(prompt).first.wait_for()
        editor.answer(text)
        editor.press("Enter")
    editor.wait_for_message("fwiw")
    editor.type("So fwiw")
    eventually(editor.replacement, " → for ${1:what} it's worth")
    editor.press("Tab")
    eventually(editor.saved_text, "So for ${1:what} it's worth")


def test_word_actions_are_code_actions_on_request(editor, write):
    write(text="A wuzzle")
    editor.press("ArrowLeft")
    block = editor.page.locator(
        ".action-widget .monaco-list-row", has_text="Never suggest “wuzzle”"
    )

    def ask():
        # The editor's own request, which follows a cursor move, can cancel ours.
        editor.press("Escape", "Control+.")
        deadline = time.monotonic() + 10
        return eventually(block.count, lambda count: count or time.monotonic() > deadline)

    eventually(ask)
    block.hover(force=True)
    block.click()
    editor.wait_for_message("wuzzle")
    editor.run("Forewrite: List Learned Words")
    eventually(editor.choices, lambda choices: "wuzzle" in choices)


def test_learning_from_a_folder(editor, write, tmp_path):
    folder = tmp_path / "essays"
    folder.mkdir()
    for name in ("one.md", "two.txt"):
        (folder / name).write_text(f"We rowed to Brindlemere. In {name} Brindlemere is calm.\n" * 3)
    write()
    editor.run("Forewrite: Learn from a Folder…")
    editor.give_path(folder)
    editor.wait_for_message("Forewrite is learning")
    editor.wait_for_message("2 files")
    editor.type("We rowed to Brin")
    assert editor.open_menu("Brindlemere")[0] == "Brindlemere"
    editor.press("Tab")
    eventually(editor.saved_text, "We rowed to Brindlemere")
    editor.run("Forewrite: List Learned Words")
    editor.answer("Brindle", title="Your words")
    eventually(lambda: [word.lower() for word in editor.choices()], ["brindlemere"])


def test_pausing_learning(editor, write):
    write()
    editor.run("Forewrite: Pause Learning")
    eventually(editor.status, "Forewrite: model (not learning)")
    editor.run("Forewrite: Resume Learning")
    eventually(editor.status, "Forewrite: model")
