"""The search proves a claim of each kind about integrals, and the checker accepts its proof."""

import json

import pytest

from verify.checker.goals import Goal, goal_of
from verify.checker.theorems import ProofChecker
from verify.language.statement import read_statement
from verify.search.deduction.prover import DeductionProver
from verify.search.hints import Hints
from verify.search.instances.finder import Finder
from verify.search.provers import Problem

STEPS = 50

COVERS = {"n": "integers [1, oo)", "a": "(0, 1]", "N": "function([a, 1], integers [1, oo))"}
DO_NOT_RISE = 'all(implies(s <= t, N(t) <= N(s)) for s in "[a, 1]" for t in "[a, 1]")'
ENTROPY = {"J(s, t)": "integral(sqrt(log(N(u))/n), u, s, t)"}
INNER = COVERS | {"p": "[a, 1]", "q": "[p, 1]"}
RISING = {"f": "function(reals, reals)", "n": "integers [0, oo)"}, ["is_increasing(f)"]


def provers(lines, variables=None, assume=(), where=None):
    """For each line, from the assumptions and the lines before it."""
    statement = read_statement(lines[-1], variables or {}, list(assume), where or {})
    goal = goal_of(statement).advanced()
    for place, guard in enumerate(goal.guards):
        goal = Goal(goal.region, goal.claim).knowing(f"assumption {place + 1}", guard)
    for place, line in enumerate(lines):
        own = Goal(goal.region, statement.read(line, "formula"))
        yield statement, own, DeductionProver(Problem(statement, own, Hints(), STEPS))
        goal = goal.knowing(f"step {place + 1}", own.claim)


def assert_proved(lines, *context):
    for statement, goal, prover in provers(lines, *context):
        proof = prover.prove(STEPS)
        assert proof is not None
        ProofChecker(statement).check(goal, json.loads(json.dumps(proof)))


@pytest.mark.parametrize(
    "claim", ["0 <= J(p, q) <= J(a, 1)", "J(a, 1) == J(a, p) + J(p, 1)", "J(p, q) >= (q - p)*sqrt(log(N(q))/n)"]
)
def test_an_entropy_integral_is_defined_and_splits(claim):
    assert_proved([claim], INNER, [DO_NOT_RISE], ENTROPY)


@pytest.mark.slow
def test_a_sum_over_a_geometric_grid_is_below_the_entropy_integral():
    lines = [
        "all(a <= r**l <= 1 for l in range(K + 1))",
        "sum((r**l - r**(l + 1))*sqrt(log(N(r**l))/n) for l in range(K)) <= J(a, 1)",
    ]
    assert_proved(lines, COVERS | {"r": "(0, 1)", "K": "integers [0, oo)"}, [DO_NOT_RISE, "a <= r**K"], ENTROPY)


CLAIMS = {
    "pieces and cases": ("integral(abs(p - c), c, 0, 1) >= 1/4", {"p": "reals"}),
    "an infinite end": ("integral(exp(-x**2/2), x, s, oo) <= exp(-s**2/2)/s", {"s": "(0, oo)"}),
    "a gamma function": ("integral(x**n*exp(-x), x, 0, oo) == factorial(n)", {"n": "integers [0, oo)"}),
    "a beta function": ("integral(1/sqrt(p*(1 - p)), p, 0, 1) == pi",),
    "a root of a logarithm": ("integral(sqrt(log(1/u)), u, 0, 1) == sqrt(pi)/2",),
    "an improper constant": ("1.3525 < integral(sqrt(log(1 + 2/u)), u, 0, 1) < 1.3526",),
    "a sum": ("sum(f(t) for t in range(n)) <= integral(f(x), x, 0, n)", *RISING),
    "a substitution": ("2*integral(f(2*x), x, 0, 1) == integral(f(x), x, 0, 2)", *RISING),
    "cauchy-schwarz": ("integral(f(x), x, 0, 1)**2 <= integral(f(x)**2, x, 0, 1)", *RISING),
    "a tail": ("mean(x for x in D) == integral(chance(x > t for x in D), t, 0, oo)", {"D": "distribution([0, oo))"}),
    "the binomial theorem": ("sum(binomial(n, k) for k in range(n + 1)) == 2**n", {"n": "integers [0, oo)"}),
}


@pytest.mark.parametrize("kind", CLAIMS)
def test_a_claim_is_proved(kind):
    claim, *context = CLAIMS[kind]
    assert_proved([claim], *context)


@pytest.mark.parametrize(
    ("integral", "variables"),
    [("integral(f(x), x, 0, 1)", {"f": "function([0, 1], [0, 1])"}), ("integral(x, x, 0, b)", {"b": "reals"})],
)
def test_an_integral_that_may_have_no_value_is_not_even_equal_to_itself(integral, variables):
    [(_, _, prover)] = provers([f"{integral} == {integral}"], variables)
    assert prover.prove(12) is None
    assert not prover.is_defined


def test_a_counterexample_with_an_integral_is_certified():
    statement = read_statement("sum(f(t) for t in range(1, n + 1)) <= integral(f(x), x, 0, n)", *RISING)
    assert Finder(statement, 0).search(6_000)["verdict"] == "refuted"
