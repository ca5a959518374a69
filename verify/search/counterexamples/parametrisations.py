"""Random coordinates for a domain, in which its degenerate corners are straight lines.

Each number is pinned to a base point, or stands exp(u) away from one. A base point is an end, a landmark or an earlier
number, so a valley such as p = q, or two predictions that merge, is an axis along which a descent can run.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cache
from random import Random
from typing import Any

from flint import arb

from ...checker.interface.algebra import to_ball
from ...language.binding import substitute
from ...language.domains import Samples
from ...language.samples import Row, Sample
from ...language.tree import Node, number, rational_value
from ...numeric.balls import Ball, NoEstimate, Values, middle
from ...numeric.closed_forms import simplest_between
from ...numeric.estimates import Point
from .descent_evaluator import DescentEvaluator
from .points import Space

MAX_SAMPLE_DIGITS = 12
MAX_COUNT_DIGITS = 9
TEETH = (9, 17, 25, 25, 41)
_DIGIT = math.log(10)

Real = Any  # a float while descending, and a Fraction once the point is wanted exactly


@dataclass
class _Placing:
    """One point as it is put together. With a `tolerance`, each number is the simplest that near its offset."""

    coordinates: Iterator[float]
    tolerance: Fraction | None
    scale: int | None  # of the counts, which are then rounded; without one they vary smoothly, and have no plateaus
    values: Values = field(default_factory=dict)
    exact: Point = field(default_factory=dict)

    def next(self, digits: float) -> float:
        """The logarithm of an offset. Under sinh, a few steps of the descent reach any scale."""
        coordinate, most = next(self.coordinates), digits * _DIGIT
        u = math.sinh(-10 if coordinate < -10 else 10 if coordinate > 10 else coordinate)
        return -most if u < -most else most if u > most else u

    def number(self, base: Real, offset: float = 0) -> Real:
        if self.tolerance is None:
            return float(base) + offset
        return self.rounded(Fraction(base), Fraction(offset))

    def rounded(self, base: Fraction, offset: Fraction) -> Fraction:
        spread = abs(offset) * (self.tolerance or 0)
        return simplest_between(base + offset - spread, base + offset + spread)


@dataclass(frozen=True)
class _Real:
    name: str
    base_point: Node | None  # without one, it stands between its ends
    side: int  # 0 if it is pinned
    lows: tuple[Node, ...]
    highs: tuple[Node, ...]
    whole: bool

    def place(self, placing: _Placing, evaluator: DescentEvaluator, digits: int) -> None:
        if self.base_point is not None and not self.side:
            placing.values[self.name] = value = evaluator.number(self.base_point)(placing.values)
            if self.whole and not value.is_integer():
                raise NoEstimate
            if placing.tolerance is not None:
                constant = substitute(self.base_point, placing.exact)
                rational = rational_value(constant)
                placing.exact[self.name] = constant if rational is None else number(rational)
            return
        base, offset = self._located(placing.next(digits), placing.values, evaluator)
        if placing.tolerance is None:
            placing.values[self.name] = (base + offset + 0.5).mid().floor() if self.whole else base + offset
        else:
            exact = placing.rounded(middle(base), middle(offset))
            exact = Fraction(round(exact)) if self.whole else exact
            placing.values[self.name], placing.exact[self.name] = to_ball(exact), number(exact)

    def _located(self, u: float, values: Values, evaluator: DescentEvaluator) -> tuple[Ball, Ball]:
        if self.base_point is not None:
            return evaluator.number(self.base_point)(values), self.side * arb(u).exp().mid()
        lows, highs = ([evaluator.number(end)(values) for end in ends] for ends in (self.lows, self.highs))
        if lows and highs:
            low, high = max(lows), min(highs)
            offset = (high - low) / (1 + arb(abs(u)).exp().mid())
            return (low, offset) if u < 0 else (high, -offset)
        if lows or highs:
            return (max(lows), arb(u).exp().mid()) if lows else (min(highs), -arb(u).exp().mid())
        return arb(0), arb(u)


class _Place(Enum):
    ANYWHERE = auto()
    BALANCING = auto()  # where the mean residual is 0; for the last row only
    UNMOVED = auto()  # where the parent's row is


# Or a constant; or the index of an earlier row, for its prediction; or several indices, for their mean label.
_BasePoint = _Place | Fraction | int | tuple[int, ...]


@dataclass(frozen=True)
class _Row:
    label: int
    base_point: _BasePoint
    side: int = 0
    is_heavy: bool = False

    @property
    def dimension(self) -> int:
        return int(bool(self.side) or self.base_point is _Place.ANYWHERE) + self.is_heavy

    def weight(self, placing: _Placing) -> Real:
        weight = placing.number(1, math.exp(placing.next(MAX_COUNT_DIGITS))) if self.is_heavy else 1
        return placing.number(round(weight * placing.scale)) if placing.scale else weight

    def prediction(self, placing: _Placing, rows: Sequence[Row], index: int) -> Real:
        """The rows before this one are in place, and the others have their counts."""
        match self.base_point:
            case _Place.ANYWHERE:
                u = placing.next(MAX_SAMPLE_DIGITS)
                offset = 1 / (1 + math.exp(abs(u)))
                return placing.number(0, offset) if u < 0 else placing.number(1, -offset)
            case _Place.BALANCING:
                balancing = self.label + sum(count * (y - v) for v, y, count in rows[:index]) / rows[index].weight
                base: Real = min(max(balancing, 0), 1)
            case _Place.UNMOVED:
                base = rows[index].prediction
            case int(earlier):
                base = rows[earlier].prediction
            case tuple(block):
                base = sum(rows[i].weight * rows[i].label for i in block) / sum(rows[i].weight for i in block)
            case constant:
                base = constant
        if not self.side:
            return placing.number(base)
        room = float(1 - base if self.side > 0 else base)
        moved = placing.number(base, self.side * room / (1 + math.exp(-placing.next(MAX_SAMPLE_DIGITS))))
        return min(max(moved, placing.number(0)), placing.number(1))


@dataclass(frozen=True)
class _Sample:
    name: str
    parent: str | None
    rows: tuple[_Row, ...]
    is_interior: bool

    @property
    def dimension(self) -> int:
        return sum(row.dimension for row in self.rows)

    def place(self, placing: _Placing) -> None:
        if self.parent:
            rows = list(placing.values[self.parent])
        else:
            rows = [Row(placing.number(0), row.label, row.weight(placing)) for row in self.rows]
        for index, row in enumerate(self.rows):
            v = row.prediction(placing, rows, index)
            if self.is_interior and v in (0, 1):
                v = placing.number(v, (1 - 2 * v) * 10.0**-MAX_SAMPLE_DIGITS)
            rows[index] = Row(v, row.label, rows[index].weight)
        placing.values[self.name] = tuple(rows)
        if placing.tolerance is not None:
            placing.exact[self.name] = Sample(tuple(rows)).to_tree()


@dataclass(frozen=True)
class _Comb:
    """A long sample in a few coordinates: evenly spaced predictions, whose residuals alternate and nearly cancel."""

    name: str
    teeth: int
    first_label: int
    dimension = 4

    def place(self, placing: _Placing) -> None:
        margin = placing.number(0, 1 / (2 + 8 * self.teeth * math.exp(placing.next(2))))
        tilt, first, last = (math.exp(placing.next(1) * share) for share in (2 / self.teeth, 1 / 4, 1 / 4))
        rows = []
        for index in range(self.teeth):
            v, label = margin + (1 - 2 * margin) * index / (self.teeth - 1), (self.first_label + index) % 2
            residual = first if index == 0 else last if index == self.teeth - 1 else tilt if index % 2 else 1
            count = self.teeth * residual / abs(label - float(v))
            rows.append(Row(v, label, placing.number(math.ceil(count * placing.scale) if placing.scale else count)))
        placing.values[self.name] = tuple(rows)
        if placing.tolerance is not None:
            placing.exact[self.name] = Sample(tuple(rows)).to_tree()


@dataclass(frozen=True)
class Parametrisation:
    """Offsets of the real variables range over 10**-digits to 10**digits."""

    evaluator: DescentEvaluator
    reals: tuple[_Real, ...]
    samples: tuple[_Sample | _Comb, ...]
    digits: int
    rounds_counts: bool

    @property
    def dimension(self) -> int:
        free = sum(real.base_point is None or bool(real.side) for real in self.reals)
        return free + sum(sample.dimension for sample in self.samples)

    def bits(self, coordinates: Sequence[float]) -> int:
        """At an offset of 1e-100, a gap of the fourth order shows only with 400 digits."""
        farthest = math.sinh(min(max(map(abs, coordinates), default=0), 10)) if self.reals else 0
        return 192 + int(7 * min(farthest, self.digits * _DIGIT))

    def values(self, coordinates: Sequence[float]) -> Values:
        return self._placed(coordinates, None, 1 if self.rounds_counts else None).values

    def point(self, coordinates: Sequence[float], tolerance: Fraction, scale: int = 1) -> Point:
        return self._placed(coordinates, tolerance, scale).exact

    def _placed(self, coordinates: Sequence[float], tolerance: Fraction | None, scale: int | None) -> _Placing:
        placing = _Placing(iter(coordinates), tolerance, scale)
        for sample in self.samples:
            sample.place(placing)
        for real in self.reals:
            real.place(placing, self.evaluator, self.digits)
        return placing


class Parametrisations:
    """Draws parametrisations. `edges` are predictions at which the statement's metrics may jump."""

    def __init__(
        self, evaluator: DescentEvaluator, space: Space, samples: Mapping[str, Samples], edges: Sequence[Fraction]
    ) -> None:
        self._evaluator, self._space, self._samples = evaluator, space, samples
        self._constants = [Fraction(0), Fraction(1), Fraction(1, 2), Fraction(0), Fraction(1, 2), *edges]
        self._ends, self._solutions, self._base_points = (
            cache(space.ends),
            cache(space.solutions),
            cache(space.base_points),
        )

    def draw(self, rng: Random, rows: int, digits: int) -> Parametrisation:
        names = self._space.names
        order = rng.sample(names, len(names)) if rng.random() < 0.4 else names
        adventure = rng.choice((0, 0.4, 0.8))
        reals = tuple(self._real(name, tuple(order[:place]), adventure, rng) for place, name in enumerate(order))
        samples: dict[str, _Sample] = {}
        for name, domain in self._samples.items():
            drawn = self._relative(samples[domain.parent], domain, rng) if domain.parent else self._rows(rows, rng)
            samples[name] = _Sample(name, domain.parent, drawn, domain.kind == "interior_sample")
        return Parametrisation(self._evaluator, reals, tuple(samples.values()), digits, rng.random() < 0.2)

    def _real(self, name: str, earlier: tuple[str, ...], adventure: float, rng: Random) -> _Real:
        lows, highs = self._ends(name, earlier)
        base_point, side = None, 1
        if solutions := self._solutions(name, earlier):
            base_point, side = rng.choice(solutions), 0
        elif rng.random() < adventure and (base_points := self._base_points(name, earlier)):
            base_point, side = rng.choice(base_points), rng.choice((-1, 0, 1))
        return _Real(name, base_point, side, lows, highs, self._space.is_whole(name))

    def _rows(self, count: int, rng: Random) -> tuple[_Row, ...]:
        heavy = rng.choice((0, 0.5, 1))
        is_replaced = any(domain.kind == "replace_one" for domain in self._samples.values())
        rows = []
        for index in range(count):
            # Scaling every count changes no metric, and a row that is to be replaced must stand alone.
            is_heavy = rng.random() < heavy and (index > 0 or (not is_replaced and rng.random() < 0.5))
            is_balancing = 0 < index == count - 1 and rng.random() < 0.3
            base_point, side = (_Place.BALANCING, 0) if is_balancing else self._base_point(index, count, rng)
            rows.append(_Row(rng.randrange(2), base_point, side, is_heavy))
        return tuple(rows)

    def _base_point(self, index: int, count: int, rng: Random) -> tuple[_BasePoint, int]:
        choice = rng.random()
        if choice < 0.25:
            return _Place.ANYWHERE, 0
        if count > 1 and choice < 0.45:
            block = range(count) if rng.random() < 0.5 else rng.sample(range(count), 2)
            return tuple(block), rng.choice((-1, 0, 0, 1))
        if index and choice < 0.7:
            return rng.randrange(index), rng.choice((-1, 0, 1))
        constant = rng.choice(self._constants)
        return constant, rng.choice([0, *(side for side in (-1, 1) if constant != (1 + side) // 2)])

    def _relative(self, parent: _Sample, domain: Samples, rng: Random) -> tuple[_Row, ...]:
        rows = [_Row(row.label, _Place.UNMOVED) for row in parent.rows]
        if domain.kind == "replace_one":
            base_point = (
                (_Place.UNMOVED, rng.choice((-1, 0, 1))) if rng.random() < 0.2 else self._base_point(0, len(rows), rng)
            )
            return (_Row(rng.randrange(2), *base_point), *rows[1:])
        for index, row in enumerate(rows):
            base_point = (
                (_Place.UNMOVED, rng.choice((-1, 0, 1)))
                if rng.random() < 0.7
                else self._base_point(index, len(rows), rng)
            )
            rows[index] = _Row(row.label, *base_point)
        return tuple(rows)


class Combs(Parametrisations):
    """Draws long samples, for the bounds that hold on every short one."""

    def draw(self, rng: Random, rows: int, digits: int) -> Parametrisation:
        combs = tuple(_Comb(name, rng.choice(TEETH), rng.randrange(2)) for name in self._samples)
        return replace(super().draw(rng, rows, digits), samples=combs, rounds_counts=False)
