"""The untrusted evaluator on Arb. A tree is compiled to a closure, and a ball shows how much of its value is noise.

The operations come from the table of functions. The caller sets the precision.
"""

import operator
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import Any

from flint import arb

from ..checker.interface.algebra import to_rational, unfold_derivative
from ..checker.outcomes import Undecided
from ..language.functions import FUNCTIONS, instantiate
from ..language.heads import POWERS, RELATIONS
from ..language.tree import ZERO, Call, Node, Number, Symbol
from .gaps import signed_terms

MAX_MAGNITUDE_BITS = 12_000

Ball = Any  # flint.arb
Values = dict[Any, Any]  # a value for each variable's name, and the parts worked out so far
Compiled = Callable[[Values], Ball]

NAN, _ZERO = arb("nan"), arb(0)
_NEGLIGIBLE = arb(2) ** -100


class NoEstimate(Exception):
    """There is no way to estimate this value."""


class NoValue(NoEstimate):
    """The expression seems to be undefined."""


def middle(value: Ball) -> Fraction:
    if not value.is_finite():
        raise NoEstimate
    mantissa, exponent = map(int, value.mid().man_exp())
    if max(abs(exponent), mantissa.bit_length() + max(exponent, 0)) > MAX_MAGNITUDE_BITS:
        raise NoEstimate
    return mantissa * Fraction(2) ** exponent


@cache
def operation(head: str) -> Callable[..., Ball] | None:
    """An operator or a primitive function on balls. Where it has no value, it gives a ball that is not finite."""
    function = FUNCTIONS.get(head)
    if function is None or function.definition:
        return _OPERATORS.get(head)
    value_at = _OPERATORS.get(head) or getattr(arb, function.in_arb or head)
    if function.domain is None:
        return value_at

    def primitive(x: Ball) -> Ball:
        with suppress(NoEstimate):
            return value_at(x) if _is_in_domain(head, x) else NAN
        return NAN

    return primitive


class BallEvaluator:
    """Parts that hold a `varying` variable are worked out afresh each time; the others once for each `Values`.

    A compiled tree raises NoValue where it seems to be undefined, and NoEstimate where that cannot be told.
    """

    def __init__(self, varying: frozenset[str] = frozenset()) -> None:
        self._varying = varying
        self._compiled: dict[Node, Compiled] = {}

    @staticmethod
    def sign_of(value: Ball) -> int:
        """A narrow ball about 0 is taken to be 0."""
        if value > _ZERO:
            return 1
        if value < _ZERO:
            return -1
        if value.rad() < _NEGLIGIBLE and value.is_finite():
            return 0
        raise NoEstimate

    def number(self, node: Node) -> Compiled:
        if node not in self._compiled:
            compiled = self._compile(node)
            is_kept = (
                isinstance(node, Call) and node.head not in ("+", "-", "*") and node.free.isdisjoint(self._varying)
            )
            self._compiled[node] = _remembered(compiled) if is_kept else compiled
        return self._compiled[node]

    def formula(self, formula: Node) -> Callable[[Values], bool]:
        match formula:
            case Call("and" | "or" as word, parts):
                joined, each = all if word == "and" else any, list(map(self.formula, parts))
                return lambda values: joined([part(values) for part in each])
            case Call(head, sides):
                (left, right), wanted = map(self.number, sides), RELATIONS[head]
                return lambda values: self.sign_of(left(values) - right(values)) in wanted
        raise NoEstimate

    def slack(self, formula: Node, relative: bool = True) -> Compiled:
        """The room that a formula has, which is negative if it fails: by default, as a share of its terms' size."""
        match formula:
            case Call("and" | "or" as word, parts):
                tightest, each = arb.min if word == "and" else arb.max, [self.slack(part, relative) for part in parts]
                return _folded(tightest, each)
            case Call(head, (left, right)):
                signed = (*signed_terms(left), *signed_terms(right, -1))
                terms = [(self.number(term), side) for term, side in signed if term != ZERO]
                return _room(head, terms, relative and len(terms) > 1)
        raise NoEstimate

    def _variable(self, symbol: Symbol) -> Compiled:
        return operator.itemgetter(symbol.name)

    def _unresolved(self, node: Call) -> Compiled:
        """Of a term that is not arithmetic, such as a sum, a limit or a metric."""
        raise NoEstimate

    def _compile(self, node: Node) -> Compiled:
        if isinstance(node, Number):
            if node.value.denominator == 1 and abs(node.value.numerator) < 2**53:
                exact = arb(node.value.numerator)  # at any precision
                return lambda _: exact
            rational = to_rational(node.value)
            return lambda _: arb(rational)
        if isinstance(node, Symbol):
            return self._variable(node)
        if node.head in FUNCTIONS and (definition := FUNCTIONS[node.head].definition):
            return self.number(instantiate(definition, node.args))
        if node.head == "if":
            holds, (taken, other) = self.formula(node.args[0]), map(self.number, node.args[1:])
            return lambda values: taken(values) if holds(values) else other(values)
        if node.head == "diff":
            with suppress(Undecided):
                return _derivative(*map(self.number, unfold_derivative(node)))
        if (apply := operation(node.head)) is None:
            return self._unresolved(node)
        parts = list(map(self.number, node.args))
        return _folded(apply, parts) if node.head in ("+", "*") else self._applied(node.head, apply, parts)

    def _applied(self, head: str, apply: Callable[..., Ball], parts: list[Compiled]) -> Compiled:
        def applied(values: Values) -> Ball:
            args = [part(values) for part in parts]
            if (value := apply(*args)).is_finite():
                return value
            raise NoValue if self._is_undefined(head, args) else NoEstimate

        return applied

    def _is_undefined(self, head: str, args: list[Ball]) -> bool:
        if head == "/":
            return not self.sign_of(args[1])
        if head in POWERS:
            return self.sign_of(args[0]) < 0 or (not self.sign_of(args[0]) and bool(args[1] < 0))
        return head in FUNCTIONS and not _is_in_domain(head, args[0])


