"""Times each key in a real Neovim, until the screen shows the server's ghost text."""

import tempfile
import time
from pathlib import Path

from tests.editors.neovim.driver import Neovim

# Reports an answer after the plugin has handled it and the screen has been sent. Ghost text that is
# only shortened by a matching key shows sooner than that.
_REPORT_ANSWERS = """
    local channel = ...
    vim.api.nvim_create_autocmd('LspRequest', {
      callback = function(event)
        if event.data.request.type == 'complete' then
          vim.schedule(function()
            vim.cmd.redraw()
            vim.rpcnotify(channel, 'answered', require('forewrite').ghost_text() ~= nil)
          end)
        end
      end,
    })
"""


def key_to_ghost_milliseconds(text):
    """For each key of `text` that brought ghost text, with default settings: how long it took."""
    with tempfile.TemporaryDirectory() as folder:
        nvim = Neovim(Path(folder), folder)
        try:
            nvim.edit("typed.txt")
            nvim.press("i")
            nvim.lua(_REPORT_ANSWERS, nvim.api.channel_id)
            timings = [_time_key(nvim, character) for character in text]
        finally:
            nvim.close()
    return [milliseconds for milliseconds, is_shown in timings if is_shown]


def _time_key(nvim, character):
    key = {"<": "<lt>", "\n": "<CR>", "\t": " "}.get(character, character)
    started = time.perf_counter()
    nvim.send(key)
    while (message := nvim.api.next_message()).name != "answered":
        pass
    elapsed = time.perf_counter() - started
    nvim.settle()
    return elapsed * 1000, message.args[0]
