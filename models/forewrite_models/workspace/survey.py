"""Which files the index should hold. After the first walk, only changes are looked at."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from forewrite_models.discovery.folder import Folder
from forewrite_models.discovery.gitignore import RULE_NAMES
from forewrite_models.file_stamp import Stamp, stamp
from forewrite_models.prose import is_prose_path

MAX_ENTRIES = 200_000
MAX_FILES = 20_000
MAX_BYTES = 40_000_000
MAX_FILE_BYTES = 32_000_000

# Called between steps, so that a thread can give way to more urgent work.
Pause = Callable[[], object]


@dataclass
class Survey:
    """Paths are real ones, as strings."""

    roots: tuple[Path, ...]
    exclude: tuple[str, ...]
    files: dict[str, Stamp] = field(default_factory=dict)
    folders: dict[str, Stamp | None] = field(default_factory=dict)
    rules: dict[str, Stamp | None] = field(default_factory=dict)  # ignore files, git's settings
    notes: list[str] = field(default_factory=list)  # on what was passed over

    def chosen(self) -> tuple[dict[str, Stamp], list[str]]:
        """The files that are within the limits, and all the notes."""
        sizes = [status.size for status in self.files.values()]
        is_few = len(sizes) <= MAX_FILES and sum(sizes) <= MAX_BYTES
        if is_few and max(sizes, default=0) <= MAX_FILE_BYTES:
            return self.files, self.notes
        chosen: dict[str, Stamp] = {}
        room = MAX_BYTES
        for path in newest_first(self.files):
            if len(chosen) < MAX_FILES and self.files[path].size <= min(room, MAX_FILE_BYTES):
                chosen[path] = self.files[path]
                room -= self.files[path].size
        note = (
            f"Only the newest files of the workspace are indexed: the limits are {MAX_FILES:,} "
            f"files, {MAX_BYTES // 10**6} MB in all and {MAX_FILE_BYTES // 10**6} MB each."
        )
        return chosen, [*self.notes, note]


def newest_first(files: Mapping[str, Stamp]) -> list[str]:
    return sorted(files, key=lambda path: (-files[path].modified, path))


def take_survey(roots: tuple[Path, ...], exclude: tuple[str, ...], pause: Pause) -> Survey:
    survey = Survey(roots, exclude)
    for folder in (Folder(root, exclude) for root in roots):
        if folder.holds_home:
            survey.notes.append(f"{folder.root} is not indexed, as it holds the whole home folder.")
        elif reason := folder.why_private(folder.root, is_folder=True):
            survey.notes.append(f"{folder.root} is not indexed, as {reason}.")
            survey.rules.update(folder.ignore_files.consulted)
        else:
            _add_walk(survey, folder, None, pause)
    return survey


def update_survey(
    earlier: Survey, changed: Collection[Path], looks_around: bool, pause: Pause
) -> Survey:
    """With `looks_around` it also finds the changes that nobody has reported."""
    survey = replace(
        earlier,
        files=dict(earlier.files),
        folders=dict(earlier.folders),
        rules=dict(earlier.rules),
        notes=list(earlier.notes),
    )
    # A link is judged as itself, but the file that it leads to may have changed too.
    paths = {str(Path(os.path.realpath(path.parent), path.name)) for path in changed}
    paths.update(map(os.path.realpath, changed))
    if looks_around:
        paths.update(_unreported(survey, pause))
    if _has_new_rules(earlier, paths):
        return take_survey(earlier.roots, earlier.exclude, pause)

    paths = set(filter(None, (_below_known_folder(path, earlier.folders) for path in paths)))
    for path in paths:
        survey.files.pop(path, None)
    if under := tuple(path + os.sep for path in paths if path in earlier.folders):
        survey.files = {p: s for p, s in survey.files.items() if not p.startswith(under)}
        survey.folders = {
            p: s for p, s in survey.folders.items() if not (p + os.sep).startswith(under)
        }
    names = defaultdict(set)
    for parent, name in map(os.path.split, paths):
        names[parent].add(name)
    for folder in (Folder(root, survey.exclude) for root in survey.roots):
        if str(folder.root) in earlier.folders:
            only = {p: names[p] for p in names if Path(p).is_relative_to(folder.root)}
            is_whole = str(folder.root) not in survey.folders
            _add_walk(survey, folder, None if is_whole else only, pause)
    return survey


def _add_walk(
    survey: Survey, folder: Folder, only: Mapping[str, Collection[str]] | None, pause: Pause
) -> None:
    def is_wanted(path: str) -> bool:
        pause()
        return is_prose_path(path)

    walk = folder.walk(is_wanted, MAX_ENTRIES, only)
    for path in walk.files:
        pause()
        if status := stamp(path):
            survey.files[path] = status
    survey.folders.update(walk.folders)
    # An earlier stamp stands, so that a change that came in between is still noticed.
    survey.rules = folder.ignore_files.consulted | survey.rules
    note = f"Only {MAX_ENTRIES:,} names in {folder.root} were looked at."
    if not walk.is_complete and note not in survey.notes:
        survey.notes.append(note)


def _unreported(survey: Survey, pause: Pause) -> Iterator[str]:
    """A folder's stamp changes when a name in it does, so only such folders are listed."""
    for path, before in survey.files.items():
        pause()
        if stamp(path) != before:
            yield path
    for folder, earlier in survey.folders.items():
        pause()
        if (now := stamp(folder)) != earlier:
            survey.folders[folder] = now
            try:
                with os.scandir(folder) as entries:
                    paths = [entry.path for entry in entries]
            except OSError:
                yield folder
            else:
                yield from (p for p in paths if p not in survey.files and p not in survey.folders)


def _has_new_rules(survey: Survey, paths: Collection[str]) -> bool:
    with_rules = {folder for folder, name in map(os.path.split, paths) if name in RULE_NAMES}
    return any(stamp(file) != before for file, before in survey.rules.items()) or any(
        folder in survey.folders and str(Path(folder, ".gitignore")) not in survey.rules
        for folder in with_rules
    )


def _below_known_folder(path: str, folders: Collection[str]) -> str | None:
    """The path, or the new folder that it came with."""
    while path not in folders and (parent := os.path.split(path)[0]) not in folders:
        if parent == path:
            return None
        path = parent
    return path
