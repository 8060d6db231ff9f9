"""What a change costs in a large workspace and a large personal store."""

import os
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import psutil

from tests.benchmarks.keys import Stdio, key_seconds
from tests.benchmarks.serving import SERVER, show

NOTES = 10_000
NOTE_CHARACTERS = 3_000
WATCHING = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
QUIET_SECONDS = 1.5
PATIENCE = 300


class Watched(Stdio):
    """It can hold files open besides its one document, and knows what the server spends."""

    def cpu_seconds(self):
        """With its workers', running or ended."""
        total = sum(self.process.cpu_times()[:4])
        for child in self.process.children():
            with suppress(psutil.Error):
                total += sum(child.cpu_times()[:2])
        return total

    def open_file(self, file):
        item = {"uri": file.as_uri(), "languageId": "markdown", "version": 0}
        self.tell(
            "textDocument/didOpen", {"textDocument": {**item, "text": file.read_text("utf-8")}}
        )

    def prepend(self, file, text):
        start = {"line": 0, "character": 0}
        change = {"range": {"start": start, "end": start}, "text": text}
        document = {"uri": file.as_uri(), "version": 1}
        self.tell("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})

    def did(self, action, file):
        self.tell(f"textDocument/did{action}", {"textDocument": {"uri": file.as_uri()}})

    def changed(self, *files):
        changes = [{"uri": file.as_uri(), "type": 2 if file.exists() else 3} for file in files]
        self.tell("workspace/didChangeWatchedFiles", {"changes": changes})

    def until_offered(self, word, wanted=True):
        """The seconds that it took."""
        started = time.perf_counter()
        self.open(f"We asked {word[:-1]}")
        while (word in self.menu()) != wanted:
            assert time.perf_counter() - started < PATIENCE, word
            time.sleep(0.1)
        return time.perf_counter() - started

    def until_quiet(self):
        before = None
        while before != (before := self.cpu_seconds()) or self.process.children():
            time.sleep(QUIET_SECONDS)

    @contextmanager
    def spending(self, before=None):
        """CPU seconds until it is quiet again, and the peak memory of all its processes."""
        if before is None:
            self.until_quiet()
            before = self.cpu_seconds()
        spent, done = SimpleNamespace(megabytes=0), threading.Event()

        def sample():
            while not done.wait(0.05):
                with suppress(psutil.Error):
                    spent.megabytes = max(spent.megabytes, sum(self.megabytes()))

        threading.Thread(target=sample, daemon=True).start()
        yield spent
        self.until_quiet()
        done.set()
        spent.seconds = self.cpu_seconds() - before
        spent.text = f"{spent.seconds:.2f} CPU s, {spent.megabytes:.0f} MB"


def about(name):
    return f"\n\nWe asked {name} about it. We asked {name} again.\n"


def write_notes(folder, corpus, count, first=0):
    """Each with paragraphs, a heading and a link, and older than the one before."""
    files = []
    for number in range(count):
        start = (first + number) * NOTE_CHARACTERS % max(1, len(corpus) - NOTE_CHARACTERS)
        text = corpus[start : start + NOTE_CHARACTERS].replace("\n", "\n\n")
        files.append(file := folder / f"topic{number % 100}" / f"{number}.md")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"# Note {number}\n\n{text}\n\nSee [the last]({number - 1}.md).\n", "utf-8")
        os.utime(file, (time.time() - 100 - number,) * 2)
    return files


def append(file, text, keep_time=False):
    before = file.stat()
    file.write_text(file.read_text("utf-8") + text, "utf-8")
    if keep_time:
        os.utime(file, (before.st_atime, before.st_mtime))


def say(name, figure):
    print(f"  {name}: {figure}", flush=True)


