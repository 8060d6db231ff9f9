import pytest

pytestmark = pytest.mark.editor

SECRET = "the quokkaberry grows here. " * 10


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def offered(nvim):
    nvim.press("Gothe quokk", "<C-x><C-o>", "<Esc>")
    line = nvim.text.rpartition("\n")[2]
    nvim.press("u")
    assert line.startswith("the quokk")
    return line == "the quokkaberry"


def root(nvim):
    return nvim.lua("return vim.lsp.get_clients({ bufnr = 0 })[1].root_dir")


def test_a_projects_words_stay_in_the_project(start, home, project):
    write(project / "docs" / "fruit.md", SECRET)
    write(home / "other" / ".git" / "HEAD")
    nvim = start(file="project/docs/new.md", folder=home)
    nvim.wait_for(lambda: offered(nvim))
    nvim.edit("project/docs/fruit.md")
    nvim.edit("project/.git/COMMIT_EDITMSG")
    assert offered(nvim)
    nvim.edit("other/new.md")
    assert not offered(nvim)
    assert root(nvim) == str(home / "other")


def test_the_home_folder_is_never_a_workspace(start, home):
    write(home / ".git" / "HEAD")
    write(home / "diary" / "monday.md", SECRET)
    nvim = start(file="diary/monday.md", folder=home)
    assert root(nvim) is None
    nvim.wait_for(lambda: offered(nvim))
    nvim.edit("letter.md")
    assert root(nvim) is None
    assert not offered(nvim)


def test_without_a_project_the_folder_neovim_runs_in_is_the_workspace(start, home):
    write(home / "diary" / "may" / "monday.md", SECRET)
    nvim = start(file="tuesday.md", folder=home / "diary")
    nvim.wait_for(lambda: offered(nvim))
    nvim.edit("../diary-two.md")
    assert root(nvim) is None


def test_a_buffer_saved_into_another_project_takes_its_words_along(start, home):
    write(home / "other" / ".git" / "HEAD")
    nvim = start(file="stays.md")
    nvim.edit("moves.md")
    nvim.press(f"i{SECRET}<Esc>")
    nvim.command("buffer stays.md")
    nvim.wait_for(lambda: offered(nvim))
    nvim.command("buffer moves.md")
    nvim.command("silent saveas ../other/moved.md")
    nvim.wait_until_on()
    assert root(nvim) == str(home / "other")
    nvim.command("buffer stays.md")
    nvim.wait_for(lambda: not offered(nvim))
