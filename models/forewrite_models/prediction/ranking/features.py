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
        self._of_words, self._of_place = of_words, of_place
        self.names = [feature.name for feature in (*of_words, *of_place)]
        self.floors = np.array([feature.floor for feature in (*of_words, *of_place)], np.float32)

    def logs(self, facts: Facts, words: int) -> Floats:
        """A row for each word, and a last one that stands for all other words."""
        table = np.zeros((len(self.names), words + 1), np.float32)
        table[: len(self._of_words), :-1] = [feature.value(facts) for feature in self._of_words]
        for row, feature in enumerate(self._of_words):
            if feature.of_other_words:
                table[row, -1] = feature.of_other_words(facts)
        rows = table.T
        rows[:, len(self._of_words) :] = [feature.value(facts) for feature in self._of_place]
        logs: Floats = np.log(rows + self.floors)
        return logs
