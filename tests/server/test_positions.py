import random
import re

import pytest
from lsprotocol import types

from forewrite_models.documents.document import Document
from forewrite_models.errors import ForewriteError
from forewrite_models.prediction.predictor import Options, Predictor
from forewrite_models.prose import syntax_for_language
from forewrite_server import buffers
from forewrite_server.lsp.positions import Columns
from tests.server.editor import CODECS

PIECES = ["the ", "harbour", " ", ". ", "é", "🌊", "гавань ", "\u2028", "\f", "\ud83c", "`", "\n"]
PIECES += ["\r\n", "\n\n", "\n```\n", "e\u0301", "中"]


def open_documents(encoding):
    opened = buffers.Buffers(Predictor([], Options()))
    opened.encoding = encoding
    return opened


def position(before, encoding):
    lines = re.split(r"\r\n|\n", before)
    codec, size = CODECS[encoding]
    return types.Position(len(lines) - 1, len(lines[-1].encode(codec, "surrogatepass")) // size)


def analysed(document):
    while document.catch_up():
        pass
    return document.lines, document.statistics()


@pytest.mark.parametrize("encoding", CODECS)
def test_random_edits_end_as_a_fresh_open_would(encoding):
    chance = random.Random(encoding)
    opened, pieces = open_documents(encoding), []
    opened.open("untitled:a", "markdown", "")
    for _ in range(600):
        start = chance.randint(0, len(pieces))
        end = min(len(pieces), start + chance.choice([0, 0, 1, 2, 6]))
        new = chance.choices(PIECES, k=chance.randint(0, 5))
        span = types.Range(*(position("".join(pieces[:at]), encoding) for at in (start, end)))
        opened.change("untitled:a", types.TextDocumentContentChangePartial(span, "".join(new)))
        pieces[start:end] = new

        before = "".join(pieces[: chance.randint(0, len(pieces))])
        cursor = opened.cursor("untitled:a", position(before, encoding))
        assert cursor.offset == len(before.rpartition("\n")[2])
    fresh = Document("".join(pieces), syntax_for_language("markdown"))
    assert analysed(opened.get("untitled:a").document) == analysed(fresh)


@pytest.mark.parametrize(
    ("encoding", "wanted", "found"),
    [
        ("utf-16", (0, 2), (0, 1, 1)),
        ("utf-8", (0, 4), (0, 1, 1)),
        ("utf-16", (0, 99), (0, 3, 4)),
        ("utf-8", (1, 99), (1, 1, 2)),
        ("utf-8", (7, 0), (1, 1, 2)),
    ],
)
def test_a_position_that_is_no_place_moves_back_to_one(encoding, wanted, found):
    assert Columns(encoding).locate(["a🌊b", "é"], *wanted) == found


def test_a_key_on_a_long_line_measures_only_its_surroundings():
    class Counting(Columns):
        measured = 0

        def width(self, text):
            self.measured += len(text)
            return super().width(text)

    columns, lines = Counting("utf-8"), ["é" * 100_000]
    columns.locate(lines, 0, 150_000)
    columns.measured = 0
    assert columns.locate(lines, 0, 150_002) == (0, 75_001, 150_002)
    assert columns.locate(lines, 0, 149_996) == (0, 74_998, 149_996)
    assert columns.measured < 20


def test_a_document_that_outgrows_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(buffers, "MAX_CHARACTERS", 10)
    opened = open_documents("utf-16")
    opened.open("untitled:a", "plaintext", "0123456789")
    span = types.Range(types.Position(0, 0), types.Position(0, 2))
    opened.change("untitled:a", types.TextDocumentContentChangePartial(span, "ab"))
    with pytest.raises(ForewriteError, match="over 10 characters"):
        opened.change("untitled:a", types.TextDocumentContentChangePartial(span, "abc"))
    assert opened.get("untitled:a") is None


@pytest.mark.parametrize("encoding", CODECS)
async def test_ranges_are_in_the_negotiated_encoding(start, encoding):
    editor = await start(encoding=encoding)
    assert editor.capabilities["positionEncoding"] == encoding
    assert await editor.accept("🌊🌊 é the harb¦ 🌊") == "🌊🌊 é the harbour 🌊"
    assert await editor.accept("Гавань. Гавань. 🌊 Гав¦") == "Гавань. Гавань. 🌊 Гавань"
