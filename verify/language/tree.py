"""Immutable expression trees. Building one never evaluates or simplifies it."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Final

from .errors import TooLarge
from .heads import ABSTRACT, BINDERS, NEGATION, RELATIONS

MAX_NODES = 50_000
MAX_DEPTH = 100
MAX_NUMBER_BITS = 13_000  # Python refuses to print integers of more than 4,300 digits.
_NO_NAMES: frozenset[str] = frozenset()


class _Leaf:
    """Trees are built and looked up by the million, so each keeps its hash. Frozen dataclasses take twice as long."""

    __slots__ = ("_given", "_hash", "_key", "free")
    size, depth, is_abstract = 1, 0, False

    def __init__(self, given: tuple[object, ...], key: Hashable, free: frozenset[str]) -> None:
        self._given, self._key, self._hash, self.free = given, key, hash(key), free

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self._given!r}"

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), self._given  # another process hashes text differently

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._key == other._key


class Number(_Leaf):
    __slots__ = ("spelling", "value")
    __match_args__ = ("value", "spelling")

    def __init__(self, value: Fraction, spelling: str | None = None) -> None:
        top, bottom = ratio = value.as_integer_ratio()  # several times quicker to compare than a Fraction
        if top.bit_length() > MAX_NUMBER_BITS or bottom.bit_length() > MAX_NUMBER_BITS:
            raise TooLarge(f"a number has more than {MAX_NUMBER_BITS:,} bits")
        super().__init__((value, spelling), ratio, _NO_NAMES)
        self.value: Final = value  # mypy refuses a later change
        self.spelling: Final = spelling


class Symbol(_Leaf):
    __slots__ = ("label", "name")
    __match_args__ = ("name",)

    def __init__(self, name: str, label: str | None = None) -> None:
        super().__init__((name, label), name, frozenset((name,)))
        self.name: Final = name
        self.label: Final = label  # how a bound variable was written


class Enclosed(Symbol):
    """A constant that is known only within bounds. `source` is what it is the value of, and holds no variable."""

    def __init__(self, name: str, source: Hashable, low: Fraction, high: Fraction, label: str | None = None) -> None:
        super().__init__(name, label)
        self._given, self._key = (name, source, low, high, label), (name, source, low, high)
        self.source, self.low, self.high = source, low, high


class Call:
    """An operator, relation, connective or function, applied to its arguments."""

    __slots__ = ("_hash", "args", "depth", "free", "head", "is_abstract", "size")
    __match_args__ = ("head", "args")

    def __init__(self, head: str, args: tuple[Node, ...] = ()) -> None:
        size, depth, free, has_abstract, key = 1, 0, _NO_NAMES, head in ABSTRACT, hash(head)
        for part in args:
            size, key = size + part.size, hash((key, part._hash))
            if part.depth > depth:
                depth = part.depth
            if not part.free <= free:
                free = free | part.free if free else part.free
            has_abstract = has_abstract or part.is_abstract
        if size > MAX_NODES:
            raise TooLarge(f"an expression has more than {MAX_NODES:,} parts")
        if depth >= MAX_DEPTH:
            raise TooLarge(f"an expression is nested more than {MAX_DEPTH} deep")
        self.head: Final = head
        self.args: Final = args
        if head in BINDERS and is_binder(self):
            body, outer, bound = binder_parts(self)
            free = body.free.difference(*map(variables, bound)).union(*map(variables, outer))
        self.size: Final[int] = size
        self.depth: Final[int] = depth + 1
        self.free: Final[frozenset[str]] = free
        self.is_abstract: Final[bool] = has_abstract
        self._hash: int = key

    def __repr__(self) -> str:
        return f"Call(head={self.head!r}, args={self.args!r})"

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type[Call], tuple[str, tuple[Node, ...]]]:
        return Call, (self.head, self.args)

    def __eq__(self, other: object) -> bool:
        return type(other) is Call and self._hash == other._hash and self.head == other.head and self.args == other.args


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
    return node.free


@lru_cache(maxsize=1024, typed=True)
def number(value: int | Fraction) -> Number:
    return Number(Fraction(value))


def call(head: str, *args: Node) -> Node:
    """Like `Call`, but `-2` and `1/3` become numbers, so that a printed tree parses back to itself."""
    if head not in ("+", "-", "/"):
        return Call(head, args)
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
    if not isinstance(formula, Call) or formula.head in ABSTRACT:
        return []
    if formula.head in RELATIONS:
        return [formula]
    return [relation for part in formula.args for relation in relations(part)]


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
        case Call("floor" | "ceil" | "binomial"):
            return True
    value = rational_value(node)
    return value is not None and value.denominator == 1
