"""A normal form: a quotient of polynomials in atoms, in which equal expressions tend to cancel.

The tree must be resolved (see definedness.py) and defined on the region. Every rewrite then keeps its value:

    exp(a + c*b)  = exp(a) * exp(b)**c          exp(log|a|)   = |a|
    log(a*b**n)   = log|a| + n*log|b|           log(exp(a))   = a
    |a*b**n|**c   = |a|**c * |b|**(n*c)         (|a|**(1/k))**k = |a|
    a**b          = exp(b*log(a)), if a > 0     |a|           = a or -a, if the sign of a is known
    a**n          = (-1)**n * |a|**n, if a < 0  0**b          = 0, if b > 0

Sines and cosines are in trigonometric.py. The thorough form also takes apart their angles, and the quotients in
exponents.
That finds more zeros, but hides signs, so the checker uses it for nothing else.
"""

import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce

from flint import fmpz

from ...language.functions import UNRESERVED
from ...language.heads import POWERS
from ...language.tree import PI, Call, Node, Number, Symbol, call, number
from ..arithmetic.intervals import MAX_FACTORIAL, to_fraction
from ..work import remembered, spend
from .ring import Poly, Quotient, Ring, constant_poly, factor
from .terms import UNIT, Affine, Factored, Terms, affine, monomial, primitive, quotient_tree, scaled, sum_tree
from .trigonometric import inverted_tangent, sine_and_cosine

MAX_ORDER = 64  # A power or root of higher order is an atom of its own.

Signs = Callable[[Node], frozenset[int]]


def expanded(tree: Node, signs: Signs, thorough: bool = False) -> tuple[Terms, Terms]:
    """The numerator and the denominator. The numerator has no terms if the tree is zero."""
    return normalised(tree, signs, thorough).expanded


def factored(tree: Node, signs: Signs) -> Factored:
    return normalised(tree, signs).factored


def is_zero(tree: Node, signs: Signs) -> bool:
    usual = normalised(tree, signs)
    return not usual.expanded[0] or (len(usual.form.left_whole) > 1 and not expanded(tree, signs, thorough=True)[0])


@dataclass
class Normalised:
    form: "Form"
    value: Quotient
    answers: dict[Node, frozenset[int]]  # all that the form owes to the region

    @cached_property
    def expanded(self) -> tuple[Terms, Terms]:
        return self.form.terms(self.value.top), self.form.terms(self.value.bottom)

    @cached_property
    def affine(self) -> Affine:
        return affine(*self.expanded)

    @cached_property
    def linear(self) -> list[tuple[Node, Fraction, Node]]:
        """Each way to write it as variable*number + rest."""
        top, bottom = self.expanded
        resolved = (p for p in top if bottom == UNIT and len(p) == 1 and isinstance(p[0][0], Symbol) and p[0][1] == 1)
        return [(p[0][0], top[p], sum_tree({other: c for other, c in top.items() if other != p})) for p in resolved]

    @cached_property
    def parts(self) -> tuple[Node, Node]:
        return sum_tree(self.expanded[0]), sum_tree(self.expanded[1])

    @cached_property
    def factored(self) -> Factored:
        scale, factors = self.form.factors(self.value)
        return Factored(scale, tuple((self.form.terms(poly), count) for poly, count in factors))


@remembered
def _earlier_forms(tree: Node, thorough: bool) -> deque[Normalised]:
    return deque(maxlen=8)


def normalised(tree: Node, signs: Signs, thorough: bool = False) -> Normalised:
    spend(0.3)
    for earlier in tuple(_earlier_forms(tree, thorough)):
        if all(signs(question) == answer for question, answer in earlier.answers.items()):
            return earlier
    orders: dict[Node, int] = {}
    answers: dict[Node, frozenset[int]] = {}
    while True:
        form = Form(lambda question: answers.setdefault(question, signs(question)), orders, thorough)
        with suppress(_FinerRoot):
            result = Normalised(form, form.of(tree), answers)
            _earlier_forms(tree, thorough).appendleft(result)
            return result


class _FinerRoot(Exception):
    """exp(x/2) turned up after exp(x) was made a generator: start again, with the finer one."""


@dataclass(frozen=True)
class _Atom:
    """A generator, whose value is base**(1/order)."""

    base: Node
    order: int
    value: Quotient
    exponent: Quotient | None = None  # if the base is exp(exponent)
    radicand: Poly | None = None  # if the base is |radicand|
    logarithm_of: Poly | None = None  # if the base is log|logarithm_of|


