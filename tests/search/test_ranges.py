"""Bounds on the average of a loss that is written out, whose range the search must find."""

import json

import pytest

from verify.checker.interface.proofs import goal_of
from verify.language.statement import read_statement
from verify.search.abstract.prover import prover_for
from verify.search.hints import Hints
from verify.search.provers import Problem
from verify.search.stock import checked_line

POSITIVE, UNIT = "(0, oo)", "function(reals, [0, 1])"
DRAWS = {"B": POSITIVE, "n": "integers [1, oo)", "e": POSITIVE, "f": UNIT, "g": UNIT}

# The loss, the domain of a draw, and the width of the loss's range.
LOSSES = {
    "an error": ("1 if x <= 0 else 0", "reals", "1"),
    "a bounded function": ("tanh(x)", "reals", "2"),
    "a ramp": ("min(1, max(0, 1 - x))", "reals", "1"),
    "a clipped term": ("min(max(x, -B), B)", "reals", "2*B"),
    "a square that is expanded": ("(f(x) - g(x))**2", "reals", "1"),
    "a hinge": ("max(0, 1 - x)", "[-B, B]", "1 + B"),
    "a square on an interval": ("x**2", "[-B, B]", "B**2"),
    "a product": ("x*f(x)", "[0, B]", "B"),
}


def is_proved(claim, domain):
    statement = read_statement(claim, DRAWS | {"D": f"distribution({domain})"})
    proof = prover_for(Problem(statement, goal_of(statement), Hints(), 50)).prove(50)
    return proof is not None and bool(checked_line(statement, goal_of(statement), json.loads(json.dumps(proof))))


def strays(loss, reduction="mean", scale="1"):
    gap = f"{reduction}({loss} for x in S) - {scale}*mean({loss} for x in D)"
    return f"chance(abs({gap}) >= e for S in iid(D, n))"


@pytest.mark.parametrize(("loss", "domain", "width"), LOSSES.values(), ids=LOSSES)
def test_an_average_concentrates(loss, domain, width):
    assert is_proved(f"{strays(loss)} <= 2*exp(-2*n*e**2/({width})**2)", domain)


def test_a_count_concentrates():
    assert is_proved(f"{strays('1 if x <= 0 else 0', 'sum', 'n')} <= 2*exp(-2*e**2/n)", "reals")


def test_a_bad_classifier_seldom_makes_no_error():
    no_error = "chance(mean(1 if x <= 0 else 0 for x in S) == 0 for S in iid(D, n))"
    assert is_proved(f"{no_error} <= exp(-n*chance(x <= 0 for x in D))", "reals")


def test_an_average_is_near_its_mean_on_average():
    gap = "abs(mean(f(x) for x in S) - mean(f(x) for x in D))"
    assert is_proved(f"mean({gap} for S in iid(D, n)) <= 1/(2*sqrt(n))", "reals")


def test_chebyshev_applies_where_the_variance_holds_a_chance():
    assert is_proved(f"{strays('1 if x <= 0 else 0')} <= 1/(4*n*e**2)", "reals")
