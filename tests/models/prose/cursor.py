"""Reads a text with a cursor mark as the predictor does."""

from forewrite_models.prose import syntax_for_language
from forewrite_models.text.tokens import BOUNDARY, is_word, tokenise


def masked_lines(language, text):
    syntax = syntax_for_language(language)
    state = syntax.start
    for line in text.split("\n"):
        prose, state = syntax.scan(line, state)
        yield prose


def sentence_at(language, text):
    """The sentence's tokens up to `¦`, or None if a letter typed there would be in no word."""
    before = text[: text.index("¦")].split("\n")
    *earlier, line = list(masked_lines(language, text.replace("¦", "x")))[: len(before)]
    column = len(before[-1])
    if line[column] != "x":
        return None
    context = [prose.strip() or "." for prose in earlier]
    tokens = tokenise(" ".join([*context, line[: column + 1]]))
    if not is_word(tokens[-1]):
        return None
    return " ".join(tokens).rpartition(BOUNDARY)[2][:-1].strip()
