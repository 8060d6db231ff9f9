import re
import shutil
import subprocess

import pytest

from tests.editors.neovim.driver import ADD_PLUGIN, PLUGIN, environment

pytestmark = pytest.mark.editor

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
