from pathlib import Path

import pytest

from tests.builder.built import build_record, ngrams
from tests.models.reference import generated_text


@pytest.fixture(autouse=True)
def corpus(cache):
    Path("corpus").mkdir()
    Path("corpus/birds.txt").write_text("the red\nkite\n")
    Path("corpus/boats.txt").write_text("the red sail\n")
    Path("corpus/words").write_text("the\nred\nkite\n")


def recipe(text):
    Path("corpus/recipe.toml").write_bytes(text.encode())
    return "corpus/recipe.toml"


def test_a_recipe_holds_options_and_weights(counted):
    path = recipe(
        '\ufefforder = 2\r\ndictionary = "words"\r\n'
        '[[source]]\npath = "bi*.txt"\nwrapped = true\nweight = 3\n'
        '[[source]]\npath = ["boats.txt"]\nname = "sea"\ndictionary = []\n'
    )
    found = counted(None, "--recipe", path)
    assert (found["the red"], found["red kite"], found["red sail"]) == (4, 3, 1)
    assert "the red kite" not in found
    sources = build_record("model.db")["sources"]
    assert [(source["name"], source["weight"]) for source in sources] == [("birds", 3), ("sea", 1)]
    assert "the red kite" in counted(None, path, "--order", "3")


@pytest.mark.parametrize(
    "text,message",
    [
        ("order = ", "not TOML"),
        ("order = 3", "names no [[source]]"),
        ("ordre = 3", "ordre is not an option"),
        ("order = 9", "order: 9 is not in the range"),
        ("wrapped = 'perhaps'", "wrapped"),
        ("source = 'birds.txt'", "[[source]]"),
        ("[[source]]\nweight = 2", "needs a path"),
        ("[[source]]\npath = 'gone*.txt'", "gone*.txt"),
        ("[[source]]\npath = 'birds.txt'\nweight = 0", "weight"),
        ("[[source]]\npath = 'birds.txt'\norder = 2", "not an option for one source"),
        ("[[source]]\npath = 'birds.txt'\nname = '../up'", "cannot be a file's name"),
        ("[[source]]\npath = 'birds.txt'\n[[source]]\npath = 'birds.txt'", "two sources"),
    ],
)
def test_a_wrong_recipe_is_refused(refusal, text, message):
    assert message in refusal("build", "--recipe", recipe(text), "-o", "model.db")


def test_a_model_for_each_source(run, counted):
    run("build", "corpus/birds.txt", "corpus/boats.txt", "--per-source", "-o", "models")
    assert sorted(path.name for path in Path("models").iterdir()) == ["birds.db", "boats.db"]
    assert ngrams("models/boats.db") == counted("the red sail")


def test_a_minimum_count_for_each_order(counted):
    found = counted("a b c\na b c\na b\nd", "--min-count", "1,2,3")
    assert {"d", "b c", "<s> a b"} <= set(found)
    assert not {"<s> d", "a b c"} & set(found)


def test_a_cap_on_words_keeps_the_commonest_and_leaves_gaps(counted):
    found = counted("red old kite, red kite\nkite red red", "--max-words", "2")
    assert "old" not in found
    assert (found["red kite"], found["kite , red"]) == (1, 1)


def test_a_cap_on_size(run):
    text = generated_text(1, lines=3000, words=300)
    run("build", "-o", "whole.db", stdin=text)
    run("build", "--max-size", "100kB", "-o", "small.db", stdin=text)
    assert 70_000 < Path("small.db").stat().st_size <= 100_000 < Path("whole.db").stat().st_size
    assert ngrams("small.db").items() <= ngrams("whole.db").items()