class Form:
    def __init__(self, signs: Signs, orders: dict[Node, int], thorough: bool) -> None:
        self.thorough = thorough
        self.left_whole: set[Node] = set()  # atoms that the thorough form may relate to each other
        self._signs = signs
        self._orders = orders
        self._ring = Ring()
        self._by_index: dict[int, _Atom] = {}
        self._by_base: dict[tuple[Node, int], _Atom] = {}
        self._done: dict[Node, Quotient] = {}

    def of(self, node: Node) -> Quotient:
        if node not in self._done:
            self._done[node] = self._convert(node)
        return self._done[node]

    def terms(self, poly: Poly) -> Terms:
        spend(1 + 2 * len(poly))
        terms: Terms = {}
        for degrees, coefficient in poly.terms():
            atoms = ((atom, int(degrees[index])) for index, atom in self._by_index.items() if degrees[index])
            key = monomial((atom.base, _share(degree, atom.order)) for atom, degree in atoms)
            terms[key] = terms[key] + to_fraction(coefficient) if key in terms else to_fraction(coefficient)
        return {key: coefficient for key, coefficient in terms.items() if coefficient}

    def factors(self, value: Quotient) -> tuple[Fraction, list[tuple[Poly, int]]]:
        total, found = Fraction(1), []
        for poly, direction in ((value.top, 1), (value.bottom, -1)):
            scale, parts = factor(poly)
            for part, count in parts:
                unit, _ = primitive(self.terms(part))
                scale *= unit**count
                found.append((part * constant_poly(1 / unit), count * direction))
            total *= scale**direction
        return total, found

    def _convert(self, node: Node) -> Quotient:
        if isinstance(node, Number):
            return self._ring.number(node.value)
        if not isinstance(node, Call) or node == PI:
            return self.atom(node)
        args = [self.of(argument) for argument in node.args]
        match node.head, args:
            case "+", _:
                return reduce(Quotient.__add__, args)
            case "-", [only]:
                return -only
            case "*", [left, right]:
                return left * right
            case "/", [top, bottom]:
                return top * bottom**-1
            case head, [base, exponent] if head in POWERS:
                return self._power(node, base, exponent)
            case "exp", [only]:
                return self._exp(only)
            case "log", [only]:
                return self._log(only)
            case "abs", [only]:
                return self._magnitude(only, Fraction(1))
            case "sin" | "cos", [only]:
                return sine_and_cosine(self, only)[node.head == "cos"]
            case "atan", _ if (angle := inverted_tangent(node.args[0], self._signs)) is not None:
                return self.of(angle)
            case "atan", [only] if (slope := only.rational) in (-1, 0, 1):
                return self.atom(PI) * self._ring.number(slope / 4)
            case "factorial", [only] if (count := only.rational) is not None and 0 <= count <= MAX_FACTORIAL:
                return self._ring.number(math.factorial(int(count)))
            case head, [only] if head in UNRESERVED:
                from .special import special_value  # only now, so that other claims do not trust it

                return special_value(self, head, only, self._signs)
        return self.atom(Call(node.head, tuple(map(self.tree, args))))

    def tree(self, value: Quotient) -> Node:
        return quotient_tree(self.terms(value.top), self.terms(value.bottom))

    def atom(self, base: Node, order: int = 1, relation: tuple[int, Poly] | None = None, **meaning: Poly) -> Quotient:
        if (base, order) not in self._by_base:
            index, value = self._ring.generator(relation)
            self._by_index[index] = self._by_base[base, order] = _Atom(base, order, value, **meaning)
        return self._by_base[base, order].value

    def _as_atom(self, poly: Poly) -> _Atom | None:
        single = len(poly) == 1 and poly.total_degree() == 1 and poly.leading_coefficient() == 1
        return self._by_index[poly.degrees().index(1)] if single else None

    def order(self, base: Node, exponent: Fraction) -> int:
        order = self._orders.setdefault(base, exponent.denominator)
        if order % exponent.denominator:
            self._orders[base] = math.lcm(order, exponent.denominator)
            raise _FinerRoot
        return order

    def _power(self, node: Call, base: Quotient, exponent: Quotient) -> Quotient:
        constant = exponent.rational
        if constant is not None and constant.denominator == 1:
            return base ** int(constant)
        if constant is not None and _is_small(constant):
            return self._magnitude(base, constant)  # it is defined, so the base is not negative
        if self._signs(node.args[0]) <= {1}:
            return self._exp(exponent * self._log(base))
        if base.top.is_zero() and self._signs(node.args[1]) <= {1}:
            return base
        if self._signs(node.args[0]) <= {-1}:  # it is defined, so the exponent is an integer
            return self._parity(exponent) * self._exp(exponent * self._log(base))
        return self.atom(Call("**", (self.tree(base), self.tree(exponent))))

    def _parity(self, whole: Quotient) -> Quotient:
        shift = math.floor(self.terms(whole.top).get((), 0)) if whole.bottom.is_one() else 0
        power = Call("**", (number(-1), self.tree(whole + self._ring.number(-shift))))
        return self.atom(power, relation=(2, constant_poly(1))) * self._ring.number(-1 if shift % 2 else 1)

    def _exp(self, argument: Quotient) -> Quotient:
        result = self._ring.number(1)
        for part in argument.whole_and_rest() if self.thorough else (argument,):
            for unit, multiple in part.units():
                result *= self._exp_multiple(unit, multiple)
        return result

    def _exp_multiple(self, unit: Quotient, multiple: Fraction) -> Quotient:
        if not _is_small(multiple):
            unit, multiple = unit * self._ring.number(abs(multiple)), multiple / abs(multiple)
        atom = self._as_atom(unit.top) if unit.bottom.is_one() else None
        if atom and atom.logarithm_of is not None:
            return self._magnitude(self._ring.of(atom.logarithm_of), multiple)
        base = Call("exp", (self.tree(unit),))
        order = self.order(base, multiple)
        if not unit.bottom.is_one():
            self.left_whole.add(base)
        return self.atom(base, order, exponent=unit) ** int(multiple * order)

    def _pieces(self, value: Quotient) -> list[tuple[Poly, int]]:
        """|value| as a product of powers of |piece|."""
        scale, factors = self.factors(value)
        for part, direction in ((abs(scale.numerator), 1), (scale.denominator, -1)):
            primes = fmpz(part).factor_smooth(12, proved=0) if part.bit_length() < 2_000 else [(part, 1)]
            factors += [(constant_poly(int(prime)), int(count) * direction) for prime, count in primes]
        return factors

    def _log(self, value: Quotient) -> Quotient:
        """log|value|. The value is not zero, so neither is any of its pieces."""
        total = self._ring.number(0)
        for piece, count in self._pieces(value):
            atom = self._as_atom(piece)
            if atom and atom.exponent:
                logarithm = atom.exponent * self._ring.number(Fraction(1, atom.order))
            elif atom and atom.radicand is not None:
                logarithm = self._log(self._ring.of(atom.radicand)) * self._ring.number(Fraction(1, atom.order))
            else:
                logarithm = self.atom(call("log", self._absolute(piece)[0]), logarithm_of=piece)
            total += logarithm * self._ring.number(count)
        return total

    def _magnitude(self, value: Quotient, exponent: Fraction) -> Quotient:
        """|value|**exponent. If the exponent is negative, the value is not zero."""
        if value.top.is_zero():
            return value
        result = self._ring.number(1)
        for piece, count in self._pieces(value):
            result *= self._root(piece, exponent * count)
        return result

    def _root(self, piece: Poly, exponent: Fraction) -> Quotient:
        if exponent % 2 == 0:
            return self._ring.of(piece) ** int(exponent)
        atom = self._as_atom(piece)
        if atom and atom.exponent:
            return self._exp_multiple(atom.exponent, exponent / atom.order)
        if atom and atom.radicand is not None:
            return self._magnitude(self._ring.of(atom.radicand), exponent / atom.order)
        base, sign = self._absolute(piece)
        if sign:
            size = self._ring.of(piece * sign)
        else:
            size = self.atom(base, relation=(2, (self._ring.of(piece) ** 2).top), radicand=piece)
        if exponent.denominator == 1:
            return size ** int(exponent)
        order = self.order(base, exponent)
        whole, rest = divmod(int(abs(exponent) * order), order)
        root = self.atom(base, order, relation=(order, size.top), radicand=piece)
        return (size**whole * root**rest) ** (1 if exponent > 0 else -1)

    def _absolute(self, piece: Poly) -> tuple[Node, int]:
        """The tree of |piece|, and the piece's sign on the region, or 0 if that is not known."""
        terms = self.terms(piece)
        signs = self._signs(sum_tree(terms))
        sign = 1 if -1 not in signs else -1 if 1 not in signs else 0
        return sum_tree(scaled(terms, sign)) if sign else call("abs", sum_tree(terms)), sign


def _share(degree: int, order: int) -> Fraction:
    """A whole one is left as an int, which is many times quicker to hash and compare."""
    return Fraction(degree, order) if degree % order else degree // order  # type: ignore[return-value]


def _is_small(exponent: Fraction) -> bool:
    return max(abs(exponent.numerator), exponent.denominator) <= MAX_ORDER
