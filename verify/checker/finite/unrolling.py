"""Finite collections written out, term by term, where variables remain or an exact form is needed."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from ...language.binding import body_at
from ...language.collections import combined
from ...language.errors import InputError, TooLarge
from ...language.formulas import times
from ...language.functions import SAMPLE_FUNCTIONS, is_over_functions
from ...language.heads import ENTRY, ITERATE, MAXIMUM, MEAN, MINIMUM, SAMPLE_OF, SUM_OF, VECTOR_OF
from ...language.samples import Sample
from ...language.tree import ONE, ZERO, Call, Node, call, number, rational_value, variables
from ..metrics.values import sample_value
from ..outcomes import Undecided, Undefined
from ..region import Region
from .constants import Resolve, evaluated
from .members import all_signs, all_types
from .method_of_types import SOME_TYPES

MAX_TERMS = 400

_Item = TypeVar("_Item")

WrittenMember = tuple[Node, tuple[Node, ...]]  # its weight, and the values of the bound variables


class Unroller:
    """`resolved` resolves a tree on the region, and `truth` decides a resolved formula there."""

    def __init__(self, region: Region, resolved: Resolve, truth: Callable[[Node], bool], constant: Resolve) -> None:
        self._region, self._resolved, self._truth, self._constant = region, resolved, truth, constant
        self._terms = 0

    def term(self, node: Call) -> Node:
        """Of a generator, an exact value is best, then the terms written out, and then bounds."""
        if node.head in SAMPLE_FUNCTIONS or is_over_functions(node):
            return sample_value(node, self._resolved, self._region)
        if node.head == ENTRY:
            return self.entry(node)
        if node.head == "sample":
            return self.sample(node, tuple(map(self._resolved, node.args)))
        value = self.evaluated(node)
        if not isinstance(value, Node):
            return self.generated(node)
        if variables(value):
            with suppress(Undecided, TooLarge):
                return self.generated(node)
        return value

    def evaluated(self, node: Call) -> Node | bool | None:
        return evaluated(node, self._region.values, self._constant)

    def generated(self, node: Call) -> Node:
        collection = node.args[1]
        if node.head == ITERATE and isinstance(collection, Call):
            state = self._resolved(collection.args[0])
            for t in self._few(range(self._integer(collection.args[1], node, least=0))):
                state = self._resolved(body_at(node, state, number(t)))
            return state
        if node.head in (SUM_OF, MEAN) and isinstance(collection, Call) and collection.head == "sample":
            with suppress(Undecided, Undefined):  # if every term has a value, a weight that may be 0 does no harm
                rows = self._few(self._valid(collection, list(map(self._resolved, collection.args))))
                return self._combined(node, [(weight, (v, y)) for v, y, weight in map(_entries, rows)])
        return self._combined(node, self._members(collection))

    def _combined(self, node: Call, members: Sequence[WrittenMember]) -> Node:
        collection = node.args[1]
        if not members and node.head in (MEAN, MINIMUM, MAXIMUM):
            raise Undefined(node)
        weights, terms = [weight for weight, _ in members], [self._resolved(body_at(node, *m)) for _, m in members]
        if node.head == SAMPLE_OF:
            rows = zip(map(_entries, terms), weights, strict=True)
            return self.sample(node, [Call(",", (v, y, times(w, weight))) for (v, y, w), weight in rows])
        if node.head in (MINIMUM, MAXIMUM, VECTOR_OF):
            return self._resolved(combined(node.head, terms))
        weighted = call("+", *map(times, weights, terms)) if terms else ZERO
        is_share = node.head != MEAN or (isinstance(collection, Call) and collection.head == "iid")
        return weighted if is_share else call("/", weighted, _total(weights))

    def entry(self, node: Call) -> Node:
        vector, index = map(self._resolved, node.args)
        for position, entry in enumerate(_entries(vector)):
            if self._truth(Call("==", (index, number(position)))):
                return entry
        raise Undefined(node)

    def sample(self, node: Call, rows: Sequence[Node]) -> Node:
        """From resolved rows, without those of weight 0."""
        with suppress(InputError):
            return Sample.from_tree(Call("sample", tuple(rows))).to_tree()
        kept = (row for row in self._valid(node, rows) if self._truth(Call(">", (_entries(row)[2], ZERO))))
        return Call("sample", tuple(kept))

    def _valid(self, node: Call, rows: Sequence[Node]) -> Sequence[Node]:
        for v, y, weight in map(_entries, rows):
            in_range = (Call(">=", (v, ZERO)), Call("<=", (v, ONE)), Call(">=", (weight, ZERO)))
            if not (all(map(self._truth, in_range)) and any(self._truth(Call("==", (y, k))) for k in (ZERO, ONE))):
                raise Undefined(node)
        if not self._truth(Call(">", (call("+", ZERO, *(_entries(row)[2] for row in rows)), ZERO))):
            raise Undefined(node)
        return rows

    def _members(self, collection: Node) -> list[WrittenMember]:
        match collection:
            case Call("range", ends):
                first, end = (self._integer(end, collection) for end in ends)
                return [(ONE, (number(k),)) for k in self._few(range(first, end))]
            case Call("signs", (length,)):
                every = all_signs(collection, self._integer(length, collection, least=0))
                return [(ONE, (Call(",", tuple(map(number, signs))),)) for signs in self._few(every)]
            case Call("iid", (source, count)):
                rows, draws = self._rows(source), self._integer(count, collection, least=1)
                self._few(range(draws))
                return [_drawn(rows, counts) for counts in self._few(all_types(collection, draws, len(rows)))]
        return [(weight, (v, y)) for v, y, weight in self._few(self._rows(collection))]

    def _rows(self, sample: Node) -> list[tuple[Node, ...]]:
        if isinstance(sample, Call) and sample.head == SOME_TYPES:
            raise Undecided("named types are not written out")
        return list(map(_entries, _entries(self._resolved(sample))))

    def _few(self, members: Iterable[_Item]) -> list[_Item]:
        listed = list(islice(members, max(MAX_TERMS - self._terms, 0) + 1))
        self._terms += len(listed)
        if self._terms > MAX_TERMS:
            raise Undecided(f"there are more than {MAX_TERMS} terms to write out")
        return listed

    def _integer(self, tree: Node, needed_by: Call, least: int | None = None) -> int:
        resolved = self._resolved(tree)
        bounds = self._region.enclose(resolved)
        if bounds.exact is None:
            candidates = bounds.integers()
            if candidates.is_empty:
                raise Undefined(needed_by)
            if candidates.high < candidates.low + MAX_TERMS:
                raise Undecided(question=Call("<=", (resolved, number(math.floor(candidates.low)))))
            raise Undecided("the size of a collection varies")
        if bounds.exact.denominator > 1 or (least is not None and bounds.exact < least):
            raise Undefined(needed_by)
        return int(bounds.exact)


def _entries(literal: Node) -> tuple[Node, ...]:
    if not (isinstance(literal, Call) and literal.head in (",", "sample")):
        raise Undecided("this is not one particular sample or vector")
    return literal.args


def _drawn(rows: Sequence[tuple[Node, ...]], counts: Sequence[int]) -> WrittenMember:
    size = _total([weight for _, _, weight in rows])
    chance: Node = number(math.factorial(sum(counts)) // math.prod(map(math.factorial, counts)))
    drawn = [(row, number(count)) for row, count in zip(rows, counts, strict=True) if count]
    for (_, _, weight), count in drawn:
        chance = times(chance, call("**", call("/", weight, size), count))
    return chance, (Call("sample", tuple(Call(",", (v, y, count)) for (v, y, _), count in drawn)),)


def _total(weights: Sequence[Node]) -> Node:
    total = call("+", *weights)
    value = rational_value(total)
    return total if value is None else number(value)
