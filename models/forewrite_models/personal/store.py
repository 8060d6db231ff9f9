"""Changes the personal store, a whole transaction at a time, leaving nothing of what is erased."""

import json
import os
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from forewrite_models.errors import ForewriteError, ModelError
from forewrite_models.file_stamp import stamp
from forewrite_models.ngrams.in_memory import Change, own_model
from forewrite_models.ngrams.layered import min_counts_of
from forewrite_models.ngrams.reader import Model
from forewrite_models.personal import recovery, store_file
from forewrite_models.personal.places import IMPORTED, Place, text_key
from forewrite_models.personal.recovery import Contents
from forewrite_models.personal.snapshot import read_settled
from forewrite_models.personal.store_file import FORMAT_VERSION, Rule, StoreDamaged
from forewrite_models.text.tokens import UNKNOWN, fold

T = TypeVar("T")

WAIT_SECONDS = 120
# A damaged file may be one that is being copied in. It is set aside once it has lain still so long.
STILL_SECONDS = 2.0
STILL_SECONDS_IN_HASTE = 60
# A store this small is recounted as quickly as a change to it is counted.
SMALL_TOKENS = 5_000
# Zero what is deleted, write no copy elsewhere, and lock readers out only while committing.
PRAGMAS = {"secure_delete": "ON", "temp_store": "MEMORY", "cache_spill": "OFF"}


