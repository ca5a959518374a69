"""Points near a given one: random neighbours to climb by, and simpler ones to shrink by."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from random import Random

from ..language._samples import Row, Sample, is_sample
from ..language._tree import Node, Number, number
from ._estimates import Estimates, NoEstimate, Point, to_fraction
from ._families import clipped, moved
from ._space import SIMPLE, simplest_between

MAX_COUNT = 10_000

Edit = Callable[[Row], Row | None]


def neighbour(point: Point, integers: frozenset[str], rng: Random) -> Point:
    name = rng.choice(list(point))
    if is_sample(point[name]):
        rows = Sample.from_tree(point[name]).rows
        index = rng.randrange(len(rows))
        return rng.choice([*_edited(point, name, index, _random_edit(rows[index], rng.choice(rows), rng))] or [point])
    reals = [other for other, value in point.items() if not is_sample(value)]
    step = Fraction(rng.randint(-999, 999), 10 ** (2 + min(rng.randint(0, 12), rng.randint(0, 12))))
    is_relative, changed = rng.random() < 0.5, {}
    # Moving every variable at once follows a valley such as p = q.
    for other in reals if rng.random() < 0.3 else [name]:
        with suppress(NoEstimate):
            old = _rational(point[other])
            change = step * old if is_relative else step
            new = simplest_between(old + change - abs(change) / 100, old + change + abs(change) / 100)
            changed[other] = number(round(new) if other in integers else new)
    return point | changed


def _random_edit(row: Row, other: Row, rng: Random) -> Edit:
    """Small steps towards or away from another row find the extremes at which two points merge."""
    share = Fraction(rng.choice((-2, -1, 1, 2, 5, 9)), 10 ** rng.randint(1, 2))
    nudged = clipped(row.prediction + share * (other.prediction - row.prediction)).limit_denominator(10**6)
    count = rng.choice((Fraction(1), row.weight + 1, 2 * row.weight, 10 * row.weight, max(row.weight - 1, Fraction(1))))
    edits: list[Edit] = [
        lambda _: None,
        lambda old: old._replace(label=1 - old.label),
        partial(_with_count, min(count, Fraction(MAX_COUNT))),
        *[partial(_with_prediction, v) for v in (nudged, moved(row, rng).prediction)] * 2,
    ]
    return rng.choice(edits)


def simpler_points(point: Point) -> Iterator[Point]:
    for name, value in point.items():
        if not is_sample(value):
            with suppress(NoEstimate):
                old = _rational(value)
                yield from (point | {name: number(new)} for new in _simpler(old, isinstance(value, Number)))
            continue
        rows = Sample.from_tree(value).rows
        for index in range(len(rows)):
            yield from _edited(point, name, index, lambda row: None)
        for index, row in enumerate(rows):
            for count in dict.fromkeys((1, int(row.weight) // 2, int(row.weight) - 1)):
                if 0 < count < row.weight:
                    yield from _edited(point, name, index, partial(_with_count, Fraction(count)))
            for v in [v for v in _simpler(row.prediction) if 0 <= v <= 1][:12]:
                yield from _edited(point, name, index, partial(_with_prediction, v))


def _with_prediction(prediction: Fraction, row: Row) -> Row:
    return row._replace(prediction=prediction)


def _with_count(count: Fraction, row: Row) -> Row:
    return row._replace(weight=count)


def _edited(point: Point, name: str, index: int, edit: Edit) -> Iterator[Point]:
    """Samples that are made from one another have their rows in step, so an edit may have to touch several."""
    samples = {other: Sample.from_tree(value).rows for other, value in point.items() if is_sample(value)}
    in_step = [other for other, rows in samples.items() if len(rows) == len(samples[name])]
    alike = [other for other in in_step if samples[other][index] == samples[name][index]]
    for group in dict.fromkeys((tuple(in_step), tuple(alike), (name,))):
        changed: Point = {}
        for other in group:
            rows, new = samples[other], edit(samples[other][index])
            if new or len(rows) > 1:
                changed[other] = Sample((*rows[:index], *([new] if new else []), *rows[index + 1 :])).to_tree()
        if changed:
            yield point | changed


def _rational(value: Node) -> Fraction:
    return value.value if isinstance(value, Number) else to_fraction(Estimates({}).value(value))


def _complexity(value: Fraction) -> tuple[int, bool]:
    return abs(value.numerator) + value.denominator, value < 0


def _simpler(value: Fraction, is_exact: bool = True) -> list[Fraction]:
    """Simpler numbers, the simplest first: the usual ones, powers of ten, and roundings of this one."""
    sign, digits = (1 if value > 0 else -1), len(str(abs(value.numerator))) - len(str(value.denominator))
    powers = [sign * Fraction(10) ** k for k in range(min(digits - 1, 0), max(digits + 2, 0))]
    if abs(value) > 1000:
        roundings = [round(value, kept - digits) for kept in range(16)]
    else:
        spreads = (abs(value) / 3**k for k in range(1, 40))
        roundings = [simplest_between(value - spread, value + spread) for spread in spreads]
    found = sorted({*SIMPLE, *powers, *roundings}, key=_complexity)
    is_round = value in powers  # easier to read than the long numbers just short of it
    return [
        new
        for new in found
        if _complexity(new) < (_complexity(value) if is_exact else (10**12, False))
        and (not is_round or new in powers or _complexity(new)[0] < 100)
    ]
