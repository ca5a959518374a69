"""Numbers for a pattern's unknowns at which a formula seems true.

An equation or a bound that is linear in its latest unknown is met by solving for that one, so a recurrence is run
forwards. The rest is left to a small genetic search over simple numbers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache

import numpy as np

from ...checker.interface.proofs import Region, resolve
from ...language.abstract.domains import NATURALS, REALS
from ...language.binding import body_at, generator_parts, substitute
from ...language.formulas import conjuncts, relation_gap
from ...language.heads import ALL, RELATIONS
from ...language.tree import (
    ONE,
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    call,
    difference,
    number,
    rational_value,
    variables,
    walk,
)
from ...numeric.arrays import Floats, Value
from ...numeric.simplify import length, tidy
from ..reals.drafts import attempt
from .gradients import gradient
from .patterns import MAX_ENTRIES, Unknown
from .violations import CLOSE, Violations

SIMPLE = np.array(
    [
        0,
        1,
        -1,
        2,
        1 / 2,
        -2,
        -1 / 2,
        3,
        1 / 4,
        4,
        3 / 4,
        -3,
        1 / 3,
        1 / 10,
        10,
        3 / 2,
        2 / 3,
        3 / 5,
        4 / 5,
        9 / 10,
        -1 / 10,
        5,
        1 / 100,
        99 / 100,
        100,
    ]
)
MAX_COUNT = 10**9
_ODDS = 1 / (np.arange(len(SIMPLE)) + 1.5)


@dataclass(frozen=True)
class Solved:
    """A relation whose gap is linear in one unknown, or in its square."""

    place: int
    gap: Node
    head: str
    is_squared: bool = False


@dataclass
class Population:
    """For each unknown and point: its own number, and whether it is put at a bound even if that number meets it."""

    numbers: Floats
    are_tight: Value

    def taking(self, columns: Value) -> "Population":
        return Population(self.numbers[:, columns], self.are_tight[:, columns])

    def joined(self, other: "Population") -> "Population":
        return Population(np.hstack([self.numbers, other.numbers]), np.hstack([self.are_tight, other.are_tight]))


class Solver:
    def __init__(self, unknowns: Sequence[Unknown], assumed: Node, seed: int, held: str = "") -> None:
        """The unknown named `held` comes first, and is never solved for or simplified."""
        self.held, self.unknowns = held, sorted(unknowns, key=lambda each: (each.symbol.name != held, each.time))
        self.names, self._rng = [each.symbol.name for each in self.unknowns], np.random.default_rng(seed)
        self._are_whole = np.array([each.is_whole for each in self.unknowns], dtype=bool).reshape(-1, 1)
        self._bounds: dict[int, list[Call]] = {}
        self._solved = sorted(self._plan(assumed, held), key=lambda each: (each.place, each.head == "=="))
        self._counts = list(self._counted(assumed))

    def _counted(self, assumed: Node) -> Iterator[Solved]:
        """Bounds that are linear in a whole number which may be as large as it needs to be."""
        for relation in _plain_relations(assumed):
            for place, name in enumerate(self.names) if relation.head[0] in "<>" and len(relation.free) > 1 else ():
                is_count = self.unknowns[place].is_whole and self._choices(place)[0].max() >= SIMPLE.max()
                if is_count and _degrees(relation_gap(relation), name) == {0, 1}:
                    yield Solved(place, relation_gap(relation), relation.head)

    def raised(self, population: Population) -> Population:
        """With each count, such as the size of a sample, made large enough for its bounds. One may rest on another."""
        if not self._counts:
            return population
        arrays, numbers = dict(self.completed(population)[0].arrays), population.numbers.copy()
        for each in self._counts * 2:
            name = self.names[each.place]
            rest, at_one = (Violations(arrays | {name: np.float64(value)}).of(each.gap) for value in (0, 1))
            least = np.ceil(rest / (rest - at_one))
            is_short = (at_one > rest) & (arrays[name] < least) & (least < MAX_COUNT)
            numbers[each.place] = arrays[name] = np.where(is_short, least, arrays[name])
        return Population(numbers, population.are_tight)

    def bulk(self, population: Population) -> Value:
        """The logarithm of the product of its counts."""
        counts = population.numbers[sorted({each.place for each in self._counts})]
        return np.sum(np.log(np.maximum(counts, 1)), axis=0)

    def _plan(self, assumed: Node, held: str) -> Iterator[Solved]:
        places, equated = {name: place for place, name in enumerate(self.names)}, set[int]()
        for relation in _plain_relations(assumed):
            own = sorted((places[name] for name in relation.free), reverse=True)
            if len(own) == 1:
                self._bounds.setdefault(own[0], []).append(relation)
            gap = _without_roots(relation)
            for place in own[:1] if relation.head in ("==", ">=", "<=") else ():
                name = self.names[place]
                if place in equated or name == held or (relation.head != "==" and not own[1:]):
                    continue
                if (degrees := _degrees(gap, name)) <= {0, 1} or (degrees <= {0, 2} and relation.head == "=="):
                    equated |= {place} if relation.head == "==" else set()
                    if not self.unknowns[place].is_whole or not own[1:]:
                        yield Solved(place, gap, relation.head, 2 in degrees)

    def drawn(self, size: int) -> Population:
        numbers = np.array([self._draws(place, size) for place in range(len(self.names))]).reshape(-1, size)
        for place in range(1, len(self.names)):  # claims are often tight where two numbers are equal
            copied = numbers[self._rng.integers(place, size=size), np.arange(size)]
            is_fitting = np.isin(copied, self._choices(place)[0]) & (self._rng.random(size) < 0.15)
            numbers[place] = np.where(is_fitting, copied, numbers[place])
        return Population(numbers, self._rng.random(numbers.shape) < self._rng.choice([0.5, 0.9, 1], size))

    def _draws(self, place: int, size: int) -> Floats:
        choices, odds = self._choices(place)
        return self._rng.choice(choices, size, p=odds / odds.sum())

    @cache  # noqa: B019
    def _choices(self, place: int) -> tuple[Floats, Floats]:
        """The simple numbers within an unknown's own bounds, and those near its bounds."""
        bounds, name = self._bounds.get(place, []), self.names[place]
        ends = {abs(float(part.value)) for bound in bounds for part in _numbers(bound)} - set(SIMPLE)
        near = np.array([sign * end + step for end in sorted(ends) for sign in (1, -1) for step in (0, 1, -1, 0.5)])
        numbers, odds = np.hstack([SIMPLE, near]), np.hstack([_ODDS, np.full(len(near), 0.2)])
        evaluator = Violations({name: numbers})
        are_inside = (numbers % 1 == 0) | ~self._are_whole[place]
        for bound in bounds:
            are_inside &= evaluator.score(bound) == 0
        return (numbers[are_inside], odds[are_inside]) if are_inside.any() else (numbers[:2], odds[:2])

    def mutated(self, parents: Population, size: int) -> Population:
        rng, children = self._rng, parents.taking(self._rng.integers(parents.numbers.shape[1], size=size))
        fresh, shape = self.drawn(size), children.numbers.shape
        rate = rng.choice([1, 2, 4], size) / max(len(self.names), 4)
        scale = 10.0 ** rng.integers(-2, 1, shape)
        moved = np.where(
            rng.random(shape) < 0.7,
            children.numbers * np.exp(scale * rng.normal(size=shape)),
            children.numbers + scale * rng.normal(size=shape),
        )
        digits = 10.0 ** np.clip(np.floor(np.log10(np.abs(moved) + 1e-9)) - rng.integers(0, 3, shape), -6, 6)
        moved = np.where(
            self._are_whole, np.round(children.numbers + rng.normal(size=shape)), np.round(moved / digits) * digits
        )
        numbers = np.where(rng.random(shape) < 0.5, fresh.numbers, moved)
        is_changed = rng.random(shape) < rate
        return Population(
            np.where(is_changed, numbers, children.numbers),
            np.where(rng.random(shape) < rate, fresh.are_tight, children.are_tight),
        )

    def holding(self, population: Population, values: Floats) -> Population:
        return Population(np.vstack([values, population.numbers[1:]]), population.are_tight)

    def completed(self, population: Population) -> tuple[Violations, list[Value]]:
        """An evaluator at the points, and for each solved relation, where it set its unknown."""
        arrays, were_set = dict(zip(self.names, population.numbers, strict=True)), []
        for each in self._solved:
            name = self.names[each.place]
            rest, at_one = (Violations(arrays | {name: np.float64(value)}).of(each.gap) for value in (0, 1))
            own, slope = arrays[name], at_one - rest
            root = np.sqrt(-rest / slope) * np.where(own < 0, -1, 1) if each.is_squared else -rest / slope
            is_needed = (each.head == "==") | population.are_tight[each.place].astype(bool) | (rest + slope * own < 0)
            were_set.append(is_needed & np.isfinite(root))
            arrays[name] = np.where(were_set[-1], np.where(np.abs(root) < 1e-13, 0, root), own)
        return Violations(arrays), were_set

    def simplified(self, point: Population, formula: Node) -> Population:
        """With simpler numbers, one at a time, while the formula still seems true."""
        for place in range(len(self.names)) if len(self.names) < 60 else ():
            own, choices = point.numbers[place, 0], self._choices(place)[0][:12]
            if any(each.place == place for each in self._counts):
                choices = np.minimum(choices, own)
            if self.names[place] != self.held and (own != choices[0] or point.are_tight[place, 0]):
                tried = point.taking(np.zeros(len(choices) + 1, dtype=int))
                tried.numbers[place, :-1], tried.are_tight[place, :-1] = choices, False
                scores = np.broadcast_to(self.completed(tried)[0].score(formula), len(choices) + 1)
                point = tried.taking([int(np.argmin(np.where(scores == 0, 0, 1)))]) if np.any(scores == 0) else point
        return point

    def exactly(self, point: Population, held: Node | None = None) -> dict[str, Node]:
        values: dict[str, Node] = {
            name: number(Fraction(float(own)).limit_denominator(10**6))
            for name, own in zip(self.names, point.numbers[:, 0], strict=True)
        }
        values |= {self.held: held} if held else {}
        for each, was_set in zip(self._solved, self.completed(point)[1], strict=True):
            if was_set[0]:
                name = self.names[each.place]
                rest, at_one = (_simplest(substitute(each.gap, values | {name: value})) for value in (ZERO, ONE))
                root = _simplest(Call("/", (rest, difference(rest, at_one))))
                sign = number(-1 if point.numbers[each.place, 0] < 0 else 1)
                values[name] = _simplest(call("*", sign, Call("sqrt", (root,)))) if each.is_squared else root
        return values


