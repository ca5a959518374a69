"""The shape of a margin loss, from statements about the formulas between its kinks and about how they meet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from ..family import Family
from ..formulas import Piece, expanded, filled, within
from ..proposals.algebra import Algebra, written
from .prover import Argument, Line, Prover


@dataclass(frozen=True)
class _Arc(Piece):
    slope: str


def convexity(prover: Prover, family: Family) -> Argument[bool] | None:
    argued = "So the loss is convex, and so is the risk, which is a mixture of the loss and its mirror image."
    if not family.has_kinks:
        inside = f"({family.scores[1:-1]})"
        return prover.argue(
            True,
            [
                Line(
                    "The second derivative of the loss is not negative:", "diff(diff(phi(u), u), u) >= 0", {"u": inside}
                )
            ],
            argued,
        )
    arcs = prover.propose(_arcs, family)
    joints = "Each formula is convex. Where two meet, there is no jump, and the slope does not fall."
    return prover.argue(True, _lines(arcs, family), f"{joints} {argued}") if arcs else None


def falls_through_a_seam(prover: Prover, family: Family) -> list[Line]:
    """Lines that say that the loss falls at 0, and no faster before 0 than after it, if two formulas meet there."""
    arcs = prover.propose(_arcs, family) if family.has_kinks else None
    for left, right in pairwise(arcs or ()):
        if left.high == "0":
            before, after = (filled(arc.slope, u=0) for arc in (left, right))
            meet = f"{filled(left.formula, u=0)} == phi(0) == {filled(right.formula, u=0)}"
            falls = f"{meet} and {after} <= {before} and {after} < 0{within('0', f'({left.low}, {right.high})')}"
            sides = [Line("On one side of 0:", _follows(arc), {"u": arc.inside}) for arc in (left, right)]
            return [*sides, Line("The two formulas meet at 0, where the loss is falling:", falls)]
    return []


def _follows(arc: _Arc) -> str:
    return f"phi(u) == {arc.formula} and diff({arc.formula}, u) == {arc.slope}"


def _arcs(family: Family) -> list[_Arc]:
    algebra, tree = Algebra("u", family.members[0]), expanded(family.formula)
    reach, arcs = algebra.read(family.reach), []
    for low, high in pairwise([-reach, *algebra.kinks(tree, -reach, reach), reach]):
        formula = algebra.branch(tree, algebra.between(low, high))
        arcs.append(_Arc(*map(written, (low, high, formula, formula.diff(algebra.x)))))
    return arcs


def _lines(arcs: Sequence[_Arc], family: Family) -> Iterator[Line]:
    for left, right in pairwise(arcs):
        at = partial(filled, u=left.high)
        claim = (
            f"{at(left.formula)} == phi({left.high}) == {at(right.formula)} and {at(left.slope)} <= {at(right.slope)}"
        )
        claim += within(left.high, f"({left.low}, {right.high})")
        yield Line("", claim)
    for arc in arcs:
        yield Line("Range by range, the loss is", f"phi(u) == {arc.formula}", {"u": arc.inside})
        yield Line("", f"diff({arc.formula}, u) == {arc.slope} and diff({arc.slope}, u) >= 0", {"u": arc.inside})
    if family.is_closed:
        ends = ((arcs[0].formula, arcs[0].low), (arcs[-1].formula, arcs[-1].high))
        yield Line("", " and ".join(f"phi({u}) == {filled(f, u=u)}" for f, u in ends))
