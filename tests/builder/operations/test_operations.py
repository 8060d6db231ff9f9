import sqlite3
from contextlib import closing

import numpy as np
import pytest

from forewrite_builder.formats.table_counts import Table, counts_from_tables
from forewrite_builder.operations.loading import load_counts, load_pieces
from forewrite_builder.operations.merging import merge_counts
from forewrite_builder.operations.prune_to_size import prune_to_size
from forewrite_builder.operations.pruning import prune
from forewrite_builder.operations.whole_counts import on_counts
from forewrite_builder.tasks.budget import Budget
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.counting import count_paragraphs
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.smoothing import SMOOTHINGS, KneserNey
from forewrite_models.ngrams.writer import model_bytes
from tests.models.reference import generated_text


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(Budget, "piece_size", 8000)


def prune_counts(counts, min_counts=(1,), max_words=None):
    def operation(pipeline, models):
        return prune(pipeline, load_pieces(pipeline, models[0]), min_counts, max_words)

    return on_counts(operation, [counts])


def counted(text, min_counts=(1,) * 5, **options):
    return count_paragraphs(text.split("\n"), min_counts, **options)


def opened(counts):
    return Model.from_bytes(model_bytes(counts, {}))


def ngrams(counts):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(model_bytes(counts, {}))
        rows = connection.execute("SELECT context, word, count FROM ngrams")
        return {f"{context} {word}".strip(): count for context, word, count in rows}


def from_ngrams(table):
    written = sorted({token for ngram in table for token in ngram.split()})
    tables = []
    for n in range(1, 6):
        rows = [ngram for ngram in table if len(ngram.split()) == n]
        words = [[written.index(token) for token in ngram.split()] for ngram in rows]
        counts = np.array([table[ngram] for ngram in rows], int)
        tables.append(Table(np.array(words, int).reshape(-1, n), counts))
    return counts_from_tables(written, tables)


def assert_same(found, expected):
    assert found.vocabulary.words == expected.vocabulary.words
    for ours, theirs in zip(found.levels, expected.levels, strict=True):
        for name in ("suffix", "first", "count", "adjusted"):
            assert getattr(ours, name).tolist() == getattr(theirs, name).tolist(), name
    assert found.spectra.tolist() == expected.spectra.tolist()


def perplexity(counts, text):
    smoothing = KneserNey(opened(counts))
    logs = []
    for line in filter(None, text.split("\n")):
        tokens = ["<s>", *line.split(), "<s>"]
        logs += [
            np.log(smoothing.probability(tokens[:at], tokens[at])) for at in range(1, len(tokens))
        ]
    return np.exp(-np.mean(logs))


@pytest.mark.parametrize("min_counts", [(1,), (1, 1), (1,) * 5, (2,) * 5, (1, 2, 500, 500)])
def test_loading_gives_back_what_was_written(min_counts):
    counts = counted(generated_text(1, lines=1500), min_counts)
    assert_same(load_counts(opened(counts)), counts)


def test_loading_a_context_of_several_pages_with_wide_counts():
    words = [f"{a}{b}{c}" for a in "abcdefghijkl" for b in "abcdefghijkl" for c in "abcdefghijkl"]
    counts = counted("\n".join([f"see the {word} go" for word in words] + ["go " * 70_000]))
    assert_same(load_counts(opened(counts)), counts)


@pytest.mark.parametrize("seed", range(4))
def test_merging_unpruned_models_equals_counting_their_text_together(seed):
    texts = [generated_text(seed), generated_text(seed + 10), generated_text(seed, lines=30)]
    assert_same(merge_counts([counted(text) for text in texts]), counted("\n".join(texts)))


def test_merging_one_pruned_model_changes_nothing():
    counts = counted(generated_text(2), (2, 3, 3, 4))
    assert_same(merge_counts([counts]), counts)


def test_models_of_different_orders_merge_into_the_highest():
    merged = ngrams(merge_counts([counted("a b c", (1, 1)), counted("a b c", (1, 1, 1))]))
    assert (merged["a b"], merged["a b c"]) == (2, 1)


def test_a_merge_keeps_the_usual_case_and_ignores_lower_cased_text():
    parts = [counted("in London in May"), counted("in london\n" * 9), counted("so I may\n" * 3)]
    forms = merge_counts(parts).vocabulary.forms
    assert {"London", "may", "I"} <= set(forms)


