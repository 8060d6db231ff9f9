"""Reads many of a model's contexts at once, as arrays."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from forewrite_models.arrays import Ints
from forewrite_models.ngrams import schema
from forewrite_models.ngrams.counting import run_starts
from forewrite_models.ngrams.reader import Model

_KEYS_A_QUERY = 100_000
_COLUMNS = "c.key, c.id, c.width, c.entries"


@dataclass(frozen=True)
class ContextRows:
    """Contexts of one length in key order, and their entries by context and then by word."""

    key: Ints  # `parent id * words + first word`
    id: Ints  # 0 unless a longer context extends this one
    context: Ints  # by entry, as are the rest: its place in `key`
    word: Ints
    count: Ints
    adjusted: Ints


def contexts_between(model: Model, length: int, start: int, stop: int) -> ContextRows:
    pages = schema.pages_per_context(model.size)
    query = f"SELECT {_COLUMNS} FROM contexts{length} c WHERE key >= ? AND key < ? ORDER BY key"
    return _decoded(model, model.query(query, start * pages, min(stop * pages, (1 << 63) - 1)))


def contexts_among(model: Model, length: int, keys: Ints) -> ContextRows:
    """Those of the ascending keys that the model has."""
    pages = schema.pages_per_context(model.size)
    query = (
        f"SELECT {_COLUMNS} FROM json_each(?) wanted CROSS JOIN contexts{length} c"
        f" ON c.key BETWEEN wanted.value AND wanted.value + {pages - 1}"
    )
    rows = []
    for start in range(0, len(keys), _KEYS_A_QUERY):
        rows += model.query(
            query, json.dumps((keys[start : start + _KEYS_A_QUERY] * pages).tolist())
        )
    return _decoded(model, rows)


def _decoded(model: Model, rows: list[Any]) -> ContextRows:
    try:
        key, page_id, width = (np.array([row[at] for row in rows], np.int64) for at in range(3))
        sizes = np.array([len(row[3]) for row in rows], np.int64) // (schema.WORD_BYTES + 2 * width)
        fields = np.zeros((3, sizes.sum()), np.int64)
        for size, entry_type in schema.ENTRY_TYPES.items():
            entries = np.frombuffer(
                b"".join([row[3] for row in rows if row[2] == size]), entry_type
            )
            word = entries["word"] & (schema.MAX_WORDS - 1)
            places = np.flatnonzero(np.repeat(width == size, sizes))
            for field, values in zip(
                fields, (word, entries["count"], entries["adjusted"]), strict=True
            ):
                field[places] = values
        if not fields[1].all() or fields[0].max(initial=0) >= model.size:
            raise ValueError("an n-gram never occurred, or has no word")
    except (ValueError, TypeError, OverflowError) as error:
        raise model.damaged("its counts are unreadable") from error
    key //= schema.pages_per_context(model.size)
    is_first_page = run_starts(key)
    context = np.repeat(np.cumsum(is_first_page) - 1, sizes)
    return ContextRows(key[is_first_page], page_id[is_first_page], context, *fields)
