import random

import pytest

from forewrite_models.documents.document import Document
from forewrite_models.prose import syntax_for_language

PIECES = [
    *["the ", "Harbour", " tide. ", "isn’t", "🌊", "\u2028", "\x0c", "\ud83c", "$", "- ", "    "],
    *["\n", "\n\n", "\r\n", "`", "\n```\n", "---\n", "# ", '"""', "\\begin{equation}", "::\n"],
]


def offset(lines, position):
    line, index = position
    return sum(len(text) + 1 for text in lines[:line]) + index


@pytest.mark.parametrize(
    "language", ["plaintext", "markdown", "restructuredtext", "latex", "python"]
)
@pytest.mark.parametrize("seed", range(4))
def test_after_random_edits_it_equals_a_fresh_open(language, seed):
    chance = random.Random(seed)
    text = "".join(chance.choices(PIECES, k=80))
    document = Document(text, syntax_for_language(language))
    text = text.replace("\r\n", "\n")
    for _ in range(150):
        lines = text.split("\n")
        first = chance.randrange(len(lines))
        last = min(len(lines) - 1, first + chance.choice([0, 0, 0, 1, 3]))
        start, end = sorted((line, chance.randint(0, len(lines[line]))) for line in (first, last))
        new = "".join(chance.choices(PIECES, k=chance.randint(0, 6)))
        document.replace(start, end, new)
        text = text[: offset(lines, start)] + new.replace("\r\n", "\n") + text[offset(lines, end) :]
        if chance.random() < 0.3:
            document.catch_up()
        if chance.random() < 0.3:
            document.tokens_around(first, 30, 30)
    assert document.lines == text.split("\n")
    assert document.statistics() == Document(text, syntax_for_language(language)).statistics()


def test_a_guess_at_the_markup_far_down_is_mended_in_idle_time():
    document = Document("```\n" + "let code be\n" * 9000, syntax_for_language("markdown"))
    document.tokens_around(8990, 100, 100)
    assert document.prose_of(8990, "word") == "word"
    while document.catch_up():
        pass
    assert not document.prose_of(8990, "word").strip(" \ufdd0")
    assert set(document.statistics()[1]) == {"<s>"}


def test_an_edit_reads_only_the_lines_that_it_changes():
    class Counting:
        start, scanned = None, 0

        def scan(self, line, state):
            self.scanned += 1
            return line, state

    document = Document("the tide turns\n" * 500, Counting())
    document.statistics()
    document.replace((250, 3), (250, 3), " high\nspring")
    assert document.statistics()[1]["spring"] == 1
    assert document.syntax.scanned == 501 + 2


def test_positions_past_the_end_are_the_end():
    document = Document("ab\ncd", syntax_for_language("plaintext"))
    document.replace((0, 99), (0, 99), "!")
    document.replace((9, 0), (9, 5), "?")
    assert document.lines == ["ab!", "cd?"]
