"""Faults that the user can mend."""

from pathlib import Path


class ForewriteError(Exception):
    """Its message is one line that names the cause, and is shown with no traceback."""


class ModelError(ForewriteError):
    """A model is missing, damaged, foreign or newer than this release."""

    def __init__(self, path: Path, fault: str) -> None:
        super().__init__(path, fault)
        self.path = path

    def __str__(self) -> str:
        return f"{self.path}: {self.args[1]}"
