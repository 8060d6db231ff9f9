import sys
from pathlib import Path

import pytest

from tests.editors.vscode.launch import installed_server
from tests.editors.vscode.window import STATUS, eventually

pytestmark = pytest.mark.editor

READY = "Forewrite: model"

# Starts as a server should, counts the start, and stops.
SHORT_LIVED_SERVER = f"""#!{sys.executable}
import os
answer = b'{{"jsonrpc": "2.0", "id": 0, "result": {{"capabilities": {{}}}}}}'
heard = os.read(0, 1)
os.write(1, b"Content-Length: %d\\r\\n\\r\\n%s" % (len(answer), answer))
while b'"initialized"' not in heard:
    heard += os.read(0, 65536) or exit()
print("start", file=open(__file__ + ".starts", "a"), flush=True)
"""


def assert_suggests(editor, before=""):
    editor.type("We sailed into the har")
    eventually(editor.ghost, "bour")
    editor.press("Tab")
    eventually(editor.saved_text, before + "We sailed into the harbour")


def write_program(folder, script):
    program = folder / "forewrite-ls"
    program.write_text(script)
    program.chmod(0o755)
    return program


def test_the_package_carries_the_server_and_the_model(editor):
    editor.configure({"forewrite.models": []})
    editor.open("notes.md")
    eventually(editor.status, lambda status: status.lower() == "forewrite: english")
    assert editor.servers()[0].exe().startswith(str(editor.root / "data/extensions"))
    editor.type("As soon as poss")
    assert "possible" in editor.open_menu()
    assert editor.messages() == []


def test_the_packaged_server_learns_from_the_workspace(editor, write):
    """This needs a worker process, and modules that are imported by name."""
    earlier = editor.workspace / "earlier.rst"
    earlier.write_text("The pilot boarded near Quillhaven.\n\nWe left Quillhaven at dawn.\n\n" * 5)
    editor.configure({"forewrite.workspace": True})
    write()
    editor.type("The pilot boarded near Quil")
    assert editor.open_menu("Quillhaven")[0] == "Quillhaven"
    editor.press("Tab")
    eventually(editor.saved_text, "The pilot boarded near Quillhaven")
    assert editor.messages() == []


@pytest.mark.parametrize(
    ("script", "reason"),
    [(None, "was not found"), ("#!/bin/sh\necho ImportError >&2; exit 1\n", "exited with code 1")],
    ids=["missing", "broken"],
)
def test_a_server_that_cannot_start_gives_one_message(editor, write, tmp_path, script, reason):
    program = write_program(tmp_path, script) if script else tmp_path / "absent"
    write()
    editor.configure({"forewrite.server.path": str(program)})
    eventually(editor.status, "Forewrite: failed")
    editor.type("They will rece")
    editor.press("Tab", "Enter")
    eventually(editor.saved_text, "They will rece  \n")

    editor.configure({})
    eventually(editor.status, READY)
    editor.type("\n")
    assert_suggests(editor, "They will rece  \n\n")
    (message,) = editor.messages()
    assert f"{program}, {reason}." in message
    assert "forewrite.server.path" in message


def test_a_server_killed_while_typing_comes_back(editor, write):
    write()
    (server,) = eventually(editor.servers, lambda found: len(found) == 1)
    editor.type("He painted it ")
    server.kill()
    editor.type("blue.\n\nThey will recie")
    eventually(editor.servers, lambda found: len(found) == 1 and found != [server])
    assert editor.open_menu("receive")[0] == "receive"
    editor.press("Tab", "Enter", "Enter")
    assert_suggests(editor, "He painted it blue.\n\nThey will receive\n\n")
    assert editor.messages() == []


