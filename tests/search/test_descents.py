"""False claims that fail only in a narrow place, at a far scale, or on a degenerate family."""

import math

import pytest

import verify
from verify.language.printing import to_text
from verify.numeric.closed_forms import closed_forms

pytestmark = pytest.mark.slow

POSITIVE = "(0, oo)"


@pytest.mark.parametrize(
    ("claim", "vars", "assume", "witness"),
    [
        ("(x - 3*y + 1/7)**2 + (y - 17/5)**2 >= 10**-12", {}, [], {"x": "352/35", "y": "17/5"}),
        ("x*y*z <= 0.037037037", dict.fromkeys("xyz", POSITIVE), ["x + y + z == 1"], dict.fromkeys("xyz", "1/3")),
        ("x + cos(2*x) + sin(x)**2 > x", {"x": "[1, 2]"}, [], {"x": "pi/2"}),
        ("x + 2*y < sqrt(5)", {}, ["x**2 + y**2 == 1"], {"x": "1/sqrt(5)", "y": "2/sqrt(5)"}),
        ("(1 + 1/n)**n <= 2.71828", {"n": "integers [1, oo)"}, [], {"n": "1000000"}),
    ],
)
def test_the_witness_is_the_simple_one(claim, vars, assume, witness):
    result = verify.prove(claim, vars, assume, timeout=120)
    assert (result.verdict, result.witness) == ("refuted", witness)


@pytest.mark.parametrize(
    ("claim", "vars"),
    [
        ("log(1 - p + p*exp(t)) - p*t <= t**2/8.000001", {"p": "[0, 1]"}),
        ("log(log(x)) <= 7", {"x": "[3, oo)"}),
        ("abs(x*log(x) - y*log(y)) <= 30*abs(x - y)", {"x": "(0, 1]", "y": "(0, 1]"}),
        ("sin(x) + sin(sqrt(2)*x) <= 1.9999", {}),
    ],
)
def test_a_far_or_narrow_failure_gets_a_short_witness(claim, vars):
    result = verify.prove(claim, vars, timeout=120)
    assert result.verdict == "refuted"
    assert max(map(len, result.witness.values())) <= 12


def test_a_sliver_with_no_value_is_found():
    assert verify.prove("sqrt(x**2 - 3.14*x + 2.464899999) >= 0", timeout=120).verdict == "undefined"


@pytest.mark.parametrize(
    ("value", "form"),
    [(0.125, "1/8"), (2 / math.pi, "2/pi"), (-1 / math.e, "-1/E"), (4 * math.log(2) - 2, "-2 + 4*log(2)"), (0, "0")],
)
def test_a_decimal_is_recognised(value, form):
    assert to_text(closed_forms(value, 1e-11)[0]) == form


def test_a_decimal_with_no_short_form_is_not():
    assert closed_forms(1.7932821329007610, 1e-11) == []


def test_a_bound_that_fails_only_on_long_samples():
    result = verify.prove("smce(S) <= 1.4*mmce(S)", {"S": "sample"}, timeout=120)
    assert result.verdict == "refuted"
    assert len(result.witness["S"]["y_prob"]) > 8


def test_a_point_is_found_where_the_assumptions_leave_no_simple_one():
    assume = ["b != 0", "log(b**2) > 4", "log(c) > 1"]
    assert verify.prove("log(b**2*c**3) > 7", {"c": "(0, oo)"}, assume, timeout=120)
