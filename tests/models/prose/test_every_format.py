"""Addresses and word boundaries hold whatever the markup around them."""

import pytest

from tests.models.prose.cursor import sentence_at

pytestmark = pytest.mark.parametrize(
    ("language", "opening"),
    [(name, "") for name in ("plaintext", "markdown", "rst", "latex", "gitcommit", "mail", "html")]
    + [(name, "") for name in ("typst", "org", "asciidoc")]
    + [("python", "# "), ("rust", "/// ")],
)

ADDRESSES = """desk@example.ne¦ desk@¦ first.la¦ ada+cr¦ https://example.org/do¦ https://¦
    https://example.org/a?b=c,do¦ https://example.org/_a_/(do¦ www.exa¦ example.co¦ <https://a.b/do¦
    src/ma¦ src/¦ src/my-fi¦ src/_ma¦ ./ma¦ ../src/ma¦ /usr/lo¦ ~/.con¦ C:\\Us¦ notes.tx¦
    snake_ca¦ std::ve¦ @ad¦ --verb¦""".split()  # noqa: SIM905


def test_addresses_and_names_are_not_words(language, opening):
    spoken = [text for text in ADDRESSES if sentence_at(language, f"{opening}see {text}")]
    assert spoken == []


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("tide—lan¦", "tide -- lan"),
        ("well-kno¦", "well - kno"),
        ("the “harb¦", "the harb"),
        ("the **harb¦**", "the harb"),
        ("see e.g. ¦", "see e.g."),
        ("ask Dr. ¦", "ask Dr"),
        ("about 3.5 ¦", "about <num>"),
        ("see https://a.b/c_d and ¦", "see <url> and"),
        ("🌊🌊 the\u2028har¦", "the har"),
        ("It rained. The ¦", "The"),
    ],
)
def test_boundaries(language, opening, text, sentence):
    assert sentence_at(language, opening + text) == sentence
