"""Proposes the convex envelope of a calibration function, and a power that lies below it."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np
import sympy as sp

from ...notation.sympy_bridge import Expr
from ..formulas import Piece
from .algebra import Algebra, solved, written
from .curves import Array, curve, is_above

POINTS = 400  # for each piece


def envelope(pieces: Sequence[Piece], member: Mapping[str, str]) -> list[tuple[Piece, bool]]:
    """Each piece of the envelope, and whether it is a straight bridge below the function."""
    algebra = Algebra("eps", member)
    grids = [_grid(algebra, piece) for piece in pieces]
    xs, ys = (np.concatenate(values) for values in zip(*grids, strict=True))
    bridges = []
    for left, right in pairwise(_lower_hull(xs, ys)):
        chord = np.interp(xs[left:right], xs[[left, right]], ys[[left, right]])
        if is_above(ys[left:right], chord + 1e-9).any():
            bridges.append(_bridge(algebra, [_Foot(algebra, pieces, index, xs[index]) for index in (left, right)]))
    ends = [algebra.read(end) for piece in (*pieces, *bridges) for end in (piece.low, piece.high)]
    found: dict[Piece, list[Expr]] = {}
    for low, high in pairwise(algebra.ordered(ends)):
        at = algebra.between(low, high)
        over = (p for p in (*bridges, *pieces) if algebra.value(algebra.read(p.low)) < at)
        found.setdefault(next(p for p in over if at < algebra.value(algebra.read(p.high))), []).extend((low, high))
    return [(Piece(written(span[0]), written(span[-1]), p.formula), p in bridges) for p, span in found.items()]


def power_below(pieces: Sequence[Piece], member: Mapping[str, str]) -> tuple[str, str] | None:
    """c*eps**k, for k of 1 or 2 and about the largest c, and its inverse, as a formula in `excess`."""
    algebra = Algebra("eps", member)
    eps = algebra.x
    for power in (1, 2):
        ratios = [algebra.read(piece.formula) / eps**power for piece in pieces]
        exact = [sp.limit(ratios[0], eps, 0, "+")]
        if algebra.value(exact[0]) > 0:
            exact += [algebra.limit(r, algebra.read(p.high), False) for r, p in zip(ratios, pieces, strict=True)]
            least = min(np.min(ys[1:] / xs[1:] ** power) for xs, ys in (_grid(algebra, piece) for piece in pieces))
            scale = min(exact, key=algebra.value)
            if algebra.value(scale) > least * (1 + 1e-6):
                unit = Fraction(10) ** (math.floor(math.log10(least)) - 1)
                scale = sp.Rational(math.floor(least / unit) * unit)
            excess = sp.Symbol("excess")
            inverse = sp.Pow(algebra.tidy(1 / scale) * excess, sp.Rational(1, power), evaluate=power == 1)
            return written(algebra.tidy(scale) * eps**power), written(inverse)
    return None


class _Foot:
    """An end of a bridge: a knot, or else an unknown point at which the bridge is a tangent."""

    def __init__(self, algebra: Algebra, pieces: Sequence[Piece], index: int, near: float) -> None:
        piece = pieces[index // POINTS]
        knot = {0: piece.low, POINTS - 1: piece.high}.get(index % POINTS)
        self.near, self.is_known = near, knot is not None
        self.x = sp.Dummy(positive=True) if knot is None else algebra.read(knot)
        formula = algebra.read(piece.formula)
        self.y, self.slope = formula.subs(algebra.x, self.x), formula.diff(algebra.x).subs(algebra.x, self.x)


def _bridge(algebra: Algebra, feet: list[_Foot]) -> Piece:
    left, right = feet
    slope, loose = (right.y - left.y) / (right.x - left.x), [foot for foot in feet if not foot.is_known]
    solutions: list[dict[Expr, Expr]] = [{}]
    if len(loose) == 1:
        solutions = [{loose[0].x: root} for root in solved(loose[0].slope - slope, loose[0].x)]
    elif loose:
        solutions = sp.solve([foot.slope - slope for foot in loose], [foot.x for foot in loose], dict=True)
    found = next(s for s in solutions if all(abs(algebra.value(s[foot.x]) - foot.near) < 0.01 for foot in loose))
    line = (left.y + slope * (algebra.x - left.x)).subs(found)
    return Piece(*(written(algebra.tidy(part, 0.5)) for part in (left.x.subs(found), right.x.subs(found), line)))


def _grid(algebra: Algebra, piece: Piece) -> tuple[Array, Array]:
    low, high = (algebra.value(algebra.read(end)) for end in (piece.low, piece.high))
    xs = np.linspace(low + 1e-14, high - 1e-14, POINTS)
    return xs, curve(piece.formula, {**algebra.member, "eps": xs})


def _lower_hull(xs: Array, ys: Array) -> list[int]:
    hull: list[int] = []
    for new in range(len(xs)):
        while len(hull) > 1 and not is_above(
            np.interp(xs[hull[-1]], xs[[hull[-2], new]], ys[[hull[-2], new]]), ys[hull[-1]]
        ):
            hull.pop()
        hull.append(new)
    return hull
