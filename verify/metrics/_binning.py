"""The metrics that cut [0, 1] into intervals: equal ones, and the best ones."""

import numpy as np

from ._compiling import Indices, Vector, kernel
from ._groups import Groups, fill_running_residuals, residual
from ._rows import Column

MAX_BINS = 10**12


def bin_indices(predictions: Column, bins: int) -> Indices:
    """Each prediction's bin. An edge, rounded to the predictions' own precision, is in the bin that it opens."""
    v = predictions.astype(np.float64)
    if predictions.dtype in (np.float16, np.float32):
        edges = np.rint(v * bins) / bins
        v = np.where(edges.astype(predictions.dtype) == predictions, edges, v)
    return equal_bins(v, bins)


@kernel
def equal_bins(v: Vector, bins: int) -> Indices:
    indices = np.empty(len(v), np.int64)
    for i in range(len(v)):
        nearest_edge = int(v[i] * bins + 0.5)
        indices[i] = min(nearest_edge - (v[i] < nearest_edge / bins), bins - 1)
    return indices


@kernel
def binned_ece(groups: Groups, indices: Indices) -> float:
    v, ones, zeros, total = groups
    error = in_bin = 0.0
    for i in range(len(v)):
        in_bin += residual(v[i], ones[i], zeros[i])
        if i + 1 == len(v) or indices[i + 1] != indices[i]:
            error += abs(in_bin)
            in_bin = 0.0
    return error / total


@kernel
def int_ce(groups: Groups) -> float:
    """A shortest path over the cuts between groups. A bin costs |its residual| + its width * its weight.

    The search for the last bin's start goes leftwards, and skips a whole block of starts when a bound rules it
    out. Block b is a leaf, `leaves + start`, or the union of the blocks 2b and 2b + 1.
    """
    v, ones, zeros, total = groups
    count, sums, leaves = len(v), np.empty(len(v) + 1), 1
    fill_running_residuals(sums, groups)
    while leaves <= count:
        leaves *= 2
    cost, weight = np.empty(count + 1), np.empty(count + 1)  # of the first so many groups
    least_minus, least_plus = np.empty(2 * leaves), np.empty(2 * leaves)  # of cost - sums and cost + sums
    cost[0] = weight[0] = 0.0
    best_start = 0
    for end in range(1, count + 1):
        block = leaves + end - 1
        least_minus[block], least_plus[block] = cost[end - 1] - sums[end - 1], cost[end - 1] + sums[end - 1]
        while block & 1:
            block >>= 1
            least_minus[block] = min(least_minus[2 * block], least_minus[2 * block + 1])
            least_plus[block] = min(least_plus[2 * block], least_plus[2 * block + 1])
        weight[end] = weight[end - 1] + ones[end - 1] + zeros[end - 1]
        here, guess = sums[end], best_start  # the previous winner is a good first guess
        best = cost[guess] + abs(here - sums[guess]) + (v[end - 1] - v[guess]) * (weight[end] - weight[guess])
        start, level = end - 1, 0  # the block in hand is the 2**level starts that end with `start`
        while start >= 0:
            block, spread = (leaves + start) >> level, (v[end - 1] - v[start]) * (weight[end] - weight[start])
            if level == 0:
                candidate = cost[start] + abs(here - sums[start]) + spread
                if candidate < best:
                    best, best_start = candidate, start
            elif max(least_minus[block] + here, least_plus[block] - here) + spread < best:
                level -= 1
                continue
            start -= 1 << level
            level += 1 - (block & 1)  # left of a left half lies a whole block of twice the size
        cost[end] = best
    return float(cost[count] / total)
