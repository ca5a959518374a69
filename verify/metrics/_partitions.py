"""dce: the cheapest way to part the inputs, and move each part's predictions to its mean label.

A whole weight counts that many inputs. Since inputs of one label can then trade places, some best partition
takes each part as a run of the sorted ones and a run of the sorted zeros. If a weight is fractional, each row
is one input, and every partition has to be tried.
"""

import math

import numpy as np

from ..language.errors import TooLarge
from . import _smooth, _sums, _transport
from ._compiling import Labels, Vector, inner_kernel, kernel
from ._groups import Groups, group, in_range
from ._rows import Rows

MAX_INPUTS = 200
MAX_FRACTIONAL_ROWS = 14
_CUTS = 1_000  # tried for an upper bound


def dce(rows: Rows) -> float:
    weights = np.ones(len(rows.labels)) if rows.weights is None else rows.weights
    inputs = count_inputs(weights.copy())
    if inputs <= MAX_INPUTS:
        return over_all_runs(group(rows))
    if math.isnan(inputs) and np.count_nonzero(kept := weights > 0) <= MAX_FRACTIONAL_ROWS:
        predictions = rows.predictions[kept].astype(np.float64)
        return over_all_partitions(rows.labels[kept], predictions, in_range(weights[kept]))
    raise TooLarge(
        f"dce is computed for at most {MAX_INPUTS} rows, where a whole weight counts that many, or for "
        f"{MAX_FRACTIONAL_ROWS} rows with fractional weights; dce_bounds takes any number"
    )


def lower_dce_and_bounds(rows: Rows) -> tuple[float, tuple[float, float]]:
    """lower_dce, and the bounds on dce, from one linear program."""
    groups = group(rows)
    try:
        value = dce(rows)
    except TooLarge:
        transport = _transport.on_grid(groups)
        lower = _transport.few_groups(groups) if len(groups.v) <= _transport.FEW_GROUPS else transport[0]
        return lower, _bounds(rows, groups, *transport)
    return _transport.lower_dce(groups), (value, value)


def bounds(rows: Rows) -> tuple[float, float]:
    groups = group(rows)
    return _bounds(rows, groups, *_transport.on_grid(groups))


def _bounds(rows: Rows, groups: Groups, relaxed: float, u: Vector, shares: Vector) -> tuple[float, float]:
    """From lower_dce up to the cost of a partition that follows its best transport."""
    countable = rows.weights is None or not math.isnan(count_inputs(rows.weights.copy()))
    moves = np.flatnonzero(np.diff(np.floor(np.cumsum(shares) * _CUTS), prepend=0))
    cuts = []
    for weights, part in ((groups.ones, u), (groups.zeros, 1 - u)):
        ends = np.concatenate([[0], np.cumsum(weights)])
        wanted = np.minimum(np.cumsum(shares * part)[moves] * groups.total, ends[-1])
        allowed = np.rint(wanted) if countable else ends[np.searchsorted((ends[:-1] + ends[1:]) / 2, wanted)]
        cuts.append(np.concatenate([[0], allowed, ends[-1:]]))
    high = min(over_runs(groups, *cuts), _sums.ece(groups))
    low = max(relaxed - _transport.GRID_ERROR, _smooth.smooth_error(groups, False, False)[0] / 2)
    return min(low, high), high


@kernel
def count_inputs(weights: Vector) -> float:
    """The total weight, or NaN if a weight is fractional."""
    total = 0.0
    for i in range(len(weights)):
        total += weights[i] if weights[i] % 1 == 0 else math.nan
    return total


@kernel
def over_all_runs(groups: Groups) -> float:
    ones = 0.0
    for weight in groups.ones:
        ones += weight
    columns = int(groups.total - ones) + 1
    count = (int(ones) + 1) * columns
    cut_ones, cut_zeros = np.empty(count), np.empty(count)
    for cut in range(count):
        cut_ones[cut], cut_zeros[cut] = divmod(cut, columns)
    return over_runs(groups, cut_ones, cut_zeros)


