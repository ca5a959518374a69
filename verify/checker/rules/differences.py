"""The rule "differences": order the variables, and expand in their differences, until no coefficient is negative."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from flint import fmpq_mpoly_ctx

from ...language.tree import Symbol
from ..algebra.normal_form import expanded
from ..algebra.ring import MAX_PRODUCT_TERMS, Poly, checked
from ..algebra.terms import UNIT
from ..arithmetic.balls import to_rational
from ..fields import Step, field, short_field
from ..goals import Goal, Reduction
from ..outcomes import CertificateError
from ..work import spend
from .boxes import MAX_WORDS, SETTLED
from .reals import gap_of

if TYPE_CHECKING:
    from ..theorems import ProofChecker

MAX_VARIABLES = 9  # a cut names each by one digit


@dataclass(frozen=True)
class Cone:
    """A polynomial in variables that are not negative. Those at the `positive` places are not 0 either."""

    poly: Poly
    positive: frozenset[int]

    def is_settled(self, strict: bool) -> bool:
        spend(1 + len(self.poly) / 50)
        if any(coefficient < 0 for coefficient in self.poly.coeffs()):
            return False
        held = ({place for place, degree in enumerate(degrees) if degree} for degrees in self.poly.monoms())
        return not strict or any(places <= self.positive for places in held)

    def parts(self, places: list[int]) -> list[Cone]:
        """For each place, where it holds the last of their least values. The others then stand for their excess."""
        variables = self.poly.context().gens()
        degree = max(int(self.poly.total_degree()), 0)
        if min(math.comb(degree + len(variables), degree), len(self.poly) << degree) > 10 * MAX_PRODUCT_TERMS:
            raise CertificateError("the polynomial is too large to expand")
        parts = []
        for position, least in enumerate(places):
            moved = [x + variables[least] if i in places and i != least else x for i, x in enumerate(variables)]
            positive = self.positive.difference(places).union(self.positive & {least}, places[position + 1 :])
            parts.append(Cone(checked(self.poly.compose(*moved)), positive))
        return parts


def by_differences(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    region, (gap, strict) = goal.region, gap_of(goal)
    listed = short_field(step, "variables", list, MAX_VARIABLES)
    variables = [Symbol(checker.variable({"variable": name}, region)) for name in listed]
    if not variables or len(set(variables)) < len(variables) or any(-1 in region.signs(x) for x in variables):
        raise CertificateError("the variables must be distinct, and evidently not negative")
    top, bottom = expanded(gap, region.signs)
    if bottom != UNIT or any(x not in variables or n < 0 or n % 1 for powers in top for x, n in powers):
        raise CertificateError("the gap is not a polynomial in the variables")
    terms = {tuple(int(dict(p).get(x, Fraction(0))) for x in variables): to_rational(c) for p, c in top.items()}
    positive = frozenset(place for place, x in enumerate(variables) if 0 not in region.signs(x))
    pending = [Cone(fmpq_mpoly_ctx.get(("x", len(variables)), "lex").from_dict(terms), positive)]
    digits = "123456789"[: len(variables)]
    for word in field(step, "cuts", str).split(maxsplit=MAX_WORDS):
        if not pending:
            raise CertificateError("there are more cuts than parts")
        cone = pending.pop()
        if set(word) <= set(digits) and len(set(word)) == len(word):
            pending += reversed(cone.parts(list(map(digits.index, word))))
        elif word != SETTLED or not cone.is_settled(strict):
            raise CertificateError("the sign of the polynomial is not evident on one of the parts")
    if pending:
        raise CertificateError("the parts do not cover the region")
    return Reduction({})
