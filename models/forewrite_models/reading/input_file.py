"""What every reader is given and gives back: an open file, unpacked within limits, and excerpts."""

import bz2
import codecs
import gzip
import io
import lzma
import math
import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

from forewrite_models.errors import ForewriteError
from forewrite_models.prose import Syntax, syntax_for_path

MAX_LINE_LENGTH = 4_000_000
MAX_MARKED_UP_LENGTH = 16_000_000
MAX_PACKAGE_BYTES = 256 << 20  # of what has to be held whole, pictures and attachments included
# Text packs 3 to 10 times. A small archive may pack any number of times.
MAX_EXPANSION = 200
FREE_EXPANSION = 256 << 20
HEAD_BYTES = 4096

DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
_READ_SIZE = 1 << 18
_CONTROL = bytes([*range(0x09), *range(0x0E, 0x1B), *range(0x1C, 0x20)])
_ENCODING_ADVICE = "name its encoding with --encoding, such as cp1252 or utf-16"


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = "utf-8"  # unless the format names its own
    column: str | None = None  # of a table: its name, or its number from 1 if there is no header
    wrapped: bool = False


class Excerpt(NamedTuple):
    """Text that can be scanned alone."""

    text: str
    markup: str = ""  # a file name that tells it; none for plain text

    @property
    def syntax(self) -> Syntax:
        return syntax_for_path(self.markup)


class Unreadable(ForewriteError):
    def __init__(self, label: str, reason: str) -> None:
        super().__init__(label, reason)
        self.label, self.reason = label, reason

    def __str__(self) -> str:
        return f"{self.label}: {self.reason}"


@dataclass
class Allowance:
    """How many more bytes one file on disk may unpack to."""

    left: float = math.inf


