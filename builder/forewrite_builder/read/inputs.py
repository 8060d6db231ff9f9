"""Finds a source's files: in folders and archives, all but what is private or is no writing."""

import os
import sys
import tarfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath, PurePosixPath

from forewrite_builder.settings import STDIN, Cleaning, Source
from forewrite_models.discovery.folder import UNWANTED, Folder, why_skipped_by_name
from forewrite_models.errors import ForewriteError
from forewrite_models.reading import Excerpt, ReadOptions, Unreadable, read_excerpts, why_unread
from forewrite_models.reading.formats import has_readable_name
from forewrite_models.reading.input_file import DAMAGE, InputFile, open_input, unpacked_name

HELD_OUT_SUFFIX = ".held-out.zip"
REPORT_MARK = b": corpus report</title>"


@dataclass
class Intake:
    """What reading a source met."""

    files: int = 0
    size: int = 0  # bytes of text, as UTF-8
    skipped: list[tuple[str, str]] = field(default_factory=list)  # what, and why

    @contextmanager
    def skipping_faults(self, is_named: bool) -> Iterator[None]:
        """Only a file that was named outright stops the work by being unreadable."""
        try:
            yield
        except Unreadable as error:
            if is_named:
                raise
            self.skipped.append((error.label, error.reason))


@dataclass(frozen=True)
class FoundFile:
    file: InputFile
    cleaning: Cleaning
    is_named: bool  # outright, rather than met in a folder or an archive

    @property
    def is_screened(self) -> bool:
        """Whether its secret passages are left out."""
        return not (self.is_named or self.cleaning.all)

    def excerpts(self, reading: Intake) -> Iterator[Excerpt]:
        options = ReadOptions(self.cleaning.encoding, self.cleaning.column, self.cleaning.wrapped)
        yield from read_excerpts(self.file, options)
        reading.files += 1
        reading.skipped += [(part.label, part.reason) for part in self.file.passed_over]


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
    name = path.resolve().name if path.is_dir() else PurePath(unpacked_name(path.name)).stem
    return name.encode(errors="replace").decode() or "text"


def check_inputs(sources: Sequence[Source]) -> None:
    """Refuse a missing input before any work is done on the others."""
    for source in sources:
        for path in source.paths:
            if path != STDIN and not path.exists():
                raise ForewriteError(f"{path}: no such file or folder")


def files_on_disk(sources: Sequence[Source]) -> Iterator[Path]:
    """All that reading the sources opens, word lists included."""
    for source in sources:
        yield from source.cleaning.word_lists
        for path in source.paths:
            yield from _files_below(path, source.cleaning, Intake()) if path.is_dir() else [path]


def found_files(source: Source, reading: Intake) -> Iterator[FoundFile]:
    """Each is open until the next is asked for."""
    for path in source.paths:
        is_named = path == STDIN or not path.is_dir()
        for each in [path] if is_named else _files_below(path, source.cleaning, reading):
            with reading.skipping_faults(is_named), open_file(each) as file:
                if _is_archive(file.name):
                    members = _members(file, source.cleaning, reading)
                    yield from (FoundFile(member, source.cleaning, False) for member in members)
                else:
                    yield FoundFile(file, source.cleaning, is_named)


@contextmanager
def open_file(path: Path) -> Iterator[InputFile]:
    if path == STDIN:
        yield InputFile("standard input", "stdin.txt", sys.stdin.buffer)
    else:
        with open_input(path) as file:
            yield file


def _files_below(path: Path, cleaning: Cleaning, reading: Intake) -> list[Path]:
    folder = Folder(path, trust_root=True, take_all=cleaning.all)
    walk = folder.walk(lambda name: _may_be_text(name) or _is_archive(name, in_folder=True))

    def as_named(found: str) -> Path:
        return path / os.path.relpath(found, folder.root)

    for reason, skipped in walk.skipped.items():
        for found in skipped:
            label = f"{as_named(found)}{os.sep * found.endswith(os.sep)}"
            reading.skipped.append((label, _why_unwanted(found) if reason == UNWANTED else reason))
    files = [file for file in map(as_named, walk.files) if not _is_own_report(file)]
    return sorted(files, key=lambda file: (file.parent.parts, file.name))


def _members(archive: InputFile, cleaning: Cleaning, reading: Intake) -> Iterator[InputFile]:
    def is_taken(name: str) -> bool:
        reason = None if cleaning.all else why_skipped_by_name(PurePosixPath(name))
        if reason := reason or (None if _may_be_text(name) else _why_unwanted(name)):
            reading.skipped.append((f"{archive.label}/{name}", reason))
        return not reason

    for member in _open_members(archive, is_taken):
        yield member
        archive.check_allowance()


def _open_members(archive: InputFile, is_taken: Callable[[str], bool]) -> Iterator[InputFile]:
    if archive.name.lower().endswith(".zip"):
        with archive.as_zip() as packed:
            # Each is opened by its entry, as two may have one name.
            for entry in sorted(packed.infolist(), key=lambda entry: entry.filename):
                if not entry.is_dir() and is_taken(entry.filename):
                    with archive.member(entry.filename, packed.open(entry)) as member:
                        yield member
        return
    try:
        with tarfile.open(fileobj=archive.stream, mode="r|*") as tar:
            for header in tar:
                stream = tar.extractfile(header) if header.isfile() else None
                if stream and is_taken(header.name):
                    with archive.member(header.name, stream) as member:
                        yield member
    except (tarfile.TarError, *DAMAGE) as error:
        raise archive.unreadable(f"it cannot be read ({error})") from error


def _may_be_text(name: str) -> bool:
    return has_readable_name(name) or not PurePath(unpacked_name(name)).suffix


def _why_unwanted(name: str) -> str:
    return why_unread(name) or UNWANTED


def _is_archive(name: str, in_folder: bool = False) -> bool:
    is_archive = unpacked_name(name).lower().endswith((".zip", ".tar", ".tgz"))
    return is_archive and not (in_folder and name.endswith(HELD_OUT_SUFFIX))


def _is_own_report(path: Path) -> bool:
    if path.suffix != ".html":
        return False
    with Intake().skipping_faults(is_named=False), open_input(path) as file:
        return REPORT_MARK in file.head
    return False
