"""Times each key in a real Neovim, until the screen shows the server's ghost text.

python -m tests.benchmarks.neovim_latency TEXT_FILE
"""

import json
import statistics
import tempfile
import time
from pathlib import Path

import click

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


@click.command(help=__doc__)
@click.argument("text_file", type=click.File(encoding="utf-8-sig"))
@click.option("--keys", default=2000, show_default=True, help="How many characters to type.")
def main(text_file, keys):
    timings = key_to_ghost_milliseconds(text_file.read(keys))
    if len(timings) < 2:
        raise click.ClickException("Too little ghost text was shown. Give a longer English text.")
    figures = {
        "keys_with_ghost_text": len(timings),
        "median_ms": round(statistics.median(timings), 2),
        "p99_ms": round(statistics.quantiles(timings, n=100, method="inclusive")[98], 2),
    }
    click.echo(json.dumps(figures))


if __name__ == "__main__":
    main()
