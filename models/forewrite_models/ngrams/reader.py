"""Reads a model file. Opening costs the same at any size; nothing in the file is trusted."""

import json
import os
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from forewrite_models.arrays import Ints
from forewrite_models.errors import ModelError
from forewrite_models.ngrams import schema
from forewrite_models.shipped import ENGLISH, LANGUAGES, shipped_model
from forewrite_models.sqlite_uri import sqlite_uri
from forewrite_models.text.tokens import (
    AFTER_EVERY_LETTER,
    BOUNDARY,
    FIRST_WORD,
    UNKNOWN,
    fold,
    is_one_word,
)

SHIPPED_NAME = "english"
SHIPPED_MODEL = shipped_model(ENGLISH)

_WORDS_A_QUERY = 1 << 16
_MAX_VALUE_BYTES = 1 << 24
# CPython raises the last two when SQLite's own message or a text value is not what it expects.
_READ_FAULTS = (sqlite3.Error, MemoryError, UnicodeDecodeError)


class Word(NamedTuple):
    word: str  # folded
    form: str  # as usually written
    capitals: int  # percentage of its uses inside a sentence that have a capital


@dataclass(frozen=True, slots=True)
class Continuations:
    """What followed one context, by ascending word id."""

    id: int  # 0 unless a longer context extends this one
    word: Ints
    count: Ints
    adjusted: Ints


def locate(name: str | Path) -> Path:
    """The file that a user means by a path, or by a shipped model's name or language."""
    if str(name) in LANGUAGES:
        return shipped_model(str(name))
    # `Path.expanduser` raises for an unknown user, where "no such file" is the better message.
    return SHIPPED_MODEL if str(name) == SHIPPED_NAME else Path(os.path.expanduser(name))  # noqa: PTH111


