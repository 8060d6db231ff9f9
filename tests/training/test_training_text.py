"""The steps that prepare the shipped models' text."""

import struct

import pytest

from forewrite_models.text.tokens import OPAQUE
from training.text.cleaning import foldable, translated, without_own_names
from training.text.people import LEFT_OUT, without_people, without_titled_names
from training.text.readers import paragraphs
from training.text.repetition import is_fresh
from training.text.sentences import plain_sentences
from training.vocabulary.references import References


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
    assert [
        s for paragraph in paragraphs(path) for s in plain_sentences(paragraph, "en")
    ] == expected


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


def test_a_name_after_a_title_is_left_out():
    found = without_titled_names("President Bush met the President of France and Mr. Cook.")
    assert found == f"President {LEFT_OUT} met the President of France and Mr. {LEFT_OUT}."


def test_an_ordinary_word_that_a_package_uses_as_its_name_is_left_out():
    text = "Start the Celery worker in London.\n" * 20 + "Chop the celery.\n"
    cleaned = without_own_names(text, {"celery": "celery", "london": "London"})
    assert cleaned == text.replace("Celery", LEFT_OUT)


@pytest.mark.parametrize(
    ("language", "paragraph", "expected"),
    [
        (
            "de",
            "Wir sind am 3. Oktober da, z. B. Montag. Über 1990. Ändert das etwas?",
            ["Wir sind am 3 Oktober da, z. B. Montag.", "Ändert das etwas?"],
        ),
        (
            "en",
            "We were then down to just 3. October came soon.",
            ["We were then down to just 3.", "October came soon."],
        ),
        ("es", "¿Vienes con nosotros? ¡Claro que sí!", ["¿Vienes con nosotros?", "¡Claro que sí!"]),
        ("ru", "Мы уже дома. Они ещё нет. без конца", ["Мы уже дома."]),
    ],
)
def test_sentences_end_as_each_language_ends_them(language, paragraph, expected):
    assert list(plain_sentences(paragraph, language)) == expected


def test_message_catalogues_give_their_translations_with_blanks_hidden(tmp_path):
    first, second = "Öffne %1$s jetzt.".encode(), b"Ein $1 Haus."
    plural = first + b"\0Mehrzahl"
    header = struct.pack("<7I", 0x950412DE, 0, 2, 0, 28, 0, 0)
    table = struct.pack("<4I", len(plural), 44, len(second), 44 + len(plural))
    (tmp_path / "de.mo").write_bytes(header + table + plural + second)
    index = struct.pack("<HIHIHI", 7, 30, 8, 30 + len(first), 0, 30 + len(first + second))
    (tmp_path / "de.pak").write_bytes(struct.pack("<IIHH", 5, 1, 2, 0) + index + first + second)
    for name in ("de.mo", "de.pak"):
        assert list(paragraphs(tmp_path / name)) == [
            f"Öffne {OPAQUE} jetzt.",
            f"Ein {OPAQUE} Haus.",
        ]


def test_untranslated_sentences_are_left_out_and_borrowed_words_are_not():
    references = References(
        frequencies={"die": 0.03, "ist": 0.01, "the": 1e-4, "is": 1e-4, "software": 1e-4},
        english_frequencies={"die": 1e-4, "the": 0.05, "is": 0.01, "software": 1e-4},
    )
    sentences = ["Die Software ist frei.", "The software is free.", "Die Zeile: the end is near."]
    assert translated(sentences, references) == ["Die Software ist frei."]


def test_turkish_capital_i_becomes_dotless_in_turkish_words_only():
    references = References(frequencies={"ışık": 1e-4, "ip": 1e-5}, common={"ışık", "ip"})
    assert foldable(["Işık ve IP."], references, "tr") == ["ışık ve IP."]
    assert foldable(["Işık ve IP."], references, "de") == ["Işık ve IP."]
