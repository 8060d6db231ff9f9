"""Faults that the user can mend."""

from pathlib import Path


class ForewriteError(Exception):
    """Its message is one line that names the cause, and is shown with no traceback."""


class WriteError(ForewriteError):
    """A file's folder is full, missing or read-only, or the file is in use."""


class ModelError(ForewriteError):
    """A model is missing, damaged, foreign or newer than this release."""

    def __init__(self, path: Path, fault: str) -> None:
        super().__init__(path, fault)
        self.path = path

    def __str__(self) -> str:
        return f"{self.path}: {self.args[1]}"