def _is_in_domain(name: str, x: Ball) -> bool:
    return _domain(name)({"x": x}) and (FUNCTIONS[name].shape != "whole" or x.contains_integer())


@cache
def _domain(name: str) -> Callable[[Values], bool]:
    return BallEvaluator().formula(instantiate(FUNCTIONS[name].domain or "0 == 0", [Symbol("x")]))


def _derivative(body: Compiled, slope: Compiled) -> Compiled:
    """As for the checker, a formula for the slope that has no value does not show that there is no derivative."""

    def derivative(values: Values) -> Ball:
        body(values)
        try:
            return slope(values)
        except NoValue:
            raise NoEstimate from None

    return derivative


def _remembered(compiled: Compiled) -> Compiled:
    def recalled(values: Values) -> Ball:
        if (found := values.get(compiled)) is None:
            found = values[compiled] = compiled(values)
        return found

    return recalled


def _folded(combine: Callable[[Ball, Ball], Ball], parts: list[Compiled]) -> Compiled:
    first, *others = parts

    def folded(values: Values) -> Ball:
        result = first(values)
        for part in others:
            result = combine(result, part(values))
        return result

    return folded


def _room(head: str, terms: list[tuple[Compiled, int]], relative: bool) -> Compiled:
    def room(values: Values) -> Ball:
        gap = size = _ZERO
        for term, side in terms:
            value = term(values)
            gap, size = gap + value if side > 0 else gap - value, size + value.abs_upper()
        gap = -gap if head[0] == "<" else gap if head[0] == ">" else -abs(gap) if head == "==" else abs(gap)
        return gap / size if relative and size > _ZERO else gap

    return room


def _power(base: Ball, exponent: Ball) -> Ball:
    """Arb's own power of a ball about 0 is nan."""
    value = base**exponent
    if value.is_finite() or not (exponent > 0 and base.is_finite() and base.contains(0)):
        return value
    return arb(0, base.abs_upper() ** exponent)


def _floor(value: Ball) -> Ball:
    """A narrow ball about an integer is taken to be that integer."""
    return (
        (value + 2 * _NEGLIGIBLE).floor() if value.rad() < _NEGLIGIBLE and value.contains_integer() else value.floor()
    )


_OPERATORS: dict[str, Callable[..., Ball]] = {
    "+": operator.add,
    "-": operator.neg,
    "*": operator.mul,
    "/": operator.truediv,
    "**": _power,
    "real **": lambda base, exponent: NAN if base < 0 else _power(base, exponent),
    "pi": arb.pi,
    "abs": operator.abs,
    "floor": _floor,
    "factorial": lambda count: (count + 1).gamma(),
}
