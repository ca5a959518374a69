"""Certified bounds on one value: of a closed form, or of a least risk that has none."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from ...numeric.balls import NoEstimate
from ..formulas import estimate, within
from ..proposals.curves import bracket_of_minimum
from .margin_theory import Theory
from .prover import Argument, Line, Prover, together

UNIT = Fraction(1, 10**11)

Bounds = Argument[tuple[Fraction, Fraction]]


@dataclass(frozen=True)
class Enclosure:
    """A number is between `low` and `high`, which are less than 1e-9 apart."""

    low: Fraction
    high: Fraction
    certificates: tuple[dict[str, Any], ...] = field(default=(), repr=False, compare=False)

    def __float__(self) -> float:
        return float((self.low + self.high) / 2)

    def __str__(self) -> str:
        return f"{round(float(self), 10) + 0:.10f}"

    def _repr_latex_(self) -> str:
        return rf"${self} \pm 10^{{-9}}$"


def of_constant(prover: Prover, constant: str) -> Bounds | None:
    try:
        low, high = _around(estimate(constant, {}, prover.where))
    except NoEstimate:
        return None
    return prover.argue((low, high), [Line("Its value:", f"{low} <= ({constant}) <= {high}")])


def of_least_risk(prover: Prover, theory: Theory, eta: str, wrong: bool) -> Bounds | None:
    loss = theory.family
    found = prover.propose(bracket_of_minimum, loss, eta, wrong)
    if not found:
        return None
    (low, high), scores = _around(found.risk), loss.wrong_scores if wrong else loss.scores
    risk, left, right = f"C({eta}, u)", found.left, found.right
    reached = Line("One score:", f"C({eta}, {left}) <= {high}{within(str(left), scores)}")
    tangent = f"diff({risk}, u) <= 0 and {risk} + diff({risk}, u)*({right - left}) >= {low}"
    turns = [
        Line("The risk falls here, but its tangent stays above the bound:", tangent, {"u": f"[{left}, {left}]"}),
        Line("Here it rises again:", f"diff({risk}, u) >= 0{within('u', scores)}", {"u": f"[{right}, {right}]"}),
    ]
    if theory.convex and (by_tangent := prover.argue((low, high), [reached, *turns])):
        return together((low, high), theory.convex, by_tangent)
    # Cut there, the risk is monotonic near each cut, and the middle part is too short for it to move.
    sides = (f"u <= {left}", f"{left} <= u <= {right}", f"u >= {right}")
    bounds = (Line("Every score:", f"{risk} >= {low}", {"u": scores}, (side,)) for side in sides)
    return prover.argue((low, high), [reached, *bounds])


def _around(value: Fraction) -> tuple[Fraction, Fraction]:
    return (math.floor(value / UNIT) - 1) * UNIT, (math.ceil(value / UNIT) + 1) * UNIT
