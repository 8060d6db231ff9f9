import random
import time

import pytest

pytestmark = pytest.mark.editor

OMNI = "<C-x><C-o>"


@pytest.fixture
def menu_mode(start):
    editor = start("mode = 'menu'")
    editor.press("i")
    return editor


def test_the_completion_key_opens_the_menu_in_ranked_order(nvim):
    nvim.type("we saw the cand")
    nvim.press(OMNI)
    assert nvim.menu[:3] == ["candle", "candy", "candid"]
    assert nvim.ghost is None
    nvim.press("<C-n>", "<CR>")
    assert nvim.text == "we saw the candy\n"


@pytest.mark.parametrize(
    ("typed", "result"),
    [("a kighthou", "a lighthouse"), ("🌊🌊 it isn'", "🌊🌊 it isn't")],
)
def test_the_menu_replaces_the_typed_word(nvim, typed, result):
    nvim.type(typed)
    nvim.press(OMNI, "<Esc>")
    assert nvim.text == result


def test_typing_right_behind_the_completion_key_is_kept(nvim):
    nvim.press(f"тихая гав{OMNI}, да<Esc>")
    assert nvim.text == "тихая гавань, да"


def test_the_menu_follows_typing_when_it_selects_nothing(start):
    nvim = start(init="vim.o.completeopt = 'menuone,noselect'")
    nvim.press("iwe saw the can", OMNI)
    nvim.type("di")
    assert nvim.menu[0] == "candid"
    nvim.press("<C-n>", "<Esc>")
    assert nvim.text == "we saw the candid"


def test_it_is_an_ordinary_source_for_lsp_completion(nvim):
    nvim.lua("""
        local client = vim.lsp.get_clients({ name = 'forewrite' })[1]
        vim.lsp.completion.enable(true, client.id, 0)
        vim.keymap.set('i', '<C-Space>', vim.lsp.completion.get)
    """)
    nvim.type("we saw the cand")
    nvim.press("<C-Space>")
    assert nvim.menu[:3] == ["candle", "candy", "candid"]
    nvim.press("<C-y>")
    assert nvim.text == "we saw the candle"


def test_the_completion_key_also_shows_another_servers_items(nvim):
    nvim.lua("""
        local answers = {
          initialize = { capabilities = { completionProvider = {} } },
          ['textDocument/completion'] = { { label = 'candelabra' } },
        }
        local function request(method, _, reply)
          vim.schedule(function() reply(nil, answers[method]) end)
          return true
        end
        local function ignore() end
        local server = { request = request, notify = ignore, is_closing = ignore }
        vim.lsp.start({ name = 'other', cmd = function() return server end })
    """)
    nvim.type("we saw the cand")
    nvim.press(OMNI)
    assert {"candle", "candelabra"} <= set(nvim.wait_for(lambda: nvim.menu))


def test_menu_mode_opens_by_itself_and_tab_takes_a_word(menu_mode):
    nvim = menu_mode
    nvim.type("we saw the ")
    assert nvim.menu[0] == "candle"
    assert nvim.ghost is None
    nvim.type("cand")
    assert nvim.menu[:3] == ["candle", "candy", "candid"]
    nvim.press("<C-n>", "<C-n>", "<Tab>")
    assert (nvim.text, nvim.menu) == ("we saw the candy", [])
    nvim.type(" тихая гав")
    nvim.press("<Tab>", "<Esc>")
    assert nvim.text == "we saw the candy тихая гавань"
    nvim.press("0", ".")
    assert nvim.text == "we saw the candy тихая гавань" * 2
    nvim.press("u", "u")
    assert nvim.text == ""


@pytest.mark.parametrize("keys", [(), ("<BS>",), ("<Down>",)])
def test_enter_makes_a_line_in_menu_mode(menu_mode, keys):
    menu_mode.type("we saw the cand")
    menu_mode.press(*keys)
    assert menu_mode.menu
    menu_mode.press("<CR>")
    assert menu_mode.text == "we saw the " + ("can\n" if keys == ("<BS>",) else "cand\n")


def test_tab_typed_ahead_of_the_menu_keeps_the_last_letters(menu_mode):
    menu_mode.type("we saw the can")
    assert menu_mode.menu[0] == "candle"
    menu_mode.press("di<Tab>")
    assert menu_mode.text == "we saw the candid"


def test_tab_indents_a_list_item_in_menu_mode(menu_mode):
    menu_mode.type("- ")
    menu_mode.press("<Tab>")
    assert menu_mode.text == "- \t"


def test_fast_typing_in_menu_mode_wraps_and_leaves_what_was_typed(menu_mode):
    menu_mode.lua("vim.bo.textwidth = 20")
    lines = ["the harbour is quiet", "we saw the candy, it", "isn’t far and we saw"] * 4
    pauses = random.Random(4)
    for character in " ".join(lines):
        menu_mode.send(character)
        time.sleep(pauses.choice([0, 0.001, 0.004, 0.01]))  # Answers land between keys.
    menu_mode.press("<Esc>")
    assert menu_mode.text == "\n".join(lines)


def test_switching_off_restores_the_buffer_options(menu_mode):
    menu_mode.press("<Esc>")
    menu_mode.command("Forewrite off")
    assert menu_mode.lua("return vim.bo.completeopt") == ""
    assert "forewrite" not in menu_mode.lua("return vim.bo.omnifunc")
