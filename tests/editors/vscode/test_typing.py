import pytest

from tests.editors.vscode.window import eventually

pytestmark = pytest.mark.editor

PHRASES = "weather permitting we sail\n\n" * 5


def accept(editor, typed, ghost):
    editor.type(typed)
    eventually(editor.ghost, ghost)
    editor.press("Tab")


@pytest.mark.parametrize("name", ["notes.md", "notes.txt", "notes.rst", "notes.tex", "SKILL.md"])
def test_tab_accepts_ghost_text(editor, write, name):
    write(name)
    accept(editor, "We sailed into the har", "bour")
    editor.type(", then")
    eventually(editor.saved_text, "We sailed into the harbour, then")
    assert editor.menu() == []


def test_one_word_of_a_phrase_is_accepted(editor, write):
    write(text=PHRASES)
    editor.type("weather p")
    eventually(editor.ghost, "ermitting we sail")
    editor.press("Control+ArrowRight")
    eventually(editor.saved_text, PHRASES + "weather permitting")


def test_escape_dismisses_and_tab_then_indents(editor, write):
    write()
    editor.type("We sailed into the har")
    eventually(editor.ghost, "bour")
    editor.press("Escape")
    eventually(editor.ghost, "")
    editor.press("Tab")
    eventually(editor.saved_text, "We sailed into the har  ")


def test_tab_indents_after_a_list_marker(editor, write):
    write()
    editor.type("- ")
    editor.assert_no_ghost()
    editor.press("Tab")
    eventually(editor.saved_text, "-   ")


def test_undo_takes_back_only_the_suggestion(editor, write):
    write()
    accept(editor, "We sailed into the har", "bour")
    eventually(editor.saved_text, "We sailed into the harbour")
    editor.press("Control+z")
    eventually(editor.saved_text, "We sailed into the har")
    editor.press("Control+y")
    eventually(editor.saved_text, "We sailed into the harbour")


def test_menu_keeps_the_order_of_likelihood(editor, write):
    write()
    editor.type("He painted it ma")
    assert editor.open_menu()[:3] == ["maroon", "magenta", "madder"]
    editor.press("ArrowDown", "Tab")
    eventually(editor.saved_text, "He painted it magenta")


@pytest.mark.parametrize(
    ("typed", "repaired"),
    [("They will recie", "They will receive"), ("She said don'", "She said don't")],
)
def test_menu_replaces_the_whole_typed_word(editor, write, typed, repaired):
    write()
    editor.type(typed)
    assert editor.open_menu()[0] == repaired.split()[-1]
    editor.press("Tab")
    eventually(editor.saved_text, repaired)


@pytest.mark.parametrize(("keys", "end"), [((), "receive"), (("Escape",), "recieve   ")])
def test_tab_takes_a_repair_unless_it_is_dismissed(editor, write, keys, end):
    # After the space nothing is drawn, so what is seen later answers the last key.
    write(text="They will recieve ")

    def ask():
        editor.press("Backspace")
        return editor.within(10, editor.replacement, bool) or editor.press("Space")

    assert eventually(ask) == " → receive"
    editor.press(*keys, "Tab")
    eventually(editor.saved_text, f"They will {end}")


def test_enter_makes_a_new_line_past_ghost_text_and_menu(editor, write):
    write("notes.txt")
    editor.type("We sailed into the har")
    eventually(editor.ghost, "bour")
    editor.press("Enter")
    editor.type("he painted it ma")
    editor.open_menu()
    editor.press("Enter")
    eventually(editor.saved_text, "We sailed into the har\nhe painted it ma\n")


@pytest.mark.parametrize("mode", ["ghost", "menu"])
def test_fast_typing_is_never_changed(editor, write, mode):
    editor.configure({"forewrite.mode": mode})
    write()
    text = "We sailed into the harbor, he painted it mad.\nShe said don't, it is bold\n\n" * 3
    editor.type(text + "They will recei", delay_ms=0)
    eventually(editor.saved_text, text + "They will recei")
    # The server's copy kept up, or it could not finish the last word.
    editor.close_menu()
    assert editor.open_menu("receive")[0] == "receive"
    editor.press("Tab")
    eventually(editor.saved_text, text + "They will receive")


@pytest.mark.parametrize(("keys", "end"), [("bo", "harbour"), (",", "har, ")])
def test_tab_straight_after_more_keys_takes_nothing_stale(editor, write, keys, end):
    write()
    editor.type("We sailed into the har")
    eventually(editor.ghost, "bour")
    editor.press(*keys, "Tab")
    eventually(editor.saved_text, f"We sailed into the {end}")


