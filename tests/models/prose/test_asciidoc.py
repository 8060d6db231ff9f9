import pytest

from tests.models.prose.cursor import sentence_at

SILENT = [
    "[source,python]\n----\n\nimport coll¦\n----",
    "-----\n----\nthe harb¦",
    "....\nthe harb¦",
    "////\n\nthe harb¦",
    "[source]\n.Title\none\nthe harb¦",
    "[stem]\n--\n\nthe harb¦",
    "text\n\n  one\nthe harb¦",
    "// the harb¦",
    "[stem]\n++++\nx + harb¦",
    "++++\n<p cla¦",
    "= Guide\n:desc¦",
    "= Guide\nAda Lov¦",
    ":name: one \\\nthe harb¦",
    "[sour¦",
    "[[harb¦]]",
    "image::harb¦",
    "include::a.adoc[the harb¦]",
    "run `the harb¦",
    "run +the harb¦+",
    "see <<harb¦",
    "see xref:harb¦",
    "so stem:[x + harb¦",
    "see {harb¦",
    "text(((the harb¦",
]
PROSE = [
    ("NOTE: Save as soon as poss¦", "Save as soon as poss"),
    ("= Guide\n:a: b\n\nthe *quick* _red_ [.big]#old# bro¦", "the quick red old bro"),
    ("== Title\nthe harb¦", "the harb"),
    ("Title\n-----\nthe harb¦", "the harb"),
    (".The harb¦", "The harb"),
    ("[NOTE]\n====\nthe harb¦", "the harb"),
    ("----\n`\n----\nthe harb¦", "the harb"),
    ('the "`quick`" `a` C++ {b} bro¦', "the quick <code> C <code> bro"),
    (
        "see https://a.b[the docs^], xref:a.adoc#b[this] and <<c,that>> ¦",
        "see the docs , this and that",
    ),
    ("see <<a>>, kbd:[F1] and link:b[] ¦", "see <code> , <code> and <code>"),
    ("onefootnote:[The harb¦", "The harb"),
    ("* one\n** wrapped over\n   two li¦", "wrapped over two li"),
    ("* one\n+\nthe harb¦", "the harb"),
    ("++++\n<p>The <em>old</em>\nharb¦", "The old harb"),
    ("<1> The harb¦", "The harb"),
    ("term:: the harb¦", "the harb"),
    ("term::\n  the harb¦", "the harb"),
    ("|===\n|one 2+|the harb¦", "the harb"),
    ("wrapped over\n// a\ntwo li¦", "two li"),
]


@pytest.mark.parametrize("text", SILENT)
def test_is_silent_outside_prose(text):
    assert sentence_at("asciidoc", text) is None


@pytest.mark.parametrize(("text", "sentence"), PROSE)
def test_sees_the_sentence_so_far(text, sentence):
    assert sentence_at("asciidoc", text) == sentence
