"""Finds the prose that may be learned in a file or a document."""

from collections.abc import Container
from pathlib import Path

from forewrite_models.discovery.secret_passages import hide_lines, without_secrets
from forewrite_models.prose import Syntax, prose_text
from forewrite_models.reading import ReadOptions, Unreadable, read_whole
from forewrite_models.text.tokens import BREAK, tokenise

MAX_FILE_CHARACTERS = 32_000_000


def file_prose(
    path: Path,
    options: ReadOptions,
    held_back: Container[str] = (),
    passed_over: list[Unreadable] | None = None,
) -> tuple[str, int]:
    """As `text_prose`. It raises Unreadable, and `passed_over` gains a mailbox's bad messages."""
    excerpts = read_whole(path, options, MAX_FILE_CHARACTERS, passed_over)
    parts = [text_prose(excerpt.text, excerpt.syntax, held_back) for excerpt in excerpts]
    return "".join(prose for prose, _ in parts), sum(secrets for _, secrets in parts)


def text_prose(text: str, syntax: Syntax, held_back: Container[str] = ()) -> tuple[str, int]:
    """The prose, with BREAK after each paragraph, and how many secrets were left out of it.

    `held_back` are more lines to leave out, without the white space around them.
    """
    text, secrets = without_secrets(text)
    if held_back:
        lines = text.split("\n")
        text = "\n".join(hide_lines(lines, [line.strip() in held_back for line in lines]))
    return "".join([f"{paragraph} {BREAK} " for paragraph in prose_text(text, syntax)]), secrets


def prose_tokens(prose: str) -> str:
    """With spaces between them, as texts are stored and compared."""
    return " ".join(tokenise(prose))
