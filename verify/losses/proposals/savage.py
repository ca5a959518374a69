"""Proposes the parts of a proper loss's Savage representation: its conjugate, and its least curvature."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sympy as sp

from ..family import Family
from ..formulas import Piece, expanded, filled
from .algebra import Algebra, restated, solved, written


@dataclass(frozen=True)
class Dual(Piece):
    """The prediction map on a range of dual scores, and the conjugate there."""

    conjugate: str


@dataclass(frozen=True)
class Curvature:
    """The slope of the dual map, its infimum, and the piece and the point at which it is reached."""

    slopes: Sequence[Piece]
    least: str
    lowest: Piece
    at: str
    smoothness: str


def knots(family: Family) -> list[str]:
    algebra = Algebra("p", family.members[0])
    both = expanded(f"({filled(family.formula, y=0)}) + ({filled(family.formula, y=1)})")
    return ["0", *map(written, algebra.kinks(both, sp.S.Zero, sp.S.One)), "1"]


def conjugate(family: Family, dual: Sequence[Piece]) -> list[Dual]:
    """Where the dual map is onto. There psi(dual(p)) is the loss of p on the label 0."""
    predictions, scores = (Algebra(name, family.members[0]) for name in "ps")
    found: list[Dual] = []
    for piece in dual:
        formula, (low, high) = predictions.read(piece.formula), map(predictions.read, (piece.low, piece.high))
        at = predictions.between(low, high)
        score = predictions.value(formula, at)
        roots = solved(formula - scores.x, predictions.x)
        inverse = next(root for root in roots if math.isclose(scores.value(root, score), at))
        inverse = scores.tidy(inverse, score)
        value = predictions.branch(expanded(filled(family.formula, y=0)), at).subs(predictions.x, inverse)
        ends = (predictions.tidy(predictions.limit(formula, end, end == low)) for end in (low, high))
        start, stop = map(written, ends)
        start = found[-1].high if found else start  # so that a jump leaves no score unchecked
        found.append(Dual(start, stop, written(inverse), written(scores.tidy(value, score))))
    return found


def beyond(inner: Dual, end: str, prediction: int, member: Mapping[str, str]) -> str:
    """The conjugate past an end of the dual map's range, where it is a straight line."""
    line = f"({filled(inner.conjugate, s=end)}) + {prediction}*(s - ({end}))"
    return restated(line, {}, "s", ["0", "1"], member)[0].formula


def curvature(dual: Sequence[Piece], member: Mapping[str, str]) -> Curvature:
    algebra = Algebra("p", member)
    slopes, lows = [], []
    for piece in dual:
        low, high = map(algebra.read, (piece.low, piece.high))
        slope = algebra.tidy(algebra.read(piece.formula).diff(algebra.x), algebra.between(low, high))
        slopes.append(Piece(piece.low, piece.high, written(slope)))
        for point in ((low + high) / 2, low, high, *algebra.roots(slope.diff(algebra.x), low, high)):
            lows.append((algebra.limit(slope, point, point == low), slopes[-1], point))
    least, lowest, at = min(lows, key=lambda candidate: algebra.value(candidate[0]))
    smoothness = sp.oo if least == 0 else algebra.tidy(1 / least)
    return Curvature(slopes, written(algebra.tidy(least)), lowest, written(at), written(smoothness))