def time_changes(corpus, typed, scratch, notes=NOTES):
    """Every other size follows `notes`."""
    settings = {"neural": {"enabled": False}}
    time_vault(corpus, typed, scratch / "vault", notes, settings)
    time_scans(corpus, scratch / "tree", 12 * notes, settings)
    time_save_all(corpus, scratch / "open", max(2, notes // 50), settings)
    time_history(corpus, scratch / "history", notes * 2 // 5, settings)


def time_vault(corpus, typed, folder, notes, settings):
    print(f"A vault of {notes:,} notes")
    files = write_notes(folder, corpus, notes)
    append(files[0], about("Newestone"), keep_time=True)
    append(files[-1], about("Oldestone"), keep_time=True)
    started = time.perf_counter()
    with Watched(SERVER, folder, settings, WATCHING) as server:
        with server.spending(before=0) as spent:
            server.until_offered("Newestone")
            newest = time.perf_counter() - started
            server.until_offered("Oldestone")
            whole = time.perf_counter() - started
        say(
            "start-up",
            f"the newest note after {newest:.1f} s, all after {whole:.1f} s; {spent.text}",
        )
        server.open()
        settled = show("a key", key_seconds(typed, server.type, server.menu))

        server.open_file(note := files[1])
        for name, act in [
            ("the first letter in a note", lambda: server.prepend(note, "a")),
            ("closing it", lambda: server.did("Close", note)),
        ]:
            with server.spending() as spent:
                act()
            say(name, spent.text)
        append(files[2], about("Changedone"))
        server.changed(files[2])
        say("a changed file shows after", f"{server.until_offered('Changedone'):.2f} s")
        files[2].unlink()
        server.changed(files[2])
        say("a deleted file goes after", f"{server.until_offered('Changedone', False):.2f} s")

        rewritten = write_notes(folder, corpus, notes // 20, first=notes)
        append(rewritten[-1], about("Checkedout"))
        with server.spending() as spent:
            server.changed(*rewritten)
            server.until_offered("Checkedout")
        say(f"a checkout that rewrites {len(rewritten):,} files", spent.text)
        server.open()
        show("a key after it", key_seconds(typed, server.type, server.menu), settled)

        saves = 30
        with server.spending() as spent:
            for _ in range(saves):
                append(files[-2], " and some more words")
                server.changed(files[-2])
                time.sleep(1)
        say("idle, while another editor saves each second", f"busy {spent.seconds / saves:.1%}")


def time_scans(corpus, folder, names, settings):
    print(f"A tree of {names:,} files, one in a hundred prose, that the editor does not watch")
    append(write_notes(folder, corpus, names // 100)[-1], about("Oldestone"))
    for number in range(names - names // 100):
        (part := folder / f"part{number % 100}" / str(number // 2000)).mkdir(
            parents=True, exist_ok=True
        )
        (part / f"{number}.c").touch()
    with Watched(SERVER, folder, settings) as server:
        with server.spending(before=0) as spent:
            server.until_offered("Oldestone")
        say("start-up", spent.text)
        (folder / "new.md").write_text(about("Unheardone"))
        time.sleep(20)
        with server.spending() as spent:
            server.until_offered("Unheardone")
        say("a scan that finds one file", spent.text)
        time.sleep(20)
        with server.spending() as spent:
            server.menu()
        say("a scan that finds nothing", spent.text)


def time_save_all(corpus, folder, documents, settings):
    print(f"{documents} open documents and 300 ignore lines")
    files = write_notes(folder, corpus, documents)
    (folder / ".gitignore").write_text("".join(f"out{n}/**/*.tmp\n*.x{n}\n" for n in range(150)))
    with Watched(SERVER, folder, settings, WATCHING) as server:
        for file in files:
            server.open_file(file)
            server.prepend(file, "a")
        server.open("We ")
        server.menu()
        for name, saved in [("a save", files[:1]), ("Save All", files)]:
            server.until_quiet()
            for file in saved:
                append(file, " more")
            for file in saved:
                server.did("Save", file)
            server.changed(*saved)
            waits = []
            for letter in "asked about the plan for the coming week " * 2:
                started = time.perf_counter()
                server.type(letter)
                server.menu()
                waits.append(time.perf_counter() - started)
                time.sleep(0.03)
            say(f"the slowest key after {name}", f"{1000 * max(waits):.0f} ms")


def time_history(corpus, folder, notes, settings):
    files = write_notes(folder, corpus, notes)
    with Watched(SERVER, None, {**settings, "history": True}) as server:
        command = [SERVER[0].with_name("forewrite"), "learn", folder]
        said = subprocess.check_output(command, env=server.process.environ(), text=True)
        print(f"A personal store: {said.strip()}")
        server.open_file(files[0])
        server.open("We ")
        server.menu()
        for name in ("the first four-word save", "the next"):
            with server.spending() as spent:
                server.prepend(files[0], "We sail at dawn. ")
                server.did("Save", files[0])
            say(name, spent.text)
