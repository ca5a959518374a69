"""An interval that holds an operation's value, given intervals that hold its arguments.

The operation is assumed to be defined, so members of an argument at which it is not are left out.
"""

import math
import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from ...language.functions import FUNCTIONS, instantiate
from ...language.tree import POWERS, Call, Node, Number
from ..work import remembered, spend
from .intervals import POSITIVE, End, Interval, at_point, pi, power, wave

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
    function = FUNCTIONS[name]
    if function.shape == "magnitude":
        return abs(argument)
    if function.shape == "whole":
        count = argument.exact
        known = count is not None and count.denominator == 1 and 0 <= count <= MAX_FACTORIAL
        return Interval.point(math.factorial(int(argument.low))) if known else Interval(Fraction(1))
    if function.peak:
        return wave(name, Fraction(function.peak), argument, bits)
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
