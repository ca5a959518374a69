"""Any metric by name, on small samples that are known to be valid. Searches call these millions of times.

A row of weight 0 is left out. An undefined log_loss is NaN. Past EXACT_DCE_INPUTS, dce keeps each row whole,
which gives an upper bound, and past MAX_FRACTIONAL_ROWS too it is NaN.
"""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from . import _binning, _gaps, _partitions, _smooth, _sums, _transport
from ._compiling import Labels, Vector, kernel
from ._groups import sort_and_merge
from ._regression import PIECE, PIECES_A_TERM

NAMES = (
    *("smce", "dual_smce", "pgap", "dual_pgap", "ece", "binned_ece", "mmce"),
    *("lower_dce", "dce", "int_ce", "brier", "log_loss", "size"),
)
EXACT_DCE_INPUTS = 20


def prepare(names: Iterable[str]) -> None:
    """Compiles what these metrics and classes of functions need, or loads it, so that no later call has to wait."""
    for name in names:
        if name in NAMES:
            evaluate(name, [1], [0.5], [1])
        elif name == "lipschitz":
            evaluate("pgap", [1], [0.5], [1])  # they share the regression


def evaluate(name: str, y_true: ArrayLike, y_prob: ArrayLike, weights: ArrayLike, bins: int = 10) -> float:
    labels, predictions, counts = (np.asarray(column, float)[None] for column in (y_true, y_prob, weights))
    return float(evaluate_batch(name, labels, predictions, counts, bins=bins)[0])


def evaluate_batch(name: str, y_true: ArrayLike, y_prob: ArrayLike, weights: ArrayLike, *, bins: int = 10) -> Vector:
    """The value of each sample. The arguments have one shape: (samples, rows)."""
    labels = np.array(y_true, bool, order="C")
    predictions, counts = np.array(y_prob, float, order="C"), np.array(weights, float, order="C")
    if name == "lower_dce" and labels.shape[1] > _transport.FEW_GROUPS:
        room, samples = np.empty((2, labels.shape[1])), zip(labels, predictions, counts, strict=True)
        return np.array([_transport.lower_dce(sort_and_merge(*sample, room)) for sample in samples])
    return _kernel_for(name)(labels, predictions, counts, int(bins))


@cache
def _kernel_for(name: str) -> Callable[[Labels, Vector, Vector, int], Vector]:
    """numba sees `name` as a constant and drops the other branches, so only this metric is compiled."""

    def each_sample(labels: Labels, predictions: Vector, weights: Vector, bins: int) -> Vector:
        samples, rows = labels.shape
        pieces = np.empty(PIECES_A_TERM * rows, PIECE)
        values, group_room, room = np.empty(samples), np.empty((2, rows)), np.empty((_smooth.ROOM_ROWS, rows + 1))
        for k in range(samples):
            if name == "dce" and not _partitions.count_inputs(weights[k]) <= EXACT_DCE_INPUTS:
                values[k] = _partitions.over_all_partitions(labels[k], predictions[k], weights[k])
                continue
            groups = sort_and_merge(labels[k], predictions[k], weights[k], group_room)
            if name == "smce":
                values[k] = _smooth.least_cost(groups, 0.0, room)
            elif name == "dual_smce":
                values[k] = _smooth.least_cost(groups, 0.25, room)
            elif name == "pgap":
                values[k] = _gaps.squared_gap(groups, pieces)[0]
            elif name == "dual_pgap":
                values[k] = _gaps.entropy_gap(groups, _gaps.VALUE_TOLERANCE, pieces)[0]
            elif name == "ece":
                values[k] = _sums.ece(groups)
            elif name == "binned_ece":
                values[k] = _binning.binned_ece(groups, _binning.equal_bins(groups.v, bins))
            elif name == "mmce":
                values[k] = _sums.mmce(groups)
            elif name == "lower_dce":
                values[k] = _transport.few_groups(groups)
            elif name == "dce":
                values[k] = _partitions.over_all_runs(groups)
            elif name == "int_ce":
                values[k] = _binning.int_ce(groups)
            elif name == "brier":
                values[k] = _sums.brier(groups)
            elif name == "log_loss":
                values[k] = _sums.log_loss(groups)
            else:
                values[k] = groups.total
        return values

    each_sample.__qualname__ = f"each_{name}"  # names its file in the cache
    return kernel(each_sample)
