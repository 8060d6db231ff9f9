"""What the neural model costs while a writer types; see docs/neural.md."""

import time
from pathlib import Path

import click

from forewrite_models.neural.manifest import default_folder
from tests.benchmarks.keys import Stdio
from tests.benchmarks.serving import SERVER, show

SETTLING_SECONDS = 3
RESTING_SECONDS = 5


def cpu_seconds(server):
    processes = [server.process, *server.process.children(recursive=True)]
    return sum(times.user + times.system for times in (p.cpu_times() for p in processes))


def measure(name, settings, written, typed, pause, delay):
    with Stdio(SERVER, settings=settings) as server:
        server.open(written)
        for _ in range(2):  # the model loads, then reads what is written
            time.sleep(SETTLING_SECONDS)
            server.ghost()
        time.sleep(SETTLING_SECONDS)
        seconds, before = [], cpu_seconds(server)
        for key in typed:
            server.type(key)
            time.sleep(delay)
            started = time.perf_counter()
            server.ghost()
            seconds.append(time.perf_counter() - started)
            time.sleep(max(0, pause - delay - seconds[-1]))
        time.sleep(1)
        after = cpu_seconds(server)
        time.sleep(RESTING_SECONDS)
        show(name, seconds)
        print(f"    CPU: {1000 * (after - before) / len(typed):.1f} ms a key", end="")
        print(f", {100 * (cpu_seconds(server) - after) / RESTING_SECONDS:.1f}% at rest")
        print("    Memory: server {:.0f} MB, other processes {:.0f} MB".format(*server.megabytes()))


@click.command(help=__doc__)
@click.argument("document", type=click.File(encoding="utf-8"))
@click.option("--neural", "folder", default=default_folder, type=click.Path(path_type=Path))
@click.option("--keys", default=800, show_default=True, help="How much of its end to type.")
@click.option("--wpm", default=100, show_default=True)
@click.option("--delay", default=0, help="Milliseconds from a key to the request; VS Code: 50.")
def main(document, folder, keys, wpm, delay):
    text = document.read()
    neural = {"neural": {"enabled": True, "path": str(folder.resolve())}}
    print(f"Ghost text at every key, at {wpm} words a minute")
    for name, settings in ("backoff", {"neural": {"enabled": False}}), ("neural", neural):
        measure(name, settings, text[:-keys], text[-keys:], 12 / wpm, delay / 1000)


if __name__ == "__main__":
    main()
