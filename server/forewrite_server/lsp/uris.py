"""The files that an editor's URIs stand for."""

from pathlib import Path
from urllib.parse import urlsplit

from pygls.uris import to_fs_path


def path_of(uri: str) -> Path | None:
    """None for a buffer with no file, which Neovim calls `file://`."""
    try:
        path = to_fs_path(uri)
    except ValueError:
        return None
    return Path(path) if path and "\0" not in path else None


def path_behind(uri: str) -> Path | None:
    """The file that a notebook's cell, an earlier version or the like comes from."""
    try:
        path = urlsplit(uri).path
    except ValueError:
        return None
    return path_of(f"file://{path}") if path.startswith("/") else None
