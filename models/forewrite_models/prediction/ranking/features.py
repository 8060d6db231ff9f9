"""Named features: the one description of what a ranker sees, shared by fitting and by use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from forewrite_models.arrays import Floats

Facts = TypeVar("Facts")


@dataclass(frozen=True)
class Feature(Generic[Facts]):
    name: str
    floor: float  # the ranker sees log(value + floor)
    value: Callable[[Facts], Any]
    of_other_words: Callable[[Facts], float] | None = None  # 0 if not given


class FeatureSet(Generic[Facts]):
    def __init__(
        self, of_words: Sequence[Feature[Facts]], of_place: Sequence[Feature[Facts]]
    ) -> None:
        """Features with a value for each word, and those with one value for all.

        The first is a guess at the probability, which the ranker corrects.
        """
        self._word_values = [feature.value for feature in of_words]
        self._place_values = [feature.value for feature in of_place]
        others = enumerate(feature.of_other_words for feature in of_words)
        self._other_values = [(row, value) for row, value in others if value]
        self.names = [feature.name for feature in (*of_words, *of_place)]
        self.floors = np.array([feature.floor for feature in (*of_words, *of_place)], np.float32)

    def logs(self, facts: Facts, words: int) -> Floats:
        """A row for each word, and a last one that stands for all other words."""
        table, split = np.zeros((len(self.names), words + 1), np.float32), len(self._word_values)
        table[:split, :-1] = [value(facts) for value in self._word_values]
        for row, value in self._other_values:
            table[row, -1] = value(facts)
        rows = table.T
        rows[:, split:] = [value(facts) for value in self._place_values]
        rows += self.floors
        logs: Floats = np.log(rows, out=rows)
        return logs
