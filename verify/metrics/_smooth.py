"""smce and dual_smce: the largest sum of h[i]*residual[i], over |h| <= 1 and |h[i] - h[i + 1]| <= gaps[i].

The dual program fits x to the running sums of the residuals, from the first sum to the last, at the least cost
sum(|x[i + 1] - x[i]|) + sum(gaps[i]*|x[i + 1] - sums[i + 1]|). The best cost so far is a convex function of
the latest x, with slopes from -1 to 1. Each gap adds a kink to it, and trims as much slope from its two ends.

The kinks lie at the sums, so their order is known at the start. Those that are left are the leaves of a tree,
in which node k has the children 64k to 64k + 63, and `tree[k]` has a bit for each child with a kink under it.
"""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from ._compiling import Indices, Vector, inner_kernel, kernel
from ._groups import Groups, distance, fill_running_residuals, group
from ._rows import Rows
from ._sorting import sort_together

ROOM_ROWS = 6
_MAGNITUDE = 2**63 - 1  # all of a float's bits but its sign


def smooth_error_of_rows(rows: Rows, dual: bool) -> float:
    """Fresh memory costs as much as the work, so the fit overwrites the groups once it has read them."""
    room = np.empty((ROOM_ROWS, len(rows.labels) + 1))
    return least_cost(group(rows, room[2:]), 0.25 if dual else 0.0, room)


def smooth_error(groups: Groups, dual: bool, with_h: bool) -> tuple[float, Vector]:
    """The value, and if it is asked for, the best h at each group."""
    count = len(groups.v)
    room = np.empty((ROOM_ROWS, count + 1))  # NumPy asks for large pages and numba does not
    value = least_cost(groups, 0.25 if dual else 0.0, room)
    return value, _best_h(room[2], room[0], room[1, : count - 1]) if with_h else np.empty(0)


@kernel
def norms(positions: Vector, masses: Vector) -> Vector:
    """The smCE of each row of `masses`, as the residuals at these positions."""
    values, opposite = np.empty(len(masses)), np.empty(len(positions))
    room = np.empty((ROOM_ROWS, len(positions) + 1))
    for k in range(len(masses)):
        for i in range(len(positions)):
            opposite[i] = -masses[k, i]
        # Ones of weight m and zeros of weight -m have the residual m, wherever they lie.
        values[k] = least_cost(Groups(positions, masses[k], opposite, 1.0), 0.0, room)
    return values


@kernel
def least_cost(groups: Groups, logit_scale: float, room: Vector) -> float:
    """Leaves the sums, the gaps and the best x in the first three rows of `room`."""
    count = len(groups.v)
    sums, gaps, x = room[0][: count + 1], room[1], room[2]
    fill_running_residuals(sums, groups)
    for i in range(count - 1):
        gaps[i] = distance(groups.v[i], groups.v[i + 1], logit_scale, 2.0)
    _fit(sums, gaps, room)
    cost = abs(x[1])
    for i in range(count - 1):
        cost += abs(x[i + 2] - x[i + 1]) + gaps[i] * abs(x[i + 1] - sums[i + 1])
    return float(cost / groups.total)


@inner_kernel
def _rank(values: Vector, room: Vector) -> None:
    """Leaves each value's rank in the first row of `room`, and the values in order in the third."""
    ranks, bits, keys, order = room[0], values.view(np.int64), room[2].view(np.int64)[: len(values)], room[3]
    for i in range(len(values)):
        keys[i], order[i] = bits[i] ^ (bits[i] >> 63 & _MAGNITUDE), i  # ordered as the floats are
    sort_together(keys, order, room)
    for rank in range(len(values)):
        ranks[int(order[rank])] = rank
        keys[rank] ^= keys[rank] >> 63 & _MAGNITUDE


@inner_kernel
def _fit(sums: Vector, gaps: Vector, room: Vector) -> None:
    last = len(sums) - 1
    _rank(sums[:last], room[2:])
    # Entry i of x is first the rank of its sum, then its lowest useful value, and on the way back its best one.
    x, highest, places, rises = room[2], room[3], room[4], room[5]
    first_leaf = 1 << 64 - leading_zeros(last)
    tree = np.empty(first_leaf // 32 + 1, np.int64)
    for word in range(len(tree)):
        tree[word] = 0
    low = high = int(x[0])
    rises[low] = 2.0
    _add(tree, first_leaf + low)
    for i in range(1, last):
        rank, excess = int(x[i]), gaps[i - 1]
        rises[rank], low, high = 2 * excess, min(low, rank), max(high, rank)
        _add(tree, first_leaf + rank)
        while rises[low] < excess:
            excess -= rises[low]
            node = _remove(tree, first_leaf + low)
            while node < first_leaf:
                node = node << 6 | trailing_zeros(tree[node])
            low = node - first_leaf
        rises[low] -= excess
        excess = gaps[i - 1]
        while rises[high] < excess:
            excess -= rises[high]
            node = _remove(tree, first_leaf + high)
            while node < first_leaf:
                node = node << 6 | 63 - leading_zeros(tree[node])
            high = node - first_leaf
        rises[high] -= excess
        x[i], highest[i] = places[low], places[high]
    x[0], x[last] = 0.0, sums[last]
    for i in range(last - 1, 0, -1):
        x[i] = min(max(x[i + 1], x[i]), highest[i])


@inner_kernel
def _add(tree: Indices, node: int) -> None:
    while node:
        tree[node >> 6] |= 1 << (node & 63)
        node >>= 6


@inner_kernel
def _remove(tree: Indices, node: int) -> int:
    """Returns the nearest ancestor that still has a kink under it."""
    while True:
        tree[node >> 6] ^= 1 << (node & 63)
        node >>= 6
        if tree[node]:
            return node


@kernel
def _best_h(x: Vector, sums: Vector, gaps: Vector) -> Vector:
    """By complementary slackness: h is at its bound where x moves, and steepest where x misses its sum."""
    count = len(gaps) + 1
    h, highest = np.empty(count), np.empty(count)  # h holds each lowest possible value, until the way back
    low, high = -1.0, 1.0
    for i in range(count):
        if x[i + 1] != x[i]:
            low = high = 1.0 if x[i + 1] > x[i] else -1.0
        h[i], highest[i] = low, high
        if i + 1 < count:
            low = min(max(low + (gaps[i] if sums[i + 1] < x[i + 1] else -gaps[i]), -1.0), 1.0)
            high = min(max(high + (-gaps[i] if sums[i + 1] > x[i + 1] else gaps[i]), -1.0), 1.0)
    h[count - 1] = min(max(0.0, low), high)
    for i in range(count - 2, -1, -1):
        miss = sums[i + 1] - x[i + 1]
        wanted = h[i + 1] + gaps[i] * (int(miss > 0) - int(miss < 0))
        h[i] = min(max(min(max(wanted, h[i]), highest[i]), h[i + 1] - gaps[i]), h[i + 1] + gaps[i])
    return h
