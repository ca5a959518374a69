"""Tangents, chords, cones and parabolas: what a function's class puts below it and above it, across an interval."""

from collections.abc import Iterator

from ....checker.interface.abstract import polynomials
from ....language.binding import replaced
from ....language.heads import APPLY, CLASSES
from ....language.tree import ONE, Call, Node, call, difference, number
from ..algebra import Polynomial, closed_terms, linear_part, tree_of
from ..place import Place
from .premises import is_plain
from .terms import Integral, in_order

MAX_POINTS = 3


def enveloped_bodies(place: Place, integral: Integral, rest: Polynomial) -> Iterator[Node]:
    """Lower bounds on the integrand, which touch its function where the rest of the claim reads that."""
    algebra, terms = place.algebra, list(closed_terms([tree_of(rest)]))
    for predicate in (fact.formula for fact in place.facts(*CLASSES)):
        value = Call(APPLY, (f := predicate.args[0], integral.z))
        slope = (linear_part(algebra.polynomial(integral.body), value) or ({}, {}))[0]
        points = list(dict.fromkeys(term.args[1] for term in terms if term.head == APPLY and term.args[0] == f))
        if weight := polynomials.constant_value(slope):
            for bound in _envelopes(place, integral, predicate, points[:MAX_POINTS], 1 if weight > 0 else -1):
                yield replaced(integral.body, value, bound)


def _envelopes(place: Place, integral: Integral, predicate: Call, points: list[Node], side: int) -> Iterator[Node]:
    """Below the function for the side 1, and above it for -1."""
    f, constant, z = predicate.args[0], predicate.args[-1], integral.z
    if predicate.head == "is_lipschitz":
        for point in points:
            reach = call("*", number(side), constant, call("abs", difference(z, point)))
            yield difference(Call(APPLY, (f, point)), reach)
    if predicate.head not in ("is_convex", "is_smooth"):
        return
    is_convex = predicate.head == "is_convex"
    bend = call("/", constant, number(2 if is_convex else -2 * side))
    has_chord = set(integral.ends) <= set(points) and not (is_convex and side > 0)
    if has_chord and is_plain(place, in_order(*integral.ends, "<")):
        low, high = integral.ends
        share = call("/", difference(high, z), difference(high, low))
        ends = call("*", share, Call(APPLY, (f, low))), call("*", difference(ONE, share), Call(APPLY, (f, high)))
        sag = call("*", constant, difference(z, low), difference(high, z))
        yield difference(call("+", *ends), call("/", sag, number(2 if is_convex else 2 * side)))
    for point in points if side > 0 or not is_convex else ():
        step = difference(z, point)
        yield call("+", Call(APPLY, (f, point)), call("*", Call("grad", (f, point)), step), call("*", bend, step, step))
