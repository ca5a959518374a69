"""Nelder-Mead from many starts, each in a chart of its own. Its budget counts evaluations, weighted by their cost."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from flint import ctx

from ...numeric.balls import Compiler, Values
from ...numeric.estimates import NoEstimate
from .parametrisations import Atlas, Chart

BOTTOM = -1e9  # a height at or below this ends a descent at once
OUTSIDE = 1e6  # above this, a height says how far the point is from the domain
NOTHING = 1e9
STEPS_FOR_EACH_COORDINATE = 45
MAX_RESTARTS = 5
START_WORK, DESCENT_WORK = 150, 2_000  # so that no costly corner takes the whole budget

# Drawn from in turn: how many rows a sample has, and how many digits a real variable's offset may reach.
_ROWS = (1, 2, 2, 3, 2, 3, 4, 2, 3, 5, 2, 3, 4, 6, 2, 3, 4, 8)
_DIGITS = (6, 20, 9, 20, 45, 12, 20, 9, 320, 20, 6, 45, 20, 12, 20, 9, 1000)

Height = Callable[[Values], float]


@dataclass(frozen=True)
class Low:
    height: float
    chart: Chart
    coordinates: tuple[float, ...]


class _Bottom(Exception):
    pass


class Descent:
    def __init__(self, atlas: Atlas, compiler: Compiler, size: int, seed: int) -> None:
        self.evaluations = 0
        self._atlas, self._compiler, self._cost = atlas, compiler, 0.6 + size / 100
        self._rng, self._starts = Random(seed), 0

    def start(self, height: Height, most_rows: int | None = None) -> Low:
        """The lowest of a few random points. A large field favours the extremes, and a small one variety."""
        rng, self._starts = self._rng, self._starts + 1
        rows, digits = _ROWS[self._starts % len(_ROWS)], _DIGITS[self._starts % len(_DIGITS)]
        rows = min(rows, most_rows or rows)
        spread = rng.choice((0.7, 1.3, 2.2)) if digits < 100 else 4.5
        found, end = [], self._compiler.work + START_WORK
        for _ in range(rng.choice((1, 3, 8, 24))):
            chart = self._atlas.draw(rng, rows, digits)
            for _ in range(2):
                found.append(self._at(chart, [rng.gauss(0, spread) for _ in range(chart.dimension)], height))
                if found[-1].height <= BOTTOM or self._compiler.work > end:
                    return min(found, key=lambda low: low.height)
        return min(found, key=lambda low: low.height)

    def lows(
        self, heights: Sequence[Height], work: float, tolerance: float, most_rows: int | None = None
    ) -> Iterator[tuple[Height, Low]]:
        """The end of each descent. One goes on while it gains more than `tolerance`."""
        end = self._compiler.work + work
        while self._compiler.work < end:
            height = self._rng.choice(heights)
            start = self.start(height, most_rows)
            allowed = DESCENT_WORK if start.chart.digits < 100 else START_WORK
            yield height, self.lowered(start, height, tolerance, min(end, self._compiler.work + allowed))

    def lowered(self, low: Low, height: Height, tolerance: float, end: float) -> Low:
        for restart in range(MAX_RESTARTS):
            if not (BOTTOM < low.height < NOTHING and low.coordinates and self._compiler.work < end):
                break
            earlier, low = low, self._nelder_mead(low, height, tolerance, 0.6 / 3**restart, end)
            if earlier.height - low.height <= 20 * tolerance:
                break
        return low

    def _nelder_mead(self, start: Low, height: Height, tolerance: float, step: float, end: float) -> Low:
        import numpy as np
        from scipy.optimize import minimize

        lowest, count = start, len(start.coordinates)

        def objective(coordinates: np.ndarray) -> float:
            nonlocal lowest
            low = self._at(start.chart, coordinates.tolist(), height)
            lowest = low if low.height < lowest.height else lowest
            if low.height <= BOTTOM or self._compiler.work > end:
                raise _Bottom
            return low.height

        steps = np.diag([self._rng.choice((-step, step)) for _ in range(count)])
        simplex = np.vstack([np.zeros(count), steps]) + start.coordinates
        options = {"maxfev": STEPS_FOR_EACH_COORDINATE * (count + 1), "xatol": math.inf, "fatol": tolerance}
        with suppress(_Bottom):
            minimize(objective, simplex[0], method="Nelder-Mead", options=options | {"initial_simplex": simplex})
        return lowest

    def _at(self, chart: Chart, coordinates: list[float], height: Height) -> Low:
        bits = chart.bits(coordinates)
        self.evaluations += 1
        self._compiler.work += self._cost * (1 + (bits / 900) ** 1.6)
        with ctx.workprec(bits), suppress(NoEstimate):
            value = height(chart.values(coordinates))
            return Low(NOTHING if math.isnan(value) else value, chart, tuple(coordinates))
        return Low(NOTHING, chart, tuple(coordinates))
