"""Numbers for a pattern's unknowns at which a formula seems true.

An equation or a bound that is linear in its latest unknown is met by solving for that one, so a recurrence is run
forwards. Any other equation is solved for the latest unknown that it can be, often a weight.
The rest is left to a small genetic search over simple numbers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from ...checker.interface.proofs import Region, resolve
from ...language.binding import substitute
from ...language.formulas import conjuncts
from ...language.tree import (
    ONE,
    ZERO,
    Call,
    Node,
    Number,
    call,
    difference,
    number,
    rational_value,
    variables,
)
from ...numeric.arrays import Floats, Value
from ...numeric.gaps import relation_gap
from ...numeric.simplify import length, tidy
from ..reals.drafts import attempt
from .corners import coefficients
from .degrees import as_quotient, degrees_of
from .lottery import Lottery
from .patterns import Unknown
from .relations import plain_relations, without_roots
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
    after: int | None = None  # of an equation that is solved out of turn: the place of its latest unknown

    @property
    def turn(self) -> tuple[int, int]:
        return (self.place, self.head == "==") if self.after is None else (self.after, 2)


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
        self._known_choices: dict[int, tuple[Floats, Floats]] = {}
        self._solved = list(self._plan(assumed, held))
        self._solved = sorted([*self._solved, *self._out_of_turn(assumed)], key=lambda each: each.turn)
        self._counts, self._limits = list(self._counted(assumed)), list(self._limiting(assumed))

    def _counted(self, assumed: Node) -> Iterator[Solved]:
        """Bounds that are linear in a whole number which may be as large as it needs to be."""
        for relation in plain_relations(assumed):
            for place, name in enumerate(self.names) if relation.head[0] in "<>" and len(relation.free) > 1 else ():
                is_count = self.unknowns[place].is_whole and self._choices(place)[0].max() >= SIMPLE.max()
                if is_count and degrees_of(relation_gap(relation), name) == {0, 1}:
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

    def _limiting(self, assumed: Node) -> Iterator[tuple[int, list[Node]]]:
        """Each variable that only bounds later unknowns, as a radius or a margin does, with those bounds' gaps."""
        relations = [relation for relation in plain_relations(assumed) if len(relation.free) > 1]
        for place, name in enumerate(self.names):
            own = [relation for relation in relations if name in relation.free]
            is_free = self.unknowns[place].is_variable and not self.unknowns[place].is_whole and name != self.held
            is_linear = all(
                each.head in ("<=", ">=") and degrees_of(relation_gap(each), name) == {0, 1} for each in own
            )
            if is_free and is_linear and any(not each.free.isdisjoint(self.names[place + 1 :]) for each in own):
                yield place, list(map(relation_gap, own))

    def tightened(self, population: Population) -> Population:
        """With such variables, at some points, set to the best value that the other unknowns allow."""
        if not self._limits:
            return population
        size = population.numbers.shape[1]
        are_chosen, grid = self._rng.random(size) < 0.5, self._rng.choice([4, 20, 100], size)
        # There, the later unknowns are not put at these bounds in turn.
        numbers, are_tight = population.numbers.copy(), population.are_tight & ~are_chosen
        arrays = dict(self.completed(Population(numbers, are_tight))[0].arrays)
        for place, gaps in self._limits:
            at_zero, at_one = (Violations(arrays | {self.names[place]: np.float64(value)}) for value in (0, 1))
            rests, slopes = (
                np.array(np.broadcast_arrays(are_chosen, *map(each.of, gaps))[1:]) for each in (at_zero, at_one)
            )
            slopes -= rests
            low = np.ceil(np.max(np.where(slopes > 0, -rests / slopes, -np.inf), axis=0) * grid - CLOSE) / grid
            high = np.floor(np.min(np.where(slopes < 0, -rests / slopes, np.inf), axis=0) * grid + CLOSE) / grid
            best = np.where(np.isfinite(low), low, high)
            evaluator = Violations({self.names[place]: best})
            is_allowed = sum(map(evaluator.score, self._bounds.get(place, []))) == 0
            numbers[place] = np.where(are_chosen & is_allowed & np.isfinite(best), best, numbers[place])
        return Population(numbers, are_tight)

    def bulk(self, population: Population) -> Value:
        """The logarithm of the product of its counts."""
        counts = population.numbers[sorted({each.place for each in self._counts})]
        return np.sum(np.log(np.maximum(counts, 1)), axis=0)

    def _plan(self, assumed: Node, held: str) -> Iterator[Solved]:
        places, equated = {name: place for place, name in enumerate(self.names)}, set[int]()
        for relation in plain_relations(assumed):
            own = sorted((places[name] for name in relation.free), reverse=True)
            if len(own) == 1:
                self._bounds.setdefault(own[0], []).append(relation)
            gap = without_roots(relation)
            for place in own[:1] if relation.head in ("==", ">=", "<=") else ():
                name = self.names[place]
                if place in equated or name == held or (relation.head != "==" and not own[1:]):
                    continue
                if (degrees := degrees_of(gap, name)) <= {0, 1} or (degrees <= {0, 2} and relation.head == "=="):
                    equated |= {place} if relation.head == "==" else set()
                    if not self.unknowns[place].is_whole or not own[1:]:
                        yield Solved(place, gap, relation.head, 2 in degrees)

    def _out_of_turn(self, assumed: Node) -> Iterator[Solved]:
        """The equations that are left, each without its denominators, for an unknown that no earlier one reads."""
        solved = [each for each in self._solved if each.head == "=="]
        written = (each for each in plain_relations(assumed) if each.head == "==")
        left = [each for each in written if all(without_roots(each) != other.gap for other in solved)]
        for relation in (*left, *(each for part in conjuncts(assumed) for each in coefficients(part))):
            own = [place for place, name in enumerate(self.names) if name in relation.free]
            read = frozenset[str]().union(*(variables(each.gap) for each in solved if each.turn[0] <= max(own or [0])))
            for place in reversed(own):
                name = self.names[place]
                if name in read or name == self.held or self.unknowns[place].is_whole:
                    continue
                if any(each.place == place for each in solved):
                    continue
                if degrees_of(gap := as_quotient(without_roots(relation), name)[0], name) in ({0, 1}, {1}):
                    solved.append(Solved(place, gap, "==", after=own[-1]))
                    yield solved[-1]
                    break

    def drawn(self, size: int) -> Population:
        numbers = self._lottery.drawn(self._rng, size)
        return Population(numbers, self._rng.random(numbers.shape) < self._rng.choice([0.5, 0.9, 1], size))

    @cached_property
    def _lottery(self) -> Lottery:
        return Lottery([self._choices(place) for place in range(len(self.names))])

    def _choices(self, place: int) -> tuple[Floats, Floats]:
        if place not in self._known_choices:
            self._known_choices[place] = self._within_bounds(place)
        return self._known_choices[place]

    def _within_bounds(self, place: int) -> tuple[Floats, Floats]:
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
            is_forced = each.head == "==" and each.after is None  # out of turn, there may be other ways to meet it
            is_needed = is_forced | population.are_tight[each.place].astype(bool)
            is_needed = is_needed | ((each.head != "==") & (rest + slope * own < 0))
            for bound in self._bounds.get(each.place, []) if each.after is not None else ():
                is_needed = is_needed & (Violations({name: root}).score(bound) == 0)  # as a weight must be positive
            were_set.append(is_needed & np.isfinite(root))
            arrays[name] = np.where(were_set[-1], np.where(np.abs(root) < 1e-13, 0, root), own)
        return Violations(arrays), were_set

    def simplified(self, point: Population, formula: Node) -> Population:
        """With simpler numbers, one at a time, while the formula still seems true."""
        sizes = np.where([[name == self.held] for name in self.names], 0, np.abs(point.numbers)).reshape(-1, 1)
        for size in np.unique(sizes[sizes > 0]):  # numbers of one size are often tied, so they first change together
            tried = Population(np.where(sizes == size, np.sign(point.numbers), point.numbers), point.are_tight)
            if np.sum(sizes == size) > 1 and size != 1 and np.all(self.completed(tried)[0].score(formula) == 0):
                point = tried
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


def _numbers(tree: Node) -> Iterator[Number]:
    if isinstance(tree, Call):
        for part in tree.args:
            yield from _numbers(part)
    elif isinstance(tree, Number):
        yield tree
