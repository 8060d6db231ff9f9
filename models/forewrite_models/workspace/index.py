"""Makes the workspace's model. It is slow enough to belong in a process of its own."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from forewrite_models.discovery.folder import Folder
from forewrite_models.discovery.text_files import MAX_FILE_BYTES, Skipped, file_tokens
from forewrite_models.file_stamp import Stamp, stamp
from forewrite_models.prose import is_prose_path

MAX_ENTRIES = 200_000
MAX_FILES = 20_000
MAX_BYTES = 40_000_000

# By real path. Strings, as the server would spend a visible moment unpickling this many Paths.
Files = dict[str, Stamp]


@dataclass(frozen=True)
class Index:
    notes: list[str]  # on what was passed over at a limit
    is_new: bool = False  # if not, the earlier index still holds, and the rest is empty
    model: bytes | None = None
    files: Files = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)  # those that the files are under


@dataclass(frozen=True)
class IndexTask:
    folders: tuple[Path, ...]
    exclude: tuple[str, ...]
    left_out: frozenset[str]
    earlier: Files

    def __call__(self, progress: Callable[[int, int], None] | None = None) -> Index:
        notes: list[str] = []
        files = _newest_within_limits(self._find(notes), notes)
        if files == self.earlier:
            return Index(notes)
        # Most runs find nothing changed, and are spared the cost of this import.
        from forewrite_models.ngrams.in_memory import own_model

        folders = {str(parent) for file in files for parent in Path(file).parents}
        return Index(notes, True, own_model(_texts(files)), files, folders)

    def _find(self, notes: list[str]) -> Files:
        found = {}
        for folder in (Folder(root, self.exclude) for root in self.folders):
            if folder.holds_home:
                notes.append(f"{folder.root} is not indexed, as it holds the whole home folder.")
                continue
            walk = folder.walk(is_prose_path, MAX_ENTRIES)
            for path in walk.files:
                if str(path) not in self.left_out and (file_stamp := stamp(path)):
                    found[str(path)] = file_stamp
            if not walk.is_complete:
                notes.append(f"Only {MAX_ENTRIES:,} names in {folder.root} were looked at.")
        return found


def _newest_within_limits(found: Files, notes: list[str]) -> Files:
    chosen: Files = {}
    room = MAX_BYTES
    for path in sorted(found, key=lambda path: (-found[path].modified, path)):
        if len(chosen) < MAX_FILES and found[path].size <= min(room, MAX_FILE_BYTES):
            chosen[path] = found[path]
            room -= found[path].size
    if len(chosen) < len(found):
        notes.append(
            f"Only the newest files of the workspace are indexed: the limits are {MAX_FILES:,} "
            f"files, {MAX_BYTES // 10**6} MB in all and {MAX_FILE_BYTES // 10**6} MB each."
        )
    return chosen


def _texts(files: Files) -> Iterator[list[str]]:
    for path in files:
        with contextlib.suppress(Skipped):
            yield file_tokens(Path(path))
