"""However the work is cut up, the file holds what counting it all at once gives."""

import random
from pathlib import Path

import pytest

from forewrite_builder.count import shards, word_numbering
from forewrite_builder.encode import token_stream
from forewrite_builder.tasks import budget
from forewrite_models.ngrams.counting import count_paragraphs
from forewrite_models.ngrams.writer import write_model
from forewrite_models.reading import input_file
from tests.builder.built import contents
from tests.models.reference import generated_text


def varied_text(seed):
    chance = random.Random(seed)
    changes = [str, str, str, str, str.title, "{},".format, "{}.".format, "{} shit".format]
    lines = generated_text(seed, lines=900, words=200).split("\n")
    return "\n".join(" ".join(chance.choice(changes)(w) for w in line.split()) for line in lines)


def at_once(text, min_counts):
    counted = count_paragraphs(text.split("\n"), min_counts, lambda word: word != "shit")
    write_model(counted, Path("whole.db"), {})
    return contents("whole.db")


@pytest.fixture
def in_pieces(run, monkeypatch):
    monkeypatch.setattr(input_file, "_READ_SIZE", 4000)
    monkeypatch.setattr(budget, "_LARGEST_BLOCK", 4000)
    monkeypatch.setattr(budget, "_LARGEST_SHARD", 300)
    monkeypatch.setattr(token_stream, "PAIR_SAMPLING", 8)
    monkeypatch.setattr(budget, "_MOST_FORMS", 200)
    monkeypatch.setattr(word_numbering, "_WORDS_A_BATCH", 50)
    monkeypatch.setattr(shards, "_SMALL_GROUP", 3000)

    def in_pieces(text, min_counts):
        options = "--order", len(min_counts), "--min-count", ",".join(map(str, min_counts))
        run("build", *options, "-o", "model.db", stdin=text)
        return contents("model.db")

    return in_pieces


@pytest.mark.parametrize(
    "min_counts", [[1] * 5, [2] * 5, [1, 2, 2, 3, 9], [1, 1, 4], [3, 40, 40], [1, 2], [2]]
)
def test_many_blocks_and_shards(in_pieces, min_counts):
    text = varied_text(sum(min_counts))
    assert in_pieces(text, min_counts) == at_once(text, min_counts)


@pytest.mark.parametrize("min_counts", [[1] * 5, [2] * 5])
def test_a_context_too_common_for_memory(in_pieces, monkeypatch, min_counts):
    monkeypatch.setattr(budget.Budget, "max_positions", lambda *_: 500)
    varied = "\n".join(f"{line} of the {line}" for line in varied_text(0).split("\n"))
    text = varied + "\nzed zed zed, zed" * 2000
    assert in_pieces(text, min_counts) == at_once(text, min_counts)


@pytest.mark.parametrize(
    "cost,options,message",
    [
        ("_BYTES_A_WORD", [], "a vocabulary of"),
        ("_BYTES_AN_NGRAM", ["--max-size", "1MB"], "a word with"),
        ("_BYTES_A_BYTE_OF_TEXT", [], "too long for the memory"),
    ],
)
def test_what_cannot_fit_under_the_cap_is_refused(refusal, monkeypatch, cost, options, message):
    monkeypatch.setattr(budget, cost, 1 << 26)
    arguments = "build", "--memory", "300M", *options, "-o", "model.db"
    assert message in refusal(*arguments, stdin="red kite")
