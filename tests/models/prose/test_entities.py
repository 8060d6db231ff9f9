import pytest

from forewrite_models.documents.document import Document
from forewrite_models.prose import prose_text, syntax_for_language
from forewrite_models.text.tokens import tokenise
from tests.models.prose.cursor import sentence_at

pytestmark = pytest.mark.parametrize("language", ["markdown", "html", "asciidoc"])


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("I don&#39;t, won&rsquo;t or can&#x27;t", "I don't, won't or can't"),
        ("a caf&eacute; r&eacute;sum&eacute;, &Eacute;cole", "a café résumé, École"),
        ("&ldquo;Tide&mdash;land.&rdquo; R&amp;D&nbsp;costs", "“Tide—land.” R&D costs"),
        ("the &lsquo;har&shy;bour&rsquo; cafe&#769;", "the ‘harbour’ café"),
        ("a &nothing; &#0; b", "a b"),
    ],
)
def test_entities_count_as_their_characters(language, written, plain):
    syntax = syntax_for_language(language)
    assert tokenise(" ".join(prose_text(written, syntax))) == tokenise(plain)
    assert Document(written, syntax).statistics()[0] == [tokenise(plain)]


def test_words_beside_an_entity_keep_their_columns(language):
    assert sentence_at(language, "I don&#39;t &ldquo;kno¦&rdquo;") == "I don't kno"
