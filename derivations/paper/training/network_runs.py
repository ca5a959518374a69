"""Theorem 6 and Eq 27, against runs of the sigmoid network."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from flint import acb, arb
from numpy.random import default_rng

import verify

from .bounds import Bound
from .comparisons import Comparison, running_mean
from .data import SECTOR_ANGLE, SECTOR_RADIUS, Distribution, gaussians, sectors
from .learners import K1, K2, network_bound
from .repeats import Seed
from .sweeps import dual_smces, sigmoid

ROWS, DELTA = 200, 0.05


@dataclass(frozen=True)
class Setting:
    data: Distribution
    width: int
    beta: float
    step: float
    T: int


@cache
def sector_margin() -> float:
    """A rigorous lower bound on the margin of (A4) on the whole support of `sectors`, with v the first unit vector.

    At radius r and angle a the margin is cos(a) r E sigmoid'(rZ), for a standard normal Z. That equals
    cos(a) E Z sigmoid(rZ), which rises with r. The integrand is positive, so cutting off its tails only lowers it.
    """
    radius = arb(SECTOR_RADIUS)
    integral = acb.integral(lambda z, _: (-z * z / 2).exp() / (2 + 2 * (radius * z).cosh()), -8, 8).real
    margin = arb(SECTOR_ANGLE).cos() * radius * integral / (2 * arb.pi()).sqrt()
    return math.nextafter(float(margin.lower()), 0)


class Run:
    """The iterates 0, ..., T - 1."""

    def __init__(self, setting: Setting, seed: Seed) -> None:
        rng, m, beta, w, gamma = default_rng(seed), setting.width, setting.beta, setting.step, sector_margin()
        X, self.y = setting.data(rng, ROWS)
        inputs = X.astype(np.float32)
        model = verify.learners.TwoLayerNetworkClassifier(
            setting.T - 1, width=m, beta=beta, step=w, random_state=int(rng.integers(2**32))
        ).fit(inputs, self.y)
        self.T, self.logits = np.arange(1, setting.T + 1), model.iterates(inputs)
        self.bound = network_bound(self.T, gamma, m, beta, w)
        radii = np.linalg.norm(X, axis=1)
        in_sector = (radii >= SECTOR_RADIUS) & ((2 * self.y - 1) * X[:, 0] >= radii * math.cos(SECTOR_ANGLE))
        self.hypotheses = {
            "(A1) inputs in the unit ball": radii.max() <= 1,
            "(A3) a symmetric start": np.array_equal(model.weights_[0, : m // 2], model.weights_[0, m // 2 :]),
            "(A4) the certified margin": in_sector.all(),
            "0 ≤ β < 1": 0 <= beta < 1,
            "enough units": m >= 16 * K1**2 / gamma**2 * math.log(2 * ROWS / DELTA),
            "a small step": w <= min(m**-beta, 4 * m ** (2 * beta - 1) / (K1**2 + K2)),
            "few iterations": m * gamma**2 / (32 * w * K2**2 * math.log(2)) >= setting.T,
        }


def _theorem_6(setting: Setting, seed: Seed) -> Comparison:
    run = Run(setting, seed)
    gradient_norms = abs(sigmoid(run.logits) - run.y).mean(axis=1)
    return Comparison(run.T, running_mean(gradient_norms**2), run.bound, 1 / 4, run.hypotheses)


def _eq_27(setting: Setting, seed: Seed) -> Comparison:
    run = Run(setting, seed)
    return Comparison(run.T, running_mean(dual_smces(run.logits, run.y)), np.sqrt(run.bound), 1 / 2, run.hypotheses)


_SETTINGS = {
    "sectors, m = 400, β = 0, w = 0.063": Setting(sectors, 400, 0, 0.063, 700),
    "sectors, m = 1000, β = 0.25, w = 0.175": Setting(sectors, 1000, 0.25, 0.175, 450),
    "sectors, m = 600, β = 0.5, w = 0.04": Setting(sectors, 600, 0.5, 0.04, 200),
    "Figure 4's data and network": Setting(gaussians, 300, 0, 0.01, 100),
}

THEOREM_6 = Bound(_theorem_6, _SETTINGS, "mean squared L1 norm of the gradient")
EQ_27 = Bound(_eq_27, _SETTINGS, "mean dual smCE")
