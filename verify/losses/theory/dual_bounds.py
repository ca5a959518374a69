"""Tests smCE**2/2 <= lambda*pGap <= smCE, for the dual quantities of any proper loss, on random samples.

The conjugate psi is seldom a function that cvxpy knows. But it is the largest of its tangents, one for each
prediction p, so with a grid of them the post-processing gap is a linear program.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import cvxpy as cp
import numpy as np
from scipy.special import expit

from ..proposals.curves import Array, curve

SAMPLES = 40
MAX_PREDICTIONS = 6
TOLERANCE = 1e-6
FLOOR = 1e-3  # under a smaller right side, a ratio is mostly noise


@dataclass(frozen=True)
class DualBounds:
    """The largest ratio of each inequality's left side to its right side, on the samples that were solved."""

    samples: int
    violations: int
    lower_ratio: float
    upper_ratio: float

    @property
    def supported(self) -> bool:
        return self.samples > 0 and not self.violations


def on_random_samples(where: Mapping[str, str], smoothness: float) -> DualBounds:
    rng, sides = np.random.default_rng(0), []
    for _ in range(SAMPLES):
        count = rng.integers(1, MAX_PREDICTIONS + 1)
        p = np.sort(expit(rng.normal(0, rng.choice([0.5, 2]), count)))
        rates = np.clip(p + rng.normal(0, rng.choice([0.1, 0.3, 3]), count), 0, 1)
        if found := _error_and_gap(where, smoothness, p, rates, rng.dirichlet(np.ones(count))):
            error, least_gap, most_gap = found
            sides.append([(error**2 / 2, smoothness * most_gap), (smoothness * least_gap, error)])
    left, right = np.reshape(sides, (-1, 2, 2)).T
    ratios = (left / np.maximum(right, FLOOR)).max(axis=1, initial=0)
    return DualBounds(len(sides), int((left > right + TOLERANCE).any(axis=0).sum()), *map(float, ratios))


def _error_and_gap(
    where: Mapping[str, str], smoothness: float, p: Array, rates: Array, shares: Array
) -> tuple[float, float, float] | None:
    """The dual error, and the dual gap from below and from above."""
    scores = curve("ell(p, 0) - ell(p, 1)", {"p": p}, where)
    before = shares @ curve("L(p, eta)", {"p": p, "eta": rates}, where)
    steps = smoothness * np.diff(scores)
    error = _optimum(_error_program(len(p)), residuals=shares * (rates - p), steps=steps)

    slopes, offsets = _tangents(where, p, 150)
    program = _gap_program(len(p), len(slopes))
    data: dict[str, Array | float] = {
        "scores": scores,
        "reach": 1 / smoothness,
        "shares": shares,
        "ones": shares * rates,
    }
    after = _optimum(program, steps=steps, slopes=slopes, offsets=offsets, **data)
    if error is None or after is None:
        return None
    slopes, offsets = _tangents(where, p, 20_000)
    moved = program.var_dict["moved"].value
    reached = shares @ ((np.outer(moved, slopes) + offsets).max(axis=1) - rates * moved)
    return error, float(before - reached), float(before - after)


@cache
def _error_program(count: int) -> cp.Problem:
    """The data are parameters, since cvxpy takes longer to read a program than to solve it."""
    h = cp.Variable(count)
    return cp.Problem(cp.Maximize(cp.Parameter(count, name="residuals") @ h), _limits(h))


@cache
def _gap_program(count: int, tangents: int) -> cp.Problem:
    h, moved, psi = cp.Variable(count), cp.Variable(count, name="moved"), cp.Variable(count)
    scores, shares, ones = (cp.Parameter(count, name=name) for name in ("scores", "shares", "ones"))
    slopes, offsets = (cp.Parameter(tangents, name=name) for name in ("slopes", "offsets"))
    above = [psi[row] >= slopes * moved[row] + offsets for row in range(count)]
    shifted = moved == scores + cp.Parameter(name="reach") * h
    return cp.Problem(cp.Minimize(shares @ psi - ones @ moved), [shifted, *_limits(h), *above])


def _limits(h: cp.Variable) -> list[cp.Constraint]:
    if h.size == 1:
        return [h <= 1, h >= -1]
    steps = cp.Parameter(h.size - 1, name="steps")
    return [h <= 1, h >= -1, cp.diff(h) <= steps, -cp.diff(h) <= steps]


def _tangents(where: Mapping[str, str], own: Array, count: int) -> tuple[Array, Array]:
    slopes = np.concatenate([own, (np.arange(count) + 0.5) / count, expit(np.linspace(-16, 16, count // 2))])
    return slopes, curve("L(p, p)", {"p": slopes}, where)


def _optimum(problem: cp.Problem, **data: Array | float) -> float | None:
    try:
        for name, parameter in problem.param_dict.items():
            parameter.value = data[name]
        problem.solve(
            solver=cp.HIGHS, warm_start=False, primal_feasibility_tolerance=1e-9, dual_feasibility_tolerance=1e-9
        )
    except (cp.SolverError, ValueError):  # the second is for NaN, or for a status that cvxpy does not know
        return None
    return float(problem.value) if problem.status == cp.OPTIMAL else None
