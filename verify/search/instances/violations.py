"""How far a formula about reals is from true, in floats, at many points at once.

A quantifier over an interval is tried on a few of its points, so only the checker can say that one holds.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, reduce

import numpy as np

from ...checker.interface.proofs import spend
from ...language.abstract.domains import is_integral, parts_of
from ...language.binding import generator_parts
from ...language.heads import (
    ALL,
    ANY,
    BINDERS,
    FILTER,
    FINITE,
    INTEGRAL,
    MEAN,
    NEGATION,
    PRODUCT_OF,
    RELATIONS,
    SUM_OF,
    SUPREMUM,
)
from ...language.tree import INFINITY, MINUS_INFINITY, Call, Node, walk
from ...numeric.arrays import ArrayEvaluator, Arrays, Value
from ...numeric.balls import NoEstimate
from ..deduction.algebra import head_of
from .estimates import DRAWS, ZOOMS, Drawn, added_up, highest, quadrature

CLOSE, APART = 1e-11, 1e-8  # shares of the size of the two sides
SMALLEST = 1e-5  # the least such size, since a term that should be 0 may hold the rounding of larger ones
FAILING = 0.02  # the least that a false formula scores, so that fewer false parts is better
_WORK = (0.1, 0.4, 8)  # of one operation, by how many runs of quantifiers are around it
_OFFSETS = np.array([0, 1, 0.5, 2, 0.25, 3, 1.5, 0.1, 4, 0.75, 10, 0.01, 1.25, 6, 100, 0.4, 1e-6, 1e4, 0.001, 1.01])
_CLOSE_OFFSETS = np.array([1e-2, 1e-4])
_COUNTS = np.array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 20, 40, 0, 1, 2])


class Violations(ArrayEvaluator):
    """The points run along the last axis. Each run of quantifiers adds an axis before it."""

    def __init__(
        self, arrays: Arrays, depth: int = 1, outer: "Violations | None" = None, own: tuple[str, ...] = ()
    ) -> None:
        self.arrays, self._depth, self._outer, self._own = arrays, depth, outer, own
        self._done: dict[Node, Value] = {}
        self._errors: dict[Node, Value] = {}  # of the suprema and integrals that were estimated

    def of(self, term: Node) -> Value:
        return self.value(term, self.arrays)

    def value(self, node: Node, arrays: Arrays) -> Value:
        if not isinstance(node, Call) or arrays is not self.arrays:
            return super().value(node, arrays)
        if self._outer and node.free.isdisjoint(self._own):
            return self._outer.of(node)
        if (found := self._done.get(node)) is None:
            spend(_WORK[self._depth - 1])
            if node.head == "if":
                test = self.score(node.args[0])
                found = np.where(test == 0, self.of(node.args[1]), self.of(node.args[2]))
            else:
                found = super().value(node, arrays)
            self._done[node] = found
        return found

    def score(self, formula: Node, wanted: bool = True) -> Value:
        """0 where it has the wanted truth value."""
        assert isinstance(formula, Call)
        head, args = formula.head, formula.args
        if head in RELATIONS:
            return self._relation(head if wanted else NEGATION[head], *args)
        if head == "not":
            return self.score(args[0], not wanted)
        if head == FINITE:
            return np.float64(0 if wanted else 1)
        if head in (ALL, ANY):
            inner, body, is_inside = self._under(formula)
            is_all = (head == ALL) == wanted
            scores = np.where(is_inside, inner.score(body, wanted), 0 if is_all else 1)
            return (np.max if is_all else np.min)(inner._spread(scores), axis=0)
        parts = [(part, wanted != (head == "implies" and not place)) for place, part in enumerate(args)]
        if (head == "and") == wanted:
            return reduce(np.add, (self.score(*part) for part in parts))
        estimated = []
        for part in parts:
            with suppress(NoEstimate):  # another alternative may do
                estimated.append(self.score(*part))
        if not estimated:
            raise NoEstimate
        return reduce(np.minimum, estimated)

    def _relation(self, head: str, left: Node, right: Node) -> Value:
        terms = [self.of(term) for side in (left, right) for term in _terms(side)]
        gap, size = self.of(left) - self.of(right), sum(map(np.abs, terms)) + SMALLEST
        error = (self.error(left) + self.error(right)) / size if self._known_errors() else 0.0
        if (is_infinite := np.isinf(gap)).any():
            gap, error = np.where(is_infinite, np.sign(gap), gap / size), np.where(is_infinite, 0, error)
        else:
            gap = gap / size
        gap = -gap if head[0] == "<" else gap
        match head:
            case "==":
                miss = np.abs(gap) - CLOSE - error
            case "!=":
                miss = APART + np.minimum(error, 1) - np.abs(gap)
            case _:
                miss = -gap + (-CLOSE - error if "=" in head else APART + np.minimum(error, 1))
        if self._depth > 1:  # a far member of an interval, at which both sides overflow, says nothing
            miss = np.where(np.isnan(miss) & reduce(np.logical_or, map(np.isinf, terms)), 0, miss)
        return np.where(miss <= 0, 0, np.where(np.isnan(miss), 2, FAILING + miss))

    def error(self, term: Node) -> Value:
        """How far the errors of its estimated parts may move a term that has been evaluated."""
        total: Value = np.float64(0)
        for part, error in self._known_errors():
            if part in _loops(term):
                moved = Violations(self.arrays, self._depth)
                moved._done = {each: self.of(each) for each in _loops(term)} | {part: self.of(part) + error}
                total = total + np.abs(moved.of(term) - self.of(term))
        return total

    def _known_errors(self) -> list[tuple[Node, Value]]:
        return [*self._errors.items(), *(self._outer._known_errors() if self._outer else ())]

    def _spread(self, values: Value) -> Value:
        return np.broadcast_to(values, np.broadcast_shapes(np.shape(values), (DRAWS,) + (1,) * (self._depth - 1)))

    def _under(self, loop: Call, points: Sequence[Value] = ()) -> tuple["Violations", Node, Value]:
        """For a run of like loops: an evaluator for its body, that body, and which draws are members.

        `points` has the draws of each of its variables, if they are not to be the usual ones.
        """
        if self._depth > 2:
            raise NoEstimate
        arrays, head, is_inside, names, body = dict(self.arrays), loop.head, np.True_, list[str](), loop
        tree: Node = loop
        while isinstance(tree, Call) and tree.head == head and (not names or head in (ALL, ANY, SUPREMUM)):
            body, source, (name,) = generator_parts(tree)  # type: ignore[assignment]
            test = source if isinstance(source, Call) and source.head == FILTER else None
            inner = Violations(dict(arrays), self._depth + 1, self, tuple(names))
            given = points[len(names)] if points else None
            arrays[name], own = inner._draws(test.args[1] if test else source, len(names), head, given)
            names.append(name)
            if test:
                tested = {**arrays, generator_parts(test)[2][0]: arrays[name]}
                own = own & (Violations(tested, self._depth + 1).score(test.args[0]) == 0)
            is_inside, tree = is_inside & own, body
        return Violations(arrays, self._depth + 1, self, tuple(names)), tree, is_inside

    def _ends(self, ends: tuple[Node, ...]) -> list[Value]:
        return [None if end in (INFINITY, MINUS_INFINITY) else self.of(end) for end in ends]

    def _draws(self, source: Node, place: int, head: str, given: Value | None) -> tuple[Value, Value]:
        is_range = isinstance(source, Call) and source.head == "range"
        kind, ends = ("integers [)", source.args) if isinstance(source, Call) and is_range else parts_of(source)
        low, high = self._ends(ends)
        shape, is_whole = (DRAWS,) + (1,) * (self._depth - 1), is_range or is_integral(source)
        order = np.random.default_rng(place).permutation(DRAWS) if place else np.arange(DRAWS)
        offsets, signs = (
            np.tile(_COUNTS if is_whole else _OFFSETS, 2)[order].reshape(shape),
            np.repeat([1, -1], DRAWS // 2)[order].reshape(shape),
        )
        if not is_whole:  # two pairs of close points, since a function may bend sharply just at the origin
            offsets[-2:] = _CLOSE_OFFSETS.reshape(2, *shape[1:]) * (place == 0)
        if given is not None:
            draws = given
        elif head in (SUM_OF, MEAN, PRODUCT_OF):
            draws = low + np.arange(DRAWS).reshape(shape)
        elif low is None or high is None:
            draws = low + offsets if low is not None else high - offsets if high is not None else signs * offsets
        else:
            inward = offsets if is_whole else (high - low) * offsets / (1 + offsets)
            draws = np.where(signs > 0, low + inward, high - inward)
        brackets = "[]" if head == SUPREMUM and not is_whole else kind[-2:]  # a supremum need not be attained
        above = True if low is None else draws >= low if brackets[0] == "[" else draws > low
        below = True if high is None else draws <= high if brackets[1] == "]" else draws < high
        return draws, above & below

    def _unresolved(self, node: Call, arrays: Arrays) -> Value:
        if node.head in METRICS:
            return metric_values(node, self)
        if node.head not in (SUM_OF, MEAN, PRODUCT_OF, SUPREMUM, INTEGRAL):
            raise NoEstimate
        if node.head in (SUPREMUM, INTEGRAL):
            value, self._errors[node] = self._supremum(node) if node.head == SUPREMUM else self._integral(node)
            return value
        inner, body, is_inside = self._under(node)
        terms = inner._spread(inner.of(body))
        if node.head == PRODUCT_OF:
            return np.prod(np.where(is_inside, terms, 1), axis=0)
        total = np.sum(np.where(is_inside, terms, 0), axis=0)
        return total if node.head == SUM_OF else total / np.sum(inner._spread(is_inside), axis=0)

    def _integral(self, node: Call) -> tuple[Value, Value]:
        low, high = self._ends(parts_of(node.args[1])[1])
        points, weights = quadrature(low, high, (DRAWS,) + (1,) * self._depth)
        inner, body, _ = self._under(node, [points])
        return added_up(inner._spread(inner.of(body)) * weights)

    def _supremum(self, node: Call) -> tuple[Value, Value]:
        def terms_at(points: Sequence[Value]) -> Drawn:
            inner, body, is_inside = self._under(node, points)
            values = np.where(is_inside, inner._spread(inner.of(body)), np.nan)
            return Drawn([inner.arrays[name] for name in inner._own], values, inner.error(body))

        inside = [part for part in walk(node) if head_of(part) == SUPREMUM]
        is_whole = any(map(_is_over_integers, inside))
        return highest(terms_at, 0 if is_whole else 1 if self._depth > 1 or inside[1:] else ZOOMS)


def _is_over_integers(loop: Node) -> bool:
    assert isinstance(loop, Call)
    source = loop.args[1]
    return _is_over_integers(source) if head_of(source) == FILTER else head_of(source) == "range" or is_integral(source)


@lru_cache(maxsize=4096)
def _loops(tree: Node) -> frozenset[Node]:
    """The outermost ones."""
    if not isinstance(tree, Call):
        return frozenset()
    return frozenset({tree}) if tree.head in BINDERS else frozenset().union(*map(_loops, tree.args))


def _terms(tree: Node) -> Iterator[Node]:
    if isinstance(tree, Call) and tree.head in ("+", "-"):
        for part in tree.args:
            yield from _terms(part)
    else:
        yield tree


METRICS = {"smce": 50, "pgap": 50, "dual_smce": 50, "dual_pgap": 5}  # how many samples make a unit of work


def metric_values(use: Call, evaluator: Violations) -> Value:
    """Of a sample whose rows vary from point to point."""
    from ...metrics._small import evaluate_batch  # loads the compiled code

    assert isinstance(use.args[0], Call)
    rows = [[evaluator.of(entry) for entry in row.args] for row in use.args[0].args if isinstance(row, Call)]
    table = np.array(np.broadcast_arrays(*(entry for row in rows for entry in row)))
    v, y, weight = table.reshape(len(rows), 3, -1).transpose(1, 2, 0)
    spend(len(v) / METRICS[use.head])
    are_rows = (v >= 0) & (v <= 1) & (weight >= 0) & (weight < np.inf) & ((y == 0) | (y == 1))
    are_samples, values = are_rows.all(axis=1) & (weight.sum(axis=1) > 0), np.full(len(v), np.nan)
    values[are_samples] = evaluate_batch(use.head, y[are_samples], v[are_samples], weight[are_samples])
    return values.reshape(table.shape[1:])
