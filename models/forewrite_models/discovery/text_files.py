"""Reads the prose of one file or document as tokens, or says why it must not be learned from."""

from collections.abc import Container
from pathlib import Path

from forewrite_models.discovery.secret_passages import without_secrets
from forewrite_models.errors import ForewriteError
from forewrite_models.prose import Syntax, prose_text, syntax_for_path
from forewrite_models.text.tokens import BOUNDARY, tokenise

MAX_FILE_BYTES = 32_000_000


class Skipped(ForewriteError):
    """Its message is the reason, as in "skipped notes.txt: ..."."""


def file_tokens(path: Path, encoding: str = "utf-8", held_back: Container[str] = ()) -> list[str]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Skipped(f"it is over {MAX_FILE_BYTES // 10**6} MB")
        text = path.read_text(encoding)
    except OSError as error:
        raise Skipped(error.strerror or "it cannot be read") from error
    except UnicodeError as error:
        raise Skipped(f"it is not {encoding} text (`forewrite learn` has --encoding)") from error
    return text_tokens(text, syntax_for_path(path.name), held_back)


def text_tokens(text: str, syntax: Syntax, held_back: Container[str] = ()) -> list[str]:
    """The tokens of the prose, with BOUNDARY after each paragraph, less secrets and some lines."""
    if "\0" in text:
        raise Skipped("it is binary, or UTF-16 (`forewrite learn` has --encoding)")
    text, _ = without_secrets(text)
    if held_back:
        text = "\n".join("" if line.strip() in held_back else line for line in text.split("\n"))
    tokens = []
    for paragraph in prose_text(text, syntax):
        tokens += tokenise(paragraph)
        tokens.append(BOUNDARY)
    return tokens
