"""Immutable expression trees. Building one never evaluates or simplifies it."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from .errors import TooLarge

MAX_NODES = 50_000
MAX_DEPTH = 100
MAX_NUMBER_BITS = 13_000  # Python refuses to print integers of more than 4,300 digits.

# For each relation, the signs of (left - right) that satisfy it.
RELATIONS = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "==": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">=": frozenset({0, 1}),
    ">": frozenset({1}),
}
NEGATION = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}

# Subtraction is a sum with a "-" (negation) in it. "real **" is a power whose exponent varies over
# the reals, so that its base may not be negative.
POWERS = ("**", "real **")

# The arguments of a local operator are (body, bound variable, point).
LOCAL_OPERATORS = ("diff", "limit")

# The arguments of a generator are (body, collection, *bound variables). Those of ITERATE are
# (next state, steps(start, T), state, t).
SUM_OF, MEAN, MINIMUM, MAXIMUM = REDUCTIONS = ("sum for", "mean for", "min for", "max for")
SAMPLE_OF, VECTOR_OF, ITERATE = "sample for", "vector for", "iterate for"
GENERATORS = frozenset({*REDUCTIONS, SAMPLE_OF, VECTOR_OF, ITERATE})

ENTRY = "[]"  # (vector, index)
APPLY = "()"  # (function, argument)


class Binder(NamedTuple):
    """Where a term's bound variables stand among its arguments, and where those that lie outside their scope.

    The first argument is the body. Free variables, substitution and renaming all follow from this table.
    """

    bound: slice
    outer: slice


BINDERS = {
    **dict.fromkeys(LOCAL_OPERATORS, Binder(bound=slice(1, 2), outer=slice(2, None))),
    **dict.fromkeys(GENERATORS, Binder(bound=slice(2, None), outer=slice(1, 2))),
}


@dataclass(frozen=True, slots=True)
class Number:
    value: Fraction
    spelling: str | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if bit_length(self.value) > MAX_NUMBER_BITS:
            raise TooLarge(f"a number has more than {MAX_NUMBER_BITS:,} bits")

    def __hash__(self) -> int:
        return hash(self.value.as_integer_ratio())  # several times faster than a Fraction's own


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str
    label: str | None = field(default=None, compare=False, kw_only=True)  # how a bound variable was written


@dataclass(frozen=True, slots=True)
class Enclosed(Symbol):
    """A constant that is known only within bounds. Two are the same only if they have the same `source`."""

    source: Hashable  # what it is the value of; this must not vary with any variable
    low: Fraction
    high: Fraction


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """An operator, relation, connective or function, applied to its arguments."""

    head: str
    args: tuple[Node, ...] = ()
    size: int = field(init=False, repr=False)
    depth: int = field(init=False, repr=False)
    free: frozenset[str] = field(init=False, repr=False)
    _hash: int = field(init=False, repr=False)

    def __post_init__(self) -> None:
        size = 1 + sum(a.size if isinstance(a, Call) else 1 for a in self.args)
        depth = 1 + max((a.depth for a in self.args if isinstance(a, Call)), default=0)
        if size > MAX_NODES:
            raise TooLarge(f"an expression has more than {MAX_NODES:,} parts")
        if depth > MAX_DEPTH:
            raise TooLarge(f"an expression is nested more than {MAX_DEPTH} deep")
        if is_binder(self):
            body, outer, bound = binder_parts(self)
            free = variables(body).difference(*map(variables, bound)).union(*map(variables, outer))
        else:
            free = frozenset().union(*map(variables, self.args))
        object.__setattr__(self, "size", size)
        object.__setattr__(self, "depth", depth)
        object.__setattr__(self, "free", free)
        object.__setattr__(self, "_hash", hash((self.head, self.args)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type[Call], tuple[str, tuple[Node, ...]]]:
        return Call, (self.head, self.args)  # another process hashes text differently

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Call)
            and self._hash == other._hash
            and self.head == other.head
            and self.args == other.args
        )


Node = Number | Symbol | Call


def is_binder(node: Call) -> bool:
    return node.head in BINDERS and len(node.args) > 2  # a diff, as it is written, has no point yet


def binder_parts(node: Call) -> tuple[Node, tuple[Node, ...], tuple[Node, ...]]:
    """The body, the arguments outside its scope, and the bound variables."""
    binder = BINDERS[node.head]
    return node.args[0], node.args[binder.outer], node.args[binder.bound]


def bit_length(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def variables(node: Node) -> frozenset[str]:
    if isinstance(node, Call):
        return node.free
    return frozenset({node.name}) if isinstance(node, Symbol) else frozenset()


def number(value: int | Fraction) -> Number:
    return Number(Fraction(value))


def call(head: str, *args: Node) -> Node:
    """Like `Call`, but `-2` and `1/3` become numbers, so that a printed tree parses back to itself."""
    match head, args:
        case "-", (Number(value),) if value == 0:
            return _MINUS_ZERO
        case "-", (Number(value, spelling),):
            return Number(-value, f"-{spelling}" if spelling and value > 0 else None)
        case "/", (Number(top), Number(bottom)) if bottom and top.denominator == bottom.denominator == 1:
            return Number(top / bottom)
        case "+", (only,):
            return only
    return Call(head, args)


ZERO, HALF, ONE = number(0), number(Fraction(1, 2)), number(1)
_MINUS_ZERO = Number(Fraction(0), "")  # equal to ZERO, but a sum prints it after a minus sign
PI, INFINITY = Call("pi"), Call("oo")
MINUS_INFINITY = call("-", INFINITY)


def difference(left: Node, right: Node) -> Node:
    if right == ZERO:
        return left
    return call("-", right) if left == ZERO else call("+", left, call("-", right))


def negation(relation: Call) -> Call:
    return Call(NEGATION[relation.head], relation.args)


def walk(node: Node) -> Iterator[Node]:
    """Every subtree, children before their parent."""
    if isinstance(node, Call):
        for argument in node.args:
            yield from walk(argument)
    yield node


def relations(formula: Node) -> list[Call]:
    """The relations that a formula joins with `and` and `or`."""
    if not isinstance(formula, Call):
        return []
    if formula.head in RELATIONS:
        return [formula]
    return [relation for part in formula.args for relation in relations(part)]


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    """Replace free variables. Bound ones are renamed, so that nothing is captured."""
    if isinstance(node, Symbol):
        return values.get(node.name, node)
    if isinstance(node, Number) or node.free.isdisjoint(values):
        return node
    if not is_binder(node):
        return call(node.head, *(substitute(argument, values) for argument in node.args))
    body, outer, bound = binder_parts(node)
    names, outer = _names(bound), tuple(substitute(part, values) for part in outer)
    inner = {name: values[name] for name in variables(body).difference(names) if name in values}
    if all(isinstance(value, Symbol) and value.name not in names for value in inner.values()):
        return _assembled(node.head, substitute(body, inner), outer, bound)
    own = [fresh(shown_name(variable)) for variable in bound]
    return bind(node.head, substitute(body, inner | dict(zip(names, own, strict=True))), outer, own)


def map_arguments(node: Call, change: Callable[[Node], Node]) -> Node:
    """With `change` applied to each argument but the bound variables, which get new names for the purpose."""
    if not is_binder(node):
        return call(node.head, *map(change, node.args))
    _, outer, bound = binder_parts(node)
    own = [fresh(shown_name(variable)) for variable in bound]
    return bind(node.head, change(body_at(node, *own)), tuple(map(change, outer)), own)


def replaced(tree: Node, old: Node, new: Node) -> Node:
    """With one subtree, which holds no bound variable, changed wherever it stands."""
    if tree == old or not isinstance(tree, Call):
        return new if tree == old else tree
    return call(tree.head, *(replaced(argument, old, new) for argument in tree.args))


def shown_name(variable: Node) -> str:
    """A variable's name as it was written, without the mark that expansion gives a bound one."""
    return variable.label or variable.name.partition("#")[0] if isinstance(variable, Symbol) else ""


