"""The best h for a concave payoff, by Newton's method, and the flows which show that it is the best."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from flint import fmpq

from ...checker.interface.algebra import derivative, to_fraction, to_rational
from ...checker.interface.metrics import (
    Combination,
    Entry,
    ExactReal,
    H,
    Link,
    Maximum,
    best_quadratic,
    on_row,
    to_tree,
)
from ...language.tree import Node, call
from ...numeric.balls import middle
from ...numeric.estimates import Estimates, Measure

NEWTON_STEPS = 40
HALVINGS = 30
DIGITS = (4, 12, 40)  # of the denominators, tried in turn until the bounds are close
CLOSE = Fraction(1, 10**18)  # relative to the value


def nearby(value: ExactReal, digits: int) -> fmpq:
    return to_rational(to_fraction(fmpq(value)).limit_denominator(10**digits))


def function_evidence(problem: Maximum, measure: Measure) -> Entry:
    h, flows = best_function(problem, measure)
    for digits in DIGITS:
        bound, links = _within(problem, 2 * digits)
        short: list[fmpq] = []
        for value, (fall, rise) in zip(h, [(0, 0), *links], strict=True):
            low, high = (max(short[-1] - fall, -bound), min(short[-1] + rise, bound)) if short else (-bound, bound)
            short.append(min(max(nearby(value, digits), low), high))
        entry = {"h": list(map(str, short)), "flows": [str(nearby(flow, digits)) for flow in flows]}
        earned, gain = map(problem.reals.bounds, problem.bounds(entry))
        if gain.high <= CLOSE * max(earned.low, -earned.low):
            break
    return entry


def best_function(problem: Maximum, measure: Measure) -> tuple[list[fmpq], list[fmpq]]:
    """h at each site, and the flow along each link. They are exact if the problem is rational and quadratic."""
    bound, links = _within(problem, 2 * DIGITS[-1])
    slope = derivative(problem.metric.payoff, H.name)
    payoffs, slopes, curvatures = (
        [call("+", *(call("*", to_tree(row.weight), on_row(tree, row)) for row in rows)) for _, rows in problem.sites]
        for tree in (problem.metric.payoff, slope, derivative(slope, H.name))
    )

    def at(trees: Sequence[Node], h: Sequence[fmpq]) -> list[fmpq]:
        values = (Estimates({H.name: to_tree(x)}, measure).value(tree) for tree, x in zip(trees, h, strict=True))
        return [nearby(to_rational(middle(value)), DIGITS[-1]) for value in values]

    h = [fmpq(0)] * len(payoffs)
    for _ in range(NEWTON_STEPS):
        model = [(s - c * x, c / 2) for s, c, x in zip(at(slopes, h), at(curvatures, h), h, strict=True)]
        best, earned = best_quadratic(model, links, bound), sum(at(payoffs, h))
        promised = sum((b - x) * (p + q * (b + x)) for (p, q), b, x in zip(model, best, h, strict=True))
        if promised <= fmpq(1, 10 ** (3 * DIGITS[-1] // 2)):
            break
        for halvings in range(HALVINGS):
            moved = [nearby(x + (b - x) / 2**halvings, DIGITS[-1]) for b, x in zip(best, h, strict=True)]
            if sum(at(payoffs, moved)) > earned:
                break
        h = moved
    return best, _flows(best, [p + 2 * q * b for (p, q), b in zip(model, best, strict=True)], links, bound)


def _within(problem: Maximum, digits: int) -> tuple[fmpq, list[Link]]:
    """The bound and the links, each rounded down if it is irrational."""

    def below(value: ExactReal) -> fmpq:
        if not isinstance(value, Combination):
            return fmpq(value)
        return fmpq(max(Fraction(problem.reals.bounds(value).low) * 10**digits // 1, 0), 10**digits)

    return below(problem.bound), [(below(fall), below(rise)) for fall, rise in problem.links]


def _flows(h: Sequence[fmpq], slopes: Sequence[fmpq], links: Sequence[Link], bound: fmpq) -> list[fmpq]:
    """A flow passes on the slopes so far. Only a bound can absorb any, and only a stretched link can carry any."""
    most = sum(map(abs, slopes))
    ranges = [(fmpq(0), fmpq(0))]
    for (here, there), slope, (fall, rise) in zip(pairwise(h), slopes, links, strict=False):
        low = -most if here == bound else ranges[-1][0] + slope
        high = most if here == -bound else ranges[-1][1] + slope
        ranges.append((max(low, -most if there - here == rise else 0), min(high, most if here - there == fall else 0)))
    flows = [fmpq(0)]
    for slope, (low, high) in zip(slopes[:0:-1], ranges[:0:-1], strict=True):
        flows.append(min(max(flows[-1] - slope, low), high))
    return flows[:0:-1]
