"""Interval arithmetic with exact rational ends.

Arb is only ever applied to an end: on a wide ball, its square roots are nan and its exp can be negative.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, reduce

from flint import arb, fmpq, fmpz

from ...language.functions import FUNCTIONS, instantiate
from ...language.heads import POWERS
from ...language.tree import Call, Node, Number, bit_length
from ..outcomes import Undecided
from ..work import remembered, spend
from .precision import working_at

INF = math.inf
MAX_BITS = 1 << 15  # Larger and smaller magnitudes are widened to infinity and to 0.
_HUGE = Fraction(1 << MAX_BITS)

End = Fraction | float  # a float is always infinite


@dataclass(frozen=True)
class Interval:
    low: End = -INF
    high: End = INF
    low_open: bool = False
    high_open: bool = False
    nonzero: bool = False

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Interval) and self._key == other._key

    @cached_property
    def _key(self) -> tuple[object, ...]:
        """Several times quicker to hash and compare than fractions are."""
        low, high = (end if isinstance(end, float) else end.as_integer_ratio() for end in (self.low, self.high))
        return low, high, self.low_open, self.high_open, self.nonzero

    @staticmethod
    def point(value: int | Fraction) -> Interval:
        return Interval(Fraction(value), Fraction(value))

    @staticmethod
    @cache
    def with_signs(signs: frozenset[int]) -> Interval:
        low = -INF if -1 in signs else Fraction(0)
        high = INF if 1 in signs else Fraction(0)
        return Interval(low, high, nonzero=0 not in signs)

    @property
    def exact(self) -> Fraction | None:
        return self.low if isinstance(self.low, Fraction) and self.low == self.high else None

    @cached_property
    def is_empty(self) -> bool:
        if self.low == self.high:
            return self.low_open or self.high_open or (self.nonzero and self.low == 0)
        return self.low > self.high

    @cached_property
    def has_zero(self) -> bool:
        below = self.low < 0 or (self.low == 0 and not self.low_open)
        above = self.high > 0 or (self.high == 0 and not self.high_open)
        return below and above and not self.nonzero

    @cached_property
    def signs(self) -> frozenset[int]:
        possible = {-1: self.low < 0, 0: self.has_zero, 1: self.high > 0}
        return frozenset(sign for sign, is_possible in possible.items() if is_possible)

    def _ends(self) -> list[tuple[End, bool]]:
        """Each end, and whether it is left out."""
        ends = (self.low, self.low_open), (self.high, self.high_open)
        return [(end, is_open or (self.nonzero and not end)) for end, is_open in ends]

    def __and__(self, other: Interval) -> Interval:
        (my_low, my_high), (low, high) = self._ends(), other._ends()
        low = max(my_low, low)
        high = min(my_high, high, key=lambda end: (end[0], not end[1]))
        return Interval(low[0], high[0], low[1], high[1], self.nonzero or other.nonzero)

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low, self.high_open, self.low_open, self.nonzero)

    def __add__(self, other: Interval) -> Interval:
        low, high = (
            (a if isinstance(a, float) else b if isinstance(b, float) else a + b, a_open or b_open)
            for (a, a_open), (b, b_open) in zip(self._ends(), other._ends(), strict=True)
        )
        return Interval(low[0], high[0], low[1], high[1])

    def __mul__(self, other: Interval) -> Interval:
        mine, theirs = self._ends(), other._ends()
        if -1 in self.signs or -1 in other.signs:
            corners = [(_times(a, b), a_open or b_open) for a, a_open in mine for b, b_open in theirs]
            low, high = min(corners), max(corners, key=lambda end: (end[0], not end[1]))
        else:
            low, high = ((_times(a[0], b[0]), a[1] or b[1]) for a, b in zip(mine, theirs, strict=True))
        # 0 is the one extreme that can be reached away from a closed corner.
        zero = self.has_zero or other.has_zero
        return Interval(low[0], high[0], low[1] and bool(low[0]), high[1] and bool(high[0]), nonzero=not zero)

    def __abs__(self) -> Interval:
        if self.low >= 0 or self.high <= 0:
            return self if self.low >= 0 else -self
        high = max(self.high, -self.low)
        return Interval(Fraction(0), high, high_open=self.low_open and self.high_open, nonzero=self.nonzero)

    def reciprocal(self) -> Interval:
        """Of the members other than 0."""
        if self.low < 0 < self.high or self.low == self.high == 0:
            return Interval(nonzero=True)
        if self.low < 0:
            return -(-self).reciprocal()
        low = Fraction(0) if self.high == INF else 1 / self.high
        return Interval(low, 1 / self.low if self.low else INF, self.high_open, self.low_open, nonzero=True)

    def rounded(self, bits: int) -> Interval:
        """Widened, if need be, to ends of manageable length."""
        if _is_short(self.low, bits) and _is_short(self.high, bits):
            return self
        low, high = _round_down(self.low, bits), -_round_down(-self.high, bits)
        return replace(self, low=low, high=high, nonzero=not self.has_zero)

    def integers(self) -> Interval:
        """The smallest interval that holds this one's integers."""
        (low, low_open), (high, high_open) = self._ends()
        if isinstance(low, Fraction):
            low = Fraction(math.floor(low) + 1 if low_open else math.ceil(low))
        if isinstance(high, Fraction):
            high = Fraction(math.ceil(high) - 1 if high_open else math.floor(high))
        if self.nonzero:  # so that each end is a member
            low, high = low or Fraction(1), high or Fraction(-1)
        return Interval(low, high, nonzero=self.nonzero)

    def image(self, at: Callable[[End], Interval]) -> Interval:
        """Under a strictly increasing function, which `at` encloses at one point."""
        (low, low_open), (high, high_open) = self._ends()
        lowest = at(low)
        return Interval(lowest.low, (lowest if low == high else at(high)).high, low_open, high_open)