@kernel
def over_runs(groups: Groups, cut_ones: Vector, cut_zeros: Vector) -> float:
    """A shortest path from the first cut to the last. A cut is the weight of each label that lies before it."""
    v, count = groups.v, len(cut_ones)
    ones, zeros = _running_moments(v, groups.ones), _running_moments(v, groups.zeros)
    moment_ones, moment_zeros = _moments_at(v, ones, cut_ones), _moments_at(v, zeros, cut_zeros)
    cost = np.zeros(count)
    for end in range(1, count):
        best = math.inf
        for start in range(end):
            hits, misses = cut_ones[end] - cut_ones[start], cut_zeros[end] - cut_zeros[start]
            if misses < 0 or cost[start] >= best:
                continue
            u = hits / (hits + misses) if hits else 0.0
            k = _count_below(v, u)
            best = min(
                best,
                cost[start]
                + _run_cost(u, ones[0, k], ones[1, k], cut_ones, moment_ones, start, end)
                + _run_cost(u, zeros[0, k], zeros[1, k], cut_zeros, moment_zeros, start, end),
            )
        cost[end] = best
    return float(cost[count - 1] / groups.total)


@inner_kernel
def _running_moments(v: Vector, weights: Vector) -> Vector:
    """The running sums of the weights, and of weight*v."""
    sums = np.zeros((2, len(v) + 1))
    for i in range(len(v)):
        sums[0, i + 1], sums[1, i + 1] = sums[0, i] + weights[i], sums[1, i] + weights[i] * v[i]
    return sums


@inner_kernel
def _moments_at(v: Vector, sums: Vector, cuts: Vector) -> Vector:
    moments = np.empty(len(cuts))
    for cut in range(len(cuts)):
        i = min(max(_count_below(sums[0], cuts[cut]) - 1, 0), len(v) - 1)
        moments[cut] = sums[1, i] + (cuts[cut] - sums[0, i]) * v[i]
    return moments


@inner_kernel
def _run_cost(u: float, below: float, moment: float, cuts: Vector, moments: Vector, start: int, end: int) -> float:
    """The weighted sum of |v - u| between two cuts, given the weight and the moment of all that lies below u."""
    if below <= cuts[start]:
        below, moment = cuts[start], moments[start]
    elif below >= cuts[end]:
        below, moment = cuts[end], moments[end]
    raised = u * (below - cuts[start]) - (moment - moments[start])
    lowered = (moments[end] - moment) - u * (cuts[end] - below)
    return float(abs(raised) + abs(lowered))


@inner_kernel
def _count_below(increasing: Vector, value: float) -> int:
    low, high = 0, len(increasing)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if increasing[middle] < value else (low, middle)
    return low


@kernel
def over_all_partitions(labels: Labels, predictions: Vector, weights: Vector) -> float:
    """Keeps each row whole. A set of rows is a bit mask."""
    if len(labels) > MAX_FRACTIONAL_ROWS:
        return math.nan
    as_one_part, cost = np.empty(1 << len(labels)), np.zeros(1 << len(labels))
    total = 0.0
    for rows in range(1, len(cost)):
        total = hits = moved = 0.0
        for row in range(len(labels)):
            weight = weights[row] * (rows >> row & 1)
            total, hits = total + weight, hits + weight * labels[row]
        u = hits / total if hits else 0.0
        for row in range(len(labels)):
            moved += weights[row] * (rows >> row & 1) * abs(predictions[row] - u)
        as_one_part[rows] = best = moved
        rest = others = rows & (rows - 1)  # the first row's part leaves some of the others
        while rest:
            best = min(best, as_one_part[rows ^ rest] + cost[rest])
            rest = (rest - 1) & others
        cost[rows] = best
    return float(cost[-1] / total)
