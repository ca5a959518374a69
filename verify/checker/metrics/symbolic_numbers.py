"""Exact reals with Python's operators, so that one algorithm serves rational and irrational samples.

A real is a rational, or a combination of resolved trees. Comparing two raises Undecided unless the answer is
evidently the same on the whole region.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from flint import fmpq

from ...language.binding import substitute
from ...language.errors import TooLarge
from ...language.heads import RELATIONS
from ...language.printing import to_text
from ...language.tree import (
    MAX_NUMBER_BITS,
    ONE,
    ZERO,
    Call,
    Enclosed,
    Node,
    Number,
    call,
    number,
    rational_value,
    variables,
    walk,
)
from ..arithmetic.balls import to_rational
from ..arithmetic.intervals import Interval, to_fraction
from ..outcomes import Undecided
from ..region import Region
from ..work import spend
from .definitions import V, Y
from .evidence import Evidence

BITS = 512
MAX_BITS = 4 * MAX_NUMBER_BITS  # of a number on the way to a value

ExactReal = Any  # int, flint.fmpq or Combination


class ExactRow(NamedTuple):
    prediction: ExactReal
    label: int
    weight: ExactReal


def counted(value: ExactReal, steps: int = 1) -> ExactReal:
    """The same value, once the work is spent for so many steps of a method on numbers of its length."""
    bits = value.height_bits() if isinstance(value, fmpq) else 0
    if bits > MAX_BITS:
        raise TooLarge(f"a metric's value needs a number of more than {MAX_BITS:,} bits")
    spend(steps * (0.1 + (bits / 2_000) ** 1.5))
    return value


def added(values: Iterable[ExactReal]) -> ExactReal:
    """A sum that is refused as soon as unlike denominators have made it too long."""
    total = 0
    for value in values:
        total = counted(total + value)
    return total


def to_tree(value: ExactReal) -> Node:
    if not isinstance(value, Combination):
        return Number(to_fraction(fmpq(value)))
    terms = value.terms.items()
    return call("+", *(to_tree(c) if t == ONE else t if c == 1 else Call("*", (to_tree(c), t)) for t, c in terms))


def _relation(head: str) -> Callable[[Combination, ExactReal], bool]:
    def holds(left: Combination, right: ExactReal) -> bool:
        gap = left - right
        signs = gap.signs if isinstance(gap, Combination) else {(gap > 0) - (gap < 0)}
        if signs & RELATIONS[head] and signs - RELATIONS[head]:
            raise Undecided(question=Call(head, (to_tree(gap), ZERO)))
        return signs <= RELATIONS[head]

    return holds


@dataclass(frozen=True, eq=False)
class Combination:
    """The sum of coefficient*tree. It has a term other than the rational one, whose tree is ONE."""

    terms: Mapping[Node, fmpq]
    region: Region

    def _of(self, terms: Mapping[Node, fmpq]) -> ExactReal:
        terms = {tree: counted(coefficient) for tree, coefficient in terms.items() if coefficient}
        return terms.get(ONE, fmpq(0)) if terms.keys() <= {ONE} else Combination(terms, self.region)

    @property
    def signs(self) -> frozenset[int]:
        tree = to_tree(self)
        signs = self.region.enclose(tree, BITS).signs
        return signs if len(signs) == 1 else self.region.signs(tree)

    def __add__(self, other: ExactReal) -> ExactReal:
        more: Mapping[Node, fmpq] = other.terms if isinstance(other, Combination) else {ONE: fmpq(other)}
        return self._of({tree: self.terms.get(tree, 0) + more.get(tree, 0) for tree in {**self.terms, **more}})

    def __mul__(self, other: ExactReal) -> ExactReal:
        if isinstance(other, Combination):
            return self._of({Call("*", (to_tree(self), to_tree(other))): fmpq(1)})
        return self._of({tree: coefficient * other for tree, coefficient in self.terms.items()})

    def __rtruediv__(self, other: ExactReal) -> ExactReal:
        """The caller knows that this is not 0."""
        return other * self._of({Call("/", (ONE, to_tree(self))): fmpq(1)})

    def __truediv__(self, other: ExactReal) -> ExactReal:
        return self * (fmpq(1) / other)

    def __neg__(self) -> ExactReal:
        return self * -1

    def __sub__(self, other: ExactReal) -> ExactReal:
        return self + -other

    def __rsub__(self, other: ExactReal) -> ExactReal:
        return -self + other

    def __abs__(self) -> ExactReal:
        signs = self.signs
        return self if -1 not in signs else -self if 1 not in signs else self._of({call("abs", to_tree(self)): fmpq(1)})

    def __bool__(self) -> bool:
        return bool(self != 0)

    __radd__, __rmul__ = __add__, __mul__
    __lt__, __le__, __gt__, __ge__, __eq__, __ne__ = map(_relation, ("<", "<=", ">", ">=", "==", "!="))


@dataclass(frozen=True)
class Reals:
    """Reads trees as reals. `resolved` resolves a tree on the region."""

    resolved: Callable[[Node], Node]
    region: Region

    @property
    def evidence(self) -> Evidence:
        return self.region.metrics or Evidence()

    def of(self, tree: Node) -> ExactReal:
        if isinstance(tree, Number):
            return to_rational(tree.value)
        tree = self.resolved(tree)
        value = rational_value(tree)
        if value is None:
            value = self.region.enclose(tree).exact
        return Combination({tree: fmpq(1)}, self.region) if value is None else to_rational(value)

    def at(self, tree: Node, row: ExactRow) -> ExactReal:
        """Of a tree in V and Y. Arithmetic needs no resolving, which saves time."""
        spend(0.1)
        if not isinstance(tree, Call):
            return row.prediction if tree == V else fmpq(row.label) if tree == Y else self.of(tree)
        if tree.head == "+":
            return added(self.at(term, row) for term in tree.args)
        if tree.head == "-":
            return -self.at(tree.args[0], row)
        if tree.head == "*":
            return counted(self.at(tree.args[0], row) * self.at(tree.args[1], row))
        spend(tree.size)
        return self.of(on_row(tree, row))

    def rows(self, sample: Node) -> list[ExactRow]:
        literal = self.resolved(sample)
        if not (isinstance(literal, Call) and literal.head == "sample"):
            raise Undecided("a function of samples has a value only on one particular sample")
        spend(len(literal.args))
        entries = [[self.of(entry) for entry in row.args] for row in literal.args if isinstance(row, Call)]
        if not entries or not all(v >= 0 and v <= 1 and y in (0, 1) and w > 0 for v, y, w in entries):
            raise Undecided("a sample has rows, with predictions in [0, 1], labels 0 or 1, and positive weights")
        return [ExactRow(v, int(y == 1), w) for v, y, w in entries]

    def bounds(self, value: ExactReal) -> Interval:
        return self.region.enclose(to_tree(value), BITS)


def on_row(tree: Node, row: ExactRow) -> Node:
    return substitute(tree, {V.name: to_tree(row.prediction), Y.name: number(row.label)})


def is_constant(tree: Node) -> bool:
    return not variables(tree) or variables(tree) <= {part.name for part in walk(tree) if isinstance(part, Enclosed)}


def known_within(bounds: Interval, source: Call) -> Node:
    """The value of `source`, which lies within these bounds."""
    if bounds.exact is not None:
        return number(bounds.exact)
    # Bounds may stand only for a constant: a derivative or a substitution would not see inside them.
    if isinstance(bounds.low, float) or isinstance(bounds.high, float) or not is_constant(source):
        raise Undecided(f"{to_text(source)[:80]} has no certified value here")
    return Enclosed(f"metric[{zlib.crc32(to_text(source).encode()):x}]", source, bounds.low, bounds.high)
