"""Sums of products of atoms: what the normal form gives back, and their trees.

The order of terms depends on their text alone, so equal forms give equal trees.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, reduce

from ...language.printing import to_text
from ...language.tree import ONE, ZERO, Call, Node, call, number
from ..work import spend

Monomial = tuple[tuple[Node, Fraction], ...]
Terms = dict[Monomial, Fraction]
Affine = tuple[Node, Fraction, Fraction]

UNIT: Terms = {(): Fraction(1)}


@dataclass(frozen=True)
class Factored:
    """scale * product of factor**count. A negative count puts the factor in the denominator."""

    scale: Fraction
    factors: tuple[tuple[Terms, int], ...]

    def tree(self) -> Node:
        return self._tree

    @cached_property
    def sums(self) -> list[tuple[Node, int]]:
        return [(sum_tree(terms), count) for terms, count in self.factors]

    @cached_property
    def _tree(self) -> Node:
        powers: list[tuple[Node, Fraction]] = []
        for terms, count in self.factors:
            [(only, coefficient), *others] = terms.items()
            inner = only if coefficient == 1 and not others else ((sum_tree(terms), Fraction(1)),)
            powers += [(base, exponent * count) for base, exponent in inner]
        return product_tree(self.scale, monomial(powers))


def monomial(powers: Iterable[tuple[Node, Fraction]]) -> Monomial:
    merged: dict[Node, Fraction] = {}
    for base, exponent in powers:
        merged[base] = merged[base] + exponent if base in merged else exponent
    return tuple(sorted(((b, e) for b, e in merged.items() if e), key=lambda p: _order(p[0])))


@lru_cache(maxsize=8192)
def _order(base: Node) -> tuple[int, str]:
    text = to_text(base)
    return len(text), text


def ordered(terms: Terms) -> list[tuple[Monomial, Fraction]]:
    """Highest degree first, and the constant last."""

    def key(term: tuple[Monomial, Fraction]) -> object:
        return not term[0], -sum(e for _, e in term[0]), [(_order(base), -e) for base, e in term[0]]

    return sorted(terms.items(), key=key) if len(terms) > 1 else list(terms.items())  # type: ignore[arg-type]


def primitive(terms: Terms) -> tuple[Fraction, Terms]:
    """A scale, and the terms without it: coprime integer coefficients, the first of them positive."""
    if not terms:
        return Fraction(1), terms
    tops, bottoms = zip(*(c.as_integer_ratio() for c in terms.values()), strict=True)
    scale = Fraction(math.gcd(*tops), math.lcm(*bottoms)) * (1 if ordered(terms)[0][1] > 0 else -1)
    return scale, scaled(terms, 1 / scale)


def scaled(terms: Terms, scale: int | Fraction) -> Terms:
    return terms if scale == 1 else {powers: coefficient * scale for powers, coefficient in terms.items()}


def affine(top: Terms, bottom: Terms) -> Affine:
    """(key, scale, shift) with top/bottom = scale*key + shift, where multiples and shifts share a key."""
    unit, bottom = primitive(bottom)
    shift = top.get((), Fraction(0)) if bottom == UNIT else Fraction(0)
    scale, top = primitive({powers: c for powers, c in top.items() if powers or not shift})
    return quotient_tree(top, bottom), scale / unit, shift / unit


def sum_tree(terms: Terms) -> Node:
    spend(sum(1 + 2 * len(powers) for powers in terms))
    positive_first = sorted(ordered(terms), key=lambda term: term[1] < 0)
    return call("+", *(product_tree(c, powers) for powers, c in positive_first)) if terms else ZERO


def product_tree(scale: Fraction, powers: Monomial) -> Node:
    if scale <= 0:
        return call("-", product_tree(-scale, powers)) if scale else ZERO
    top: list[Node] = [number(scale.numerator)] if scale.numerator > 1 else []
    bottom: list[Node] = [number(scale.denominator)] if scale.denominator > 1 else []
    for base, exponent in powers:
        if isinstance(base, Call) and base.head == "exp":
            argument = () if base.args[0] == ONE else ((base.args[0], Fraction(1)),)
            top.append(base if exponent == 1 else Call("exp", (product_tree(exponent, argument),)))
        else:
            side = top if exponent > 0 else bottom
            side.append(base if abs(exponent) == 1 else Call("**", (base, number(abs(exponent)))))
    return call("/", _times(top), _times(bottom)) if bottom else _times(top)


def _times(factors: list[Node]) -> Node:
    return reduce(lambda left, right: call("*", left, right), factors or [ONE])


def quotient_tree(top: Terms, bottom: Terms) -> Node:
    scale, bottom = primitive(bottom)
    numerator, denominator = sum_tree(scaled(top, 1 / scale)), sum_tree(bottom)
    return numerator if denominator == ONE else call("/", numerator, denominator)
