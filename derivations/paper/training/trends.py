"""The tests of a trend. Each takes a curve with a row for each seed, and compares values within a seed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .data import Array
from .sweeps import curve

LEAST_CHANGE = 1e-5  # well above single precision's rounding, which differs between processors


@dataclass(frozen=True)
class Shape:
    words: str
    test: Callable[[Array], bool]


@dataclass(frozen=True)
class Trend:
    part: str
    metric: str
    shape: Shape

    def __str__(self) -> str:
        return f"{self.part} {self.metric} {self.shape.words}"

    def holds(self, runs: Array) -> bool:
        return bool(self.shape.test(curve(runs, self.part, self.metric)))


def course(values: Array, grid: Sequence[int]) -> str:
    """In words, what the tests see in a curve."""
    if not _falls(values):
        return "rises" if _falls(-values) else "no clear change"
    rises = np.flatnonzero(_is_positive(np.diff(values)))
    return f"falls, but rises from {grid[rises[0]]} to {grid[rises[0] + 1]}" if rises.size else "falls"


def _is_positive(changes: Array) -> Array:
    standard_error = changes.std(axis=0, ddof=1) / np.sqrt(len(changes))
    return np.asarray(changes.mean(axis=0) > np.maximum(2 * standard_error, LEAST_CHANGE))


def _falls(values: Array) -> bool:
    return bool(_is_positive(values[:, 0] - values[:, -1]))


def _falls_monotonically(values: Array) -> bool:
    return _falls(values) and not _is_positive(np.diff(values)).any()


FALLS = Shape("falls", _falls)
RISES = Shape("rises", lambda values: _falls(-values))
FALLS_MONOTONICALLY = Shape("falls monotonically", _falls_monotonically)
DOES_NOT_FALL = Shape("does not fall", lambda values: not _falls(values))
DOES_NOT_RISE = Shape("does not rise", lambda values: not _falls(-values))
DOES_NOT_KEEP_FALLING = Shape("does not fall monotonically", lambda values: not _falls_monotonically(values))


def ends_above(level: float) -> Shape:
    return Shape(f"ends above {level}", lambda values: values[:, -1].mean() > level)


def ends_below(level: float) -> Shape:
    return Shape(f"ends below {level}", lambda values: values[:, -1].mean() < level)
