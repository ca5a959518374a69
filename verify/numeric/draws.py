"""Many points of a region at once, in floats, crowded towards its corners. They steer a search and decide nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from ..language.binding import replaced
from ..language.heads import RELATIONS
from ..language.tree import Call, Node, Number, call, difference, relations, variables
from .arrays import ArrayEvaluator, Arrays, Floats, Value
from .balls import NoEstimate

Truths = NDArray[np.bool_]

ROUNDING = 1e-12
CLOSEST_DIGITS = 12  # how near a draw comes to an end


class Draws(ArrayEvaluator):
    """A value is nan at the points where it is undefined."""

    def __init__(self, columns: Mapping[str, Floats], count: int) -> None:
        self.columns, self.count = dict(columns), count
        self._values: dict[Node, Floats] = {}
        self._parts: dict[Node, Value] = {}

    def __call__(self, tree: Node) -> Floats:
        if tree not in self._values:
            with np.errstate(all="ignore"):
                values = np.broadcast_to(self.value(tree, self.columns), self.count)
            self._values[tree] = np.where(np.isfinite(values), values, np.nan)
        return self._values[tree]

    def holds(self, formula: Node, tolerance: float = ROUNDING, floor: float = 0) -> Truths:
        """Sides that may be equal are, if they differ by a share `tolerance` of their terms, or by `floor`."""
        match formula:
            case Call("and" | "or" as word, parts):
                truths = [self.holds(part, tolerance, floor) for part in parts]
                return reduce(np.logical_and if word == "and" else np.logical_or, truths)
            case Call(head, (left, right)) if head in RELATIONS:
                gap = self(left) - self(right)
                if 0 in RELATIONS[head]:
                    size = sum(abs(self(term)) for side in (left, right) for term in _terms(side))
                    gap = np.where(abs(gap) <= tolerance * size + floor, 0, gap)
                return np.isin(np.sign(gap), list(RELATIONS[head]))
        raise NoEstimate

    def slack(self, formula: Node) -> Floats:
        """The room that a formula has, which is negative where it fails."""
        match formula:
            case Call("and" | "or" as word, parts):
                return reduce(np.minimum if word == "and" else np.maximum, map(self.slack, parts))
            case Call(head, (left, right)) if head in RELATIONS:
                gap = self(left) - self(right)
                return {"<": -gap, ">": gap, "=": -np.abs(gap), "!": np.abs(gap)}[head[0]]
        raise NoEstimate

    def where(self, kept: Truths) -> Draws:
        return Draws({name: values[kept] for name, values in self.columns.items()}, int(kept.sum()))

    @staticmethod
    def joined(parts: Sequence[Draws]) -> Draws:
        columns = {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns}
        return Draws(columns, sum(part.count for part in parts))

    def _call(self, node: Call, arrays: Arrays) -> Value:
        if node not in self._parts:
            self._parts[node] = super()._call(node, arrays)
        return self._parts[node]


def draw(facts: Iterable[Node], names: Sequence[str], integers: Collection[str], count: int, seed: int = 0) -> Draws:
    """Up to `count` points at which no fact fails. Each variable in turn is put within what the earlier ones allow."""
    rng, columns = np.random.default_rng(seed), dict[str, Floats]()
    usable = [fact for fact in facts if variables(fact) <= set(names)]
    for name in names:
        due = [fact for fact in usable if name in variables(fact) and variables(fact) <= {name, *columns}]
        due = [side for fact in due for side in _unfolded(fact, name)]
        with np.errstate(all="ignore"):
            values = _spread(*_allowed(name, due, columns, count), list(columns.values()), rng)
        columns[name] = np.round(values) if name in integers else values
    drawn, kept = Draws(columns, count), np.ones(count, dtype=bool)
    for fact in usable:
        kept &= drawn.holds(fact) | _is_undefined(fact, drawn)
    return drawn.where(kept)


def _unfolded(fact: Node, name: str) -> list[Node]:
    """abs(a) + b <= c, or a**2 <= c, as two facts, which may be linear in the variable."""
    match fact:
        case Call("<=", (Call("**", (base, Number(exponent))), most)) if exponent == 2 and name in variables(base):
            return [Call("<=", (value, call("sqrt", most))) for value in (base, call("-", base))]
        case Call("<" | "<=", (smaller, _)):
            for term in _rising_parts(smaller):
                if term.head == "abs" and name in term.free:
                    return [replaced(fact, term, value) for value in (term.args[0], call("-", term.args[0]))]
    return [fact]


def _rising_parts(tree: Node) -> Iterator[Call]:
    """Those with which the tree is likely to rise."""
    if isinstance(tree, Call):
        yield tree
        for part in {"+": tree.args, "/": tree.args[:1], "if": tree.args[1:]}.get(tree.head, ()):
            yield from _rising_parts(part)


def _allowed(name: str, facts: Sequence[Node], columns: Mapping[str, Floats], count: int) -> tuple[Floats, Floats]:
    """The ends that the facts give to a variable, as far as they are linear in it."""
    low, high = np.full(count, -np.inf), np.full(count, np.inf)
    trials = [Draws({**columns, name: np.full(count, value)}, count) for value in (0.0, 1.0, -2.0)]
    for fact in facts:
        if isinstance(fact, Call) and fact.head in RELATIONS.keys() - {"!="}:
            at_zero, at_one, further = (trial(difference(*fact.args)) for trial in trials)
            slope = at_one - at_zero
            slope[~np.isclose(further, at_zero - 2 * slope)] = 0
            root, signs = -at_zero / slope, RELATIONS[fact.head]
            is_lowest = (slope != 0) & ~np.isin(-np.sign(slope), list(signs))
            is_highest = (slope != 0) & ~np.isin(np.sign(slope), list(signs))
            low, high = np.where(is_lowest, np.fmax(low, root), low), np.where(is_highest, np.fmin(high, root), high)
    return low, high


def _spread(low: Floats, high: Floats, earlier: list[Floats], rng: np.random.Generator) -> Floats:
    """At an end, near one, at or near an earlier variable's value, or anywhere between."""
    count = len(low)
    reach = 10 ** (3 * rng.random(count) ** 2)  # in place of an infinite end
    low = np.where(np.isfinite(low), low, np.fmin(high, 0) - reach)
    high = np.where(np.isfinite(high), high, np.fmax(low, 0) + reach)
    small = 10 ** -(CLOSEST_DIGITS * rng.random(count) ** 3) * (high - low)
    other = np.array(earlier)[rng.integers(len(earlier), size=count), np.arange(count)] if earlier else (low + high) / 2
    anywhere = low + rng.random(count) * (high - low)
    options = [low, high, low + small, high - small, other, other + small, other - small, anywhere, anywhere]
    chosen: Floats = np.choose(rng.integers(len(options), size=count), options)
    return np.clip(chosen, low, high)


def _is_undefined(fact: Node, drawn: Draws) -> Truths:
    return np.isnan(sum(drawn(side) for relation in relations(fact) for side in relation.args))


def _terms(tree: Node) -> tuple[Node, ...]:
    return tree.args if isinstance(tree, Call) and tree.head == "+" else (tree,)
