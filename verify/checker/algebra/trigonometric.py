"""Sines and cosines in the normal form.

Always: sin(a)**2 = 1 - cos(a)**2, an angle loses its multiple of pi/2 and its minus sign, and pi/6, pi/4 and pi/3
have their values. In the thorough form, the addition formulas take every angle apart.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from ...language.functions import instantiate
from ...language.tree import HALF, ONE, PI, ZERO, Call, Node, call, difference, number
from ..outcomes import Undecided
from .ring import Quotient
from .terms import primitive

if TYPE_CHECKING:
    from .normal_form import Form

MAX_MULTIPLE = 64
_SINES = {Fraction(1, 6): "1/2", Fraction(1, 4): "2**(1/2)/2", Fraction(1, 3): "3**(1/2)/2"}  # of multiples of pi
_PI = ((PI, Fraction(1)),)

Pair = tuple[Quotient, Quotient]  # the sine and the cosine of an angle


def sine_and_cosine(form: Form, angle: Quotient) -> Pair:
    if not form.thorough:
        return _whole(form, angle)
    total = form.of(ZERO), form.of(ONE)
    for unit, multiple in angle.units():
        if form.tree(unit) == PI:
            total = _added(total, _whole(form, unit * form.of(number(multiple))))
            continue
        order = form.order(call("cos", form.tree(unit)), multiple)
        if abs(multiple * order) > MAX_MULTIPLE:
            raise Undecided("an angle is too large a multiple of another")
        step = _whole(form, unit * form.of(number(Fraction(1 if multiple > 0 else -1, order))))
        for _ in range(int(abs(multiple * order))):
            total = _added(total, step)
    return total


def _added(first: Pair, second: Pair) -> Pair:
    return first[0] * second[1] + first[1] * second[0], first[1] * second[1] + -(first[0] * second[0])


def _whole(form: Form, angle: Quotient) -> Pair:
    quarter_turns = math.floor(2 * form.terms(angle.top).get(_PI, 0)) if angle.bottom.is_one() else 0
    angle += form.of(PI) * form.of(number(Fraction(-quarter_turns, 2)))
    terms = form.terms(angle.top)
    if not terms:
        sine, cosine = form.of(ZERO), form.of(ONE)
    elif angle.bottom.is_one() and terms.keys() == {_PI} and terms[_PI] in _SINES:
        sine, cosine = (form.of(instantiate(_SINES[share])) for share in (terms[_PI], Fraction(1, 2) - terms[_PI]))
    else:
        is_negative = primitive(terms)[0] < 0
        tree = form.tree(-angle if is_negative else angle)
        form.left_whole.add(tree)
        cosine = form.atom(call("cos", tree))
        sine = form.atom(call("sin", tree), relation=(2, 1 - cosine.top**2))
        sine = -sine if is_negative else sine
    for _ in range(quarter_turns % 4):
        sine, cosine = cosine, -sine
    return sine, cosine


def inverted_tangent(slope: Node, signs: Callable[[Node], frozenset[int]]) -> Node | None:
    """The angle, if this is the tangent of one between -pi/2 and pi/2."""
    match slope:
        case Call("/", (Call("sin", (angle,)), Call("cos", (same,)))) if angle == same:
            quarter_turn = call("*", HALF, PI)
            if -1 not in signs(difference(quarter_turn, angle)) | signs(call("+", quarter_turn, angle)):
                return angle  # the cosine is not 0, so the angle is at neither end
    return None