def _simplest(constant: Node) -> Node:
    if (value := rational_value(constant)) is not None:
        return number(value)
    with attempt():
        constant = min(tidy(resolve(constant, Region()), Region()), constant, key=length)
    return constant if (value := rational_value(constant)) is None else number(value)


def _plain_relations(formula: Node) -> Iterator[Call]:
    """Its conjuncts that are relations, with the first instances of those about every natural number."""
    for part in conjuncts(formula):
        if isinstance(part, Call) and part.head == ALL and part.args[1] == NATURALS:
            for t in range(MAX_ENTRIES + 1):
                yield from _plain_relations(_decided(body_at(part, number(t))))
        elif isinstance(part, Call) and part.head == ALL and part.args[1] == REALS:
            yield from _stationary(part)
        elif isinstance(part, Call) and part.head in RELATIONS and part.free and not part.is_abstract:
            yield part


def _stationary(loop: Call) -> Iterator[Call]:
    """If a polynomial is least at an unknown, as all(f(z) <= f(u) for u in "reals") says, its slope there is 0."""
    body, _, (name,) = generator_parts(loop)
    if not (isinstance(body, Call) and body.head in (">=", "<=")) or body.is_abstract:
        return
    gap, rng = relation_gap(body), np.random.default_rng(0)
    if max(_degrees(gap, name)) == 2 and not any(isinstance(part, Call) and part.head == "if" for part in walk(gap)):
        point = {each: rng.uniform(1, 2, 1) for each in sorted(loop.free)}
        for least, value in point.items():
            if abs(Violations(point | {name: value}).of(gap)) < CLOSE:
                yield Call("==", (substitute(gradient(gap, Symbol(name)), {name: Symbol(least)}), ZERO))


