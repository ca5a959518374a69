"""The worker's part in finding a claim's range: where it seems to hold, to fail, and to have no value."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise

from .._request import Request
from ..language._domains import Range
from ..language._printing import to_text
from ..language._statement import Statement
from ..language._tree import Node, number
from ..search._constants import closed_forms
from ..search._estimates import Estimates, NoEstimate, NoValue, fraction_of
from ..search._roundings import beyond
from ._pieces import End, Piece, State

HALVINGS = 70
DIGITS = 7
_STEPS = [Fraction(k, 16) for k in range(1, 161)] + [Fraction(10 ** (k / 8)) for k in range(-64, 65)]


def pieces(request: Request, also_at: Sequence[str]) -> list[Piece]:
    statement = request.read()
    [(name, domain)] = statement.domains.items()
    assert isinstance(domain, Range)

    @cache
    def state(at: Node) -> State | None:
        try:
            return State.HOLDS if Estimates({name: at}).holds(statement.claim) else State.FAILS
        except NoValue:
            return State.UNDEFINED
        except NoEstimate:
            return None

    grid = _grid(domain, [fraction_of(statement.read(text, "number")) for text in also_at])
    known = [(x, found) for x in grid if (found := state(number(x)))]
    written = statement.written.domains[name]
    assert isinstance(written, Range)
    start = End(to_text(written.low) if written.low else "-oo", not domain.low_open)
    stop = End(to_text(written.high) if written.high else "oo", not domain.high_open)
    result = []
    for (left, before), (right, after) in pairwise(known):
        if before != after:
            end, following = _turn(statement, state, left, right)
            result.append(Piece(before, start, end))
            start = following
    return [*result, Piece(known[-1][1], start, stop)] if known else []


def _grid(domain: Range, more: Sequence[Fraction]) -> list[Fraction]:
    low, high = (end and fraction_of(end) for end in (domain.low, domain.high))
    centres = [Fraction(0), *(end for end in (low, high) if isinstance(end, Fraction))]
    points = {centre + side * step for centre in centres for side in (-1, 1) for step in _STEPS} | {*centres, *more}
    if isinstance(low, Fraction) and isinstance(high, Fraction):
        points |= {low + (high - low) * k / 240 for k in range(240)}
    if isinstance(low, Fraction):
        points = {x for x in points if x > low or (x == low and not domain.low_open)}
    if isinstance(high, Fraction):
        points = {x for x in points if x < high or (x == high and not domain.high_open)}
    return sorted(points)


def _turn(
    statement: Statement, state: Callable[[Node], State | None], left: Fraction, right: Fraction
) -> tuple[End, End]:
    """The end of one piece, and the start of the next."""
    before, after = state(number(left)), state(number(right))
    for _ in range(HALVINGS):
        middle = (left + right) / 2
        left, right = (middle, right) if state(number(middle)) == before else (left, middle)
    value = float(left)
    below, above = (beyond(value, side, DIGITS) for side in (-1, 1))
    for form in closed_forms(value, 8 * math.ulp(value) + float(right - left) + 1e-18, most=1):
        text = to_text(form)
        there = state(statement.read(text, "number"))
        return End(text, there == before, below), End(text, there == after, above)
    return End(below, is_closed=True), End(above, is_closed=True)
