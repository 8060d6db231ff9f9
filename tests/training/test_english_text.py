"""The steps that prepare the shipped model's text."""

import numpy as np
import pytest

from forewrite_models.text.tokens import OPAQUE
from training.english.cleaning import clean, without_own_names
from training.english.people import LEFT_OUT, without_people
from training.english.readers import paragraphs
from training.english.repetition import is_fresh
from training.english.sentences import plain_sentences
from training.english.sphinx import Order, frequencies
from training.english.word_list import References


@pytest.mark.parametrize(
    ("name", "contents", "expected"),
    [
        (
            "page.html",
            "<nav><p>Go to the index.</p></nav><h1>A heading here.</h1><pre>Not this text.</pre>"
            "<p>You can call <code>f(x)</code> as\noften as you like. It is safe.</p>",
            [f"You can call {OPAQUE} as often as you like.", "It is safe."],
        ),
        (
            "code.cc",
            "// Copyright 2020 Somebody. All of the rest of this header is not prose either.\n\n"
            "int x;\n  // We wait here, e.g. For a while,\n  // because the tide is still out.\n",
            ["We wait here, e.g. For a while, because the tide is still out."],
        ),
        (
            "framenet_v17/lu1.xml",
            "<text>`` I did n't see it , '' she said ( twice ) .</text>",
            ["I didn't see it, she said (twice)."],
        ),
        (
            "notes.txt",
            "A title\n\nNew in version 3 of the tool.\n\nSet a = b in it.\n\nThis one\nis prose.",
            ["This one is prose."],
        ),
    ],
)
def test_only_whole_sentences_of_prose_are_extracted(tmp_path, name, contents, expected):
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(contents, encoding="utf-8")
    assert [s for paragraph in paragraphs(path) for s in plain_sentences(paragraph)] == expected


def test_a_near_copy_is_dropped_and_a_shared_phrase_is_not():
    sentences = [
        "This option may be given more than once on the command line.",
        "That option may be given more than once on the command line.",
        "We sailed more than once on the old lake last summer.",
        "Too short.",
    ]
    assert is_fresh(sentences).tolist() == [True, False, True, True]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ask Jane Q. Roe about it.", "Ask _ about it."),
        ("We thank Mark Roe and Dr. Poe.", "We thank Mark _ and Dr. _."),
        ("Write to 12 Old Mill Road soon.", "Write to _ soon."),
        ("Mark the page in London in April.", "Mark the page in London in April."),
    ],
)
def test_people_and_addresses_are_left_out(text, expected):
    found = without_people(text, {"Jane", "Mark", "April"}, {"mark"})
    assert found == expected.replace("_", LEFT_OUT)


def test_words_need_a_dictionary_or_several_packages_and_chat_is_recased(tmp_path):
    def write(name, lines):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines))

    for package in range(5):
        write(f"in/guides/{package}.txt", [f"Use OpenKiln in London {package}."] * 4)
    write("in/manuals/one.txt", ["Use Frobnicator in shit."] * 100)
    write("in/chat/chat.txt", ["We dont use openkiln in london.", "Use emoji."])
    common = {"use", "in", "London", "shit", "unused"}
    forms = clean(
        tmp_path / "in", tmp_path, References(common, set(), {"emoji", "vlog"}, set(), set())
    )
    assert set(forms.values()) == {"use", "in", "London", "OpenKiln", "emoji"}
    assert (tmp_path / "chat.txt").read_text() == "We don't use OpenKiln in London.\nuse emoji.\n"


def test_estimated_frequencies_are_those_of_text_drawn_from_the_model():
    words = ["<s>", "</s>", "a", "b"]
    unigram = np.array([0, 0.3, 0.3, 0.4])
    bigrams = {(0, 2): 0.9, (2, 3): 0.7, (2, 2): 0.1}
    bigram_backoff = np.array([0.1 / 0.7, 1, 0.2 / 0.3, 1])
    trigram_backoff = [0.5 / 0.9, 1, 1]  # after `<s> a`, where `a` has 0.5
    orders = [
        Order(np.arange(4)[:, None], np.zeros(4, int), unigram, bigram_backoff),
        Order(*map(np.array, ([*bigrams], [2, 3, 2], [*bigrams.values()], trigram_backoff))),
        Order(*map(np.array, ([[0, 2, 2]], [2], [0.5], [1]))),
    ]

    def probability(history, word):
        lower = bigrams.get((history[-1], word), bigram_backoff[history[-1]] * unigram[word])
        if history[-2:] != (0, 2):
            return lower
        return 0.5 if word == 2 else trigram_backoff[0] * lower

    random, history, drawn = np.random.default_rng(0), (0,), []
    for _ in range(10_000):
        word = random.choice(4, p=[probability(history, word) for word in range(4)])
        drawn.append((*history, word))
        history = (0,) if word == 1 else (history[-1], word)

    for order, shares in zip(orders, frequencies(words, orders), strict=True):
        ends = [ngram[-order.words.shape[1] :] for ngram in drawn]
        sampled = [ends.count(tuple(ngram)) / len(drawn) for ngram in order.words]
        assert shares == pytest.approx(sampled, abs=0.012)


def test_an_ordinary_word_that_a_package_uses_as_its_name_is_left_out():
    text = "Start the Celery worker in London.\n" * 20 + "Chop the celery.\n"
    cleaned = without_own_names(text, {"celery": "celery", "london": "London"})
    assert cleaned == text.replace("Celery", LEFT_OUT)
