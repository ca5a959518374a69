"""Definedness: from a tree as written to a plain tree with the same values on a region.

A plain tree has only numbers, variables, + - * / **, and the primitive functions. If `resolve` returns,
every subexpression that counts is defined on the whole region, and the result is continuous there
(but for the jump of 0**x at 0, near which it has no derivative).
"""

from contextlib import suppress

from ..language._functions import FUNCTIONS, SAMPLE_FUNCTIONS, instantiate
from ..language._tree import (
    ENTRY,
    GENERATORS,
    ONE,
    POWERS,
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    call,
    is_whole,
    rational_value,
    relations,
)
from ._derivative import unfold_derivative
from ._limits import limit
from ._normal_form import expanded
from ._outcomes import Undecided, Undefined
from ._region import Region
from ._terms import UNIT
from ._values import sample_value


def resolve(node: Node, region: Region) -> Node:
    """Raises Undefined if a subexpression is evidently undefined, and Undecided if that is not evident."""
    return _Resolver(region).plain(node)


def decide(formula: Node, region: Region) -> bool:
    """The truth of a formula that is evidently the same on the whole region."""
    return _truth(resolve(formula, region), region)


def _truth(formula: Node, region: Region, required: bool = False) -> bool:
    truth = region.truth(formula)
    if truth is None:
        raise Undecided(question=next(r for r in relations(formula) if region.truth(r) is None), required=required)
    return truth


class _Resolver:
    def __init__(self, region: Region) -> None:
        self._region = region
        self._done: dict[Node, Node] = {}

    def plain(self, node: Node) -> Node:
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
            return self.plain(taken if _truth(self.plain(condition), self._region) else other)
        if head in ("diff", "limit"):
            return self._local(node)
        if head in GENERATORS or head == ENTRY:
            raise Undecided("there is no rule for this collection")
        if head in SAMPLE_FUNCTIONS:
            return sample_value(node, self.plain, self._region)
        args = tuple(map(self.plain, node.args))
        if head in POWERS:
            return self._power(node, *args)
        if head in FUNCTIONS:
            return self._function(node, args)
        if head == "/":
            self._require(Call("!=", (args[1], ZERO)), node)
        return call(head, *args)

    def _require(self, condition: Node, node: Call) -> None:
        if not _truth(condition, self._region, required=True):
            raise Undefined(node)

    def _function(self, node: Call, args: tuple[Node, ...]) -> Node:
        function = FUNCTIONS[node.head]
        if function.definition:
            try:
                return self.plain(instantiate(function.definition, args))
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
            self.plain(node.args[2])
            self.plain(body)
            with suppress(Undefined):
                return self.plain(slope)
        else:
            with suppress(Undefined):
                return limit(node, self.plain, self._region)
        raise Undecided(f"the {'derivative' if node.head == 'diff' else 'limit'} may not exist")
