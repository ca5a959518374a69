"""Kernels, and a rigorous enclosure of the margin that a kernel gives a training set."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_mat
from scipy.optimize import nnls
from scipy.spatial.distance import cdist

from ..checker.interface.algebra import working_at
from ._base import Floats

# Functions of the squared distance in bandwidths, on arrays of floats or of balls. The linear kernel has none.
_PROFILES: dict[str, Callable[[Any], Any]] = {
    "rbf": lambda squared: np.exp(-squared / 2),
    "laplace": lambda squared: np.exp(-np.sqrt(squared)),
}
KERNELS = (*_PROFILES, "linear")
_BITS = 192


@dataclass(frozen=True)
class Kernel:
    name: str
    bandwidth: float

    def __call__(self, X: Floats, Y: Floats) -> Floats:
        if self.name not in _PROFILES:
            return X @ Y.T
        with np.errstate(over="ignore"):  # an infinite distance gives the right value, 0
            return np.asarray(_PROFILES[self.name](cdist(X, Y, "sqeuclidean") / self.bandwidth / self.bandwidth))

    def balls(self, X: Floats, Y: Floats) -> Any:
        """An array of Arb balls that hold the kernel's true values."""
        inner = np.array((arb_mat(X.tolist()) * arb_mat(Y.T.tolist())).tolist())
        if self.name not in _PROFILES:
            return inner
        of_x, of_y = (np.array([sum(arb(x) * x for x in row) for row in rows.tolist()]) for rows in (X, Y))
        squared = (of_x[:, None] + of_y - 2 * inner) / arb(self.bandwidth) ** 2
        return _PROFILES[self.name](np.frompyfunc(arb.nonnegative_part, 1, 1)(squared))


def margin_bounds(kernel: Kernel, X: Floats, signs: Floats) -> tuple[float, float]:
    """Bounds on the largest min_i signs_i f(X_i) over the functions f of norm at most 1.

    Take weights a >= 0, and f = sum_i a_i signs_i k(X_i, .). The margin of f/|f| is a lower bound. Any function of
    norm 1 has an a-weighted mean margin of at most |f|/sum(a), which is an upper bound. Floats only propose a.
    """
    weights = _nearest_to_origin(kernel(X, X) * np.outer(signs, signs))
    used = weights > 0
    with working_at(_BITS):
        margins = kernel.balls(X, X[used]) @ (weights * signs)[used].astype(object) * signs
        norm = (margins @ weights.astype(object)).nonnegative_part().sqrt()
        lower = min((margin / norm).lower() for margin in margins) if norm > 0 else 0
        upper = (norm / sum(map(arb, weights.tolist()))).upper()
    return max(0.0, math.nextafter(float(lower), -math.inf)), math.nextafter(float(upper), math.inf)


def _nearest_to_origin(gram: Floats) -> Floats:
    """Up to scale, the point a of the simplex with the least a' gram a."""
    values, vectors = np.linalg.eigh(gram / (gram.max() or 1))
    root = np.sqrt(values.clip(0))[:, None] * vectors.T
    target = np.append(np.zeros(len(gram)), 1)
    return np.asarray(nnls(np.vstack([root, np.ones(len(gram))]), target, maxiter=100 * len(gram))[0])
