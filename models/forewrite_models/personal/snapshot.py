"""Reads the personal store for a predictor. It changes no file, and imports nothing slow."""

import sqlite3
from dataclasses import dataclass, field, replace
from pathlib import Path

from forewrite_models.errors import ModelError
from forewrite_models.file_stamp import stamp
from forewrite_models.ngrams.layered import with_change
from forewrite_models.ngrams.reader import Model
from forewrite_models.personal import store_file
from forewrite_models.personal.store_file import ABBREVIATION, ADDED, ALLOWED, BLOCKED, RULE_KINDS
from forewrite_models.prediction.word_rules import WordRules

NAME = "personal"


@dataclass(frozen=True)
class Personal:
    rules: WordRules = field(default_factory=WordRules)
    model: Model | None = None
    settled: Model | None = None  # the model, less the recent change
    revisions: tuple[object, object] = (None, None)  # of `settled`, and of the change
    needs_recount: bool = False  # the texts are there, but their model is missing or unreadable


def read_personal() -> Personal:
    """If the model is unreadable, it is counted again, in memory."""
    personal = follow_personal(store_file.store_path(), Personal(), wait_seconds=5)
    if not personal.needs_recount:
        return personal
    from forewrite_models.ngrams.in_memory import own_model
    from forewrite_models.personal.store import look_in_store

    contents = look_in_store(lambda store: own_model(text for _, text in store.texts()))
    return Personal(personal.rules, Model.from_bytes(contents, NAME) if contents else None)


def follow_personal(path: Path, earlier: Personal, wait_seconds: float) -> Personal:
    """The models of `earlier` are used again if they are still the current ones."""
    if not stamp(path):
        return Personal()
    with store_file.opened(path, wait_seconds) as store:
        store.execute("BEGIN")
        if not (version := store_file.format_of(store, path)):
            return Personal()
        rules = _read_rules(store)
        try:
            return replace(_read_models(store, version, earlier), rules=rules)
        except (ModelError, KeyError):
            return Personal(rules, needs_recount=True)
        except sqlite3.Error as error:
            if not store_file.is_damage(error):
                raise
            return Personal(rules, needs_recount=True)


def read_settled(store: sqlite3.Connection) -> Model | None:
    [contents] = store.execute("SELECT CAST(contents AS BLOB) FROM model").fetchone() or [None]
    return Model.from_bytes(contents, NAME) if contents else None


def _read_models(store: sqlite3.Connection, version: int, earlier: Personal) -> Personal:
    revision = store.execute("SELECT revision FROM model").fetchone()
    recent = store.execute("SELECT revision FROM recent").fetchone() if version > 1 else None
    if revision and (revision, recent) == earlier.revisions:
        return earlier
    is_same = revision == earlier.revisions[0] and earlier.settled
    if not (settled := earlier.settled if is_same else read_settled(store)):
        return Personal(needs_recount=store.execute("SELECT 1 FROM texts").fetchone() is not None)
    query = "SELECT CAST(added AS BLOB), CAST(removed AS BLOB) FROM recent"
    model = with_change(settled, *store.execute(query).fetchone()) if recent else settled
    return Personal(WordRules(), model, settled, (revision, recent))


def _read_rules(store: sqlite3.Connection) -> WordRules:
    rules: dict[str, dict[str, str]] = {kind: {} for kind in RULE_KINDS}
    for word, kind, text in store_file.read_rules(store):
        rules[kind][word] = text
    return WordRules(
        blocked=frozenset(rules[BLOCKED]),
        allowed=frozenset(rules[ALLOWED]),
        added=frozenset(rules[ADDED].values()),
        abbreviations=rules[ABBREVIATION],
    )
