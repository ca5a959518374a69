"""Closed forms that a decimal may stand for. They are guesses, to be handed to the checker."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from ..language.binding import substitute
from ..language.parser import parse
from ..language.printing import to_text
from ..language.tree import Node, number

_UNITS = {"pi": math.pi, "E": math.e, "log(2)": math.log(2), "log(3)": math.log(3), "pi**2": math.pi**2}
_UNITS |= {"E**2": math.e**2, "sqrt(E)": math.sqrt(math.e), "sqrt(pi)": math.sqrt(math.pi), "(E - 1)": math.e - 1}
_UNITS |= {f"sqrt({n})": math.sqrt(n) for n in (2, 3, 5, 6, 7, 10)}
_SHIFTS = (1, -1, 2, -2, Fraction(1, 2), Fraction(-1, 2), 3)

# A form in the rational q, and the way from the form's value back to q.
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt(q)": lambda x: x * abs(x),
    "log(q)": math.exp,
    "exp(q)": math.log,
    "1/log(q)": lambda x: math.exp(1 / x),
    "q**(1/3)": lambda x: x**3,
    "sqrt(q*log(2))": lambda x: x * abs(x) / math.log(2),
    "sqrt(q/E)": lambda x: x * abs(x) * math.e,
    "sqrt(q*pi)": lambda x: x * abs(x) / math.pi,
    "sqrt(q/pi)": lambda x: x * abs(x) * math.pi,
    "exp(q/E)": lambda x: math.log(x) * math.e,
    "atan(q)": math.tan,
    "sin(q)": math.asin,
    "tanh(q)": math.atanh,
}


def closed_forms(value: float, error: float, most: int = 2) -> list[Node]:
    """As written, the likeliest first. A form counts only if a decimal this accurate would seldom fit it by chance."""
    found: dict[str, tuple[float, Node]] = {}
    for oddity, form, sign, inverse in _forms(value):
        with suppress(ValueError, ArithmeticError):
            low, high = sorted(Fraction(inverse(sign * value + side * error)) for side in (-1, 1))
            q = simplest_between(low, high)
            chance = (
                oddity * max(float(high - low), math.ulp(high)) * q.denominator * (abs(q.numerator) + q.denominator)
            )
            if chance < 0.02 and (q > 0 or form in ("q", "exp(q)")):
                tree = _written(form, q, sign)
                found.setdefault(to_text(tree), (oddity * (abs(q.numerator) + q.denominator), tree))
    ranked = [tree for _, tree in sorted(found.values(), key=lambda entry: entry[0])]
    return ranked[:1] if ranked and ranked[0] == number(0) else ranked[:most]


def _forms(value: float) -> Iterator[tuple[int, str, int, Callable[[float], float]]]:
    yield 1, "q", 1, lambda x: x
    sign = 1 if value >= 0 else -1
    for unit, size in _UNITS.items():
        yield 8, f"q*{unit}", sign, size.__rtruediv__
        yield 9, f"q/{unit}", sign, size.__mul__
        for shift, (operator, scale) in ((s, pair) for s in _SHIFTS for pair in (("*", 1 / size), ("/", size))):
            for side, mark in ((1, "+"), (-1, "-")):
                yield 150, f"{shift} {mark} q{operator}{unit}", 1, _affine(side * scale, float(shift))
    for form, inverse in _FUNCTIONS.items():
        yield 20, form, sign, inverse


def _affine(scale: float, shift: float) -> Callable[[float], float]:
    return lambda x: (x - shift) * scale


def _written(form: str, q: Fraction, sign: int) -> Node:
    top, bottom = q.as_integer_ratio()
    head, times, unit = form.rpartition("q*")
    if times and "(" not in head:
        form = head + ("" if top == 1 else f"{top}*") + unit + ("" if bottom == 1 else f"/{bottom}")
    head, over, unit = form.rpartition("q/")
    if over and "(" not in head:
        form = f"{head}{top}/" + (unit if bottom == 1 else f"({bottom}*{unit})")
    return substitute(parse(form if sign > 0 else f"-({form})"), {"q": number(q)})


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the smallest denominator in [low, high]."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    (a, b), (c, d) = low.as_integer_ratio(), high.as_integer_ratio()  # many times quicker than Fractions
    top, bottom, earlier_top, earlier_bottom = 1, 0, 0, 1
    while (ceiling := -(-a // b)) * d > c:
        whole = ceiling - 1
        a, b, c, d = d, c - whole * d, b, a - whole * b
        top, bottom, earlier_top, earlier_bottom = (
            whole * top + earlier_top,
            whole * bottom + earlier_bottom,
            top,
            bottom,
        )
    return Fraction(ceiling * top + earlier_top, ceiling * bottom + earlier_bottom)
