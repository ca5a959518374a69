"""Proofs and counterexamples about suprema, and about the integrals of a function of some class."""

import json
from pathlib import Path

import pytest

import verify
from verify.checker.goals import Goal, goal_of
from verify.checker.interface.proofs import FORMAT, VERSION
from verify.checker.theorems import ProofChecker
from verify.language.statement import read_statement
from verify.search.deduction.prover import DeductionProver
from verify.search.hints import Hints
from verify.search.instances.finder import Finder
from verify.search.provers import Problem

VARS = {"X": "set", "f": "function(X, reals)", "b": "reals"}
CLAIM = "sup(f(x) for x in X) <= b/2"


@pytest.mark.parametrize("bound", ["2*f(x) <= b", "f(x) < b/2"])
def test_a_stated_bound_gives_a_supremum_its_value(bound):
    assert verify.prove(CLAIM, VARS, [f"all({bound} for x in X)"], timeout=60).verdict == "proved"


ROWS = Path(__file__).parents[2] / "benchmarks/data/theorems-development.jsonl"
DEVELOPMENT = {row["id"]: row for row in map(json.loads, ROWS.read_text(encoding="utf-8").splitlines())}


def stated(id):
    return {key: DEVELOPMENT[id].get(key, {}) for key in ("claim", "vars", "assume", "where")}


@pytest.mark.parametrize(
    "id",
    [
        "conjugate-of-half-a-squared-norm", "fenchel-young", "best-fixed-point-in-a-ball", "dual-of-the-largest-entry",
        "huber-as-an-envelope", "tuning-with-a-floor", "bound-for-every-rate", "supremum-scales", "near-maximiser",
        "convex-spreads", "hermite-hadamard", "area-under-a-lipschitz-peak", "midpoint-rule", "riemann-sum-from-above",
        "tuning-a-cubic-trade-off", "infimum-at-infinity", "support-of-a-sphere", "running-sum-against-an-integral",
        "supremum-through-a-rising-function", "integral-below-its-supremum", "riemann-mean-of-a-lipschitz-function",
    ],
)  # fmt: skip
def test_a_claim_of_each_kind_is_proved(id):
    statement = read_statement(**stated(id))
    goal = goal_of(statement).advanced()
    for place, guard in enumerate(goal.guards):
        goal = Goal(goal.region, goal.claim).knowing(f"assumption {place + 1}", guard)
    proof = DeductionProver(Problem(statement, goal, Hints(), 50)).prove(50)
    assert proof is not None
    ProofChecker(statement).check(goal, json.loads(json.dumps(proof)))


@pytest.mark.parametrize(
    "id",
    [
        "best-constant-by-the-mean-in-absolute-loss", "tail-integral-any-sign", "ball-off-centre",
        "minimax-on-a-square", "strong-duality-without-convexity", "entropic-conjugate-lost-shift",
    ],
)  # fmt: skip
def test_a_slip_is_refuted_where_the_estimates_are_rough(id):
    fields = Finder(read_statement(**stated(id)), seed=0).search(20_000)
    assert verify.check({"format": FORMAT, "version": VERSION, "statement": stated(id), **fields}) == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        'inf(a/w + w for w in "(0, oo)") == 2*sqrt(a)',
        'sup(u for u in "reals" if u**2 <= a) == sqrt(a)',
        "integral((1 if t < a else 0), t, 0, 2*a + 1) == a",
    ],
)
def test_a_true_claim_does_not_seem_to_fail(claim):
    finder = Finder(read_statement(claim, {"a": "(0, oo)"}), seed=0)
    assert finder.search(2_000) is None
    assert finder.tried
    assert not finder.has_doubts
