"""Pattern after pattern, until the checker accepts an instance."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from ...checker.interface.abstract import Instance, Normaliser, assumed, locals_of
from ...checker.interface.proofs import Exhausted, Region, limited, spend
from ...language.abstract.definedness import has_value
from ...language.abstract.formulas import FALSE, both, negated
from ...language.abstract.shapes import Shapes
from ...language.binding import substitute
from ...language.errors import InputError
from ...language.formulas import TRUE
from ...language.statement import Statement
from ...language.tree import ZERO, Call, Node, variables
from ..reals.drafts import Stuck, attempt
from .certifying import HINTED_STEPS, SEARCHED_STEPS, Fields, certified, refusal
from .corners import with_corners
from .hinting import read_point
from .outlines import Outline, outlines
from .patterns import Atoms, Pattern
from .solving import Population, Solver
from .tidying import as_chances, tidied
from .violations import METRICS

POINTS = 600
GENERATIONS = 6
PARENTS = 24
SMALL_BULK = 3
FIRST_TURNS = 6  # which all go to new patterns
OVERDRAFT = 15_000
MAX_WRITING = 4_000  # the work of writing out one pattern; a larger one would crowd out the rest


@dataclass
class Trial:
    """A pattern, with what is assumed of its unknowns, and what else is wanted."""

    pattern: Pattern
    assumed: Node
    wanted: Node
    solver: Solver
    size: int
    parents: Population | None = None
    turns: int = 1
    generations: int = 0  # that were finished in its latest turn


class Finder:
    """Of a counterexample, or if `is_example`, of any point that meets the assumptions.

    `held` names a variable whose value the caller will set.
    """

    def __init__(self, statement: Statement, seed: int, is_example: bool = False, held: str = "") -> None:
        self.statement, self._seed, self._is_example, self._held = statement, seed, is_example, held
        self.normal = Normaliser(Shapes(locals_of(statement)))
        # A length that only the claim has is just a number in an example.
        sized = replace(statement, claim=TRUE, finite_means=()) if is_example else statement
        self._outlines = outlines(sized, seed, is_example)
        self._trials: list[Trial] = []
        self._unfinished: list[Trial] = []  # the one in which the last search ran out of work
        self._unchecked: list[tuple[dict[str, Any], int]] = []
        self._turn = 0
        self.tried = 0  # points that met the assumptions
        self.has_doubts = False

    def search(self, work: float) -> Fields | None:
        with suppress(Exhausted), limited(work), np.errstate(all="ignore"):
            for trial in chain(self._unfinished, self.trials()):
                self._unfinished = [trial]
                with attempt():
                    if (found := self._searched(trial)) is not None:
                        return found
                self._unfinished, trial.generations = [], 0
        # A point whose check was cut short is worth finishing now, and not only after a longer search for a proof.
        with suppress(Exhausted), limited(OVERDRAFT):
            return self.certified(*self._unchecked.pop()) if self._unchecked else None
        return None

    def trials(self) -> Iterator[Trial]:
        """New patterns, with every other turn for one that was tried before, and more of those for a small one."""
        while True:
            self._turn += 1
            outline = (
                next(self._outlines, None) if self._turn % 2 or self._turn < FIRST_TURNS or not self._trials else None
            )
            spend(20)
            if outline is not None:
                if trial := self._if_small(outline):
                    self._trials.append(trial)
                    yield trial
            elif self._trials:
                trial = min(self._trials, key=lambda each: each.turns * (len(each.solver.names) + 4))
                trial.turns += 1
                # Its best points may all lie in one valley, where the claim is only tight.
                trial.parents = None if trial.turns % 2 and not self._held else trial.parents
                yield trial
            else:
                return

    def instance(self, pattern: Pattern) -> Instance:
        return Instance(self.statement, pattern.point, pattern.outline.dimension, Region(), pattern.locals, self.normal)

    def _if_small(self, outline: Outline) -> Trial | None:
        with limited(MAX_WRITING) as allowance:
            is_cut_short = allowance.left < MAX_WRITING
            try:
                with attempt(), suppress(RecursionError):
                    return self._trial(outline)
            except Exhausted:
                if is_cut_short:
                    self._outlines = chain([outline], self._outlines)
                    raise
        return None

    def _trial(self, outline: Outline) -> Trial:
        pattern, claim, shapes = Pattern(self.statement, outline), self.statement.claim, self.normal.shapes
        instance = self.instance(pattern)
        guards = instance.says(assumed(self.statement, shapes))
        fails = TRUE if self._is_example else Call("or", (negated(has_value(claim, shapes)), negated(claim)))
        wanted = (
            FALSE if guards == FALSE else instance.interpretation.formula(self.normal.formula(fails), instance.values)
        )
        if FALSE in (guards, wanted):
            self.tried += guards != FALSE
            raise Stuck
        used = variables(guards) | variables(wanted)
        heads = {part.head for tree in (guards, wanted) for part in _calls(tree)}
        size = POINTS // (3 if heads & set(METRICS) or both(guards, wanted).is_abstract else 1)
        unknowns = [each for each in pattern.unknowns if each.symbol.name in used]
        held = pattern.point[self._held].name if self._held else ""
        solver = Solver(unknowns, guards, self._seed + self._turn, held)
        return Trial(pattern, with_corners(guards), wanted, solver, size)

    def _searched(self, trial: Trial) -> Fields | None:
        solver, rejected = trial.solver, 0
        while trial.generations < (GENERATIONS if solver.names else 1):
            spend(10 + len(solver.names))
            population = solver.drawn(trial.size)
            if trial.parents:
                population = trial.parents.joined(solver.mutated(trial.parents, trial.size))
            population = solver.raised(population) if self._is_example else solver.tightened(population)
            evaluator, size = solver.completed(population)[0], population.numbers.shape[1]
            missed, short = (np.broadcast_to(evaluator.score(each), size) for each in (trial.assumed, trial.wanted))
            self.tried += int(np.sum(missed == 0))
            scores = 3 * missed + short
            # An example's run takes as long to check as its counts are large, so they are made small first.
            bulk = solver.bulk(population) * self._is_example
            # Where the two sides are equal, a claim is often only tight; so such points must not crowd out the rest.
            _, distinct = np.unique(np.round(np.where(scores == 0, -1 / (1 + bulk), scores), 6), return_index=True)
            trial.parents = population.taking(distinct[:PARENTS])
            plainness = np.sum(np.abs(np.log(np.abs(population.numbers) + 0.9)), axis=0) + 100 * bulk
            are_ready = (scores == 0) & ((bulk <= SMALL_BULK) | (trial.generations == GENERATIONS - 1))
            for column in sorted(np.flatnonzero(are_ready), key=plainness.__getitem__)[:1]:
                point, self.has_doubts = population.taking([column]), True
                simplest = solver.simplified(point, both(trial.assumed, trial.wanted))
                values = [filled(trial.pattern, solver.exactly(each)) for each in (simplest, point)]
                self._unchecked = [(values[0], trial.pattern.outline.dimension)]
                for each in values[: 1 + (values[0] != values[1])]:
                    if found := self.certified(each, trial.pattern.outline.dimension):
                        return found
                spend(20)  # this raises if the prover gave up only because the work ran out
                self._unchecked = []
                trial.parents, rejected = None, rejected + 1
            trial.generations += 1
            if rejected > 1:
                break
        return None

    def hinted(self, given: object) -> Fields | None:
        with attempt():
            return self.certified(*read_point(given, self.statement), HINTED_STEPS)
        return None

    def remark_on(self, given: object) -> str:
        """Of a hint that was not accepted."""
        try:
            cause = refusal(self.statement, *read_point(given, self.statement), self._is_example, self.normal)
        except InputError as error:
            cause = str(error)
        return f"The hinted {'example' if self._is_example else 'counterexample'} was not accepted: {cause}."

    def certified(self, point: Mapping[str, Any], dimension: int, steps: int = SEARCHED_STEPS) -> Fields | None:
        return certified(self.statement, point, dimension, self._is_example, self.normal, steps)


def _calls(tree: Node, seen: set[Call] | None = None) -> set[Call]:
    seen = set() if seen is None else seen
    if isinstance(tree, Call) and tree not in seen:
        seen.add(tree)
        for part in tree.args:
            _calls(part, seen)
    return seen


def filled(pattern: Pattern, values: Mapping[str, Node]) -> dict[str, Any]:
    """As JSON. An unknown that nothing reads is 0."""
    every = {each.symbol.name: ZERO for each in pattern.unknowns} | dict(values)

    def text(value: Any) -> Any:
        if isinstance(value, Atoms):
            return as_chances([text(atom) for atom in value])
        if isinstance(value, dict):
            return {key: text(part) for key, part in value.items()}
        return (
            [text(entry) for entry in value]
            if isinstance(value, list)
            else substitute(value, every)
            if isinstance(value, Node)
            else value
        )

    return {name: tidied(text(value), name in pattern.with_gradients) for name, value in pattern.point.items()}
