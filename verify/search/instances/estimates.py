"""Suprema and integrals in floats, at many instances at once. The first axis runs over the draws."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...numeric.arrays import Value

DRAWS = 40  # of the variables of a run of like loops
ZOOMS = 2  # further rounds of draws, each around the best one so far
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(DRAWS)
_FINEST = np.polynomial.legendre.legvander(_NODES, DRAWS - 1)[:, -4:]
ERROR_FACTOR = 20  # which covers the error at a jump


class Drawn(NamedTuple):
    points: Sequence[Value]  # for each variable
    values: Value  # NaN where a point is no member
    errors: Value


def highest(terms_at: Callable[[Sequence[Value]], Drawn], zooms: int) -> tuple[Value, Value]:
    """A supremum, and how much higher it may be: as much as the term falls from the best draw to those next to it."""
    drawn = terms_at(())
    for zoom in range(zooms + 1):
        values = np.where(np.isnan(drawn.values), -np.inf, drawn.values)
        best = np.argmax(values, axis=0)[np.newaxis]

        def at_best(array: Value, best: Value = best, shape: tuple[int, ...] = values.shape) -> Value:
            return np.take_along_axis(np.broadcast_to(array, shape), best, axis=0)[0]

        value, boxes = at_best(values), [_around(points, at_best(points), len(drawn.points)) for points in drawn.points]
        are_near = np.isfinite(values)
        for points, (low, centre, high) in zip(drawn.points, boxes, strict=True):
            are_near = are_near & (np.abs(points - centre) <= 1.01 * (high - low))
        fall = value - np.min(np.where(are_near, values, np.inf), axis=0)
        if not zoom:  # a term that is highest at the farthest draw may go on rising
            first_fall = np.where(sum(np.abs(box[1]) >= 100 for box in boxes), fall, 0)
        if zoom < zooms:
            drawn = terms_at([_inside(*box, place) for place, box in enumerate(boxes)])
    error = np.maximum(fall, first_fall) * (zooms > 0) + at_best(drawn.errors)
    return np.where(value > -np.inf, value, np.nan), np.where(np.isfinite(value), error, 0)


def _around(points: Value, centre: Value, dimension: int) -> tuple[Value, Value, Value]:
    """From the draw before the centre to the one after it. Among several variables the draws are sparser."""
    below, above = (np.where(side * (points - centre) > 1e-9 * np.abs(centre), points, np.nan) for side in (-1, 1))
    low, high = np.fmax.reduce(below, axis=0), np.fmin.reduce(above, axis=0)
    low, high = (centre + np.nan_to_num(end - centre) * dimension**2 for end in (low, high))
    return low, centre, high


def _inside(low: Value, centre: Value, high: Value, place: int) -> Value:
    """The centre is the first draw of each variable, so that no round does worse than the one before."""
    shares = np.random.default_rng(place).permutation(np.linspace(0, 1, DRAWS - 1)).reshape(-1, *(1,) * np.ndim(centre))
    return np.concatenate([centre[np.newaxis], low + shares * (high - low)])


def added_up(weighted: Value) -> tuple[Value, Value]:
    """An integral, and its error, which the integrand's last coefficients in Legendre's polynomials tell."""
    return np.sum(weighted, axis=0), ERROR_FACTOR * np.max(np.abs(np.tensordot(_FINEST, weighted, (0, 0))), axis=0)


def quadrature(low: Any, high: Any, shape: tuple[int, ...]) -> tuple[Value, Value]:
    """Gauss and Legendre's points and weights, stretched over an infinite interval."""
    x, weights = _NODES.reshape(shape), _WEIGHTS.reshape(shape)
    if low is not None and high is not None:
        return (low + high) / 2 + (high - low) / 2 * x, (high - low) / 2 * weights
    if low is None and high is None:
        return x / (1 - x**2), weights * (1 + x**2) / (1 - x**2) ** 2
    away = (1 + x) / (1 - x)
    return (low + away if low is not None else high - away), 2 * weights / (1 - x) ** 2
