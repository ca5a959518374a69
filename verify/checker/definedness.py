"""Definedness: from a tree as written to a resolved tree with the same values on a region.

A resolved tree has only numbers, variables, + - * / **, and the primitive functions. If `resolve` returns,
every subexpression that counts is defined on the whole region, and the result is continuous there
(but for the jump of 0**x at 0, near which it has no derivative).
"""

from contextlib import suppress

from ..language.errors import TooLarge
from ..language.functions import FUNCTIONS, SAMPLE_FUNCTIONS, instantiate, is_over_functions
from ..language.tree import (
    ENTRY,
    GENERATORS,
    ONE,
    POWERS,
    RELATIONS,
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    call,
    is_whole,
    rational_value,
    relations,
    variables,
)
from .algebra.derivative import unfold_derivative
from .algebra.normal_form import expanded
from .algebra.terms import UNIT
from .finite.constants import enumerates, evaluated
from .finite.unrolling import Unroller
from .limits import limit
from .metrics.values import sample_value
from .outcomes import Undecided, Undefined
from .region import Region


def resolve(node: Node, region: Region) -> Node:
    """Raises Undefined if a subexpression is evidently undefined, and Undecided if that is not evident."""
    return _Resolver(region).resolved(node)


def decide(formula: Node, region: Region) -> bool:
    """The truth of a formula that is evidently the same on the whole region."""
    return _truth(resolve(formula, region), region)


def constant(node: Node) -> Node:
    """The resolved form of a tree with no variables."""
    return resolve(node, Region())


def _truth(formula: Node, region: Region, required: bool = False) -> bool:
    truth = region.truth(formula)
    if truth is None:
        raise Undecided(question=next(r for r in relations(formula) if region.truth(r) is None), required=required)
    return truth


class _Resolver:
    def __init__(self, region: Region) -> None:
        self._region = region
        self._done: dict[Node, Node] = {}
        self._unroller = Unroller(region, self.resolved, lambda formula: _truth(formula, region))

    def resolved(self, node: Node) -> Node:
        if isinstance(node, Symbol):
            return self._region.values.get(node.name, node)
        if isinstance(node, Number):
            return node
        if node not in self._done:
            self._done[node] = self._call(node)
        return self._done[node]

    def _call(self, node: Call) -> Node:
        head = node.head
        if head == "if":
            condition, taken, other = node.args
            return self.resolved(taken if _truth(self.resolved(condition), self._region) else other)
        if head in ("diff", "limit"):
            return self._local(node)
        if head in SAMPLE_FUNCTIONS or is_over_functions(node):
            return sample_value(node, self.resolved, self._region)
        if head in GENERATORS:
            return self._generated(node)
        if head == ENTRY:
            return self._unroller.entry(node)
        if head in RELATIONS and enumerates(node) and (truth := self._evaluated(node)) is not None:
            return Call("==" if truth else "!=", (ZERO, ZERO))  # its sides may be too small to write down
        args = tuple(map(self.resolved, node.args))
        if head == "sample":
            return self._unroller.sample(node, args)
        if head in POWERS:
            return self._power(node, *args)
        if head in FUNCTIONS:
            return self._function(node, args)
        if head == "/":
            self._require(Call("!=", (args[1], ZERO)), node)
        return call(head, *args)

    def _evaluated(self, node: Call) -> Node | bool | None:
        return evaluated(node, self._region.values, constant)

    def _generated(self, node: Call) -> Node:
        """An exact value is best, then the terms written out, and then bounds."""
        value = self._evaluated(node)
        if not isinstance(value, Node):
            return self._unroller.generated(node)
        if variables(value):
            with suppress(Undecided, TooLarge):
                return self._unroller.generated(node)
        return value

    def _require(self, condition: Node, node: Call) -> None:
        if not _truth(condition, self._region, required=True):
            raise Undefined(node)

    def _function(self, node: Call, args: tuple[Node, ...]) -> Node:
        function = FUNCTIONS[node.head]
        if function.definition:
            try:
                return self.resolved(instantiate(function.definition, args))
            except Undefined:
                raise Undefined(node) from None
        if function.domain:
            self._require(instantiate(function.domain, args), node)
        if function.shape == "whole" and not self._is_integer(args[0]):
            raise Undefined(node)
        return Call(node.head, args)

    def _power(self, node: Call, base: Node, exponent: Node) -> Node:
        power = Call(node.head, (base, exponent))
        whole = node.head == "**" and is_whole(exponent, self._region.integers)
        if whole and self._region.truth(Call(">=", (exponent, ZERO))):
            return power
        if not whole and not _truth(Call(">=", (base, ZERO)), self._region, required=True):
            if not self._is_integer(exponent):
                raise Undefined(node)
            if node.head != "**":
                raise Undecided("a negative base has a real exponent that happens to be an integer")
            return power
        if self._region.signs(exponent) <= {1}:
            return power
        if rational_value(exponent) == 0:
            return ONE
        if _truth(Call("!=", (base, ZERO)), self._region, required=self._region.signs(exponent) <= {-1}):
            return power
        self._require(Call(">=", (exponent, ZERO)), node)
        return ZERO if _truth(Call(">", (exponent, ZERO)), self._region) else ONE

    def _is_integer(self, tree: Node) -> bool:
        if is_whole(tree, self._region.integers):
            return True
        if self._region.enclose(tree).integers().is_empty:
            return False
        top, bottom = expanded(tree, self._region.signs)
        if top.keys() <= {()} and bottom == UNIT:
            return top.get((), 0) % 1 == 0
        raise Undecided("it is not evident whether an exponent, or the argument of a factorial, is an integer")

    def _local(self, node: Call) -> Node:
        """A derivative or a limit. These rules only find values: they never show that there is none."""
        if node.head == "diff":
            body, slope = unfold_derivative(node)
            self.resolved(node.args[2])
            self.resolved(body)
            with suppress(Undefined):
                return self.resolved(slope)
        else:
            with suppress(Undefined):
                return limit(node, resolve, self._region)
        raise Undecided(f"the {'derivative' if node.head == 'diff' else 'limit'} may not exist")
