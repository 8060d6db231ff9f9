"""Turns a file or a document into the tokens that may be learned, with spaces between them."""

from collections.abc import Container
from pathlib import Path

from forewrite_models.discovery.secret_passages import hide_lines, without_secrets
from forewrite_models.prose import Syntax, prose_text
from forewrite_models.reading import ReadOptions, Unreadable, read_whole
from forewrite_models.text.tokens import BOUNDARY, tokenise

MAX_FILE_CHARACTERS = 32_000_000


def file_tokens(
    path: Path,
    options: ReadOptions,
    held_back: Container[str] = (),
    passed_over: list[Unreadable] | None = None,
) -> tuple[str, int]:
    """As `text_tokens`. It raises Unreadable, and `passed_over` gains a mailbox's bad messages."""
    excerpts = read_whole(path, options, MAX_FILE_CHARACTERS, passed_over)
    parts = [text_tokens(excerpt.text, excerpt.syntax, held_back) for excerpt in excerpts]
    return " ".join(filter(None, (tokens for tokens, _ in parts))), sum(n for _, n in parts)


def text_tokens(text: str, syntax: Syntax, held_back: Container[str] = ()) -> tuple[str, int]:
    """The prose, with BOUNDARY after each paragraph, and how many secrets were left out of it.

    `held_back` are more lines to leave out, without the white space around them.
    """
    text, secrets = without_secrets(text)
    if held_back:
        lines = text.split("\n")
        text = "\n".join(hide_lines(lines, [line.strip() in held_back for line in lines]))
    paragraphs = (
        " ".join([*tokenise(paragraph), BOUNDARY]) for paragraph in prose_text(text, syntax)
    )
    return " ".join(paragraphs), secrets
