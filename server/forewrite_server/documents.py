"""The documents that the editor has open, kept in step with its edits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import to_fs_path

from forewrite_models.discovery.credentials import MAX_LINE, holds_credentials
from forewrite_models.documents.document import Document
from forewrite_models.errors import ForewriteError
from forewrite_models.prediction.predictor import Predictor
from forewrite_models.prose import syntax_for_language
from forewrite_server.lsp.positions import Columns

MAX_CHARACTERS = 30_000_000


def path_of(uri: str) -> Path | None:
    """None for a buffer with no file, which Neovim calls `file://`."""
    try:
        path = to_fs_path(uri)
    except ValueError:
        return None
    return Path(path) if path and "\0" not in path else None


@dataclass
class OpenDocument:
    uri: str
    language: str
    text: Document
    columns: Columns
    characters: int
    holds_credentials: bool
    shared: bool


class Cursor(NamedTuple):
    document: OpenDocument
    line: int
    offset: int  # in code points
    column: int  # in the editor's units

    def column_of(self, earlier_offset: int) -> int:
        between = self.document.text.lines[self.line][earlier_offset : self.offset]
        return self.column - self.document.columns.width(between)


class Documents:
    def __init__(self, predictor: Predictor, may_share: Callable[[str], bool]) -> None:
        """`may_share(uri)` says whether a document may feed suggestions in others."""
        self.encoding = "utf-16"
        self._predictor = predictor
        self._may_share = may_share
        self._open: dict[str, OpenDocument] = {}

    def __iter__(self) -> Iterator[OpenDocument]:
        return iter(self._open.values())

    def get(self, uri: str) -> OpenDocument | None:
        return self._open.get(uri)

    def open(self, uri: str, language: str, text: str) -> None:
        self.close(uri)
        self._check_size(uri, len(text))
        document = Document(text, syntax_for_language(language))
        is_secret = holds_credentials(text)
        shared = not is_secret and self._may_share(uri)
        self._predictor.open(document, shared=shared)
        columns = Columns(self.encoding)
        self._open[uri] = OpenDocument(
            uri, language, document, columns, len(text), is_secret, shared
        )

    def close(self, uri: str) -> None:
        if document := self._open.pop(uri, None):
            self._predictor.close(document.text)

    def change(self, uri: str, change: types.TextDocumentContentChangeEvent) -> None:
        if not (document := self._open.get(uri)):
            return
        if isinstance(change, types.TextDocumentContentChangeWholeDocument):
            self.open(uri, document.language, change.text)
            return
        lines = document.text.lines
        first, last = sorted((change.range.start, change.range.end))
        end_line, end, _ = document.columns.locate(lines, last.line, last.character)
        line, start, _ = document.columns.locate(lines, first.line, first.character)
        removed = sum(map(len, lines[line:end_line])) + end_line - line + end - start
        document.characters += len(change.text) - removed
        self._check_size(uri, document.characters)
        document.text.replace((line, start), (end_line, end), change.text)
        if not document.holds_credentials:
            touched = document.text.lines[line : line + change.text.count("\n") + 1]
            if holds_credentials("\n".join(text for text in touched if len(text) < MAX_LINE)):
                document.holds_credentials = True
                self.review_sharing()

    def cursor(self, uri: str, position: types.Position) -> Cursor | None:
        if not (document := self._open.get(uri)):
            return None
        place = document.columns.locate(document.text.lines, position.line, position.character)
        return Cursor(document, *place)

    def review_sharing(self) -> None:
        """Applies a change in the settings, or in what is ignored, to what is already open."""
        for document in self:
            shared = not document.holds_credentials and self._may_share(document.uri)
            if shared != document.shared:
                document.shared = shared
                self._predictor.close(document.text)
                self._predictor.open(document.text, shared=shared)

    def _check_size(self, uri: str, characters: int) -> None:
        if characters > MAX_CHARACTERS:
            self.close(uri)
            raise ForewriteError(
                f"No suggestions in {path_of(uri) or uri}: it has over {MAX_CHARACTERS:,} "
                "characters. Shorten it and open it again."
            )
