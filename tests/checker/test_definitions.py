"""A definition behaves as a function: its arguments must be defined, whatever it does with them."""

import pytest

import verify


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("f(1/x) == 1", {"f(t)": "1"}),
        ("f(x, 1/x) >= 0", {"f(a, b)": "0 if a == 0 else a*b"}),
        ("holds(log(x))", {"holds(t)": "1 > 0"}),
        ("f(1/x > 0) == 1", {"f(condition)": "1"}),
    ],
)
def test_an_argument_that_is_skipped_still_counts(claim, where):
    result = verify.prove(claim, {"x": "[0, 1]"}, where=where)
    assert (result.verdict, result.witness) == ("undefined", {"x": "0"})


def test_an_inner_derivative_needs_a_differentiable_point(certificate):
    step = {"rule": "substitute", "variable": "x", "value": "0", "proof": []}
    claim, where = "diff(f(sqrt(-x**2)), x) == 0", {"f(t)": "diff(1, t)"}
    with pytest.raises(verify.CertificateError):
        verify.check(certificate("proved", claim, {"x": "[0, 0]"}, where=where, example={"x": "0"}, proof=[step]))


def test_a_derivative_is_taken_at_the_argument():
    assert verify.prove("slope(3) == 6 and slope(2*x) == 4*x", where={"slope(t)": "diff(t**2, t)"})
