"""The bins of a reliability diagram."""

from dataclasses import dataclass

import numpy as np

from ..metrics._binning import bin_indices
from ..metrics._compiling import Indices, Vector
from ._predictions import Predictions


@dataclass(frozen=True)
class Bin:
    low: float
    high: float  # left out of the bin, unless it is the last
    count: int
    share: float  # of the whole weight
    mean_prediction: float | None
    mean_label: float | None


def make_bins(sample: Predictions, count: int, equal_mass: bool) -> list[Bin]:
    weights = np.ones_like(sample.y_prob) if sample.weights is None else sample.weights / sample.weights.max()
    if equal_mass:
        edges, index = _equal_mass(sample.y_prob, weights, count)
    else:
        edges, index = np.arange(count + 1) / count, bin_indices(sample.y_prob, count)
    columns = (None, weights, weights * sample.y_prob, weights * sample.y_true)
    rows, mass, predicted, observed = (np.bincount(index, column, len(edges) - 1).tolist() for column in columns)
    total = sum(mass)
    return [
        Bin(low, high, size, weight / total, p / weight if weight else None, y / weight if weight else None)
        for low, high, size, weight, p, y in zip(
            edges[:-1].tolist(), edges[1:].tolist(), rows, mass, predicted, observed, strict=True
        )
    ]


def _equal_mass(y_prob: Vector, weights: Vector, count: int) -> tuple[Vector, Indices]:
    """Equal predictions stay together, in the bin that holds the middle of their weight. So there may be fewer bins."""
    values, group = np.unique(y_prob, return_inverse=True)
    mass = np.bincount(group, weights)
    wanted = np.minimum((np.cumsum(mass) - mass / 2) / mass.sum() * count, count - 1).astype(int)
    cuts = values[1:][np.diff(wanted) > 0]
    return np.concatenate([[0.0], cuts, [1.0]]), np.searchsorted(cuts, y_prob, side="right")
