import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.editors.neovim.driver import ADD_PLUGIN, PLUGIN, ROWS, environment

pytestmark = pytest.mark.editor

REAL_HOME = Path.home()
MANUAL = PLUGIN.parents[1] / "docs" / "neovim.md"


def documented_lines(containing):
    blocks = re.findall(r"```lua\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    return next(block for block in blocks if containing in block)


@pytest.fixture
def clone(home):
    """The plugin in a repository, where the manual has it."""
    clone = home / "src" / "forewrite"
    shutil.copytree(PLUGIN, clone / "editors" / "neovim")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Plugin"]):
        subprocess.run(["git", *arguments], cwd=clone, env=environment(home), check=True)


def assert_works_unconfigured(nvim):
    # The file's own phrase, so that the shipped model's ranking does not matter.
    nvim.wait_until_on()
    nvim.press("Go")
    nvim.type("The quokkaber")
    nvim.wait_for(lambda: nvim.press("<BS>", "r") or nvim.ghost)
    nvim.press("<C-Right>", "<Esc>")
    assert nvim.text.endswith("\nThe quokkaberry")
    nvim.command("help forewrite")
    assert nvim.text.startswith("*forewrite.txt*")


@pytest.fixture
def notes(project):
    (project / "notes.md").write_text("The quokkaberry grows here.\n" * 10)
    return "notes.md"


def test_the_manuals_runtime_path_line(launch, clone, notes):
    assert_works_unconfigured(launch(documented_lines("runtimepath:append('~"), notes))


def test_the_manuals_vim_pack_lines(launch, clone, notes):
    nvim = launch(documented_lines("vim.pack.add"), notes)
    assert_works_unconfigured(nvim)


@pytest.mark.install
@pytest.mark.parametrize(("tool", "answer"), [("uv", "neural"), ("python3", "light")])
def test_the_install_command_is_the_whole_installation(launch, home, notes, tool, answer):
    """From an empty home folder, with no server on PATH, to the real neural model's suggestions."""
    (home / "bin").mkdir()
    (home / "bin" / "python3").symlink_to(os.path.realpath(sys.executable))
    if tool == "uv":
        (home / "bin" / "uv").symlink_to(shutil.which("uv") or pytest.skip("uv is not on PATH"))
    # The installers' own settings and caches are in the real home folder.
    for name in ".cache", ".config/pip", ".config/uv", ".pip":
        if (REAL_HOME / name).exists():
            (home / name).parent.mkdir(exist_ok=True)
            (home / name).symlink_to(REAL_HOME / name)
    init = f"""
        {ADD_PLUGIN}
        vim.env.PATH = [[{home / "bin"}:/usr/bin:/bin]]
        vim.ui.select = function(_, _, on_choice) on_choice('{answer}') end
        require('forewrite').setup({{ neural = {{ waitMs = 20000 }} }})
    """
    nvim = launch(init, notes)
    nvim.wait_for_message("was not found. Run :Forewrite install")
    nvim.command("Forewrite install")
    nvim.wait_for(lambda: "installing the server" in nvim.screen_line(ROWS))
    nvim.wait_for(lambda: re.search("installed|failed", nvim.messages), seconds=900)
    assert "installed" in nvim.messages
    nvim.wait_until_on()
    if answer == "neural":
        nvim.press("Go<CR>I pledge allegiance to the Flag of the Un")
        nvim.wait_for(lambda: nvim.ghost)
        nvim.press("<Tab>", "<Esc>")
        assert "of the United States of America" in nvim.text
    assert_works_unconfigured(nvim)


def test_a_failed_installation_says_why(launch, home):
    (home / "uv").write_text("#!/bin/sh\necho 'the disk is full' >&2; exit 1\n")
    (home / "uv").chmod(0o755)
    nvim = launch(f"{ADD_PLUGIN} vim.env.PATH = [[{home}]]")
    nvim.command("Forewrite install light")
    nvim.wait_for_message("making a Python environment failed:\nthe disk is full")


def test_setup_loads_the_plugin_after_start_up(launch, notes):
    nvim = launch("", notes)
    nvim.lua(f"{ADD_PLUGIN} require('forewrite').setup()")
    assert_works_unconfigured(nvim)


def test_the_help_covers_every_command_and_its_tags_are_current(launch, tmp_path):
    nvim = launch(ADD_PLUGIN)
    shutil.copy(PLUGIN / "doc" / "forewrite.txt", tmp_path)
    nvim.lua("vim.cmd.helptags(...)", str(tmp_path))
    assert (tmp_path / "tags").read_text() == (PLUGIN / "doc" / "tags").read_text()
    commands = nvim.lua("return vim.fn.getcompletion('Forewrite ', 'cmdline')")
    assert "toggle" in commands
    for page in (PLUGIN / "doc" / "forewrite.txt", MANUAL):
        text = page.read_text(encoding="utf-8")
        assert [name for name in commands if f":Forewrite {name}" not in text] == []
