"""The worker's part in finding a claim's range: where it seems to hold, to fail, and to have no value."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import chain, islice, pairwise
from typing import NamedTuple

from ...language.domains import Range
from ...language.printing import to_text
from ...language.statement import Statement
from ...language.tree import Call, Node, number
from ...numeric.balls import NoEstimate, NoValue
from ...numeric.closed_forms import closed_forms
from ...numeric.estimates import Estimates, fraction_of
from ...search.thresholds import beyond
from ..progress import begin
from ..request import Request
from .causes import cause_of
from .pieces import End, Piece, State, ends_of

HALVINGS = 70
DIGITS, MOST_DIGITS = 7, 15
MAX_TURNS = 30
_STEPS = [Fraction(k, 16) for k in range(1, 161)] + [Fraction(10 ** (k / 8)) for k in range(-64, 65)]


class _Seen(NamedTuple):
    state: State
    cause: str = ""


class _Turn(NamedTuple):
    place: Fraction
    form: str | None  # if it has a closed one
    before: _Seen
    after: _Seen


def pieces(request: Request, also_at: Sequence[str]) -> list[Piece]:
    begin("scanning the domain")
    statement = request.read()
    [(name, domain)] = statement.domains.items()
    written = statement.written.domains[name]
    assert isinstance(domain, Range)
    assert isinstance(written, Range)
    start, stop = ends_of(written)
    scan = _Scan(statement, name, [*also_at, *(end.text for end in (start, stop) if end.is_closed)])
    known = [(x, seen) for x in _grid(domain, list(scan.exact)) if (seen := scan.at(x))]
    turns = list(islice((turn for pair in pairwise(known) for turn in scan.turns(*pair)), MAX_TURNS))
    places = [turn.place for turn in turns] + [fraction_of(end) for end in (domain.low, domain.high) if end]
    found = []
    for turn in turns:
        end, following = scan.ends(turn, places)
        found.append(Piece(turn.before.state, start, end, turn.before.cause))
        start = following
    found += [Piece(seen.state, start, stop, seen.cause) for _, seen in known[-1:]]
    return [piece for piece in found if not piece.is_empty]


class _Scan:
    def __init__(self, statement: Statement, name: str, points: Sequence[str]) -> None:
        self._statement, self._name = statement, name
        self.exact = {fraction_of(statement.read(text, "number")): text for text in points}

    def at(self, place: Fraction) -> _Seen | None:
        return self._seen(self._statement.read(self.exact[place], "number") if place in self.exact else number(place))

    def turns(self, start: tuple[Fraction, _Seen], stop: tuple[Fraction, _Seen]) -> Iterator[_Turn]:
        """By bisection. A third state may lie between the two."""
        (first, before), (last, final) = start, stop
        while before != final:
            left, right = first, last
            for _ in range(HALVINGS):
                middle = (left + right) / 2
                left, right = (middle, right) if self.at(middle) == before else (left, middle)
            after = self.at(right) or final
            yield _Turn(left, self._form(left, right), before, after)
            first, before = right, after

    def ends(self, turn: _Turn, places: Sequence[Fraction]) -> tuple[End, End]:
        """The end of one piece, and the start of the next. A point that belongs to neither is left out of both."""
        below, above = _decimals_around(turn.place, places)
        if turn.form is None:
            return End(below, is_closed=True), End(above, is_closed=True)
        there = self._seen(self._statement.read(turn.form, "number"))
        return End(turn.form, there == turn.before, below), End(turn.form, there == turn.after, above)

    def _form(self, left: Fraction, right: Fraction) -> str | None:
        error = 8 * math.ulp(float(left)) + float(right - left) + 1e-18
        known = (text for place, text in self.exact.items() if abs(place - left) <= error / 8)
        short = Decimal(f"{float(left):.{DIGITS + 2}g}")
        decimals = [f"{short:f}"] if abs(Fraction(short) - left) <= error else []
        return next(chain(known, map(to_text, closed_forms(float(left), error, most=1)), decimals), None)

    def _seen(self, value: Node) -> _Seen | None:
        point, claim = Estimates({self._name: value}), self._statement.claim
        try:
            return _Seen(State.HOLDS if point.holds(claim) else State.FAILS)
        except NoValue:
            with suppress(NoEstimate):
                first, *more = parts = cause_of(claim, point)
                return _Seen(State.UNDEFINED, to_text(Call("and", tuple(parts)) if more else first))
            return _Seen(State.UNDEFINED)
        except NoEstimate:
            return None


def _grid(domain: Range, more: Sequence[Fraction]) -> list[Fraction]:
    low, high = (end and fraction_of(end) for end in (domain.low, domain.high))
    centres = [Fraction(0), *(end for end in (low, high) if isinstance(end, Fraction))]
    points = {centre + side * step for centre in centres for side in (-1, 1) for step in _STEPS} | {*centres, *more}
    if isinstance(low, Fraction) and isinstance(high, Fraction):
        points |= {low + (high - low) * k / 240 for k in range(240)}
    points |= {place + side * (abs(place) + 1) for place in more for side in (-1, 1)}
    if isinstance(low, Fraction):
        points = {x for x in points if x > low or (x == low and not domain.low_open)}
    if isinstance(high, Fraction):
        points = {x for x in points if x < high or (x == high and not domain.high_open)}
    return sorted(points)


def _decimals_around(place: Fraction, others: Sequence[Fraction]) -> list[str]:
    """With enough digits to stay well clear of the other turns."""
    size = abs(float(place))
    shift = -math.floor(math.log10(size)) if 1e-18 < size < 1e-6 else 0
    room = min((gap for other in others if (gap := abs(float(other - place))) > 1e-14 * size + 1e-18), default=math.inf)
    unit = 10.0 ** (math.floor(math.log10(size)) + 1) if size > 1e-18 else 10.0
    digits = next((count for count in range(DIGITS, MOST_DIGITS) if unit / 10**count <= room / 10), MOST_DIGITS)
    return [f"{Decimal(beyond(float(place) * 10**shift, side, digits)).scaleb(-shift):f}" for side in (-1, 1)]
