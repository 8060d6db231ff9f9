"""The personal store's file: where it is, how it is opened, and what happens if it is damaged."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import platformdirs

from forewrite_models.errors import ForewriteError, ModelError
from forewrite_models.file_stamp import stamp
from forewrite_models.sqlite_uri import sqlite_uri

APPLICATION_ID = int.from_bytes(b"FWRP")
FORMAT_VERSION = 1

ADDED, BLOCKED, ALLOWED, ABBREVIATION = "added", "blocked", "allowed", "abbreviation"
LEARNED = "learned"

TABLES: dict[str, dict[str, type]] = {
    # `word` is folded; `text` is its written form, or an abbreviation's expansion.
    "rules": {"word": str, "kind": str, "text": str},
    # `source` is a hash of a file's path, which could itself hold a word to be forgotten.
    "texts": {"source": str, "tokens": str},
    # One row, counted from `texts` in the same transaction, so that it is ready to use.
    "model": {"revision": str, "contents": bytes},
}

_DAMAGE = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)


class StoreBusy(ForewriteError):
    """Another process is writing."""


class StoreSetAside(ForewriteError):
    """The file was damaged and has been moved, so another attempt starts afresh."""


class NotAStore(Exception):
    """Raised inside `opened` for damage that SQLite itself does not notice."""


def store_path() -> Path:
    return platformdirs.user_data_path("forewrite", appauthor=False) / "personal.db"


def set_aside_files(path: Path) -> list[Path]:
    return sorted(path.parent.glob(f"{path.name}.damaged-*"))


@contextmanager
def opened(path: Path, wait_seconds: float) -> Iterator[sqlite3.Connection]:
    """Opens a file that exists. Even a reader may write, to undo what a killed writer began."""
    before = stamp(path)
    try:
        uri = sqlite_uri(path, "mode=rw")
        with closing(sqlite3.connect(uri, wait_seconds, isolation_level=None, uri=True)) as store:
            yield store
    except (NotAStore, ModelError, UnicodeDecodeError) as error:
        raise _set_aside(path, before and before.inode) from error
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in _DAMAGE and not isinstance(error, sqlite3.ProgrammingError):
            raise _set_aside(path, before and before.inode) from error
        fault = StoreBusy if code == sqlite3.SQLITE_BUSY else ForewriteError
        raise fault(f"cannot use your words in {path}: {error}") from error


def has_tables(store: sqlite3.Connection, path: Path) -> bool:
    """False for a new, empty file. Anything else must be a store that this release can read."""
    [application_id] = store.execute("PRAGMA application_id").fetchone()
    [version] = store.execute("PRAGMA user_version").fetchone()
    names = {name for (name,) in store.execute("SELECT name FROM sqlite_master")}
    if not application_id and not names:
        return False
    if application_id == APPLICATION_ID and version > FORMAT_VERSION:
        raise ForewriteError(f"{path} is from a newer Forewrite (format {version}); upgrade")
    if application_id != APPLICATION_ID or not names >= TABLES.keys():
        raise NotAStore
    return True


def _set_aside(path: Path, inode: int | None) -> ForewriteError:
    target = path.with_name(f"{path.name}.damaged-{time.strftime('%Y%m%d')}-{uuid4().hex[:6]}")
    # Another editor may have moved it already, and begun a new one.
    if (now := stamp(path)) and now.inode == inode:
        try:
            with suppress(FileNotFoundError):
                path.rename(target)
                Path(f"{path}-journal").rename(f"{target}-journal")
        except OSError as error:
            return ForewriteError(f"{path} is damaged, and cannot be moved: {error.strerror}")
    return StoreSetAside(f"The file of your words was damaged, and is set aside as {target}.")
