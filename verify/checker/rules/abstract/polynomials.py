"""Polynomials in terms that are not taken apart. A vector is one in which each monomial has one vector, once."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ....language.abstract.shapes import serial_number
from ....language.formulas import times
from ....language.tree import ZERO, Call, Node, Number, Symbol, call, number
from ...work import spend

Monomial = tuple[tuple[Node, int], ...]
Polynomial = dict[Monomial, Fraction]


@lru_cache(maxsize=65536)
def order(tree: Node) -> tuple[Any, ...]:
    """It ignores how bound variables were written. Of two loops' variables, the outer comes first."""
    if isinstance(tree, Number):
        return 0, tree.value
    if isinstance(tree, Symbol):
        return (2, serial) if (serial := serial_number(tree.name)) >= 0 else (1, tree.name)
    return 3, tree.head, tuple(map(order, tree.args))


def constant(value: Fraction | int) -> Polynomial:
    return {(): Fraction(value)} if value else {}


def atom(tree: Node) -> Polynomial:
    return {((tree, 1),): Fraction(1)}


def constant_value(polynomial: Polynomial) -> Fraction | None:
    return polynomial.get((), Fraction(0)) if polynomial.keys() <= {()} else None


def scaled(polynomial: Polynomial, scale: Fraction | int) -> Polynomial:
    if scale in (1, -1):
        return dict(polynomial) if scale == 1 else {monomial: -c for monomial, c in polynomial.items()}
    return {monomial: c * scale for monomial, c in polynomial.items()} if scale else {}


def added(polynomials: Iterable[Polynomial]) -> Polynomial:
    total: Polynomial = {}
    for polynomial in polynomials:
        for monomial, c in polynomial.items():
            total[monomial] = total[monomial] + c if monomial in total else c
    return {monomial: c for monomial, c in total.items() if c}


def subtracted(left: Polynomial, right: Polynomial) -> Polynomial:
    return added((left, scaled(right, -1)))


def merged(*powers: tuple[Node, int]) -> Monomial:
    counts: dict[Node, int] = {}
    for base, count in powers:
        counts[base] = counts.get(base, 0) + count
    return tuple(sorted(counts.items(), key=lambda power: order(power[0])))


def multiplied(*factors: Polynomial) -> Polynomial:
    total = dict(factors[0]) if factors else constant(1)
    for factor in factors[1:]:
        spend(len(total) * len(factor) / 4)
        total = added({merged(*left, *right): a * b} for left, a in total.items() for right, b in factor.items())
    return total


def ordered(polynomial: Polynomial) -> list[Monomial]:
    """With the constant last."""
    return sorted(polynomial, key=lambda monomial: (not monomial, [(order(base), -n) for base, n in monomial]))


def content(polynomial: Polynomial) -> Fraction:
    """Divided by this, all but the constant have coprime whole coefficients, of which the first is positive."""
    varying = [polynomial[monomial] for monomial in ordered(polynomial) if monomial] or list(polynomial.values())
    size = Fraction(math.gcd(*(c.numerator for c in varying)), math.lcm(*(c.denominator for c in varying)))
    return size if varying[0] > 0 else -size


def to_tree(polynomial: Polynomial) -> Node:
    spend(len(polynomial) / 2)
    signed = sorted(ordered(polynomial), key=lambda monomial: polynomial[monomial] < 0)
    terms = [(times(abs(polynomial[m]), *map(_power, m)), polynomial[m] < 0) for m in signed]
    return call("+", *(call("-", term) if is_negative else term for term, is_negative in terms)) if terms else ZERO


def _power(power: tuple[Node, int]) -> Node:
    """A norm is repeated, since the normal form takes its written square for an inner product."""
    base, count = power
    if count == 1 or (isinstance(base, Call) and base.head == "norm"):
        return times(*[base] * count)
    return Call("**", (base, number(count)))
