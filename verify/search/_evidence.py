"""From a solver's answer to exact evidence for a metric's value: a function h, and flows that bound it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

from ..checker._metrics import METRICS, Metric, metric_bounds, shares
from ..checker._outcomes import CertificateError, Undecided
from ..checker._region import Region
from ..language._samples import Sample
from ..language._tree import Call, Node, rational_value
from ..metrics._programs import PROGRAMS, Solution, Unsolved
from ._estimates import NoEstimate

DENOMINATORS = (100, 10**4, 10**6, 10**12)
GOOD_ENOUGH = 1e-9
_FINE = 10**14


class NotSolved(NoEstimate):
    """The solver gave no value."""


@lru_cache(maxsize=50_000)
def _solution(name: str, sample: Sample) -> Solution | None:
    try:
        return PROGRAMS[name](sample)
    except Unsolved:
        return None


def _solved(name: str, sample: Sample) -> Solution:
    if name not in PROGRAMS:
        raise NoEstimate
    if (solution := _solution(name, sample)) is None:
        raise NotSolved
    return solution


def measure(use: Call) -> float:
    return round(_solved(use.head, Sample.from_tree(use.args[0])).value, 9)


def evidence(name: str, sample: Sample) -> dict[str, Any]:
    """The simplest evidence that pins the value down, or else the best."""
    found = []
    for h, flows in _roundings(METRICS[name], sample, _solved(name, sample)):
        with suppress(CertificateError, Undecided):
            bounds = metric_bounds(METRICS[name], sample, h, flows)
            found.append((bounds.high - bounds.low, h, flows))
            if found[-1][0] < GOOD_ENOUGH:
                break
    if not found:
        raise NotSolved
    _, h, flows = min(found)
    return {"metric": name, "sample": sample.to_json(), "h": list(map(str, h)), "flows": list(map(str, flows))}


def _roundings(metric: Metric, sample: Sample, solution: Solution) -> Iterator[tuple[list[Fraction], list[Fraction]]]:
    distances = [None if distance is None else _at_most(distance) for distance in metric.distances(sample)]
    for denominator in DENOMINATORS:
        h: list[Fraction] = []
        for estimate, distance in zip(solution.h, [None, *distances], strict=True):
            value = Fraction(estimate).limit_denominator(denominator)
            if distance is not None:
                value = min(max(value, h[-1] - distance), h[-1] + distance)
            h.append(min(max(value, Fraction(-metric.bound)), Fraction(metric.bound)))
        slopes = [_at_most(slope) for slope in shares(metric, sample, h)[1]]
        yield h, _cheapest_flows(slopes, distances, metric.bound)


def _at_most(constant: Node) -> Fraction:
    """The constant if it is rational; otherwise a decimal just below it."""
    exact = rational_value(constant)
    return exact if exact is not None else Fraction(Fraction(Region().enclose(constant).low) * _FINE // 1, _FINE)


def _cheapest_flows(slopes: Sequence[Fraction], distances: Sequence[Fraction | None], bound: int) -> list[Fraction]:
    """Minimise sum(distance*|flow|) + bound*sum(|slope - net outflow|), the dual of the program.

    Each flow is a running total of the slopes, less a level; some best choice takes every level from
    among the running totals. So a shortest path over those finds it.
    """
    totals = list(accumulate(slopes, initial=Fraction(0)))
    levels = np.array(totals, dtype=float)
    moving = bound * np.abs(levels[:, None] - levels[None, :])
    cost, choices = np.where(np.arange(len(totals)) == 0, 0, np.inf), []
    for link, distance in enumerate([*distances, None], start=1):
        choices.append((cost[None, :] + moving).argmin(axis=1))
        cost = (cost[None, :] + moving).min(axis=1)
        if distance is None:
            cost = np.where(np.arange(len(totals)) == link, cost, np.inf)
        else:
            cost += float(distance) * np.abs(levels[link] - levels)
    flows, level = [], len(slopes)
    for link in reversed(range(1, len(slopes))):
        level = choices[link][level]
        flows.append(totals[link] - totals[level])
    return flows[::-1]
