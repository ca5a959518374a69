"""Experiments on the bounds whose constants are not given, or whose tails lie beyond an exact search."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import NDArray

import verify

Array = NDArray[Any]

SIZES = (25, 100, 400, 1600, 6400)
DRAWS = 200
INPUTS = 8
SLOWEST_RATE = 0.45  # the exponent of 1/n that still counts as 1/2, given the noise of the draws

TAIL_SIZES, LARGE_SIZE = (1, 4, 25, 100, 400), 3200
SHARES, PREDICTIONS = (0.4, 0.5, 0.6), (0.5, 0.75)
FACTORS = {"theorem-1": (1, 2), "corollary-1": (1, 2), "lemma-1": (1, 2), "eq-154": (0.5**0.5, 2**0.5)}


def one_predictor(seed: int) -> verify.Outcome:
    rng = default_rng(seed)
    truth = rng.uniform(size=INPUTS)
    classes = {"calibrated": truth, "overconfident": truth.round(), "random": rng.uniform(size=INPUTS)}
    return _rates({name: predictor[None] for name, predictor in classes.items()}, truth, rng)


def finite_classes(seed: int) -> verify.Outcome:
    rng = default_rng(seed)
    classes = {f"{count} predictors": rng.uniform(size=(count, INPUTS)) for count in (2, 8)}
    return _rates(classes, rng.uniform(size=INPUTS), rng)


def _rates(classes: dict[str, Array], truth: Array, rng: Generator) -> verify.Outcome:
    """The inputs are equally likely, and `truth` is the chance of the label 1 at each."""
    labels, mass = np.repeat([1, 0], INPUTS), np.concatenate([truth, 1 - truth]) / INPUTS

    def smces(predictors: Array, weights: Array) -> Array:
        return np.array([verify.metrics.smce(labels, np.tile(f, 2), sample_weight=weights) for f in predictors])

    rows, exponents = [], []
    for name, predictors in classes.items():
        population = smces(predictors, mass)
        errors = [
            np.mean([abs(smces(predictors, counts) - population).max() for counts in rng.multinomial(n, mass, DRAWS)])
            for n in SIZES
        ]
        exponents.append(-np.polyfit(np.log(SIZES), np.log(errors), 1)[0])
        rows.append([name, *np.round(np.sqrt(SIZES) * errors, 3), round(exponents[-1], 2)])
    return verify.Outcome(
        bool(min(exponents) >= SLOWEST_RATE),
        f"The table has √n times the mean error of {DRAWS} samples, and the fitted exponent of 1/n, which must be at"
        f" least {SLOWEST_RATE}.",
        table=[["class", *(f"n = {n}" for n in SIZES), "exponent"], *rows],
    )


def tails() -> verify.Outcome:
    found = [
        *(factor for case in product(TAIL_SIZES, SHARES, PREDICTIONS) for factor in _factors_of_the_gap(*case)),
        *(_factor_of_the_error(*case) for case in product((*TAIL_SIZES, LARGE_SIZE), SHARES, PREDICTIONS)),
    ]
    needed = {id: max(factor for name, factor in found if name == id) for id in FACTORS}
    return verify.Outcome(
        all(printed < needed[id] <= repaired for id, (printed, repaired) in FACTORS.items()),
        f"Each factor multiplies the root in the repaired claim. n goes up to {TAIL_SIZES[-1]}, and for Eq 154 up to"
        f" {LARGE_SIZE:,}.",
        table=[
            ["bound", "printed factor", "least factor that holds", "repaired factor"],
            *([id, round(printed, 3), round(needed[id], 3), round(new, 3)] for id, (printed, new) in FACTORS.items()),
        ],
    )


def _factors_of_the_gap(n: int, share: float, prediction: float) -> Iterator[tuple[str, float]]:
    values, log_chances = _every_sample(n, share, prediction)
    gaps, log_tails = _law(abs(values[:, None] - values).ravel(), (log_chances[:, None] + log_chances).ravel())
    mean_gap = np.exp(log_tails) @ -np.diff(gaps, append=0)
    yield "theorem-1", _factor(gaps, np.log(2) - log_tails, n)
    yield "corollary-1", _factor(gaps - np.sqrt(2 / n), -log_tails, n)
    yield "lemma-1", _factor(gaps - mean_gap, -log_tails, n)


def _factor_of_the_error(n: int, share: float, prediction: float) -> tuple[str, float]:
    values, log_chances = _every_sample(n, share, prediction)
    errors, log_tails = _law(abs(values - _smce_of_two_atoms(share, prediction)), log_chances)
    return "eq-154", _factor(errors - 2 * np.sqrt(2 / n), np.log(2) - log_tails, n)


def _every_sample(n: int, share: float, prediction: float) -> tuple[Array, Array]:
    """The smCE and the log of the chance of each sample of n draws."""
    from scipy.stats import binom

    ones = np.arange(n + 1)
    return np.array([_smce_of_two_atoms(k / n, prediction) for k in ones]), binom.logpmf(ones, n, share)


@cache
def _smce_of_two_atoms(share: float, prediction: float) -> float:
    return verify.metrics.smce([1, 0], [0, prediction], sample_weight=[share, 1 - share])


def _law(values: Array, log_chances: Array) -> tuple[Array, Array]:
    """The values from the largest down, and the log of the chance of reaching each."""
    order = np.argsort(-values, kind="stable")
    return values[order], np.logaddexp.accumulate(log_chances[order])


def _factor(excess: Array, confidence: Array, n: int) -> float:
    """The least c for which no excess is above c*sqrt(confidence/n)."""
    is_above = excess > 0
    return float(np.max(excess[is_above] * np.sqrt(n / confidence[is_above]), initial=0))


def gaussian_complexity(seed: int) -> verify.Outcome:
    rng = default_rng(seed)
    suprema: dict[str, Callable[[Array], Array]] = {
        "all functions": lambda z: z.clip(min=0).sum(axis=1),
        "indicators": lambda z: z.max(axis=1),
    }
    normals = [rng.normal(size=(DRAWS, 2 * n)) for n in SIZES]
    ratios = {
        name: np.array([sup(z).mean() / sup(np.sign(z)).mean() for z in normals]) for name, sup in suprema.items()
    }
    largest = 2 * np.log(2 * np.array(SIZES))
    return verify.Outcome(
        all(((ratio >= 1 / 2) & (ratio <= largest)).all() for ratio in ratios.values()),
        f"The table has the ratio of the two complexities, each from {DRAWS} draws.",
        table=[["class", *(f"n = {n}" for n in SIZES)], *([name, *ratio.round(3)] for name, ratio in ratios.items())],
    )
