"""floor, asin, asinh, erf and loggamma in the normal form: their exact values, their symmetry, and their shifts."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import TYPE_CHECKING

from ...language.functions import instantiate
from ...language.tree import ONE, ZERO, Call, call, number
from .ring import Quotient
from .terms import primitive

if TYPE_CHECKING:
    from .normal_form import Form, Signs

MAX_SHIFT = 200
MAX_SYMBOLIC_SHIFT = 8
_ODD = ("asin", "asinh", "erf")
_ANGLES = {Fraction(1, 4): "pi/6", Fraction(1, 2): "pi/4", Fraction(3, 4): "pi/3", Fraction(1): "pi/2"}  # by sin**2
_LOGGAMMA = {Fraction(1): "0", Fraction(1, 2): "log(pi)/2"}


def special_value(form: Form, head: str, x: Quotient, signs: Signs) -> Quotient:
    if head in _ODD:
        return _odd(form, head, x, signs)
    if head == "floor" and x.rational is not None:
        return form.of(number(math.floor(x.rational)))
    if head in ("loggamma", "digamma"):
        return _shifted(form, head, x, signs)
    return form.atom(Call(head, (form.tree(x),)))


def _odd(form: Form, head: str, x: Quotient, signs: Signs) -> Quotient:
    if x.top.is_zero():
        return x
    if primitive(form.terms(x.top))[0] * primitive(form.terms(x.bottom))[0] < 0:
        return -_odd(form, head, -x, signs)
    tree = form.tree(x)
    if head == "asin" and (square := (x * x).rational) in _ANGLES and signs(tree) <= {1}:
        return form.of(instantiate(_ANGLES[square]))
    return form.atom(Call(head, (tree,)))


def _shifted(form: Form, head: str, x: Quotient, signs: Signs) -> Quotient:
    """For u > 0, loggamma(u + 1) = loggamma(u) + log(u), and digamma(u + 1) = digamma(u) + 1/u."""
    total = form.of(ZERO)
    constant = form.terms(x.top).get((), 0) if x.bottom.is_one() else 0
    is_near = constant <= (MAX_SYMBOLIC_SHIFT if x.rational is None else MAX_SHIFT)
    for _ in range(math.floor(constant) if is_near else 0):
        lower = form.tree(x + -form.of(ONE))
        if not signs(lower) <= {1}:
            break
        total += form.of(call("log", lower) if head == "loggamma" else Call("/", (ONE, lower)))
        x += -form.of(ONE)
    if head == "loggamma" and x.rational in _LOGGAMMA:
        return total + form.of(instantiate(_LOGGAMMA[x.rational]))
    return total + form.atom(Call(head, (form.tree(x),)))
