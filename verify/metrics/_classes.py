"""The largest mean payoff over a class of functions, in floats."""

from collections.abc import Callable

import numpy as np

from ..checker.interface.algebra import derivative
from ..checker.interface.metrics import H, Metric, coefficients
from ..language.tree import Node
from ._compiling import Vector
from ._regression import lipschitz_regression, pieces_for

_NEWTON_STEPS = 50
_HALVINGS = 30
_TOLERANCE = 1e-14  # of a step's gain, relative to all the gain so far

# A tree in V, Y and H on every row, given h on every row.
OnRows = Callable[[Node, Vector | float], Vector]


def largest_mean(metric: Metric, on_rows: OnRows, shares: Vector) -> float:
    """NaN if it is undefined. The payoff must be concave in h, unless h is the indicator of an interval."""
    functions = metric.functions
    if functions is None:
        return float(shares @ on_rows(metric.payoff, 0.0))
    places, site = np.unique(on_rows(functions.position, 0.0), return_inverse=True)
    bound = float(on_rows(functions.bound, 0.0)[0])

    def by_site(tree: Node, h: Vector) -> Vector:
        return np.asarray(np.bincount(site, shares * on_rows(tree, h[site])), float)

    h = np.zeros(len(places))
    start = by_site(metric.payoff, h)
    if not np.isfinite(start.sum() + places[0] + places[-1] + bound):
        return np.nan
    if functions.kind == "intervals":
        totals = np.cumsum(np.append(0.0, by_site(metric.payoff, h + 1) - start))
        return float(start.sum() + (totals - np.minimum.accumulate(totals)).max())
    slope, is_quadratic = derivative(metric.payoff, H.name), coefficients(metric.payoff) is not None
    gain = 0.0
    for _ in range(1 if is_quadratic else _NEWTON_STEPS):
        curvatures = np.maximum(-by_site(derivative(slope, H.name), h), 0.0)
        pulls = by_site(slope, h) + curvatures * h
        if not np.isfinite(pulls).all():
            return np.nan
        step = _best(functions.kind, curvatures, pulls, places, bound) - h
        for _ in range(_HALVINGS):
            if (more := (by_site(metric.payoff, h + step) - start).sum() - gain) >= -_TOLERANCE * gain:
                break
            step /= 2
        h, gain = h + step, gain + max(more, 0.0)
        if more <= _TOLERANCE * gain:
            break
    return float(start.sum() + gain)


def _best(kind: str, curvatures: Vector, pulls: Vector, places: Vector, bound: float) -> Vector:
    """The h of the class that maximises sum(pulls*h - curvatures*h**2/2)."""
    if not (bound and pulls.any()):
        return np.zeros(len(pulls))
    if kind == "lipschitz":
        gaps = np.minimum(np.diff(places), 2 * bound)
        return lipschitz_regression(curvatures, pulls, gaps, bound, pieces_for(len(pulls)))
    weights = np.maximum(curvatures, _TOLERANCE * np.abs(pulls).mean() / bound)  # a flat payoff pulls past the bound
    if kind == "bounded":
        return np.asarray(np.clip(pulls / weights, -bound, bound))
    from scipy.optimize import isotonic_regression

    return np.asarray(np.clip(isotonic_regression(pulls / weights, weights=weights).x, -bound, bound))
