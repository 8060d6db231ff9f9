"""Gives a new file the store's tables, and brings one of an earlier format up to date."""

import sqlite3
from typing import Any

from sqlite_utils import Database

from forewrite_models.personal import store_file
from forewrite_models.personal.store_file import TABLES

_KEYS: dict[str, Any] = {
    "rules": ("word", "kind"),
    "texts": "source",
    "places": "file",
    "model": "revision",
    "recent": "revision",
}


def start_afresh(connection: sqlite3.Connection) -> None:
    """Inside a transaction. Only the model is kept, if there is one."""
    database = Database(connection, execute_plugins=False)
    for name, columns in TABLES.items():
        if name != "model":
            database.table(name).drop(ignore=True)
        database.table(name).create(columns, pk=_KEYS[name], if_not_exists=True)
    database.table("places").create_index(["source"])
    connection.execute(f"PRAGMA application_id = {store_file.APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {store_file.FORMAT_VERSION}")