def test_a_server_that_keeps_stopping_is_given_up_until_restarted(editor, write, tmp_path):
    program = write_program(tmp_path, SHORT_LIVED_SERVER)
    write()
    editor.configure({"forewrite.server.path": str(program)})
    editor.wait_for_message("keeps stopping")
    eventually(editor.status, "Forewrite: failed")
    assert program.with_suffix(".starts").read_text().split() == ["start"] * 5

    write_program(tmp_path, f'#!/bin/sh\nexec "{installed_server()}" "$@"\n')
    editor.run("Forewrite: Restart the Server")
    eventually(editor.status, READY)
    assert_suggests(editor)
    assert len(editor.messages()) == 1


def test_pause_and_resume(editor, write):
    write()
    editor.page.get_by_text(READY).click()
    editor.choose("Forewrite: Pause")
    eventually(editor.status, "Forewrite: paused")
    eventually(editor.servers, [])
    editor.run("View: Focus Active Editor Group")
    editor.wait_for_editor("notes.md")
    editor.type("They will rece")
    editor.assert_no_ghost()
    editor.run("Forewrite: Resume")
    eventually(editor.status, READY)
    editor.type("\n\n")
    assert_suggests(editor, "They will rece\n\n")


def test_choosing_a_model(editor, write, build_model, tmp_path):
    other = build_model("we sailed into the harmattan\n" * 50).rename(tmp_path / "desert.db")
    write()
    editor.run("Forewrite: Choose a Model…")
    editor.choose("Model files…")
    editor.give_path(other)
    eventually(editor.status, "Forewrite: desert")
    editor.type("We sailed into the har")
    eventually(editor.ghost, "mattan")

    editor.run("Forewrite: Choose a Model…")
    editor.choose("model + English")
    eventually(editor.status, "Forewrite: model + english")


def test_choosing_a_damaged_model_keeps_the_working_one(editor, write, tmp_path):
    (damaged := tmp_path / "damaged.db").write_text("not a model")
    write()
    editor.run("Forewrite: Choose a Model…")
    editor.choose("Model files…")
    editor.give_path(damaged)
    editor.wait_for_message("cannot use damaged.db, and kept")
    eventually(editor.status, READY)
    assert_suggests(editor)


def test_the_package_s_neural_model_needs_no_setting_and_has_a_switch(editor, write):
    write()
    # The wait is long so that a busy machine cannot fail the test.
    editor.configure({"forewrite.neural.enabled": None, "forewrite.neural.waitMs": 20_000})
    eventually(editor.status, "Forewrite: model + neural")
    editor.type("I pledge allegiance to the Flag of the Un")
    eventually(editor.ghost, lambda ghost: ghost.startswith("ited States of America"))
    editor.press("Tab")
    eventually(editor.saved_text, lambda text: "the United States of America" in text)
    server = editor.servers()[0]
    assert list(Path(server.exe()).parent.rglob("neural/LICENSE.txt"))
    for status in READY, "Forewrite: model + neural":
        editor.run("Forewrite: Switch the Neural Model On or Off")
        eventually(editor.status, status)
    assert editor.messages() == []


def test_a_language_that_is_off_can_be_switched_on_from_the_status_item(editor, write):
    write()
    for now, then in (READY, "Forewrite: off"), ("Forewrite: off", READY):
        editor.page.locator(STATUS, has_text=now).click()
        editor.answer(">Forewrite: Switch On")
        editor.choose("Forewrite: Switch On or Off for This Language")
        eventually(editor.status, then)


def test_a_failure_s_button_shows_the_server_s_setting_in_a_remote_window(editor, write, tmp_path):
    write()
    editor.configure({"forewrite.server.path": str(tmp_path / "absent")})
    editor.page.locator(".notification-toast .monaco-button", has_text="Open Settings").click()
    editor.page.locator(".setting-item-contents[data-key='forewrite.server.path']").wait_for()


def test_showing_the_log(editor, write):
    write()
    editor.run("Forewrite: Show the Log")
    eventually(
        lambda: "".join(editor.texts(".output-view .view-line")), lambda log: "[info]" in log
    )
    editor.run("View: Toggle Panel Visibility")
