import json
import subprocess
import sys
from pathlib import Path

import click
import pytest

from forewrite_builder.cli.main import main

DOCS = Path(__file__).parents[3] / "docs"


def forewrite(*arguments):
    command = [sys.executable, "-m", "forewrite_builder", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, encoding="utf-8", check=False)


@pytest.fixture(scope="module")
def model(build_model):
    return build_model("red kite\nred kite\nred kettle\nblue sky")


def test_the_shipped_model_is_the_default():
    assert forewrite("suggest", "as soon ").stdout.splitlines()[0] == "as"


@pytest.mark.parametrize("smoothing", ["kneser-ney", "katz", "stupid"])
def test_one_suggestion_a_line_best_first(model, smoothing):
    result = forewrite("suggest", "red k", "--model", model, "--smoothing", smoothing)
    assert result.stdout == "kite\nkettle\n"


def test_json_has_probabilities(model):
    first, second = json.loads(
        forewrite("suggest", "red ", "--model", model, "-n2", "--json").stdout
    )
    assert (first["text"], first["correction"]) == ("kite", False)
    assert 1 > first["probability"] > second["probability"] > 0


def test_among_ranks_exactly_the_given_words(run, refusal, model):
    among = "--among", "zebra, Kettle,kite,sky", "--model", model
    assert run("suggest", "red", *among) == run("suggest", "red ", *among, "-n1")
    rows = json.loads(run("suggest", "red", *among, "--json"))
    assert [row["text"] for row in rows] == ["kite", "Kettle", "sky", "zebra"]
    assert sum(row["probability"] for row in rows) == pytest.approx(1, abs=1e-4)
    answers = run("suggest", "-", *among, stdin="red\nblue\n").splitlines()
    assert [line.split("\t")[0] for line in answers] == ["kite", "sky"]
    assert "'12' is not a word" in refusal("suggest", "red", "--among", "kite,12")


def test_info_counts_what_the_model_holds(model):
    assert "vocabulary: 5\n" in forewrite("info", model).stdout
    assert json.loads(forewrite("info", model, "--json").stdout)["ngrams"]["2-grams"] == 8


@pytest.mark.parametrize("command", [["info"], ["suggest", "red ", "--model"]])
def test_a_bad_model_is_one_line_and_a_failure(command):
    result = forewrite(*command, __file__)
    assert result.returncode == 1
    assert result.stderr == f"Error: {__file__}: not a Forewrite model\n"


def test_every_command_has_examples_and_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    context = click.Context(main)
    for name in main.list_commands(context):
        assert f"forewrite {name}" in manual
        assert f"forewrite {name}" in main.get_command(context, name).get_help(context)
