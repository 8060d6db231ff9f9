"""A VS Code window, worked with real keys. Every wait is for something to be seen."""

import contextlib
import itertools
import json
import os
import time

import psutil

# Reached only when a test fails, so it can allow for a very busy machine.
PATIENCE_SECONDS = float(os.environ.get("FOREWRITE_TEST_PATIENCE", 240))

GHOST = ".monaco-editor.focused :is(.ghost-text-decoration, .ghost-text-decoration-preview)"
MENU_ROWS = ".suggest-widget.visible:not(.message) .monaco-list-row"
MENU_MESSAGE = ".suggest-widget.visible.message > .message"
PICKER = ".quick-input-widget"
STATUS = "[id='forewrite.forewrite.status']"

# Messages fade, so each is recorded as it appears.
_RECORD_MESSAGES = """() => {
  const texts = (window.messages = new Map());
  const toasts = document.getElementsByClassName("notification-toast");
  new MutationObserver(() => {
    for (const toast of toasts) {
      const text = toast.querySelector(".notification-list-item-message")?.textContent;
      if (text) texts.set(toast, text);
    }
  }).observe(document.body, { childList: true, subtree: true });
}"""
# Lists and editors reuse their rows, so the order on screen is not the order in the page.
_TEXTS_FROM_TOP = """nodes => nodes
  .filter(node => node.checkVisibility({ visibilityProperty: true }))
  .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
  .map(node => node.textContent.replaceAll("\\u00a0", " "))"""