REALS = Interval()
NONNEGATIVE = Interval(Fraction(0))
POSITIVE = Interval(Fraction(0), low_open=True)


def _times(a: End, b: End) -> End:
    if not (a and b):
        return Fraction(0)
    if isinstance(a, float) or isinstance(b, float):
        return INF if (a > 0) == (b > 0) else -INF
    return a * b


def _is_short(end: End, bits: int) -> bool:
    return isinstance(end, float) or bit_length(end) <= 4 * bits


def _round_down(end: End, bits: int) -> End:
    if isinstance(end, float) or _is_short(end, bits):
        return end
    magnitude = end.numerator.bit_length() - end.denominator.bit_length()
    if magnitude > MAX_BITS:
        return _HUGE if end > 0 else -INF
    if magnitude < -MAX_BITS:
        return Fraction(0) if end > 0 else -1 / _HUGE
    scale = Fraction(2) ** (bits - magnitude)
    return math.floor(end * scale) / scale


def power(base: Interval, exponent: Fraction, bits: int) -> Interval:
    """Of the members at which the power is defined."""
    if exponent < 0:
        return power(base, -exponent, bits).reciprocal()
    if exponent.denominator > 1:
        return (base & NONNEGATIVE).image(lambda end: _root(end, exponent, bits))
    if exponent == 0:
        return Interval.point(1)
    signed = base if exponent % 2 else abs(base)
    return replace(signed.image(lambda end: _whole_power(end, int(exponent), bits)), nonzero=not base.has_zero)


def _whole_power(end: End, exponent: int, bits: int) -> Interval:
    if isinstance(end, float):
        return Interval()
    if bit_length(end) * exponent <= 4 * bits:
        return Interval.point(end**exponent)
    result = Interval.point(1)
    for digit in bin(exponent)[2:]:
        result = (result * result * Interval.point(end if digit == "1" else 1)).rounded(bits)
    return result


def _root(end: End, exponent: Fraction, bits: int) -> Interval:
    if isinstance(end, float) or end <= 0:
        return NONNEGATIVE if end > 0 else Interval.point(0)
    if exponent.denominator <= 64:
        root = Fraction(*(int(fmpz(part).root(exponent.denominator)) for part in end.as_integer_ratio()))
        if root**exponent.denominator == end:
            return _whole_power(root, exponent.numerator, bits)
    logarithm = at_point("log", end, bits) * Interval.point(exponent)
    return logarithm.image(lambda e: at_point("exp", e, bits) if isinstance(e, Fraction) else NONNEGATIVE)


def at_point(name: str, argument: Fraction, bits: int) -> Interval:
    """Arb's function of that name."""
    if name == "exp" and abs(argument) > MAX_BITS:
        return Interval(_HUGE) if argument > 0 else Interval(Fraction(0), 1 / _HUGE)
    with working_at(bits):
        return _from_ball(getattr(to_ball(argument), name)())


@cache
def pi(bits: int) -> Interval:
    with working_at(bits):
        return _from_ball(arb.pi())


