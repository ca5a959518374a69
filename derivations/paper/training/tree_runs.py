"""The bounds on L1 boosting, against runs of Algorithm 1."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator, default_rng

import verify
from verify import Outcome

from .bounds import RUNS, Bound
from .comparisons import ROUNDING, Comparison
from .data import Array, Data, Distribution, cancer_rows, gaussians
from .learners import tree_bound
from .repeats import Seed, repeat
from .sweeps import cross_entropy, dual_smces, sigmoid


@dataclass(frozen=True)
class Setting:
    data: Distribution
    n: int
    depth: int
    B: float
    oracle: str
    T: int = 500


class Run:
    """The iterates 0, ..., T, each with its gap."""

    def __init__(self, setting: Setting, seed: Seed) -> None:
        X, self.y = setting.data(default_rng(seed), setting.n)
        model = verify.learners.L1BoostingClassifier(
            setting.T + 1, max_depth=setting.depth, bound=setting.B, oracle=setting.oracle
        ).fit(X, self.y)
        self.t, self.gaps = np.arange(setting.T + 1), model.gaps_
        self.logits = model.iterates(X, self.t)
        residuals = self.y - sigmoid(self.logits)
        # No function bounded by B has a larger gap than B times the sign of the residual.
        best_gaps = (setting.B * abs(residuals) - residuals * self.logits).mean(axis=1)
        self.fits_every_sign = np.allclose(self.gaps, best_gaps, rtol=1e-9, atol=0)
        self.is_deep = setting.depth >= X.shape[1]
        self.hypotheses: dict[str, Any] = {
            "each tree solves Eq 16": setting.oracle == "exact" or self.fits_every_sign,
            "B ≥ 2": setting.B >= 2,
        }

    def least_so_far(self, values: Array, first: int) -> Array:
        """The minimum over t = first, ..., T, for each T from 2."""
        return np.minimum.accumulate(values[first:])[2 - first :]


def _theorem_3(setting: Setting, seed: Seed) -> Comparison:
    run = Run(setting, seed)
    T, least = run.t[2:], run.least_so_far(dual_smces(run.logits, run.y), 1)
    return Comparison(T, least, tree_bound(T, setting.B), 1 / 2, run.hypotheses | {"m ≥ d": run.is_deep})


def _theorem_3_repair(setting: Setting, seed: Seed) -> Comparison:
    run = Run(setting, seed)
    T, errors = run.t[1:], dual_smces(run.logits[1:], run.y)
    bound = 1 / (1 + np.exp(setting.B)) + setting.B / (2 * (T + 1))
    return Comparison(T, errors, bound, 1 / 2, {"each tree fits every sign": run.fits_every_sign})


def _lemma_5(setting: Setting, seed: Seed) -> Comparison:
    run = Run(setting, seed)
    T = run.t[2:]
    return Comparison(T, run.least_so_far(run.gaps, 0), tree_bound(T, setting.B), setting.B / 2, run.hypotheses)


def _eq_191(setting: Setting, seed: Seed) -> Comparison:
    run = Run(setting, seed)
    losses = cross_entropy(run.logits, run.y)
    excess = losses - (losses - run.gaps).max()
    return Comparison(run.t[1:], excess[1:], setting.B**2 / (run.t[1:] + 2), np.log(2), run.hypotheses)


def only_the_exact_oracle_has_no_negative_gap(seed: int, effort: str) -> Outcome:
    shares = {}
    for oracle in ("exact", "greedy", "greedy_correlation"):
        runs = repeat(partial(Run, replace(_TOY, oracle=oracle, T=199)), seed, RUNS[effort])
        shares[oracle] = np.mean([run.gaps < -ROUNDING for run in runs])
    return Outcome(
        [share > 0 for share in shares.values()] == [False, True, True],
        table=[("oracle", "steps with a negative gap"), *((name, f"{share:.0%}") for name, share in shares.items())],
    )


def _coin_flips(rng: Generator, n: int) -> Data:
    return Data(rng.integers(4, size=(n, 2)).astype(float), rng.integers(2, size=n))


_TOY = Setting(gaussians, 100, 2, 2, "exact")
_CANCER = Setting(cancer_rows, 200, 30, 2, "greedy")
_SMALL = {
    "toy data, stumps, B = 2": replace(_TOY, depth=1, T=200),
    "toy data, stumps, B = 8": replace(_TOY, depth=1, B=8, T=200),
    "12 random labels, depth 2, B = 2": Setting(_coin_flips, 12, 2, 2, "exact", 200),
    "12 random labels, depth 2, B = 4": Setting(_coin_flips, 12, 2, 4, "exact", 200),
}

THEOREM_3 = Bound(
    _theorem_3,
    {
        "toy data, exact, depth 2, B = 2": replace(_TOY, T=800),
        "cancer data, depth 30, B = 2": _CANCER,
        "toy data, greedy, depth 3, B = 2": replace(_TOY, depth=3, oracle="greedy"),
    },
    "least dual smCE so far",
)
THEOREM_3_REPAIR = Bound(
    _theorem_3_repair,
    {
        "cancer data, depth 30, B = 2": replace(_CANCER, T=200),
        "toy data, depth 100, B = 4": Setting(gaussians, 100, 100, 4, "greedy", 200),
        "toy data, depth 2, B = 2": replace(_TOY, T=20),
    },
    "dual smCE",
)
LEMMA_5 = Bound(_lemma_5, _SMALL, "least gap so far")
EQ_191 = Bound(_eq_191, _SMALL, "excess loss, from above")
