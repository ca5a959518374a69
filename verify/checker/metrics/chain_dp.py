"""The largest sum of payoffs over values h[0], h[1], ... in which only neighbours constrain each other.

Each |h[i]| <= bound, and a link (fall, rise) says that h[i] - fall <= h[i + 1] <= h[i] + rise. Both methods
keep F(x), the most that the values so far can earn if the last of them is x. F is concave. A payoff adds
to it, and a link pulls it apart at its peak: the rising part moves left by `fall`, the rest right by `rise`.
"""

from bisect import bisect_left, insort
from collections.abc import Callable, Sequence
from operator import itemgetter

from .symbolic_numbers import ExactReal, counted

Link = tuple[ExactReal, ExactReal]
_Point = tuple[ExactReal, ExactReal]  # x, and a slope of F there


def largest_linear(gains: Sequence[ExactReal], links: Sequence[Link], bound: ExactReal) -> ExactReal:
    """Of sum(gains[i]*h[i]). It never divides, so integers will do."""
    pieces = [[0, 2 * bound]]  # of F from right to left: its slope less `total`, and the length
    total = at_left = 0  # F(-bound)
    # The last link is free, so that F ends up as its maximum everywhere.
    for gain, (fall, rise) in zip(gains, [*links, (2 * bound, 2 * bound)], strict=True):
        total += gain
        at_left -= gain * bound
        insort(pieces, [-total, fall + rise], key=_SLOPE)
        at_left = counted(at_left + _cut(pieces, -1, fall) + total * fall)
        _cut(pieces, 0, rise)
    return at_left


_SLOPE = itemgetter(0)


def _cut(pieces: list[list[ExactReal]], end: int, length: ExactReal) -> ExactReal:
    """Take this length off one end, and return the sum of slope*length over what was taken."""
    taken = 0
    while pieces[end][1] < length:
        slope, part = pieces.pop(end)
        taken += slope * part
        length -= part
    pieces[end][1] -= length
    return taken + pieces[end][0] * length


def best_quadratic(
    payoffs: Sequence[tuple[ExactReal, ExactReal]], links: Sequence[Link], bound: ExactReal
) -> list[ExactReal]:
    """An h with the largest sum of a*h[i] + b*h[i]**2, for rational payoffs (a, b) with b <= 0."""
    graph: list[_Point] = [(-bound, 0), (bound, 0)]  # of the slope of F: a falling line through these points
    peaks = []
    for (a, b), (fall, rise) in zip(payoffs, [*links, (0, 0)], strict=True):
        graph = [(x, counted(slope + a + 2 * b * x)) for x, slope in graph]
        rising, (peak, _), falling = _split(graph, lambda point: -point[1])
        peaks.append(peak)
        graph = [(x - fall, s) for x, s in [*rising, (peak, 0)]] + [(x + rise, s) for x, s in [(peak, 0), *falling]]
        _, first, graph = _split(graph, lambda point: point[0] + bound)
        graph, last, _ = _split([first, *graph], lambda point: point[0] - bound)
        graph.append(last)
    h = [peaks.pop()]
    for peak, (fall, rise) in zip(reversed(peaks), reversed(links), strict=True):
        h.append(min(max(peak, h[-1] - rise), h[-1] + fall))
    return h[::-1]


def _split(graph: list[_Point], level: Callable[[_Point], ExactReal]) -> tuple[list[_Point], _Point, list[_Point]]:
    """The points at which a rising level is negative, the place where it reaches 0 (or else an end), and the rest."""
    count = bisect_left(graph, 0, key=level)
    if count in (0, len(graph)):
        crossing = graph[-1 if count else 0]
    else:
        left, right = graph[count - 1 : count + 1]
        share = level(left) / (level(left) - level(right))
        crossing = left[0] + share * (right[0] - left[0]), left[1] + share * (right[1] - left[1])
    return graph[:count], crossing, graph[count:]
