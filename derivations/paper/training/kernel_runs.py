"""The bounds on kernel boosting, against runs of Eq 21. Both kernels have k(x, x) = 1."""

from dataclasses import dataclass

import numpy as np
from numpy.random import default_rng

import verify

from .bounds import Bound
from .comparisons import Comparison, running_mean
from .data import Array, Distribution, cancer_rows, gaussians, sectors
from .repeats import Seed
from .sweeps import cross_entropy, dual_smces, sigmoid

ROWS, STEP = 80, 3.9
T = np.arange(1, 401)


@dataclass(frozen=True)
class Setting:
    data: Distribution
    kernel: str
    start_scale: float = 0


class Run:
    """The iterates 0, ..., T."""

    def __init__(self, setting: Setting, seed: Seed) -> None:
        rng = default_rng(seed)
        X, self.y = setting.data(rng, ROWS)
        start = setting.start_scale * rng.normal(size=ROWS)
        self.model = verify.learners.KernelBoostingClassifier(len(T), kernel=setting.kernel, step=STEP, start=start)
        self.logits = self.model.fit(X, self.y).iterates(X)
        self.first_loss = cross_entropy(self.logits[0], self.y)
        self.norms = _norms(self.model.dual_coefs_, self.logits)
        self.gradient_norms = _norms(np.diff(self.model.dual_coefs_, axis=0), np.diff(self.logits, axis=0)) / STEP
        self.hypotheses = {"w < 4/Λ": self.model.step < 4}

    def with_margin(self, left: Array, times_margin: Array) -> Comparison:
        """The upper end of the margin gives the least bound, so the test is at least as strict as the claim."""
        lower, upper = self.model.margin()
        return Comparison(T, left, times_margin / upper, 1 / 2, self.hypotheses | {"a positive margin": lower > 0})

    def against_the_repair(self, errors: Array) -> Comparison:
        return self.with_margin(errors, np.sqrt(2 * self.first_loss / (STEP * T)))


def _norms(coefs: Array, values: Array) -> Array:
    """In the kernel's space, of the functions with these coefficients and these values on the training set."""
    return np.asarray(np.sqrt((coefs * values).sum(axis=1)))


def _eq_22(setting: Setting, seed: Seed) -> Comparison:
    run = Run(setting, seed)
    return run.with_margin(abs(sigmoid(run.logits[:-1]) - run.y).mean(axis=1), run.gradient_norms)


def _eq_207(setting: Setting, seed: Seed) -> Comparison:
    run = Run(setting, seed)
    return Comparison(T, running_mean(run.gradient_norms**2), 2 * run.first_loss / (STEP * T), 1 / 4, run.hypotheses)


def _eq_217(setting: Setting, seed: Seed) -> Comparison:
    run = Run(setting, seed)
    bound = run.norms[0] + np.sqrt(2 * STEP * T * run.first_loss)
    return Comparison(T, run.norms[1:], bound, run.norms[0] + STEP * T, run.hypotheses)


def _each_iterate(setting: Setting, seed: Seed) -> Comparison:
    run = Run(setting, seed)
    errors = dual_smces(run.logits[:-1], run.y)
    return run.against_the_repair(np.maximum(errors, running_mean(errors)))


def _averaged_iterate(setting: Setting, seed: Seed) -> Comparison:
    run = Run(setting, seed)
    return run.against_the_repair(dual_smces(running_mean(run.logits[:-1]), run.y))


_FROM_ZERO = {
    "sectors, Gaussian kernel": Setting(sectors, "rbf"),
    "toy data, Laplace kernel": Setting(gaussians, "laplace"),
    "toy data, Gaussian kernel": Setting(gaussians, "rbf"),
    "cancer data, Laplace kernel": Setting(cancer_rows, "laplace"),
}
_SETTINGS = _FROM_ZERO | {"sectors, from a random start": Setting(sectors, "rbf", 1)}

EQ_22_REPAIR = Bound(_eq_22, _SETTINGS, "L1 norm of the gradient")
EQ_207 = Bound(_eq_207, _SETTINGS, "mean squared norm of the gradient")
EQ_217 = Bound(_eq_217, _SETTINGS, "norm of the iterate")
THEOREM_4_REPAIR = Bound(_each_iterate, _SETTINGS, "dual smCE: the last, or the mean if larger")
THEOREM_4_FROM_ZERO = Bound(_averaged_iterate, _FROM_ZERO, "dual smCE of the averaged iterate")
