"""Build time and peak memory, beside KenLM's `lmplz` and `build_binary` from PATH."""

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


@dataclass(frozen=True, order=True)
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


def report_beside_kenlm(files, folder, runs):
    """Prints the fastest run of each, taken in turns, and returns the model."""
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
    print(f"{words:,} words, {sum(ngrams):,} n-grams, {model.stat().st_size:,} bytes")
    print(f"forewrite build: {min(ours)}, {min(ours).seconds / words * 1e9:.0f} ns a word")
    print(f"lmplz + build_binary: {min(theirs, default='not on PATH')}")
    if theirs:
        print(f"{min(theirs).seconds / min(ours).seconds:.2f} times as fast", flush=True)
    return model


def report_evaluation(files, folder):
    """Evaluation beside the build that it measures, and scoring beside KenLM's `query`."""
    model, arpa, held_out = (folder / f"split.{end}" for end in ("db", "arpa", "held-out.zip"))
    built = build(files, model, "--holdout", 0.1, "--seed", 1)
    print(f"build with a tenth held out: {built}")
    for options in (["--words", 2000], ["--words", 0]):
        cost = measure([*FOREWRITE, "evaluate", "--model", model, *options])
        ratio = cost.seconds / built.seconds
        print(f"evaluate --words {options[1]}: {cost}, {ratio:.1f} times the build", flush=True)
    tokens, binary = folder / "held-out.txt", folder / "split.bin"
    write_tokens([held_out, "--all"], tokens)
    ours = measure([*FOREWRITE, "score", tokens, "--model", model])
    print(f"score, {len(tokens.read_bytes().split()):,} tokens: {ours}")
    if shutil.which("query"):
        measure([*FOREWRITE, "export", model, "-o", arpa])
        measure(["build_binary", "trie", arpa, binary])
        theirs = measure(["sh", "-c", 'exec query -v sentence "$0" < "$1"', binary, tokens])
        print(f"KenLM's query: {theirs}, {ours.seconds / theirs.seconds:.1f} times as fast")


def report_operations(model, folder, memory="1G"):
    """Each operation on a finished model, under a cap."""
    ngrams, smaller = sum(figures(model)[1]), model.stat().st_size // 4
    operations = {
        "merge": ["merge", model, model, "-o", folder / "derived.db"],
        "merge --weight": ["merge", model, "--weight", 3, "-o", folder / "derived.db"],
        "prune --min-count": ["prune", model, "--min-count", 3, "-o", folder / "derived.db"],
        "prune --max-size": ["prune", model, "--max-size", smaller, "-o", folder / "derived.db"],
        "export as ARPA": ["export", model, "-o", folder / "derived.arpa"],
    }
    for name, command in operations.items():
        cost = measure([*FOREWRITE, *command, "--memory", memory, "--work-dir", folder / "work"])
        print(f"{name}, {ngrams:,} n-grams, --memory {memory}: {cost}", flush=True)


def report_at_scale(files, folder, words):
    """Builds a tenth of `words` generated words and then all of them, each under two caps."""
    text, model = folder / "generated.txt", folder / "generated.db"
    for size in (words // 10, words):
        generate(files, size, text)
        digests = set()
        for options in (["--memory", "1G"], ["--memory", "600M", "--jobs", "1"]):
            cost = build([text], model, *options)
            read, ngrams = figures(model)
            digests.add(contents_digest(model))
            pace = f"{cost.seconds / read * 1e9:.0f} ns a word"
            print(f"{read:,} generated words, {' '.join(options)}: {cost}, {pace}", flush=True)
        print(f"  n-grams {ngrams}, {model.stat().st_size:,} bytes")
        print(f"  identical contents: {len(digests) == 1}", flush=True)
