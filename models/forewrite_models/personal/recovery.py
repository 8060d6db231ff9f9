"""Sets a damaged store aside, and reads what can still be read of it."""

import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from forewrite_models.errors import ForewriteError
from forewrite_models.file_stamp import Stamp, stamp
from forewrite_models.personal.places import Place
from forewrite_models.personal.store_file import Rule, read_rules, read_texts
from forewrite_models.sqlite_uri import sqlite_uri

T = TypeVar("T")


@dataclass
class Contents:
    """All that cannot be made again."""

    rules: list[Rule] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)
    places: list[tuple[Place, str]] = field(default_factory=list)


def set_aside(path: Path, damaged: Stamp | None) -> Path | None:
    """None if the file has changed since: another editor may have moved it and begun anew."""
    if stamp(path) != damaged:
        return None
    target = path.with_name(f"{path.name}.damaged-{time.strftime('%Y%m%d')}-{uuid4().hex[:6]}")
    try:
        path.rename(target)
        with suppress(FileNotFoundError):
            Path(f"{path}-journal").rename(f"{target}-journal")
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ForewriteError(f"{path} is damaged, and cannot be moved: {error.strerror}") from error
    return target


def salvage(copy: Path) -> Contents:
    """Each table as far as it can be read."""
    with closing(sqlite3.connect(sqlite_uri(copy, "mode=ro&immutable=1"), uri=True)) as store:
        # Without this, SQLite refuses the whole of a file that is cut short.
        store.execute("PRAGMA writable_schema = ON")
        rules = _until_fault(lambda: read_rules(store))
        texts = dict(_until_fault(lambda: read_texts(store)))
        rows = _until_fault(
            lambda: store.execute("SELECT file, folders, inode, source FROM places")
        )
    places = [(Place(*row[:3]), row[3]) for row in rows if row[3] in texts]
    return Contents(rules, texts, places)


def _until_fault(rows: Callable[[], Iterable[T]]) -> list[T]:
    found: list[T] = []
    with suppress(sqlite3.Error, UnicodeDecodeError, MemoryError):
        for row in rows():
            found.append(row)
    return found
