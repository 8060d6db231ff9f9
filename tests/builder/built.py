"""Reads what a build wrote, with plain SQLite."""

import json
import sqlite3
from contextlib import closing


def query(model, sql):
    with closing(sqlite3.connect(f"file:{model}?mode=ro", uri=True)) as database:
        return database.execute(sql).fetchall()


def ngrams(model):
    return dict(query(model, "SELECT trim(context || ' ' || word), count FROM ngrams"))


def build_record(model):
    [(record,)] = query(model, "SELECT value FROM info WHERE key = 'build'")
    return json.loads(record)


def contents(model):
    """Every row of every table, apart from the record of the build."""
    tables = query(model, "SELECT name FROM sqlite_schema WHERE type = 'table'")
    return {
        table: [row for row in query(model, f"SELECT * FROM {table}") if row[0] != "build"]
        for (table,) in tables
    }
