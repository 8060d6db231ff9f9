from itertools import product
from pathlib import Path

import pytest

from forewrite_builder.clean.held_out import read_held_out
from forewrite_builder.tasks import budget
from forewrite_models.errors import ForewriteError
from forewrite_models.reading import input_file
from tests.builder.built import build_record, ngrams

NAMES = ["".join(letters) for letters in product("bdgkm", "aeiou", "lnrx", "aeiou")]
LINES = "".join(f"meet {name}\n" for name in NAMES)


def word_list(text):
    Path("list.txt").write_bytes(text.encode())
    return "list.txt"


def names_in(found):
    return {name for name in NAMES if name in found}


def test_profanity_goes_by_whole_word_and_leaves_a_gap(counted):
    text = "the Fucking kite of Scunthorpe"
    found = counted(text)
    assert "kite of scunthorpe" in found
    assert not [ngram for ngram in found if "fuck" in ngram or "the kite" in ngram]
    assert "the fucking kite" in counted(text, "--profanity", "none")
    own = counted(text, "--profanity", word_list("KITE"))
    assert "the fucking" in own
    assert "kite" not in own


def test_a_languages_own_profanity_is_left_out_too(counted):
    text = "du Arschloch und fucking Hafen"
    assert not {"arschloch", "fucking"} & set(counted(text, "--language", "de-AT"))
    assert "arschloch" in counted(text, "--language", "de", "--profanity", "none")


def test_a_dictionary_leaves_gaps_and_stopwords_do_not(counted):
    found = counted("red old kite flies", "--dictionary", word_list("red\nkite\nflies"))
    assert {"red", "kite flies"} <= set(found)
    assert not {"old", "red kite"} & set(found)
    assert counted("The red and kite\nthe", "--stopwords", word_list("the\nand")) == counted(
        "red kite"
    )


def test_placeholders_or_a_gap(counted):
    assert "pay <num> at <url> now" in counted("pay 3 at http://x.org now")
    found = counted("pay 3 at http://x.org now", "--no-placeholders")
    assert not [ngram for ngram in found if "<num>" in ngram or "pay at" in ngram]


def test_contractions_expand_before_other_steps(counted):
    assert counted("Don’t, it's Ann's", "--expand-contractions") == counted("Do not, it is Ann's")
    assert "we go" in counted(
        "we don't go", "--expand-contractions", "--stopwords", word_list("do,not")
    )


@pytest.mark.parametrize(
    "word,expanded",
    [("Won't", "Will not"), ("shouldn't've", "should not have"), ("CAN'T", "CAN NOT"),
     ("she'd go", "she would go"), ("o'clock", "o'clock"), ("dog's", "dog's"), ("ain't", "ain't"),
     ("It’s been", "It has been"), ("I'd never seen", "I had never seen"), ("IT'S SO", "IT IS SO"),
     ("we'd walked", "we had walked"), ("we'd need", "we would need"), ("I'd've", "I would have"),
     ("it's broken", "it's broken"), ("she'd put", "she'd put"), ("where'd you", "where'd you")],
)  # fmt: skip
def test_expansions(run, word, expanded):
    assert run("clean", "--expand-contractions", stdin=word) == f"{expanded}\n"


def test_word_lists_work_or_are_named(run, counted, refusal):
    assert counted("The red kite isn't here", "--stopwords", "english") == counted("red kite")
    table = word_list("part,form\nthe,Red\n,well-known\n")
    assert "--list-column" in refusal("build", "--stopwords", table, "-o", "m.db", stdin="a")
    options = "--stopwords", table, "--list-column", "form"
    assert counted("the red kite", *options) == counted("the kite")
    assert "Skipped 1 entry of list.txt" in run("build", *options, "-o", "m.db", stdin="a")
    stems = word_list("2\nharbour/MS\nkite\n")
    assert "unmunch" in refusal("build", "--dictionary", stems, "-o", "m.db", stdin="harbours")


def test_line_length(counted):
    text = "a\nbb\n\néée \ndddd\neeeee\nffffff\nggggggg"
    assert counted(text, "--line-length", "2:3") == counted("bb\néée")
    assert counted(text, "--line-length", "6:") == counted("ffffff\nggggggg")
    assert counted(text, "--line-length", "iqr") == counted("bb\néée\ndddd\neeeee\nffffff")


def test_duplicates_are_dropped_across_inputs(counted, monkeypatch):
    monkeypatch.setattr("forewrite_builder.clean.line_filter._LINES_AT_ONCE", 50)
    Path("a.txt").write_text(LINES + LINES)
    Path("b.txt").write_text(LINES.replace("\n", " \r\n") + "new line")
    found = counted(None, "a.txt", "b.txt", "--drop-duplicates")
    removed = [source["lines_removed"] for source in build_record("model.db")["sources"]]
    assert removed == [{"duplicates": 500}, {"duplicates": 500}]
    assert found == counted(LINES + "new line")


