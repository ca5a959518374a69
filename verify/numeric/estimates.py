"""Values of trees at a point, in mpmath. They steer the search and decide nothing."""

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any

import mpmath

from ..checker.algebra.derivative import unfold_derivative
from ..checker.definedness import resolve
from ..checker.outcomes import Undecided, Undefined
from ..checker.region import Region
from ..language.errors import InputError
from ..language.functions import FUNCTIONS, SAMPLE_FUNCTIONS, instantiate
from ..language.samples import Sample
from ..language.tree import (
    BINDERS,
    ENTRY,
    GENERATORS,
    POWERS,
    RELATIONS,
    Call,
    Enclosed,
    Node,
    Number,
    Symbol,
    bit_length,
    rational_value,
    substitute,
)
from .collections import rough_value

BASE_BITS = 256
NOISE_BITS = 40  # A sum that cancels down to its last bits is taken to be 0.
MAX_ARGUMENT_BITS = 1_100

Real = Any  # mpmath.mpf
Point = dict[str, Node]  # exact values: constants and literal samples
Measure = Callable[[Call], float]  # of a function of samples, with no variable left in it


class NoEstimate(Exception):
    """There is no way to estimate this value."""


class NoValue(NoEstimate):
    """The expression seems to be undefined."""


@cache
def _context(bits: int) -> Any:
    """A context of our own, since mpmath's global precision is the user's."""
    context = mpmath.mp.clone()
    context.prec = bits
    return context


def to_fraction(value: Real) -> Fraction:
    if value and abs(mpmath.mag(value)) > 4 * MAX_ARGUMENT_BITS:
        raise NoEstimate
    return Fraction(*map(int, mpmath.libmp.to_rational(value._mpf_)))


def fraction_of(constant: Node) -> Fraction:
    """Exact if the constant is rational."""
    return rational_value(constant) or to_fraction(Estimates({}).value(constant))


def rounded_text(value: Real) -> str:
    """To no more digits than a solver's answer can be trusted for."""
    return str(mpmath.nstr(value, 5)).removesuffix(".0")