def test_emoji_before_the_cursor(editor, write):
    write()
    accept(editor, "🌊🌊 We sailed into the har", "bour")
    editor.type(" 🌊 they will recie")
    assert editor.open_menu()[0] == "receive"
    editor.press("Tab")
    eventually(editor.saved_text, "🌊🌊 We sailed into the harbour 🌊 they will receive")


def test_silence_in_a_code_fence(editor, write):
    write(text="```\n\n```\n\n")
    editor.press("Control+Home", "ArrowDown")
    editor.type("We sailed into the har")
    editor.assert_no_ghost()
    editor.press("Tab", "Control+End")
    accept(editor, "We sailed into the har", "bour")
    fence = "```\nWe sailed into the har  \n```\n\n"
    eventually(editor.saved_text, fence + "We sailed into the harbour")


def test_commit_message_file(editor, write):
    write("COMMIT_EDITMSG", "\n# Please fix the ligh")
    editor.assert_no_ghost()
    editor.press("Control+Home")
    accept(editor, "Please fix the ligh", "thouse")
    eventually(editor.saved_text, "Please fix the lighthouse\n# Please fix the ligh")


def test_commit_box(editor, write):
    write()
    editor.focus_commit_box()
    accept(editor, "Please fix the ligh", "thouse")
    editor.type(".")
    eventually(lambda: editor.texts(".scm-editor .view-line"), ["Please fix the lighthouse."])
    editor.press("Control+a", "Delete")


def test_untitled_buffer(editor, write):
    write()
    editor.run("File: New Untitled Text File")
    editor.wait_for_editor("untitled:")
    accept(editor, "We sailed into the har", "bour")
    editor.type(".")
    lines = ".monaco-editor.focused .view-line"
    eventually(lambda: editor.texts(lines), ["We sailed into the harbour."])


def test_menu_mode_opens_the_menu_unasked(editor, write):
    editor.configure({"forewrite.mode": "menu"})
    write()
    editor.type("Weath")
    eventually(editor.menu, lambda menu: menu[:1] == ["Weather"])
    editor.press("Tab")
    editor.type(" ")
    eventually(editor.menu, lambda menu: "permitting" in menu)
    assert editor.ghost() == ""
    editor.press("Enter")
    eventually(editor.saved_text, "Weather \n")


def test_in_menu_mode_tab_indents_after_a_list_marker(editor, write):
    editor.configure({"forewrite.mode": "ghost"})  # so the command writes where `reset` undoes it
    write()
    editor.run("Forewrite: Switch Between Ghost Text and the Menu")
    editor.wait_for_message("opens the menu")
    editor.type("Weath")
    eventually(editor.menu, lambda menu: menu[:1] == ["Weather"])
    editor.press("Enter")
    editor.type("- ", delay_ms=500)
    editor.press("Tab")
    eventually(editor.saved_text, "Weath\n-   ")


def test_in_menu_mode_the_commit_box_s_first_word_gets_a_menu(editor, write):
    editor.configure({"forewrite.mode": "menu"})
    write()
    editor.focus_commit_box()
    editor.type("Weath")
    eventually(editor.menu, lambda menu: menu[:1] == ["Weather"])
    editor.press("Enter")
    eventually(lambda: editor.texts(".scm-editor .view-line"), ["Weath", ""])
    editor.press("Control+a", "Delete")


def test_the_editor_s_own_words_hide_no_ghost_text_and_take_no_enter(editor, write):
    """In plain text, the editor opens a menu of the document's words after each letter."""
    write("notes.txt", "harpsichord ")
    editor.type("we sailed into the har", delay_ms=100)
    eventually(editor.ghost, "bour")
    assert editor.menu() == []
    editor.press("Enter")
    eventually(editor.saved_text, "harpsichord we sailed into the har\n")


def test_code_is_left_alone_until_switched_on(editor, write):
    write()
    editor.open("boat.py", "# We sailed into the har")
    eventually(editor.status, "")
    editor.assert_no_ghost()

    editor.configure({"forewrite.languages": {"python": True}})
    eventually(editor.status, "Forewrite: model")
    accept(editor, "b", "our")
    editor.type("\n\nthe = har")
    editor.assert_no_ghost()
    eventually(editor.saved_text, "# We sailed into the harbour\n\nthe = har")
