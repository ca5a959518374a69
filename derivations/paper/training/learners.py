"""The trees and the network as the figures use them, each with the paper's bound on its training error."""

import math
from typing import Any

import numpy as np

import verify

from .data import Array
from .sweeps import Learner

# The largest first and second derivatives of the sigmoid, and Eq 221.
K1, K2 = 1 / 4, math.sqrt(3) / 18
K = K1**4 + 2 * K1**2 * K2 + K1**4 * K2**2


def tree_bound(T: Array, bound: float, **_: Any) -> Array:
    """Eqs 182 and 183."""
    return np.asarray(6 * bound**2 / (T + 2))


def network_bound(T: Array, margin: float, width: int, beta: float, step: float, **_: Any) -> Array:
    """Theorem 6."""
    return np.asarray(16 * math.log(2) / (margin**2 * T) * (width ** (2 * beta - 1) / step + K))


TREES = Learner(
    lambda T, seed, **options: verify.learners.L1BoostingClassifier(T, **options),
    tree_bound,
    "Theorem 3's bound,\nwith the constant 6",
    np.float64,
)
NETWORK = Learner(
    lambda T, seed, **options: verify.learners.TwoLayerNetworkClassifier(T, random_state=seed, **options),
    lambda T, **options: np.sqrt(network_bound(T, K1, **options)),
    "Eq 27's bound, were\nthe margin 1/4",
    np.float32,
)
