"""lower_dce: the cheapest way to move the predictions, split at will, to places u where they are calibrated."""

import numpy as np

from ._compiling import Vector, inner_kernel, kernel
from ._groups import Groups

FEW_GROUPS = 16  # up to here the simplex method is used, and u is not confined to a grid
GRID_ERROR = 6e-5  # half a step of the rounding, with room for the places and the solver
_ROUNDING_STEPS = 10_000
_PLACES = np.arange(1001) / 1000
_WIDEST_GAP = 0.003  # that gets none of those: between predictions the cost is smooth in u, so it loses at most 5e-6
_LOOSEST_TOLERANCE = 1e-6
_MAX_PIVOTS = 5_000


def lower_dce(groups: Groups) -> float:
    return few_groups(groups) if len(groups.v) <= FEW_GROUPS else on_grid(groups)[0]


def on_grid(groups: Groups) -> tuple[float, Vector, Vector]:
    """The value to within GRID_ERROR, the places u, and the share of the weight that goes to each.

    It solves the dual program: the largest mean of a(v) on the label 1 and b(v) on the label 0, over 1-Lipschitz
    a and b with u*a(u) + (1 - u)*b(u) <= 0.
    """
    import clarabel
    from scipy import sparse

    v = groups.v if len(groups.v) <= _ROUNDING_STEPS else np.rint(groups.v * _ROUNDING_STEPS) / _ROUNDING_STEPS
    v = v.round(8)  # closer places would only trouble the solver
    given = np.union1d(v, [0.0, 1.0])
    gaps_at_places = np.diff(given)[np.searchsorted(given, _PLACES[1:]) - 1]
    u = np.union1d(given, _PLACES[1:][gaps_at_places > _WIDEST_GAP])
    count, nearest = len(u), np.searchsorted(u, v)
    shares = np.concatenate([np.bincount(nearest, part / groups.total, count) for part in (groups.ones, groups.zeros)])
    steps = sparse.block_diag([sparse.eye(count - 1, count, 1) - sparse.eye(count - 1, count)] * 2)
    constraints = sparse.vstack([sparse.hstack([sparse.diags(u), sparse.diags(1 - u)]), steps, -steps], format="csc")
    limits = np.concatenate([np.zeros(count), np.tile(np.diff(u), 4)])
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    # By default, "almost solved" allows an error that is larger than GRID_ERROR has room for.
    settings.reduced_tol_gap_abs = settings.reduced_tol_gap_rel = settings.reduced_tol_feas = _LOOSEST_TOLERANCE
    no_squares, cones = sparse.csc_matrix((2 * count, 2 * count)), [clarabel.NonnegativeConeT(len(limits))]
    for is_refined in (False, True):  # refining the linear solves doubles the time, and is seldom needed
        settings.iterative_refinement_enable = is_refined
        solution = clarabel.DefaultSolver(no_squares, -shares, constraints, limits, cones, settings).solve()
        if solution.status == clarabel.SolverStatus.Solved:
            break
    if solution.status not in (clarabel.SolverStatus.Solved, clarabel.SolverStatus.AlmostSolved):
        raise ArithmeticError(f"the linear program for lower_dce ended with the status {solution.status}")
    return max(0.0, -solution.obj_val), u, np.array(solution.z[:count])


@kernel
def few_groups(groups: Groups) -> float:
    """The simplex method, with an equation for each source: a prediction with one of the labels.

    A column sends u parts of a source of ones and 1 - u parts of a source of zeros to the place u. At the start
    each source goes alone, to its label.
    """
    v, ones, zeros, total = groups
    source, supply = np.empty(2 * len(v)), np.empty(2 * len(v))
    count = first_zero = 0
    for weights in (ones, zeros):
        first_zero = count
        for i in range(len(v)):
            if weights[i]:
                source[count], supply[count] = v[i], weights[i] / total
                count += 1
    inverse, costs, amounts = np.zeros((count, count)), np.empty(count), np.empty(count)
    prices, column = np.empty(count), np.empty(count)
    for k in range(count):
        inverse[k, k], costs[k], amounts[k] = 1.0, 1 - source[k] if k < first_zero else source[k], supply[k]
    value = 0.0
    for _ in range(_MAX_PIVOTS):
        value = 0.0
        for k in range(count):
            value += costs[k] * amounts[k]
            price = 0.0
            for row in range(count):
                price += costs[row] * inverse[row, k]
            prices[k] = price
        saving, one, zero, u, cost = _best_column(source, supply, prices, int(first_zero))
        if saving <= 1e-10 * value:
            break
        leaving, amount = -1, np.inf
        for row in range(count):
            from_one, from_zero = u * inverse[row, one], (1 - u) * inverse[row, zero]
            column[row] = from_one + from_zero
            if abs(column[row]) <= 1e-14 * (abs(from_one) + abs(from_zero)):
                column[row] = 0.0
            if column[row] > 0 and amounts[row] / column[row] < amount:
                leaving, amount = row, amounts[row] / column[row]
        if leaving < 0:
            break
        for k in range(count):
            inverse[leaving, k] /= column[leaving]
        for row in range(count):
            if row != leaving and column[row]:
                amounts[row] = max(amounts[row] - amount * column[row], 0.0)
                for k in range(count):
                    before = inverse[row, k]
                    after = before - column[row] * inverse[leaving, k]
                    inverse[row, k] = after if abs(after) > 1e-14 * abs(before) else 0.0
        costs[leaving], amounts[leaving] = cost, amount
    return value


@inner_kernel
def _best_column(
    source: Vector, supply: Vector, prices: Vector, first_zero: int
) -> tuple[float, int, int, float, float]:
    """The most that one column could save; its two sources, its place and its cost."""
    best = (0.0, 0, 0, 0.0, 0.0)
    for one in range(first_zero):
        for zero in range(first_zero, len(prices)):
            p, q = source[one], source[zero]
            # The reduced cost is convex in u from p up to q, and elsewhere linear or concave.
            vertex = min(max((1 + p + q + prices[one] - prices[zero]) / 4, p), q)
            for u in (0.0, 1.0, p, q, vertex):
                cost = u * abs(p - u) + (1 - u) * abs(q - u)
                for_one, for_zero = u * prices[one], (1 - u) * prices[zero]
                rate = for_one + for_zero - cost
                if rate > 1e-14 * (abs(for_one) + abs(for_zero)):
                    saving = rate * min(supply[one] / u, supply[zero] / (1 - u))
                    if saving > best[0]:
                        best = (saving, one, zero, u, cost)
    return best
