"""A folder's prose files, less those that are private."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from forewrite_models.discovery import gitignore
from forewrite_models.discovery.credentials import is_credentials_path
from forewrite_models.prose import is_prose_path

MAX_ENTRIES = 200_000

HIDDEN = "it is hidden"
IGNORED = "git ignores it"
EXCLUDED = "it matches `exclude`"
CREDENTIALS = "it looks like credentials"
OUTSIDE = "it links out of the folder"

DEPENDENCIES = frozenset({"node_modules", "site-packages", "dist-packages", "bower_components"})
# Called text, but written by nobody here.
_NOT_WRITING = ("requirements", "constraints", "cmakelists", "cmakecache", "robots")
_LICENCES = ("license", "licence", "copying")
_WINDOWS_HIDDEN = 2


class Folder:
    def __init__(self, root: Path, exclude: Sequence[str] = ()) -> None:
        """`exclude` holds patterns as in .gitignore, relative to the root."""
        self.root = Path(os.path.realpath(root))
        self.is_complete = True  # false after a walk that stopped at the limit
        self.credentials: list[Path] = []  # the prose files that a walk passed over for their names
        self._exclude = gitignore.Patterns(exclude)

    @property
    def holds_home(self) -> bool:
        return Path(os.path.realpath(Path.home())).is_relative_to(self.root)

    def why_private(self, file: Path) -> str | None:
        """For a real path under the root. The file need not exist."""
        scope = gitignore.scope_inside(self.root)
        if scope is None:
            return IGNORED
        path = self.root
        for part in file.relative_to(self.root).parts:
            path /= part
            if reason := self._why_left_out(scope, path, is_folder=path != file):
                return reason
            scope = gitignore.enter(scope, path)
        return None

    def prose_files(self) -> Iterator[Path]:
        """Shallow ones first. No link is followed: what it leads to is either outside, or seen."""
        scope = gitignore.scope_inside(self.root)
        waiting = deque([] if scope is None else [(self.root, scope)])
        entries_left = MAX_ENTRIES
        while waiting:
            folder, scope = waiting.popleft()
            for entry in _entries(folder):
                entries_left -= 1
                if entries_left < 0:
                    self.is_complete = False
                    return
                is_folder = entry.is_dir(follow_symlinks=False)
                if not (_may_hold_writing(entry) if is_folder else _is_writing(entry)):
                    continue
                path = folder / entry.name
                if reason := self._why_left_out(scope, path, is_folder):
                    if reason == CREDENTIALS:
                        self.credentials.append(path)
                elif is_folder:
                    waiting.append((path, gitignore.enter(scope, path)))
                else:
                    yield path

    def _why_left_out(self, scope: gitignore.Scope, path: Path, is_folder: bool) -> str | None:
        if path.name.startswith(".") or _has_hidden_attribute(path):
            return HIDDEN
        if not is_folder and is_credentials_path(path):
            return CREDENTIALS
        if gitignore.is_ignored(((self.root, self._exclude),), path, is_folder):
            return EXCLUDED
        return IGNORED if gitignore.is_ignored(scope, path, is_folder) else None


def why_private(file: Path, folders: Sequence[Path], exclude: Sequence[str]) -> str | None:
    """Why a file's text must not be offered anywhere else, whether or not it is in a folder."""
    real = Path(os.path.realpath(file))
    if file.name.startswith("."):
        return HIDDEN
    if is_credentials_path(file):
        return CREDENTIALS
    around = [Folder(root, exclude) for root in folders]
    if holders := [folder for folder in around if real.is_relative_to(folder.root)]:
        return next(filter(None, (folder.why_private(real) for folder in holders)), None)
    if any(file.is_relative_to(root) for root in folders):
        return OUTSIDE
    if any(part.startswith(".") for part in real.parts):
        return HIDDEN
    return Folder(real.parent, exclude).why_private(real)


def _entries(folder: Path) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            yield from entries
    except OSError:
        return


def _is_writing(entry: os.DirEntry[str]) -> bool:
    name = entry.name.lower()
    return (
        is_prose_path(name)
        and entry.is_file(follow_symlinks=False)
        and not (name.endswith(".txt") and name.startswith(_NOT_WRITING))
        and name.partition(".")[0] not in _LICENCES
    )


def _may_hold_writing(entry: os.DirEntry[str]) -> bool:
    # A Windows junction passes for a plain folder, and can lead anywhere.
    is_link = os.name == "nt" and Path(entry.path).resolve() != Path(entry.path)
    return entry.name not in DEPENDENCIES and not is_link


def _has_hidden_attribute(path: Path) -> bool:
    if os.name != "nt" or not path.exists():
        return False
    return bool(getattr(path.stat(), "st_file_attributes", 0) & _WINDOWS_HIDDEN)
