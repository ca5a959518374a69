"""The tests that the paper's experiments put to training runs can fail."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from verify.derivations.paper.appendix_h_2 import OVER_N, OVER_T
from verify.derivations.paper.training import network_runs, tree_runs, trends
from verify.derivations.paper.training.bounds import Bound
from verify.derivations.paper.training.comparisons import Comparison
from verify.derivations.paper.training.data import SECTOR_ANGLE, SECTOR_RADIUS, gaussians, sectors
from verify.derivations.paper.training.panels import Panel
from verify.derivations.paper.training.sweeps import GRADIENT, TRAIN, curve

pytestmark = pytest.mark.slow

SEED = (0, 0)


@pytest.mark.parametrize(
    ("means", "falls", "monotonically", "rises"),
    [
        ([3, 2, 2, 1], True, True, False),
        ([3, 4, 2, 1], True, False, False),
        ([1, 2, 3, 4], False, False, True),
        ([1, 1, 1, 0.999], False, False, False),
    ],
)
def test_a_trend_must_stand_out_from_the_noise(means, falls, monotonically, rises):
    noise = np.random.default_rng(0).normal(0, 0.1, (10, 4))
    values = means + noise - noise.mean(axis=0)
    assert trends.FALLS.test(values) == falls != trends.DOES_NOT_FALL.test(values)
    assert trends.FALLS_MONOTONICALLY.test(values) == monotonically != trends.DOES_NOT_KEEP_FALLING.test(values)
    assert trends.RISES.test(values) == rises != trends.DOES_NOT_RISE.test(values)


@pytest.mark.parametrize(
    ("left", "bound", "is_met", "result"),
    [
        (0.1, 0.2, True, "holds"),
        (0.3, 0.2, True, "violated"),
        (np.nan, 0.2, True, "violated"),
        (0.1, 0.5, True, "vacuous"),
        (0.1, 0.2, False, "not counted"),
    ],
)
def test_only_a_counted_run_under_a_bound_that_bites_is_support(left, bound, is_met, result):
    run = Comparison(np.array([1, 2]), np.array([0.1, left]), np.array([1, bound]), 0.5, {"a margin": is_met})
    outcome = Bound(lambda setting, seed: setting, {"the setting": run}, "error")(0, "quick")
    assert (outcome.reproduced, outcome.table[1][1]) == (result == "holds", result)


def test_rounding_is_no_trend():
    assert not trends.FALLS.test(np.tile([1 + 1e-7, 1], (10, 1)))


def test_a_curve_is_described_by_its_first_rise():
    assert trends.course(np.tile([3, 2, 4, 1], (10, 1)), (1, 2, 5, 10)) == "falls, but rises from 2 to 5"


def test_the_seed_alone_decides_the_training_runs():
    sweep = OVER_N.but(grid=(20, 40), test_size=50)
    found = sweep.runs(3), sweep.but(test_size=9).runs(3), sweep.runs(3, 1), sweep.runs(4)
    first, again, *others = (curve(runs, TRAIN, GRADIENT) for runs in found)
    assert np.array_equal(first, again)
    assert len(np.unique([first, *others])) == 3 * first.size


@pytest.mark.parametrize(("shape", "shown"), [(trends.FALLS, True), (trends.RISES, False)])
def test_the_main_setting_decides_a_panel_and_the_others_are_reported(shape, shown):
    main = OVER_T.but(grid=(1, 5), n=20, test_size=20)
    panel = Panel(
        main, {"narrow": {"width": 30}, "backwards": {"grid": (5, 1)}}, [trends.Trend(TRAIN, GRADIENT, shape)]
    )
    outcome = panel(0, "standard")
    assert outcome.reproduced == panel(0, "quick").reproduced == shown
    assert outcome.table[1][-3:] == ["falls", "5 of 5" if shown else "0 of 5", "backwards"]


@pytest.mark.parametrize("effort", ["quick", "standard"])
def test_a_trend_that_the_next_seeds_do_not_show_is_not_reproduced(effort):
    main = OVER_T.but(grid=(1, 2), n=20, test_size=20)
    first = curve(main.runs(0), TRAIN, GRADIENT)
    fluke = trends.Shape("is a fluke", lambda values: np.array_equal(values, first))
    outcome = Panel(main, {}, [trends.Trend(TRAIN, GRADIENT, fluke)])(0, effort)
    assert (outcome.reproduced, outcome.table[1][1]) == (False, "yes")
    assert "but not again" in outcome.summary


def test_the_sectors_margin_is_that_of_their_worst_corner():
    corner = SECTOR_RADIUS * np.array([np.cos(SECTOR_ANGLE), np.sin(SECTOR_ANGLE)])
    X, y = sectors(np.random.default_rng(0), 20)
    signed = np.vstack([corner, (2 * y - 1)[:, None] * X])
    activations = expit(signed @ np.random.default_rng(1).normal(size=(2, 100_000)))
    margins = signed[:, 0] * (activations * (1 - activations)).mean(axis=1)
    assert margins.argmin() == 0
    assert network_runs.sector_margin() == pytest.approx(margins[0], rel=0.003)


@pytest.mark.parametrize(
    ("change", "unmet"),
    [
        ({}, []),
        ({"width": 390}, ["enough units"]),
        ({"step": 0.064}, ["a small step"]),
        ({"T": 712}, ["few iterations"]),
        ({"data": gaussians}, ["(A1) inputs in the unit ball", "(A4) the certified margin"]),
    ],
)
def test_theorem_6s_hypotheses_are_checked(change, unmet):
    setting = replace(network_runs.Setting(sectors, 400, 0, 0.063, 5), **change)
    assert network_runs.THEOREM_6.compare(setting, SEED).unmet == unmet


@pytest.mark.parametrize(
    ("depth", "oracle", "unmet"),
    [(2, "exact", []), (1, "exact", ["m ≥ d"]), (2, "greedy", ["each tree solves Eq 16"]), (50, "greedy", [])],
)
def test_theorem_3s_hypotheses_are_checked(depth, oracle, unmet):
    assert tree_runs.THEOREM_3.compare(tree_runs.Setting(gaussians, 50, depth, 2, oracle, 5), SEED).unmet == unmet
