from fractions import Fraction

import pytest

import verify

pytestmark = pytest.mark.slow

SAMPLE = {"S": "sample"}


def sharpest(claim, vars=None):
    return verify.prove(claim, vars, best="C", timeout=300)


@pytest.mark.parametrize(
    ("claim", "vars", "low", "high", "closed_form"),
    [
        ("log(x) <= C*x", {"x": "(0, oo)"}, "0.3678794", "1/E", "1/E"),
        ("cosh(x) <= exp(C*x**2)", {}, "0.4999999", "1/2", "1/2"),
        ("x*log(x) >= C", {"x": "(0, oo)"}, "-1/E", "-0.3678794", "-1/E"),
        ("x**3 <= x + 1", {"x": "[0, C]"}, "1.324717", "1.324719", None),
        ("n**2 <= 2**n + C", {"n": "integers [1, 8]", "C": "integers"}, "0", "1", None),
    ],
)
def test_both_sides_are_certified(claim, vars, low, high, closed_form):
    result = sharpest(claim, vars)
    assert (result.best["low"], result.best["high"], result.best["closed_form"]) == (low, high, closed_form)
    for side, verdict in ((result.certificate, "proved"), (result.best["counterexample"]["certificate"], "refuted")):
        assert verify.check(side) == verdict
        assert side["statement"]["where"]["C"] == result.best["holds_at" if verdict == "proved" else "fails_at"]


def test_on_samples_the_extremal_family_is_shown():
    best = sharpest("smce(S) <= C*dce(S)", SAMPLE).best
    assert (best["low"], best["high"]) == ("1.9999", "2")
    sizes = [sum(entry["witness"]["S"]["count"]) for entry in best["family"]]
    assert len(sizes) == 3
    assert sizes == sorted(sizes)


def test_a_claim_that_no_constant_saves():
    result = sharpest("ece(S) <= C*smce(S)", SAMPLE)
    assert (result.verdict, result.best["estimate"], result.best["high"]) == ("refuted", None, None)
    assert Fraction(result.best["low"]) >= 1000


def test_a_constant_that_cuts_both_ways():
    result = sharpest("exp(x) >= 1 + C*x")
    assert result.verdict == "unknown"
    assert "helps the claim at some points" in result.reason


@pytest.mark.parametrize(
    ("claim", "vars", "cause"),
    [
        ("x <= c", {}, "not a variable"),
        ("x <= x", {"C": "(0, 1)"}, "does not use"),
        ("x <= C", {"C": "(x, 1)"}, "no other"),
    ],
)
def test_a_bad_constant_is_named(claim, vars, cause):
    with pytest.raises(verify.InputError, match=cause):
        sharpest(claim, vars)


def test_the_command_saves_both_certificates(cli):
    done = cli("prove", "x*(1 - x) <= C", "--best", "C", "--save", "top.cert.json")
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, "The sharpest C is in [0.2499999, 1/4].")
    assert [entry["verdict"] for entry in cli("check", ".", "--json").json["certificates"]] == ["refuted", "proved"]


def test_on_samples_the_next_whole_root_is_tried():
    best = verify.prove("sqrt(1.9)*smce(S) <= C*ece(S)", {"S": "sample"}, timeout=120, best="C").best
    assert float(best["fails_at"]) < 1.9**0.5
    assert verify.prove(f"sqrt(1.9) <= {best['holds_at']} <= sqrt(2)")


@pytest.mark.parametrize(("claim", "sharpest"), [("sqrt(C - x) >= 0", "1"), ("sqrt(x - C) >= 0", "0")])
def test_a_value_at_which_the_claim_is_undefined_is_not_called_refuted(cli, claim, sharpest):
    shown = cli("prove", claim, "--var", "x=[0, 1]", "--best", "C").stdout
    assert (f"proved for C = {sharpest}\n" in shown, "undefined for C" in shown, "refuted" in shown) == (
        True,
        True,
        False,
    )
