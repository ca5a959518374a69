"""Proposes the least conditional risk in closed form.

The candidates are the kinks, the ends and the stationary points between them. Floats pick the winner at each
class probability, and SymPy finds where one winner gives way to the next.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import sympy as sp

from ...language.errors import InputError
from ...notation.sympy_bridge import Expr
from ...numeric.balls import NoEstimate
from ..family import Family
from ..formulas import Piece, estimate, expanded
from .algebra import MAX_LENGTH, Algebra, solved, written
from .curves import Array, RiskGrid, curve, is_above

CHANCES = np.concatenate([0.5 + np.geomspace(1e-4, 2e-3, 6), np.linspace(0.5031, 0.9969, 160), [0.999, 0.9999]])


@dataclass(frozen=True)
class Minimum(Piece):
    """The least risk, for a range of class probabilities."""

    score: str
    is_stationary: bool = False
    approach: Piece | None = None  # if it is not attained: scores that end at `score`, and the risk on them
    may_pass_one: bool = False  # for some parameters, `high` is not a probability

    @property
    def inside(self) -> str:
        return f"({self.low}, min(1, {self.high}))" if self.may_pass_one else super().inside


@dataclass(frozen=True)
class _Stretch:
    """Scores between two kinks, and the loss on them for a positive and for a negative label."""

    low: Expr
    high: Expr
    ahead: Expr
    behind: Expr


@dataclass(frozen=True, eq=False)
class _Candidate:
    score: Expr
    risk: Expr
    risks: Array  # at CHANCES
    stationary_on: _Stretch | None = None
    approached_on: _Stretch | None = None


def unbounded_end(family: Family) -> tuple[dict[str, str], str] | None:
    """Parameters, and a score towards which the loss falls without bound."""
    for member in family.members:
        loss, algebra = family.at(member), Algebra("u", {})
        tree, reach = expanded(loss.formula), algebra.read(loss.reach)
        for low, high in pairwise([-reach, *algebra.kinks(tree, -reach, reach), reach]):
            branch = algebra.branch(tree, algebra.between(low, high))
            for end in (high, low):
                if algebra.limit(branch, end, from_above=end == low) == -sp.oo:
                    return member, written(end)
    return None


def minima(family: Family, wrong: bool) -> list[Minimum] | None:
    """For class probabilities from 1/2 to 1: over all scores, or over those that are not positive."""
    return _Contest(family, wrong).minima()


class _Contest:
    def __init__(self, family: Family, wrong: bool) -> None:
        self._family, self._wrong, self._member = family, wrong, family.members[0]
        self._scores, self._chances = Algebra("u", self._member), Algebra("eta", self._member)
        self._phi, self._u, self._eta = expanded(family.formula), self._scores.x, self._chances.x

    def minima(self) -> list[Minimum] | None:
        risk_grid = RiskGrid(self._family.at(self._member))
        on_grid, stretches = risk_grid.risks(CHANCES, self._wrong), self._stretches()
        candidates = list(self._at_kinks(stretches))
        candidates += self._at_ends(stretches)
        for stretch in stretches:
            beaten = is_above(_lowest(candidates), on_grid.min(axis=1))
            best = risk_grid.scores[on_grid.argmin(axis=1)][beaten]
            if ((self._scores.value(stretch.low) <= best) & (best <= self._scores.value(stretch.high))).any():
                candidates += self._stationary(stretch)
        if is_above(_lowest(candidates), on_grid.min(axis=1)).any():
            return None
        reigns = list(_reigns(sorted(candidates, key=lambda candidate: bool(candidate.approached_on))))
        switches = [self._switch(old, new, CHANCES[start]) for (old, _), (new, start) in pairwise(reigns)]
        ranges = pairwise([sp.S.Half, *switches, sp.S.One])
        found = [self._described(winner, *ends) for (winner, _), ends in zip(reigns, ranges, strict=True)]
        return found if all(len(minimum.formula) <= MAX_LENGTH for minimum in found) else None

    def _stretches(self) -> list[_Stretch]:
        reach = self._scores.read(self._family.reach)
        kinks = [sp.S.Zero, *self._scores.kinks(self._phi, -reach, reach), reach]
        stretches = []
        for low, high in pairwise(self._scores.ordered([*kinks, *(-kink for kink in kinks)])):
            at = self._scores.between(low, high)
            ahead, behind = (self._scores.branch(self._phi, side * at) for side in (1, -1))
            if at < 0 or not self._wrong:
                stretches.append(_Stretch(low, high, ahead, behind.subs(self._u, -self._u)))
        return stretches

    def _mixed(self, ahead: Expr, behind: Expr) -> Expr:
        return self._eta * ahead + (1 - self._eta) * behind

    def _curve(self, expr: Expr) -> Array:
        with suppress(InputError):
            return curve(written(expr), {**self._member, "eta": CHANCES})
        return np.full_like(CHANCES, np.nan)

    def _at_kinks(self, stretches: list[_Stretch]) -> Iterator[_Candidate]:
        """And inside a stretch on which the loss is constant."""
        scores = [end for stretch in stretches for end in (stretch.low, stretch.high)]
        edge = math.inf if self._family.is_closed else self._scores.value(-stretches[0].low)
        scores = sorted(
            dict.fromkeys(scores), key=lambda score: (abs(self._scores.value(score)), not score.is_positive)
        )
        flat = (s for s in stretches if not sp.Tuple(s.ahead, s.behind).has(self._u))
        inner = (sp.Rational(self._scores.between(s.low, s.high)).limit_denominator(2) for s in flat)
        for score in (*scores, *inner):
            if abs(self._scores.value(score)) < edge:
                sides = (self._scores.branch(self._phi, at).subs(self._u, at) for at in (score, -score))
                risk = self._mixed(*sides)
                side = 1 if self._scores.value(score) > 0 else -1
                nearer = next((s for s in stretches if score == (s.high if side > 0 else s.low)), None)
                if nearer and self._family.is_closed and self._may_pass(side * score, self._family.reach):
                    score = side * sp.Min(side * score, -stretches[0].low)
                    risk = self._mixed(nearer.ahead, nearer.behind).subs(self._u, score)
                yield _Candidate(score, risk, self._curve(risk))

    def _may_pass(self, point: Expr, end: str) -> bool:
        """For other parameters, as the hinge's kink may pass the end of the scores [-B, B]."""
        with suppress(NoEstimate):
            members = self._family.members if end != "oo" else []
            return any(estimate(written(point), member) > estimate(end, member) for member in members)
        return False

    def _at_ends(self, stretches: list[_Stretch]) -> Iterator[_Candidate]:
        for stretch in stretches:
            for end in (stretch.high, stretch.low):
                sides = (self._scores.limit(side, end, end == stretch.low) for side in (stretch.ahead, stretch.behind))
                risk = self._mixed(*sides)
                if not risk.has(sp.oo, -sp.oo, sp.nan, sp.zoo):
                    yield _Candidate(end, risk, self._curve(risk), approached_on=stretch)

    def _stationary(self, stretch: _Stretch) -> Iterator[_Candidate]:
        low, high = self._scores.value(stretch.low), self._scores.value(stretch.high)
        for score, risk in self._stationary_points(stretch):
            scores = self._curve(score)
            risks = np.where((low < scores) & (scores < high), self._curve(risk), np.nan)
            yield _Candidate(score, risk, risks, stationary_on=stretch)

    def _stationary_points(self, stretch: _Stretch) -> Iterator[tuple[Expr, Expr]]:
        """The odds equal a ratio of slopes. If that is a k-th power, k-th roots make the equation simpler."""
        u, (right, wrong) = self._u, sp.symbols("right wrong", positive=True, cls=sp.Dummy)
        ahead, behind = stretch.ahead.diff(u), stretch.behind.diff(u)
        equations, power = [ahead + behind], sp.S.One
        if ahead != 0 and behind != 0:
            scale, ratio = sp.factor(sp.powsimp(-behind / ahead)).as_independent(u, as_Add=False)
            parts = [factor.as_base_exp() for factor in sp.Mul.make_args(ratio)]
            powers = {sp.expand(e) if self._scores.value(e) > 0 else sp.expand(-e) for _, e in parts}
            equations = [scale * ratio - right / wrong]
            is_exponential = sp.Tuple(*powers).has(u) or (ratio.has(sp.exp) and len(parts) == 1)
            if len(powers) == 1 and not is_exponential and powers != {1}:
                [power] = powers
                base = sp.Mul(*(b ** sp.cancel(e / power) for b, e in parts))
                equations = [abs(scale) ** (1 / power) * base - sign * right / wrong for sign in (1, -1)]
        roots = {right: self._eta ** (1 / power), wrong: (1 - self._eta) ** (1 / power)}
        for score in (score for equation in equations for score in solved(equation, u)):
            sides = [sp.factor(side.subs(u, score)) for side in (stretch.ahead, stretch.behind)]
            risk = sp.factor(right**power * sides[0] + wrong**power * sides[1])
            yield score.subs(roots), risk.subs(roots)

    def _switch(self, old: _Candidate, new: _Candidate, near: float) -> Expr:
        """A stationary point reaches the end of its stretch, or else two risks cross."""
        found = []
        for stretch in filter(None, (old.stationary_on, new.stationary_on)):
            ahead, behind = stretch.ahead.diff(self._u), stretch.behind.diff(self._u)
            for end in (end for end in (stretch.low, stretch.high) if end.is_finite):
                found.append(self._scores.limit(behind / (behind - ahead), end, end == stretch.low))

        def close(switches: list[Expr]) -> Iterator[Expr]:
            inside = ((switch, self._chances.value(switch)) for switch in switches)
            return (switch for switch, value in inside if abs(value - near) < 0.004 and 0.5 < value < 1)

        switch = next(close(found), None) or next(close(solved(old.risk - new.risk, self._eta)))
        return self._chances.tidy(switch)

    def _described(self, winner: _Candidate, low: Expr, high: Expr) -> Minimum:
        at, approach = self._chances.between(low, high), None
        if stretch := winner.approached_on:
            risk = self._mixed(stretch.ahead, stretch.behind)
            approach = Piece(written(stretch.low), written(stretch.high), written(risk))
        risk, score = (written(self._chances.tidy(formula, at)) for formula in (winner.risk, winner.score))
        may_pass_one = self._may_pass(high, "1")
        return Minimum(written(low), written(high), risk, score, bool(winner.stationary_on), approach, may_pass_one)


def _lowest(candidates: list[_Candidate]) -> Array:
    return np.asarray(np.nan_to_num([c.risks for c in candidates], nan=np.inf, posinf=np.inf).min(axis=0))


def _reigns(candidates: list[_Candidate]) -> Iterator[tuple[_Candidate, int]]:
    """Each winner, and where in CHANCES it starts. Of those that tie, the first that lasts longest."""
    lowest, start = _lowest(candidates), 0
    wins = np.array([[*(np.isfinite(c.risks) & ~is_above(c.risks, lowest)), False] for c in candidates])
    while start < len(CHANCES):
        lengths = wins[:, start:].argmin(axis=1)
        yield candidates[lengths.argmax()], start
        start += max(lengths.max(), 1)
