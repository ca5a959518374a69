"""Two models on the same rows. docs/measure.md gives the reasoning."""

from dataclasses import dataclass

import numpy as np

from .. import metrics
from ..metrics._smooth import norms
from .bounds import Range
from .samples import Predictions, Vector
from .uncertainty import CONFIDENCE, DRAWS, cautious_quantile, cell_positions, counts_and_shares

_BLOCKS = 1000  # the bootstrap has a multiplier for each block of rows, so its cost does not grow with the sample
_SEED = 0


@dataclass(frozen=True)
class Difference:
    difference: float
    interval: Range


@dataclass(frozen=True)
class Comparison:
    """Each difference is the column's value less the baseline's."""

    column: str
    baseline: str
    n: int
    smce: Difference
    brier: Difference


def compare(sample: Predictions, baseline: Predictions, are_counts: bool, draws: int = DRAWS) -> Comparison | None:
    """None if they share fewer than two observations."""
    is_shared = sample.is_used & baseline.is_used
    own, other = is_shared[sample.is_used], is_shared[baseline.is_used]
    weights = np.ones(own.sum()) if sample.weights is None else sample.weights[own]
    columns = np.array(
        [sample.y_true[own], sample.y_prob[own], baseline.y_true[other], baseline.y_prob[other], weights]
    )
    columns = columns[:, weights > 0]
    if (columns[4].sum() if are_counts else columns.shape[1]) < 2:
        return None
    y, p, base_y, base_p, weights = columns[:, np.lexsort(columns)]  # so that the rows' order does not matter
    counts, shares = counts_and_shares(p, weights, are_counts)
    smce = metrics.smce(y, p, weights) - metrics.smce(base_y, base_p, weights)
    radius = _smce_radius([(y, p), (base_y, base_p)], counts, shares, draws)
    return Comparison(
        sample.name,
        baseline.name,
        int(is_shared.sum()),
        Difference(smce, (max(smce - radius, -1.0), min(smce + radius, 1.0))),
        _mean_difference((y - p) ** 2 - (base_y - base_p) ** 2, counts, shares),
    )


def _mean_difference(differences: Vector, counts: Vector, shares: Vector) -> Difference:
    from scipy.special import stdtrit

    mean, squares = float((counts * shares) @ differences), counts * shares**2
    freedom = max(1 / squares.sum() - 1, 1e-2)
    error = np.sqrt(squares @ (differences - mean) ** 2 * (1 + 1 / freedom))
    radius = float(stdtrit(freedom, (1 + CONFIDENCE) / 2) * error)
    return Difference(mean, (max(mean - radius, -1.0), min(mean + radius, 1.0)))


def _smce_radius(models: list[tuple[Vector, Vector]], counts: Vector, shares: Vector, draws: int) -> float:
    """By a multiplier bootstrap that both models share.

    Where the norm is smooth, its rise under an error e is its fall under -e. Near its corner at 0 it rises under both,
    and a plain bootstrap fails; adding one model's rise under e to the other's under -e allows for that.
    """
    random = np.random.default_rng(_SEED)
    block, blocks = random.permutation(len(counts)) % _BLOCKS, min(len(counts), _BLOCKS)
    scales = random.choice([-1.0, 1.0], len(counts)) * np.sqrt(counts) * shares
    multipliers = random.standard_normal((draws, blocks))
    rises = []
    for y, p in models:
        positions, cell = cell_positions(p, counts)
        cells = len(positions)
        mass = np.bincount(cell, counts * shares * (y - p), cells).astype(float)
        by_block = np.bincount(block * cells + cell, scales * (y - p), blocks * cells).reshape(blocks, cells)
        errors = multipliers @ (by_block - np.outer(np.bincount(block, scales, blocks), mass))
        start = norms(positions, mass[np.newaxis])
        rises.append(np.array([norms(positions, mass + errors), norms(positions, mass - errors)]) - start)
    return max(cautious_quantile((rises[0] + rises[1][::-1]).max(axis=0)), 0.0)