_serial_numbers = count()


def fresh(label: str) -> Symbol:
    """A variable that is in no tree yet."""
    return Symbol(f"#new{next(_serial_numbers)}", label=label)


def bind(head: str, body: Node, outer: Sequence[Node], bound: Sequence[Symbol]) -> Call:
    """Its variables are named after the depth of the body, so trees that differ only in bound names are equal."""
    depth = body.depth if isinstance(body, Call) else 0
    others = variables(body).difference(variable.name for variable in bound)
    level = next(n for n in count(depth) if not any(name.startswith(f"#{n}.") for name in others))
    own = {variable.name: Symbol(f"#{level}.{k}", label=shown_name(variable)) for k, variable in enumerate(bound)}
    return _assembled(head, substitute(body, own), outer, list(own.values()))


def _names(bound: Sequence[Node]) -> tuple[str, ...]:
    """As it is written, a limit may have anything there."""
    return tuple(variable.name if isinstance(variable, Symbol) else "" for variable in bound)


def _assembled(head: str, body: Node, outer: Sequence[Node], bound: Sequence[Node]) -> Call:
    return Call(head, (body, *bound, *outer) if BINDERS[head].bound.start == 1 else (body, *outer, *bound))


def generator(head: str, body: Node, collection: Node, bound: Sequence[Symbol]) -> Call:
    return bind(head, body, [collection], bound)


