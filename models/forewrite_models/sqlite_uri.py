"""The one way to name a file to SQLite together with options."""

from pathlib import Path


def sqlite_uri(path: Path, options: str) -> str:
    """SQLite refuses `file://host/share`, so a Windows share is written `file:////host/share`."""
    address = path.absolute().as_uri().removeprefix("file:")
    return f"file:{'' if address.startswith('///') else '//'}{address}?{options}"
