"""Numerical bounds on a constant integral: Arb encloses its middle, and a plain function bounds an improper end."""

import math
from fractions import Fraction

from ....checker.interface.abstract import enclosure
from ....checker.interface.proofs import constant
from ....language.binding import substitute
from ....language.functions import instantiate
from ....language.tree import ONE, ZERO, Node, call, difference, number, variables
from ...reals.drafts import Stuck, attempt
from ..facts import Fact
from ..place import Place, found
from .pieces import compared, split
from .premises import by_law, once
from .terms import ENDLESS, Integral
from .values import symbolic

DIGITS = 13
# Where the middle starts: from a finite end; from 0, if the integrand has died out by then; and otherwise.
NEAR, SOON, FAR = Fraction(1, 2**50), 64, 2**30
# Of the distance x: at a finite end, and at an infinite one.
BOUNDS = (("x**(-1/2)", "x**(-7/8)"), ("exp(-x/2)", "x**(-2)", "x**(-5/4)"))
MAX_SCALE = 2**20


def enclosed(place: Place, integral: Integral) -> list[Fact]:
    return once(place, ("enclosed", integral.tree), lambda: _enclosed(place, integral)) or []


def _enclosed(place: Place, integral: Integral) -> list[Fact] | None:
    if variables(integral.tree):
        outside, inside = symbolic(place, integral).factors()
        if variables(integral.having(inside).tree):
            return None
        excess = integral.having(difference(integral.body, call("*", outside, inside)))
        return [*found(by_law(place, "integral of zeros", e=excess.e)), *enclosed(place, integral.having(inside))]
    middle = integral.over(*(_inner_end(place, integral, side) for side in (0, 1)))
    if middle.ends == integral.ends:
        return _middle(place, integral)
    facts = [*_middle(place, middle), *split(place, integral, middle.ends)[0]]
    for side, ends in enumerate(((integral.low, middle.low), (middle.high, integral.high))):
        if ends[0] != ends[1]:
            facts += _tail(place.having(facts), integral.over(*ends), side)
    return facts


def _middle(place: Place, integral: Integral) -> list[Fact]:
    least, most = enclosure(integral.body, integral.z.name, *integral.ends)
    unit = Fraction(10) ** (math.ceil(math.log10(max(abs(least), abs(most), NEAR))) - DIGITS)
    u, v = number((least // unit - 1) * unit), number((most // unit + 2) * unit)
    return list(found(by_law(place, "enclosure", e=integral.e, u=u, v=v)))


def _inner_end(place: Place, integral: Integral, side: int) -> Node:
    end, inward = integral.ends[side], 1 - 2 * side
    if end in ENDLESS:
        soon = number(-inward * SOON)
        return soon if symbolic(place, integral).size_at(integral.body, soon) < NEAR else number(-inward * FAR)
    with attempt():
        constant(substitute(integral.body, {integral.z.name: end}))
        return end
    return call("+", end, number(inward * NEAR))


def _tail(place: Place, tail: Integral, side: int) -> list[Fact]:
    """The bound's scale is so large that it holds far from the end too, since it is then more easily proved."""
    end, proposer = tail.ends[side], symbolic(place, tail)
    is_endless = end in ENDLESS
    origin, sign = (ZERO, 2 * side - 1) if is_endless else (end, 1 - 2 * side)
    points = [call("+", origin, number(sign * Fraction(2) ** (k if is_endless else -k))) for k in range(2, 60, 3)]
    distance = call("*", number(sign), difference(tail.z, origin))
    for bound in BOUNDS[is_endless]:
        shape = tail.having(instantiate(bound, [distance]))
        ratios = [proposer.size_at(call("/", tail.body, shape.body), x) for x in points]
        if max(ratios[10:]) <= 2 * max(ratios[:10]) < MAX_SCALE:
            lower = call("*", number(-4 * math.ceil(max(*ratios, 1))), shape.body)
            sides = [_above(place, tail.having(call("*", own, tail.body)), lower) for own in (ONE, number(-1))]
            if all(sides):
                return [*sides[0], *sides[1]]
    raise Stuck


def _above(place: Place, tail: Integral, lower: Node) -> list[Fact]:
    return compared(place, tail, ZERO) or compared(place, tail, lower)
