"""Sums of products of atoms as FLINT's polynomials, and back."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq_mpoly_ctx

from ....checker.interface.algebra import Terms, monomial, sum_tree, to_fraction, to_rational
from ....language.tree import Node
from ..drafts import Stuck

Poly = Any  # flint.fmpq_mpoly


def ring_of(count: int) -> Any:
    return fmpq_mpoly_ctx.get(("x", count), "lex")


class Indeterminates:
    """The atoms of some sums. Each stands for the finest root of its base that they need."""

    def __init__(self, sums: Iterable[Terms]) -> None:
        self._orders: dict[Node, int] = {}
        for base, exponent in (power for terms in sums for powers in terms for power in powers):
            self._orders[base] = math.lcm(self._orders.get(base, 1), exponent.denominator)
        self.trees = [sum_tree({((base, Fraction(1, order)),): Fraction(1)}) for base, order in self._orders.items()]

    def poly(self, terms: Terms) -> Poly:
        """Raises Stuck if the sum has another atom."""
        found = {}
        for powers, coefficient in terms.items():
            degrees = [dict(powers).get(base, 0) * order for base, order in self._orders.items()]
            if any(base not in self._orders for base, _ in powers) or any(d < 0 or d % 1 for d in degrees):
                raise Stuck
            found[tuple(map(int, degrees))] = to_rational(coefficient)
        return ring_of(len(self._orders)).from_dict(found)

    def tree(self, poly: Poly) -> Node:
        return tree_of(poly, list(self._orders), list(self._orders.values()))


def tree_of(poly: Poly, bases: Sequence[Node], orders: Sequence[int] | None = None) -> Node:
    roots = list(zip(bases, orders or [1] * len(bases), strict=True))
    return sum_tree(
        {
            monomial(
                (base, Fraction(int(d), order)) for (base, order), d in zip(roots, degrees, strict=True)
            ): to_fraction(c)
            for degrees, c in poly.terms()
        }
    )


def graded(poly: Poly) -> dict[int, Poly]:
    """Its homogeneous parts, by rising degree."""
    parts: dict[int, dict[Any, Any]] = {}
    for degrees, coefficient in poly.terms():
        parts.setdefault(int(sum(degrees)), {})[degrees] = coefficient
    return {degree: poly.context().from_dict(parts[degree]) for degree in sorted(parts)}
