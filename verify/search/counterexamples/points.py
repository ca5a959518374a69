"""Exact points that are likely to lie in a region: the simplest ones first, then seeded random ones."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product

from ...checker.interface.algebra import Interval, derivative
from ...checker.interface.proofs import Region
from ...language.binding import substitute
from ...language.errors import TooLarge
from ...language.functions import FUNCTIONS, instantiate
from ...language.heads import POWERS, RELATIONS
from ...language.statement import Statement
from ...language.tree import (
    ONE,
    Call,
    Node,
    Number,
    Symbol,
    call,
    difference,
    number,
    rational_value,
    relations,
    variables,
)
from ...numeric.balls import NoEstimate
from ...numeric.closed_forms import simplest_between
from ...numeric.estimates import Estimates, Point
from ...numeric.simplify import bounds_on, roots
from ..reals.drafts import attempt

SIMPLE = [
    Fraction(text)
    for text in "0 1 -1 1/2 2 -1/2 -2 1/4 3/4 3 -3 1/3 2/3 3/2 4 5 -1/4 1/10 9/10 10 -10".split()  # noqa: SIM905
]

Choice = Callable[[int, list[Node], Interval], Node | None]


def contains(interval: Interval, value: Fraction) -> bool:
    is_above = value > interval.low or (value == interval.low and not interval.low_open)
    is_below = value < interval.high or (value == interval.high and not interval.high_open)
    return is_above and is_below and not (interval.nonzero and not value)


class Space:
    """The values of some variables. Each is chosen within the bounds that the earlier ones set.

    A variable's landmarks are where a fact, or one of the `critical` trees, is exactly 0.
    """

    def __init__(self, region: Region, names: Sequence[str], critical: Iterable[Node] = ()) -> None:
        self._region = region
        self.names = list(names)
        self._bounds = {name: bounds_on(name, region) for name in names}
        trees = [*(difference(*fact.args) for fact in region.facts if 0 in RELATIONS[fact.head]), *critical]
        self._landmarks = {name: [root for tree in trees for root in roots(tree, name, region)] for name in names}
        solved = (fact.free for fact in region.facts if fact.head == "==")
        self._solved = {next((name for name in reversed(names) if name in free), None) for free in solved}
        self._estimates = Estimates({})

    def is_whole(self, name: str) -> bool:
        return name in self._region.integers

    def ends(self, name: str, earlier: Sequence[str]) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
        """The variable's lower bounds and its upper bounds, in terms of the earlier ones."""
        interval, known = self._region.enclose(Symbol(name)), set(earlier)
        lows, highs = (
            [bound.args[1] for bound in self._bounds[name] if bound.head[0] == side and bound.free - known == {name}]
            or ([number(end)] if isinstance(end, Fraction) else [])
            for side, end in ((">", interval.low), ("<", interval.high))
        )
        return tuple(lows), tuple(highs)

    def solutions(self, name: str, earlier: Sequence[str]) -> list[Node]:
        """The values that an assumed equation leaves it, once the earlier variables are set."""
        equations = (f for f in self._region.facts if f.head == "==" and f.free - set(earlier) == {name})
        return [root for fact in equations for root in roots(difference(*fact.args), name, self._region)]

    def base_points(self, name: str, earlier: Sequence[str]) -> list[Node]:
        """The places at or near which something is likely to happen."""
        interval = self._region.enclose(Symbol(name))
        closure = Interval(interval.low, interval.high)
        found = [*self._landmarks[name], *map(Symbol, earlier), *map(number, SIMPLE[:4])]
        known = (base_point for base_point in dict.fromkeys(found) if variables(base_point) <= set(earlier))
        return [
            base_point
            for base_point in known
            if not isinstance(base_point, Number) or contains(closure, base_point.value)
        ]

    def simple_points(self, most: int) -> Iterator[Point]:
        width = max(2, int((4 * most) ** (1 / max(1, len(self.names)))))
        ranks = islice(product(range(min(width, len(SIMPLE) + 9)), repeat=len(self.names)), 4 * most)
        points = (self._point(self._by_rank(rank)) for rank in sorted(ranks, key=sum))
        return islice((point for point in points if point is not None), most)

    def random_point(self, rng: random.Random, reach: int) -> Point | None:
        """Values go out to 10**reach, and in to 10**-reach from an end."""

        def choose(position: int, landmarks: list[Node], interval: Interval) -> Node:
            if landmarks and (self.names[position] in self._solved or rng.random() < 0.15):
                return rng.choice(landmarks)
            value = _random_value(interval, rng, reach)
            return number(round(value) if self.names[position] in self._region.integers else value)

        return self._point(choose)

    def _by_rank(self, ranks: tuple[int, ...]) -> Choice:
        def choose(position: int, landmarks: list[Node], interval: Interval) -> Node | None:
            name = self.names[position]
            plain = _simple_values(interval, name in self._region.integers)
            options = list(dict.fromkeys([*plain[:3], *landmarks, *plain[3:]]))
            options = landmarks if landmarks and name in self._solved else options
            return options[ranks[position]] if ranks[position] < len(options) else None

        return choose

    def _point(self, choose: Choice) -> Point | None:
        point: Point = {}
        for position, name in enumerate(self.names):
            interval = self._interval(name, point)
            value = None if interval.is_empty else choose(position, self._landmarks_at(name, point), interval)
            if value is None:
                return None
            point[name] = value
        return point

    def _interval(self, name: str, point: Point) -> Interval:
        interval, estimates = self._region.enclose(Symbol(name)), self._estimates.at(point)
        for bound in self._bounds[name]:
            if variables(bound.args[1]) and variables(bound.args[1]) <= point.keys() and bound.head != "==":
                with suppress(NoEstimate):
                    end = Interval.point(estimates.fraction(bound.args[1]))
                    slack = Interval(-Fraction(1, 10**80), Fraction(1, 10**80))  # the end is rounded
                    interval &= end + slack + Interval.with_signs(RELATIONS[bound.head])
        return interval.integers() if name in self._region.integers else interval

    def _landmarks_at(self, name: str, point: Point) -> list[Node]:
        found = []
        for landmark in (known for known in self._landmarks[name] if variables(known) <= point.keys()):
            with suppress(TooLarge):
                found.append(_as_value(substitute(landmark, point), name in self._region.integers))
        return [value for value in dict.fromkeys(found) if value is not None]


