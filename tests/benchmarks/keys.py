"""Times keys: through a server over stdio, and through Presage's library in this process."""

import ctypes
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

from forewrite_models.text.tokens import MAX_WORD_LENGTH, word_start
from forewrite_models.typist import type_with_menu


class Stdio:
    """A blocking client, which adds as little as it can to the times. It has one document."""

    def __init__(self, command, workspace=None, settings=None, capabilities=None):
        self._home = tempfile.TemporaryDirectory()
        environment = {name: value for name, value in os.environ.items() if "XDG_" not in name}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = psutil.Popen(command, env={**environment, "HOME": self._home.name}, **pipes)
        self._uri = {"uri": "untitled:typed"}
        root = workspace and workspace.resolve().as_uri()
        start = {
            "rootUri": root,
            "capabilities": capabilities or {},
            "initializationOptions": settings or {},
        }
        self.ask("initialize", start)
        self.tell("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()
        self._home.cleanup()

    def tell(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def ask(self, method, params):
        self.tell(method, params, id=1)
        while True:
            headers = b"".join(iter(self.process.stdout.readline, b"\r\n"))
            message = json.loads(self.process.stdout.read(int(re.search(rb"\d+", headers)[0])))
            if "method" not in message:
                return message["result"]

    def open(self, before="", after="", language="plaintext"):
        line = before.rpartition("\n")[2]
        self._cursor = {"line": before.count("\n"), "character": len(line.encode("utf-16-le")) // 2}
        item = {**self._uri, "languageId": language, "version": 0, "text": before + after}
        self.tell("textDocument/didOpen", {"textDocument": item})

    def type(self, text):
        change = {"range": {"start": self._cursor, "end": self._cursor}, "text": text}
        document = {**self._uri, "version": 1}
        self.tell("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        column = 0 if "\n" in text else self._cursor["character"]
        column += len(text.rpartition("\n")[2].encode("utf-16-le")) // 2
        self._cursor = {"line": self._cursor["line"] + text.count("\n"), "character": column}

    def menu(self):
        place = {"textDocument": self._uri, "position": self._cursor}
        return [item["label"] for item in self.ask("textDocument/completion", place)["items"]]

    def ghost(self):
        place = {"textDocument": self._uri, "position": self._cursor, "context": {"triggerKind": 2}}
        items = self.ask("textDocument/inlineCompletion", place)["items"]
        return [item["insertText"].partition(" ")[0] for item in items]

    def megabytes(self):
        """Resident in the server, and in its helper processes."""
        helpers = sum(child.memory_info().rss for child in self.process.children(recursive=True))
        return self.process.memory_info().rss / 1e6, helpers / 1e6


class Presage:
    """As Debian's `presage` package sets it up, with five suggestions and nothing learned yet."""

    def __init__(self, folder):
        self._library = ctypes.CDLL("libpresage.so.1")
        self._text, self._streams = "", [ctypes.create_string_buffer(size) for size in (1 << 20, 1)]
        stream = ctypes.CFUNCTYPE(ctypes.c_size_t, ctypes.c_void_p)
        self._readers = [stream(lambda _, s=s: ctypes.addressof(s)) for s in self._streams]
        profile = Path("/etc/presage.xml").read_text().replace("${HOME}/.presage", str(folder))
        (path := folder / "profile.xml").write_text(
            re.sub(r"(<SUGGESTIONS>)\d+", r"\g<1>5", profile)
        )
        self._presage = ctypes.c_void_p()
        past, future = self._readers
        self._library.presage_new_with_config(
            past, None, future, None, bytes(path), ctypes.byref(self._presage)
        )

    def type(self, text):
        self._text += text
        self._streams[0].value = self._text.encode()

    def menu(self):
        array = ctypes.POINTER(ctypes.c_char_p)()
        self._library.presage_predict(self._presage, ctypes.byref(array))
        words = []
        while array and array[len(words)]:
            words.append(array[len(words)].decode(errors="replace"))
        self._library.presage_free_string_array(array)
        return words


def presage_seconds(text):
    # Presage writes what it learns at every word; a folder in memory spares it the disk.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        presage = Presage(Path(folder))
        return key_seconds(text, presage.type, presage.menu)


@dataclass
class _Keyboard:
    """For the typist, from functions whose suggestions are whole words."""

    press: Callable
    suggest: Callable
    recent: str = ""

    def type(self, text):
        self.press(text)
        self.recent = (self.recent + text)[-MAX_WORD_LENGTH:]

    def menu(self):
        return self.recent[word_start(self.recent, len(self.recent)) :], self.suggest()


def key_seconds(text, type_, suggest):
    """For each key of each word, until that word is the first suggestion: edit and answer."""
    return type_with_menu(text.replace("’", "'"), _Keyboard(type_, suggest)).seconds
