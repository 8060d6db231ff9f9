import os
import random
import signal
import time

import pytest

pytestmark = pytest.mark.editor


def test_tab_takes_the_ghost_text_on_the_screen(nvim):
    nvim.type("weather p")
    assert nvim.screen_line(1) == "weather permitting we sail"
    assert nvim.text == "weather p"
    nvim.press("<Tab>")
    assert nvim.text == "weather permitting we sail"


def test_ghost_text_has_a_colour_of_its_own_without_termguicolors(nvim):
    for scheme in "default", "habamax":
        nvim.lua("vim.o.termguicolors = false vim.cmd.colorscheme(...)", scheme)
        nvim.press("<C-u>")
        nvim.type("weather p")
        groups = nvim.lua("return vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })")[
            0
        ][3]["virt_text"][0][1]
        colour = "return vim.api.nvim_get_hl(0, { name = ..., link = false }).ctermfg"
        assert {nvim.lua(colour, group) for group in groups} - {None, nvim.lua(colour, "Normal")}


def test_tab_takes_a_repair_unless_more_keys_came_first(nvim):
    nvim.type("the habrour")
    assert nvim.screen_line(1) == "the habrour → harbour"
    nvim.press("<Tab>")
    nvim.type(" the habrour")
    nvim.press(",<Tab>")
    assert nvim.text == "the harbour the habrour,\t"


def test_one_word_at_a_time(nvim):
    nvim.type("weather p")
    nvim.press("<C-Right>")
    assert nvim.text == "weather permitting"
    nvim.type(" ")
    nvim.press("<C-Right>")
    assert nvim.text == "weather permitting we"


def test_dismissing_and_leaving_insert_mode_clear_the_ghost_text(nvim):
    nvim.type("the harb")
    nvim.press("<C-]>")
    assert nvim.ghost is None
    nvim.press("<Tab>")
    assert nvim.text == "the harb\t"
    for key in ("<Esc>", "<C-c>"):
        nvim.press("<BS>" if key == "<Esc>" else "A")
        assert nvim.ghost
        nvim.press(key)
        assert (nvim.screen_line(1), nvim.text) == ("the harb", "the harb")


def test_enter_makes_a_line_and_tab_indents(nvim):
    nvim.type("the harb")
    assert nvim.ghost
    nvim.press("<CR>", "<CR>", "<Tab>")
    assert nvim.text == "the harb\n\n\t"
    nvim.press("<BS>", "-", " ", "<Tab>")
    assert nvim.text == "the harb\n\n- \t"


def test_keys_typed_ahead_of_the_screen(nvim):
    nvim.type("weather p")
    nvim.press("erm<Tab><CR><CR>")
    nvim.type("weather p")
    assert nvim.ghost
    nvim.press("x<Tab>")
    assert nvim.text == "weather permitting we sail\n\nweather px\t"


def test_fast_typing_leaves_exactly_what_was_typed(nvim):
    text = "the harbour is quiet, we saw the candy.\nweather permitting — it isn’t far\n" * 4
    pauses = random.Random(4)
    for character in text:
        nvim.send(character.replace("\n", "<CR>"))
        time.sleep(pauses.choice([0, 0, 0.001, 0.004]))  # Answers land between keys.
    nvim.type("a ligh")
    nvim.press("<C-Right>")
    assert nvim.text == text + "a lighthouse"


def test_a_late_answer_is_dropped_and_ghost_text_stays_steady(nvim):
    nvim.type("weather p")
    (server,) = nvim.server_ids
    os.kill(server, signal.SIGSTOP)
    try:
        nvim.send("e")
        assert nvim.ghost == "rmitting we sail"
        nvim.send("<C-u>тихая гав")
        assert nvim.ghost is None
    finally:
        os.kill(server, signal.SIGCONT)
    nvim.settle()
    nvim.press("<Tab>")
    assert nvim.text == "тихая гавань"


