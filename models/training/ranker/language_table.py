"""Makes the table that tells the language, from the commonest words of each shipped model."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from forewrite_models.arrays import best_ids
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.writer import new_database
from forewrite_models.prediction.languages.table import COST_SCALE
from forewrite_models.prediction.ranking.model_evidence import ModelEvidence

_WORDS_A_LANGUAGE = 7_000
_LARGEST_COST = 6.5
_MARKERS, _MARKER_COST = 12, 2.5


def write_table(models: Mapping[str, Model], target: Path) -> None:
    sources = [ModelEvidence(model, "kneser-ney") for model in models.values()]
    common = [_common_words(source) for source in sources]
    words = sorted({word for listed in common for word in listed})
    frequency = np.array([[source.frequency_of(word) for source in sources] for word in words])
    rarity = frequency.max(axis=1, keepdims=True) / (frequency + 1e-12)
    costs = np.log(rarity).clip(0, _LARGEST_COST)
    is_marker = np.sort(costs)[:, 1] >= _MARKER_COST
    with new_database(target) as table:
        table.execute("CREATE TABLE languages (id INTEGER PRIMARY KEY, code TEXT, markers TEXT)")
        table.execute("CREATE TABLE words (word TEXT PRIMARY KEY, costs BLOB) WITHOUT ROWID")
        for place, code in enumerate(models):
            own = frequency[:, place] * (is_marker & (costs[:, place] == 0))
            markers = {words[i]: own.item(i) for i in best_ids(own, _MARKERS) if own[i]}
            row = place, code, json.dumps(markers)
            table.execute("INSERT INTO languages VALUES (?, ?, ?)", row)
        scaled = map(bytes, np.rint(costs * COST_SCALE).astype(np.uint8))
        table.executemany("INSERT INTO words VALUES (?, ?)", zip(words, scaled, strict=True))
        table.commit()
        table.execute("VACUUM")


def _common_words(source: ModelEvidence) -> list[str]:
    """Not names, which say nothing of the language around them."""
    entries = map(source.model.word, best_ids(source.frequency, 2 * _WORDS_A_LANGUAGE).tolist())
    return [entry.word for entry in entries if entry and entry.capitals < 50][:_WORDS_A_LANGUAGE]
