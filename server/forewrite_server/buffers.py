"""The editor's buffers: each one's document, kept in step with its edits, and what it may lend."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from lsprotocol import types

from forewrite_models.discovery.folder import why_skipped_by_name
from forewrite_models.discovery.privacy import Privacy
from forewrite_models.documents.document import Document, Position
from forewrite_models.documents.loan import Terms
from forewrite_models.errors import ForewriteError
from forewrite_models.file_stamp import stamp
from forewrite_models.prediction.predictor import Predictor
from forewrite_models.prose import syntax_for_language
from forewrite_server.lsp.positions import Columns, Cursor
from forewrite_server.lsp.uris import path_behind, path_of

MAX_CHARACTERS = 30_000_000


@dataclass(eq=False)
class Buffer:
    uri: str
    file: Path | None
    language: str
    document: Document
    columns: Columns
    characters: int
    terms: Terms  # the lines typed while learning was paused are held back
    fresh: bytearray  # by line: 1 if it has been typed in since another buffer was
    shared: bool = False


class Edit(NamedTuple):
    buffer: Buffer
    end: Position  # just after the new text


class Buffers:
    def __init__(self, predictor: Predictor) -> None:
        self.encoding = "utf-16"
        # The lines typed while learning was paused, which stay out of files that are read later.
        self.paused_lines: frozenset[str] = frozenset()
        self._predictor = predictor
        self._open: dict[str, Buffer] = {}
        self._rules: tuple[Sequence[Path], Sequence[str]] = ((), ())
        self._privacy = Privacy(*self._rules)
        self._is_paused = False

    def __iter__(self) -> Iterator[Buffer]:
        return iter(self._open.values())

    def get(self, uri: str) -> Buffer | None:
        return self._open.get(uri)

    def configure(self, folders: Sequence[Path], exclude: Sequence[str], is_paused: bool) -> None:
        if ((folders, exclude), is_paused) != (self._rules, self._is_paused):
            self._rules, self._is_paused = (folders, exclude), is_paused
            self._review_all()

    def follow_ignore_files(self) -> None:
        """Applies a change in what is ignored to what is already open."""
        if self._privacy.is_out_of_date():
            self._review_all()

    def open(self, uri: str, language: str, text: str) -> Buffer:
        buffer = self._open_as(uri, language, text)
        if self._is_paused and not (buffer.file and stamp(buffer.file)):
            buffer.terms.held_back[:] = [line != "" for line in buffer.document.lines]
        return buffer

    def close(self, uri: str) -> Buffer | None:
        if buffer := self._open.pop(uri, None):
            self.remember_paused_lines(buffer)
            self._predictor.close(buffer.document)
        return buffer

    def change(self, uri: str, change: types.TextDocumentContentChangeEvent) -> Edit | None:
        if not (buffer := self._open.get(uri)):
            return None
        if isinstance(change, types.TextDocumentContentChangeWholeDocument):
            return self._replace_whole(buffer, change.text)
        lines = buffer.document.lines
        first, last = sorted((change.range.start, change.range.end))
        end_line, end, _ = buffer.columns.locate(lines, last.line, last.character)
        line, start, _ = buffer.columns.locate(lines, first.line, first.character)
        removed = sum(map(len, lines[line:end_line])) + end_line - line + end - start
        buffer.characters += len(change.text) - removed
        self._check_size(uri, buffer.characters)

        span = slice(line, end_line + 1)
        old, lines_before = lines[span], len(lines)
        old_fresh, old_held = buffer.fresh[span], buffer.terms.held_back[span]
        buffer.document.replace((line, start), (end_line, end), change.text)
        new = lines[line : end_line + 1 + len(lines) - lines_before]
        # A line that came through whole keeps its marks. The rest may hold parts of any other.
        fresh, held = dict(zip(old, old_fresh, strict=True)), dict(zip(old, old_held, strict=True))
        gone = fresh.keys() - new
        hold = self._is_paused or any(held[text] for text in gone)
        buffer.fresh[span] = [fresh.get(text, 1) for text in new]
        buffer.terms.held_back[span] = [held.get(text, hold and text != "") for text in new]
        index = len(new[-1]) - (len(old[-1]) - end)
        return Edit(buffer, (line + len(new) - 1, index))

    def cursor(self, uri: str, position: types.Position) -> Cursor | None:
        if not (buffer := self._open.get(uri)):
            return None
        place = buffer.columns.locate(buffer.document.lines, position.line, position.character)
        return Cursor(buffer.document, buffer.columns, *place)

    def remember_paused_lines(self, buffer: Buffer) -> None:
        if 1 in buffer.terms.held_back:
            lines = compress(buffer.document.lines, buffer.terms.held_back)
            self.paused_lines |= {line.strip() for line in lines if any(map(str.isalpha, line))}

    def _open_as(self, uri: str, language: str, text: str) -> Buffer:
        self.close(uri)
        self._check_size(uri, len(text))
        document = Document(text, syntax_for_language(language, _name_in(uri)))
        terms, fresh = Terms(None, bytearray(len(document.lines))), bytearray(len(document.lines))
        if self.paused_lines:
            terms.held_back[:] = [line.strip() in self.paused_lines for line in document.lines]
        columns = Columns(self.encoding)
        buffer = Buffer(uri, path_of(uri), language, document, columns, len(text), terms, fresh)
        self._open[uri] = buffer
        self._judge(buffer)
        self._predictor.open(document, buffer.shared, terms)
        return buffer

    def _replace_whole(self, old: Buffer, text: str) -> Edit:
        fresh = dict(zip(old.document.lines, old.fresh, strict=True))
        held = set(compress(old.document.lines, old.terms.held_back))
        remembered = self.paused_lines
        buffer = self._open_as(old.uri, old.language, text)
        self.paused_lines = remembered  # or each beginning of a line would be, key by key
        lines = buffer.document.lines
        hold = self._is_paused or bool(held.difference(lines))
        for number, line in enumerate(lines):
            if line not in fresh:
                buffer.terms.held_back[number] |= hold
                buffer.document.focus = number
            buffer.fresh[number] = fresh.get(line, 1)
        focus = buffer.document.focus
        return Edit(buffer, (focus, len(lines[focus])))

    def _review_all(self) -> None:
        self._privacy = Privacy(*self._rules)
        for buffer in self:
            before = buffer.shared, buffer.terms.circle
            self._judge(buffer)
            if before != (buffer.shared, buffer.terms.circle):
                self._predictor.close(buffer.document)
                self._predictor.open(buffer.document, buffer.shared, buffer.terms)

    def _judge(self, buffer: Buffer) -> None:
        if file := buffer.file or path_behind(buffer.uri):
            reason = self._privacy.why_private(file)
            buffer.terms.circle = self._privacy.other_repository(file)
        else:
            reason = why_skipped_by_name(PurePosixPath(_name_in(buffer.uri)))
        buffer.shared = not (reason or self._is_paused)

    def _check_size(self, uri: str, characters: int) -> None:
        if characters > MAX_CHARACTERS:
            self.close(uri)
            raise ForewriteError(
                f"No suggestions in {path_of(uri) or uri}: it has over {MAX_CHARACTERS:,} "
                "characters. Shorten it and open it again."
            )


def _name_in(uri: str) -> str:
    return unquote(uri.partition("?")[0].partition(":")[2])