class Estimates:
    def __init__(self, point: Mapping[str, Node], measure: Measure | None = None) -> None:
        self.point = dict(point)
        self.steps = 0  # spent on collections, whose cost varies widely
        self._measure = measure
        # At 1e-100, a gap of the fourth order shows only with 400 digits.
        longest = max((bit_length(v.value) for v in point.values() if isinstance(v, Number)), default=0)
        self._mp = _context(BASE_BITS * (1 + longest // 48))
        self._known: dict[Node, Real] = {}

    def supposing(self, values: Mapping[Node, float]) -> "Estimates":
        """Estimates in which these subtrees have the given values."""
        other = Estimates(self.point, self._measure)
        other._known = {tree: self._mp.mpf(value) for tree, value in values.items()}
        return other

    def value(self, node: Node) -> Real:
        if node not in self._known:
            self._known[node] = self._compute(node)
        return self._known[node]

    def sign(self, node: Node) -> int:
        return int(self._mp.sign(self.value(node)))

    def holds(self, formula: Node) -> bool:
        match formula:
            case Call("and" | "or" as word, parts):
                return (all if word == "and" else any)([self.holds(part) for part in parts])
            case Call(head, (left, right)):
                return int(self._mp.sign(self._gap(left, right))) in RELATIONS[head]
        raise NoEstimate

    def tightest(self, formula: Node, floor: float = 0) -> tuple[Real, Call]:
        """The relation that decides a formula, and its relative slack: from -1 to 1, negative if it fails.

        The floor keeps two sides that are both mere noise from passing for a close call.
        """
        match formula:
            case Call("and" | "or" as word, parts):
                slacks = [self.tightest(part, floor) for part in parts]
                return (min if word == "and" else max)(slacks, key=lambda pair: pair[0])
            case Call(head, sides):
                left, right = map(self.value, sides)
                gap = self._gap(*sides)
                room = {"<": -gap, ">": gap, "=": -abs(gap), "!": abs(gap)}[head[0]]
                size = abs(left) + abs(right) + floor
                return (room + floor) / size if size else size, formula
        raise NoEstimate

    def _gap(self, left: Node, right: Node) -> Real:
        """Each side may have lost digits of its own, so sides that share half their bits count as equal."""
        gap = self.value(left) - self.value(right)
        is_noise = not gap or self._mp.mag(gap) < self._mp.mag(self.value(left)) - self._mp.prec // 2
        return self._mp.zero if is_noise else gap

    def _compute(self, node: Node) -> Real:
        if isinstance(node, Number):
            return self._mp.mpf(node.value.numerator) / node.value.denominator
        if isinstance(node, Enclosed):
            return self.value(Number((node.low + node.high) / 2))
        if isinstance(node, Symbol):
            if node.name not in self.point:
                raise NoEstimate
            return self.value(self.point[node.name])
        if node.head in GENERATORS or node.head == ENTRY or _has_built_sample(node):
            return self._enumerated(node)
        if node.head == "if":
            return self.value(node.args[1] if self.holds(node.args[0]) else node.args[2])
        if node.head in ("diff", "limit", *SAMPLE_FUNCTIONS):
            try:
                return self._indirect(node)
            except (Undecided, Undefined, InputError):
                raise NoEstimate from None
        function = FUNCTIONS.get(node.head)
        if function and function.definition:
            return self.value(instantiate(function.definition, node.args))
        if function and function.domain and not self.holds(instantiate(function.domain, node.args)):
            raise NoValue
        return _apply(self._mp, node.head, [self.value(argument) for argument in node.args], node.head == "**")

    def _enumerated(self, node: Call) -> Real:
        try:
            return self._mp.mpf(rough_value(node, self.point, self._constant, self._mp.prec, self._spend))
        except Undefined:
            raise NoValue from None
        except (Undecided, InputError):
            raise NoEstimate from None

    def _spend(self, steps: int) -> None:
        self.steps += steps

    def _constant(self, use: Call) -> Node:
        if use.head in BINDERS:
            return Number(to_fraction(self.value(use)))
        if not self._measure:
            raise NoEstimate
        value = self._measure(use)
        if not math.isfinite(value):
            raise NoValue
        return Number(Fraction(value))

    def _indirect(self, node: Call) -> Real:
        if node.head == "diff":
            body, slope = unfold_derivative(node)
            self.value(body)
            try:
                return self.value(slope)
            except NoValue:
                raise NoEstimate from None
        if node.head == "limit":
            return self.value(resolve(substitute(node, self.point), Region()))
        if node.head == "size":
            return self.value(Number(Sample.from_tree(substitute(node.args[0], self.point)).size))
        if not self._measure:
            raise NoEstimate
        return self._mp.mpf(self._measure(Call(node.head, tuple(substitute(a, self.point) for a in node.args))))


def _has_built_sample(node: Call) -> bool:
    """Whether a function of samples is given one that is not simply a variable."""
    return node.head in SAMPLE_FUNCTIONS and not all(isinstance(argument, Symbol | Number) for argument in node.args)


def _total(mp: Any, terms: Iterable[Real]) -> Real:
    terms = [term for term in terms if term]
    total = sum(terms, mp.zero)
    return total if total and mp.mag(total) > max(map(mp.mag, terms)) - mp.prec + NOISE_BITS else mp.zero


def _apply(mp: Any, head: str, args: list[Real], whole_exponent: bool) -> Real:
    match head, args:
        case "pi", []:
            return +mp.pi
        case "+", _:
            return _total(mp, args)
        case "-", [only]:
            return -only
        case "*", [left, right]:
            return left * right
        case "/", [top, bottom]:
            if not bottom:
                raise NoValue
            return top / bottom
        case "abs", [only]:
            return abs(only)
        case "log", [only]:
            return mp.log(only) if _total(mp, [only, -mp.one]) else mp.zero
    if not args or mp.mag(args[-1]) > MAX_ARGUMENT_BITS:
        raise NoEstimate
    if head in POWERS:
        base, exponent = args
        if (base < 0 and not (whole_exponent and mp.isint(exponent))) or (base == 0 and exponent < 0):
            raise NoValue
        return base**exponent
    if FUNCTIONS[head].shape == "whole" and not mp.isint(args[0]):
        raise NoValue
    value = getattr(mp, head)(args[0])
    is_noise = FUNCTIONS[head].shape == "sinusoid" and not _total(mp, [args[0] + value, -args[0]])
    return mp.zero if is_noise else value
