"""The two sides of a bound along one training run, and the hypotheses that the run meets."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .data import Array

ROUNDING = 1e-9


@dataclass(frozen=True)
class Comparison:
    """One run's two sides after each of `steps`. A bound that is not below `trivial` says nothing."""

    steps: Array
    left: Array
    bound: Array
    trivial: Array | float
    hypotheses: Mapping[str, Any]

    @property
    def unmet(self) -> list[str]:
        return [name for name, is_met in self.hypotheses.items() if not is_met]

    @property
    def bites(self) -> Array:
        return self.bound < self.trivial

    @property
    def fails(self) -> Array:
        return ~(self.left <= self.bound * (1 + ROUNDING))  # so that NaN fails


def running_mean(values: Array) -> Array:
    """Entry T - 1 is the mean of the first T entries."""
    return np.asarray((values.cumsum(axis=0).T / np.arange(1, len(values) + 1)).T)
