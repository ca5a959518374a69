import pytest
import sympy as sp

import verify
from verify.losses.theory.dual_bounds import on_random_samples

pytestmark = pytest.mark.slow

p, s, eta = sp.symbols("p s eta")


def test_a_row_of_table_1():
    rule = verify.scoring_rule("(y - p)**2")
    assert (rule.proper, rule.strictly_proper, rule.witness) == (True, True, None)
    assert (sp.expand(rule.phi), rule.dual, rule.smoothness) == (p**2 - p, 2 * p - 1, sp.S.Half)
    assert [rule.conjugate.subs(s, score) for score in (-2, 0, 2)] == [0, sp.Rational(1, 4), 2]
    assert [rule.prediction.subs(s, score) for score in (-2, 0, 2)] == [0, sp.S.Half, 1]
    assert rule.dual_bounds.supported
    assert rule.dual_bounds.lower_ratio > 0.9  # so the samples come close to breaking it


def test_the_dual_bounds_fail_with_too_small_a_constant():
    where = {"ell(p, y)": "(y - p)**2", "L(p, eta)": "eta*ell(p, 1) + (1 - eta)*ell(p, 0)"}
    assert not on_random_samples(where, smoothness=1 / 8).supported


@pytest.mark.parametrize(
    "formula", ["-y*(1 - p)**2*log(p) - (1 - y)*p**2*log(1 - p)", "abs(y - p)", "(y - p)**2 + (p - 1/2)**2/10000"]
)
def test_an_improper_rule_has_a_lie_that_pays(formula):
    rule = verify.scoring_rule(formula)
    risk = rule.risk.subs(eta, rule.witness["eta"])
    assert (rule.proper, rule.strictly_proper, rule.phi) == (False, False, None)
    assert risk.subs(p, rule.witness["p"]) < risk.subs(p, rule.witness["eta"])
    assert [verify.check(certificate) for certificate in rule.certificates] == ["refuted"]


def test_a_proper_rule_need_not_be_strict():
    rule = verify.scoring_rule("1 - y if p > 1/2 else y")
    risk = rule.risk.subs(eta, rule.witness["eta"])
    assert (rule.proper, rule.strictly_proper) == (True, False)
    assert rule.witness["p"] != rule.witness["eta"]
    assert risk.subs(p, rule.witness["p"]) == risk.subs(p, rule.witness["eta"])


def test_a_conjugate_need_not_be_smooth():
    rule = verify.scoring_rule("2*p**3 - 3*p**2*y")
    assert (rule.strictly_proper, rule.smoothness, rule.dual_bounds) == (True, sp.oo, None)


@pytest.mark.parametrize(
    ("formula", "cause"), [("(y - q)**2", "stray variable q"), ("y/(2*p - 1)", "undefined at p = 1/2")]
)
def test_bad_input_gets_its_cause_named(formula, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.scoring_rule(formula)
