import json
import math
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from forewrite_builder.asking.bulk_scores import BulkScores, TokenStream
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.smoothing import SMOOTHINGS
from tests.models.reference import generated_text


@pytest.mark.parametrize("method", SMOOTHINGS.values())
@pytest.mark.parametrize(("order", "min_count"), [(1, 1), (3, 2), (5, 1), (5, 3)])
def test_scores_in_bulk_equal_those_of_one_context_at_a_time(build_model, method, order, min_count):
    lines = generated_text(1, lines=700, words=80).split("\n")
    smoothing = method(model := Model(build_model("\n".join(lines[:600]), order, min_count)))
    text = TokenStream.of([*lines[580:], "a zebra b, a"])
    tokens, ids = [text.tokens[index] for index in text.stream], text.word_ids(model)
    scores = BulkScores(smoothing, ids)
    places, first_word = scores.places(), model.prefix_range("")[0]
    for at in range(1, len(tokens)):
        spread = smoothing.distribution(tokens[:at])
        own = spread[ids[at]]
        assert scores.probability[at - 1] == pytest.approx(own, rel=1e-3)
        if ids[at] >= first_word:
            surely, perhaps = (np.sum(spread[first_word:] > own * f) for f in (1.001, 0.999))
            assert surely <= places[at - 1] < perhaps


def test_a_line_out_for_each_line_in(run, build_model):
    model = "--model", build_model("red kite\nred fox\n")
    lines = "Red kite.\n\nred zebra, kite. Red fox"
    rows = list(map(json.loads, run("score", *model, "--json", stdin=lines).splitlines()))
    assert [(row["words"], row["unknown"], row["tokens"]) for row in rows] == [
        (2, 0, 3),
        (0, 0, 1),
        (5, 2, 8),
    ]
    assert rows[0]["perplexity"] == pytest.approx(10 ** (-rows[0]["log10"] / 3), rel=1e-3)
    Path("a.txt").write_bytes(lines.replace("\n", "\r\n").encode("utf-8-sig"))
    printed = [line.split("\t") for line in run("score", "a.txt", *model).splitlines()]
    assert [float(row[0]) for row in printed] == pytest.approx([r["log10"] for r in rows], abs=1e-4)
    assert run("score", *model, stdin="") == ""


@pytest.mark.skipif(not shutil.which("query"), reason="needs KenLM")
def test_scores_agree_with_kenlm_on_the_exported_model(run, build_model):
    lines = generated_text(2, lines=900, words=300).split("\n")
    model, unseen = build_model("\n".join(lines[:800]), 4, 2), "\n".join(lines[800:]) + "\n"
    run("export", model, "-o", "a.arpa")
    theirs = subprocess.check_output(["query", "-v", "sentence", "a.arpa"], input=unseen, text=True)
    ours = map(json.loads, run("score", "--model", model, "--json", stdin=unseen).splitlines())
    totals = [line.split() for line in theirs.splitlines() if line.startswith("Total:")]
    for row, (_, log10, _, unknown) in zip(ours, totals, strict=True):
        assert (row["log10"], row["unknown"]) == (
            pytest.approx(float(log10), abs=1e-3),
            int(unknown),
        )


@pytest.mark.parametrize("command", [["score"], ["suggest", "-"]])
def test_a_line_is_answered_before_the_next_is_sent(build_model, command):
    started = [sys.executable, "-m", "forewrite_builder", *command]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*started, "--model", build_model("red kite")], **pipes) as process:
        for line in ("red k", "red ki"):
            print(line, file=process.stdin, flush=True)
            assert " ".join(process.stdout.readline().split()).endswith((line, "kite"))


def test_a_named_smoothing_gives_its_own_probability_beside_the_rankers(run, build_model):
    model = build_model("red kite\n" * 50 + "red fox\n" * 275)
    rows = json.loads(run("suggest", "Red k", "--model", model, "--smoothing", "stupid", "--json"))
    assert rows[0]["model_probability"] == pytest.approx(50 / 325, rel=1e-4)
    assert not math.isclose(rows[0]["probability"], 50 / 325, rel_tol=0.01)
