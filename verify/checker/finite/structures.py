"""Particular vectors, functions, sets and distributions, whose numbers are trees."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress, product
from typing import Any

from ...language.abstract.formulas import FALSE
from ...language.formulas import TRUE
from ...language.tree import ONE, ZERO, Call, Node, Number, call, number, rational_value
from ..outcomes import Undecided
from ..work import spend

MAX_MEMBERS = 5_000

Value = Any  # a tree for a number or a set's member, a tuple for a vector or a pair, or one of the classes here
Collection = Any  # one of the classes here, or the tree of an interval or of a range


@dataclass(frozen=True)
class Function:
    domain: Collection
    at: Callable[[Value], Value]
    gradient: Callable[[Value], Value] | None = None  # as the witness proposes it


@dataclass(frozen=True)
class Listed:
    """A finite set, or with weights, which need not add up to 1, a distribution."""

    members: Sequence[Value]
    weights: Sequence[Node] | None = None


@dataclass(frozen=True)
class Product:
    """What `build` makes of one member of each part."""

    parts: Sequence[Collection]
    build: Callable[[tuple[Value, ...]], Value] = tuple


@dataclass(frozen=True)
class Filtered:
    source: Collection
    test: Callable[[Value], Node]


@dataclass(frozen=True)
class Sequences:
    entries: Collection


@dataclass(frozen=True)
class Functions:
    """All of them, from an infinite collection to one of numbers."""

    source: Collection
    target: Collection


def functions(source: Collection, target: Collection) -> Collection:
    """One whose values are vectors is a function for each coordinate."""
    if isinstance(target, Product):
        return Product(
            [functions(source, part) for part in target.parts],
            lambda each: Function(source, lambda x: target.build(tuple(f.at(x) for f in each))),
        )
    if not all(isinstance(each, Node) for each in (target.members if isinstance(target, Listed) else [target])):
        raise Undecided("a loop over these functions cannot be written out")
    return Functions(source, target)


def subsets(whole: Listed) -> Listed:
    """Those that are not empty."""
    choices = listing(Product([Listed([True, False])] * len(whole.members))).members
    return Listed([Listed(list(compress(whole.members, choice))) for choice in choices if any(choice)])


def listing(source: Collection) -> Collection:
    """Its members, if they are finitely many and it is evident which they are. Otherwise the collection itself."""
    if isinstance(source, Filtered) and isinstance(base := listing(source.source), Listed):
        tests = list(map(source.test, base.members))
        kept = [member for member, test in zip(base.members, tests, strict=True) if test == TRUE]
        return Listed(kept) if set(tests) <= {TRUE, FALSE} else source
    parts: list[Collection] = list(map(listing, source.parts)) if isinstance(source, Product) else [None]
    if not all(isinstance(part, Listed) for part in parts):
        return source
    if math.prod(len(part.members) for part in parts) > MAX_MEMBERS:
        raise Undecided(f"a collection has more than {MAX_MEMBERS:,} members")
    return Listed([source.build(each) for each in product(*(part.members for part in parts))])


def arithmetic(head: str, *args: Value) -> Value:
    """Entry by entry on vectors. Rational numbers are worked out."""
    if lengths := {len(part) for part in args if isinstance(part, tuple)}:
        places = range(min(lengths))
        return tuple(arithmetic(head, *(part[k] if isinstance(part, tuple) else part for part in args)) for k in places)
    spend(0.3)
    if head == "*" and (ZERO in args or ONE in args):
        return ZERO if ZERO in args else args[args[0] == ONE]
    if head == "+":
        constant = sum((part.value for part in args if isinstance(part, Number)), Fraction(0))
        args = (*(part for part in args if not isinstance(part, Number)), *[number(constant)] * bool(constant)) or (
            ZERO,
        )
    tree = call(head, *args)
    value = rational_value(tree) if all(isinstance(part, Number) for part in args) else None
    return tree if value is None else number(value)


def dot(left: Value, right: Value) -> Node:
    products = arithmetic("*", left, right)
    return arithmetic("+", *products) if isinstance(products, tuple) else products  # type: ignore[no-any-return]


def less(left: Value, right: Value) -> Value:
    return arithmetic("+", left, arithmetic("-", right))


def size(vector: Value) -> Node:
    entries = vector if isinstance(vector, tuple) else (vector,)
    return Call("sqrt", (dot(entries, entries),)) if entries[1:] else Call("abs", entries)


def chosen(test: Node, taken: Callable[[], Value], other: Callable[[], Value]) -> Value:
    """A conditional between values of any one shape."""
    if test in (TRUE, FALSE):
        return taken() if test == TRUE else other()
    first, second = taken(), other()
    if isinstance(first, Node) and isinstance(second, Node):
        return first if first == second else Call("if", (test, first, second))
    if isinstance(first, tuple) and isinstance(second, tuple) and len(first) == len(second):
        return tuple(chosen(test, lambda a=a: a, lambda b=b: b) for a, b in zip(first, second, strict=True))  # type: ignore[misc]
    if not (isinstance(first, Function) and isinstance(second, Function)):
        raise Undecided("it is not evident which of two values is meant")

    def either(one: Callable[[Value], Value], another: Callable[[Value], Value]) -> Callable[[Value], Value]:
        return lambda x: chosen(test, lambda: one(x), lambda: another(x))

    gradient = either(first.gradient, second.gradient) if first.gradient and second.gradient else None
    return Function(first.domain, either(first.at, second.at), gradient)