class Model:
    def __init__(
        self,
        path: Path,
        *,
        contents: bytes | None = None,
        on_open: Callable[["Model"], object] | None = None,
    ) -> None:
        self.path = path
        self.name = path.stem
        if contents is None and not path.is_file():
            raise ModelError(path, "no such model file")
        self._on_open = on_open
        self._is_released = False
        self._connection = self._open(contents)
        self.word_id = lru_cache(1 << 13)(self._word_id)
        self.word = lru_cache(1 << 13)(self._word)
        self.prefix_range = lru_cache(1 << 13)(self._prefix_range)
        try:
            self._read_header()
        except ModelError:
            self.close()
            raise

    @classmethod
    def from_bytes(cls, contents: bytes, name: str = "memory") -> Self:
        return cls(Path(name), contents=contents)

    def close(self) -> None:
        self._is_released = False
        self._connection.close()

    def release(self) -> None:
        """Lets go of the file until the next query, which calls `on_open` again."""
        self._is_released = True
        self._connection.close()

    def check(self) -> None:
        """Reads the whole file, to find damage that opening it does not."""
        names = schema.tables(self.order)
        if any(self.query(f"PRAGMA quick_check({name})") != [("ok",)] for name in names):
            raise self.damaged("SQLite finds faults in it")

    def _open(self, contents: bytes | None) -> sqlite3.Connection:
        try:
            connection = _connect(self.path, contents)
        except sqlite3.Error as error:
            raise ModelError(self.path, f"cannot open the model ({error})") from error
        if self._on_open:
            self._on_open(self)
        return connection

    def _read_header(self) -> None:
        if self.query("PRAGMA application_id") != [(schema.APPLICATION_ID,)]:
            raise ModelError(self.path, "not a Forewrite model")
        [(version,)] = self.query("PRAGMA user_version")
        if version > schema.FORMAT_VERSION:
            raise ModelError(
                self.path,
                f"a newer model (format {version}) than this Forewrite reads "
                f"(format {schema.FORMAT_VERSION}); upgrade Forewrite",
            )
        # A view or a computed column in a table's place could run for ever.
        found = dict(self.query("SELECT name, sql FROM sqlite_master WHERE type = 'table'"))
        self.order = sum(f"contexts{length}" in found for length in range(schema.MAX_ORDER))
        if not self.order or not schema.tables(self.order).items() <= found.items():
            raise self.damaged("its tables are not a model's")
        try:
            rows = self.query("SELECT key, value FROM info LIMIT 64")
            self.info: dict[str, Any] = {key: json.loads(value) for key, value in rows}
            shape = (self.order, 2, schema.COMMON_COUNT + 1)
            self.spectra: Ints = np.array(self.info["spectra"], np.uint64).reshape(shape)
            self.ngrams = [int(count) for count in self.info["ngrams"]]
            self.build = dict(self.info["build"])
            self.size: int = self.query("SELECT max(id) FROM words")[0][0] + 1
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            raise self.damaged("its description is unreadable") from error
        boundary, unknown = self.word_id(BOUNDARY), self.word_id(UNKNOWN)
        if boundary is None or unknown is None or self.size > schema.MAX_WORDS:
            raise self.damaged("its words are incomplete")
        self.boundary, self.unknown = boundary, unknown

    def _word_id(self, word: str) -> int | None:
        rows = self.query("SELECT id FROM words WHERE word = ?", word)
        return self._checked_id(rows[0][0]) if rows else None

    def _word(self, word_id: int) -> Word | None:
        """The word to offer for an id; None for punctuation, placeholders and anything unsafe."""
        rows = self.query("SELECT word, form, capitals FROM words WHERE id = ?", word_id)
        word, form, capitals = rows[0] if rows else ("", "", 0)
        form = form or word
        is_text = isinstance(word, str) and isinstance(form, str)
        if is_text and is_one_word(form) and fold(form) == fold(word):
            return Word(word, form, capitals if isinstance(capitals, int) else 0)
        return None

    def _prefix_range(self, prefix: str) -> tuple[int, int]:
        """The ids, from and up to, of the words that start with a folded prefix."""
        first = "coalesce((SELECT id FROM words WHERE word >= ? ORDER BY word LIMIT 1), ?)"
        bounds = (prefix or FIRST_WORD, self.size, prefix + AFTER_EVERY_LETTER, self.size)
        [(start, end)] = self.query(f"SELECT {first}, {first}", *bounds)
        return self._checked_id(start - 1) + 1, self._checked_id(end - 1) + 1

    def has_prefix(self, prefix: str) -> bool:
        """Whether any word starts with a folded prefix."""
        start, end = self.prefix_range(prefix)
        return start < end

    def words(self, start: int = 0, end: int = schema.MAX_WORDS) -> list[str]:
        """The folded words with ids in a range."""
        query = "SELECT ifnull(CAST(word AS TEXT), '') FROM words WHERE id >= ? AND id < ?"
        words = [word for (word,) in self.query(query, start, end)]
        if len(words) != min(end, self.size) - start:
            raise self.damaged("its words are incomplete")
        return words

    def word_list(self) -> str:
        """All folded words in id order, each ended by a line break; far quicker than `words`."""
        query = (
            "SELECT group_concat(word, char(10)) FROM words NOT INDEXED WHERE id BETWEEN ? AND ?"
        )
        starts = range(0, self.size, _WORDS_A_QUERY)
        parts = [self.query(query, start, start + _WORDS_A_QUERY - 1)[0][0] for start in starts]
        listed = "".join(f"{part}\n" for part in parts)
        if listed.count("\n") != self.size:
            raise self.damaged("its words are incomplete")
        return listed

    @cached_property
    def unigrams(self) -> Continuations:
        found = self.continuations(0, 0, 0)
        if found is None or not np.array_equal(found.word, np.arange(self.size)):
            raise self.damaged("its words are incomplete")
        return found

    def continuations(self, length: int, parent_id: int, first_word: int) -> Continuations | None:
        """For the context of `length` words that is `first_word` before a shorter context."""
        pages = schema.pages_per_context(self.size)
        key = (parent_id * self.size + first_word) * pages
        query = f"SELECT id, width, entries FROM contexts{length} WHERE key BETWEEN ? AND ?"
        try:
            rows = self.query(query, key, key + pages - 1)
            if not rows:
                return None
            context_id, width, _ = rows[0]
            entries = np.frombuffer(b"".join([row[2] for row in rows]), schema.ENTRY_TYPES[width])
            word = (entries["word"] & (schema.MAX_WORDS - 1)).astype(np.intp)
            self._checked_id(np.maximum.reduce(word))
            return Continuations(int(context_id), word, entries["count"], entries["adjusted"])
        except (ValueError, TypeError, KeyError, OverflowError) as error:
            raise self.damaged("its counts are unreadable") from error

    def _checked_id(self, word_id: int) -> int:
        if not 0 <= word_id < self.size:
            raise self.damaged("a word is missing")
        return word_id

    def query(self, sql: str, *parameters: object) -> list[Any]:
        if self._is_released:
            self._connection, self._is_released = self._open(None), False
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except _READ_FAULTS as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise ModelError(self.path, "not a Forewrite model") from error
            raise self.damaged("SQLite cannot read it") from error

    def damaged(self, reason: str) -> ModelError:
        return ModelError(self.path, f"the model is damaged ({reason}); build it again")


def _connect(path: Path, contents: bytes | None) -> sqlite3.Connection:
    if contents is None:
        connection = sqlite3.connect(sqlite_uri(path.resolve(), "mode=ro&immutable=1"), uri=True)
    else:
        connection = sqlite3.connect(":memory:")
        connection.deserialize(contents)
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_VALUE_BYTES)
    return connection
