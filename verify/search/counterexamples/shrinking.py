"""From a point at which a claim fails to a simple one: the fewest rows, then the shortest numbers."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations, permutations, product

from flint import ctx

from ...language.errors import InputError
from ...language.samples import Row, Sample, is_sample
from ...language.tree import Call, Node, Number, call, number
from ...numeric.balls import NoEstimate
from ...numeric.closed_forms import simplest_between
from ...numeric.estimates import Estimates, Point
from ...numeric.simplify import length
from .descent import Minimum
from .points import SIMPLE

MAX_TRIALS = 1_500
NEAR = Fraction(1, 50)
LONG = 10**7  # from here on, a number reads better with a power of ten

Edit = Callable[[Row], Row | None]
Fails = Callable[[Point], bool]


def exact_point(minimum: Minimum, fails: Fails) -> Point | None:
    """The simplest rounding that still fails, of this point or of a less extreme one in its parametrisation."""
    found = []
    for share in (1, 0.85, 0.7, 0.5, 0.3):
        if (point := next(filter(fails, _roundings(minimum, share)), None)) is None:
            break
        found.append(point)
    return min(found, key=complexity, default=None)


def _roundings(minimum: Minimum, share: float) -> Iterator[Point]:
    for scale in (1, 3, 10, 1000) if minimum.parametrisation.samples else (1,):
        for digits in (*range(1, 9), 11, 14, 17, 20, 25, 34):
            try:
                with ctx.workprec(minimum.parametrisation.bits(minimum.coordinates)):
                    point = minimum.parametrisation.point(
                        [share * t for t in minimum.coordinates], Fraction(1, 3**digits), scale
                    )
            except (NoEstimate, InputError):
                continue
            yield point


def shrunk(point: Point, fails: Fails) -> list[Point]:
    """Ever simpler points that fail, from this one on."""
    trail, candidates, least = [point], _simpler_points(point), complexity(point)
    seen: set[object] = set()
    while len(seen) < MAX_TRIALS and (candidate := next(candidates, None)) is not None:
        if (key := tuple(candidate.values())) not in seen and (size := complexity(candidate)) < least:
            seen.add(key)
            if fails(candidate):
                trail, candidates, least = [*trail, candidate], _simpler_points(candidate), size
    return trail


def complexity(point: Point) -> tuple[int, float]:
    rows = [row for value in point.values() if is_sample(value) for row in Sample.from_tree(value).rows]
    reals = (_cost(v.value) if isinstance(v, Number) else length(v) for v in point.values() if not is_sample(v))
    return len(rows), sum(reals) + sum(_cost(row.prediction) + math.log2(row.weight) for row in rows)


def readable(point: Point) -> Point:
    return {name: _readable(value.value) if isinstance(value, Number) else value for name, value in point.items()}


def _readable(value: Fraction) -> Node:
    if max(abs(value.numerator), value.denominator) < LONG or not (form := _short_form(value)):
        return number(value)
    base, digits, exponent = form
    power: Node = Call("**", (number(10), number(exponent)))
    offset = power if abs(digits) == 1 else call("*", number(abs(digits)), power)
    offset = offset if digits > 0 else call("-", offset)
    return call("+", number(base), offset) if base else offset


def _short_form(value: Fraction) -> tuple[Fraction, int, int] | None:
    """The number as base + digits*10**exponent."""
    for base in SIMPLE[:7] if max(abs(value.numerator), value.denominator) >= 1000 else ():
        exponent = _exponent(value - base) - 2
        digits = (value - base) / Fraction(10) ** exponent
        if digits.denominator == 1:
            zeros = len(str(digits)) - len(str(digits).rstrip("0"))
            return base, int(digits) // 10**zeros, exponent + zeros
    return None


def _exponent(value: Fraction) -> int:
    return math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator) + 1e-9) if value else 0


@lru_cache(maxsize=4096)
def _cost(value: Fraction) -> float:
    """About its length in bits. A round decimal is easier to read than its length says."""
    bits, form = math.log2(abs(value.numerator) + value.denominator), _short_form(value)
    return (min(bits, 8 + math.log2(abs(form[1] * form[2]) + 1) + bool(form[0])) if form else bits) + (value < 0) / 100


@lru_cache(maxsize=256)
def _simpler(value: Fraction) -> list[Fraction]:
    """The usual numbers, powers of ten, and roundings of this one, the simplest first."""
    found = {*SIMPLE, abs(value)}
    for base in {Fraction(0), min(SIMPLE[:7], key=lambda simple: abs(value - simple))} - {value}:
        offset, exponent = value - base, _exponent(value - base)
        steps = range(min(exponent - 2, 0), max(exponent + 3, 0), 1 + abs(exponent) // 150)
        found |= {base + (1 if offset > 0 else -1) * Fraction(10) ** k for k in steps}
        found |= {base + round(offset, kept - exponent) for kept in range(16)}
    if abs(_exponent(value)) < 20:
        found |= {_rounded(value, bits) for bits in range(1, 60)}
    return sorted(found, key=lambda new: (_cost(new), new))


def _rounded(value: Fraction, bits: int) -> Fraction:
    return simplest_between(value - abs(value) / 2**bits, value + abs(value) / 2**bits)


def _simpler_points(point: Point) -> Iterator[Point]:
    reals: dict[str, Fraction] = {}
    for name, value in point.items():
        with suppress(NoEstimate):
            if not is_sample(value):
                reals[name] = value.value if isinstance(value, Number) else Estimates({}).fraction(value)
    samples = {name: Sample.from_tree(value).rows for name, value in point.items() if is_sample(value)}
    for changed in _simpler_samples(samples):
        with suppress(InputError):
            yield point | {name: Sample(rows).to_tree() for name, rows in changed.items()}
    for moved in _simpler_reals(reals):
        with suppress(InputError):
            yield point | {name: number(value) for name, value in moved.items()}


def _simpler_reals(reals: dict[str, Fraction]) -> Iterator[dict[str, Fraction]]:
    for name, old in reals.items():
        yield from ({name: new} for new in _simpler(old))
    # Together, so as to stay in a valley such as p = q or x = 2*y.
    for k in range(1, 25) if len(reals) > 1 else ():
        yield {name: _rounded(old, k) for name, old in reals.items()}
    for old in reals.values() if len(reals) > 1 else ():
        for new in _simpler(old)[:30]:
            yield {other: value + new - old for other, value in reals.items()}
            yield {other: value * new / old for other, value in reals.items()} if old else {}
    for (name, old), (other, small) in permutations(reals.items(), 2):
        nearest = min(SIMPLE, key=lambda simple: abs(simple - old))
        for base, power in product((Fraction(0), nearest), range(-2, 2)):
            offset = small - (old if base else 0)
            yield {name: nearest, other: base + (1 if offset > 0 else -1) * Fraction(10) ** (_exponent(offset) + power)}
    for pair in combinations(reals, 2):
        yield from (dict(zip(pair, new, strict=True)) for new in product(SIMPLE[:9], repeat=2))


def _simpler_samples(samples: dict[str, tuple[Row, ...]]) -> Iterator[dict[str, tuple[Row, ...]]]:
    places = [(name, index) for name, rows in samples.items() for index in range(len(rows))]
    for name, index in places:
        yield from _edited(samples, name, index, lambda row: None)
    for name, index in places:
        for other, row in enumerate(samples[name]):
            if other != index and row.label == samples[name][index].label:
                total = row.weight + samples[name][index].weight
                for joined in _edited(samples, name, other, partial(_with_count, total)):
                    yield from (joined | rest for rest in _edited(joined, name, index, lambda row: None))
    heaviest = max((row.weight for rows in samples.values() for row in rows), default=1)
    for steps, most in product((2, 3, 4, 5, 6, 8, 10, 12, 20, 50, 100, 1000), (1, 2, 3, 4, 5, 9, 20, 99, heaviest)):
        yield {
            name: tuple(_coarser(row, steps, Fraction(most) / heaviest) for row in rows)
            for name, rows in samples.items()
        }
    for centre, factor, is_lighter in product(SIMPLE[:2] + SIMPLE[3:4], map(Fraction, (10, 2, 1.25)), (True, False)):
        zoom = partial(_zoomed, centre, factor, is_lighter)
        yield {name: tuple(map(zoom, rows)) for name, rows in samples.items()}
    for name, index in places:
        row = samples[name][index]
        halvings = (row.weight - row.weight // 2**k for k in range(1, int(row.weight).bit_length()))
        for count in dict.fromkeys((1, row.weight // 10, *halvings, row.weight - 1)):
            yield from _edited(samples, name, index, partial(_with_count, Fraction(count)))
        for v in [v for v in _simpler(row.prediction) if 0 <= v <= 1 and _cost(v) < _cost(row.prediction)][:40]:
            yield from _edited(samples, name, index, partial(_with_prediction, v))
            if len(places) > 1:
                follow = partial(_following, row.prediction, v)
                yield {other: tuple(map(follow, rows)) for other, rows in samples.items()}


def _coarser(row: Row, steps: int, share: Fraction) -> Row:
    return Row(Fraction(round(row.prediction * steps), steps), row.label, Fraction(max(round(row.weight * share), 1)))


def _zoomed(centre: Fraction, factor: Fraction, is_lighter: bool, row: Row) -> Row:
    """A step back along a family in which predictions close in on the centre, and perhaps the counts grow."""
    is_near = abs(row.prediction - centre) * factor <= Fraction(1, 2)
    v = centre + (row.prediction - centre) * factor if is_near else row.prediction
    return Row(v, row.label, Fraction(max(round(row.weight / factor), 1)) if is_lighter else row.weight)


def _following(old: Fraction, new: Fraction, row: Row) -> Row:
    """Predictions that are tied, or nearly so, move together."""
    return row._replace(prediction=row.prediction + new - old) if abs(row.prediction - old) < NEAR else row


def _with_prediction(prediction: Fraction, row: Row) -> Row:
    return row._replace(prediction=prediction)


def _with_count(count: Fraction, row: Row) -> Row:
    return row._replace(weight=count)


def _edited(
    samples: dict[str, tuple[Row, ...]], name: str, index: int, edit: Edit
) -> Iterator[dict[str, tuple[Row, ...]]]:
    """Samples that are made from one another have their rows in step, so an edit may have to touch several."""
    in_step = [other for other, rows in samples.items() if len(rows) == len(samples[name])]
    alike = [other for other in in_step if samples[other][index] == samples[name][index]]
    for group in dict.fromkeys((tuple(in_step), tuple(alike), (name,))):
        edits = {other: edit(samples[other][index]) for other in group}
        yield {o: (*samples[o][:index], *([new] if new else []), *samples[o][index + 1 :]) for o, new in edits.items()}
