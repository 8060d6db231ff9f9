"""Where things go in the page's charts. The template draws them, and escapes their text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

WIDTH, HEIGHT = 520, 300
LEFT, RIGHT, TOP, BOTTOM = 54, WIDTH - 20, 32, HEIGHT - 50
WIDE_CLOUD, NARROW_CLOUD = (1040, 360), (400, 440)  # the second is for a phone
MOST_LINES = 5  # that colours tell apart

_LARGEST_TYPE, _SMALLEST_TYPE = 62, 14
_NARROW_LETTERS, _WIDE_LETTERS = "fijlrtI'.", "mwMW"


@dataclass(frozen=True)
class Axis:
    """Maps values to pixels, from `start` to `end`."""

    most: float
    start: float
    end: float
    is_log: bool = False  # a linear axis starts at 0
    least: float = 1  # a logarithmic one at the power of ten below this

    @property
    def _powers(self) -> tuple[int, float]:
        first = int(math.log10(max(self.least, 1)))
        return first, max(math.log10(max(self.most, 1)), first + 1)

    def __call__(self, value: float) -> float:
        if self.is_log:
            first, last = self._powers
            share = (math.log10(max(value, 1)) - first) / (last - first)
        else:
            share = value / max(self.most, 1)
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[int]:
        if self.is_log:
            first, last = self._powers
            return [10**power for power in range(first, int(last) + 1)]
        steps = (step * 10**power for power in range(15) for step in (1, 2, 5))
        step = next(step for step in steps if self.most <= 6 * step)
        return list(range(0, int(self.most) + 1, step))


def across(most: float, is_log: bool = False, least: float = 1) -> Axis:
    return Axis(most, LEFT, RIGHT, is_log, least)


def upward(most: float, is_log: bool = False, least: float = 1) -> Axis:
    return Axis(most, BOTTOM, TOP, is_log, least)


def points(x: Axis, y: Axis, xs: Sequence[float], ys: Sequence[float]) -> str:
    """For a polyline. Zero has no place on a logarithmic axis."""
    return " ".join(f"{x(a)},{y(b)}" for a, b in zip(xs, ys, strict=False) if b or not y.is_log)


class PlacedWord(NamedTuple):
    text: str
    uses: int
    x: float  # of its middle
    y: float
    size: float
    width: float  # it is drawn to this width, so that no font makes words overlap


def cloud(words: Sequence[tuple[str, int]], room: tuple[int, int]) -> list[PlacedWord]:
    """Each word, commonest first, at the first free place on a spiral from the middle."""
    room_width, room_height = room
    turn = np.linspace(0, 1, 4000)
    radius, angle = np.sqrt(turn), np.sqrt(turn) * 2 * np.pi * 26
    xs, ys = room_width / 2 * radius * np.cos(angle), room_height / 2 * radius * np.sin(angle)
    placed: list[PlacedWord] = []
    for text, uses in words:
        least, most = math.sqrt(words[-1][1]), math.sqrt(words[0][1])
        share = (math.sqrt(uses) - least) / (most - least) if most > least else 0.3
        size = _SMALLEST_TYPE + share * (_LARGEST_TYPE - _SMALLEST_TYPE)
        size = min(size, 0.6 * room_width / _ems(text))
        width = size * _ems(text)
        free = (2 * abs(xs) + width < room_width) & (2 * abs(ys) + size < room_height)
        for other in placed:
            is_beside = 2 * abs(xs - other.x) > width + other.width + 18
            free &= is_beside | (2 * abs(ys - other.y) > 1.06 * (size + other.size))
        if free.any():
            measures = (xs[free.argmax()], ys[free.argmax()], size, width)
            placed.append(PlacedWord(text, uses, *(round(float(each), 1) for each in measures)))
    return placed


def _ems(text: str) -> float:
    """About how wide text is in a serif face, in units of its size."""
    narrow = sum(letter in _NARROW_LETTERS for letter in text)
    wide = sum(letter in _WIDE_LETTERS for letter in text)
    capitals = sum(map(str.isupper, text))
    return 0.5 * max(1, cell_len(text)) - 0.2 * narrow + 0.28 * wide + 0.15 * capitals