@pytest.mark.parametrize("smoothing", SMOOTHINGS.values())
@pytest.mark.parametrize(
    ("weights", "best"), [((1, 1), "kite"), ((1, 20), "fox"), ((0.05, 1), "fox")]
)
def test_a_weight_shifts_predictions(smoothing, weights, best):
    kites = counted("a red kite\nthe red kite\nmy red kite\nno red kite")
    model = opened(merge_counts([kites, counted("one red fox\nour red fox")], weights))
    assert model.word(int(smoothing(model).distribution(["red"]).argmax())).word == best


@pytest.mark.parametrize("weight", [0.3, 7])
def test_a_weight_alone_does_not_make_a_source_surer_of_itself(weight):
    lines = generated_text(3, lines=1500).split("\n")
    counts, unseen = counted("\n".join(lines[:1200])), "\n".join(lines[1200:])
    weighted = merge_counts([counts], [weight])
    assert perplexity(weighted, unseen) == pytest.approx(perplexity(counts, unseen), rel=0.02)


def test_a_weight_helps_on_text_like_its_source():
    ours, theirs = generated_text(4, lines=600).split("\n"), generated_text(5, lines=3000)
    parts = [counted("\n".join(ours[:400])), counted(theirs)]
    scores = [perplexity(merge_counts(parts, [w, 1]), "\n".join(ours[400:])) for w in (0.2, 1, 5)]
    assert scores[0] > scores[1] > scores[2]


@pytest.mark.parametrize("min_counts", [(1, 2, 2, 2, 2), (2,) * 5, (9,) * 5, (1, 1, 2, 3, 4)])
def test_pruning_equals_building_with_the_same_minimum(min_counts):
    text = generated_text(6)
    assert_same(prune_counts(counted(text), min_counts), counted(text, min_counts))


def test_a_vocabulary_cap_keeps_the_commonest_words_and_joins_no_neighbours():
    text = "red kite, red fox\nred zebra fox\nkite"
    capped = prune_counts(counted(text), max_words=3)
    assert_same(capped, counted(text, keep=lambda word: word != "zebra"))


@pytest.mark.parametrize("limit", [70_000, 120_000, 200_000])
def test_pruning_to_a_size_comes_close_and_leaves_a_sound_model(limit):
    counts = counted(generated_text(7, lines=6000, words=400))
    smaller = prune_to_size(counts, limit, {})
    assert 0.85 * limit < len(model_bytes(smaller, {})) <= limit
    kept, before = ngrams(smaller), ngrams(counts)
    assert kept.items() <= before.items()
    for tokens in (ngram.split() for ngram in kept if " " in ngram):
        assert " ".join(tokens[1:]) in kept
        assert " ".join(tokens[:-1]) in kept or tokens[:-1] == ["<s>"]
    context = next(ngram for ngram in kept if ngram.count(" ") == 1).split()[:1]
    assert KneserNey(opened(smaller)).distribution(context).sum() == pytest.approx(1, abs=1e-4)


def test_pruning_to_a_size_keeps_a_telling_phrase_over_commoner_chance_ones():
    text = generated_text(8, lines=6000, words=400) + "\nweather permitting we sail" * 6
    counts = counted(text)
    kept = ngrams(prune_to_size(counts, 80_000, {}))
    assert "weather permitting" in kept
    assert any(count > 6 and ngram not in kept for ngram, count in ngrams(counts).items())


def test_a_model_that_fits_is_left_alone_and_an_impossible_size_is_refused():
    counts = counted("red kite")
    assert_same(prune_to_size(counts, 10**6, {}), counts)
    with pytest.raises(ForewriteError, match="no model fits in 1,000 bytes"):
        prune_to_size(counts, 1000, {})


@pytest.mark.parametrize("min_counts", [(1,) * 5, (1, 2, 2)])
def test_tables_give_back_the_model_that_they_came_from(min_counts):
    counts = counted(generated_text(9), min_counts)
    found = from_ngrams(ngrams(counts))
    assert ngrams(found) == ngrams(counts)
    assert [level.adjusted.tolist() for level in found.levels] == [
        level.adjusted.tolist() for level in counts.levels
    ]
    assert found.spectra[1].tolist() == counts.spectra[1].tolist()


def test_tables_are_closed_with_the_least_counts_that_they_prove():
    found = ngrams(
        from_ngrams({"a b c": 3, "A b d": 2, "b": 9, "c": 1, "a <s> b": 4, "a <unk>": 8})
    )
    assert found == {
        **{"a b c": 3, "a b d": 2, "a b": 5, "b c": 3, "b d": 2},
        **{"a": 5, "b": 9, "c": 3, "d": 2, "</s>": 0},
    }
