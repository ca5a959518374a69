"""Statements about random samples, refuted as they are written."""

import pytest

import verify
from verify.cli.console import result_text
from verify.engine.arguments import make_request
from verify.engine.decide import decide
from verify.engine.request import DEFAULT_TIMEOUT

WHERE = {
    "D": "sample((0, 1, 3), (1/2, 0, 2))",
    "chance(eps, n)": "mean(1 if abs(smce(S) - smce(T)) >= eps else 0 for S in iid(D, n) for T in iid(D, n))",
}


def result_of(claim, hints=None):
    return decide(make_request(claim, None, (), WHERE, hints, DEFAULT_TIMEOUT)).result


def test_a_probability_is_exact_and_is_shown():
    result = result_of("chance(1, 1) + chance(1/2, 1) < 12/25")
    assert result.verdict == "refuted"
    assert "chance(1/2, 1) = 12/25" in result_text(result)


def test_too_many_draws_are_refused_unless_types_are_named():
    claim = "chance(1/2, 10**6) <= exp(-10**6)"
    with pytest.raises(verify.InputError, match="1,000,001 terms"):
        result_of(claim)
    result = result_of(claim, {"types": [[900_000, 100_000], [300_000, 700_000]]})
    assert verify.check(result.certificate) == "refuted"
    assert "is at least its terms for the counts [900000, 100000]" in result_text(result)


def test_a_long_enumeration_is_refused_even_beside_a_variable():
    with pytest.raises(verify.InputError, match=r"2\*\*40"):
        result_of("mean(x*s[0] for s in signs(40)) <= 1")


def test_types_must_be_counts():
    with pytest.raises(verify.InputError, match="a count for each row"):
        result_of("chance(1, 1) < 1", {"types": [[0.5, 0.5]]})
