"""Finds and reads the files that the writer names for learning, and says what it skipped."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from forewrite_models.discovery.folder import UNREADABLE, UNWANTED, Folder, why_name_is_private
from forewrite_models.discovery.privacy import Privacy
from forewrite_models.discovery.text_files import file_prose, prose_tokens
from forewrite_models.errors import ForewriteError
from forewrite_models.reading import ReadOptions, Unreadable, is_readable, why_unread

MAX_ENTRIES = 200_000
_NAMED_OUTRIGHT = ("", ".json")  # read if named, though not in a folder


@dataclass
class Gathered:
    files: list[Path] = field(default_factory=list)  # by real path
    # What these taught before must go, unless it is among `files` or `unjudged`.
    renewed: list[Path] = field(default_factory=list)
    unjudged: list[Path] = field(default_factory=list)  # could not be read this time
    private: list[Path] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)  # each name, and why
    remarks: list[str] = field(default_factory=list)

    def read(
        self, options: ReadOptions, progress: Callable[[int, int], None]
    ) -> Iterator[tuple[Path, str]]:
        """Each file's tokens."""
        secrets, files = 0, list(dict.fromkeys(self.files))
        for done, file in enumerate(files):
            progress(done, len(files) + 1)
            faults: list[Unreadable] = []
            try:
                prose, left_out = file_prose(file, options, (), faults)
            except Unreadable as fault:
                faults.append(fault)
                self.unjudged.append(file)
            else:
                secrets += left_out
                yield file, prose_tokens(prose)
            self.skipped += [(each.label, each.reason) for each in faults]
        progress(len(files), len(files) + 1)
        if secrets:
            self.remarks.append(f"Left out {counted(secrets, 'passage')} that may give a secret.")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def gather(paths: Sequence[Path], roots: Sequence[Path], exclude: Sequence[str]) -> Gathered:
    """Each path is judged as the workspace's files are: from a root, if it is under one."""
    gathered, privacy = Gathered(), Privacy(roots, exclude)
    for path in paths:
        real, is_folder = Path(os.path.realpath(path)), path.is_dir()
        if not (is_folder or path.is_file()):
            raise ForewriteError(f"{path}: no such file or folder")
        if is_folder and Folder(real).holds_home:
            raise ForewriteError(f"{path} holds the whole home folder; name a folder of writing")
        # A link that is named outright is meant, so it is judged by where it leads.
        if reason := privacy.why_private(real, is_folder) or _why_named_is_skipped(path, is_folder):
            gathered.skipped.append((str(path), reason))
            gathered.renewed.append(real)
        elif is_folder:
            _gather_folder(real, exclude, privacy if exclude else None, gathered)
        else:
            gathered.files.append(real)
    return gathered


def _why_named_is_skipped(path: Path, is_folder: bool) -> str | None:
    if is_folder:
        return None
    if reason := why_name_is_private(path.name, is_folder):
        return reason
    is_read = path.suffix.lower() in _NAMED_OUTRIGHT or is_readable(path)
    return None if is_read else why_unread(path.name) or UNWANTED


def _gather_folder(
    root: Path, exclude: Sequence[str], privacy: Privacy | None, gathered: Gathered
) -> None:
    """With `privacy`, `exclude` also applies as from the roots."""
    walk = Folder(root, exclude).walk(lambda path: is_readable(Path(path)), MAX_ENTRIES)
    for file in sorted(map(Path, walk.files)):
        if reason := privacy and privacy.why_private(file):
            walk.skipped[reason].append(str(file))
        else:
            gathered.files.append(file)
    for reason, paths in walk.skipped.items():
        for path in paths:
            is_unjudged = reason in (UNWANTED, UNREADABLE)
            (gathered.unjudged if is_unjudged else gathered.private).append(Path(path))
            gathered.skipped.append((path, (reason == UNWANTED and why_unread(path)) or reason))
    if walk.is_complete:
        gathered.renewed.append(root)
    else:
        gathered.remarks.append(f"Only {MAX_ENTRIES:,} names in {root} were looked at.")
