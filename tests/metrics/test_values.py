"""The floats against three references: known values, the cvxpy programs and the checker."""

import json
import math
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linprog
from scipy.special import expit, logit

from verify import InputError, metrics
from verify.checker.definedness import resolve
from verify.language.samples import Row, Sample
from verify.language.tree import Call, Number
from verify.metrics._programs import PROGRAMS
from verify.search.metric_evidence.evidence import recording

pytestmark = pytest.mark.slow

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "data/metric-values.jsonl").read_text().splitlines()]
NAMES = (*PROGRAMS, "ece", "binned_ece", "mmce", "lower_dce", "dce", "int_ce", "brier", "log_loss")
PREDICTIONS = {
    "spread": lambda random, n: random.random(n),
    "ties": lambda random, n: random.integers(1, 8, n) / 8,
    "ends": lambda random, n: random.integers(0, 5, n) / 4,
    "tiny gaps": lambda random, n: random.choice([0.25, 0.5], n) + random.integers(0, 4, n) * 2.0**-50,
    "near the ends": lambda random, n: expit(random.normal(0, 12, n)),
}
WEIGHTS = {
    "none": lambda random, n: np.ones(n),
    "counts": lambda random, n: np.append(1.0, random.integers(0, 3, n - 1)),
    "fractions": lambda random, n: np.append(0.5, random.integers(0, 8, n - 1) / 8),
    "uneven": lambda random, n: 1.5 * 2.0 ** random.integers(-30, 20, n) + 2.0**-31,
}
SEEDS = range(2)


def draw(predictions, weights, n, seed):
    random = np.random.default_rng([seed, n, len(predictions), len(weights)])
    y_prob = PREDICTIONS[predictions](random, n)
    return random.random(n) < (y_prob if seed % 2 else 0.5), y_prob, WEIGHTS[weights](random, n)


def exactly(y_true, y_prob, weights):
    rows = zip(y_true, y_prob, weights, strict=True)
    return Sample(tuple(Row(Fraction(v), int(y), Fraction(weight)) for y, v, weight in rows if weight))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_known_values(case):
    y_prob = [float(Fraction(v)) for v in case["y_prob"]]
    known = {name: float(Fraction(case[name])) for name in case.keys() - {"id", "y_true", "y_prob"}}
    assert {name: getattr(metrics, name)(case["y_true"], y_prob) for name in known} == pytest.approx(known, abs=1e-9)


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("predictions", ["spread", "ties", "ends"])
def test_agrees_with_the_program(name, predictions):
    for weights, seed in product(("none", "counts", "fractions"), SEEDS):
        sample = draw(predictions, weights, 30, seed)
        assert getattr(metrics, name)(*sample) == pytest.approx(PROGRAMS[name](exactly(*sample)).value, abs=1e-8)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("predictions", PREDICTIONS)
def test_lies_within_the_certified_bounds(name, predictions):
    for weights, seed in product(WEIGHTS, SEEDS):
        y_true, y_prob, _ = sample = draw(predictions, weights, 6, seed)
        if name == "log_loss":
            y_true[:] = np.where(y_prob % 1, y_true, y_prob)
        region, bins = recording(), [Number(Fraction(8))] * (name == "binned_ece")
        bounds = region.enclose(resolve(Call(name, (exactly(*sample).to_tree(), *bins)), region))
        value = getattr(metrics, name)(*sample, *[8] * len(bins))
        assert bounds.high - 1e-9 <= value <= bounds.low + 1e-9