def sinusoid(name: str, peak: Fraction, argument: Interval, bits: int) -> Interval:
    """Sine or cosine: monotone between the points (peak + k)*pi, where it is (-1)**k."""
    low, high = argument.low, argument.high
    turns = argument * pi(bits).reciprocal() + Interval.point(-peak)
    whole_range = Interval(Fraction(-1), Fraction(1))
    if isinstance(low, float) or isinstance(high, float) or turns.high - turns.low > 2:
        return whole_range
    values = [at_point(name, low, bits), at_point(name, high, bits)]
    values += [Interval.point(-1 if k % 2 else 1) for k in range(math.ceil(turns.low), math.floor(turns.high) + 1)]
    return Interval(min(v.low for v in values), max(v.high for v in values)) & whole_range


def to_ball(value: Fraction) -> arb:
    """At the precision that is in force."""
    return arb(fmpq(value.numerator, value.denominator))


def _from_ball(ball: arb) -> Interval:
    if not ball.is_finite():
        return Interval()
    parts = [tuple(map(int, part.man_exp())) for part in (ball.mid(), ball.rad())]
    if any(abs(exponent) > 4 * MAX_BITS for _, exponent in parts):
        return Interval()
    middle, radius = (mantissa * Fraction(2) ** exponent for mantissa, exponent in parts)
    return Interval(middle - radius, middle + radius)


MAX_FACTORIAL = 1_000


def enclose_operation(head: str, args: Sequence[Interval], bits: int) -> Interval:
    spend(0.2 * len(args))
    return _operation(head, tuple(args), bits)


@remembered
def _operation(head: str, args: tuple[Interval, ...], bits: int) -> Interval:
    spend(2 * len(args) if head in "+-*/" else 10 + (bits / 200) ** 2)
    match head, args:
        case "pi", []:
            return pi(bits)
        case "oo", []:
            return Interval()
        case "+", _:
            return reduce(lambda total, term: (total + term).rounded(bits), args)
        case "-", [only]:
            return -only
        case "*", _:
            return reduce(operator.mul, args).rounded(bits)
        case "/", [top, bottom]:
            return (top * bottom.reciprocal()).rounded(bits)
        case _, [base, exponent] if head in POWERS:
            return _power(base, exponent, bits).rounded(bits)
    return _primitive(head, args[0], bits).rounded(bits)


def _power(base: Interval, exponent: Interval, bits: int) -> Interval:
    if exponent.exact is not None and abs(exponent.exact.numerator) < 2**64:
        return power(base, exponent.exact, bits)
    if base.signs <= {1}:
        return _primitive("exp", exponent * _primitive("log", base, bits), bits) & POSITIVE
    # At a base of 0 the power is 0 or 1, and at a negative one it is that of the magnitude, up to sign.
    high = Fraction(exponent.has_zero) if base.exact == 0 else _power(abs(base) & POSITIVE, exponent, bits).high
    high = max(high, Fraction(exponent.has_zero))
    return Interval(Fraction(0) if base.low >= 0 else -high, high, nonzero=not base.has_zero)


def _primitive(name: str, argument: Interval, bits: int) -> Interval:
    function = FUNCTIONS.get(name)
    if function is None or function.definition:
        raise Undecided(f"{name} has no enclosure until it is resolved")
    if function.shape == "magnitude":
        return abs(argument)
    if function.shape == "special":
        from .special import ENCLOSURES  # only now, so that other claims do not trust it

        return ENCLOSURES[name](argument, bits)
    if function.shape == "whole":
        count = argument.exact
        known = count is not None and count.denominator == 1 and 0 <= count <= 3 * MAX_FACTORIAL  # below _HUGE
        return Interval.point(math.factorial(int(argument.low))) if known else Interval(Fraction(1))
    if function.peak:
        return sinusoid(name, Fraction(function.peak), argument, bits)
    lowest, highest = (_constant(instantiate(str(end)), bits) for end in function.ends)
    # An increasing function never reaches its limits.
    values = Interval(lowest.low, highest.high, low_open=True, high_open=True)

    def at(end: End) -> Interval:
        return at_point(name, end, bits) if isinstance(end, Fraction) else values

    return argument.image(at) & values


def _constant(node: Node, bits: int) -> Interval:
    if isinstance(node, Call):
        return enclose_operation(node.head, [_constant(a, bits) for a in node.args], bits)
    return Interval.point(node.value) if isinstance(node, Number) else Interval()


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))
