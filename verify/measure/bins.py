"""The bins of a reliability diagram."""

from dataclasses import dataclass

import numpy as np

from ..metrics._binning import bin_indices
from ..metrics._compiling import Indices, Vector
from .options import Options
from .samples import Predictions


@dataclass(frozen=True)
class Bin:
    low: float
    high: float  # left out of the bin, unless it is the last
    count: int
    share: float  # of the whole weight
    mean_prediction: float | None
    mean_label: float | None
    effective_count: float  # of independent rows of equal weight whose mean label would be as precise


def make_bins(sample: Predictions, options: Options) -> list[Bin]:
    given = np.ones_like(sample.y_prob) if sample.weights is None else sample.weights
    weights = given / given.max()
    if options.equal_mass:
        edges, index = _equal_mass(sample.y_prob, weights, options.bins)
    else:
        edges, index = np.arange(options.bins + 1) / options.bins, bin_indices(sample.y_prob, options.bins)
    squares = weights / given.max() if options.counts else weights**2
    columns = (None, weights, weights * sample.y_prob, weights * sample.y_true, squares)
    sums = (np.bincount(index, column, len(edges) - 1).tolist() for column in columns)
    total = float(weights.sum())
    return [
        Bin(low, high, rows, mass / total, p / mass, y / mass, mass**2 / square if square else 1.0)
        if mass
        else Bin(low, high, rows, 0.0, None, None, 0.0)
        for low, high, rows, mass, p, y, square in zip(edges[:-1].tolist(), edges[1:].tolist(), *sums, strict=True)
    ]


def _equal_mass(y_prob: Vector, weights: Vector, count: int) -> tuple[Vector, Indices]:
    """Equal predictions stay together, in the bin that holds the middle of their weight. So there may be fewer bins."""
    values, group = np.unique(y_prob, return_inverse=True)
    mass = np.bincount(group, weights)
    wanted = np.minimum((np.cumsum(mass) - mass / 2) / mass.sum() * count, count - 1).astype(int)
    cuts = values[1:][np.diff(wanted) > 0]
    return np.concatenate([[0.0], cuts, [1.0]]), np.searchsorted(cuts, y_prob, side="right")
