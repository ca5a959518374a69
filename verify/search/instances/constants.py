"""An estimate of a whole theorem's sharpest constant: each instance turns at some value, and one is the worst."""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ...checker.interface.algebra import Interval
from ...checker.interface.proofs import Exhausted, limited, spend
from ...language.abstract.formulas import both
from ...language.statement import Statement
from ...language.tree import number
from ...numeric.arrays import Floats, Value
from ..counterexamples.points import contains
from ..reals.drafts import attempt
from ..thresholds import NoThreshold
from .finder import GENERATIONS, PARENTS, Finder, Trial, filled
from .solving import Population

POINTS = 48
SECTIONS = 8  # into which each round cuts the bracket of a turn
ROUGH, FINE = 3, 11  # rounds
FINEST = 1e-6  # brackets are cut evenly below this size, and by ratios above it
ROUGH_DIGITS, DIGITS = 2, 6  # to which two turns count as the same
STRAYS = 0.05  # the share of turns that may go the other way, by the floats' noise
POLISHED, POLISHING_ROUNDS = 2, 2

_MAGNITUDES = (1e-6, 1e-2, 0.3, 1, 3, 10, 1e3, 1e7)


@dataclass(frozen=True)
class Turn:
    """An instance at which the claim seems to fail up to this value of the constant."""

    value: float  # infinite if it seems to fail for every value
    trial: Trial
    point: Population


