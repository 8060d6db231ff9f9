"""Builds the extension, installs it in code-server, and opens that in Chromium."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import psutil

from tests.editors.vscode.window import PATIENCE_SECONDS, Window, eventually

EXTENSION = Path(__file__).resolve().parents[3] / "editors" / "vscode"

# Nothing here bears on suggestions: the extension must work with the editor's defaults.
PLAIN_WORKBENCH = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "scm.autoReveal": False,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
KEYBINDINGS = [
    {"key": "f2", "command": "notifications.clearAll"},
    {"key": "f4", "command": "workbench.action.revertAndCloseActiveEditor"},
    {
        "key": "f6",
        "command": "editor.action.inlineSuggest.trigger",
        "args": {"showNoResultNotification": True},
    },
    {"key": "f7", "command": "editor.action.inlineSuggest.trigger", "args": {"explicit": False}},
]


def build_vsix(output, *options):
    _run_quietly([sys.executable, EXTENSION / "build.py", "-o", output, *options])
    return output


def installed_server():
    return Path(sys.executable).with_name("forewrite-ls")


def find_program(name):
    found = shutil.which(name)
    if not found:
        raise FileNotFoundError(f"{name} is not on PATH, and the VS Code tests need it")
    return Path(found)


@contextlib.contextmanager
def chromium():
    # Imported late, as the default tests are collected without it.
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(
            executable_path=find_program("chromium"), args=[offline, "--disable-gpu"]
        )
        with contextlib.closing(browser):
            yield browser


@contextlib.contextmanager
def vscode(browser, vsix, root, settings, *, programs=(), trusted=True, **page_options):
    """A window on `root/workspace`, with a new home folder. PATH holds only git and `programs`."""
    for name in ("workspace", "home", "bin", "data/User", "data/Machine"):
        (root / name).mkdir(parents=True, exist_ok=True)
    for program in (find_program("git"), *programs):
        (root / "bin" / program.name).symlink_to(program)
    (root / "data/User/settings.json").write_text(json.dumps(PLAIN_WORKBENCH))
    (root / "data/User/keybindings.json").write_text(json.dumps(KEYBINDINGS))
    (root / "data/Machine/settings.json").write_text(json.dumps(settings))

    command = [*_code_server(), "--user-data-dir", root / "data"]
    environment = {
        "HOME": str(root / "home"),
        "PATH": str(root / "bin"),
        "EXTENSIONS_GALLERY": "{}",
        # Keeps code-server from running a login shell, which would bring back the real PATH.
        "VSCODE_CLI": "1",
    }
    if vsix:
        _run_quietly([*command, "--install-extension", vsix], environment)

    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none"]
    command += ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    command += ["--disable-workspace-trust"] if trusted else []
    log = root / "code-server.log"
    with log.open("wb") as output:
        process = psutil.Popen(
            command, env=environment, stdout=output, stderr=output, start_new_session=True
        )
    try:
        listening = eventually(log.read_text, re.compile(r"listening on (http\S+)").search)
        address = re.search(r"listening on (http\S+)", listening)[1]
        with contextlib.closing(browser.new_context(**page_options)) as context:
            context.set_default_timeout(PATIENCE_SECONDS * 1000)
            page = context.new_page()
            page.goto(f"{address}?folder={root / 'workspace'}")
            yield Window(page, root, settings, process)
    finally:
        # The extension host and the server outlive the browser.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, 9)
        process.wait()


def _code_server():
    """conda-forge's wrapper script mangles arguments, so its entry point is run directly."""
    wrapper = find_program("code-server").resolve()
    entry = wrapper.parents[1] / "share/code-server/out/node/entry.js"
    return [wrapper.with_name("node"), entry] if entry.exists() else [wrapper]


def _run_quietly(command, environment=None):
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
