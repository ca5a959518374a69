"""The calibration function of a smooth, convex margin loss, as SymPy derives it.

These are proposals. A minimum counts only once claims about it are proved: a bound, and a point that attains it.
"""

from dataclasses import dataclass

import sympy as sp

from ..search._symbolic import Expr
from ._formulas import as_definitions, only, read_loss

P, U, EPS = sp.symbols("p u eps", real=True)


@dataclass(frozen=True)
class MarginTheory:
    """In P, the probability of the class that a positive score U points to."""

    loss: str
    risk: Expr
    minimiser: Expr
    minimum: Expr
    wrong_sign_minimum: Expr  # over U <= 0, for P >= 1/2
    psi: Expr  # in EPS

    def definitions(self) -> dict[str, str]:
        derived = {
            "u_star(p)": self.minimiser,
            "C_min(p)": self.minimum,
            "C_wrong(p)": self.wrong_sign_minimum,
            "psi(eps)": self.psi,
        }
        return {"phi(u)": self.loss, "C(p, u)": "p*phi(u) + (1 - p)*phi(-u)", **as_definitions(derived)}


def margin_theory(loss: str) -> MarginTheory:
    phi = read_loss(loss, u=U)
    # SymPy can assume that a symbol is positive, but not that it is below 1. So 1 - p is a symbol too.
    right, wrong = sp.symbols("right wrong", positive=True)
    risk = right * phi + wrong * phi.subs(U, -U)
    minimiser = only(sp.solve(risk.diff(U), U), "the minimiser")
    minimum = sp.simplify(risk.subs(U, minimiser))

    def in_p(formula: Expr) -> Expr:
        return formula.subs({right: P, wrong: 1 - P})

    # On a half-line, a smooth minimum is at the end, at the stationary point, or at infinity.
    probe = {right: sp.Rational(3, 4), wrong: sp.Rational(1, 4)}
    candidates = [risk.subs(U, 0), sp.limit(risk, U, -sp.oo), *([minimum] if minimiser.subs(probe) <= 0 else [])]
    wrong_sign_minimum = sp.simplify(in_p(min(candidates, key=lambda candidate: candidate.subs(probe))))
    gap = (wrong_sign_minimum - in_p(minimum)).subs(P, (1 + EPS) / 2)
    return MarginTheory(
        loss=loss,
        risk=in_p(risk),
        minimiser=in_p(sp.expand_log(minimiser)),
        minimum=in_p(minimum),
        wrong_sign_minimum=wrong_sign_minimum,
        psi=sp.simplify(gap),
    )
