"""The server's speed and memory, beside Presage and an empty pygls server."""

import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import cycle
from pathlib import Path

from tests.benchmarks.keys import Stdio, key_seconds, presage_seconds

SERVER = [Path(sys.executable).with_name("forewrite-ls")]
EMPTY_SERVER = """
from pygls.lsp.server import LanguageServer
server = LanguageServer("empty", "1")
server.feature("textDocument/completion")(lambda params: {"isIncomplete": False, "items": []})
server.start_io()
"""
INDEXING_SECONDS = 4  # ample for the small workspace


def spread(seconds):
    """The median and the 99th percentile, in milliseconds."""
    cuts = statistics.quantiles(seconds, n=100)
    return cuts[49] * 1000, cuts[98] * 1000


def show(name, seconds, base=None):
    median, p99 = spread(seconds)
    ratios = f"  ({median / base[0]:.2f}x, {p99 / base[1]:.2f}x)" if base else ""
    print(f"  {name}: {median:.2f} ms, p99 {p99:.2f} ms{ratios}", flush=True)
    return median, p99


def typing(texts, ask="menu", workspace=None, settings=None, before="", after="", wait=0):
    """Types each text into a new document of one server."""
    with Stdio(SERVER, workspace, settings) as server:
        server.open("warm")
        time.sleep(wait)
        seconds = []
        for text in texts:
            server.open(before, after)
            server.menu()
            seconds += key_seconds(text, server.type, getattr(server, ask))
        return seconds


def presage(texts):
    seconds = []
    for text in texts:
        # It sometimes aborts on an assertion of its own, so each text gets a process.
        with ProcessPoolExecutor(1) as pool:
            try:
                seconds += pool.submit(presage_seconds, text).result()
            except BrokenProcessPool:
                print("  Presage aborted on one text")
    return seconds


def write_workspace(folder, corpus, words):
    """Files of about 2,000 words each."""
    folder.mkdir()
    for number, start in enumerate(range(0, words * 6, 12_000)):
        (folder / f"{number}.md").write_text(corpus[start : start + 12_000], encoding="utf-8")
    return folder


def time_keys(texts, corpus, large_model, scratch, runs):
    workspace = write_workspace(scratch / "small", corpus, 50_000)
    usual = {"workspace": workspace, "wait": INDEXING_SECONDS}
    print("Time for a key, with a workspace of 50,000 words (against Presage)")
    turns = [
        (presage(texts), typing(texts, **usual), typing(texts, "ghost", **usual))
        for _ in range(runs)
    ]
    theirs, menu, ghost = (min(each, key=spread) for each in zip(*turns, strict=True))
    peer = show("Presage, in process", theirs)
    base = show("menu", menu, peer)
    show("ghost text", ghost, peer)
    show("menu, no workspace", typing(texts), peer)

    print("The menu in hard cases (against the menu above)")
    if large_model:
        show("large model", typing(texts, settings={"models": [str(large_model)]}, **usual), base)
    page = ["\n\n".join(texts[:8])]
    big = corpus.encode()[:10_000_000].decode(errors="ignore")
    middle = big.index("\n", len(big) // 2) + 1
    for name, cut in [("start", 0), ("middle", middle), ("end", len(big))]:
        around = {"before": big[:cut] + "\n", "after": "\n" + big[cut:]}
        show(f"{name} of 10 MB", typing(page, **around, **usual), base)
    line = big[:1_000_000].replace("\n", " ") + " "
    show("1 MB line", typing([page[0].replace("\n", " ")], before=line, **usual), base)
    huge = write_workspace(scratch / "large", corpus, 5_000_000)
    show("while 5M words are indexed", typing(texts[:8], workspace=huge), base)

    with Stdio(SERVER) as server:
        server.open()
        server.menu()
        for name, act in [("pasting", server.type), ("opening", server.open)]:
            started = time.perf_counter()
            act(big + "\nas soon ")
            server.menu()
            print(f"  first key after {name} 10 MB: {time.perf_counter() - started:.2f} s")


def time_launches(runs=10):
    def first_suggestion(command):
        started = time.perf_counter()
        with Stdio(command) as server:
            server.open("as soon ")
            server.menu()
            return time.perf_counter() - started

    def suggest():
        started = time.perf_counter()
        command = [SERVER[0].with_name("forewrite"), "suggest", "as soon "]
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - started

    empty = [sys.executable, "-c", EMPTY_SERVER]
    turns = [(first_suggestion(SERVER), first_suggestion(empty), suggest()) for _ in range(runs)]
    ours, theirs, command = map(statistics.median, zip(*turns, strict=True))
    print(f"An empty pygls server's first answer: {theirs:.2f} s")
    print(f"Launch to first suggestion: {ours:.2f} s ({ours / theirs:.2f}x)")
    print(f"forewrite suggest from a cold start: {command:.2f} s", flush=True)


def watch_memory(corpus, keys, scratch):
    """Types new text all the way, in documents of 20,000 characters."""
    print("Resident memory, with a workspace of 50,000 words")
    pages = cycle(corpus[start : start + 20_000] for start in range(0, len(corpus), 200_000))
    with Stdio(SERVER, write_workspace(scratch / "memory", corpus, 50_000)) as server:
        done = 0
        for quarter in range(1, 5):
            while done < keys * quarter / 4:
                server.open()
                done += len(key_seconds(next(pages), server.type, server.menu))
                time.sleep(0.05)  # writers pause, and the server tidies up then
            own, helpers = server.megabytes()
            print(
                f"  after {done:,} keys: {own:.0f} MB, and {helpers:.0f} MB in helpers", flush=True
            )