@dataclass
class InputFile:
    """It can be read once, from the start, so it may be a pipe."""

    label: str  # for messages
    name: str  # a path, without the compression suffix, so that it tells the format
    stream: IO[bytes]
    allowance: Allowance = field(default_factory=Allowance)
    passed_over: list[Unreadable] = field(default_factory=list)  # parts, while the rest is read
    read_at_hand: bool = False  # of a pipe, take what has come and do not wait for more

    def unreadable(self, reason: str) -> Unreadable:
        return Unreadable(self.label, reason)

    @cached_property
    def head(self) -> bytes:
        return self._read(HEAD_BYTES)

    def chunks(self) -> Iterator[bytes]:
        data = self.head + (b"" if self.read_at_hand else self._read(_READ_SIZE))
        while data:
            yield data
            data = self._read(_READ_SIZE)

    def whole(self) -> bytes:
        data = bytearray()
        for chunk in self.chunks():
            data += chunk
            if len(data) > MAX_PACKAGE_BYTES:
                raise self.unreadable(f"it is over the limit of {MAX_PACKAGE_BYTES >> 20} MiB")
        return bytes(data)

    def seekable(self) -> IO[bytes]:
        """For a format that is not read in order. Only a plain file need not be held whole."""
        if type(self.stream) is not io.BufferedReader or not self.stream.seekable():
            return io.BytesIO(self.whole())
        self.stream.seek(0)
        return self.stream

    def text(self, encoding: str) -> Iterator[str]:
        """In pieces, without a byte-order mark and with every line break as `\\n`."""
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), True)
        offset, line = 0, 1
        chunks = self.chunks()
        while True:
            data = next(chunks, b"")
            try:
                piece = decoder.decode(data, final=not data)
            except UnicodeError as error:
                self._refuse_binary(self.head.decode("ascii", "replace"))
                raise self._undecodable(error, encoding, offset + len(data), line) from error
            if not offset:
                piece = piece.removeprefix("\ufeff")
                self._refuse_binary(piece[:HEAD_BYTES])
            yield piece
            if not data:
                return
            offset += len(data)
            line += piece.count("\n")

    def whole_text(self, encoding: str, limit: int = MAX_MARKED_UP_LENGTH) -> str:
        pieces, length = [], 0
        for piece in self.text(encoding):
            pieces.append(piece)
            if (length := length + len(piece)) > limit:
                raise self.unreadable(
                    f"it is longer than the limit for its format, {limit:,} characters; split it"
                )
        return "".join(pieces)

    def lines(self, encoding: str, limit: int = MAX_LINE_LENGTH) -> Iterator[str]:
        """Without their line breaks."""
        return chain.from_iterable(self.line_groups(encoding, limit))

    def line_groups(self, encoding: str, limit: int = MAX_LINE_LENGTH) -> Iterator[list[str]]:
        """The lines that each read completes."""
        unfinished, number = "", 1
        for piece in self.text(encoding):
            lines = (unfinished + piece).split("\n")
            if max(map(len, lines)) > limit:
                number += next(at for at, line in enumerate(lines) if len(line) > limit)
                raise self.too_long(f"line {number}", limit)
            unfinished = lines.pop()
            number += len(lines)
            yield lines
        if unfinished:
            yield [unfinished]

    def too_long(self, part: str, limit: int = MAX_LINE_LENGTH) -> Unreadable:
        return self.unreadable(f"{part} is longer than the limit of {limit:,} characters")

    @contextmanager
    def as_zip(self) -> Iterator[zipfile.ZipFile]:
        try:
            with zipfile.ZipFile(self.seekable()) as archive:
                yield archive
        except (*DAMAGE, RuntimeError) as error:  # RuntimeError: a password, or a method
            raise self.unreadable(f"it cannot be read ({error})") from error

    @contextmanager
    def member(self, name: str, stream: IO[bytes]) -> Iterator["InputFile"]:
        """A file inside this one."""
        with stream, _unpacked(f"{self.label}/{name}", name, stream, self.allowance) as member:
            yield member

    def _read(self, size: int) -> bytes:
        try:
            read = getattr(self.stream, "read1" if self.read_at_hand else "read")
            data: bytes = read(size)
        except DAMAGE as error:
            raise self.unreadable(f"it cannot be read ({error})") from error
        self.allowance.left -= len(data)
        self.check_allowance()
        return data

    def check_allowance(self) -> None:
        if self.allowance.left < 0:
            raise self.unreadable(
                f"it unpacks to over {MAX_EXPANSION} times its size, which is the limit;"
                " if you trust it, unpack it first"
            )

    def _refuse_binary(self, start: str) -> None:
        # Real corpora have a stray control character here and there.
        data = start.encode(errors="replace")
        if len(data) - len(data.translate(None, _CONTROL)) > 2 + len(start) // 100:
            raise self.unreadable(f"it is binary; if it is text, {_ENCODING_ADVICE}")

    def _undecodable(self, error: UnicodeError, encoding: str, end: int, line: int) -> Unreadable:
        offset = 0
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(encoding, "replace").count("\n")
            offset = end - len(error.object) + error.start
        return self.unreadable(f"line {line} (byte {offset}) is not {encoding}; {_ENCODING_ADVICE}")


@contextmanager
def open_input(path: Path) -> Iterator[InputFile]:
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(path.open("rb"))
        except OSError as error:
            raise Unreadable(str(path), error.strerror or "it cannot be read") from error
        allowance, status = Allowance(), os.fstat(stream.fileno())
        if stat.S_ISREG(status.st_mode):
            allowance.left = max(FREE_EXPANSION, MAX_EXPANSION * status.st_size)
        yield stack.enter_context(_unpacked(str(path), str(path.absolute()), stream, allowance))


def unpacked_name(name: str) -> str:
    return name[: -len(suffix)] if (suffix := suffix_of(name)) in _DECOMPRESSORS else name


def suffix_of(name: str) -> str:
    """In lower case. A `PurePath` for each look would cost as much as reading a short note."""
    return os.path.splitext(name)[1].lower()  # noqa: PTH122


@contextmanager
def _unpacked(
    label: str, name: str, stream: IO[bytes], allowance: Allowance
) -> Iterator[InputFile]:
    with ExitStack() as stack:
        if decompress := _DECOMPRESSORS.get(suffix_of(name)):
            stream = stack.enter_context(decompress(stream))
        yield InputFile(label, unpacked_name(name), stream, allowance)
