"""The one way to write a file: as a draft, which takes the file's name once it is whole."""

import glob
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from forewrite_models.errors import WriteError

_MARK_LENGTH = 8
_PATIENCE_SECONDS = 10


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """A path to write, which replaces `target` if the block succeeds and is removed if not."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{uuid4().hex[:_MARK_LENGTH]}.tmp")
    try:
        yield draft
        _take_place(draft, target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def drafts_for(folder: Path, names: Iterable[str]) -> Iterator[Path]:
    """A folder to write several files in. Once all are whole they move to `folder`, in order."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".forewrite-", dir=folder) as drafts:
        yield Path(drafts)
        for name in names:
            _take_place(Path(drafts, name), folder / name)


def remove_drafts(folder: Path, name: str | None = None) -> None:
    """Clears away what a killed `draft_of` left of one file, or of all. None may be in use."""
    pattern = f".{glob.escape(name) if name else '*'}.{'[0-9a-f]' * _MARK_LENGTH}.tmp"
    for draft in folder.glob(pattern):
        draft.unlink(missing_ok=True)


def _take_place(draft: Path, target: Path) -> None:
    with suppress(OSError):  # there is no earlier file, or the disk knows no permissions
        shutil.copymode(target, draft)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            draft.replace(target)
            return
        except PermissionError as error:
            # Windows refuses while anything has the file open, such as a server or a virus scanner.
            if os.name != "nt":
                raise
            if time.monotonic() > deadline:
                raise WriteError(
                    f"another program has {target} open; close it and run again"
                ) from error
            time.sleep(0.02)
