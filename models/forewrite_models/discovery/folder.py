"""The one folder walker: the files that a caller wants, less those that are private."""

import os
import stat
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePath

from forewrite_models.discovery.credentials import is_credentials_name, is_credentials_path
from forewrite_models.discovery.gitignore import (
    RULE_NAMES,
    IgnoreFiles,
    Patterns,
    Scope,
    real_home,
)
from forewrite_models.file_stamp import Stamp, stamp

HIDDEN = "it is hidden"
IGNORED = "git ignores it"
EXCLUDED = "it matches `exclude`"
CREDENTIALS = "it looks like credentials"
OUTSIDE = "it links out of the folder"
LINKED = "it links to another place in the folder"
DEPENDENCY = "it holds installed packages"
NOT_WRITING = "it is a licence or a tool's settings"
UNWANTED = "its name is not that of a format that is read"
UNREADABLE = "it cannot be read"

DEPENDENCIES = frozenset({"node_modules", "site-packages", "dist-packages", "bower_components"})
# Called text, but written by nobody here.
_TOOL_FILES = ("requirements", "constraints", "cmakelists", "cmakecache", "robots")
_LICENCES = ("license", "licence", "copying")
# A name that only a pattern for everything matches.
_ANY_NAME = "\1"


@dataclass
class Walk:
    files: list[str] = field(default_factory=list)  # shallow ones first, then by name
    # By reason. A folder's path ends in a separator, and what is in it is not listed.
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    folders: dict[str, Stamp | None] = field(default_factory=dict)  # as before they were listed
    is_complete: bool = True  # false if it stopped at the limit


class Folder:
    """It reads each folder's ignore files once, so a change in them needs a new one."""

    def __init__(
        self,
        root: Path,
        exclude: Sequence[str] = (),
        *,
        trust_root: bool = False,
        take_all: bool = False,
    ) -> None:
        """`exclude` holds patterns as in .gitignore, relative to the root.

        With `trust_root`, the root is walked even if git ignores it or it lies among credentials.
        With `take_all`, only `exclude` and `.git` are left out, and links are followed.
        """
        self.root = Path(os.path.realpath(root))
        self.ignore_files = IgnoreFiles()
        self._root = str(self.root)
        self._exclude = Scope().adding(self._root, Patterns(map(os.fsencode, exclude)))
        self._trust_root = trust_root
        self._take_all = take_all
        self._inside: dict[str, Scope | str] = {}  # each folder's scope, or why it is private

    @property
    def holds_home(self) -> bool:
        return Path(real_home()).is_relative_to(self.root)

    def why_private(self, path: Path, is_folder: bool = False) -> str | None:
        """For the root, or a real path under it. It need not exist."""
        scope = self._scope_inside(str(path if is_folder else path.parent))
        if isinstance(scope, str):
            return scope
        return None if is_folder else self._why_private(scope, str(path), path.name, False)

    def walk(
        self,
        wanted: Callable[[str], bool],
        max_entries: int | None = None,
        only: Mapping[str, Collection[str]] | None = None,
    ) -> Walk:
        """`wanted` is asked of each file's path. `only` limits it to some folders' given names."""
        walk = self._walk(wanted, max_entries, only)
        if self._trust_root and not walk.files and IGNORED in walk.skipped:
            # `corpus/*` is how git is told to ignore a folder but keep its place.
            scope = self._scope_inside(self._root)
            if isinstance(scope, Scope) and scope.ignores(str(self.root / _ANY_NAME), False):
                self._inside = {self._root: Scope()}
                return self._walk(wanted, max_entries, only)
        return walk

    def _walk(
        self,
        wanted: Callable[[str], bool],
        max_entries: int | None,
        only: Mapping[str, Collection[str]] | None,
    ) -> Walk:
        walk, room = Walk(), max_entries
        waiting: deque[tuple[str, Collection[str] | None]]
        waiting = deque([(self._root, None)] if only is None else only.items())
        seen = set()
        while waiting and walk.is_complete:
            folder, names = waiting.popleft()
            if (real := os.path.realpath(folder) if self._take_all else folder) in seen:
                walk.skipped[LINKED].append(folder + os.sep)
                continue
            if names is None:
                seen.add(real)
            try:
                if names is None:
                    walk.folders[folder] = stamp(folder)
                with os.scandir(folder) as listing:
                    entries = {
                        e.name: e for e in islice(listing, None if room is None else room + 1)
                    }
            except OSError:
                walk.skipped[UNREADABLE].append(folder + os.sep)
                continue
            if room is not None:
                room -= len(entries)
                walk.is_complete = room >= 0
            has_rules = not (walk.is_complete and RULE_NAMES.isdisjoint(entries))
            if isinstance(scope := self._scope_inside(folder, has_rules), str):
                walk.skipped[scope].append(folder + os.sep)
                continue
            for name in sorted(entries if names is None else entries.keys() & names):
                entry = entries[name]
                is_folder = _is_folder(entry, follow_links=self._take_all)
                if reason := self._why_skipped(scope, entry, is_folder, wanted):
                    walk.skipped[reason].append(entry.path + os.sep * is_folder)
                elif is_folder:
                    waiting.append((entry.path, None))
                else:
                    walk.files.append(entry.path)
        return walk

    def _why_skipped(
        self, scope: Scope, entry: os.DirEntry[str], is_folder: bool, wanted: Callable[[str], bool]
    ) -> str | None:
        if not self._take_all and _is_link(entry):
            is_inside = Path(os.path.realpath(entry.path)).is_relative_to(self.root)
            return LINKED if is_inside else OUTSIDE
        # Only a plain file is shown to `wanted`, which may open it.
        if not is_folder and not (_is_file(entry) and wanted(entry.path)):
            return UNWANTED
        reason = self._why_private(scope, entry.path, entry.name, is_folder)
        return reason or (None if self._take_all else _why_not_writing(entry.name, is_folder))

    def _why_private(self, scope: Scope, path: str, name: str, is_folder: bool) -> str | None:
        if self._exclude.ignores(path, is_folder):
            return EXCLUDED
        if self._take_all:
            return HIDDEN if name == ".git" else None
        if _has_hidden_attribute(path, name):
            return HIDDEN
        reason = why_name_is_private(name, is_folder)
        return reason or (IGNORED if scope.ignores(path, is_folder) else None)

    def _scope_inside(self, folder: str, may_have_rules: bool = True) -> Scope | str:
        if self._take_all:
            return Scope()
        if folder not in self._inside:
            if folder == self._root:
                scope = self._scope_around_root()
            else:
                parent, name = os.path.split(folder)
                if isinstance(scope := self._scope_inside(parent), Scope):
                    scope = self._why_private(scope, folder, name, True) or scope
            if may_have_rules and isinstance(scope, Scope):
                scope = self.ignore_files.enter(scope, folder)
            self._inside[folder] = scope
        return self._inside[folder]

    def _scope_around_root(self) -> Scope | str:
        scope = self.ignore_files.around(self._root)
        if self._trust_root:
            return scope or Scope()
        return CREDENTIALS if is_credentials_path(self.root / _ANY_NAME) else scope or IGNORED