class Store:
    """The store inside a transaction."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self.path = path
        self.must_leave_no_trace = False
        self.must_recount = False
        self.unsettled_tokens = 0  # in `recent`, once the transaction is over
        self._execute = connection.execute
        self._connection = connection
        self._change = Change()  # in this transaction
        self._settled: Model | None = None

    def rules(self) -> list[Rule]:
        return sorted(store_file.read_rules(self._connection), key=lambda rule: rule[1::-1])

    def has_rule(self, word: str, kind: str) -> bool:
        query = "SELECT 1 FROM rules WHERE word = ? AND kind = ?"
        return self._execute(query, [word, kind]).fetchone() is not None

    def set_rule(self, word: str, kind: str, text: str) -> None:
        self._execute("REPLACE INTO rules VALUES (?, ?, ?)", [word, kind, text])

    def remove_rule(self, word: str, kind: str) -> bool:
        query = "DELETE FROM rules WHERE word = ? AND kind = ?"
        return self._execute(query, [word, kind]).rowcount > 0

    def remove_rules(self) -> None:
        self._execute("DELETE FROM rules")

    def texts(self) -> Iterator[tuple[str, str]]:
        """Each source and its tokens."""
        return store_file.read_texts(self._connection)

    def text(self, source: str) -> str:
        row = self._execute("SELECT CAST(tokens AS TEXT) FROM texts WHERE source = ?", [source])
        return str((row.fetchone() or [""])[0] or "")

    def set_text(self, source: str, tokens: str) -> None:
        if tokens != (old := self.text(source)):
            self._change.replace(old, tokens)
            self._execute("DELETE FROM texts WHERE source = ?", [source])
            if tokens:
                self._insert_text(source, tokens)

    def size(self) -> int:
        """Of all texts, in words and punctuation marks."""
        return int(self._execute("SELECT total(size) FROM texts").fetchone()[0])

    def source_at(self, file: str) -> str | None:
        row = self._execute("SELECT source FROM places WHERE file = ?", [file]).fetchone()
        return row and row[0]  # type: ignore[no-any-return]

    def places_of(self, source: str) -> list[Place]:
        query = "SELECT file, folders, inode FROM places WHERE source = ?"
        return [Place(*row) for row in self._execute(query, [source])]

    def files_under(self, folder: str) -> set[str]:
        query = "SELECT file FROM places WHERE instr(folders, ?)"
        return {file for (file,) in self._execute(query, [folder])}

    def add_place(self, place: Place, source: str) -> None:
        self._execute("REPLACE INTO places VALUES (?, ?, ?, ?)", [*place, source])

    def remove_places(self, files: Iterable[str]) -> int:
        """A text goes with the last file that holds it. Returns how many were there."""
        removed = 0
        for file in files:
            if source := self.source_at(file):
                removed += 1
                self._execute("DELETE FROM places WHERE file = ?", [file])
                if not self._execute("SELECT 1 FROM places WHERE source = ?", [source]).fetchone():
                    self.set_text(source, "")
        return removed

    def remove_texts(self) -> None:
        for table in ("texts", "places", "model", "recent"):
            self._execute(f"DELETE FROM {table}")

    def words_among(self, words: Collection[str]) -> set[str]:
        """Those of some folded words that the texts now hold, by the model if there is one."""
        if not words:
            return set()
        uses: Counter[str] = Counter()
        texts: Iterable[tuple[str, int]] = ((text, 1) for _, text in self.texts())
        try:
            if settled := self._settled_model():
                ids = {word: settled.word_id(word) for word in words}
                counts = settled.unigrams.count
                uses.update({word: counts.item(at) for word, at in ids.items() if at is not None})
                texts = self._unsettled().sentences.items()
        except ModelError:
            self.must_recount = True
        for text, times in texts:
            for token in text.split():
                uses[fold(token)] += times
        return {word for word in words if uses[word] > 0}

    def restore(self, contents: Contents) -> None:
        """Into empty tables. A text that no file is known to hold goes by its own name."""
        for rule in contents.rules:
            self.set_rule(*rule)
        placed = {source for _, source in contents.places}
        for source, tokens in contents.texts.items():
            if source not in placed:
                self.add_place(Place(source), source := _own_name(source, tokens))
            self.must_recount |= bool(self.text(source))
            self._insert_text(source, tokens)
        for place, source in contents.places:
            self.add_place(place, source)

    def count(self, in_haste: bool) -> None:
        """Brings the derived tables up to date: in haste, only with the change."""
        change = self._unsettled()
        if not (self._change or self.must_recount):
            self.unsettled_tokens = change.tokens
            return
        self._execute("DELETE FROM recent")
        if in_haste and self.size() > SMALL_TOKENS:
            with suppress(ModelError):
                if not self.must_recount and (settled := self._settled_model()):
                    row = [uuid4().hex, json.dumps(change.sentences, ensure_ascii=False)]
                    models = change.models(min_counts_of(settled))
                    if change:
                        self._execute("INSERT INTO recent VALUES (?, ?, ?, ?)", [*row, *models])
                    self.unsettled_tokens = change.tokens
                    return
            # A reader finds it missing, and asks for a recount.
            self._execute("DELETE FROM model")
            return
        self.close()
        self._execute("DELETE FROM model")
        if contents := own_model(text for _, text in self.texts()):
            self._execute("INSERT INTO model VALUES (?, ?)", [uuid4().hex, contents])

    def is_settled(self) -> bool:
        return not self._execute("SELECT 1 FROM recent").fetchone()

    def close(self) -> None:
        if self._settled:
            self._settled.close()

    def _insert_text(self, source: str, tokens: str) -> None:
        size = tokens.count(" ") + 1 - tokens.count(UNKNOWN)
        self._execute("REPLACE INTO texts VALUES (?, ?, ?)", [source, size, tokens])

    def _settled_model(self) -> Model | None:
        self._settled = self._settled or read_settled(self._connection)
        return self._settled

    def _unsettled(self) -> Change:
        [sentences] = self._execute("SELECT sentences FROM recent").fetchone() or ["{}"]
        try:
            change = Change(json.loads(sentences))
        except (ValueError, TypeError):
            self.must_recount, change = True, Change()
        change.merge(self._change)
        return change


def with_store(
    action: Callable[[Store], T],
    notify: Callable[[str], None],
    *,
    create: bool,
    in_haste: bool = False,
) -> T:
    """Runs `action` as one transaction. `notify` hears of a damaged file that was set aside.

    Without `create`, a store that does not exist is an empty one, and no file is made.
    `in_haste` leaves a large store's recount for later, and does not wait for a copy to finish.
    """
    path, recovered = store_file.store_path(), None
    while True:
        try:
            return _attempt(action, path, create, in_haste)
        except StoreDamaged:
            if recovered:
                raise
            damaged = stamp(path)
            if not in_haste:
                time.sleep(STILL_SECONDS)
            elif damaged and time.time() - damaged.changed / 1e9 < STILL_SECONDS_IN_HASTE:
                raise
        if copy := recovery.set_aside(path, damaged):
            recovered = recovery.salvage(copy)
            _attempt(lambda store: _recover(store, recovered), path, True, in_haste)  # noqa: B023
            notify(
                f"The file of your words was damaged, and is set aside as {copy}. Rules recovered: "
                f"{len(recovered.rules):,}. Texts recovered: {len(recovered.texts):,}."
            )


def look_in_store(action: Callable[[Store], T]) -> T:
    """For `rules` and `texts` alone, which every format has. The file may be read-only."""
    path = store_file.store_path()
    if stamp(path):
        with store_file.opened(path, WAIT_SECONDS) as connection:
            connection.execute("BEGIN")
            if store_file.format_of(connection, path):
                return action(Store(connection, path))
    return _in_nothing(action, path)


def _recover(store: Store, contents: Contents) -> None:
    store.restore(contents)
    store.must_recount = True


def _own_name(source: str, tokens: str) -> str:
    return source if source == IMPORTED.file else text_key(tokens)


def _in_nothing(action: Callable[[Store], T], path: Path) -> T:
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as nothing:
        return _transact(action, nothing, path, in_haste=False)


def _attempt(action: Callable[[Store], T], path: Path, create: bool, in_haste: bool) -> T:
    if not create and not stamp(path):
        return _in_nothing(action, path)
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        # Closing a file drops all of this process's locks on it, so one that exists is not opened.
        with suppress(FileExistsError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_RDWR, 0o600))
        if os.name != "nt" and (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o600)
    except OSError as error:
        raise ForewriteError(f"cannot store your words in {path}: {error.strerror}") from error
    with store_file.opened(path, WAIT_SECONDS) as connection:
        return _transact(action, connection, path, in_haste)


def _transact(
    action: Callable[[Store], T], connection: sqlite3.Connection, path: Path, in_haste: bool
) -> T:
    for name, value in PRAGMAS.items():
        connection.execute(f"PRAGMA {name} = {value}")
    connection.execute("BEGIN IMMEDIATE")
    with closing(Store(connection, path)) as store:
        if (version := store_file.format_of(connection, path)) < FORMAT_VERSION:
            from forewrite_models.personal.table_setup import start_afresh  # slow to import

            # Format 1 had each text under the hash of its file's path.
            contents = Contents(store.rules(), dict(store.texts())) if version else Contents()
            start_afresh(connection)
            store.restore(contents)
        result = action(store)
        # What a save took out is still in the model, and would be a trace.
        store.must_recount |= store.must_leave_no_trace and not store.is_settled()
        store.count(in_haste)
    connection.execute("COMMIT")
    if store.must_leave_no_trace:
        connection.execute("VACUUM")
    return result
