"""The derivations work from the loss: other losses give their own formulas, which the checker confirms."""

import pytest

import verify
from verify.losses._margin import margin_theory
from verify.losses._savage import savage_definitions


@pytest.mark.parametrize(("loss", "psi"), [("(1 - u)**2", "eps**2"), ("3*exp(-2*u)", "3 - 3*sqrt(1 - eps**2)")])
def test_a_margin_loss(loss, psi):
    where = margin_theory(loss).definitions()
    assert verify.prove(f"psi(eps) == {psi}", {"eps": "[0, 1]"}, where=where)
    assert verify.prove("C(p, u) >= C_min(p) == C(p, u_star(p))", {"p": "(0, 1)"}, where=where, timeout=60)


def test_a_proper_loss():
    where = savage_definitions("3*(y - p)**2")
    assert verify.prove("lambda == 1/6 and psi(4) == 4 and psi(-4) == 0 and pred(3/2) == 3/4", where=where)
    assert verify.prove("s*p - phi(p) <= psi(s)", {"p": "[0, 1]"}, where=where, timeout=60)


def test_a_loss_with_no_minimiser_is_refused():
    with pytest.raises(verify.InputError, match="0 candidates for the minimiser"):
        margin_theory("-u")
