import os
import signal

import pytest

from tests.editors.neovim.driver import ADD_PLUGIN

pytestmark = pytest.mark.editor


def completes(nvim):
    """Types a new paragraph, and says whether Tab completed it."""
    nvim.press("Go<CR>")
    nvim.type("weather p")
    nvim.press("<Tab>", "<Esc>")
    ending = nvim.text.rpartition("weather p")[2]
    assert ending.startswith("ermitting") or ending.isspace()
    return bool(ending.strip())


def expect_in_health(nvim, text):
    nvim.command("checkhealth forewrite")
    nvim.wait_for(lambda: text in nvim.text)


def kill_server(nvim):
    (server,) = nvim.server_ids
    os.kill(server, signal.SIGKILL)
    return server


def test_prose_file_types_are_served_by_one_server(start):
    nvim = start(init="vim.o.hidden = true")
    for name in ("a.txt", "a.rst", "a.tex", "a.eml", "a.typ", "a.org", "a.adoc"):
        nvim.edit(name)
        assert completes(nvim), name
    assert len(nvim.server_ids) == 1


def test_code_is_left_alone(start):
    nvim = start(file=None)
    nvim.command("edit a.py")
    nvim.press("i# weather p", "<Tab>")
    assert nvim.text == "# weather p "
    assert (nvim.status, nvim.server_ids) == ("off", [])
    assert "forewrite" not in nvim.lua("return vim.bo.omnifunc")


def test_comments_in_code_are_opt_in(start):
    nvim = start("filetypes = { python = true, text = false }", file="a.py")
    nvim.press("i")
    nvim.type("weather p")
    assert nvim.ghost is None
    nvim.type("  # weather p")
    nvim.press("<Tab>", "<Esc>")
    assert nvim.text == "weather p  # weather permitting we sail"
    nvim.command("edit a.txt")
    assert nvim.status == "off"


def test_edits_made_while_off_reach_the_server(start):
    nvim = start()
    for command in ("toggle", "toggle-buffer"):
        nvim.command(f"Forewrite {command}")
        assert not completes(nvim)
        nvim.command(f"Forewrite {command}")
        nvim.wait_until_on()
        nvim.press("ggdG")
        assert completes(nvim)
        nvim.press("ggdG")


def test_a_change_of_file_type_changes_the_syntax(start):
    nvim = start()
    nvim.press("i```<Esc>")
    assert not completes(nvim)
    nvim.command("set filetype=mail")
    nvim.wait_until_on()
    assert completes(nvim)
    nvim.command("set filetype=c")
    assert nvim.status == "off"


def test_unnamed_buffers_keep_their_own_text(start):
    nvim = start(file=None)
    nvim.command("set filetype=markdown")
    nvim.wait_until_on()
    nvim.press("i```<Esc>")
    nvim.command("new +set\\ filetype=markdown")
    nvim.wait_until_on()
    assert completes(nvim)
    nvim.press("<C-w>w")
    nvim.wait_until_on()
    assert not completes(nvim)
    nvim.press("o```<Esc>")
    assert completes(nvim)


def test_a_buffer_is_served_through_renames_and_reloads(start):
    nvim = start("filetypes = { [''] = true }", file=None)
    for command in ("write a.md", "saveas b.md", "file c.md", "write!", "edit!"):
        nvim.wait_until_on()
        nvim.command(f"silent {command}")
        nvim.wait_until_on()
        assert completes(nvim), command


def test_status_and_health_name_the_model(start, model):
    nvim = start()
    nvim.command("Forewrite status")
    assert nvim.messages.endswith(f"Forewrite: on; models: {model.stem}; workspace: ~/project")
    expect_in_health(nvim, str(model))


def test_settings_reach_the_server_and_a_new_setup_applies(start, model):
    nvim = start()
    nvim.lua("require('forewrite').setup({ models = { ... }, maxSuggestions = 2 })", str(model))
    nvim.wait_until_on()
    nvim.press("iwe saw the cand", "<C-x><C-o>")
    assert nvim.menu == ["candle", "candy"]
    nvim.lua("require('forewrite').setup({ neural = { waitMs = 'soon' } })")
    nvim.wait_until_on()
    assert "waitMs" not in nvim.messages  # A message never interrupts typing.
    nvim.send("<Esc>")
    nvim.wait_for_message("forewrite.neural.waitMs must be")


def test_a_wrong_option_or_command_gets_one_line(launch):
    nvim = launch(f"{ADD_PLUGIN} require('forewrite').setup({{ cmd = 'forewrite-ls' }})")
    nvim.wait_for_message("setup()")
    nvim.command("Forewrite stop")
    assert nvim.messages.split("\n") == [
        "Forewrite: setup() was ignored: `cmd` must be a table",
        "Forewrite: no command `stop`. See :help :Forewrite",
    ]


def test_a_missing_server_is_reported_once_and_typing_works(start):
    nvim = start("cmd = { 'no-such-ls' }", file=None)
    for name in ("a.md", "b.md"):
        nvim.command(f"edit {name}")
        assert not completes(nvim)
    assert nvim.text == "\n\nweather p\t"
    assert nvim.messages == "Forewrite: no-such-ls was not found. See :checkhealth forewrite"
    assert nvim.status == "failed"
    expect_in_health(nvim, ":Forewrite install")


def test_a_server_in_the_open_folder_is_never_run(start, project):
    (project / "bin").mkdir()
    for folder in project, project / "bin":
        (folder / "forewrite-ls").write_text(f"#!/bin/sh\ntouch {project}/ran\n")
        (folder / "forewrite-ls").chmod(0o755)
    nvim = start(init=f"vim.env.PATH = '.::bin:{project}/bin:' .. vim.env.PATH")
    assert completes(nvim)
    assert not (project / "ran").exists()


def test_a_server_that_cannot_start_is_reported_with_its_reason(start):
    nvim = start("cmd = { 'python', '-c', 'import no_such_module' }", file=None)
    nvim.command("edit a.md")
    nvim.wait_for(lambda: nvim.status == "failed")
    assert nvim.messages == "Forewrite: the server did not start. See :checkhealth forewrite"
    expect_in_health(nvim, "No module named 'no_such_module'")


def test_a_server_killed_while_typing_comes_back(nvim):
    nvim.type("the harb")
    killed = kill_server(nvim)
    for character in "our is quiet. weather p":
        nvim.send(character)
    nvim.wait_for(lambda: nvim.server_ids not in ([killed], []))
    nvim.wait_until_on()
    nvim.press("<Tab>", "<Esc>")
    assert nvim.text == "the harbour is quiet. weather permitting we sail"
    assert nvim.messages == ""


def test_a_server_that_keeps_dying_waits_for_a_restart(start):
    nvim = start()
    for _ in range(2):
        killed = kill_server(nvim)
        nvim.wait_for(lambda killed=killed: nvim.server_ids not in ([killed], []))
        nvim.wait_until_on()
    kill_server(nvim)
    nvim.wait_for_message("the server keeps stopping")
    assert not completes(nvim)
    nvim.press("ggdG")
    nvim.command("Forewrite restart")
    nvim.wait_until_on()
    assert completes(nvim)
