"""Any metric by name, on small samples that are known to be valid. Searches call these millions of times.

A row of weight 0 is left out. An undefined log_loss is NaN. Past EXACT_DCE_INPUTS, dce keeps each row whole,
which gives an upper bound, and past MAX_FRACTIONAL_ROWS too it is NaN.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from . import _binning, _gaps, _partitions, _smooth, _sums, _transport
from ._compiling import Vector, kernel
from ._groups import group_few

NAMES = (
    *("smce", "dual_smce", "pgap", "dual_pgap", "ece", "binned_ece", "mmce"),
    *("lower_dce", "dce", "int_ce", "brier", "log_loss", "size"),
)
_CODES = {name: code for code, name in enumerate(NAMES)}
_SMCE, _DUAL_SMCE, _PGAP, _DUAL_PGAP, _ECE, _BINNED_ECE, _MMCE = range(7)
_LOWER_DCE, _DCE, _INT_CE, _BRIER, _LOG_LOSS = range(7, 12)
EXACT_DCE_INPUTS = 20


def evaluate(
    name: str, y_true: ArrayLike, y_prob: ArrayLike, weights: ArrayLike, bins: int = 10
) -> tuple[float, Vector]:
    """The value, and for the four Lipschitz metrics the best h at the distinct predictions, in increasing order."""
    labels, predictions, counts = np.array(y_true, float), np.array(y_prob, float), np.array(weights, float)
    if name == "lower_dce" and len(labels) > _transport.FEW_GROUPS:
        return _transport.lower_dce(group_few(labels, predictions, counts)), np.empty(0)
    return _one(_CODES[name], labels, predictions, counts, bins, True)


def evaluate_batch(name: str, y_true: ArrayLike, y_prob: ArrayLike, weights: ArrayLike, bins: int = 10) -> Vector:
    """The value of each sample. The arguments have one shape: (samples, rows)."""
    labels, predictions, counts = (np.require(table, float, "CW") for table in (y_true, y_prob, weights))
    return _many(_CODES[name], labels, predictions, counts, bins, False)


@kernel
def _many(code: int, labels: Vector, predictions: Vector, weights: Vector, bins: int, with_h: bool) -> Vector:
    values = np.empty(len(labels))
    for k in range(len(labels)):
        values[k] = _one(code, labels[k], predictions[k], weights[k], bins, with_h)[0]
    return values


@kernel
def _one(
    code: int, labels: Vector, predictions: Vector, weights: Vector, bins: int, with_h: bool
) -> tuple[float, Vector]:
    groups = group_few(labels, predictions, weights)
    if code <= _DUAL_SMCE:
        return _smooth.smooth_error(groups, code == _DUAL_SMCE, with_h)
    if code == _PGAP:
        return _gaps.pgap(groups)
    if code == _DUAL_PGAP:
        return _gaps.dual_pgap(groups, with_h)
    if code == _ECE:
        value = _sums.ece(groups)
    elif code == _BINNED_ECE:
        value = _binning.binned_ece(groups, _binning.equal_bins(groups.v, bins))
    elif code == _MMCE:
        value = _sums.mmce(groups)
    elif code == _LOWER_DCE:
        value = _transport.few_groups(groups)
    elif code == _DCE:
        if groups.total <= EXACT_DCE_INPUTS and _partitions.are_counts(weights):
            value = _partitions.over_all_runs(groups)
        elif len(labels) <= _partitions.MAX_FRACTIONAL_ROWS:
            value = _partitions.over_all_partitions(labels, predictions, weights)
        else:
            value = math.nan
    elif code == _INT_CE:
        value = _binning.int_ce(groups)
    elif code == _BRIER:
        value = _sums.brier(groups)
    elif code == _LOG_LOSS:
        value = _sums.log_loss(groups)
    else:
        value = groups.total
    return value, groups.v[:0]