@lru_cache(maxsize=4096)
def _as_value(constant: Node, whole: bool) -> Node | None:
    """None if it has no value that the variable can take."""
    if (value := rational_value(constant)) is not None:
        return number(value) if value.denominator == 1 or not whole else None
    with suppress(NoEstimate):
        Estimates({}).value(constant)
        return None if whole else constant
    return None


@lru_cache(maxsize=1024)
def _simple_values(interval: Interval, whole: bool) -> tuple[Node, ...]:
    inside = (value for value in SIMPLE + _inner_values(interval) if contains(interval, value))
    return tuple(number(value) for value in inside if value.denominator == 1 or not whole)


def _inner_values(interval: Interval) -> list[Fraction]:
    """Simple values for an interval that holds none of the usual ones."""
    low, high = interval.low, interval.high
    if isinstance(low, Fraction) and isinstance(high, Fraction):
        fifth = (high - low) / 5
        return [simplest_between(low + k * fifth, low + (k + 1) * fifth) for k in (2, 1, 3)]
    if isinstance(low, Fraction):
        return [Fraction(math.floor(low) + k) for k in (1, 2, 10)]
    return [Fraction(math.ceil(high) - k) for k in (1, 2, 10)] if isinstance(high, Fraction) else []


def _random_value(interval: Interval, rng: random.Random, reach: int) -> Fraction:
    low, high = interval.low, interval.high
    share = Fraction(rng.randrange(1, 1009), 1009)
    scale = Fraction(10) ** rng.choice((0, 0, 1, rng.randint(-reach, reach)))
    if isinstance(low, Fraction) and isinstance(high, Fraction):
        offset = (high - low) * share * min(scale, 1 / scale)
        value = low + offset if rng.random() < 0.5 else high - offset
    else:
        offset = 3 * share * scale
        if isinstance(low, Fraction):
            value = low + offset
        else:
            value = high - offset if isinstance(high, Fraction) else rng.choice((offset, -offset))
    return simplest_between(value - offset / 1000, value + offset / 1000)


MAX_CRITICAL = 30
MAX_CRITICAL_SIZE = 150


def critical_trees(statement: Statement) -> list[Node]:
    """Trees whose zeros are such points: denominators, kinks, ties and slopes."""
    found: list[Node] = []
    for part in statement.parts:
        match part:
            case Call("/", (_, bottom)):
                found.append(bottom)
            case Call("tan", (angle,)):
                found.append(call("cos", angle))
            case Call(head, (base, _)) if head in POWERS:
                found.append(base)
            case Call("log" | "abs" | "sqrt" | "sign" | "logit" | "atanh", (inner,)):
                found += [inner, difference(inner, ONE)]
            case Call(head, sides) if head in RELATIONS or head in ("min", "max"):
                found.append(difference(*sides))
    for relation in relations(statement.claim):
        for name in sorted(relation.free):
            with attempt():
                found.append(derivative(difference(*relation.args), name))
    return list(dict.fromkeys(plain for tree in found[:MAX_CRITICAL] if (plain := _unfolded(tree))))


def _unfolded(tree: Node) -> Node | None:
    """The tree in terms of the primitive functions, if it has no branches and no samples."""
    if not isinstance(tree, Call):
        return tree
    function = FUNCTIONS.get(tree.head)
    if function and function.definition:
        return _unfolded(instantiate(function.definition, tree.args))
    args = [_unfolded(argument) for argument in tree.args]
    if None in args or tree.size > MAX_CRITICAL_SIZE or not (function or tree.head in ("pi", *"+-*/", *POWERS)):
        return None
    return call(tree.head, *filter(None, args))
