"""Changes the personal store, a whole transaction at a time, leaving nothing of what is erased."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from sqlite_utils import Database

from forewrite_models.errors import ForewriteError
from forewrite_models.file_stamp import stamp
from forewrite_models.ngrams.in_memory import own_model
from forewrite_models.personal import store_file
from forewrite_models.personal.store_file import TABLES, StoreSetAside

T = TypeVar("T")

WAIT_SECONDS = 120
# Zero what is deleted, write no copy elsewhere, and lock readers out only while committing.
PRAGMAS = {"secure_delete": "ON", "temp_store": "MEMORY", "cache_spill": "OFF"}
_KEYS: dict[str, Any] = {"rules": ("word", "kind"), "texts": "source", "model": "revision"}


class Store:
    """The store inside a transaction."""

    def __init__(self, database: Database, path: Path) -> None:
        self.path = path
        self.texts_changed = False
        self.must_leave_no_trace = False
        self._database = database

    def rules(self) -> list[tuple[str, str, str]]:
        """Each rule's folded word, kind and text."""
        query = "SELECT word, kind, text FROM rules ORDER BY kind, word"
        return self._database.execute(query).fetchall()

    def has_rule(self, word: str, kind: str) -> bool:
        return self._database.table("rules").count_where("word = ? AND kind = ?", [word, kind]) > 0

    def set_rule(self, word: str, kind: str, text: str) -> None:
        self._database.execute("REPLACE INTO rules VALUES (?, ?, ?)", [word, kind, text])

    def remove_rule(self, word: str, kind: str) -> None:
        self._database.table("rules").delete_where("word = ? AND kind = ?", [word, kind])

    def sources(self) -> list[str]:
        return [row["source"] for row in self._database.query("SELECT source FROM texts")]

    def text(self, source: str) -> list[str]:
        rows = self._database.table("texts").rows_where("source = ?", [source])
        return [token for row in rows for token in str(row["tokens"]).split()]

    def texts(self) -> Iterator[list[str]]:
        return map(self.text, self.sources())

    def set_text(self, source: str, tokens: list[str]) -> None:
        if tokens == self.text(source):
            return
        self.texts_changed = True
        self._database.table("texts").delete_where("source = ?", [source])
        if tokens:
            self._database.table("texts").insert({"source": source, "tokens": " ".join(tokens)})

    def recount(self) -> None:
        contents = own_model(self.texts())
        self._database.table("model").delete_where()
        if contents:
            self._database.table("model").insert({"revision": uuid4().hex, "contents": contents})


def with_store(action: Callable[[Store], T], notify: Callable[[str], None], *, create: bool) -> T:
    """Runs `action` as one transaction. `notify` hears of a damaged file that was set aside.

    Without `create`, a store that does not exist is an empty one, and no file is made.
    """
    path = store_file.store_path()
    try:
        return _attempt(action, path, create)
    except StoreSetAside as notice:
        notify(str(notice))
        return _attempt(action, path, create)


def _attempt(action: Callable[[Store], T], path: Path, create: bool) -> T:
    if not create and not stamp(path):
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as nothing:
            return _transact(action, nothing, path)
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)
    except OSError as error:
        raise ForewriteError(f"cannot store your words in {path}: {error.strerror}") from error
    with store_file.opened(path, WAIT_SECONDS) as connection:
        return _transact(action, connection, path)


def _transact(action: Callable[[Store], T], connection: sqlite3.Connection, path: Path) -> T:
    database = Database(connection, execute_plugins=False)
    for name, value in PRAGMAS.items():
        connection.execute(f"PRAGMA {name} = {value}")
    connection.execute("BEGIN IMMEDIATE")
    if not store_file.has_tables(connection, path):
        for name, columns in TABLES.items():
            database.table(name).create(columns, pk=_KEYS[name])
        connection.execute(f"PRAGMA application_id = {store_file.APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {store_file.FORMAT_VERSION}")
    store = Store(database, path)
    result = action(store)
    if store.texts_changed:
        store.recount()
    connection.execute("COMMIT")
    if store.must_leave_no_trace:
        connection.execute("VACUUM")
    return result