def test_samples_are_exact_and_follow_the_seed(counted, monkeypatch):
    tenth = names_in(counted(LINES, "--sample", "0.1"))
    assert len(tenth) == 50
    assert names_in(counted(LINES, "--sample", "0.1", "--seed", "1")) != tenth
    assert len(names_in(counted(LINES, "--sample", "7"))) == 7
    assert len(names_in(counted(LINES, "--sample", "9999"))) == 500
    monkeypatch.setattr(input_file, "_READ_SIZE", 500)
    monkeypatch.setattr(budget, "_LARGEST_BLOCK", 500)
    assert names_in(counted(LINES, "--sample", "10%")) == tenth


def test_held_out_lines_are_beside_the_model_and_not_in_it(counted):
    trained = names_in(counted(LINES, "--holdout", "0.2"))
    record = build_record("model.db")
    [held_out] = read_held_out(Path("model.db"), record).values()
    assert len(held_out) == 100
    assert {line.split()[1] for line in held_out} == set(NAMES) - trained
    counted(LINES, "--holdout", "0.2", "--seed", "1")
    with pytest.raises(ForewriteError, match="does not hold"):
        read_held_out(Path("model.db"), record)


def test_clean_splits_as_build_does(run, counted):
    Path("a.txt").write_text(LINES)
    options = "a.txt", "--holdout", "0.2", "--seed", "3"
    run("clean", *options, "-o", "split")
    whole = counted(None, *options)
    held_out = read_held_out(Path("model.db"), build_record("model.db"))
    assert Path("split/a.held-out.txt").read_text().splitlines() == held_out["a"]
    assert counted(None, "split/a.train.txt") == whole


def test_cleaned_text_builds_the_same_model(run, counted):
    text = "Dr. Ann isn't (shit) at http://x.org. It's 3-fold, the “well-known” one!\n\nThe\nend"
    options = "--expand-contractions", "--stopwords", word_list("the")
    cleaned = run("clean", *options, stdin=text)
    assert "“well-known”" in cleaned
    assert "shit" not in cleaned
    assert counted(cleaned) == counted(text, *options)


def test_clean_writes_tokens(run):
    tokens = run("clean", "--tokens", stdin="It rained, 3 days. We’d left\n\nShit no")
    assert tokens == "it rained , <num> days\nwe'd left\n<unk> no\n"


def test_cleaning_is_recorded(run):
    options = "--stopwords", word_list("the"), "--line-length", "4:", "--language", "en-GB"
    run("build", *options, "-o", "model.db", stdin="the shit, the kite\nno")
    record = build_record("model.db")
    [source] = record["sources"]
    assert record["language"] == "en-GB"
    assert source["cleaning"]["stopwords"] == "list.txt"
    assert source["lines_removed"] == {"line_length": 1}
    assert source["tokens_changed"] == {"profanity": 1, "stopwords": 2}
    assert "kite" in ngrams("model.db")


@pytest.mark.parametrize(
    "option,value",
    [("--sample", "0"), ("--sample", "1.5"), ("--holdout", "1"), ("--holdout", "nan"),
     ("--line-length", "9:3"), ("--min-count", "3,2"), ("--min-count", "0"), ("--order", "6"),
     ("--max-size", "big"), ("--memory", "1M"), ("--encoding", "rot13"), ("--language", "x y")],
)  # fmt: skip
def test_wrong_values_are_refused(refusal, option, value):
    assert option in refusal("build", option, value, "-o", "model.db", stdin="red kite")


def test_cleaning_that_leaves_nothing_is_refused(refusal):
    for options in (
        ["--min-count", "2"],
        ["--line-length", "50:"],
        ["--stopwords", word_list("red")],
    ):
        assert "no words" in refusal("build", *options, "-o", "model.db", stdin="red")


@pytest.mark.parametrize("empty", ["", "\n \n", "```\ncode\n```"])
def test_a_source_with_no_lines_to_choose_from(refusal, empty):
    Path("a.md").write_text(empty)
    options = "--line-length", "iqr", "--drop-duplicates", "--sample", "0.5", "--holdout", "0.5"
    assert "no words" in refusal("build", "a.md", *options, "-o", "model.db")


@pytest.mark.parametrize("options", [[], ["--tokens"]])
def test_clean_writes_an_empty_part(run, options):
    run("clean", *options, "--holdout", "0.1", "-o", "split", stdin="red kite")
    assert Path("split/stdin.train.txt").read_text() == "red kite\n"
    assert Path("split/stdin.held-out.txt").read_text() == ""
