import gzip
import json
import math
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from forewrite_builder.formats.exporting import exported
from forewrite_builder.formats.listing import Listing
from forewrite_builder.operations.loading import ngrams_by_word
from forewrite_builder.operations.merging import merge
from forewrite_builder.pipeline import open_pipeline
from forewrite_builder.settings import Resources
from forewrite_builder.tasks import budget
from forewrite_builder.tasks.budget import Budget
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.smoothing import KneserNey
from tests.builder.built import contents, ngrams
from tests.models.reference import generated_text


@pytest.fixture
def build(run):
    def build(name, text, *options):
        Path(f"{name}.txt").write_text(text, encoding="utf-8")
        run("build", f"{name}.txt", "-o", f"{name}.db", *options)
        return f"{name}.db"

    return build


def read_arpa(text):
    """Each n-gram's log probability and log backoff, after checking the header's totals."""
    header, *sections, end = text.strip().split("\n\n")
    assert end == "\\end\\"
    rows = [[line.split("\t") for line in section.split("\n")[1:]] for section in sections]
    assert header.split("\n") == ["\\data\\"] + [
        f"ngram {n}={len(lines)}" for n, lines in enumerate(rows, 1)
    ]
    return {
        tuple(ngram.split(" ")): (float(probability), float(*backoff or [0]))
        for lines in rows
        for probability, ngram, *backoff in lines
    }


def arpa_score(arpa, context, word):
    if (*context, word) in arpa:
        return arpa[(*context, word)][0]
    return arpa.get(context, (0, 0))[1] + arpa_score(arpa, context[1:], word)


def test_merge_equals_a_build_of_all_the_text(run, build):
    first, second = generated_text(1), generated_text(2)
    said = run("merge", build("a", first), build("b", second), "-o", "merged.db")
    assert ngrams("merged.db") == ngrams(build("both", f"{first}\n{second}"))
    assert "Pruned" not in said
    record = json.loads(run("info", "merged.db", "--json"))["build"]
    assert [source["name"] for source in record["sources"]] == ["a", "b"]
    assert record["steps"] == ["merged from a.db, b.db"]


def test_merge_says_which_models_were_pruned(run, build):
    pruned = build("b", generated_text(2), "--min-count", 2)
    said = run("merge", build("a", generated_text(1)), pruned, "-o", "merged.db")
    assert "Pruned before the merge: b.db." in said


def test_merge_weights_decide_the_suggestion(run, build, refusal):
    models = build("a", "a red kite\nthe red kite\nmy red kite"), build("b", "one red deer")
    for weight, best in ((1, "kite"), (10, "deer")):
        run("merge", *models, "--weight", 1, "--weight", weight, "-o", "m.db")
        rows = json.loads(run("suggest", "big red ", "--model", "m.db", "--json"))
        assert max(rows, key=lambda row: row["model_probability"])["text"] == best
    assert "each of the 2 models" in refusal("merge", *models, "--weight", 2, "-o", "m.db")
    assert "--weight" in refusal("merge", models[0], "--weight", "nan", "-o", "m.db")


def test_prune_equals_a_build_with_the_same_limits(run, build):
    text, limits = generated_text(3), ("--min-count", "2,3", "--max-words", 20)
    run("prune", build("a", text), *limits, "-o", "pruned.db")
    assert ngrams("pruned.db") == ngrams(build("b", text, *limits))


def test_a_pruned_model_fits_and_keeps_its_held_out_lines(run, build):
    large = build("a", generated_text(4, lines=5000, words=400), "--holdout", 0.02)
    run("prune", large, "--max-size", "100kB", "-o", "small/a.db")
    assert 85_000 < Path("small/a.db").stat().st_size <= 100_000
    [row] = json.loads(run("evaluate", "--model", "small/a.db", "--words", 0, "--json"))
    assert row["source"] == "a"


@pytest.mark.parametrize(
    "command",
    [
        "merge a.db b.db -o out.db",
        "merge a.db b.db --weight 0.5 --weight 3 -o out.db",
        "prune a.db --min-count 2,3 --max-words 50 -o out.db",
        "prune a.db --max-size 70kB -o out.db",
        "export a.db -o out.arpa",
        "export a.db -o out.tsv",
        "export a.db --top 700 -o out.csv",
    ],
)
def test_the_cut_into_pieces_changes_nothing(run, build, monkeypatch, command):
    build("a", generated_text(1, lines=900, words=150))
    build("b", generated_text(2, words=200), "--order", 3, "--min-count", 2)
    output = Path(command.split()[-1])
    results = []
    for size in (10**6, 1500):
        monkeypatch.setattr(Budget, "piece_size", size)
        run(*command.split(), "--jobs", 1)
        results.append(contents(output) if output.suffix == ".db" else output.read_bytes())
    assert results[0] == results[1]


