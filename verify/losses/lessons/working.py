"""SymPy's proposals for the lines that a student would write. A lesson shows one only after it has been checked."""

from typing import NamedTuple

import sympy as sp

from ...notation.sympy_bridge import Expr
from ..family import Family
from ..formulas import Piece, estimate, expanded, mirrored, substituted
from ..proposals.algebra import Algebra, written
from ..proposals.candidates import Minimum
from .examples import risk_between_kinks

_ETA = "5/8"  # where a sign or a branch matters


class Equation(NamedTuple):
    """It says that the slope is 0: the slope is `factor` times its right side less its left."""

    left: str
    right: str
    factor: str
    reason: str


class Solution(NamedTuple):
    scores: str  # around the stationary point, where the risk has one formula
    slope: str
    bend: str
    equations: list[Equation]
    ahead: str  # the loss at the minimiser
    behind: str  # and at its negative


def solution(family: Family, minimum: Minimum) -> Solution:
    """From the derivative of the risk to its stationary point."""
    member = family.members[0] | {"eta": _ETA}
    algebra, at = Algebra("u", member), estimate(minimum.score, member)
    u, eta = algebra.x, algebra.read("eta")
    losses = [algebra.branch(expanded(formula), at) for formula in (family.formula, mirrored(family.formula))]
    ahead, behind = (algebra.tidy(loss.diff(u), at) for loss in losses)
    bend = (algebra.tidy(ahead.diff(u), at), algebra.tidy(behind.diff(u), at))
    slope = eta * ahead + (1 - eta) * behind
    second = min(eta * bend[0] + (1 - eta) * bend[1], algebra.tidy(slope.diff(u), at), key=lambda f: len(written(f)))
    scores = next(piece for piece in risk_between_kinks(family) if _holds(piece, at, algebra))
    best = Algebra("eta", family.members[0])
    values = (best.tidy(best.read(written(loss.subs(u, algebra.read(minimum.score)))), _ETA) for loss in losses)
    equations = _equations(algebra, at, slope, -ahead, behind)
    return Solution(scores.inside, written(slope), written(second), equations, *map(written, values))


def _holds(piece: Piece, at: object, algebra: Algebra) -> bool:
    low, high = (algebra.value(algebra.read(end)) for end in (piece.low, piece.high))
    return bool(low < float(at) < high)  # type: ignore[arg-type]


def _equations(algebra: Algebra, at: object, slope: Expr, falling: Expr, rising: Expr) -> list[Equation]:
    u, eta = algebra.x, algebra.read("eta")
    scale = sp.factor_terms(falling).as_independent(u, as_Add=False)[0]
    falling, rising = (algebra.tidy(side / abs(scale) if scale.is_number else side, at) for side in (falling, rising))
    lines = [(sp.Mul(eta, falling, evaluate=False), sp.Mul(1 - eta, rising, evaluate=False), "one term to each side")]
    if slope.is_polynomial(u):
        varying, constant = sp.expand(eta * falling - (1 - eta) * rising).as_independent(u, as_Add=True)[::-1]
        if varying != -u:
            lines.append((algebra.tidy(constant), algebra.tidy(-varying, at), "collect the terms in u"))
    else:
        lines.append((eta / (1 - eta), algebra.tidy(sp.powsimp(sp.simplify(rising / falling)), at), "divide"))
    factors = (algebra.tidy(sp.simplify(slope / (right - left)), at) for left, right, _ in lines)
    return [
        Equation(written(left), written(right), written(factor), reason)
        for (left, right, reason), factor in zip(lines, factors, strict=True)
    ]


def slopes_between_kinks(family: Family) -> list[tuple[Piece, str]]:
    algebra = Algebra("u", family.members[0] | {"eta": _ETA})
    pieces = risk_between_kinks(family)
    places = (algebra.between(algebra.read(piece.low), algebra.read(piece.high)) for piece in pieces)
    slopes = (algebra.tidy(algebra.read(p.formula).diff(algebra.x), at) for p, at in zip(pieces, places, strict=True))
    return list(zip(pieces, map(written, slopes), strict=True))


def loss_at_zero(family: Family) -> tuple[str, str]:
    """Its value and its slope."""
    algebra = Algebra("u", family.members[0])
    loss = algebra.branch(expanded(family.formula), 0)
    value, slope = (written(algebra.tidy(part.subs(algebra.x, 0))) for part in (loss, loss.diff(algebra.x)))
    return value, slope


def constant_ratio(formula: str, other: str) -> str | None:
    """Of two formulas in eta, if it seems to be constant."""
    algebra = Algebra("eta", {})
    ratio = algebra.read(formula) / algebra.read(other)
    first, second = (ratio.subs(algebra.x, sp.Rational(*at)) for at in ((2, 3), (4, 5)))
    is_constant = abs(algebra.value(first) - algebra.value(second)) < 1e-12 < abs(algebra.value(first))
    return written(algebra.tidy(sp.simplify(sp.expand_log(first, force=True)))) if is_constant else None


def derivative(formula: str, family: Family) -> str:
    """Of a formula in eps."""
    algebra = Algebra("eps", family.members[0])
    return written(algebra.tidy(algebra.read(formula).diff(algebra.x), "1/3"))


def expected_loss_slope(family: Family) -> str:
    """Of a scoring rule, in the prediction."""
    algebra = Algebra("p", family.members[0] | {"eta": _ETA})
    one, zero = (algebra.read(substituted(family.formula, y=label)) for label in (1, 0))
    eta = algebra.read("eta")
    slope = (eta * one + (1 - eta) * zero).diff(algebra.x)
    return min(written(algebra.tidy(slope, "3/4")), written(sp.factor(slope)), key=len)