def _decided(tree: Node) -> Node:
    """With each conditional on rational numbers replaced by its branch."""
    if not isinstance(tree, Call) or tree.head == ALL:
        return tree
    match tree:
        case Call("if", (Call(head, (left, right)), taken, other)) if head in RELATIONS:
            if (gap := rational_value(difference(left, right))) is not None:
                return _decided(taken if (gap > 0) - (gap < 0) in RELATIONS[head] else other)
    return Call(tree.head, tuple(map(_decided, tree.args)))


def _without_roots(relation: Call) -> Node:
    """The gap. That of norm == c is taken between the squares."""
    gap = relation_gap(relation)
    match gap:
        case Call("+", (Call("sqrt" | "abs" as head, (inside,)), Number(value))) if relation.head == "==":
            return difference(inside if head == "sqrt" else Call("**", (inside, number(2))), number(value**2))
        case Call("sqrt" | "abs", (inside,)) if relation.head == "==":
            return inside
    return gap


_NOT_POLYNOMIAL = frozenset({99})


@lru_cache(maxsize=65536)
def _degrees(tree: Node, name: str) -> frozenset[int]:
    if name not in variables(tree) or not isinstance(tree, Call):
        return frozenset({int(name in variables(tree))})
    parts = [_degrees(part, name) for part in tree.args]
    match tree.head, tree.args:
        case "+" | "-", _:
            return frozenset().union(*parts)
        case "*", _:
            return frozenset(min(a + b, 99) for a in parts[0] for b in parts[1])
        case "/", _ if parts[1] == {0}:
            return parts[0]
        case "if", _ if parts[0] == {0}:
            return parts[1] | parts[2]
        case "**", (_, Number(value)) if value == 2:
            return frozenset(min(a + b, 99) for a in parts[0] for b in parts[0])
    return _NOT_POLYNOMIAL


def _numbers(tree: Node) -> Iterator[Number]:
    if isinstance(tree, Call):
        for part in tree.args:
            yield from _numbers(part)
    elif isinstance(tree, Number):
        yield tree
