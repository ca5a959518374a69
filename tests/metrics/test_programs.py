import json
from fractions import Fraction
from pathlib import Path
from random import Random

import cvxpy as cp
import pytest

from verify.checker.definedness import resolve
from verify.language.samples import Sample
from verify.language.tree import Call
from verify.metrics._programs import PROGRAMS, Unsolved
from verify.search.counterexamples.families import FAMILIES
from verify.search.metric_evidence.evidence import recording

pytestmark = pytest.mark.slow

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "data/metric-values.jsonl").read_text().splitlines()]


def sample_of(case):
    return Sample.from_json({"y_prob": case["y_prob"], "y_true": case["y_true"]})


def certified(name, sample):
    region = recording()
    return region.enclose(resolve(Call(name, (sample.to_tree(),)), region))


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_known_values(case, name):
    known, bounds = Fraction(case[name]), certified(name, sample_of(case))
    assert PROGRAMS[name](sample_of(case)).value == pytest.approx(float(known), abs=1e-8)
    if name in ("smce", "pgap"):
        assert bounds.low <= known <= bounds.high < bounds.low + Fraction(1, 10**8)
    else:
        rounding = Fraction(1, 10**25)
        assert bounds.low - rounding <= known <= bounds.high + rounding < bounds.low + Fraction(1, 10**4)


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("family", FAMILIES)
def test_a_program_agrees_with_the_checkers_own_definition(family, name):
    for seed in range(4):
        sample = Sample(tuple(FAMILIES[family](Random(seed))))
        bounds = certified(name, sample)
        assert bounds.high - bounds.low < 1e-4
        assert bounds.low - 1e-7 <= PROGRAMS[name](sample).value <= bounds.high + 1e-7


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("status", [cp.OPTIMAL_INACCURATE, cp.USER_LIMIT, "error"])
def test_only_an_optimal_status_is_read_as_a_value(name, status, monkeypatch):
    sample = sample_of(CASES[0])
    PROGRAMS[name](sample)  # leaves the reused problem with the status optimal, and a value

    def solve(problem, **settings):
        if status == "error":
            raise cp.SolverError
        problem._status = status

    monkeypatch.setattr(cp.Problem, "solve", solve)
    with pytest.raises(Unsolved):
        PROGRAMS[name](sample)
