"""Times each key in a real VS Code, until the frame that shows the server's new ghost text.

The figures include the 50 ms that VS Code waits after a key before it asks any extension.
"""

import tempfile
from pathlib import Path

from tests.editors.vscode.launch import build_vsix, chromium, installed_server, vscode
from tests.editors.vscode.window import GHOST, eventually

# A key that brings no ghost text leaves nothing to wait for, so it is given this long.
PAUSE_MS = 500

# Ghost text that a matching key only shortens needs no answer, and is not timed.
_WATCH = """selector => {
  const ghost = () => [...document.querySelectorAll(selector)].map(n => n.textContent).join("");
  let pressed, before;
  addEventListener("keydown", event => {
    [pressed, before] = [event.timeStamp, ghost()];
    window.elapsed = null;
  }, true);
  new MutationObserver(() => {
    if (pressed && ![before, before.slice(1), ""].includes(ghost())) {
      const start = pressed;
      pressed = null;
      requestAnimationFrame(() => (window.elapsed = performance.now() - start));
    }
  }).observe(document.body, { childList: true, characterData: true, subtree: true });
}"""
_ELAPSED = """pause => new Promise(resolve => {
  const end = performance.now() + pause;
  const timer = setInterval(() => {
    if (window.elapsed !== null || performance.now() > end) {
      clearInterval(timer);
      resolve(window.elapsed);
    }
  }, 20);
})"""


def key_to_ghost_milliseconds(text):
    """For each key of `text` that brought ghost text, with default settings: how long it took."""
    server = installed_server()
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        vsix = build_vsix(Path(folder, "forewrite.vsix"), "--no-server")
        with vscode(browser, vsix, Path(folder), {}, programs=[server]) as editor:
            editor.open("typed.txt")
            eventually(editor.status, lambda status: "english" in status.lower())
            editor.page.evaluate(_WATCH, GHOST)
            timings = [_time_key(editor, character) for character in text]
    return [milliseconds for milliseconds in timings if milliseconds is not None]


def _time_key(editor, character):
    editor.page.evaluate("window.elapsed = null")
    editor.type(character.replace("\t", " "), delay_ms=0)
    return editor.page.evaluate(_ELAPSED, PAUSE_MS)
