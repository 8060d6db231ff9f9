import pytest

from tests.models.prose.cursor import sentence_at

SILENT = [
    "#let total = 3\n#set page(wid¦",
    "#let f(x) = {\n\n  the harb¦",
    "#show heading: it => harb¦",
    "#figure(\n  [a],\n  capt¦",
    '#image("a ) the harb¦',
    "see #harb¦",
    "see #data.harb¦",
    "#if a [b] else if harb¦",
    "#for x in harb¦",
    "The area is $ pi r^2 + inte¦ $",
    'so $ "a $ b" + harb¦',
    "$\n  x\n\n  - harb¦",
    "```python\n\nimport coll¦\n```",
    "````\n```\nthe harb¦",
    "run `the harb¦",
    "= Results <resu¦>",
    "see @fig:main-resu¦",
    "text // the harb¦",
    "/* a /* b */\n\nthe harb¦",
    "desk\\@exam¦",
]
PROSE = [
    ("= Method\nIt is *bold* and _the_ ha¦", "It is bold and the ha"),
    ('#figure(image("a.png"), caption: [A map, for examp¦])', "A map , for examp"),
    ('the #emph[quick] #text(fill: red)[red] #link("a")[bro¦', "the quick red bro"),
    ("the #unheard-of[quick] bro¦", "the quick bro"),
    ("see #name, #f(1).g and @a. The ¦", "The"),
    ("see #name, $n$th `x` @a and ¦", "see <code> , <code> <code> <code> and"),
    ("#let a = 1\nthe harb¦", "the harb"),
    ("#let a = 1; the harb¦", "the harb"),
    ("#if a { b } else [c] the harb¦", "the harb"),
    ("#table([one], [the harb¦", "the harb"),
    ("#box[#set text(red); a [b] harb¦", "a b harb"),
    ("#theorem[\n  One.\n\n  The harb¦", "The harb"),
    ("one#footnote[The harb¦", "The harb"),
    ("one#footnote[See it.] and ¦", "<code> and"),
    ("one\n+ two\n- the harb¦", "the harb"),
    ("see https://a.b/c and \\$ \\# ¦", "see <url> and"),
    ("a /* b */ harb¦", "a harb"),
    ("```\n#a(\n```\nthe harb¦", "the harb"),
    ("#stray(\n\n= Title\nthe harb¦", "the harb"),
]


@pytest.mark.parametrize("text", SILENT)
def test_is_silent_outside_prose(text):
    assert sentence_at("typst", text) is None


@pytest.mark.parametrize(("text", "sentence"), PROSE)
def test_sees_the_sentence_so_far(text, sentence):
    assert sentence_at("typst", text) == sentence