def eventually(look, wanted=bool):
    """What `look` returns, once it equals `wanted` or satisfies it."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        seen = look()
        if wanted(seen) if callable(wanted) else seen == wanted:
            return seen
        assert time.monotonic() < deadline, f"waited for {wanted!r}, but saw {seen!r}"
        time.sleep(0.05)


class Window:
    def __init__(self, page, root, settings, process):
        self.page = page
        self.root = root
        self.workspace = root / "workspace"
        self._settings = settings
        self._process = process
        self._numbers = itertools.count()
        self._file = None
        page.evaluate(_RECORD_MESSAGES)
        page.locator(".explorer-folders-view").wait_for(state="attached")
        self.configure({})

    def type(self, text, delay_ms=20):
        self.page.keyboard.type(text, delay=delay_ms)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def within(self, seconds, look, wanted):
        """What `look` returns if it comes to satisfy `wanted` in that time, or else None."""
        deadline = time.monotonic() + seconds
        seen = eventually(look, lambda seen: wanted(seen) or time.monotonic() > deadline)
        return seen if wanted(seen) else None

    def texts(self, selector):
        return self.page.locator(selector).evaluate_all(_TEXTS_FROM_TOP)

    def ghost(self):
        return "".join(self.texts(GHOST))

    def replacement(self):
        """The repair or the abbreviation's text that is drawn after the cursor."""
        drawn = self.page.locator(".monaco-editor.focused .view-line span[class*='ced-']")
        texts = drawn.evaluate_all("all => all.map(n => getComputedStyle(n, '::after').content)")
        return "".join(text.strip('"') for text in texts if text != "none").replace("\xa0", " ")

    def menu(self):
        return self.texts(f"{MENU_ROWS} .label-name")

    def status(self):
        return "".join(self.texts(STATUS)).strip()

    def messages(self):
        return self.page.evaluate("[...window.messages.values()]")

    def choices(self):
        return self.texts(f"{PICKER} .monaco-list-row .label-name")

    def saved_text(self):
        self.press("Control+s")
        return self._file.read_text(encoding="utf-8")

    def servers(self):
        found = []
        for child in self._process.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                if child.name() == "forewrite-ls" and "--stdio" in child.cmdline():
                    found.append(child)
        return found

    def configure(self, settings):
        """Replaces earlier changes; None unsets. The title shows when they have been read."""
        title = f"settings {next(self._numbers)}."
        file = self.root / "data/Machine/settings.json"
        draft = file.with_suffix(".new")
        merged = {**self._settings, **settings, "window.title": title}
        written = -PATIENCE_SECONDS

        def title_now():
            nonlocal written
            # A new window may not be watching the file yet.
            if time.monotonic() > written + 3:
                draft.write_text(json.dumps({k: v for k, v in merged.items() if v is not None}))
                draft.replace(file)
                written = time.monotonic()
            return self.page.title()

        eventually(title_now, title)

    def open(self, name, text=""):
        """Opens a new file, in a folder of its own, with the cursor at its end."""
        self._file = self.workspace / str(next(self._numbers)) / name
        self._file.parent.mkdir()
        self._file.write_text(text, encoding="utf-8")
        self.press("Control+p")
        self.answer(str(self._file))
        folders = f"{PICKER} .monaco-list-row .label-description"
        eventually(lambda: self.texts(folders), [self._file.parent.name])
        self.press("Enter")
        self.wait_for_editor(self._file)
        self.press("Control+End")
        return self._file

    def wait_for_editor(self, uri_part):
        self.page.locator(f".monaco-editor.focused[data-uri*='{uri_part}']").wait_for()
        # A new editor sets up ghost text when it is next idle, or when it is asked for some.
        self.press("F7")

    def focus_commit_box(self):
        self.press("Control+Shift+G")
        self.page.locator(".scm-editor .monaco-editor").click()
        self.wait_for_editor("vscode-scm:")

    def run(self, title):
        self.press("F1")
        self.answer(f">{title}")
        # Until the list is filtered, its rows may move under the pointer.
        eventually(
            lambda: self.texts(f"{PICKER} .label-name .highlight"), lambda hits: title in hits
        )
        self.choose(title)

    def answer(self, text, title=None):
        if title:
            self.page.locator(f"{PICKER} .quick-input-title", has_text=title).wait_for()
        self.page.locator(f"{PICKER} input[type=text]:focus").fill(text)

    def choose(self, label):
        row = self.page.locator(f"{PICKER} .monaco-list-row .label-name")
        row.filter(has=self.page.get_by_text(label, exact=True)).first.click()
        # Left over the text, the pointer would bring up hovers.
        self.page.mouse.move(0, 0)

    def give_path(self, path):
        """Answers the file dialog."""
        eventually(self.choices, lambda choices: ".." in choices)
        self.answer(f"{path.parent}/")
        eventually(self.choices, lambda choices: path.name in choices)
        self.answer(str(path))
        confirm = self.page.locator(f"{PICKER} .quick-input-action .monaco-button:visible")
        # The dialog ignores its button while it is reading a folder.
        eventually(lambda: confirm.evaluate_all("found => found.map(ok => ok.click()).length"), 0)

    def open_menu(self, awaited=None):
        """Asks again until the menu has words, `awaited` among them: the server may be learning."""

        def ask():
            menu = self.menu()
            if menu and awaited in (None, *menu):
                return menu
            if menu or self.texts(MENU_MESSAGE) == ["No suggestions."]:
                self.close_menu()
                self.press("Control+Space")
            return []

        self.press("Control+Space")
        return eventually(ask)

    def close_menu(self):
        def escape():
            self.press("Escape")
            return self.menu() + self.texts(MENU_MESSAGE)

        eventually(escape, [])

    def wait_for_message(self, part):
        return eventually(lambda: [message for message in self.messages() if part in message])[0]

    def assert_no_ghost(self):
        """Asks for ghost text and waits for the editor to say there is none."""
        self.clear_messages()
        self.press("F6")
        self.wait_for_message("No inline suggestion is available")
        assert self.ghost() == ""

    def assert_empty_menu(self):
        self.press("Control+Space")
        eventually(lambda: self.texts(MENU_MESSAGE), ["No suggestions."])
        self.close_menu()

    def clear_messages(self):
        self.press("F2")
        eventually(self.page.locator(".notification-toast").count, 0)
        self.page.evaluate("window.messages.clear()")

    def reset(self):
        """Closes everything, so that one test's text cannot feed the next one's suggestions."""

        def close_one():
            self.press("Escape", "F4")
            return self.page.locator(".tabs-container .tab").count()

        eventually(close_one, 0)
        eventually(self.status, "")
        self.configure({})
        self.clear_messages()