@pytest.mark.parametrize("predictions", PREDICTIONS)
@pytest.mark.parametrize("weights", ["none", "fractions"])
def test_smce_of_many_rows_is_the_exact_one(predictions, weights):
    sample = draw(predictions, weights, 5_000, 1)
    assert metrics.smce(*sample) == pytest.approx(float(metrics.certified_smce(*sample).value), abs=1e-13)


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("predictions", [*PREDICTIONS, "alternating"])
def test_the_witness_is_in_its_class_and_attains_the_value(name, predictions):
    if predictions == "alternating":
        y, v, weights = np.arange(600) % 2, np.linspace(0, 1, 600), np.ones(600)
    else:
        y, v, weights = draw(predictions, "counts", 600, 1)
    h = metrics.witness(y, v, weights, metric=name)
    bound, inner = 4 if name == "dual_pgap" else 1, h.predictions[(h.predictions > 0) & (h.predictions < 1)]
    grid = np.union1d(inner, np.linspace(0, 1, 99)[1:-1])
    places = {"dual_smce": logit(grid) / 4, "dual_pgap": logit(grid)}.get(name, grid)
    assert (abs(np.diff(h(grid))) <= np.diff(places) + 1e-12).all()
    assert abs(h(np.append(grid, [0, 1]))).max() <= bound

    shift = h(v)
    payoff = {"pgap": 2 * shift * (y - v) - shift**2, "dual_pgap": y * shift - np.log1p(v * np.expm1(shift))}
    earned = np.average(payoff.get(name, shift * (y - v)), weights=weights)
    assert [h.value, getattr(metrics, name)(y, v, weights)] == pytest.approx([earned, earned], abs=1e-10)


@pytest.mark.parametrize("name", ["pgap", "dual_pgap"])
@pytest.mark.parametrize("predictions", ["spread", "near the ends"])
def test_no_function_gains_more_than_the_witness_of_a_gap(name, predictions):
    """By concavity, what is left to gain is at most the best gain of the payoff's tangent."""
    y, v, weights = draw(predictions, "fractions", 1_500, 1)
    h = metrics.witness(y, v, weights + 1, metric=name)
    shift, is_dual = h(v), name == "dual_pgap"
    slopes = y - expit(logit(v) + shift) if is_dual else 2 * (y - v - shift)
    slopes = np.bincount(np.searchsorted(h.predictions, v), slopes * (weights + 1))
    gaps, bound = np.diff(logit(h.predictions) if is_dual else h.predictions).clip(max=8), 4 if is_dual else 1
    steps = sparse.eye(len(gaps), len(slopes), 1) - sparse.eye(len(gaps), len(slopes))
    best = linprog(-slopes, sparse.vstack([steps, -steps]), np.tile(gaps, 2), bounds=(-bound, bound))
    assert abs(-best.fun - slopes @ h.values) / (weights + 1).sum() < 1e-8


def test_the_witness_shows_where_predictions_are_too_low():
    h = metrics.witness([1, 1, 0, 0], [0.1, 0.2, 0.8, 0.9], metric="pgap")
    assert h(0.1) > h(0.2) > 0 > h(0.8) > h(0.9)
    assert isinstance(h(0.5), float)


def test_mmce_is_the_root_of_the_double_sum():
    y, v, weights = draw("spread", "fractions", 500, 1)
    residuals = weights * (y - v) / weights.sum()
    assert metrics.mmce(y, v, weights) == pytest.approx(math.sqrt(residuals @ np.exp(-abs(v - v[:, None])) @ residuals))


@pytest.mark.parametrize("predictions", ["spread", "near the ends"])
def test_int_ce_skips_no_better_bin(predictions):
    y, v, _ = draw(predictions, "none", 400, 1)
    places, site, counts = np.unique(v, return_inverse=True, return_counts=True)
    sums, sizes, cost = np.append(0, np.bincount(site, y - v).cumsum()), np.append(0, counts.cumsum()), [0]
    for end in range(1, len(sums)):
        widths = (places[end - 1] - places[:end]) * (sizes[end] - sizes[:end])
        cost.append(min(cost + abs(sums[end] - sums[:end]) + widths))
    assert metrics.int_ce(y, v) == pytest.approx(cost[-1] / len(v), abs=1e-12)


@pytest.mark.parametrize("predictions", ["spread", "near the ends"])
def test_lower_dce_on_its_grid_lies_near_the_certified_bounds(predictions):
    sample, region = draw(predictions, "none", 24, 1), recording()
    bounds = region.enclose(resolve(Call("lower_dce", (exactly(*sample).to_tree(),)), region))
    assert bounds.high - 1e-5 <= metrics.lower_dce(*sample) <= bounds.low + 1e-5


