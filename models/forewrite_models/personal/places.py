"""How the store knows a file and a text again, without keeping a path."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from forewrite_models.file_stamp import stamp

_FOLDER_DIGITS = 16


class Place(NamedTuple):
    file: str
    folders: str = ""  # all that it is under. Format 1 did not record them
    inode: str = ""


# The words of `words import`, which come from no file.
IMPORTED = Place(hashlib.sha256().hexdigest())


def place_of(file: Path) -> Place:
    """For a real path."""
    status = stamp(file)
    folders = " ".join(map(folder_key, file.parents))
    return Place(file_key(file), folders, str(status.inode) if status else "")


def file_key(file: Path | str) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(file))).hexdigest()


def folder_key(folder: Path) -> str:
    return file_key(folder)[:_FOLDER_DIGITS]


def text_key(tokens: str) -> str:
    return hashlib.sha256(tokens.encode()).hexdigest()
