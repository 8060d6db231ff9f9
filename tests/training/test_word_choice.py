"""Which words a shipped model gets, and their case."""

from dataclasses import replace

import pytest

from training.recipes import read_recipe
from training.text.cleaning import clean
from training.text.extraction import Extract
from training.vocabulary.references import References


def chosen(language, extracts, added=(), **references):
    recipe = replace(read_recipe(language), added=frozenset(added))
    texts, words = clean([Extract(*each) for each in extracts], References(**references), recipe)
    return texts, {word.form: word for word in words.values()}


def test_words_need_a_dictionary_or_several_packages_and_chat_is_recased():
    extracts = [("guides", [f"Use OpenKiln in London {package}."] * 4) for package in range(5)]
    extracts += [
        ("manuals", ["Use Frobnicator in shit."] * 100),
        ("chat", ["We dont use openkiln in london."]),
    ]
    texts, words = chosen(
        "en",
        extracts,
        added={"emoji"},
        common={"use", "in", "London", "shit", "unused"},
        frequencies={"openkiln": 1e-7},
    )
    assert set(words) == {"use", "in", "London", "OpenKiln", "emoji"}
    assert texts["chat"] == ["We don't use OpenKiln in London."]


def test_the_frequency_list_adds_words_but_no_slips_foreign_words_or_profanity():
    listed = ["también", "tambien", "hazer", "the", "madrid", "mierda", "sol"]
    _, words = chosen(
        "es",
        [("written", ["Hola"])],
        frequencies=dict.fromkeys(listed, 2e-5) | {"también": 1e-3},
        english_frequencies={"the": 0.05},
        common={"hola", "también", "tambien", "the", "Madrid", "mierda", "sol"},
    )
    assert set(words) == {"hola", "también", "Madrid", "sol"}


def test_case_and_sharp_s_come_back_from_the_dictionary_and_the_text():
    _, words = chosen(
        "de",
        [("written", ["Das Essen ist gut"] * 9)],
        frequencies={"strasse": 1e-4, "essen": 1e-4, "laufen": 1e-4},
        common={"Straße", "Essen", "essen", "Laufen", "laufen"},
    )
    assert set(words) == {"Straße", "Essen", "laufen"}
    assert words["Straße"].frequency == pytest.approx(1e-4)


def test_a_name_keeps_its_capital_before_an_ending():
    _, words = chosen(
        "tr",
        [("written", ["Merhaba"])],
        frequencies={"izmir": 1e-4, "izmir'de": 1e-5, "izmr'de": 1e-5},
        common={"İzmir", "merhaba"},
    )
    assert set(words) == {"İzmir", "İzmir'de", "merhaba"}
