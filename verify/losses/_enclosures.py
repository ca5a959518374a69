"""Certified bounds on one value: of a closed form, or of a least risk that has none."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from ..search._estimates import NoEstimate
from ._curves import valley
from ._evidence import Argument, Desk, Line
from ._family import Family
from ._formulas import estimate, within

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


def of_constant(desk: Desk, constant: str) -> Bounds | None:
    try:
        low, high = _around(estimate(constant, {}, desk.where))
    except NoEstimate:
        return None
    return desk.argue((low, high), [Line("Its value:", f"{low} <= ({constant}) <= {high}")])


def of_least_risk(desk: Desk, loss: Family, eta: str, wrong: bool) -> Bounds | None:
    found = desk.propose(valley, loss, eta, wrong)
    if not found:
        return None
    (low, high), scores = _around(found.risk), loss.wrong_scores if wrong else loss.scores

    def lines() -> Iterator[Line]:
        yield Line("One score:", f"C({eta}, {found.left}) <= {high}{within(str(found.left), scores)}")
        # Cut there, the risk is monotonic near each cut, and the middle part is too short for it to move.
        for side in (f"u <= {found.left}", f"{found.left} <= u <= {found.right}", f"u >= {found.right}"):
            yield Line("Every score:", f"C({eta}, u) >= {low}", {"u": scores}, assume=(side,))

    return desk.argue((low, high), lines())


def _around(value: Fraction) -> tuple[Fraction, Fraction]:
    return (math.floor(value / UNIT) - 1) * UNIT, (math.ceil(value / UNIT) + 1) * UNIT