def test_a_word_too_large_for_a_job_runs_alone_and_for_all_is_refused(
    run, build, refusal, monkeypatch
):
    command = "export", build("a", generated_text(1)), "--format", "tsv", "--memory", "1G"
    whole = run(*command)
    most = max(ngrams_by_word(Model(Path("a.db"))))
    monkeypatch.setattr(budget, "_BYTES_AN_NGRAM", 500 * budget.MB // most)
    assert run(*command, "--jobs", 2) == whole
    monkeypatch.setattr(budget, "_BYTES_AN_NGRAM", 900 * budget.MB // most)
    assert "n-grams needs --memory" in refusal(*command)


def test_refusals_lose_nothing(build, refusal):
    model = build("a", "red kite")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "--min-count, --max-words or --max-size" in refusal("prune", model, "-o", model)
    assert "no words are left" in refusal("prune", model, "--min-count", 9, "-o", "m.db")
    assert "no model fits" in refusal("prune", model, "--max-size", "1kB", "-o", "m.db")
    assert "is not a model" in refusal("merge", model, "-o", "a.txt")
    assert "not a Forewrite model" in refusal("merge", model, "a.txt", "-o", "m.db")
    assert "is an input" in refusal("export", model, "--format", "tsv", "-o", model)
    assert "--format" in refusal("export", model, "-o", "a.out")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("options", [(), ("--order", 1), ("--order", 3, "--min-count", 3)])
def test_arpa_gives_the_smoothed_probabilities(run, build, options):
    model = build("a", generated_text(5), *options)
    arpa = read_arpa(run("export", model, "--format", "arpa"))
    smoothing = KneserNey(Model(Path(model)))
    for line in generated_text(5, lines=480).split("\n")[380:]:
        tokens = ["<s>", *(word if (word,) in arpa else "<unk>" for word in line.split()), "</s>"]
        for at, word in enumerate(tokens[1:], start=1):
            expected = smoothing.probability(tokens[:at], word.replace("</s>", "<s>"))
            found = arpa_score(arpa, tuple(tokens[:at]), word)
            assert found == pytest.approx(math.log10(expected), abs=1e-4)


@pytest.mark.skipif(not (shutil.which("lmplz") and shutil.which("query")), reason="needs KenLM")
def test_kenlm_reads_the_arpa_and_lmplz_agrees(run, build):
    lines = [line for line in generated_text(6, lines=2500, words=900).split("\n") if line]
    known, unseen = ("\n".join(part) + "\n" for part in (lines[:-200], lines[-200:]))
    run("export", build("a", known, "--order", 3), "-o", "ours.arpa")

    def call(*command, text):
        options = {"input": text, "capture_output": True, "encoding": "utf-8", "check": True}
        return subprocess.run(command, **options).stdout

    theirs = call("lmplz", "-o", "3", "-S", "50M", "--discount_fallback", text=known)
    Path("theirs.arpa").write_text(theirs, encoding="utf-8")
    ours, theirs = (
        float(call("query", "-v", "summary", name, text=unseen).split()[3])
        for name in ("ours.arpa", "theirs.arpa")
    )
    assert ours == pytest.approx(theirs, rel=0.01)


def test_tsv_lists_counts_in_order_and_in_the_usual_case(run, build):
    run("export", build("a", "in London\nin well-lit London", "--order", 2), "-o", "a.tsv.gz")
    rows = gzip.decompress(Path("a.tsv.gz").read_bytes()).decode().splitlines()
    assert rows[:6] == [" -\t1", "</s>\t2", "in\t2", "lit\t1", "London\t2", "well\t1"]
    assert {"<s> in\t2", "in London\t1", "London </s>\t2", " - lit\t1"} < set(rows)


def test_csv_lists_the_commonest_first_and_words_alone_if_asked(run, build):
    model = build("a", "so, red kite\nred kite - red fox", "--order", 2)
    run("export", model, "--words-only", "--top", 2, "-o", "a.csv")
    expected = "ngram,n,count\nred,1,3\nkite,1,2\nred kite,2,2\nred fox,2,1\n"
    assert Path("a.csv").read_text() == expected
    run("export", model, "-o", "a.csv")
    assert {'"so ,",2,1', " -- red,2,1"} < set(Path("a.csv").read_text().splitlines())
    run("import", "a.csv", "-o", "b.db")
    assert ngrams("b.db") == ngrams(model)


def test_export_and_import_give_the_same_model_back(run, build):
    text = generated_text(7) + "\nSo I met Dr. Who (again), e.g. at 3:15 -- a well-lit www.a.org"
    run("export", build("a", text, "--min-count", 1), "-o", "a.tsv")
    assert "Left out" not in run("import", "a.tsv", "-o", "b.db")
    for kind in ("tsv", "arpa"):
        assert run("export", "b.db", "--format", kind) == run("export", "a.db", "--format", kind)


@pytest.mark.parametrize("word", ["zz\tb", "zz\nb", "zz\x1b[2J", "zz b"])
def test_a_strangers_words_add_nothing_to_an_export(build, refusal, word):
    with closing(sqlite3.connect(build("a", "red zebra"))) as connection, connection:
        connection.execute("UPDATE words SET word = ? WHERE word = 'zebra'", [word])
    assert "damaged" in refusal("export", "a.db", "--format", "tsv")


def test_fuzzed_models_are_read_or_refused(build_model):
    contents = build_model(generated_text(8, lines=40)).read_bytes()
    chance, outcomes = random.Random(0), set()
    for _ in range(100):
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.deserialize(contents)
            table = f"contexts{chance.randrange(5)}"
            key, entries = chance.choice(
                connection.execute(f"SELECT key, entries FROM {table}").fetchall()
            )
            at = chance.randrange(len(entries))
            changed = entries[:at] + chance.randbytes(1) + entries[at + 1 :]
            values = [changed] * 5 + [entries[1:], b"", None, "x", -2, 0, 3, 1.5, 2**62]
            column = chance.choice(["entries", "entries", "id", "width"])
            connection.execute(
                f"UPDATE {table} SET {column} = ? WHERE key = ?", [chance.choice(values), key]
            )
            connection.commit()
            Path("damaged.db").write_bytes(connection.serialize())
        try:
            with (
                closing(Model(Path("damaged.db"))) as model,
                open_pipeline(Resources(1)) as pipeline,
            ):
                pieces = merge(pipeline, [model], [2])
                assert b"nan" not in b"".join(exported(pipeline, pieces, Listing("arpa")))
            outcomes.add("read")
        except ForewriteError as error:
            assert "damaged" in str(error)
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
