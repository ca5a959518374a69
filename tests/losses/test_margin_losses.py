from fractions import Fraction
from functools import cache

import pytest
import sympy as sp

import verify
from verify.losses.proposals import candidates
from verify.losses.theory import prover

pytestmark = pytest.mark.slow

eps, eta, B = sp.symbols("eps eta B")
derive = cache(verify.margin_loss)
HINGE = "max(0, 1 - u)"


def test_the_notes_loss():
    loss = derive("2*exp(-u)")
    assert (loss.calibrated, loss.attained, loss.witness) == (True, True, None)
    assert loss.psi == loss.envelope == 2 - 2 * sp.sqrt(1 - eps**2)
    assert loss.minimiser == sp.log(eta / (1 - eta)) / 2
    assert (loss.minimum.subs(eta, "4/5"), loss.wrong_sign_minimum) == (sp.Rational(8, 5), 2)
    assert loss.bound == sp.sqrt(sp.Symbol("excess"))
    assert loss.psi_at("0.8").low <= Fraction(4, 5) <= loss.psi_at("0.8").high
    assert {verify.check(certificate) for certificate in loss.certificates} == {"proved"}


def test_a_power_of_two_is_an_exponential():
    assert derive("2**(-u)").psi == 1 - sp.sqrt(1 - eps**2)


def test_a_minimum_at_a_kink():
    loss = derive(HINGE)
    assert (loss.minimiser, loss.minimum, loss.psi) == (1, 2 - 2 * eta, eps)


def test_a_minimum_that_is_not_attained():
    loss = derive("1 - tanh(u)")
    assert (loss.calibrated, loss.attained, loss.minimiser, loss.psi) == (True, False, None, eps)
    assert "not attained" in str(loss)


def test_the_envelope_of_a_calibration_function_that_is_not_convex():
    loss = derive("min(3/2, max(0, 1 - u))")
    assert (loss.psi.subs(eps, "1/3"), loss.envelope) == (sp.Rational(1, 2), eps)
    assert "convex envelope" in str(loss)
    assert "convex envelope" not in str(derive(HINGE))


@pytest.mark.parametrize(
    ("formula", "score"), [("max(0, -u)", "0"), ("max(0, 1 - u, 1 - 2*u)", "0"), ("exp(-u**2)", "-oo")]
)
def test_a_loss_that_is_not_calibrated_has_a_witness(formula, score):
    loss = derive(formula)
    assert (loss.calibrated, loss.witness["u"]) == (False, score)
    regret = 2 * Fraction(loss.witness["eta"]) - 1
    assert regret > 0
    assert loss.psi.subs(eps, regret) == 0


def test_without_a_closed_form_psi_is_enclosed():
    loss = derive("exp(-u) + u**2/2")
    found = loss.psi_at("0.6")
    assert (loss.calibrated, loss.psi) == (True, None)
    assert found.low < Fraction("0.092511872574") < found.high < found.low + Fraction(1, 10**9)
    assert {verify.check(certificate) for certificate in found.certificates} == {"proved"}


def test_one_bad_parameter_spoils_the_family():
    family = verify.margin_loss("max(0, m - u)", {"m": "[0, 2]"})
    assert (family.calibrated, family.witness["m"], family.at(m="1/2").calibrated) == (False, "0", True)
    with pytest.raises(verify.InputError, match="outside the parameters' domains"):
        family.at(m=3)
    with pytest.raises(verify.InputError, match="psi depends on m"):
        family.psi_at("1/2")


def test_the_scores_may_end_before_or_after_a_kink():
    psi = derive(HINGE, scores="[-B, B]").psi
    assert [psi.subs(B, bound) for bound in ("1/2", 3)] == [eps / 2, eps]


def test_the_scores_may_cut_off_a_stationary_point():
    psi = derive("(1 - u)**2", scores="[-B, B]").psi.subs(eps, "1/2")
    assert [psi.subs(B, bound) for bound in ("1/4", 3)] == [sp.Rational(3, 16), sp.Rational(1, 4)]


def test_a_cost_moves_the_threshold():
    loss = derive("(1 - u)**2", cost="1/4")
    assert loss.minimiser.subs(eta, "1/4") == 0
    # The regret 1/2 is at the probabilities 0 and 1/2, where the gaps are 1/2 and 1/4.
    assert float(loss.psi_at("1/2")) == pytest.approx(1 / 4, abs=1e-9)


def test_a_wrong_proposal_is_not_believed(monkeypatch):
    """The hinge's risk is 1 at the score 0, which is not its minimum."""
    lie, honest = [candidates.Minimum("1/2", "1", "1", "0", is_stationary=True)], prover.Prover.propose
    monkeypatch.setattr(
        prover.Prover,
        "propose",
        lambda prover, job, *args: lie if job is candidates.minima else honest(prover, job, *args),
    )
    loss = verify.margin_loss(HINGE)
    assert (loss.minimum, loss.psi, loss.calibrated) == (None, None, True)


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        ("psi(0.6)", 0.4, "proved"),
        ("u_star(0.8)", "log(4)/2", "proved"),
        ("u_star(0.8)", "atanh(0.6)", "proved"),
        ("psi(eps)", "2*eps**2/(1 + sqrt(1 - eps**2))", "proved"),
        ("u_star(0.8)", "0.6931471805599453", "proved"),
        ("u_star(0.8)", "0.6932", "refuted"),
        ("psi(eps)", "eps**2", "refuted"),
    ],
)
def test_an_answer_is_checked_in_any_form(question, answer, verdict):
    assert derive("2*exp(-u)").check_answer(question, answer).verdict == verdict


def test_a_question_is_not_its_own_answer():
    with pytest.raises(verify.InputError, match="the answer"):
        derive("2*exp(-u)").check_answer("psi(0.6)", "psi(0.6)")


def test_results_display_as_math():
    assert r"$\psi\left(\varepsilon\right) = \varepsilon$" in derive(HINGE)._repr_markdown_()


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        ("exp(-x)", {}, "stray variable x"),
        ("1/(1 + u)", {}, "undefined at u = -1"),
        ("1 - u", {}, "unbounded below"),
        ("exp(-eta*u)", {"vars": {"eta": "(0, 1)"}}, "cannot be named eta"),
        ("exp(-a*u)", {"vars": {"a": "(1, 0)"}}, "empty"),
        ("exp(-u)", {"scores": "[0, 1]"}, "symmetric"),
        ("exp(-u)", {"scores": "[0, 0]"}, "both signs"),
        ("exp(-u)", {"scores": "[-B, B]", "vars": {"B": "[0, 1]"}}, "B must be positive"),
        ("exp(-u)", {"cost": 1}, "strictly between 0 and 1"),
        (None, {}, "must be given as text"),
    ],
)
def test_bad_input_gets_its_cause_named(formula, options, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.margin_loss(formula, **options)


def test_a_regret_out_of_range_is_refused():
    with pytest.raises(verify.InputError, match="between 0 and 1"):
        derive(HINGE).psi_at("1.1")
