"""The four metrics as convex programs, in cvxpy. They are the reference, and make no attempt to be fast.

Each program has one unknown for each distinct prediction. It is built once for each number of those,
with the data as parameters.
"""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise
from typing import Any

import cvxpy as cp
import numpy as np
from numpy.typing import NDArray
from scipy.special import log_expit

from ..language.errors import TooLarge
from ..language.samples import Sample

MAX_PREDICTIONS = 200  # distinct ones: the linear programs constrain every pair

Vector = NDArray[np.float64]
Attempt = Mapping[str, Any]


def _clarabel(tolerance: float, **settings: float) -> Attempt:
    tolerances = dict.fromkeys(("tol_gap_abs", "tol_gap_rel", "tol_feas"), tolerance)
    return {"solver": cp.CLARABEL, **tolerances, **settings}


# The solvers' default tolerances leave errors above 1e-6, which look like violations of true bounds.
_LINEAR = ({"solver": cp.HIGHS, "primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},)
_CONIC = (_clarabel(1e-10), *(_clarabel(tolerance, max_step_fraction=0.8) for tolerance in (1e-10, 1e-9, 1e-8)))


class Unsolved(Exception):
    """No attempt ended with the status `optimal`."""


@dataclass(frozen=True)
class Solution:
    value: float
    h: Vector  # the best function's value at each distinct prediction, in increasing order


@dataclass(frozen=True)
class _Merged:
    """A sample with its ties merged. `ones` and `zeros` are shares of the whole."""

    v: Vector
    logits: Vector
    ones: Vector
    zeros: Vector

    @staticmethod
    def of(sample: Sample) -> "_Merged":
        shares, size = {v: [Fraction(0), Fraction(0)] for v in sample.predictions}, sample.size
        if len(shares) > MAX_PREDICTIONS:
            raise TooLarge(f"a sample has more than {MAX_PREDICTIONS} distinct predictions")
        for prediction, label, weight in sample.rows:
            shares[prediction][label] += weight / size
        zeros, ones = np.array(list(shares.values()), dtype=float).T
        return _Merged(np.array(list(shares), dtype=float), np.array([_logit(v) for v in shares]), ones, zeros)

    @property
    def residuals(self) -> Vector:
        return self.ones * (1 - self.v) - self.zeros * self.v


def _logit(v: Fraction) -> float:
    if v in (0, 1):
        return math.inf if v else -math.inf
    return math.log(v.numerator) - math.log(v.denominator - v.numerator)


def smce(sample: Sample) -> Solution:
    """max mean((y - v) w), over |w_i| <= 1 and |w_i - w_j| <= |v_i - v_j| for all pairs."""
    data = _Merged.of(sample)
    return _best_correlation(data.residuals, data.v)


def dual_smce(sample: Sample) -> Solution:
    """The same, with |w_i - w_j| <= |g_i - g_j|/4 for the logits g."""
    data = _Merged.of(sample)
    return _best_correlation(data.residuals, data.logits / 4)


def pgap(sample: Sample) -> Solution:
    """How far the squared loss can fall when v becomes v + h(v), for 1-Lipschitz h with |h| <= 1."""
    data = _Merged.of(sample)
    before = data.ones @ (1 - data.v) ** 2 + data.zeros @ data.v**2
    after = _least_loss(_squared_loss, 1, data.v, data.ones, data.zeros)
    return Solution(float(before - after.value), after.h)


def dual_pgap(sample: Sample) -> Solution:
    """How far the cross-entropy can fall when g becomes g + h(g), for 1-Lipschitz h with |h| <= 4."""
    data = _Merged.of(sample)
    inner = np.isfinite(data.logits)
    # At an infinite logit, a wrong label gains the whole shift, and a right one loses nothing.
    h = np.where(data.logits < 0, 4.0, -4.0)
    gain = 4 * (data.ones[data.logits == -math.inf].sum() + data.zeros[data.logits == math.inf].sum())
    if inner.any():
        logits, ones, zeros = data.logits[inner], data.ones[inner], data.zeros[inner]
        after = _least_loss(_cross_entropy, 4, logits, ones, zeros)
        gain += -(ones @ log_expit(logits) + zeros @ log_expit(-logits)) - after.value
        h[inner] = after.h
    return Solution(float(gain), h)


PROGRAMS = {program.__name__: program for program in (smce, dual_smce, pgap, dual_pgap)}

Loss = Callable[[cp.Expression], tuple[cp.Expression, cp.Expression]]  # for the labels 1 and 0


def _squared_loss(prediction: cp.Expression) -> tuple[cp.Expression, cp.Expression]:
    return cp.square(1 - prediction), cp.square(prediction)


def _cross_entropy(logit: cp.Expression) -> tuple[cp.Expression, cp.Expression]:
    return cp.logistic(-logit), cp.logistic(logit)


def _best_correlation(residuals: Vector, positions: Vector) -> Solution:
    # Two values in [-1, 1] are never more than 2 apart, so 2 can stand for an infinite distance.
    distances = [min(right - left, 2) for left, right in combinations(positions, 2)]
    return _solve(_correlation_program(len(positions)), _LINEAR, residuals=residuals, distances=distances)


@lru_cache(maxsize=64)
def _correlation_program(count: int) -> cp.Problem:
    h = cp.Variable(count, name="h")
    objective = cp.Maximize(cp.Parameter(count, name="residuals") @ h)
    return cp.Problem(objective, _lipschitz(h, 1, list(combinations(range(count), 2))))


def _least_loss(loss: Loss, bound: int, scores: Vector, ones: Vector, zeros: Vector) -> Solution:
    program = _loss_program(loss, bound, len(scores))
    return _solve(program, _CONIC, scores=scores, ones=ones, zeros=zeros, distances=np.diff(scores))


@lru_cache(maxsize=128)
def _loss_program(loss: Loss, bound: int, count: int) -> cp.Problem:
    h, moved = cp.Variable(count, name="h"), cp.Variable(count)
    ones, zeros = (cp.Parameter(count, name=name, nonneg=True) for name in ("ones", "zeros"))
    if_one, if_zero = loss(moved)
    constraints = [moved == cp.Parameter(count, name="scores") + h, *_lipschitz(h, bound, list(pairwise(range(count))))]
    return cp.Problem(cp.Minimize(ones @ if_one + zeros @ if_zero), constraints)


def _lipschitz(h: cp.Variable, bound: int, pairs: list[tuple[int, int]]) -> list[cp.Constraint]:
    constraints = [h >= -bound, h <= bound]
    if pairs:
        left, right = np.array(pairs).T
        distances = cp.Parameter(len(pairs), name="distances")
        constraints += [h[left] - h[right] <= distances, h[right] - h[left] <= distances]
    return constraints


def _solve(problem: cp.Problem, attempts: Sequence[Attempt], **data: Vector | list[float]) -> Solution:
    for name, parameter in problem.param_dict.items():
        parameter.value = np.asarray(data[name], dtype=float)
    for settings in attempts:
        try:
            with warnings.catch_warnings(action="ignore"):
                problem.solve(warm_start=False, **settings)
        except (cp.SolverError, ValueError):  # the second is for a status that cvxpy does not know
            continue  # the status and the value are still those of the previous sample
        if problem.status == cp.OPTIMAL:
            return Solution(float(problem.value), np.array(problem.var_dict["h"].value))
    raise Unsolved
