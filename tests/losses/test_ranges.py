"""A loss's formulas are right wherever they have a value, knots and ends included, and an answer is marked fairly."""

import random
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

import verify
from verify.losses.formulas import estimate
from verify.losses.proposals.curves import curve
from verify.numeric.balls import NoValue

pytestmark = pytest.mark.slow

margin, scoring = cache(verify.margin_loss), cache(verify.scoring_rule)
HINGE, STEP = "max(0, 1 - u)", "(1 - y) if p >= 1/2 else y"
SCORES = np.arange(-6_000, 6_001) / 1_000


def value(formula, where):
    try:
        return float(estimate(formula, {}, where))
    except NoValue:
        return None


@pytest.mark.parametrize("seed", range(8))
def test_a_margin_losss_formulas_against_brute_force(seed):
    rng = random.Random(seed)
    forms = ("max(0, {a} - u)", "({a} - u)**2", "max(0, {a} - u)**2", "{a}*exp(-u)", "min(3/2, max(0, 1 - u))")
    formula, cost = forms[seed % len(forms)].format(a=rng.choice((1, 2))), Fraction(1, 3 if seed > 4 else 2)
    loss = margin(formula, cost=cost)
    where = dict(loss.definitions)

    def risks(eta, scores=SCORES):
        return curve("C(eta, u)", {"eta": float(eta), "u": scores}, where)

    def excess(eta):
        return risks(eta)[SCORES <= 0 if eta >= cost else SCORES >= 0].min() - risks(eta).min()

    for eta in (cost, *(Fraction(k, 20) for k in range(1, 20))):
        least, score = value(f"C_min({eta})", where), value(f"u_star({eta})", where)
        assert least == pytest.approx(risks(eta).min(), abs=1e-5), eta
        assert risks(eta, score) == pytest.approx(least), eta
        assert value(f"C_wrong({eta})", where) - least == pytest.approx(excess(eta), abs=1e-5), eta
    chances = [Fraction(k, 60) for k in range(1, 60)]
    for eps in (Fraction(k, 10) for k in range(1, 10)):
        least = min(excess(eta) for eta in chances if 2 * abs(eta - cost) >= eps)
        assert value(f"psi({eps})", where) == pytest.approx(least, abs=1e-5), eps
    assert {value(f"{name}({at})", where) for name in ("C_min", "C_wrong", "u_star", "psi") for at in (-0.5, 2)} == {
        None
    }


@pytest.mark.parametrize(
    "rule",
    [
        STEP,
        "(1 - y) if p > 1/4 else 3*y",
        "1/2 if p == 1/2 else (1 - y) if p > 1/2 else y",
        "(y - p)**2",
        "y*(1 - p)**2 + (1 - y)*p**2 + (2*y - 1)*(0 if p >= 1/2 else 1)/2",
    ],
)
def test_a_scoring_rules_formulas_equal_their_definitions(rule):
    where = dict(scoring(rule).definitions)
    for p in (Fraction(k, 8) for k in range(-4, 13)):
        for closed, defined in ((f"dual({p})", f"ell({p}, 0) - ell({p}, 1)"), (f"phi({p})", f"-L({p}, {p})")):
            allowed = [pytest.approx(value(defined, where)), *[None] * (not 0 < p < 1)]
            assert value(closed, where) in allowed, closed


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        ("C_min(0.2)", "1.6", "refuted"),
        ("C_min(0.2)", "0.4", "proved"),
        ("u_star(0.2)", "-1", "proved"),
        ("u_star(0.2)", "1", "refuted"),
        ("u_star(1)", "2", "proved"),  # every score from 1 up is best
        ("2*u_star(1)", "4", "unknown"),
        ("2*u_star(0.8)", "4", "refuted"),
        ("psi(1)", "1", "proved"),
    ],
)
def test_an_answer_about_the_hinge(question, answer, verdict):
    assert margin(HINGE).check_answer(question, answer).verdict == verdict


@pytest.mark.parametrize(
    ("loss", "question"),
    [(HINGE, "psi(2)"), (HINGE, "psi(-1/2)"), (HINGE, "C_min(3/2)"), ("log(1 + exp(-u))", "u_star(0)*2")],
)
def test_a_question_outside_the_range_is_refused(loss, question):
    with pytest.raises(verify.InputError, match="outside the range"):
        margin(loss).check_answer(question, "2")
    assert verify.prove(f"{question} == 2", where=margin(loss).definitions).verdict == "undefined"


def test_a_knot_goes_to_the_piece_that_is_right_there():
    assert scoring(STEP).to_json()["dual"] == "-1 if p < 1/2 else 1"
    assert [scoring(STEP).check_answer("dual(1/2)", answer).verdict for answer in (1, -1)] == ["proved", "refuted"]


@pytest.mark.parametrize(("cost", "knot"), [("1/2", "3/4"), ("1/4", "1/2")])
def test_a_best_score_is_right_at_a_jump(cost, knot):
    loss = margin("9/4 if u <= -1/2 else (1 - u)**2 if u < 1/2 else 1 if u < 1 else 1/4", cost=cost)
    assert [loss.check_answer(f"u_star({knot})", score).verdict for score in ("1/2", "1")] == ["refuted", "proved"]


def test_a_familys_smoothness_is_not_taken_from_beyond_the_predictions():
    savage = "(p**2 - p**3/3 if p <= a else a**2 - a**3/3 + (2 - a)*(p**2 - a**2)/2)"
    rule = f"{savage} - y*(2*p - p**2/2 if p <= a else 2*a - a**2/2 + (2 - a)*(p - a))"
    assert verify.scoring_rule(rule, {"a": "(0, 3/2)"}).smoothness is None
    assert str(verify.scoring_rule(rule, {"a": "(0, 1)"}).smoothness) == "1/(2 - a)"


def test_e_is_eulers_number_in_a_loss_and_in_an_answer():
    loss = margin("e^(-u)")
    assert (loss.loss, loss.check_answer("C(1/2, 1)", "(e + 1/e)/2").verdict) == ("exp(-u)", "proved")
    assert verify.margin_loss("e*exp(-u)", {"e": "(0, 1)"}).loss == "e*exp(-u)"
    assert verify.margin_loss(HINGE, scores="[-π, π]").parameters == {}
