"""Short certificates that would take vast time or memory to check in full."""

import pytest

from verify import CertificateError, check


def test_a_quotient_with_too_many_terms(certificate):
    top, bottom = ("*".join(f"({name}**{power} - 1)" for name in "abcde") for power in (60, 1))
    given = certificate("proved", f"{top}/({bottom}) > 0", assume=[f"{name} < 1" for name in "abcde"])
    with pytest.raises(CertificateError, match="not evident"):
        check(given | {"example": dict.fromkeys("abcde", "0"), "proof": []})


def test_deeply_nested_derivatives(certificate):
    claim = "diff(" * 24 + "x" + ", x)" * 24 + " > 0"
    assert check(certificate("refuted", claim, witness={"x": "0"})) == "refuted"


def test_too_many_facts(certificate):
    assumption = " and ".join(f"x**2 + x > -{bound}" for bound in range(1, 300))
    with pytest.raises(CertificateError, match="more than 200 facts"):
        check(certificate("proved", "x >= 0", assume=[assumption], example={"x": "0"}, proof=[]))


def test_weights_with_too_long_a_sum(certificate):
    sample = {"y_prob": ["1/2"] * 500, "y_true": [1] * 500, "count": [f"1/(2**9000 + {k})" for k in range(500)]}
    evidence = [{"metric": "smce", "sample": sample, "h": ["1"], "flows": []}]
    with pytest.raises(CertificateError, match="bits"):
        check(certificate("refuted", "1 < 0", witness={}, metrics=evidence))
