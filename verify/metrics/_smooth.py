"""smce and dual_smce: the largest sum of h[i]*residual[i], over |h| <= 1 and |h[i] - h[i + 1]| <= gaps[i].

The dual program fits x to the running sums of the residuals, from the first sum to the last, at the least cost
sum(|x[i + 1] - x[i]|) + sum(gaps[i]*|x[i + 1] - sums[i + 1]|). The best cost so far is a convex function of
the latest x, with slopes from -1 to 1. Each gap adds a kink to it, and trims as much slope from its two ends.
"""

import numpy as np

from ._compiling import Vector, kernel
from ._groups import Groups, distances, running_residuals

# A heap's rows are kinks, (place, rise in slope), with the least place first. The kinks up to a pivot are in
# one heap, and the others in a second, with their places negated.
PLACE, RISE = 0, 1


@kernel
def smooth_error(groups: Groups, dual: bool, with_h: bool) -> tuple[float, Vector]:
    sums, gaps = running_residuals(groups), distances(groups.v, 0.25 if dual else 0.0, 2.0)
    x = _fit(sums, gaps)
    cost = abs(x[1])
    for i in range(len(gaps)):
        cost += abs(x[i + 2] - x[i + 1]) + gaps[i] * abs(x[i + 1] - sums[i + 1])
    return cost / groups.total, _best_h(x, sums, gaps) if with_h else np.empty(0)


@kernel
def _fit(sums: Vector, gaps: Vector) -> Vector:
    last = len(sums) - 1
    x, highest = np.empty(last + 1), np.empty(last + 1)  # x holds each lowest useful value, until the way back
    heaps, sizes = np.empty((2, last + 1, 2)), np.empty(2, np.int64)
    for side in range(2):
        heaps[side, 0, PLACE], heaps[side, 0, RISE], sizes[side] = 0.0, 1.0, 1
    pivot = 0.0
    for i in range(1, last):
        side = int(sums[i] > pivot)
        _push(heaps, side, sizes[side], sums[i] * (1 - 2 * side), 2 * gaps[i - 1])
        sizes[side] += 1
        for side in range(2):
            excess = gaps[i - 1]
            while True:
                if sizes[side] == 0:
                    pivot = _refill(heaps, sizes, side)
                if heaps[side, 0, RISE] >= excess:
                    break
                excess -= heaps[side, 0, RISE]
                sizes[side] -= 1
                _pop(heaps, side, sizes[side])
            heaps[side, 0, RISE] -= excess
            if side == 0:
                x[i] = heaps[0, 0, PLACE]
        highest[i] = -heaps[1, 0, PLACE]
    x[0], x[last] = 0.0, sums[last]
    for i in range(last - 1, 0, -1):
        x[i] = min(max(x[i + 1], x[i]), highest[i])
    return x


@kernel
def _push(heaps: Vector, side: int, hole: int, place: float, rise: float) -> None:
    while hole:
        parent = (hole - 1) >> 1
        if heaps[side, parent, PLACE] <= place:
            break
        heaps[side, hole, PLACE], heaps[side, hole, RISE] = heaps[side, parent, PLACE], heaps[side, parent, RISE]
        hole = parent
    heaps[side, hole, PLACE], heaps[side, hole, RISE] = place, rise


@kernel
def _pop(heaps: Vector, side: int, size: int) -> None:
    """Leaves `size` kinks. The hole sinks to the bottom first, which takes no branch that is hard to predict."""
    hole, child = 0, 1
    while child < size:
        child += heaps[side, child + 1, PLACE] < heaps[side, child, PLACE]
        heaps[side, hole, PLACE], heaps[side, hole, RISE] = heaps[side, child, PLACE], heaps[side, child, RISE]
        hole, child = child, 2 * child + 1
    _push(heaps, side, hole, heaps[side, size, PLACE], heaps[side, size, RISE])


@kernel
def _refill(heaps: Vector, sizes: Vector, empty: int) -> float:
    """Gives the empty heap the nearer half of the other one, and returns the new pivot."""
    full = 1 - empty
    count = sizes[full]
    ordered = np.empty((count, 2))
    for k in range(count):
        ordered[k, PLACE], ordered[k, RISE] = heaps[full, 0, PLACE], heaps[full, 0, RISE]
        _pop(heaps, full, count - 1 - k)
    sizes[full], sizes[empty] = count // 2, count - count // 2
    for k in range(sizes[full]):
        _push(heaps, full, k, ordered[k, PLACE], ordered[k, RISE])
    for k in range(sizes[empty]):
        _push(heaps, empty, k, -ordered[count - 1 - k, PLACE], ordered[count - 1 - k, RISE])
    return float(ordered[count // 2, PLACE] * (1 - 2 * full))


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
