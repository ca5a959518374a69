"""Enclosures of the primitives that are not increasing on all the reals. Each is of the members in its domain."""

import math
from collections.abc import Callable
from fractions import Fraction

from .intervals import POSITIVE, End, Interval, at_point, pi

_UNIT = Interval(Fraction(-1), Fraction(1))
# loggamma is convex. Its least value, a little above this, is taken between these two points.
_LEAST_LOGGAMMA = Fraction("-0.12148629053585")
_FALLS_UNTIL, _RISES_FROM = Fraction("1.46163214496836"), Fraction("1.46163214496837")


def _floor(argument: Interval, _bits: int) -> Interval:
    return (argument + Interval(Fraction(-1), Fraction(0), low_open=True)).integers()


def _at(name: str, bits: int) -> Callable[[End], Interval]:
    return lambda end: at_point(name, end, bits) if isinstance(end, Fraction) else Interval()


def _asin(argument: Interval, bits: int) -> Interval:
    most = pi(bits).high / 2
    return (argument & _UNIT).image(_at("asin", bits)) & Interval(-most, most)


def _digamma(argument: Interval, bits: int) -> Interval:
    inside = argument & POSITIVE
    return Interval() if inside.is_empty else inside.image(_at("digamma", bits))


def _loggamma(argument: Interval, bits: int) -> Interval:
    inside = argument & POSITIVE
    if inside.is_empty:
        return Interval()
    left, right = map(_at("lgamma", bits), (inside.low, inside.high))
    low = right.low if inside.high <= _FALLS_UNTIL else left.low if inside.low >= _RISES_FROM else -math.inf
    return Interval(max(low, _LEAST_LOGGAMMA), max(left.high, right.high))


ENCLOSURES = {"floor": _floor, "asin": _asin, "digamma": _digamma, "loggamma": _loggamma}