def generator_parts(node: Call) -> tuple[Node, Node, tuple[str, ...]]:
    """The body, the collection, and the names of the bound variables."""
    body, (collection,), bound = binder_parts(node)
    return body, collection, _names(bound)


def body_at(node: Call, *member: Node) -> Node:
    """A binder's body, with these in place of its variables."""
    body, _, bound = binder_parts(node)
    return substitute(body, dict(zip(_names(bound), member, strict=True)))


def combined(head: str, terms: Sequence[Node]) -> Node:
    """A generator written out, from its terms. The mean or an extreme of none is 0/0."""
    if head in (SAMPLE_OF, VECTOR_OF):
        return Call("sample" if head == SAMPLE_OF else ",", tuple(terms))
    if head in (MINIMUM, MAXIMUM) and terms:
        half = (len(terms) + 1) // 2
        halves = (combined(head, part) for part in (terms[:half], terms[half:]))
        return Call(head.removesuffix(" for"), tuple(halves)) if terms[1:] else terms[0]
    total = call("+", *terms) if terms else ZERO
    return total if head == SUM_OF else call("/", total, number(len(terms)))


@lru_cache(maxsize=4096)
def rational_value(node: Node) -> Fraction | None:
    """The value of a tree of numbers, + - * / and whole powers; None for any other, or an undefined one."""
    if not isinstance(node, Call):
        return node.value if isinstance(node, Number) else None
    if node.free or node.head not in ("+", "-", "*", "/", "**"):
        return None
    values = [value for value in map(rational_value, node.args) if value is not None]
    if len(values) < len(node.args):
        return None
    value = _arithmetic(node.head, values)
    return None if value is None else Number(value).value


def _arithmetic(head: str, values: list[Fraction]) -> Fraction | None:
    match head, values:
        case "+", _:
            return sum(values, Fraction(0))
        case "*", _:
            return math.prod(values, start=Fraction(1))
        case "-", [value]:
            return -value
        case "/", [top, bottom] if bottom:
            return top / bottom
        case "**", [base, exponent] if exponent.denominator == 1 and (base or exponent >= 0):
            if (bit_length(base) - 1) * abs(exponent) > MAX_NUMBER_BITS:
                raise TooLarge(f"a power has more than {MAX_NUMBER_BITS:,} bits")
            return base**exponent.numerator
    return None


def is_whole(node: Node, integers: frozenset[str]) -> bool:
    """Whether the tree is an integer by its form, given which variables are integers."""
    match node:
        case Symbol(name):
            return name in integers
        case Call("+" | "-" | "*" | "factorial", args) if all(is_whole(a, integers) for a in args):
            return True
    value = rational_value(node)
    return value is not None and value.denominator == 1
