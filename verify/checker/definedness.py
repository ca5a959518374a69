"""Definedness: from a tree as written to a resolved tree with the same values on a region.

A resolved tree has only numbers, variables, + - * / **, and the primitive functions. If `resolve` returns,
every subexpression that counts is defined on the whole region, and the result is continuous there
(but for the jumps of floor, and that of 0**x at 0, near which they have no derivative).
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from ..language.binding import substitute
from ..language.formulas import enumerates
from ..language.functions import FUNCTIONS, SAMPLE_FUNCTIONS, instantiate
from ..language.heads import ABSTRACT, APPLY, BINDERS, ENTRY, GENERATORS, LOCAL_OPERATORS, POWERS, RELATIONS
from ..language.tree import ONE, ZERO, Call, Node, Number, Symbol, call, is_whole, rational_value, relations
from .algebra.derivative import unfold_derivative
from .algebra.normal_form import expanded
from .algebra.terms import UNIT
from .limits import limit
from .outcomes import Undecided, Undefined
from .region import Region
from .work import spend

if TYPE_CHECKING:
    from .finite.unrolling import Unroller

_OF_COLLECTIONS = frozenset({*SAMPLE_FUNCTIONS, *GENERATORS, ENTRY, "sample"})


def resolve(node: Node, region: Region) -> Node:
    """Raises Undefined if a subexpression is evidently undefined, and Undecided if that is not evident."""
    return _Resolver(region).resolved(node)


def decide(formula: Node, region: Region) -> bool:
    """The truth of a formula that is evidently the same on the whole region."""
    return _truth(resolve(formula, region), region)


def constant(node: Node) -> Node:
    """The resolved form of a tree with no variables."""
    return resolve(node, Region())


def evaluated_parts(tree: Node) -> Iterator[Call]:
    """Calls that are defined wherever the tree is, each after its arguments. It does not look inside a binder."""
    if isinstance(tree, Call):
        is_strict = not any(tree.head in heads for heads in (_OF_COLLECTIONS, BINDERS, ABSTRACT, (APPLY,)))
        for argument in tree.args[:1] if tree.head == "if" else tree.args if is_strict else ():
            yield from evaluated_parts(argument)
        yield tree


def necessary_conditions(tree: Node) -> Iterator[Node]:
    """Relations that are true wherever the tree is defined, such as x > 0 for log(x)."""
    for part in dict.fromkeys(evaluated_parts(tree)):
        spend(1)
        function = FUNCTIONS.get(part.head)
        if function and function.definition:
            own = necessary_conditions(instantiate(function.definition, [Symbol("x"), Symbol("y")]))
            yield from (substitute(condition, dict(zip("xy", part.args, strict=False))) for condition in own)
        elif function and function.domain:
            yield from relations(instantiate(function.domain, part.args))
        elif part.head == "/":
            yield Call("!=", (part.args[1], ZERO))
        elif part.head in POWERS and (exponent := rational_value(part.args[1])) is not None:
            yield from [Call(">=", (part.args[0], ZERO))] if exponent.denominator > 1 else []
            yield from [Call("!=", (part.args[0], ZERO))] if exponent < 0 else []


def _truth(formula: Node, region: Region, required: bool = False) -> bool:
    truth = region.truth(formula)
    if truth is None:
        raise Undecided(question=next(r for r in relations(formula) if region.truth(r) is None), required=required)
    return truth


class _Resolver:
    def __init__(self, region: Region) -> None:
        self._region = region
        self._done: dict[Node, Node] = {}

    @cached_property
    def _collections(self) -> "Unroller":
        """Loaded on first use, so that a claim about reals trusts none of that code."""
        from .finite.unrolling import Unroller

        return Unroller(self._region, self.resolved, lambda formula: _truth(formula, self._region), constant)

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
        if node.is_abstract or head == APPLY:
            raise Undecided("only the rules for whole theorems read this")
        if head == "if":
            condition, taken, other = node.args
            return self.resolved(taken if _truth(self.resolved(condition), self._region) else other)
        if head in LOCAL_OPERATORS:
            return self._local(node)
        if head in _OF_COLLECTIONS:
            return self._collections.term(node)
        if head in RELATIONS and enumerates(node) and (truth := self._collections.evaluated(node)) is not None:
            return Call("==" if truth else "!=", (ZERO, ZERO))  # its sides may be too small to write down
        args = tuple(map(self.resolved, node.args))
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
                return self.resolved(instantiate(function.definition, args))
            except Undefined:
                raise Undefined(node) from None
        if function.domain:
            self._require(instantiate(function.domain, args), node)
        if function.shape == "whole" and not self._is_integer(args[0]):
            raise Undefined(node)
        if node.head == "floor" and (value := self._region.enclose(Call("floor", args)).exact) is not None:
            return Number(value)
        return args[0] if node.head == "floor" and is_whole(args[0], self._region.integers) else Call(node.head, args)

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