def test_lower_dce_of_many_rows_moves_no_further_than_they_do():
    y, v, _ = draw("ties", "none", 12_000, 1)
    moved = v + np.random.default_rng(0).uniform(4e-5, 5e-5, len(v))
    assert metrics.lower_dce(y, moved) == pytest.approx(metrics.lower_dce(y, v), abs=1e-4)


def test_dce_by_runs_is_dce_by_all_partitions():
    for predictions, seed in product(PREDICTIONS, range(6)):
        y, v, _ = draw(predictions, "none", 10, seed)
        assert metrics.dce(y, v) == pytest.approx(metrics.dce(y, v, np.full(10, 0.5)), abs=1e-12)


@pytest.mark.parametrize("weights", [np.ones(201), np.full(15, 0.5), np.full(2, 1e300)], ids=len)
def test_past_its_limit_dce_has_only_bounds(weights):
    y, v, _ = draw("spread", "none", len(weights), 0)
    with pytest.raises(InputError, match=r"at most 200 rows.*14 rows.*dce_bounds"):
        metrics.dce(y, v, weights)
    low, high = metrics.dce_bounds(y, v, weights)
    assert metrics.lower_dce(y, v) - 1e-4 <= low <= high <= metrics.ece(y, v) + 1e-12


@pytest.mark.parametrize("predictions", PREDICTIONS)
def test_the_bounds_hold_the_dce(predictions):
    for seed in SEEDS:
        y, v, _ = draw(predictions, "none", 40, seed)
        value = metrics.dce(y, v)
        low, high = metrics.dce_bounds(y, v, np.full(40, 0.5))  # the same inputs, but past the limit for fractions
        assert low - 1e-12 <= value <= high + 1e-12 < low + 0.05
        assert metrics.dce_bounds(y, v) == (value, value)


@pytest.mark.parametrize("name", NAMES)
def test_a_weight_counts_rows_in_any_order(name):
    y, v, counts = draw("ties", "counts", 30, 0)
    rows = np.random.default_rng(0).permutation(np.repeat(np.arange(30), counts.astype(int)))
    assert getattr(metrics, name)(y, v, counts) == pytest.approx(getattr(metrics, name)(y[rows], v[rows]), abs=1e-12)


@pytest.mark.parametrize("name", [name for name in NAMES if name != "dce"])
@pytest.mark.parametrize("scale", [1e-310, 1e-170, 1e170, 8e307])
def test_the_scale_of_the_weights_does_not_matter(name, scale):
    y, v, weights = draw("spread", "counts", 12, 0)
    assert getattr(metrics, name)(y, v, weights * scale) == pytest.approx(getattr(metrics, name)(y, v, weights))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("bins", [10, 100])
def test_an_edge_is_in_the_bin_that_it_opens(bins, dtype):
    for k in range(1, bins):
        v = np.array([k / bins, (k + 0.5) / bins], dtype)
        assert metrics.binned_ece([1, 0], v, bins=bins) == pytest.approx(abs(0.5 - v.mean()), abs=1e-6)
    assert metrics.binned_ece([1, 0], [0.995, 1], bins=bins) == pytest.approx(0.4975)


def test_size_rate_and_mean_distance():
    y, v, weights = [1, 0, 1], [0.5, 0.5, 0.25], [3, 1, 2]
    assert (metrics.size(y, v), metrics.size(y, v, weights)) == (3, 6)
    assert metrics.rate(y, v, weights, at=0.5) == 0.75
    assert metrics.mean_distance(v, [0.5, 0.5, 1], weights) == 0.25


@pytest.mark.parametrize("name", NAMES)
def test_a_batch_gives_each_samples_value(name):
    samples = [draw(kind, weights, 8, 1) for kind in PREDICTIONS for weights in WEIGHTS]
    y, v, weights = map(np.asfortranarray, zip(*samples, strict=True))
    if name != "dce":
        weights[0] *= 1e308
    expected = [getattr(metrics, name)(*sample) for sample in zip(y, v, weights, strict=True)]
    assert metrics.batch(name, y, v, weights) == pytest.approx(expected, abs=1e-12)
