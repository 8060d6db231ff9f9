"""Judges single files, such as those open in an editor, by the rules of a walk."""

import os
from collections.abc import Sequence
from pathlib import Path

from forewrite_models.discovery.credentials import is_credentials_path
from forewrite_models.discovery.folder import CREDENTIALS, HIDDEN, OUTSIDE, Folder
from forewrite_models.discovery.gitignore import is_repository, real_home
from forewrite_models.file_stamp import stamp


class Privacy:
    """It reads each ignore file once, so make a new one when it `is_out_of_date`."""

    def __init__(self, roots: Sequence[Path], exclude: Sequence[str]) -> None:
        self._roots = roots
        self._exclude = exclude
        self._folders = [Folder(root, exclude) for root in roots]
        self._drives: dict[str, Folder] = {}

    def why_private(self, path: Path, is_folder: bool = False) -> str | None:
        """Why a file's text must not be offered anywhere else, whether or not it is in a root."""
        real = Path(os.path.realpath(path))
        if not is_folder and path.name.startswith("."):
            return HIDDEN
        if not is_folder and any(map(is_credentials_path, {path, real})):
            return CREDENTIALS
        if not (holders := self._holders(real)):
            if any(path.is_relative_to(root) for root in self._roots):
                return OUTSIDE
            if real.anchor not in self._drives:
                self._drives[real.anchor] = Folder(Path(real.anchor), self._exclude)
            holders = [self._drives[real.anchor]]
        return next(filter(None, (folder.why_private(real, is_folder) for folder in holders)), None)

    def other_repository(self, file: Path) -> Path | None:
        """The repository that a file is in, unless that is a root's."""
        real = Path(os.path.realpath(file))
        found = None if self._holders(real) else next(filter(is_repository, real.parents), None)
        if not found or str(found) == real_home():
            return None
        return None if any(folder.root.is_relative_to(found) for folder in self._folders) else found

    def is_out_of_date(self) -> bool:
        return any(
            stamp(file) != before
            for folder in (*self._folders, *self._drives.values())
            for file, before in folder.ignore_files.consulted.items()
        )

    def _holders(self, real: Path) -> list[Folder]:
        return [folder for folder in self._folders if real.is_relative_to(folder.root)]
