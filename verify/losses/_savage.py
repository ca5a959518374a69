"""The Savage representation of a smooth proper loss, as SymPy derives it. These are proposals, not results."""

import sympy as sp

from ..search._symbolic import Expr
from ._formulas import as_definitions, only, read_loss

P = sp.Symbol("p", positive=True)
S, Y = sp.symbols("s y", real=True)


def savage_definitions(loss: str) -> dict[str, str]:
    """From a loss in p and y: phi, the dual map, the conjugate psi, the dual loss, pred, and psi's smoothness."""
    ell = read_loss(loss, p=P, y=Y)
    if_one, if_zero = ell.subs(Y, 1), ell.subs(Y, 0)
    phi = sp.factor_terms(sp.collect(sp.expand(-(P * if_one + (1 - P) * if_zero)), ell.atoms(sp.log)))
    dual = sp.expand(if_zero - if_one)
    inverse = only(sp.solve(sp.Eq(dual, S), P), "the inverse of the dual map")
    phi_at = {end: _at_end(phi, end) for end in (0, 1)}
    inner_psi = sp.expand(sp.expand_log(sp.simplify(S * inverse - phi.subs(P, inverse)), force=True))
    inner_psi = sp.factor(sp.simplify(inner_psi))

    # Past the range of the dual map, the supremum that defines psi is at an end of [0, 1].
    outer = {0: _at_end(dual, 0) > S, 1: _at_end(dual, 1) < S}
    psi = sp.Piecewise(*((S * end - phi_at[end], outer[end]) for end in outer), (inner_psi, True))
    pred = sp.Piecewise(*((end, outer[end]) for end in outer), (inner_psi.diff(S), True))
    has_no_value = [end for end in phi_at if not phi.subs(P, end).is_finite]
    derived = {
        "phi(p)": sp.Piecewise(
            *((phi_at[end], sp.Eq(P, end, evaluate=False)) for end in has_no_value), (phi, True), evaluate=False
        ),
        "dual(p)": dual,
        "psi(s)": psi,
        "pred(s)": pred,
        "lambda": 1 / sp.minimum(dual.diff(P), P, sp.Interval.open(0, 1)),
    }
    return {"ell(p, y)": loss, **as_definitions(derived), "ell_psi(s, y)": "psi(s) - s*y"}


def _at_end(formula: Expr, end: int) -> Expr:
    return sp.limit(formula, P, end, "-" if end else "+")
