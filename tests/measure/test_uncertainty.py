"""Seeded simulations. benchmarks/measure.py runs larger ones."""

import numpy as np
import pytest
from scipy.stats import binom

from verify import metrics
from verify.measure.uncertainty import uncertainty

pytestmark = pytest.mark.slow

GRID = np.linspace(0.02, 0.98, 25)
MODELS = {  # the predictions, and the true chance of the label 1 at each
    "calibrated": (GRID, GRID),
    "slightly off": (GRID, GRID**1.1),
    "overconfident": (GRID, 0.25 + GRID / 2),
    "badly off": (GRID, GRID**4),
    "rare events": (GRID / 50, GRID / 12),
}
RUNS, DRAWS = 150, 99


def simulate(model, n, weighted, runs=RUNS):
    """Each run's smCE and what is said of it."""
    (predictions, chances), random = MODELS[model], np.random.default_rng(n)
    for _ in range(runs):
        at = random.integers(len(GRID), size=n)
        y = (random.uniform(size=n) < chances[at]).astype(float)
        sample = y, predictions[at], random.lognormal(size=n) if weighted else None
        smce = metrics.smce(*sample)
        yield smce, uncertainty(smce, *sample, draws=DRAWS)


def population_smce(model):
    predictions, chances = MODELS[model]
    return metrics.smce(np.repeat([1, 0], len(GRID)), np.tile(predictions, 2), np.concatenate([chances, 1 - chances]))


@pytest.mark.parametrize(("n", "weighted"), [(20, False), (1000, True)])
@pytest.mark.parametrize("model", MODELS)
def test_the_interval_covers_and_is_not_needlessly_wide(model, n, weighted):
    estimates, found = zip(*simulate(model, n, weighted), strict=True)
    low, high = np.array([each.interval for each in found]).T
    truth = population_smce(model)
    assert np.sum((low <= truth + 1e-12) & (truth <= high)) >= binom.ppf(0.005, RUNS, 0.95)
    if n > 20:  # against the least fixed radius that covers, which only one who knew the truth could find
        assert np.median(high - estimates) < 2.2 * np.quantile(np.abs(np.array(estimates) - truth), 0.95)


@pytest.mark.parametrize(("n", "weighted"), [(20, False), (300, True)])
def test_the_null_level_and_the_p_value_are_those_of_a_calibrated_model(n, weighted):
    estimates, found = zip(*simulate("calibrated", n, weighted, runs=400), strict=True)
    assert np.mean([each.null_mean for each in found]) == pytest.approx(np.mean(estimates), rel=0.1)
    for level in (0.05, 0.5):
        least, most = binom.interval(0.995, 400, level)
        assert least <= sum(each.p_value <= level for each in found) <= most


def test_miscalibration_is_detected():
    assert all(each.p_value == 0.01 and each.interval[0] > 0 for _, each in simulate("badly off", 300, False, runs=10))


def test_cells_give_the_null_level_that_redrawing_every_row_does():
    random = np.random.default_rng(0)
    p, weights = random.beta(0.5, 2, size=3000), random.lognormal(size=3000)
    redrawn = [metrics.smce(random.uniform(size=len(p)) < p, p, weights) for _ in range(999)]
    found = uncertainty(0, np.zeros(len(p)), p, weights)
    assert (found.null_mean, found.null_quantile) == pytest.approx((np.mean(redrawn), np.quantile(redrawn, 0.95)), 0.08)


def test_a_count_is_so_many_rows_and_a_weight_is_one():
    y, p, counts = np.array([1.0, 0, 1, 0]), np.array([0.3, 0.3, 0.8, 0.8]), np.array([40, 60, 70, 30])
    smce = metrics.smce(y, p, counts)
    repeated = uncertainty(smce, y.repeat(counts), p.repeat(counts), None)
    counted, weighted = (uncertainty(smce, y, p, counts.astype(float), are_counts) for are_counts in (True, False))
    assert (*counted.interval, counted.p_value) == pytest.approx((*repeated.interval, repeated.p_value))
    assert weighted.interval == (0, 1)


def test_a_tie_with_the_observed_value_counts_against_significance():
    assert uncertainty(0.5, np.array([1.0]), np.array([0.5]), None).p_value == 1
