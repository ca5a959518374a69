"""Limits, by the limit laws, the normal form and l'Hopital's rule.

Each side of a limit becomes a limit as a variable t falls to 0. What is said here of a tree holds, at each
point of the region, for all small enough t.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from fractions import Fraction

from ..language.binding import body_at
from ..language.functions import FUNCTIONS, instantiate
from ..language.heads import POWERS
from ..language.tree import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Call,
    Node,
    Symbol,
    call,
    difference,
    number,
    rational_value,
    variables,
    walk,
)
from .algebra.derivative import derivative
from .algebra.normal_form import expanded, factored
from .algebra.terms import UNIT, product_tree, sum_tree
from .outcomes import Undecided
from .region import Region

MAX_NESTED_STEPS = 10
MAX_STEPS = 60
_SMALL = number(Fraction(1, 2**64))
_INFINITE = {INFINITY: 1, MINUS_INFINITY: -1}

Resolve = Callable[[Node, Region], Node]
Factors = list[tuple[Node, Fraction]]


def limit(node: Call, resolve: Resolve, region: Region) -> Node:
    """A resolved tree for a finite limit. Raises Undefined if the body is undefined near the point."""
    # The binder's own name may also be that of a variable outside its scope, as in its point.
    taken = node.free.union(*map(variables, (*region.facts, *region.values.values())))
    name = next(name for serial in itertools.count() if (name := f"#limit{serial}") not in taken)
    t, point = Symbol(name), node.args[2]

    def along(path: Node) -> Node:
        approach = _Approach(name, resolve, region)
        value = approach.of(resolve(body_at(node, path), approach.near))
        if value in _INFINITE:
            raise Undecided("the limit is not a real number")
        return value

    if point in _INFINITE:
        sign = number(_INFINITE[point])
        with suppress(Undecided):
            return along(call("/", sign, t))
        return along(call("*", sign, call("-", call("log", t))))  # this path suits exponentials
    left, right = (along(call("+", resolve(point, region), step)) for step in (call("-", t), t))
    if region.signs(difference(left, right)) != {0}:
        raise Undecided("the limit may not be the same on both sides")
    return right


@dataclass(frozen=True, eq=False, kw_only=True)
class _Near(Region):
    """A region whose signs are those for small t."""

    approach: _Approach

    def signs(self, tree: Node) -> frozenset[int]:
        return self.approach.signs(tree)


class _Approach:
    """Its trees are resolved, and defined for small t."""

    def __init__(self, name: str, resolve: Resolve, region: Region) -> None:
        self._name, self._resolve, self._region = name, resolve, region
        # An ordinary Region, even if this limit is inside another: the outer variable stands still while t falls.
        small = region.assuming(Call(">", (Symbol(name), ZERO)), Call("<", (Symbol(name), _SMALL)))
        parts = {part.name: getattr(small, part.name) for part in fields(Region)}
        self._small, self.near = Region(**parts), _Near(approach=self, **parts)
        self._limits: dict[Node, Node] = {}
        self._steps = self._nested = 0

    def signs(self, tree: Node) -> frozenset[int]:
        if self._name not in variables(tree):
            return frozenset({_INFINITE[tree]}) if tree in _INFINITE else self._region.signs(tree)
        signs = self._small.signs(tree)
        if len(signs) > 1:
            with suppress(Undecided), self._step():
                at_limit = self.signs(self.of(tree))
                if at_limit == {0}:  # it starts from 0, so it has the sign of its slope
                    return signs & self.signs(self._slope(tree))
                return signs if 0 in at_limit else signs & at_limit
        return signs

    def of(self, tree: Node) -> Node:
        if self._name not in variables(tree):
            return tree
        if not isinstance(tree, Call):
            return ZERO
        if tree not in self._limits:
            try:
                self._limits[tree] = self._of_call(tree)
            except Undecided as obstacle:
                if obstacle.question or tree.head not in ("*", "/", "+"):
                    raise
                from .squeezing import squeezed  # only now, so that other limits do not trust it

                self._limits[tree] = self.of(squeezed(tree, self.of, self.signs))
        return self._limits[tree]

    def _of_call(self, tree: Call) -> Node:
        match tree.head, tree.args:
            case "+", terms:
                return self._sum(terms) or self._opposed(tree)
            case "-", [only]:
                return self._scaled(number(-1), self.of(only))
            case "*" | "/", [left, right]:
                factors = [(left, Fraction(1)), (right, Fraction(1 if tree.head == "*" else -1))]
                return self._product(factors, unless_simpler=tree)
            case head, [base, exponent] if head in POWERS:
                if (count := rational_value(exponent)) is not None:
                    return self._product([(base, count)]) if count else ONE
                if self.signs(base) == {1}:
                    return self.of(call("exp", call("*", exponent, call("log", base))))
            case head, [only] if head in FUNCTIONS and head not in ("floor", "factorial"):
                return self._applied(head, self.of(only))
        raise Undecided("there is no rule for this limit")

    def _applied(self, head: str, value: Node) -> Node:
        """Each function is continuous on its domain."""
        if head == "log" and self.signs(value) == {0}:
            return MINUS_INFINITY
        if value not in _INFINITE:
            return self._resolve(call(head, value), self._region)
        if end := FUNCTIONS[head].ends[value == INFINITY]:
            return instantiate(end)
        raise Undecided("there is no rule for this limit")

    def _sum(self, terms: tuple[Node, ...]) -> Node | None:
        """None for oo - oo."""
        limits = [self.of(term) for term in terms]
        infinite = {value for value in limits if value in _INFINITE}
        return None if len(infinite) > 1 else infinite.pop() if infinite else call("+", *limits)

    def _opposed(self, tree: Node) -> Node:
        """A sum of the form oo - oo."""
        with self._step():
            factors = self._factors(tree)
            top, bottom = expanded(tree, self.signs)
            if [count for _, count in factors[1:]] != [1] or bottom != UNIT:
                return self._product(factors)
            terms = tuple(product_tree(coefficient, powers) for powers, coefficient in top.items())
            if value := self._sum(terms):
                return value
            for large in (term for term in terms if self.of(term) in _INFINITE):
                with suppress(Undecided):
                    ratios = self._sum(tuple(call("/", term, large) for term in terms))
                    if ratios and ratios not in _INFINITE and 0 not in self.signs(ratios):
                        return self._scaled(ratios, self.of(large))
            return self._applied("log", self._product(self._factors(call("exp", tree))))

    def _product(self, factors: Factors, unless_simpler: Node | None = None) -> Node:
        large = [(base, count) for base, count in factors if self.of(base) in _INFINITE]
        small = [(base, count) for base, count in factors if self.signs(self.of(base)) == {0}]
        steady = ((self.of(base), count) for base, count in factors if (base, count) not in large + small)
        scale = self._resolve(_tree(list(steady)), self._region)
        growing = [f for f in large if f[1] > 0] + [f for f in small if f[1] < 0]
        vanishing = [f for f in large + small if f not in growing]
        if not growing:
            return ZERO if vanishing else scale
        if not vanishing:
            sign = math.prod(self._sign(base) for base, count in growing if count % 2)
            return self._scaled(scale, INFINITY if sign > 0 else MINUS_INFINITY)
        if not self._nested and any(map(_has_root, growing + vanishing)) and self._falls_to_zero(growing + vanishing):
            return ZERO
        if unless_simpler:
            return self._product(self._factors(unless_simpler))
        top, bottom = (growing, vanishing) if large else (vanishing, growing)  # oo/oo, or else 0/0
        with self._step():
            slopes = self._slope(_tree(top)), self._slope(_tree([(base, -count) for base, count in bottom]))
            if 0 in self.signs(slopes[1]):
                raise Undecided("l'Hopital's rule does not apply")
            return self._scaled(scale, self._product(self._factors(call("/", *slopes))))

    def _falls_to_zero(self, factors: Factors) -> bool:
        """By its logarithm, since l'Hopital's rule never uses up a root. This has steps of its own."""
        own = _Approach(self._name, self._resolve, self._region)
        with suppress(Undecided), own._step():
            logs = call("+", *(call("*", number(count), call("log", base)) for base, count in factors))
            return all(own.signs(base) == {1} for base, _ in factors) and own.of(logs) == MINUS_INFINITY
        return False

    def _factors(self, tree: Node) -> Factors:
        """Of the normal form. The first is a number."""
        form = factored(tree, self.signs)
        parts = ((sum_tree(terms), Fraction(count)) for terms, count in form.factors)
        return [(number(form.scale), Fraction(1)), *(parts if form.scale else ())]

    def _scaled(self, scale: Node, value: Node) -> Node:
        if value not in _INFINITE:
            return value if scale == ONE else call("*", scale, value)
        return INFINITY if self._sign(scale) == _INFINITE[value] else MINUS_INFINITY

    def _sign(self, tree: Node) -> int:
        signs = self.signs(tree)
        if signs not in ({1}, {-1}):
            raise Undecided(question=Call("==" if 0 in signs else ">", (tree, ZERO)))
        return min(signs)

    def _slope(self, tree: Node) -> Node:
        return self._resolve(derivative(tree, self._name), self.near)

    @contextmanager
    def _step(self) -> Iterator[None]:
        if self._steps == MAX_STEPS or self._nested == MAX_NESTED_STEPS:
            raise Undecided("the rules for limits do not settle this one")
        self._steps += 1
        self._nested += 1
        try:
            yield
        finally:
            self._nested -= 1


def _has_root(factor: tuple[Node, Fraction]) -> bool:
    exponents = (rational_value(p.args[1]) for p in walk(factor[0]) if isinstance(p, Call) and p.head in POWERS)
    return any(count is None or count.denominator > 1 for count in (factor[1], *exponents))


def _tree(factors: Factors) -> Node:
    return product_tree(Fraction(1), tuple((base, count) for base, count in factors if base != ONE))
