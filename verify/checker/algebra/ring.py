"""Quotients of polynomials in numbered generators, some of which obey a relation such as r**2 = 1 - x.

Sizes are checked before each call into FLINT, which cannot be interrupted and aborts when out of memory.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from ..arithmetic.intervals import to_fraction
from ..outcomes import Undecided
from ..work import spend

MAX_GENERATORS = 40
MAX_TERMS = 3_000
MAX_PRODUCT_TERMS = 100_000
MAX_DEGREE = 300
MAX_COEFFICIENT_BITS = 13_000
MAX_FACTORED_TERMS = 400
MAX_FACTORED_DEGREE = 64

_CONTEXT = fmpq_mpoly_ctx.get(("g", MAX_GENERATORS), "lex")
_GENERATORS = _CONTEXT.gens()

_ONE = _CONTEXT.constant(1)

Poly = Any  # flint.fmpq_mpoly
# By a polynomial's text, which takes a fiftieth of the time that its factors do.
_factorisations: Callable[[str], list[Any]] = lru_cache(maxsize=4096)(lambda _: [])


def constant_poly(value: int | Fraction) -> Poly:
    return _CONTEXT.constant(fmpq(value.numerator, value.denominator))


def checked(poly: Poly) -> Poly:
    spend(0.5 + len(poly) / 15)
    small = len(poly) <= MAX_TERMS and poly.total_degree() <= MAX_DEGREE
    if not small or max(map(fmpq.height_bits, poly.coeffs()), default=0) > MAX_COEFFICIENT_BITS:
        raise Undecided("a polynomial is too large")
    return poly


def _product(left: Poly, right: Poly) -> Poly:
    if left is _ONE or right is _ONE:
        return right if left is _ONE else left
    if len(left) * len(right) > MAX_PRODUCT_TERMS:
        raise Undecided("a polynomial is too large")
    spend(len(left) * len(right) / 200)
    return checked(left * right)


def _gcd(left: Poly, right: Poly) -> Poly:
    """Dividing by a common factor can make a short polynomial very long, as with (x**60 - 1)/(x - 1)."""
    for poly in (left, right) if min(len(left), len(right)) > 1 else ():
        degrees = [int(degree) for degree in poly.degrees() if degree > 0]
        by_total_degree = math.comb(int(poly.total_degree()) + len(degrees), len(degrees))
        if min(math.prod(degree + 1 for degree in degrees), by_total_degree) > MAX_PRODUCT_TERMS:
            raise Undecided("a polynomial is too large")
    return left.gcd(right)


def factor(poly: Poly) -> tuple[Fraction, list[tuple[Poly, int]]]:
    """A constant, and factors with their multiplicities. A very large polynomial is left whole."""
    if len(poly) > MAX_FACTORED_TERMS or (len(poly) > 1 and poly.total_degree() > MAX_FACTORED_DEGREE):
        return Fraction(1), [(poly, 1)]
    spend(5 + len(poly) * int(poly.total_degree()) / 4)
    if not (found := _factorisations(str(poly))):
        found.append(poly.factor())
    return to_fraction(found[0][0]), [(part, int(count)) for part, count in found[0][1]]


class Ring:
    def __init__(self) -> None:
        self._unused = MAX_GENERATORS
        self._relations: list[tuple[int, int, Poly]] = []

    def generator(self, relation: tuple[int, Poly] | None = None) -> tuple[int, Quotient]:
        """A new generator g, and its index. A relation (k, value) says that g**k is that value."""
        if not self._unused:
            raise Undecided("an expression has too many different parts")
        # Counting down makes g**k the leading term of its relation, so that a remainder removes it.
        self._unused -= 1
        if relation:
            self._relations.insert(0, (self._unused, *relation))
        return self._unused, self.of(_GENERATORS[self._unused])

    def of(self, top: Poly) -> Quotient:
        return Quotient(self, top, _ONE)

    def number(self, value: int | Fraction) -> Quotient:
        return self.of(constant_poly(value))

    def quotient(self, top: Poly, bottom: Poly) -> Quotient:
        if bottom.is_one():
            return self.of(checked(self._reduced(top)))
        top, bottom = self._reduced(top), self._reduced(bottom)
        if bottom.is_zero():
            raise Undecided("a denominator is zero")
        common = _gcd(top, bottom) * bottom.leading_coefficient()
        return Quotient(self, checked(top / common), checked(bottom / common))

    def _reduced(self, poly: Poly) -> Poly:
        degrees = poly.degrees() if self._relations and not poly.is_constant() else ()
        for index, order, value in self._relations if degrees else ():
            times = int(degrees[index]) // order
            if times > 0:
                if len(poly) * math.comb(len(value) + times - 1, times) > MAX_PRODUCT_TERMS:
                    raise Undecided("a polynomial is too large")
                poly = checked(poly % (_GENERATORS[index] ** order - value))
                degrees = poly.degrees()
        return poly


@dataclass(eq=False, slots=True)
class Quotient:
    """`bottom` is never zero where the expression is defined: it divides a product of its denominators."""

    ring: Ring
    top: Poly
    bottom: Poly

    @property
    def rational(self) -> Fraction | None:
        if not (self.top.is_constant() and self.bottom.is_one()):
            return None
        return Fraction(0) if self.top.is_zero() else to_fraction(self.top.leading_coefficient())

    def units(self) -> list[tuple[Quotient, Fraction]]:
        """The quotient as a sum of multiples of monomials over its denominator."""
        units = ((_CONTEXT.from_dict({degrees: 1}), to_fraction(c)) for degrees, c in self.top.terms())
        return [(self.ring.quotient(unit, self.bottom), multiple) for unit, multiple in units]

    def whole_and_rest(self) -> tuple[Quotient, Quotient]:
        if len(self.top) * len(self.bottom) ** int(self.top.total_degree()) > MAX_PRODUCT_TERMS:
            raise Undecided("a polynomial is too large")
        whole, rest = divmod(self.top, self.bottom)
        return self.ring.of(checked(whole)), self.ring.quotient(checked(rest), self.bottom)

    def __add__(self, other: Quotient) -> Quotient:
        if self.bottom.is_one() and other.bottom.is_one():
            return self.ring.of(checked(self.top + other.top))
        common = _gcd(self.bottom, other.bottom)
        mine, theirs = self.bottom / common, other.bottom / common
        top = checked(_product(self.top, theirs) + _product(other.top, mine))
        return self.ring.quotient(top, _product(self.bottom, theirs))

    def __neg__(self) -> Quotient:
        return Quotient(self.ring, -self.top, self.bottom)

    def __mul__(self, other: Quotient) -> Quotient:
        return self.ring.quotient(_product(self.top, other.top), _product(self.bottom, other.bottom))

    def __pow__(self, exponent: int) -> Quotient:
        base = self.ring.quotient(self.bottom, self.top) if exponent < 0 else self
        result = self.ring.number(1)
        for digit in bin(abs(exponent))[2:]:
            result = result * result * base if digit == "1" else result * result
        return result
