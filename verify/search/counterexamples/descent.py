"""Nelder-Mead from many starts, each in its own parametrisation. The budget counts evaluations by their cost."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from flint import ctx

from ...numeric.balls import NoEstimate, Values
from .descent_evaluator import DescentEvaluator
from .parametrisations import Parametrisation, Parametrisations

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
class Minimum:
    height: float
    parametrisation: Parametrisation
    coordinates: tuple[float, ...]


class _Bottom(Exception):
    pass


class Descent:
    def __init__(self, parametrisations: Parametrisations, evaluator: DescentEvaluator, size: int, seed: int) -> None:
        self.evaluations = 0
        self._parametrisations, self._evaluator, self._cost = parametrisations, evaluator, 0.6 + size / 100
        self._rng, self._starts = Random(seed), 0

    def start(self, height: Height, most_rows: int | None = None) -> Minimum:
        """The lowest of a few random points. A large field favours the extremes, and a small one variety."""
        rng, self._starts = self._rng, self._starts + 1
        rows, digits = _ROWS[self._starts % len(_ROWS)], _DIGITS[self._starts % len(_DIGITS)]
        rows = min(rows, most_rows or rows)
        spread = rng.choice((0.7, 1.3, 2.2)) if digits < 100 else 4.5
        found, end = [], self._evaluator.work + START_WORK
        for _ in range(rng.choice((1, 3, 8, 24))):
            parametrisation = self._parametrisations.draw(rng, rows, digits)
            for _ in range(2):
                found.append(
                    self._at(parametrisation, [rng.gauss(0, spread) for _ in range(parametrisation.dimension)], height)
                )
                if found[-1].height <= BOTTOM or self._evaluator.work > end:
                    return min(found, key=lambda minimum: minimum.height)
        return min(found, key=lambda minimum: minimum.height)

    def minima(
        self, heights: Sequence[Height], work: float, tolerance: float, most_rows: int | None = None
    ) -> Iterator[tuple[Height, Minimum]]:
        """The end of each descent. One goes on while it gains more than `tolerance`."""
        end = self._evaluator.work + work
        while self._evaluator.work < end:
            height = self._rng.choice(heights)
            start = self.start(height, most_rows)
            allowed = DESCENT_WORK if start.parametrisation.digits < 100 else START_WORK
            yield height, self.lowered(start, height, tolerance, min(end, self._evaluator.work + allowed))

    def lowered(self, minimum: Minimum, height: Height, tolerance: float, end: float) -> Minimum:
        for restart in range(MAX_RESTARTS):
            if not (BOTTOM < minimum.height < NOTHING and minimum.coordinates and self._evaluator.work < end):
                break
            earlier, minimum = minimum, self._nelder_mead(minimum, height, tolerance, 0.6 / 3**restart, end)
            if earlier.height - minimum.height <= 20 * tolerance:
                break
        return minimum

    def _nelder_mead(self, start: Minimum, height: Height, tolerance: float, step: float, end: float) -> Minimum:
        import numpy as np
        from scipy.optimize import minimize

        lowest, count = start, len(start.coordinates)

        def objective(coordinates: np.ndarray) -> float:
            nonlocal lowest
            minimum = self._at(start.parametrisation, coordinates.tolist(), height)
            lowest = minimum if minimum.height < lowest.height else lowest
            if minimum.height <= BOTTOM or self._evaluator.work > end:
                raise _Bottom
            return minimum.height

        steps = np.diag([self._rng.choice((-step, step)) for _ in range(count)])
        simplex = np.vstack([np.zeros(count), steps]) + start.coordinates
        options = {"maxfev": STEPS_FOR_EACH_COORDINATE * (count + 1), "xatol": math.inf, "fatol": tolerance}
        with suppress(_Bottom):
            minimize(objective, simplex[0], method="Nelder-Mead", options=options | {"initial_simplex": simplex})
        return lowest

    def _at(self, parametrisation: Parametrisation, coordinates: list[float], height: Height) -> Minimum:
        bits = parametrisation.bits(coordinates)
        self.evaluations += 1
        self._evaluator.work += self._cost * (1 + (bits / 900) ** 1.6)
        with ctx.workprec(bits), suppress(NoEstimate):
            value = height(parametrisation.values(coordinates))
            return Minimum(NOTHING if math.isnan(value) else value, parametrisation, tuple(coordinates))
        return Minimum(NOTHING, parametrisation, tuple(coordinates))
