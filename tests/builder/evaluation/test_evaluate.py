import json
import math
import re
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

from forewrite_builder.cli.main import main
from tests.models.reference import Reference, generated_text
from tests.server.editor import Editor

TRAINING = "We sailed into the harbour at dawn.\nThe harbour was calm.\nIt isn't hard to say.\n" * 3
ESSAY = """# The harbour

We sailed into the meadow at dawn, and the meadow wasn't calm. It isn’t
hard to say why: `harbour` is well-known code, and the Meadow is 3 miles long.
"""


@pytest.fixture
def evaluate(run):
    return lambda *arguments, **more: json.loads(run("evaluate", *arguments, "--json", **more))


def written(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def untimed(row):
    return {key: value for key, value in row.items() if not key.endswith("_ms")}


def test_figures_that_can_be_counted_by_hand(evaluate, build_model):
    model = build_model("weather permitting we sail\n" * 5)
    [row] = evaluate(written("a.txt", "weather permitting we zigzag"), "--model", model)
    # Three of four words are taken at once; each then costs one key, its space included.
    assert (row["typed_words"], row["top1"], row["alone_top1"], row["unknown"]) == (4, 75, 75, 25)
    assert row["saved1"] == pytest.approx(100 * (7 + 10 + 2) / 28, abs=0.01)
    assert row["model_bytes"] == model.stat().st_size
    assert row["median_ms"] > 0


async def test_it_agrees_with_typing_into_the_server(evaluate, build_model):
    model = build_model(TRAINING)
    editor = await Editor.launch("--model", model)
    await editor.initialize()
    editor.open("", language="markdown")
    found = Counter()
    words = list(re.finditer(r"[A-Za-z]+(?:['’][a-z]+)?", ESSAY))
    for word in words:
        waiting = {1, 3, 5}
        for at in range(*word.span()):
            typed = len(editor.texts["untitled:a"])
            editor.edit(typed, typed, ESSAY[typed:at])
            place = {"textDocument": {"uri": "untitled:a"}, "position": editor.position(ESSAY[:at])}
            items = (await editor.request("textDocument/completion", place))["items"]
            menu = [item["textEdit"]["newText"].lower().replace("’", "'") for item in items]
            for k in [k for k in waiting if word[0].lower().replace("’", "'") in menu[:k]]:
                waiting.remove(k)
                found[f"top{k}"] += 100 * (at == word.start()) / len(words)
                keys = word.end() - at - 1 + (ESSAY[word.end()] == " ")
                found[f"saved{k}"] += 100 * keys / len(ESSAY)
    await editor.quit()
    [row] = evaluate(written("essay.md", ESSAY), "--model", model)
    assert 0 < found["saved1"] < found["saved5"]
    assert {name: row[name] for name in found} == pytest.approx(dict(found), abs=0.01)


def test_ghost_text_is_scored_and_on_request_revising(run, evaluate, build_model):
    options = written("a.txt", TRAINING), "--model", build_model(TRAINING)
    [row], [revised] = evaluate(*options), evaluate(*options, "--revise")
    assert row["ghost_saved"] >= row["ghost_worth"] > 20
    assert row["revising_saved"] is None
    assert revised["revising_saved"] > 20
    assert re.search(r"ghost text\nmodel +source +saved +worth +right", run("evaluate", *options))


def test_the_model_alone_agrees_with_a_slow_reference(evaluate, build_model):
    lines = generated_text(1, lines=440).split("\n")
    known, unseen = "\n".join(lines[:400]), "\n".join([*lines[400:], "a zebra b"])
    model, reference = build_model(known, 3, 2), Reference(known, 3, 2)
    rows = evaluate(written("a.txt", unseen), "--model", model, "--smoothing", "all", "--words", 0)
    methods = (reference.kneser_ney, reference.katz, reference.stupid)
    for row, method in zip(rows, methods, strict=True):
        logs, places = [], []
        for sentence in filter(None, map(str.split, unseen.split("\n"))):
            tokens = ["<s>", *sentence, "</s>"]
            for at, word in enumerate(tokens[1:], start=1):
                scores = method(tuple(tokens[max(0, at - 2) : at]))
                logs += [math.log(scores[word])] if word in scores else []
                menu = sorted(scores.keys() - {"</s>", "<unk>"}, key=lambda w: (-scores[w], w))
                places += [word in menu[:3]] * (word != "</s>")
        assert row["words"] == len(places)
        assert row["alone_top3"] == pytest.approx(100 * sum(places) / len(places), abs=0.01)
        perplexity = pytest.approx(math.exp(-sum(logs) / len(logs)), abs=0.01)
        assert row["perplexity"] == (None if row["smoothing"] == "stupid" else perplexity)


def test_each_sources_model_meets_each_sources_held_out_lines(run, evaluate):
    sources = written("sea.txt", "we sail at dawn\n" * 20), written("land.txt", "cows graze\n" * 20)
    run("build", *sources, "--holdout", 0.2, "--per-source", "-o", "m")
    models = ("--model", "m/sea.db", "--model", "m/land.db")
    assert [(r["model"], r["source"], r["words"], r["unknown"]) for r in evaluate(*models)] == [
        ("sea", "sea", 16, 0),
        ("sea", "land", 8, 100),
        ("sea", None, 24, 33.33),
        ("land", "sea", 16, 100),
        ("land", "land", 8, 0),
        ("land", None, 24, 66.67),
    ]
    mixed = evaluate(*models, "--mix")[-1]
    assert (mixed["model"], mixed["unknown"], mixed["top3"]) == ("sea+land", 0, 100)
    [row] = evaluate("m/land.held-out.zip", "--model", "m/sea.db")
    assert (row["source"], row["words"]) == ("land", 8)
    assert re.search(r"\nsea +land +8 +0\.0% .* 100\.0% ", run("evaluate", *models))


def test_models_that_saw_each_others_held_out_lines_are_refused(run, refusal):
    written("a.txt", generated_text(2))
    for seed in (1, 2):
        run("build", "a.txt", "--holdout", 0.1, "--seed", seed, "-o", f"{seed}.db")
    assert "same --holdout and --seed" in refusal("evaluate", "--model", "1.db", "--model", "2.db")


def test_text_that_a_model_was_built_from_is_pointed_out(run):
    run("build", written("sea.txt", TRAINING), "--holdout", 0.3, "-o", "m.db")
    notes = [
        CliRunner().invoke(main, ["evaluate", *text, "--model", "m.db", "--words", "0"]).stderr
        for text in (["sea.txt"], [])
    ]
    assert notes == ["Note: m.db was built from a text named sea.\n", ""]


def test_a_sample_is_stated_bounded_and_repeatable(run, evaluate, build_model):
    options = (written("a.txt", generated_text(3, 1200)), "--model", build_model(generated_text(3)))
    options += ("--words", 100, "--jobs", 1)
    [first], [again], [other] = (evaluate(*options, "--seed", seed) for seed in (1, 1, 2))
    assert first["is_sample"]
    assert 100 <= first["typed_words"] < 500 < first["words"]
    assert untimed(first) == untimed(again) != untimed(other)
    assert "(a sample, seed 0)" in run("evaluate", *options)


def test_saved_files_and_standard_input_measure_as_clean_ones(evaluate, build_model):
    model = ("--model", build_model(TRAINING))
    [clean] = evaluate(written("stdin.txt", ESSAY), *model)
    assert untimed(evaluate("-", *model, stdin=ESSAY)[0]) == untimed(clean)
    Path("stdin.txt").write_bytes(ESSAY.replace("\n", "\r\n").encode("utf-8-sig"))
    assert untimed(evaluate("stdin.txt", *model)[0]) == untimed(clean)


def test_bad_input_is_named(refusal, build_model):
    model = ("--model", build_model(TRAINING))
    assert "without --holdout" in refusal("evaluate", *model)
    assert "no such file" in refusal("evaluate", "missing.txt", *model)
    assert "no words" in refusal("evaluate", written("a.txt", "12 34\n"), *model)
    assert "not a number" in refusal("evaluate", "a.txt", "--words", "some", *model)
    Path("b.txt").write_bytes(b"caf\xe9 noir")
    assert "--encoding" in refusal("evaluate", "b.txt", *model)