def test_emoji_before_the_cursor_and_text_after_it(nvim):
    nvim.press("🌊🌊 , then<Left><Left><Left><Left><Left><Left>")
    nvim.type("the harb")
    nvim.press("<C-Right>")
    assert nvim.text == "🌊🌊 the harbour, then"


def test_a_curly_apostrophe_survives_being_fed_as_keys(nvim):
    nvim.press("it isn’t far. ")
    nvim.type("it is")
    nvim.press("<C-Right>")
    assert nvim.text == "it isn’t far. it isn’t"


def test_silence_in_a_code_fence(nvim):
    nvim.press("```<CR>")
    nvim.type("the harb")
    nvim.press("<Tab>", "<CR>```<CR>")
    nvim.type("the harb")
    nvim.press("<C-Right>")
    assert nvim.text == "```\nthe harb\t\n```\nthe harbour"


def test_a_commit_message_wraps_as_if_typed(start):
    nvim = start(file=".git/COMMIT_EDITMSG")
    filler = "x" * 50
    nvim.press(f"iSubject<CR><CR>{filler} ")
    nvim.type("weather p")
    nvim.press("<Tab>", "<CR>")
    nvim.type("# the harb")
    assert nvim.ghost is None
    assert nvim.text == f"Subject\n\n{filler} weather permitting we\nsail\n# the harb"


def test_undo_and_repeat_cover_accepted_text(nvim):
    nvim.type("weather p")
    nvim.press("<Tab>", ".", " ", "<Esc>")
    sentence = "weather permitting we sail. "
    nvim.press("0", ".")
    assert nvim.text == sentence * 2
    nvim.press("u")
    assert nvim.text == sentence
    nvim.press("u")
    assert nvim.text == ""


def test_a_macro_replays_what_was_recorded(nvim):
    nvim.press("<Esc>", "qa", "o")
    nvim.type("the harb")
    nvim.press("<Tab>", "<Esc>", "q", "@a")
    assert nvim.text == "\nthe harb\t\nthe harb\t"


def test_a_pasted_tab_is_a_tab(nvim):
    nvim.type("the harb")
    assert nvim.ghost
    nvim.api.api.paste("\tthe harb\tend", True, -1)
    assert nvim.text == "the harb\tthe harb\tend"


def test_nothing_is_suggested_in_replace_mode(nvim):
    nvim.press("<Esc>", "R")
    nvim.type("the harb")
    assert nvim.ghost is None


@pytest.mark.parametrize(
    "mapping",
    [
        "vim.keymap.set('i', '<Tab>', 'theirs')",
        "vim.keymap.set('i', '<Tab>', function() return 'theirs' end, {expr = true, buffer = 0})",
        "vim.cmd([[inoremap <Plug>x theirs| imap <buffer> <Tab> <Plug>x]])",
    ],
)
def test_another_tab_mapping_keeps_working(nvim, mapping):
    nvim.lua(mapping)
    nvim.type("weather p")
    nvim.press("<Tab>", "<CR>", "<CR>", "<Tab>", "<CR>", "<CR>")
    nvim.type("weather p")
    nvim.press("x<Tab>")
    assert nvim.text == "weather permitting we sail\n\ntheirs\n\nweather pxtheirs"


def test_other_keys_and_plug_mappings(start):
    nvim = start(
        "keys = { accept = false, accept_word = '<M-w>' }",
        init="vim.keymap.set('i', '<C-l>', '<Plug>(forewrite-accept)')",
    )
    nvim.press("i")
    nvim.type("weather p")
    nvim.press("<Tab>", "<BS>", "<M-w>", " ", "<C-l>")
    assert nvim.text == "weather permitting we sail"


def test_accepted_text_passes_by_mappings_and_abbreviations(nvim):
    nvim.lua("vim.cmd([[inoremap l L| iabbrev we WE]])")
    nvim.type("weather p")
    nvim.press("<Tab>")
    assert nvim.text == "weather permitting we sail"
