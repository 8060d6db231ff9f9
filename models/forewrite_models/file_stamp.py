"""Tells, without reading a file, whether it has changed."""

import os
from pathlib import Path
from typing import NamedTuple


class Stamp(NamedTuple):
    inode: int
    size: int
    modified: int
    changed: int


def stamp(path: Path | str) -> Stamp | None:
    """None if the file is missing or out of reach."""
    try:
        status = os.stat(path)  # noqa: PTH116, as making a Path costs more than the call
    except (OSError, ValueError):
        return None
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
