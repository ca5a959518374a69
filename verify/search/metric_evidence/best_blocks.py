"""The best blocks for `lower_dce`, and prices which show that they are the best.

It is a linear program with a column for each one, each zero and each place u at which the two may meet. The
simplex method solves it exactly, and makes the columns as it needs them.
"""

from bisect import bisect_left
from itertools import accumulate, cycle, islice, product

from flint import fmpq

from ...checker.interface.metrics import MAX_CUTS, Cut, Distance, Entry, ExactRow, surplus
from .best_functions import nearby

DIGITS = (2, 4, 8, 12, 20, 30, 45)  # of the denominators that the prices are rounded to
FEW_ROWS = 10
MAX_PIVOTS = 20_000


def block_evidence(problem: Distance) -> Entry:
    # A price is found to half as many digits as the value, and is recognised as a fraction from half of those.
    digits = 120 if len(problem.rows) <= FEW_ROWS else 16
    blocks, prices = _solved(*problem.by_label, tolerance=fmpq(1, 10**digits))
    ordered = sorted(block for block in blocks if block[1])
    ones, zeros = accumulate(u * weight for u, weight in ordered), accumulate((1 - u) * weight for u, weight in ordered)
    cuts = _used(problem, list(zip(ones, zeros, strict=True)))
    near = [whole for cut in cuts for whole in product(*(_allowed_near(problem, side, cut[side]) for side in (0, 1)))]
    cuts = _used(problem, near[:MAX_CUTS])
    rounded = ([nearby(price, count) for price in prices] for count in DIGITS)
    return {
        "ones": [str(cut[0]) for cut in cuts],
        "zeros": [str(cut[1]) for cut in cuts],
        "prices": list(map(str, max(rounded, key=problem.least_cost))),
    }


def _used(problem: Distance, cuts: list[Cut]) -> list[Cut]:
    """Those of the cuts that the cheapest blocks end at."""
    blocks = problem.cheapest(cuts)[:-1]
    ones, zeros = ([sum((w for _, y, w in b if y == label), fmpq(0)) for b in blocks] for label in (1, 0))
    return list(zip(accumulate(ones), accumulate(zeros), strict=True))


def _allowed_near(problem: Distance, side: int, taken: fmpq) -> list[fmpq]:
    if problem.use.head != "dce":
        return [min(nearby(taken, DIGITS[-1]), problem.end[side])]
    if problem.has_counts:
        return [fmpq(whole) for whole in {taken.floor(), taken.ceil()}]
    ends = list(accumulate((row.weight for row in problem.by_label[side]), initial=fmpq(0)))
    after = bisect_left(ends, taken)
    return ends[max(after - 1, 0) : after + 1]


def _solved(ones: list[ExactRow], zeros: list[ExactRow], tolerance: fmpq) -> tuple[list[tuple[fmpq, fmpq]], list[fmpq]]:
    """The place and the weight of each block, and each row's price. At the start, each row moves to its label."""
    rows = ones + zeros
    places, weights = [fmpq(row.label) for row in rows], [row.weight for row in rows]
    prices = [abs(row.prediction - row.label) for row in rows]
    inverse = [{k: fmpq(1)} for k in range(len(rows))]  # for each row, the blocks that would make up a unit of it
    idle = 0
    for i in islice(cycle(range(len(ones))), MAX_PIVOTS):
        pairs = {j: (rows[i].prediction, prices[i], rows[j].prediction, prices[j]) for j in range(len(ones), len(rows))}
        (gain, u), j = max((surplus(*pair), j) for j, pair in pairs.items())
        idle = idle + 1 if gain <= tolerance else 0
        if idle == len(ones):
            break
        if idle:
            continue
        if u not in (0, 1, rows[i].prediction, rows[j].prediction):
            u, gain = _shorter(fmpq(u), gain, *sorted((rows[i].prediction, rows[j].prediction)))
        column = {k: u * inverse[i].get(k, 0) + (1 - u) * inverse[j].get(k, 0) for k in inverse[i] | inverse[j]}
        weight, leaving = min((weights[k] / share, k) for k, share in column.items() if share > 0)
        for k, share in column.items():
            weights[k] -= weight * share
        places[leaving], weights[leaving] = fmpq(u), weight
        for r, unit in enumerate(inverse):
            if amount := unit.get(leaving, 0) / column[leaving]:
                changed = {k: unit.get(k, 0) - amount * column.get(k, 0) for k in unit | column} | {leaving: amount}
                inverse[r] = {k: share for k, share in changed.items() if share}
                prices[r] -= gain * amount
    return list(zip(places, weights, strict=True)), prices


def _shorter(top: fmpq, gain: fmpq, left: fmpq, right: fmpq) -> tuple[fmpq, fmpq]:
    """A short fraction near the top of the parabola, and the gain there. Long ones would slow the pivots."""
    bits = (gain.q.bit_length() - gain.p.bit_length()) // 2 + 4
    u = min(max(fmpq((top * 2**bits).round(), 2**bits), left), right)
    return u, gain - 2 * (u - top) ** 2
