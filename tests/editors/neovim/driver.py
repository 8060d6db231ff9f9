"""A real Neovim with a screen, typed into a key at a time and read back."""

import os
import shutil
import sysconfig
import threading
import time
from pathlib import Path

import pynvim

PLUGIN = Path(__file__).parents[3] / "editors" / "neovim"
ADD_PLUGIN = f"vim.opt.runtimepath:append([[{PLUGIN}]])"
# Generous, since only a failing test waits this long.
PATIENCE_SECONDS = float(os.environ.get("FOREWRITE_TEST_PATIENCE", 90))
COLUMNS, ROWS = 80, 24

_IS_IDLE = """
    return vim.iter(vim.lsp.get_clients({ name = 'forewrite' })):all(function(client)
      return client:is_stopped() or next(client.requests) == nil
    end)
"""
_DRAWN_GHOST = """
    local namespace = vim.api.nvim_create_namespace('forewrite')
    local mark = vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })[1]
    return mark and mark[4].virt_text[1][1]
"""


def environment(home):
    """Nothing of the real user's is read or written, and this Python's server is the one found."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("XDG_", "NVIM", "VIMINIT", "GIT_", "FOREWRITE_"))
    }
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return {**inherited, "HOME": str(home), "PATH": path}


class Neovim:
    def __init__(self, home, folder, init=ADD_PLUGIN, arguments=()):
        """Starts in `folder`, with `init` as the user's init.lua."""
        executable = shutil.which("nvim")
        assert executable, "These tests need nvim on PATH"
        config = home / ".config" / "nvim"
        config.mkdir(parents=True, exist_ok=True)
        (config / "init.lua").write_text(init, encoding="utf-8")
        variables = [f"{name}={value}" for name, value in environment(home).items()]
        # pynvim starts its child with neither a folder nor an environment of our choosing.
        launch = ["env", "-i", *variables, "sh", "-c", 'cd "$0" && exec "$@"', str(folder)]
        # A hit-enter prompt would block every call until a key is pressed.
        options = ["--embed", "-n", "--cmd", "set messagesopt=wait:0,history:500"]
        self.api = pynvim.attach("child", argv=[*launch, executable, *options, *arguments])
        self._pid = self.api.call("getpid")
        self.api.ui_attach(COLUMNS, ROWS, ext_linegrid=True)
        self.wait_for(lambda: self.lua("return vim.v.vim_did_enter"))

    def close(self):
        os.kill(self._pid, 9)  # Its servers leave when their input closes.
        self.api.close()

    def lua(self, code, *arguments):
        """Fails, and does not hang, if Neovim is stuck."""
        watchdog = threading.Timer(PATIENCE_SECONDS, os.kill, (self._pid, 9))
        watchdog.start()
        try:
            return self.api.exec_lua(code, *arguments)
        finally:
            watchdog.cancel()

    def wait_for(self, condition, seconds=PATIENCE_SECONDS):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, f"Gave up waiting. Messages: {self.messages}"
            time.sleep(0.005)
        return result

    def wait_for_message(self, text):
        self.wait_for(lambda: text in self.messages)

    def wait_until_on(self):
        """Until the current buffer's server has loaded its models and settings."""
        self.settle()
        self.wait_for(lambda: self.status != "starting")
        assert self.status == "on", self.messages
        self.wait_for(
            lambda: self.lua("""
                local servers = require('forewrite.servers')
                return servers.current() and servers.statuses[servers.current().id]
            """)
        )
        self.settle()

    def settle(self):
        """Until every key is handled and every request answered."""
        # The first call runs behind the keys, the second behind whatever they scheduled.
        self.lua("")
        self.wait_for(lambda: self.lua(_IS_IDLE))

    def send(self, keys):
        """Keys in Vim's notation, in one burst, with no wait."""
        self.api.input(keys)

    def press(self, *keys):
        for key in keys:
            self.send(key)
            self.settle()

    def type(self, text):
        """As a writer who sees the suggestion after each key."""
        self.press(*(character.replace("<", "<lt>") for character in text))

    def command(self, line):
        self.press(f":{line}<CR>")

    def edit(self, name):
        self.command(f"edit {name}")
        self.wait_until_on()

    @property
    def text(self):
        return "\n".join(self.lua("return vim.api.nvim_buf_get_lines(0, 0, -1, true)"))

    @property
    def ghost(self):
        return self.lua(_DRAWN_GHOST)

    @property
    def menu(self):
        return self.lua("""
            local items = vim.fn.pumvisible() == 1 and vim.fn.complete_info().items or {}
            return vim.tbl_map(function(item) return item.word end, items)
        """)

    @property
    def status(self):
        return self.lua("return require('forewrite').status()")

    @property
    def messages(self):
        return self.lua("return vim.fn.execute('messages')").strip()

    @property
    def server_ids(self):
        return self.lua("return vim.api.nvim_get_proc_children(vim.fn.getpid())")

    def screen_line(self, row):
        return self.lua(
            """
            local row, cells = ..., {}
            vim.cmd.redraw()
            for column = 1, vim.o.columns do cells[column] = vim.fn.screenstring(row, column) end
            return table.concat(cells)
            """,
            row,
        ).rstrip()