def why_skipped_by_name(relative: PurePath) -> str | None:
    """For a file in an archive, or on another machine, of which only the path is known."""
    for place, name in enumerate(relative.parts, start=1):
        is_folder = place < len(relative.parts)
        if reason := why_name_is_private(name, is_folder) or _why_not_writing(name, is_folder):
            return reason
    return None


def why_name_is_private(name: str, is_folder: bool) -> str | None:
    if name.startswith(".") or name == "__MACOSX":
        return HIDDEN
    return CREDENTIALS if is_credentials_name(name, is_folder) else None


def _why_not_writing(name: str, is_folder: bool) -> str | None:
    if is_folder:
        return DEPENDENCY if name in DEPENDENCIES else None
    name = name.lower()
    is_tools = name.endswith(".txt") and name.startswith(_TOOL_FILES)
    return NOT_WRITING if is_tools or name.partition(".")[0] in _LICENCES else None


def _is_folder(entry: os.DirEntry[str], follow_links: bool) -> bool:
    try:
        return entry.is_dir(follow_symlinks=follow_links)
    except OSError:  # a link to itself
        return False


def _is_file(entry: os.DirEntry[str]) -> bool:
    return os.path.isfile(entry.path) if entry.is_symlink() else entry.is_file()  # noqa: PTH113


def _is_link(entry: os.DirEntry[str]) -> bool:
    # A Windows junction passes for a plain folder, and can lead anywhere.
    return entry.is_symlink() or (
        os.name == "nt" and entry.is_dir() and os.path.realpath(entry.path) != entry.path
    )


def _has_hidden_attribute(path: str, name: str) -> bool:
    # AppData is hidden, but it is where Windows keeps temporary files.
    if os.name != "nt" or name == "AppData":
        return False
    try:
        return bool(getattr(os.lstat(path), "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN)
    except OSError:
        return False
