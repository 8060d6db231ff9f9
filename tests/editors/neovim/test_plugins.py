"""Beside completion plugins. No registry has them, so what matters of each is reproduced.

Set NVIM_PLUGINS to a folder with clones of blink.cmp, nvim-cmp and cmp-nvim-lsp to test those too.
"""

import os
from pathlib import Path

import pytest

from tests.editors.neovim.test_install import documented_lines

pytestmark = pytest.mark.editor

# Both open a menu of their own a moment after a letter, and map Tab in the buffer on InsertEnter.
STAND_IN = """
    local is_open, chosen = false, nil
    local function visible() return is_open end
    package.loaded[...] = {
      is_menu_visible = visible, get_selected_item_idx = function() return chosen or 1 end,
      visible = visible, get_active_entry = function() return chosen end,
    }
    vim.api.nvim_create_autocmd('TextChangedI', { callback = function()
      vim.defer_fn(function() is_open = true end, 20)
    end })
    vim.api.nvim_create_autocmd('InsertEnter', { callback = function()
      local function map(key, act) vim.keymap.set('i', key, act, { buffer = true, expr = true }) end
      map('<Tab>', function() return '<Tab>' end)
      map('<C-n>', function() chosen = 2 return 'o' end)
    end })
"""
REAL = {
    "blink.cmp": "require('blink.cmp').setup({ fuzzy = { implementation = 'lua' } })",
    "cmp": """
        local cmp = require('cmp')
        cmp.setup({ sources = { { name = 'nvim_lsp' } }, mapping = cmp.mapping.preset.insert() })
    """,
}
IS_OPEN = """
    local plugin = package.loaded[...]
    return (plugin.is_menu_visible or plugin.visible)() and true or false
"""
CLONES = os.environ.get("NVIM_PLUGINS")
needs_clones = pytest.mark.skipif(not CLONES, reason="NVIM_PLUGINS is not set")


def with_clones(*setups):
    folders = [Path(CLONES, name) for name in ("blink.cmp", "nvim-cmp", "cmp-nvim-lsp")]
    lines = [f"vim.opt.runtimepath:append([[{folder}]])" for folder in folders]
    return "\n".join([*lines, "require('cmp_nvim_lsp').setup()" * (REAL["cmp"] in setups), *setups])


def assert_tab_takes_what_is_drawn(nvim, plugin):
    nvim.press("i")
    nvim.type("weather p")
    nvim.wait_for(lambda: nvim.lua(IS_OPEN, plugin))
    assert nvim.ghost == "ermitting we sail"
    nvim.press("<Tab>")
    assert nvim.text == "weather permitting we sail"


@pytest.mark.parametrize("plugin", REAL)
def test_tab_takes_what_is_drawn_until_the_menu_is_used(start, plugin):
    nvim = start()
    nvim.lua(STAND_IN, plugin)
    assert_tab_takes_what_is_drawn(nvim, plugin)
    nvim.type(" the harb")
    nvim.press("<C-n>")
    assert nvim.ghost is None
    nvim.press("<Tab>")
    assert nvim.text.endswith("the harbo\t")


def test_a_plugin_that_keeps_our_mapping_as_its_fallback_does_not_loop(nvim):
    nvim.type("the harb")
    nvim.lua("vim.keymap.set('i', '<Tab>', vim.fn.maparg('<Tab>', 'i'), { buffer = true })")
    nvim.press(",", "<Tab>")
    assert nvim.text == "the harb,\t"


@needs_clones
@pytest.mark.parametrize("plugin", REAL)
def test_the_real_plugin_s_defaults(start, plugin):
    assert_tab_takes_what_is_drawn(start(init=with_clones(REAL[plugin])), plugin)


@needs_clones
@pytest.mark.parametrize(
    ("plugin", "recipe"), [("blink.cmp", "auto_show"), ("cmp", "autocomplete")]
)
def test_the_manual_s_recipe_keeps_the_menu_shut_in_prose(start, plugin, recipe):
    lines = documented_lines(recipe).replace(
        "blink.cmp').setup({", "blink.cmp').setup({ fuzzy = { implementation = 'lua' },"
    )
    nvim = start(init=with_clones(*[REAL["cmp"]] * (plugin == "cmp"), lines))
    nvim.press("i")
    nvim.type("weather p")
    nvim.lua("vim.wait(1000)")
    assert not nvim.lua(IS_OPEN, plugin)
    nvim.press("<Tab>")
    assert nvim.text == "weather permitting we sail"
