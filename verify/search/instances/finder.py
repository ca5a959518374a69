"""Pattern after pattern, until the checker accepts an instance."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from ...checker.interface.abstract import Instance, Normaliser, locals_of, required
from ...checker.interface.proofs import Exhausted, Goal, Region, limited, spend
from ...checker.outcomes import Verdict
from ...language.abstract.definedness import conditions, has_value
from ...language.abstract.domains import SPACE, parts_of
from ...language.abstract.formulas import FALSE, both, negated
from ...language.abstract.shapes import Shapes
from ...language.binding import substitute
from ...language.formulas import TRUE
from ...language.printing import to_text
from ...language.statement import Statement, read_statement
from ...language.tree import ZERO, Call, Node, Symbol, is_abstract, variables, walk
from ..deduction.prover import DeductionProver
from ..hints import Hints
from ..metric_evidence.evidence import recorded, recording
from ..provers import Problem
from ..reals.drafts import Stuck, attempt
from .coordinates import with_coordinates
from .gradients import with_gradients
from .patterns import Atoms, Outline, Pattern, outlines
from .solving import Population, Solver
from .tidying import as_chances, tidied
from .violations import METRICS

POINTS = 600
GENERATIONS = 6
PARENTS = 24
PROOF_STEPS = 60

Fields = dict[str, Any]  # of a certificate, but for its header


@dataclass
class Trial:
    """A pattern, with what is assumed of its unknowns, and what else is wanted."""

    pattern: Pattern
    assumed: Node
    wanted: Node
    solver: Solver
    size: int
    parents: Population | None = None


class Finder:
    """Of a counterexample, or if `is_example`, of any point that meets the assumptions.

    `held` names a variable whose value the caller will set.
    """

    def __init__(self, statement: Statement, seed: int, is_example: bool = False, held: str = "") -> None:
        self.statement, self._seed, self._is_example, self._held = statement, seed, is_example, held
        self.normal = Normaliser(Shapes(locals_of(statement)))
        self._outlines = outlines(statement, seed, simplest_first=is_example)
        self._trials: list[Trial] = []
        self._unfinished: list[Trial] = []  # the one in which the last search ran out of work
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
                self._unfinished = []
        return None

    def trials(self) -> Iterator[Trial]:
        """New patterns, with every third turn for one that was tried before."""
        while True:
            self._turn += 1
            outline = next(self._outlines, None) if self._turn % 3 or not self._trials else None
            spend(20)
            if outline is not None:
                with attempt():
                    self._trials.append(self._trial(outline))
                    yield self._trials[-1]
            elif self._trials:
                yield self._trials[self._turn // 3 % len(self._trials)]
            else:
                return

    def instance(self, pattern: Pattern) -> Instance:
        return Instance(self.statement, pattern.point, pattern.outline.dimension, Region(), pattern.locals, self.normal)

    def _trial(self, outline: Outline) -> Trial:
        pattern, claim, shapes = Pattern(self.statement, outline), self.statement.claim, self.normal.shapes
        instance = self.instance(pattern)
        assumed = instance.says(required(self.statement, Verdict.PROVED, None, shapes))
        fails = TRUE if self._is_example else Call("or", (negated(has_value(claim, shapes)), negated(claim)))
        wanted = (
            FALSE if assumed == FALSE else instance.interpretation.formula(self.normal.formula(fails), instance.values)
        )
        if FALSE in (assumed, wanted):
            self.tried += assumed != FALSE
            raise Stuck
        used = variables(assumed) | variables(wanted)
        heads = {part.head for tree in (assumed, wanted) for part in _calls(tree)}
        size = POINTS // (10 if heads & set(METRICS) else 3 if is_abstract(both(assumed, wanted)) else 1)
        unknowns = [each for each in pattern.unknowns if each.symbol.name in used]
        held = pattern.point[self._held].name if self._held else ""
        return Trial(pattern, assumed, wanted, Solver(unknowns, assumed, self._seed + self._turn, held), size)

    def _searched(self, trial: Trial) -> Fields | None:
        solver, rejected = trial.solver, 0
        for _ in range(GENERATIONS if solver.names else 1):
            spend(10 + len(solver.names))
            population = solver.drawn(trial.size)
            if trial.parents:
                population = trial.parents.joined(solver.mutated(trial.parents, trial.size))
            evaluator, size = solver.completed(population)[0], population.numbers.shape[1]
            missed, short = (np.broadcast_to(evaluator.score(each), size) for each in (trial.assumed, trial.wanted))
            self.tried += int(np.sum(missed == 0))
            scores = 3 * missed + short
            # Where the two sides are equal, a claim is often only tight; so such points must not crowd out the rest.
            _, distinct = np.unique(np.round(scores, 6), return_index=True)
            trial.parents = population.taking(distinct[:PARENTS])
            plainness = np.sum(np.abs(np.log(np.abs(population.numbers) + 0.9)), axis=0)
            for column in sorted(np.flatnonzero(scores == 0), key=plainness.__getitem__)[:1]:
                point = population.taking([column])
                for each in (solver.simplified(point, both(trial.assumed, trial.wanted)), point):
                    if found := self.certified(
                        filled(trial.pattern, solver.exactly(each)), trial.pattern.outline.dimension
                    ):
                        return found
                self.has_doubts, trial.parents, rejected = True, None, rejected + 1
            if rejected > 1:
                break
        return None

    def hinted(self, point: Mapping[str, Any]) -> Fields | None:
        shapes = self.normal.shapes
        for dimension in range(1, 9):
            completed = {}
            for name, value in point.items():
                parts = walk(shapes.of(Symbol(name)))
                is_on_space = any(parts_of(part)[0] == "function" and parts_of(part)[1][0] == SPACE for part in parts)
                own = with_coordinates(value, shapes.of(Symbol(name)), shapes) if dimension == 1 else value
                completed[name] = with_gradients(own, dimension, is_on_space)
            if found := self.certified(completed, dimension):
                return found
        return None

    def certified(self, point: Mapping[str, Any], dimension: int) -> Fields | None:
        statement, shapes = self.statement, self.normal.shapes
        terms = (to_text(each.term) for each in conditions(statement.claim, shapes))
        verdicts = [(Verdict.REFUTED, None), *((Verdict.UNDEFINED, term) for term in dict.fromkeys(terms))]
        for verdict, part in [(Verdict.PROVED, None)] if self._is_example else verdicts:
            with attempt(), limited(1e9):
                base = recording()
                needed = Instance(statement, point, dimension, base, normal=self.normal).says(
                    required(statement, verdict, part, shapes)
                )
                problem = Problem(read_statement("0 == 0"), Goal(base, needed), Hints(), PROOF_STEPS)
                proof = (
                    [] if needed == TRUE else None if needed == FALSE else DeductionProver(problem).prove(PROOF_STEPS)
                )
                if proof is not None:
                    optional = {
                        "dimension": dimension > 1 and dimension,
                        "holds": proof,
                        "subexpression": part,
                        "metrics": recorded(base),
                    }
                    named = {"verdict": verdict.value, "example" if self._is_example else "witness": dict(point)}
                    return named | {key: value for key, value in optional.items() if value}
        return None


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
