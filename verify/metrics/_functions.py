"""The public metrics. Each takes the labels, the predicted probabilities of the label 1, and optional weights."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from ..language.errors import InputError, TooLarge, suggestion
from . import _binning, _gaps, _partitions, _smooth, _sums, _transport
from ._groups import Groups, group, in_range
from ._rows import check_lengths, check_probabilities, read_column, read_numbers, read_rows, read_weights, require
from ._small import NAMES


def smce(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The smooth calibration error: the largest mean of h(v)*(y - v), over 1-Lipschitz h with |h| <= 1."""
    return _smooth.smooth_error_of_rows(read_rows(y_true, y_prob, sample_weight), dual=False)


def dual_smce(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """smce with an h that is 1/4-Lipschitz in the logit. It takes probabilities, like the others."""
    return _smooth.smooth_error_of_rows(read_rows(y_true, y_prob, sample_weight), dual=True)


def pgap(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The post-processing gap: how far the squared loss can fall when v becomes v + h(v), for 1-Lipschitz h."""
    return _gaps.pgap(_groups(y_true, y_prob, sample_weight))[0]


def dual_pgap(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """How far the cross-entropy can fall when the logit g becomes g + h(g), for 1-Lipschitz h with |h| <= 4."""
    return _gaps.dual_pgap(_groups(y_true, y_prob, sample_weight))[0]


def ece(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The mean of |mean label - prediction| over groups of equal predictions, with no bins."""
    return _sums.ece(_groups(y_true, y_prob, sample_weight))


def binned_ece(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None, bins: int = 10) -> float:
    """The mean of |mean label - mean prediction| over bins [a, b) of equal width, of which the last is closed."""
    _check_bins(bins)
    rows = read_rows(y_true, y_prob, sample_weight)
    groups = group(rows)
    return _binning.binned_ece(groups, _binning.bin_indices(groups.v.astype(rows.predictions.dtype), int(bins)))


def mmce(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The kernel calibration error: the root of the mean of (y - v)*(y' - v')*exp(-|v - v'|) over all pairs."""
    return _sums.mmce(_groups(y_true, y_prob, sample_weight))


def lower_dce(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The least mean |u - v| over calibrated u, where a row may be split among several u. Accurate to 1e-4."""
    return _transport.lower_dce(_groups(y_true, y_prob, sample_weight))


def dce(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The distance to the nearest calibrated predictor of distinct inputs. For a large sample, see dce_bounds."""
    return _partitions.dce(read_rows(y_true, y_prob, sample_weight))


def dce_bounds(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> tuple[float, float]:
    """A lower and an upper bound on dce, at any size. Within dce's limit, both are its value."""
    rows = read_rows(y_true, y_prob, sample_weight)
    try:
        value = _partitions.dce(rows)
    except TooLarge:
        return _partitions.bounds(rows)
    return value, value


def int_ce(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The interval calibration error: the infimum, over all bins, of the binned ECE plus the mean bin width."""
    return _binning.int_ce(_groups(y_true, y_prob, sample_weight))


def brier(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The mean of (y - v)**2."""
    return _sums.brier(_groups(y_true, y_prob, sample_weight))


def log_loss(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The mean cross-entropy, in nats. Nothing is clipped: a wrong prediction of 0 or 1 is an error."""
    rows = read_rows(y_true, y_prob, sample_weight)
    defined = rows.predictions != ~rows.labels
    if rows.weights is not None:
        defined |= rows.weights == 0
    require("y_prob", rows.predictions, defined, "its label is the opposite, so log_loss is undefined (infinite)")
    return _sums.log_loss(group(rows))


def size(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The number of rows, or their total weight."""
    rows = read_rows(y_true, y_prob, sample_weight)
    return float(len(rows.labels) if rows.weights is None else rows.weights.sum())


def rate(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None = None, *, at: float) -> float:
    """The mean label of the rows whose prediction is `at`."""
    rows, wanted = read_rows(y_true, y_prob, sample_weight), read_numbers("at", at)
    if wanted.ndim:
        raise InputError(f"at is one prediction, but its shape is {wanted.shape}")
    check_probabilities("at", wanted)
    weights = (rows.predictions == float(wanted)) * (1.0 if rows.weights is None else rows.weights)
    if not weights.any():
        raise InputError(f"no row has the prediction {at}, so the rate there is undefined")
    return float(np.average(rows.labels, weights=in_range(weights)))


def mean_distance(y_prob: ArrayLike, other_prob: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The mean absolute difference between two predictions of the same rows."""
    first, second = read_column("y_prob", y_prob), read_column("other_prob", other_prob)
    check_lengths(y_prob=first, other_prob=second)
    check_probabilities("y_prob", first)
    check_probabilities("other_prob", second)
    weights = read_weights(sample_weight, first)
    differences = np.abs(np.subtract(first, second, dtype=np.float64))
    return float(np.average(differences, weights=None if weights is None else in_range(weights)))


def read_options(metric: str, bins: int | None) -> dict[str, int]:
    """The keyword arguments of a metric that is given by its name."""
    names = [name for name in NAMES if name != "size"]
    if metric not in names:
        raise InputError(f"there is no metric named {metric!r}{suggestion(str(metric), names)}")
    if bins is None:
        return {}
    if metric != "binned_ece":
        raise InputError(f"bins is an option of binned_ece, not of {metric}")
    _check_bins(bins)
    return {"bins": bins}


def _check_bins(bins: object) -> None:
    if isinstance(bins, bool) or not isinstance(bins, Integral) or not 1 <= int(bins) <= _binning.MAX_BINS:
        raise InputError(f"bins is {bins!r}, but it must be an integer from 1 to {_binning.MAX_BINS:,}")


def _groups(y_true: ArrayLike, y_prob: ArrayLike, sample_weight: ArrayLike | None) -> Groups:
    return group(read_rows(y_true, y_prob, sample_weight))
