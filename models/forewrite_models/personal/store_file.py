"""The personal store's file: where it is, what it holds, and how it is opened."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import platformdirs

from forewrite_models.errors import ForewriteError
from forewrite_models.sqlite_uri import sqlite_uri
from forewrite_models.text.tokens import fold

APPLICATION_ID = int.from_bytes(b"FWRP")
FORMAT_VERSION = 2

ADDED, BLOCKED, ALLOWED, ABBREVIATION = "added", "blocked", "allowed", "abbreviation"
RULE_KINDS = (ADDED, BLOCKED, ALLOWED, ABBREVIATION)
LEARNED = "learned"

TABLES: dict[str, dict[str, type]] = {
    # `word` is folded; `text` is its written form, or an abbreviation's expansion.
    "rules": {"word": str, "kind": str, "text": str},
    # Each text once. `source` is a hash of the text as it was read.
    "texts": {"source": str, "size": int, "tokens": str},
    # The files that hold each text. Paths are hashed, as they could hold a word to be forgotten.
    "places": {"file": str, "folders": str, "inode": str, "source": str},
    # The last two have one row or none, and can be made again from `texts`.
    "model": {"revision": str, "contents": bytes},
    # What has changed in `texts` since `model` was counted.
    "recent": {"revision": str, "sentences": str, "added": bytes, "removed": bytes},
}
_FIRST_TABLES = {"rules", "texts", "model"}

_DAMAGE = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)

Rule = tuple[str, str, str]  # as in the table


class StoreBusy(ForewriteError):
    """Another process is writing."""


class StoreDamaged(ForewriteError):
    """Or it is only half copied."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)

    def __str__(self) -> str:
        return (
            f"The file of your words, {self.args[0]}, is damaged or still being copied. If it stays"
            " so, your next change to a word sets it aside and recovers what it can."
        )


def store_path() -> Path:
    return platformdirs.user_data_path("forewrite", appauthor=False) / "personal.db"


def set_aside_files(path: Path) -> list[Path]:
    return sorted(path.parent.glob(f"{path.name}.damaged-*"))


@contextmanager
def opened(path: Path, wait_seconds: float) -> Iterator[sqlite3.Connection]:
    """Opens a file that exists. Even a reader may write, to undo what a killed writer began."""
    try:
        uri = sqlite_uri(path, "mode=rw")
        store = sqlite3.connect(uri, timeout=wait_seconds, isolation_level=None, uri=True)
        with closing(store):
            yield store
    except UnicodeDecodeError as error:
        raise StoreDamaged(path) from error
    except sqlite3.Error as error:
        if is_damage(error):
            raise StoreDamaged(path) from error
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        fault = StoreBusy if code == sqlite3.SQLITE_BUSY else ForewriteError
        raise fault(f"cannot use your words in {path}: {error}") from error


def is_damage(error: sqlite3.Error) -> bool:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in _DAMAGE and not isinstance(error, sqlite3.ProgrammingError)


def format_of(store: sqlite3.Connection, path: Path) -> int:
    """0 for a new, empty file. Anything else must be a store that this release can read."""
    [application_id] = store.execute("PRAGMA application_id").fetchone()
    [version] = store.execute("PRAGMA user_version").fetchone()
    names = {name for (name,) in store.execute("SELECT name FROM sqlite_master")}
    if not application_id and not names:
        return 0
    if application_id == APPLICATION_ID and version > FORMAT_VERSION:
        raise ForewriteError(f"{path} is from a newer Forewrite (format {version}); upgrade")
    wanted = TABLES.keys() if version == FORMAT_VERSION else _FIRST_TABLES
    if application_id != APPLICATION_ID or version < 1 or not names >= wanted:
        raise StoreDamaged(path)
    return int(version)


def read_rules(store: sqlite3.Connection) -> Iterator[Rule]:
    """Words are folded again, as an earlier release may have folded them otherwise."""
    for word, kind, text in store.execute("SELECT word, kind, text FROM rules"):
        if kind in RULE_KINDS and isinstance(word, str) and isinstance(text, str):
            yield fold(word), kind, text


def read_texts(store: sqlite3.Connection) -> Iterator[tuple[str, str]]:
    """Each source and its tokens, in any format."""
    return store.execute("SELECT source, ifnull(CAST(tokens AS TEXT), '') FROM texts")
