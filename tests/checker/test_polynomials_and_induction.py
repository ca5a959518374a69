"""The rule "differences", induction between variable ends, and squeezed limits."""

import pytest

from verify import CertificateError, check

SIZES = dict.fromkeys("xy", "[0, oo)")
COUNTS = {"n": "integers [0, oo)", "k": "integers [0, n]"}


def differences(fact, cuts, variables="xy"):
    return {"rule": "differences", "fact": fact, "variables": list(variables), "cuts": cuts}


def induction(fact, variable, at, **fields):
    return {"rule": "induction", "fact": fact, "variable": variable, "at": at, "start": [], "rise": [], **fields}


@pytest.fixture
def proof_of(certificate):
    def build(domains, step):
        return certificate("proved", step["fact"], domains, example=dict.fromkeys(domains, "1"), proof=[step])

    return build


@pytest.mark.parametrize(
    ("domains", "step"),
    [
        (SIZES, differences("x**2 + y**2 >= x*y", "12 . .")),
        (dict.fromkeys("xy", "(0, oo)"), differences("x**2 + y**2 > x*y", "12 . .")),
        (COUNTS, induction("n**2 >= k**2", "n", "k")),
        (COUNTS, induction("n**2 >= k**2", "k", "n", upward=False, far=["k >= 0"])),
    ],
)
def test_accepts(proof_of, domains, step):
    assert check(proof_of(domains, step)) == "proved"


@pytest.mark.parametrize(
    ("domains", "step"),
    [
        (SIZES, differences("x**2 + y**2 >= 3*x*y", "12 . .")),
        (SIZES, differences("y >= x", "12 .")),
        (SIZES, differences("y >= x", "11 . .")),
        (SIZES, differences("y >= x", "")),
        (SIZES, differences("x**2 + y**2 > x*y", "12 . .")),
        (dict.fromkeys("xy", "(0, oo)"), differences("x**2 + y**2 > 2*x*y", "12 . .")),
        ({"x": "reals", "y": "[0, oo)"}, differences("x + y >= 0", ".")),
        ({"x": "reals", "y": "[0, oo)"}, differences("x + y >= 0", ".", "y")),
        ({"x": "(0, 2)", "y": "[0, oo)"}, differences("(y + 1)/(x - 3) >= 0", ".")),
        (COUNTS, induction("k >= n", "k", "n")),
        (COUNTS, induction("n >= k + 1", "n", "k")),
        (COUNTS, induction("k >= 1", "k", "k + 1")),
        (COUNTS, induction("k >= n", "k", "n", upward=False, far=["k >= 0"])),
        (COUNTS, induction("k <= 0", "k", "0", far=["k <= 0"])),
        (COUNTS, induction("k <= 0", "k", "0", far=["k <= k"])),
        ({"n": "integers [1, oo)"}, induction("2*n*(n - 1) >= 1", "n", "1/2")),
    ],
)
def test_each_side_condition_stops_a_false_claim(proof_of, domains, step):
    with pytest.raises(CertificateError):
        check(proof_of(domains, step))


@pytest.mark.parametrize(
    "claim",
    ["limit(t**2*cos(1/t), t, 0) == 0", "limit((t + sin(t))/t, t, oo) == 1", "limit(floor(3*t)/t, t, oo) == 3"],
)
def test_a_squeezed_limit(certificate, claim):
    assert check(certificate("proved", claim, example={}, proof=[])) == "proved"


@pytest.mark.parametrize(
    "body", ["(1 + t)*sin(1/t)", "t/(2 + sin(1/t)) + cos(1/t)", "t*exp(sin(1/t)/t)", "floor(1/t)*t**2/abs(t)"]
)
def test_what_is_not_squeezed_has_no_limit(certificate, body):
    with pytest.raises(CertificateError):
        check(certificate("proved", f"0*limit({body}, t, 0) == 0", example={}, proof=[]))
