"""Reads the prose of one file or document as tokens, or says why it must not be learned from."""

from pathlib import Path

from forewrite_models.discovery.credentials import holds_credentials
from forewrite_models.discovery.folder import CREDENTIALS
from forewrite_models.errors import ForewriteError
from forewrite_models.prose import Syntax, prose_text, syntax_for_path
from forewrite_models.text.tokens import BOUNDARY, tokenise

MAX_FILE_BYTES = 32_000_000


class Skipped(ForewriteError):
    """Its message is the reason, as in "skipped notes.txt: ..."."""


def file_tokens(path: Path, encoding: str = "utf-8") -> list[str]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Skipped(f"it is over {MAX_FILE_BYTES // 10**6} MB")
        text = path.read_text(encoding)
    except OSError as error:
        raise Skipped(error.strerror or "it cannot be read") from error
    except UnicodeError as error:
        raise Skipped(f"it is not {encoding} text (`forewrite learn` has --encoding)") from error
    return text_tokens(text, syntax_for_path(path.name))


def text_tokens(text: str, syntax: Syntax) -> list[str]:
    """The tokens of the prose, with BOUNDARY after each paragraph."""
    if "\0" in text:
        raise Skipped("it is binary, or UTF-16 (`forewrite learn` has --encoding)")
    # An example in a code block is no reason to pass over a guide, as code is never read.
    if holds_credentials(text) and holds_credentials(_prose_lines(text, syntax)):
        raise Skipped(CREDENTIALS)
    tokens = []
    for paragraph in prose_text(text, syntax):
        tokens += tokenise(paragraph)
        tokens.append(BOUNDARY)
    return tokens


def _prose_lines(text: str, syntax: Syntax) -> str:
    state, lines = syntax.start, []
    for line in text.splitlines():
        prose, state = syntax.scan(line, state)
        lines.append(prose.rstrip())
    return "\n".join(lines)
