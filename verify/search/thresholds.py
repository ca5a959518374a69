"""An estimate of a claim's sharpest constant: at each point the claim turns at some value, and one is the worst."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from fractions import Fraction
from itertools import pairwise

from flint import arb

from ..checker.interface.algebra import Interval
from ..language.printing import to_text
from ..language.statement import Statement
from ..language.tree import variables
from ..numeric.balls import Ball, NoEstimate, NoValue, Values
from ..numeric.closed_forms import closed_forms
from ..numeric.estimates import Measure
from .counterexamples.descent import BOTTOM, OUTSIDE, Minimum
from .counterexamples.local_search import CompiledStatement
from .counterexamples.points import Space, contains

FARTHEST, NEAREST = 1e7, 1e-12  # constants are looked for between these magnitudes
PROBING_STARTS = 12
POLISHED = 3

_LADDER = [side * 10.0**k for side in (-1, 1) for k in (-6, -3, -1, 0, 1, 3, 6)]


class NoThreshold(Exception):
    """The message is a sentence that says why."""


@dataclass(frozen=True)
class Threshold:
    value: float  # infinite if the claim seems to fail for every value
    direction: int  # 1 if the claim holds above it, and -1 if below
    minimum: Minimum  # the point that sets it


class Thresholds:
    def __init__(self, statement: Statement, name: str, space: Space, range: Interval, measure: Measure | None) -> None:
        self._name, self._range = name, range
        self._compiled = CompiledStatement(statement, space, measure, varying=frozenset({name}))
        evaluator = self._compiled.evaluator
        self._claim = evaluator.slack(statement.claim, relative=False)
        moving = (guard for guard in statement.guards if variables(guard) > {name})
        self._guards = [evaluator.slack(guard, relative=False) for guard in moving]
        self._ends = float(range.low), float(range.high)
        self._direction, self._last = 1, 1.0

    def worst(self, work: float) -> Threshold:
        self._orient()
        descent, height = self._compiled.descent, self._compiled.within(self._height)
        minima = []
        for _, minimum in descent.minima([height], work, tolerance=1e-5):
            minima.append(minimum)
            if minimum.height <= BOTTOM:
                return Threshold(self._direction * math.inf, self._direction, minimum)
        end = self._compiled.evaluator.work + work / 2
        lowest = sorted(minima, key=lambda minimum: minimum.height)[:POLISHED]
        minimum = min(
            (descent.lowered(minimum, height, 1e-13, end) for minimum in lowest), key=lambda minimum: minimum.height
        )
        if minimum.height >= OUTSIDE:
            raise NoThreshold("The claim could not be evaluated at any point.")
        value = math.inf if minimum.height <= BOTTOM else math.sinh(-minimum.height) * NEAREST
        return Threshold(self._direction * value, self._direction, minimum)

    def _orient(self) -> None:
        """Find on which side the claim holds. Positive values come first, since sqrt(C) or C**2 may be meant."""
        low, high = self._ends
        inner = [low + (high - low) * share for share in (1e-6, 0.1, 0.5, 0.9, 1 - 1e-6)] + [low + 1e-6, high - 1e-6]
        rungs = sorted(c for c in {0.0, *_LADDER, *inner} if math.isfinite(c) and contains(self._range, Fraction(c)))
        for ladder in ([c for c in rungs if c > 0], rungs):
            turns = self._turns(ladder)
            if len(turns) > 1:
                raise NoThreshold(f"A larger {self._name} helps the claim at some points, and harms it at others.")
            if turns:
                [self._direction], self._last = turns, min(ladder, key=lambda c: abs(c - 1))
                self._ends = (max(low, 0) if ladder != rungs and self._direction > 0 else low), high
                return
        raise NoThreshold(f"At no point that was tried does the claim's truth depend on {self._name}.")

    def _turns(self, ladder: Sequence[float]) -> Counter[int]:
        turns: Counter[int] = Counter()

        def counted(values: Values) -> float:
            holds = [not self._room(values, c) < 0 for c in ladder]
            turns.update(after - before for before, after in pairwise(holds) if before != after)
            return 0

        for _ in range(PROBING_STARTS):
            self._compiled.descent.start(self._compiled.within(counted))
        return turns

    def _room(self, values: Values, constant: float) -> Ball:
        """Negative only if the claim fails by more than the noise."""
        self._compiled.evaluator.work += 0.2
        values[self._name] = arb(constant)
        inside = None
        for guard in self._guards:
            if (inside := guard(values) if inside is None else inside.min(guard(values))) < 0:
                return -inside.mid()
        try:
            room = self._claim(values).upper()
        except NoValue:
            room = arb(-1)
        if not room.is_finite():
            raise NoEstimate
        return room if inside is None else room.max(-inside).mid()

    def _height(self, values: Values) -> float:
        from scipy.optimize import brentq

        here, room = self._last, self._room(values, self._last)
        fails = bool(room < 0)
        way = self._direction if fails else -self._direction
        end, step = self._ends[way > 0], max(abs(here), NEAREST) / 8
        while abs(here) < FARTHEST and abs(end - here) > NEAREST:
            there = here + way * min(step, abs(end - here) * (1 - min(0.1, abs(here) / step / 100)))
            other = self._room(values, there)
            if (other < 0) != fails:
                scale = abs(room) + abs(other)
                # Where the claim loses its value, the room jumps, and the last bracket is as good as a root.
                here = brentq(lambda c: float(self._room(values, c) / scale), here, there, xtol=NEAREST**2, disp=False)  # noqa: B023
                self._last = here if abs(here) < FARTHEST / 100 else self._last
                break
            here, room, step = there, other, step * 30
        else:
            if fails:
                return BOTTOM
        return BOTTOM if self._direction * here > FARTHEST else -math.asinh(self._direction * here / NEAREST)


ZERO_BELOW = 1e-9


def recognised(value: float, least_error: float = 0) -> list[str]:
    """A constant that is only approached in a limit is estimated less well, so the error allowed rises."""
    for error in (1e-10, 1e-7, 1e-5, 1e-3):
        if forms := closed_forms(value, max(error, least_error) * abs(value) + ZERO_BELOW / 100):
            return list(map(to_text, forms))
    return []


def beyond(value: float, side: int, digits: int) -> str:
    """The first decimal of that many digits that is clearly on that side of the value."""
    if abs(value) < ZERO_BELOW:
        return f"{Decimal(side).scaleb(1 - digits):f}"
    unit = 10.0 ** (math.floor(math.log10(abs(value)) + 1e-4) + 1 - digits)
    moved = Decimal(value + side * unit / 8).quantize(
        Decimal(f"{unit:.0e}"), ROUND_CEILING if side > 0 else ROUND_FLOOR
    )
    return f"{moved.normalize() + 0:f}"


def whole_beyond(value: float, side: int, or_equal: bool) -> str:
    shifted = side * value + (-1 if or_equal else 1) * 1e-7
    return str(side * math.ceil(shifted))
