"""Build time and peak memory, beside KenLM's `lmplz` and `build_binary` from PATH.

    python -m tests.benchmarks.building CORPUS... [--large 500] [--runs 3]

A CORPUS is an unpacked .txt file with one paragraph a line, or a folder of them.
"""

import argparse
import hashlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.benchmarks.generated_corpus import generate

FOREWRITE = [Path(sys.executable).with_name("forewrite")]
MB = 1 << 20


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int

    def then(self, other):
        return Cost(
            self.seconds + other.seconds,
            self.cpu_seconds + other.cpu_seconds,
            max(self.peak_bytes, other.peak_bytes),
        )

    def __str__(self):
        memory = self.peak_bytes / MB
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {memory:,.0f} MiB"


def measure(command):
    """Memory is the resident size of all the command's processes, summed every 50 ms."""
    with tempfile.TemporaryFile() as log:
        started, before, peak = time.perf_counter(), os.times(), 0
        process = psutil.Popen(list(map(str, command)), stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.05)
        seconds, after = time.perf_counter() - started, os.times()
        if process.returncode:
            log.seek(0)
            sys.exit(f"{command[0]} failed:\n{log.read().decode(errors='replace')}")
    return Cost(seconds, sum(after[2:4]) - sum(before[2:4]), peak)


def corpus_files(corpora):
    return [
        file
        for path in corpora
        for file in (sorted(path.rglob("*.txt")) if path.is_dir() else [path])
    ]


def build(files, model, *options):
    work = model.with_name("work")
    return measure([*FOREWRITE, "build", *files, "-o", model, "--work-dir", work, *options])


def write_tokens(files, path):
    """KenLM is given the tokens that Forewrite counts, and is not timed for them."""
    with path.open("wb") as tokens:
        command = [*FOREWRITE, "clean", *files, "--tokens", "--profanity", "none"]
        subprocess.run(command, stdout=tokens, check=True)


def kenlm(tokens, folder):
    arpa = folder / "kenlm.arpa"
    options = ["-o", 5, "-S", "4G", "--prune", 0, 1, "-T", folder, "--skip_symbols"]
    estimating = measure(["lmplz", *options, "--text", tokens, "--arpa", arpa])
    return estimating.then(measure(["build_binary", "trie", arpa, folder / "kenlm.bin"]))


def figures(model):
    """The words that a model was built from, and its n-grams of each order."""
    with closing(sqlite3.connect(model)) as database:
        info = {key: json.loads(value) for key, value in database.execute("SELECT * FROM info")}
    return sum(source["words"] for source in info["build"]["sources"]), info["ngrams"]


def contents_digest(model):
    digest = hashlib.sha256()
    with closing(sqlite3.connect(model)) as database:
        tables = database.execute("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1")
        for (table,) in tables.fetchall():
            rows = database.execute(f"SELECT * FROM {table} ORDER BY 1")
            while batch := rows.fetchmany(10_000):
                digest.update(repr(batch).encode())
    return digest.hexdigest()


def beside_kenlm(files, folder, runs=1):
    """The fastest run of each, taken in turns. KenLM's is None if it is not on PATH."""
    has_kenlm = shutil.which("lmplz") and shutil.which("build_binary")
    model, tokens = folder / "corpus.db", folder / "tokens.txt"
    if has_kenlm:
        write_tokens(files, tokens)
    ours, theirs = [], []
    for _ in range(runs):
        ours.append(build(files, model, "--min-count", 2))
        if has_kenlm:
            theirs.append(kenlm(tokens, folder))
    words, ngrams = figures(model)
    return {
        "words": words,
        "ngrams": ngrams,
        "model": model,
        "forewrite": min(ours, key=lambda cost: cost.seconds),
        "kenlm": min(theirs, key=lambda cost: cost.seconds, default=None),
    }


def at_scale(files, folder, words, memory="1G", other=("--memory", "600M", "--jobs", "1")):
    """Builds a tenth of `words` generated words and then all, and again with `other` options."""

    results = []
    for size in (words // 10, words):
        text, model = folder / "generated.txt", folder / "generated.db"
        generate(files, size, text)
        cost = build([text], model, "--memory", memory)
        read, ngrams = figures(model)
        result = {"words": read, "ngrams": ngrams, "cost": cost, "bytes": model.stat().st_size}
        if other:
            digest = contents_digest(model)
            result["other_cost"] = build([text], model, *other)
            result["identical"] = contents_digest(model) == digest
        results.append(result)
    return results


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=1, help="0 skips the comparison with KenLM")
    parser.add_argument("--large", type=int, metavar="MILLIONS", help="also build generated words")
    parser.add_argument("--scratch", type=Path, help="a folder on disk; 500M words need 25 GB")
    arguments = parser.parse_args()
    files = corpus_files(arguments.corpus)
    with tempfile.TemporaryDirectory(dir=arguments.scratch) as scratch:
        if arguments.runs:
            result = beside_kenlm(files, Path(scratch), arguments.runs)
            ours, theirs = result["forewrite"], result["kenlm"]
            print(f"{result['words']:,} words, {sum(result['ngrams']):,} n-grams")
            print(f"forewrite build: {ours}")
            print(f"lmplz + build_binary: {theirs or 'not on PATH'}")
            if theirs:
                print(f"{theirs.seconds / ours.seconds:.2f} times as fast", flush=True)
        if arguments.large:
            for result in at_scale(files, Path(scratch), arguments.large * 1_000_000):
                cost, words = result["cost"], result["words"]
                print(f"{words:,} generated words, n-grams {result['ngrams']}")
                print(f"  --memory 1G: {cost}, {cost.seconds / words * 1e9:.0f} ns a word")
                print(f"  --memory 600M --jobs 1: {result['other_cost']}")
                print(f"  identical contents: {result['identical']}, {result['bytes']:,} bytes")


if __name__ == "__main__":
    main()
