"""pgap and dual_pgap: how far a Lipschitz correction h can lower the squared loss, and the cross-entropy."""

import math

import numpy as np

from ._compiling import Vector, inner_kernel, kernel
from ._groups import Groups, distance, residual
from ._regression import Pieces, lipschitz_regression, pieces_for

_LOGIT_BOUND = 4.0
_MAX_NEWTON_STEPS = 100
VALUE_TOLERANCE, WITNESS_TOLERANCE = 1e-11, 1e-24  # relative; the value's error is about the square of h's


def pgap(groups: Groups) -> tuple[float, Vector]:
    return squared_gap(groups, pieces_for(len(groups.v)))


def dual_pgap(groups: Groups, tolerance: float = VALUE_TOLERANCE) -> tuple[float, Vector]:
    return entropy_gap(groups, tolerance, pieces_for(len(groups.v)))


@kernel
def squared_gap(groups: Groups, pieces: Pieces) -> tuple[float, Vector]:
    v, ones, zeros, total = groups
    weights, residuals, gaps = np.empty(len(v)), np.empty(len(v)), np.empty(len(v))
    for i in range(len(v)):
        weights[i], residuals[i] = ones[i] + zeros[i], residual(v[i], ones[i], zeros[i])
    for i in range(len(v) - 1):
        gaps[i] = v[i + 1] - v[i]
    h = lipschitz_regression(weights, residuals, gaps, 1.0, pieces)
    gain = 0.0
    for i in range(len(v)):
        gain += h[i] * (2 * residuals[i] - weights[i] * h[i])
    return max(0.0, gain / total), h


@kernel
def entropy_gap(groups: Groups, tolerance: float, pieces: Pieces) -> tuple[float, Vector]:
    """Newton's method, in which each step solves the quadratic model under the exact constraints."""
    count = len(groups.v)
    gaps = np.empty(count - 1)
    for i in range(count - 1):
        gaps[i] = distance(groups.v[i], groups.v[i + 1], 1.0, 2 * _LOGIT_BOUND)
    h, curvatures, pulls = np.zeros(count), np.empty(count), np.empty(count)
    gain = _expand(groups, h, curvatures, pulls)
    for _ in range(_MAX_NEWTON_STEPS):
        trial = lipschitz_regression(curvatures, pulls, gaps, _LOGIT_BOUND, pieces)
        left_to_gain = longest = 0.0
        for i in range(count):  # the model's slopes are off by about curvature*step**2/2
            step = abs(trial[i] - h[i])
            left_to_gain += curvatures[i] * (step * step) * (step * step) / 8
            longest = max(longest, step)
        trial_gain = _expand(groups, trial, curvatures, pulls)
        while trial_gain < gain and longest > 1:  # a step of at most 1 always gains, but for rounding
            for i in range(count):
                trial[i] = (trial[i] + h[i]) / 2
            trial_gain, longest, left_to_gain = _expand(groups, trial, curvatures, pulls), longest / 2, math.inf
        h, gain = trial, trial_gain
        if left_to_gain <= tolerance * abs(gain):
            break
    return max(0.0, gain / groups.total), h


@inner_kernel
def _expand(groups: Groups, h: Vector, curvatures: Vector, pulls: Vector) -> float:
    """The fall in cross-entropy when the logits move by h. Fills in the quadratic model of the loss there."""
    v, ones, zeros, _ = groups
    gain = 0.0
    for i in range(len(v)):
        # Mirrored so that the probability is at most 1/2, where nothing cancels.
        sign, p, hits = (1.0, v[i], ones[i]) if v[i] <= 0.5 else (-1.0, 1 - v[i], zeros[i])
        weight, growth = ones[i] + zeros[i], p * math.expm1(sign * h[i])
        gain += hits * sign * h[i] - weight * math.log1p(growth)
        moved = (p + growth) / (1 + growth)
        curvatures[i] = weight * moved * (1 - moved)
        pulls[i] = sign * (hits - weight * moved) + curvatures[i] * h[i]
    return gain
