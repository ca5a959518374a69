"""Taylor's theorem on a box, with coefficients from Arb's power series.

With h = x - centre, f(x) is the sum of a_k(centre)*h**k over the degrees below n, plus that of a_k(y)*h**k over
degree n, for some y in the box. A series in one variable t holds all the a_k: each h_i is a power of t, chosen so
that no two monomials of degree up to n meet, and all those of higher degree come later.
"""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, reduce
from itertools import product
from typing import Any

from flint import arb, arb_series

from ...language.heads import POWERS
from ...language.tree import Call, Node, rational_value, variables
from ..work import spend
from .intervals import Interval, to_ball
from .precision import working_at

BITS = 128
ORDERS = {1: 8, 2: 4, 3: 3, 4: 2}  # by the number of variables

Ball = Any  # flint.arb
Series = Any  # flint.arb_series
Box = Mapping[str, Interval]


class _NotSmooth(Exception):
    """The tree may be undefined, or have a kink, somewhere on the box."""


def least_value(tree: Node, box: Box, enclose: Callable[[Node], Interval]) -> Ball | None:
    """A ball that holds a lower bound of a resolved tree. `enclose` bounds the parts that the box does not move."""
    places, monomials = _layout(len(box))
    order, length = ORDERS[len(box)], monomials[-1][0] + 1
    try:
        with working_at(BITS, length):
            ends = [_ends(interval) for interval in box.values()]
            whole = _Expansion(dict(zip(box, places, strict=True)), [a.union(b) for a, b in ends], length, enclose)
            centre = _Expansion(dict(zip(box, places, strict=True)), [(a + b) / 2 for a, b in ends], length, enclose)
            anywhere, at_centre = whole.of(tree), centre.of(tree)
            total = at_centre[0]
            for place, degrees in monomials[1:]:
                coefficient = (anywhere if sum(degrees) == order else at_centre)[place]
                reach = math.prod(((b - a) / 2) ** k for (a, b), k in zip(ends, degrees, strict=True) if k)
                total += reach * (-abs(coefficient) if any(k % 2 for k in degrees) else coefficient.min(0))
            return total if total.is_finite() else None
    except _NotSmooth:
        return None


@cache
def _layout(count: int) -> tuple[list[int], list[tuple[int, tuple[int, ...]]]]:
    """The power of t for each variable, and for each monomial."""
    order = ORDERS[count]
    offsets = [0, *((order + 1) ** index for index in range(count - 1))]
    places = [order * offsets[-1] + 1 + offset for offset in offsets]
    degrees = (each for each in product(range(order + 1), repeat=count) if sum(each) <= order)
    return places, sorted((sum(map(operator.mul, places, each)), each) for each in degrees)


def _ends(interval: Interval) -> tuple[Ball, Ball]:
    if not (isinstance(interval.low, Fraction) and isinstance(interval.high, Fraction)):
        raise _NotSmooth
    return to_ball(interval.low), to_ball(interval.high)


class _Expansion:
    def __init__(
        self, places: Mapping[str, int], values: list[Ball], length: int, enclose: Callable[[Node], Interval]
    ) -> None:
        self._starts = {name: [value, *[0] * (places[name] - 1), 1] for name, value in zip(places, values, strict=True)}
        self._length, self._enclose = length, enclose
        self._done: dict[Node, Series] = {}

    def of(self, tree: Node) -> Series:
        if (series := self._done.get(tree)) is None:
            spend(0.5 + self._length / 30)
            series = self._done[tree] = self._compute(tree)
            if series.prec < self._length:  # the missing coefficients would read as 0
                raise _NotSmooth
        return series

    def _compute(self, tree: Node) -> Series:
        if variables(tree).isdisjoint(self._starts):
            return arb_series([arb.union(*_ends(self._enclose(tree)))], prec=self._length)
        if not isinstance(tree, Call):
            return arb_series(self._starts[min(variables(tree))], prec=self._length)
        match tree.head, [self.of(argument) for argument in tree.args]:
            case "+", terms:
                return reduce(operator.add, terms)
            case "-", [only]:
                return -only
            case "*", [left, right]:
                return left * right
            case "/", [top, bottom] if bottom[0] > 0 or bottom[0] < 0:
                return top / bottom
            case "abs", [only] if only[0] > 0 or only[0] < 0:
                return only if only[0] > 0 else -only
            case "log", [only] if only[0] > 0:
                return only.log()
            case "exp" | "sin" | "cos" | "atan" | "erf" as name, [only]:
                return getattr(only, name)()
            case "asin", [only] if abs(only[0]) < 1:
                return only.asin()
            case "asinh", [only] if (square := only * only + 1)[0] > 0 and (inner := only + square.sqrt())[0] > 0:
                return inner.log()
            case "loggamma", [only] if only[0] > 0:
                return only.lgamma()
            case head, [base, exponent] if head in POWERS:
                count = rational_value(tree.args[1])
                if count is not None and count.denominator == 1 and 0 < count < 2**16:
                    return base ** int(count)
                if base[0] > 0:
                    return (exponent * base.log()).exp()
        raise _NotSmooth
