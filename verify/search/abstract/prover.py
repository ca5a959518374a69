"""Proofs from hypotheses, and of claims that mix samples, vectors and reals.

As in Nelson and Oppen's method, each theory's prover sees the terms of the others as real unknowns, of which it is told
a few facts.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...checker.interface.proofs import (
    Goal,
    Proof,
    Step,
    assumption_read,
    defined_terms,
    generalized,
    is_known,
    resolve,
    using,
)
from ...derived.checking import checker_for
from ...language.domains import Range
from ...language.formulas import conjuncts, enumerates, has_value
from ...language.printing import to_text
from ...language.tree import Call, Node, variables, walk
from ..hints import Hints
from ..provers import Problem, Prover
from ..reals.drafts import attempt
from ..reals.prover import RealProver
from ..trace import current_trace
from ..vectors.prover import VectorProver
from ..vectors.shifting import from_zero
from .guesses import Guess, is_plausible, parts_of_sums, signs_and_orders
from .linear import by_linear_arithmetic
from .terms import SAMPLES, Theory, hypothesis_names, opaque_terms, theories, unknown_names

ASSUMPTION = "assumption"  # with a number, the name of the hypothesis that it becomes


def own_provers(problem: Problem) -> list[Prover]:
    """Those of the theories that the goal speaks of. None of them sees a hypothesis that has not resolved."""
    goal = problem.goal.advanced()
    found = theories(problem.statement, goal.claim, *goal.guards)
    if any(theory != SAMPLES for theory in found):
        return [VectorProver(problem)]
    if not found:
        return [RealProver(problem)]
    from ..samples.prover import SampleProver  # loads NumPy

    return [SampleProver(problem), RealProver(problem)]


def prover_for(problem: Problem) -> Prover:
    goal = problem.goal.advanced()
    trees = (goal.claim, *goal.guards, *goal.region.hypotheses.values())
    if is_whole_theorem(problem):
        return _WholeProver(problem)
    is_mixed = len(theories(problem.statement, goal.claim, *goal.guards)) > 1
    released = AbstractProver(problem) if is_mixed or goal.region.hypotheses else _TheoryProver(own_provers(problem))
    has_ranges = any(
        isinstance(part, Call) and part.head == "range" and part.free for tree in trees for part in walk(tree)
    )
    return _InTurn([released, _ShiftingProver(problem), _WholeProver(problem)]) if has_ranges else released


def is_whole_theorem(problem: Problem) -> bool:
    goal = problem.goal
    trees = (goal.claim, *goal.guards, *goal.region.hypotheses.values())
    return bool(problem.statement.scope.structures) or any(tree.is_abstract for tree in trees)


class _WholeProver:
    """It reads the assumptions, and hands the rest to natural deduction. A claim about reals may need neither."""

    def __init__(self, problem: Problem) -> None:
        self._context = Context(problem)
        self._provers: list[Prover] = []

    def prove(self, steps: int) -> Proof | None:
        from ..deduction.prover import DeductionProver

        context = self._context = self._context.with_assumptions(steps)
        with attempt():
            if context.goal.region.is_empty or context.goal.is_evident():
                return list(context.steps)
        if context.goal.guards:
            return None
        if not self._provers:
            problem, domains = context.problem, context.problem.statement.domains
            is_real = not problem.goal.claim.is_abstract and all(
                isinstance(domains.get(name), Range) for name in variables(problem.goal.claim)
            )
            self._provers = [
                *[RealProver(problem)] * (is_real and not enumerates(problem.goal.claim)),
                DeductionProver(problem),
            ]
        proof = _InTurn(self._provers).prove(steps)
        return None if proof is None else [*context.steps, *proof]

    def advice(self, steps: int) -> str:
        if self._context.goal.guards:
            return f"It was not shown that the assumption {to_text(self._context.goal.guards[0])[:200]} has a value."
        return self._provers[-1].advice(steps) if self._provers else ""


class _ShiftingProver:
    """It proves the claim with its loops moved to start at 0. The rules for whole theorems move them back."""

    def __init__(self, problem: Problem) -> None:
        self._context, self._shifted = Context(problem), from_zero(problem.goal.claim, problem.statement)
        self._prover: Prover | None = None

    def prove(self, steps: int) -> Proof | None:
        if self._prover is None and self._shifted != self._context.goal.claim:
            self._context = self._context.with_assumptions(steps)
            if not self._context.goal.guards and (known := self._context.having(self._shifted, steps, guessing=True)):
                self._context, self._prover = known, _WholeProver(known.problem)
        proof = self._prover.prove(steps) if self._prover else None
        return None if proof is None else [*self._context.steps, *proof]

    def advice(self, steps: int) -> str:
        return ""


class _InTurn:
    def __init__(self, provers: Sequence[Prover]) -> None:
        self._provers = provers

    def prove(self, steps: int) -> Proof | None:
        return next((proof for each in self._provers if (proof := each.prove(steps)) is not None), None)

    def advice(self, steps: int) -> str:
        return self._provers[0].advice(steps)


class _TheoryProver:
    def __init__(self, provers: Sequence[Prover]) -> None:
        self._provers = provers

    def prove(self, steps: int) -> Proof | None:
        proofs = (current_trace().run(type(each).__name__, partial(each.prove, steps)) for each in self._provers)
        return next((proof for proof in proofs if proof is not None), None)

    def advice(self, steps: int) -> str:
        return self._provers[0].advice(steps)


@dataclass(frozen=True)
class Context:
    """The first steps of a proof, and the problem that they leave."""

    problem: Problem
    steps: tuple[Step, ...] = ()

    @property
    def goal(self) -> Goal:
        return self.problem.goal

    def then(self, step: Step, goal: Goal) -> Context:
        return Context(replace(self.problem, goal=goal), (*self.steps, step))

    def with_assumptions(self, steps: int) -> Context:
        """With each guard for a hypothesis, as far as they can be shown to be defined."""
        context = Context(replace(self.problem, goal=self.goal.advanced()), self.steps)
        while context.goal.guards and not context.goal.region.is_empty:
            name = next(hypothesis_names(ASSUMPTION, context.goal.region))
            defined, rest = assumption_read(context.goal, name)
            if (proof := context.proof_of(defined.claim, steps)) is None:
                break
            context = context.then({"rule": "assume", "name": name, "defined": proof}, rest)
        return context

    def proof_of(self, fact: Node, steps: int, guessing: bool = True) -> Proof | None:
        hints, goal = Hints(), Goal(self.goal.region, fact)
        problem = replace(self.problem, goal=goal, hints=hints, most_steps=steps)
        with attempt():
            return (_WholeProver(problem) if is_whole_theorem(problem) else AbstractProver(problem, guessing)).prove(
                steps
            )
        return None

    def having(self, fact: Node, steps: int, guessing: bool = False) -> Context | None:
        name, text = next(hypothesis_names("fact", self.goal.region)), to_text(fact)
        with attempt():
            as_read = self.problem.statement.read(text, "formula")
            if (proof := self.proof_of(as_read, steps, guessing)) is not None:
                step = {"rule": "have", "name": name, "fact": text, "proof": proof}
                return self.then(step, self.goal.knowing(name, as_read))
        return None


class AbstractProver:
    def __init__(self, problem: Problem, guessing: bool = True) -> None:
        self._context, self._statement, self._is_guessing = Context(problem), problem.statement, guessing
        self._provers: dict[object, Prover] = {}
        self._tried: dict[object, int] = {}  # for how long

    def prove(self, steps: int) -> Proof | None:
        context = self._context = self._context.with_assumptions(steps)
        with attempt():
            if context.goal.region.is_empty or context.goal.is_evident():
                return list(context.steps)
        with attempt():
            if is_known(context.goal):
                return [*context.steps, {"rule": "known"}]
        for proof in self._attempts(context, steps):
            if proof is not None:
                return proof
        return None

    def advice(self, steps: int) -> str:
        goal = self._context.goal
        is_real = not theories(self._statement, goal.claim, *goal.guards)
        return next((prover.advice(steps) for prover in self._provers.values() if is_real), "")

    def _attempts(self, context: Context, steps: int) -> Iterator[Proof | None]:
        """By linear arithmetic, from the hypotheses alone, within the claim's theory, part by part, from guesses."""
        if context.goal.region.hypotheses:
            linearly = partial(by_linear_arithmetic, context.problem.statement, context.goal)
            if (proof := current_trace().run(by_linear_arithmetic.__name__, linearly)) is not None:
                yield [*context.steps, *proof]
        statement, goal, every = self._statement, context.goal, _unresolved(context.goal)
        trees = [goal.claim, *goal.guards, *(goal.region.hypotheses[name] for name in every)]
        own, spoken = theories(statement, goal.claim, *goal.guards), theories(statement, *trees)
        yield self._within(None, context, every, steps, may_define=False)
        alike = [name for name in every if set(theories(statement, goal.region.hypotheses[name])) <= set(own)]
        for names in (alike, every, [name for name in alike if name.startswith(ASSUMPTION)], []) if not own[1:] else ():
            yield self._within(next(iter(own), None), context, names, steps)
        yield self._part_by_part(context, steps)
        guessed = context
        if self._is_guessing and spoken:
            inner = (term for theory in (None, *spoken) for term in opaque_terms(statement, goal.region, trees, theory))
            sums = parts_of_sums(statement, goal.claim) if own[1:] else ()
            for guesses in (sums, signs_and_orders(statement, list(dict.fromkeys(inner)))):
                guessed = self._with_guesses(guessed, guesses, steps)
                yield self._shortened(context, guessed, None, steps)
        yield from (self._shortened(context, guessed, theory, steps) for theory in spoken if spoken[1:] or not own)

    def _part_by_part(self, context: Context, steps: int) -> Proof | None:
        parts = conjuncts(context.goal.claim)
        if len(parts) < 2 or context.goal.guards:
            return None
        for part in parts:
            if (longer := context.having(part, steps, self._is_guessing)) is None:
                return None
            context = longer
        with attempt():
            return [*context.steps, {"rule": "known"}] if is_known(context.goal) else None
        return None

    def _with_guesses(self, context: Context, guesses: Iterable[Guess], steps: int) -> Context:
        points = context.problem.points()
        for forms in guesses:
            for fact in forms:
                if fact in context.goal.region.hypotheses.values():
                    break
                if is_plausible(fact, points) and (found := context.having(fact, steps)):
                    context = found
                    break
        return context

    def _shortened(self, context: Context, guessed: Context, theory: Theory | None, steps: int) -> Proof | None:
        """A proof from the guesses, without those that it does not need."""
        proof = self._within(theory, guessed, _unresolved(guessed.goal), steps)
        start = len(context.steps)
        for step in reversed(guessed.steps[start:]) if proof else ():
            with attempt():
                shorter = _without(proof or [], step["name"])
                checker_for(self._statement).check(context.goal, shorter[start:])
                proof = shorter
        return proof

    def _within(
        self, theory: Theory | None, context: Context, names: Sequence[str], steps: int, may_define: bool = True
    ) -> Proof | None:
        """By one theory's prover, or by that for reals, with these hypotheses and with unknowns for all else."""
        with attempt():
            hypotheses, statement = context.goal.region.hypotheses, self._statement

            def undefined(*trees: Node) -> list[Call]:
                defined = defined_terms(statement, context.goal.region).values()
                return [t for t in opaque_terms(statement, context.goal.region, trees, theory) if t not in defined]

            for term in undefined(context.goal.claim, *context.goal.guards):
                if has_value(term) == context.goal.claim or not may_define:
                    return None
                if (defining := context.having(has_value(term), steps)) is None:
                    return None
                context = defining
            names = [name for name in names if not undefined(hypotheses[name])]
            goal, proof = using(context.goal, names), [*context.steps, *[{"rule": "use", "names": names}] * bool(names)]
            terms = opaque_terms(statement, goal.region, [goal.claim, *goal.guards], theory)
            unknowns = dict(zip(unknown_names(statement), terms, strict=False))
            if unknowns:
                statement, goal = generalized(statement, goal.advanced(), unknowns)
            key = (goal.claim, goal.guards, goal.region.facts, tuple(statement.domains))
            if key not in self._provers:
                self._provers[key] = _TheoryProver(
                    own_provers(replace(context.problem, statement=statement, goal=goal))
                )
            elif self._tried.get(key) == steps:
                return None
            self._tried[key] = steps
            if (rest := self._provers[key].prove(steps)) is None:
                return None
            texts = {name: to_text(term) for name, term in unknowns.items()}
            return proof + ([{"rule": "generalize", "terms": texts, "proof": rest}] if unknowns else rest)
        return None


def _unresolved(goal: Goal) -> list[str]:
    """The names of the hypotheses that say more than the region's facts."""

    def is_fact(part: Node) -> bool:
        with attempt():
            resolved = resolve(part, goal.region)
            return resolved in goal.region.facts or bool(goal.region.truth(resolved))
        return False

    return [name for name, formula in goal.region.hypotheses.items() if not all(map(is_fact, conjuncts(formula)))]


def _without(proof: Proof, name: str) -> Proof:
    kept = (step for step in proof if step.get("name") != name)
    return [step | {"names": [n for n in step["names"] if n != name]} if "names" in step else step for step in kept]
