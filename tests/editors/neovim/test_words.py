import pytest

pytestmark = pytest.mark.editor


def listed(nvim):
    """The kind of each word in :Forewrite words."""
    nvim.command("Forewrite words")
    if nvim.lua("return vim.bo.filetype") != "forewrite-words":
        return {}
    rows = [line.split() for line in nvim.text.split("\n")]
    nvim.press("q")
    return {word: kind for word, kind, *_ in rows}


def test_blocking_the_suggested_word_and_allowing_it_again(start):
    nvim = start(init="vim.keymap.set('i', '<C-b>', '<Plug>(forewrite-block)')")
    nvim.press("i")
    nvim.type("the harb")
    nvim.press("<C-b>")
    nvim.wait_for(lambda: nvim.ghost is None)
    nvim.press("<Tab>", "<Esc>")
    assert nvim.text == "the harb\t"
    assert listed(nvim) == {"harbour": "blocked"}
    nvim.command("Forewrite allow harbour")
    nvim.press("A<BS>")
    nvim.press("<C-Right>")
    assert nvim.text == "the harbour"


def test_a_command_from_insert_mode_acts_on_the_suggestion(start):
    nvim = start()
    nvim.press("i")
    nvim.type("weather p")
    assert nvim.ghost.startswith("ermitting")
    nvim.press("<C-o>", ":Forewrite block<CR>", "<Esc>")
    assert listed(nvim) == {"permitting": "blocked"}


def test_blocking_the_word_at_the_top_of_the_menu(start):
    nvim = start("mode = 'menu'", init="vim.keymap.set('i', '<C-b>', '<Plug>(forewrite-block)')")
    nvim.press("i")
    nvim.type("we saw the cand")
    nvim.press("<C-b>")
    nvim.wait_for(lambda: nvim.menu[:1] == ["candy"])
    nvim.press("<Esc>")
    assert listed(nvim) == {"candle": "blocked"}


def test_adding_and_forgetting_the_word_under_the_cursor(start):
    nvim = start()
    nvim.press("i🌊 _zörbel's_ end<Esc>", "0fb")
    nvim.command("Forewrite add")
    assert listed(nvim) == {"zörbel's": "added"}
    nvim.press("cczörb", "<C-x><C-o>", "<Esc>")
    assert nvim.text == "zörbel's"
    nvim.command("Forewrite words")
    nvim.command("Forewrite forget")
    assert nvim.text == ""
    nvim.press("q")
    assert listed(nvim) == {}


def test_an_abbreviation(start):
    nvim = start()
    nvim.command("Forewrite abbreviate fwiw for what it’s <lt>Esc> worth")
    assert listed(nvim) == {"fwiw": "abbreviation"}
    nvim.press("iso fwiw")
    assert nvim.screen_line(1) == "so fwiw → for what it’s <Esc> worth"
    nvim.press("<Tab>")
    assert nvim.text == "so for what it’s <Esc> worth"


def test_learning_a_folder_shows_progress_and_needs_no_prose_buffer(start, home):
    (home / "old posts").mkdir()
    (home / "old posts" / "fruit.md").write_text("The quokkaberry grows here. " * 10)
    nvim = start(
        file=None,
        init="""
            echoed = {}
            local echo = vim.api.nvim_echo
            vim.api.nvim_echo = function(chunks, ...)
              table.insert(echoed, chunks[1][1])
              return echo(chunks, ...)
            end
        """,
    )
    nvim.press(":Forewrite learn ~/old<Tab><CR>")
    nvim.wait_for_message("Learned")
    assert listed(nvim)["quokkaberry"] == "learned"
    assert any(line.startswith("Forewrite: learning ") for line in nvim.lua("return echoed"))


def test_nothing_is_learned_while_learning_is_paused(start):
    nvim = start("history = true")
    nvim.command("Forewrite pause-learning")
    nvim.press("i" + "The quokkaberry grows here. " * 10 + "<Esc>")
    nvim.command("write | bwipeout")
    nvim.command("Forewrite resume-learning")
    nvim.edit("next.md")
    nvim.press("i" + "The wombatfruit grows here. " * 10 + "<Esc>")
    nvim.command("write")
    nvim.wait_for(lambda: "wombatfruit" in listed(nvim))
    assert "quokkaberry" not in listed(nvim)
