"""What a sample's smCE says about the population's. docs/measure.md gives the reasoning.

The smCE is a norm of the residuals y - p, as a signed mass over the predictions. Both simulations draw such
masses on a few hundred positions at most, so their cost does not grow with the sample.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from ..metrics._compiling import Vector
from ..metrics._smooth import norms

CONFIDENCE = 0.95
DRAWS = 999
_FEW_CELLS, _CELLS, _FEW_ROWS = 128, 500, 5000  # a small sample's noise hides what finer cells would show
_LIGHTEST_CLASS = -30  # weights are classed by powers of two, below the largest
_SEED = 0
_TIE = 1e-9  # relative; a redrawn smCE that differs from the observed one by rounding alone is as large


@dataclass(frozen=True)
class Uncertainty:
    interval: tuple[float, float]  # for the population's smCE
    null_mean: float  # of the sample's smCE, if the model were calibrated
    null_quantile: float
    p_value: float

    @property
    def is_evidence(self) -> bool:
        return self.p_value <= 1 - CONFIDENCE


@dataclass(frozen=True)
class _Cells:
    """Rows by cell. A row stands for `count` independent observations, each with `share` of the whole weight."""

    positions: Vector
    index: NDArray[np.intp]
    y_prob: Vector
    residual: Vector
    count: Vector
    share: Vector

    def totals(self, values: Vector) -> Vector:
        return np.asarray(np.bincount(self.index, self.count * values, len(self.positions)), dtype=float)


def uncertainty(
    smce: float, y_true: Vector, y_prob: Vector, weights: Vector | None, are_counts: bool = False, draws: int = DRAWS
) -> Uncertainty:
    cells = _cells(y_true, y_prob, np.ones_like(y_prob) if weights is None else weights, are_counts)
    random = np.random.default_rng(_SEED)
    radius = _radius(cells, norms(cells.positions, _sampling_errors(cells, random, draws)))
    null = norms(cells.positions, _redrawn_residuals(cells, random, draws))
    observed = norms(cells.positions, cells.totals(cells.share * cells.residual)[np.newaxis])[0]
    p_value = (1 + np.count_nonzero(null >= observed * (1 - _TIE) - 1e-15)) / (1 + draws)
    interval = (max(smce - radius, 0.0), min(smce + radius, 1.0))
    return Uncertainty(interval, float(null.mean()), _quantile(null), float(p_value))


def counts_and_shares(y_prob: Vector, weights: Vector | None, are_counts: bool) -> tuple[Vector, Vector]:
    """The independent observations that each row stands for, and the share of the whole weight that each one has."""
    ones = np.ones_like(y_prob)
    count, each = (
        (ones, ones) if weights is None else (weights, ones) if are_counts else (ones, weights / weights.max())
    )
    return count, each / (count * each).sum()


def cell_positions(y_prob: Vector, counts: Vector) -> tuple[Vector, NDArray[np.intp]]:
    """The positions, and each row's among them."""
    positions, cells = np.unique(y_prob), _FEW_CELLS if counts.sum() <= _FEW_ROWS else _CELLS
    if len(positions) <= cells:
        return positions, np.searchsorted(positions, y_prob)
    edges = np.linspace(positions[0], positions[-1], cells + 1)
    index = np.minimum((y_prob - edges[0]) / (edges[-1] - edges[0]) * cells, cells - 1).astype(np.intp)
    return (edges[:-1] + edges[1:]) / 2, index


def _cells(y_true: Vector, y_prob: Vector, weights: Vector, are_counts: bool) -> _Cells:
    y_true, y_prob, weights = (column[weights > 0] for column in (y_true, y_prob, weights))
    count, share = counts_and_shares(y_prob, weights, are_counts)
    return _Cells(*cell_positions(y_prob, count), y_prob, y_true - y_prob, count, share)


def _quantile(draws: Vector, level: float = CONFIDENCE) -> float:
    return float(np.quantile(draws, level, method="higher"))


def cautious_quantile(draws: Vector) -> float:
    """The draws are seeded, so their own error does not average out over samples: this allows one standard error."""
    return _quantile(draws, CONFIDENCE + np.sqrt(CONFIDENCE * (1 - CONFIDENCE) / len(draws)))


def _sampling_errors(cells: _Cells, random: np.random.Generator, draws: int) -> Vector:
    """The multiplier bootstrap: how the residual mass moves when each weight is scaled by 1 + a standard normal.

    A cell's residual and its weight then move as a normal pair, which is drawn without a pass over the rows.
    """
    weight_variance, covariance, residual_variance = (
        cells.totals(cells.share**2 * cells.residual**k) for k in range(3)
    )
    slope = np.divide(covariance, weight_variance, out=np.zeros_like(covariance), where=weight_variance > 0)
    first, second = random.standard_normal((2, draws, len(cells.positions)))
    weight = np.sqrt(weight_variance) * first
    residual = slope * weight + np.sqrt(np.maximum(residual_variance - slope * covariance, 0)) * second
    return np.asarray(residual - np.outer(weight.sum(axis=1), cells.totals(cells.share * cells.residual)))


def _radius(cells: _Cells, errors: Vector) -> float:
    """A bootstrap cannot draw an outcome that the sample lacks. As in Agresti and Coull, z**2 rows stand for those."""
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    one_row = cells.totals(cells.share**3).sum() / cells.totals(cells.share**2).sum()
    return float(np.hypot(cautious_quantile(errors), z**2 * one_row))


def _redrawn_residuals(cells: _Cells, random: np.random.Generator, draws: int) -> Vector:
    """Residual masses when labels are drawn from the predictions: a binomial for a cell's rows of like weight."""
    with np.errstate(divide="ignore"):
        lightness = -np.maximum(np.round(np.log2(cells.share / cells.share.max())), _LIGHTEST_CLASS).astype(np.intp)
    keys, group = np.unique(lightness * len(cells.positions) + cells.index, return_inverse=True)
    squares = cells.count * cells.share**2
    trials, square, chance = (np.bincount(group, values) for values in (cells.count, squares, squares * cells.y_prob))
    # The share and the chance that keep the group's variance.
    share = np.sqrt(square / trials)
    chance = np.divide(chance, square, out=np.zeros(len(keys)), where=square > 0)
    chance = chance.round(12).clip(0, 1)  # the last bits depend on the rows' order, and would change the draws
    surprises = random.binomial(trials.astype(np.int64), chance, (draws, len(keys))) - trials * chance
    cell = keys % len(cells.positions)
    return np.array([np.bincount(cell, share * surprise, len(cells.positions)) for surprise in surprises])
