"""The metrics that take one pass over the groups."""

import math

from ._compiling import kernel
from ._groups import Groups, residual


@kernel
def ece(groups: Groups) -> float:
    v, ones, zeros, total = groups
    error = 0.0
    for i in range(len(v)):
        error += abs(residual(v[i], ones[i], zeros[i]))
    return error / total


@kernel
def brier(groups: Groups) -> float:
    v, ones, zeros, total = groups
    loss = 0.0
    for i in range(len(v)):
        loss += ones[i] * (1 - v[i]) * (1 - v[i]) + zeros[i] * v[i] * v[i]
    return loss / total


@kernel
def log_loss(groups: Groups) -> float:
    """NaN at a wrong 0 or 1."""
    v, ones, zeros, total = groups
    loss = 0.0
    for i in range(len(v)):
        if ones[i]:
            loss -= ones[i] * math.log(v[i])
        if zeros[i]:
            loss -= zeros[i] * math.log1p(-v[i])
    return loss / total if loss < math.inf else math.nan


@kernel
def mmce(groups: Groups) -> float:
    """With s the decayed sum of the residuals so far, the double sum is one of s**2*(1 - decay**2): nothing cancels."""
    v, ones, zeros, total = groups
    scale = ece(groups) * total  # keeps the squares from underflowing
    if scale == 0:
        return 0.0
    decayed = squares = 0.0
    for i in range(len(v)):
        lost = -math.expm1(v[i] - v[i + 1]) if i + 1 < len(v) else 1.0
        decayed += residual(v[i], ones[i], zeros[i]) / scale
        squares += decayed * decayed * lost * (2 - lost)
        decayed -= decayed * lost
    return math.sqrt(squares) * (scale / total)