class Turns:
    def __init__(self, statement: Statement, name: str, allowed: Interval, seed: int) -> None:
        self._name, self._finder = name, Finder(statement, seed, held=name)
        low, high = float(allowed.low), float(allowed.high)
        inner = [low + (high - low) * share for share in (0, 1e-6, 0.1, 0.5, 0.9, 1 - 1e-6, 1)]
        rungs = {0.0, *_MAGNITUDES, *(-size for size in _MAGNITUDES), *inner, low + 1e-6, high - 1e-6}
        self._rungs = np.array(sorted(c for c in rungs if math.isfinite(c) and contains(allowed, Fraction(c))))
        self._ways: Counter[int] = Counter()  # of the turns between positive values, and at 2 and -2, of all
        self._found: list[Turn] = []
        self.direction = 0  # 1 if the claim holds above the constant, and -1 if below

    def worst(self, work: float) -> list[Turn]:
        """The worst first, and among equals the smallest instance."""
        with np.errstate(all="ignore"):
            with suppress(Exhausted), limited(work):
                for trial in self._finder.trials():
                    self._evolve(trial, ROUGH)
            tops = (turn for digits in (ROUGH_DIGITS, DIGITS) for turn in self._ranked(digits)[:POLISHED])
            leaders = list({id(turn.trial): turn.trial for turn in tops}.values())
            with suppress(Exhausted), limited(work):
                for trial in leaders * POLISHING_ROUNDS:
                    self._evolve(trial, FINE)
        if self._ways[-self.direction] > STRAYS * self._ways[self.direction]:
            raise NoThreshold(f"A larger {self._name} helps the claim at some instances, and harms it at others.")
        if not self._found:
            raise NoThreshold(f"At no instance that was tried does the claim's truth depend on {self._name}.")
        return self._ranked()

    def point_at(self, turn: Turn, constant: Fraction) -> dict[str, Any] | None:
        """The other variables, as simple as they can be, if the claim seems to fail there at this constant."""
        trial, solver = turn.trial, turn.trial.solver
        point = solver.holding(turn.point, np.array([float(constant)]))
        with np.errstate(all="ignore"), attempt(), limited(1e9):
            if self._scores(trial, turn.point, np.array([[float(constant)]]))[0, 0] == 0:
                simplest = solver.simplified(point, both(trial.assumed, trial.wanted))
                values = filled(trial.pattern, solver.exactly(simplest, number(constant)))
                return {name: value for name, value in values.items() if name != self._name}
        return None

    def _ranked(self, digits: int = DIGITS) -> list[Turn]:
        return sorted(self._found, key=lambda turn: -self.direction * float(f"{turn.value:.{digits}g}"))

    def _evolve(self, trial: Trial, rounds: int) -> None:
        solver, size, best = trial.solver, min(trial.size // 4, POINTS), None
        with attempt():
            for _ in range(GENERATIONS // 2 if solver.held in solver.names else 0):
                spend(10 + len(solver.names))
                population = solver.drawn(size)
                if trial.parents:
                    population = trial.parents.joined(population).joined(solver.mutated(trial.parents, size))
                scores = self._scores(trial, population, self._rungs[:, None])
                self._orient(scores == 0)
                heights = self._heights(trial, population, scores == 0, rounds)
                # An instance that fails nowhere is ranked by how near it comes.
                order = np.lexsort((scores.min(axis=0), -np.round(heights, DIGITS)))
                kinds = np.where(heights > -np.inf, heights, 1e3 + scores.min(axis=0))[order]
                trial.parents = population.taking(order[np.sort(np.unique(kinds, return_index=True)[1])[:PARENTS]])
                if heights[order[0]] > -np.inf:
                    value = self.direction * FINEST * float(np.sinh(heights[order[0]]))
                    best = Turn(value, trial, population.taking(order[:1]))
        self._found += [best] if best else []

    def _scores(self, trial: Trial, population: Population, constants: Floats) -> Floats:
        """For each row of constants and each point: 0 if it seems to be a counterexample."""
        size = population.numbers.shape[1]
        spend(10)
        every = np.broadcast_to(constants, (len(constants), size)).ravel()
        tiled = trial.solver.holding(population.taking(np.tile(np.arange(size), len(constants))), every)
        evaluator = trial.solver.completed(tiled)[0]
        scores = 3 * evaluator.score(trial.assumed) + evaluator.score(trial.wanted)
        return np.broadcast_to(scores, every.shape).reshape(-1, size)

    def _orient(self, fails: Value) -> None:
        """Positive values come first, since sqrt(C) or C**2 may be meant."""
        changes = -np.diff(fails.astype(int), axis=0)
        self._ways.update(changes[self._rungs[:-1] > 0].ravel().tolist())
        self._ways.update((2 * changes).ravel().tolist())
        for way in (1, 2):
            if not self.direction and self._ways[way] != self._ways[-way]:
                self.direction = 1 if self._ways[way] > self._ways[-way] else -1

    def _heights(self, trial: Trial, population: Population, fails: Value, rounds: int) -> Floats:
        """How far each point fails, on the scale of asinh. Only the leading points are measured closely."""
        heights = np.full(fails.shape[1], -np.inf)
        if not self.direction:
            return heights
        ladder, fails = np.arcsinh(self.direction * self._rungs / FINEST)[:: self.direction], fails[:: self.direction]
        if self.direction < 0 < self._rungs[-1] and self._ways[-1]:  # it is the first failure above 0 that counts
            fails = fails & (ladder <= 0)[:, None]
        last = len(ladder) - 1 - np.argmax(fails[::-1], axis=0)
        heights = np.where(fails.any(axis=0), np.where(fails[-1], np.inf, ladder[last]), heights)
        widths = np.append(np.diff(ladder), 0)[last]
        for round_ in range(rounds):
            running = np.flatnonzero(np.isfinite(heights))
            running = running[np.argsort(-heights[running], kind="stable")][: None if round_ < 2 else PARENTS]
            if not running.size:
                break
            widths = widths / SECTIONS
            cuts = heights[running] + widths[running] * np.arange(1, SECTIONS)[:, None]
            scores = self._scores(trial, population.taking(running), self.direction * FINEST * np.sinh(cuts))
            heights[running] += widths[running] * np.cumprod(scores == 0, axis=0).sum(axis=0)
        return heights
