"""Reads the personal store for a predictor. It makes no file, and imports nothing slow."""

import sqlite3
from dataclasses import dataclass, field
from pathlib import Path

from forewrite_models.file_stamp import stamp
from forewrite_models.ngrams.reader import Model
from forewrite_models.personal import store_file
from forewrite_models.personal.store_file import ABBREVIATION, ADDED, ALLOWED, BLOCKED
from forewrite_models.prediction.word_rules import WordRules


@dataclass(frozen=True)
class Personal:
    rules: WordRules = field(default_factory=WordRules)
    model: Model | None = None
    revision: str | None = None


def read_personal(
    path: Path | None = None, earlier: Personal | None = None, wait_seconds: float = 5
) -> Personal:
    """The model of `earlier` is used again if it is still the current one."""
    path = path or store_file.store_path()
    if not stamp(path):
        return Personal()
    with store_file.opened(path, wait_seconds) as store:
        store.execute("BEGIN")
        if not store_file.has_tables(store, path):
            return Personal()
        rules = _read_rules(store)
        [revision] = store.execute("SELECT revision FROM model").fetchone() or [None]
        if revision is None:
            return Personal(rules)
        if earlier and earlier.revision == revision:
            return Personal(rules, earlier.model, revision)
        [contents] = store.execute("SELECT CAST(contents AS BLOB) FROM model").fetchone()
        return Personal(rules, Model.from_bytes(contents, "personal"), revision)


def _read_rules(store: sqlite3.Connection) -> WordRules:
    rules: dict[str, dict[str, str]] = {ADDED: {}, BLOCKED: {}, ALLOWED: {}, ABBREVIATION: {}}
    for word, kind, text in store.execute("SELECT word, kind, text FROM rules"):
        if kind not in rules or not isinstance(word, str) or not isinstance(text, str):
            raise store_file.NotAStore
        rules[kind][word] = text
    return WordRules(
        blocked=frozenset(rules[BLOCKED]),
        allowed=frozenset(rules[ALLOWED]),
        added=frozenset(rules[ADDED].values()),
        abbreviations=rules[ABBREVIATION],
    )
