"""The commonest words of the shipped languages, and what each says about the language.

One small table speaks for all the models, so that none is opened until its language is written.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from forewrite_models.arrays import Floats
from forewrite_models.shipped import DATA
from forewrite_models.sqlite_uri import sqlite_uri
from forewrite_models.text.tokens import AFTER_EVERY_LETTER

TABLE = DATA / "languages.db"
# A word's costs are a byte for each language: the log of how much rarer it is there, times this.
COST_SCALE = 10
_LEAST_SHARE_HELD = 0.2


class LanguageTable:
    def __init__(self, path: Path) -> None:
        uri = sqlite_uri(path, "mode=ro&immutable=1")
        self._connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        self._connection.execute("PRAGMA cache_size = 32")
        rows = self._connection.execute("SELECT code, markers FROM languages ORDER BY id")
        # By language: the frequency of some common words that the other languages lack.
        self._markers: dict[str, dict[str, float]] = {code: json.loads(m) for code, m in rows}
        self.codes = list(self._markers)
        self.costs = lru_cache(1 << 12)(self._costs)

    def _costs(self, word: str) -> Floats | None:
        row = self._connection.execute("SELECT costs FROM words WHERE word = ?", [word]).fetchone()
        return np.frombuffer(row[0], np.uint8) / COST_SCALE if row else None

    def language_of_prefix(self, prefix: str) -> str | None:
        """The language that most of the words with a folded beginning are commonest in."""
        query = "SELECT costs FROM words WHERE word >= ? AND word < ? LIMIT 50"
        rows = self._connection.execute(query, [prefix, prefix + AFTER_EVERY_LETTER])
        homes = Counter(self.codes[costs.index(0)] for (costs,) in rows)
        return homes.most_common(1)[0][0] if homes else None

    def languages_held(self, frequency_of: Callable[[str], float]) -> list[str]:
        """The languages that make up a good part of a model, the largest first."""
        shares = {
            code: sum(min(frequency_of(word), 2 * usual) for word, usual in markers.items())
            / sum(markers.values())
            for code, markers in self._markers.items()
        }
        held = [code for code, share in shares.items() if share >= _LEAST_SHARE_HELD]
        return sorted(held, key=lambda code: -shares[code])


@cache
def language_table() -> LanguageTable:
    return LanguageTable(TABLE)
