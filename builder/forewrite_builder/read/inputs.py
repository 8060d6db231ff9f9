"""Finds the documents in files, folders and archives, and decodes them."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from forewrite_builder.settings import STDIN, Cleaning, Source
from forewrite_models.errors import ForewriteError
from forewrite_models.prose import is_prose_path

HELD_OUT_SUFFIX = ".held-out.zip"
# Text packs 3 to 10 times. A small archive may pack any number of times.
MAX_EXPANSION = 200
FREE_EXPANSION = 256 << 20

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
_DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)
_READ_SIZE = 1 << 18


@dataclass
class Allowance:
    """How many more bytes one file on disk may unpack to."""

    left: float


@dataclass(frozen=True)
class Document:
    label: str  # for messages
    name: str  # without the compression suffix, so that it tells the markup
    stream: IO[bytes]
    allowance: Allowance

    def text(self, encoding: str) -> Iterator[str]:
        """The text in pieces, without a byte-order mark and with every line break as `\\n`."""
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), True)
        offset, line = 0, 1
        while True:
            data = self._read()
            try:
                piece = decoder.decode(data, final=not data)
            except UnicodeError as error:
                raise self._undecodable(error, encoding, offset + len(data), line) from error
            yield piece if offset else piece.removeprefix("\ufeff")
            if not data:
                return
            offset += len(data)
            line += piece.count("\n")

    def _read(self) -> bytes:
        try:
            data = self.stream.read(_READ_SIZE)
        except _DAMAGE as error:
            raise ForewriteError(f"{self.label} cannot be read: {error}") from error
        self.allowance.left -= len(data)
        if self.allowance.left < 0:
            raise ForewriteError(
                f"{self.label} unpacks to over {MAX_EXPANSION} times its size, which is the limit;"
                " if you trust it, unpack it first"
            )
        return data

    def _undecodable(
        self, error: UnicodeError, encoding: str, end: int, line: int
    ) -> ForewriteError:
        offset = 0
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(encoding, "replace").count("\n")
            offset = end - len(error.object) + error.start
        return ForewriteError(
            f"{self.label}: line {line} (byte {offset}) is not {encoding};"
            " name the file's encoding with --encoding, such as cp1252 or utf-16"
        )


def sources_from(paths: Sequence[Path], cleaning: Cleaning) -> list[Source]:
    """One source for each input, named after it."""
    sources: dict[str, Source] = {}
    for path in paths:
        stem = name = source_name(path)
        copies = 1
        while name.casefold() in sources:
            copies += 1
            name = f"{stem}-{copies}"
        sources[name.casefold()] = Source(name, (path,), cleaning)
    return list(sources.values())


def source_name(path: Path) -> str:
    if path == STDIN:
        return "stdin"
    name = path.resolve().name if path.is_dir() else PurePath(_unpacked_name(path.name)).stem
    return name.encode(errors="replace").decode() or "text"


def check_inputs(sources: Sequence[Source]) -> None:
    """Refuse a missing input before any work is done on the others."""
    for source in sources:
        for path in source.paths:
            if path != STDIN and not path.exists():
                raise ForewriteError(f"{path}: no such file or folder")


def documents(path: Path, skipped: list[str]) -> Iterator[Document]:
    """Each document is open until the next is asked for. `skipped` gains what is not prose."""
    if path == STDIN:
        yield Document("standard input", "stdin.txt", sys.stdin.buffer, Allowance(float("inf")))
    elif path.is_dir():
        for file in _files_below(path):
            if file.is_file() and (_is_prose(file.name) or _is_archive(file.name)):
                yield from _documents_in_file(file, skipped)
            else:
                skipped.append(str(file))
    else:
        yield from _documents_in_file(path, skipped)


def _files_below(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        yield from (Path(parent, name) for name in sorted(files) if not _is_hidden(name))


def _documents_in_file(path: Path, skipped: list[str]) -> Iterator[Document]:
    is_zip = path.suffix.lower() == ".zip"
    name = _unpacked_name(path.name)
    if name.lower().endswith((".tar", ".tgz")):
        raise ForewriteError(f"{path} is a tar archive; unpack it, and name the folder")
    limit = max(FREE_EXPANSION, MAX_EXPANSION * path.stat().st_size)
    allowance = Allowance(limit if is_zip or name != path.name else float("inf"))
    with path.open("rb") as stream:
        if is_zip:
            yield from _documents_in_zip(path, stream, allowance, skipped)
        else:
            yield from _unpacked(str(path), path.name, stream, allowance)


def _documents_in_zip(
    path: Path, stream: IO[bytes], allowance: Allowance, skipped: list[str]
) -> Iterator[Document]:
    try:
        with zipfile.ZipFile(stream) as archive:
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                label = f"{path}/{member.filename}"
                if member.is_dir() or any(map(_is_hidden, PurePath(member.filename).parts)):
                    continue
                if not _is_prose(member.filename):
                    skipped.append(label)
                    continue
                with archive.open(member.filename) as packed:
                    yield from _unpacked(label, member.filename, packed, allowance)
    except (zipfile.BadZipFile, RuntimeError) as error:  # RuntimeError: a password, or a method
        raise ForewriteError(f"{path} cannot be read: {error}") from error


def _unpacked(label: str, name: str, stream: IO[bytes], allowance: Allowance) -> Iterator[Document]:
    with ExitStack() as stack:
        if decompress := _DECOMPRESSORS.get(PurePath(name).suffix.lower()):
            stream = stack.enter_context(decompress(stream))
        yield Document(label, _unpacked_name(name), stream, allowance)


def _unpacked_name(name: str) -> str:
    suffix = PurePath(name).suffix
    return name.removesuffix(suffix) if suffix.lower() in _DECOMPRESSORS else name


def _is_prose(name: str) -> bool:
    name = _unpacked_name(name)
    return not PurePath(name).suffix or is_prose_path(name)


def _is_archive(name: str) -> bool:
    return name.lower().endswith(".zip") and not name.endswith(HELD_OUT_SUFFIX)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"
