"""Rational functions of the parameters, on FLINT's polynomials, and linear equations over them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from ...checker.interface.algebra import to_fraction
from ...checker.interface.proofs import spend
from ...language.tree import ONE, Call, Node, call, number
from ..reals.drafts import Stuck
from .algebra import Algebra, Polynomial, of_monomial

MAX_GENERATORS = 32

_RING = fmpq_mpoly_ctx.get(("p", MAX_GENERATORS), "lex")


@dataclass(frozen=True)
class Quotient:
    top: Any
    bottom: Any

    @staticmethod
    def reduced(top: Any, bottom: Any) -> Quotient:
        if bottom.is_zero():
            raise Stuck
        spend(0.5 + len(top) * len(bottom) / 50)
        common = top.gcd(bottom)
        top, bottom = top / common, bottom / common
        return Quotient(top / bottom.leading_coefficient(), bottom / bottom.leading_coefficient())

    @staticmethod
    def of(value: Fraction | int) -> Quotient:
        return Quotient(_RING.constant(fmpq(*value.as_integer_ratio())), _RING.constant(1))

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __add__(self, other: Quotient) -> Quotient:
        return Quotient.reduced(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __sub__(self, other: Quotient) -> Quotient:
        return self + Quotient(-other.top, other.bottom)

    def __mul__(self, other: Quotient) -> Quotient:
        return Quotient.reduced(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Quotient) -> Quotient:
        return Quotient.reduced(self.top * other.bottom, self.bottom * other.top)


class Field:
    """An inverse is a quotient here, so x/x is 1. Every other atom is a generator of its own."""

    def __init__(self, algebra: Algebra) -> None:
        self._algebra = algebra
        self._generators: list[Node] = []

    def of(self, polynomial: Polynomial) -> Quotient:
        total = Quotient.of(0)
        for monomial, coefficient in polynomial.items():
            term = Quotient.of(coefficient)
            for base, power in monomial:
                own = self._of_atom(base)
                term *= Quotient(own.top**power, own.bottom**power)
            total += term
        return total

    def _of_atom(self, base: Node) -> Quotient:
        if isinstance(base, Call) and base.head == "/":
            return Quotient.of(1) / self.of(self._algebra.polynomial(base.args[1]))
        if base not in self._generators:
            if len(self._generators) == MAX_GENERATORS:
                raise Stuck
            self._generators.append(base)
        return Quotient(_RING.gen(self._generators.index(base)), _RING.constant(1))

    def has_denominator(self, value: Quotient) -> bool:
        return not value.bottom.is_constant()

    def tree(self, value: Quotient) -> Node:
        top, bottom = self.polynomial_tree(value.top), self.polynomial_tree(value.bottom)
        return top if bottom == ONE else Call("/", (top, bottom))

    def polynomial_tree(self, polynomial: Any) -> Node:
        terms = []
        for degrees, coefficient in polynomial.terms():
            powers = zip(self._generators, map(int, degrees), strict=False)
            term = of_monomial(tuple((base, n) for base, n in powers if n), abs(to_fraction(coefficient)))
            terms.append(term if coefficient > 0 else call("-", term))
        return call("+", *terms) if terms else number(0)


def solve(matrix: Sequence[Sequence[Quotient]], numbers: Sequence[Sequence[float]], size: int) -> list[Quotient]:
    """Each row ends in its right side. Its `numbers`, at one point, choose the pivots and say which rows follow."""
    rows = [(list(row), list(values)) for row, values in zip(matrix, numbers, strict=True)]
    pivots: list[tuple[list[Quotient], list[float]]] = []
    for column in range(size):
        usable = [row for row in rows if row[0][column] and abs(row[1][column]) > 1e-9 * max(map(abs, row[1][:size]))]
        if not usable:
            raise Stuck
        pivot = min(usable, key=lambda row: (sum(map(bool, row[0])), len(row[0][column].top)))
        rows = [row for row in rows if row is not pivot]
        for exact, rough in (*rows, *pivots):
            if exact[column]:
                share, rough_share = exact[column] / pivot[0][column], rough[column] / pivot[1][column]
                exact[:] = [a - share * b if b else a for a, b in zip(exact, pivot[0], strict=True)]
                rough[:] = [a - rough_share * b for a, b in zip(rough, pivot[1], strict=True)]
        pivots.append(pivot)
    return [exact[-1] / exact[column] for column, (exact, _) in enumerate(pivots)]
