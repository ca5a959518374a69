"""The search for a proof: it takes a goal apart, then tries the tactics at rising depth."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from ...checker.interface.proofs import Exhausted, Goal, Proof, ProofChecker, Region, forget, limited, resolve, spend
from ...checker.outcomes import Undecided, Undefined
from ...language.domains import Range
from ...language.heads import RELATIONS
from ...language.statement import Statement
from ...language.tree import Call, Node, negation, relations, variables
from ...numeric.probes import Probes, probes_of
from ..hints import Hints
from ..provers import Problem
from ..trace import current_trace
from .drafts import Draft, Stuck, Tactic, attempt
from .obstacles import Obstacles
from .properties import by_rounding
from .simplifying import simplified
from .tactics.algebraic import (
    by_both_sides,
    by_contraposition,
    by_exponentiating,
    by_factors,
    by_known_fact,
    by_logarithms,
    by_squaring,
    by_squaring_first,
)
from .tactics.as_written import by_written_exponential, by_written_roots
from .tactics.bernstein import by_coefficients
from .tactics.boxes import by_boxes, by_early_boxes
from .tactics.constraints import by_homogenising, by_solving
from .tactics.differences import by_differences
from .tactics.induction import by_induction
from .tactics.monotonicity import by_anchor, by_concavity, by_minimum, by_splitting
from .tactics.naming import by_naming, by_naming_floors
from .tactics.one_variable import by_line
from .tactics.positivstellensatz.combinations import by_combination, by_squares
from .tactics.respelling import by_cancelling, by_recentring
from .tactics.sign_charts import by_sweep
from .tactics.stirling import by_stirling
from .tactics.substitutions import (
    by_angle,
    by_fewer_variables,
    by_ordering,
    by_period,
    by_separating,
    by_substitution,
    is_in_use,
)
from .tactics.tangents import by_bernoulli, by_cauchy_schwarz, by_jensen

MAX_DEPTH = 7
MAX_NESTING = 48
MAX_GENERATIONS = 3
WORK_PER_STEP = 700

TACTICS: tuple[Tactic, ...] = (
    by_cancelling,
    by_recentring,
    by_naming,
    by_induction,
    by_stirling,
    by_written_roots,
    by_early_boxes,
    by_cauchy_schwarz,
    by_bernoulli,
    by_written_exponential,
    by_minimum,
    by_factors,
    by_both_sides,
    by_jensen,
    by_homogenising,
    by_exponentiating,
    by_squaring_first,
    by_logarithms,
    by_period,
    by_angle,
    by_line,
    by_combination,
    by_differences,
    by_rounding,
    by_naming_floors,
    by_fewer_variables,
    by_concavity,
    by_coefficients,
    by_separating,
    by_sweep,
    by_anchor,
    by_squaring,
    by_boxes,
    by_ordering,
    by_squares,
    by_solving,
    by_known_fact,
    by_contraposition,
    by_splitting,
)


class ProofSearch:
    def __init__(self, statement: Statement, budget: int, hints: Hints | None = None) -> None:
        self._hints = hints or Hints()
        hinted = [substitution.new for substitution in self._hints.substitutions]
        taken = {*statement.domains, *statement.scope.definitions, *hinted}
        self.spare_names: Sequence[str] = [name for name in "tuvwsrz" if name not in taken][:3]
        new = dict.fromkeys((*hinted, *self.spare_names), Range())
        self.statement = replace(statement, domains={**statement.domains, **new})
        self.anchors = self._hints.anchor
        self.obstacles = Obstacles()
        self.read = cache(self.statement.read)
        self._work: float = budget * WORK_PER_STEP
        self._open: list[object] = []
        self._proved: dict[object, Proof] = {}
        self._failed_at: dict[object, int] = {}
        self._probes: dict[object, Probes] = {}
        self._unreadable: set[Node] = set()  # such as a limit that the rules do not settle, which is slow to find out
        self._lemmas: dict[object, ProofSearch] = {}
        self._generation = 0  # 1 for a lemma of the claim, 2 for a lemma of that

    def allow(self, budget: int) -> None:
        """For another search, which starts from what the last one proved and ruled out."""
        self._work = budget * WORK_PER_STEP

    def prove(self, goal: Goal) -> Proof | None:
        forget()
        with suppress(Exhausted):
            return self.prove_as_part(goal)
        return None

    def prove_as_part(self, goal: Goal) -> Proof | None:
        """Of a longer search, whose remembered answers it shares. Raises Exhausted."""
        with limited(self._work) as allowance:
            try:
                return self._deepening(replace(goal, region=replace(goal.region)).advanced())
            finally:
                self._work = allowance.left

    def _deepening(self, goal: Goal) -> Proof | None:
        for depth in range(MAX_DEPTH + 1):
            with attempt():
                return self.close(goal, depth)
        return None

    def close(self, goal: Goal, depth: int) -> Proof:
        if depth > 0:
            with attempt():
                return self.close(goal, depth - 1)  # a proof with fewer guesses is shorter, and quick to rule out
        goal = goal.advanced()
        key = (goal.region.facts, tuple(goal.region.values.items()), goal.region.integers, goal.guards, goal.claim)
        if key in self._proved:
            return self._proved[key]
        if self._failed_at.get(key, -2) >= depth or key in self._open or len(self._open) > MAX_NESTING:
            raise Stuck
        spend(20)
        self._open.append(key)
        if depth >= 0 and not goal.guards:
            self.obstacles.subgoals[key] = goal  # now, because the work may run out before it fails
        try:
            with attempt():
                self._proved[key] = self._taken_apart(Draft(self, goal, depth))
                self.obstacles.subgoals.pop(key, None)
                return self._proved[key]
        finally:
            self._open.pop()
        self._failed_at[key] = depth
        if not self._seems_true(goal):
            self.obstacles.subgoals.pop(key, None)
        raise Stuck

    def probes(self, region: Region) -> Probes:
        key = region.facts, region.integers
        if key not in self._probes:
            self._probes[key] = probes_of(region, list(self.statement.domains))
        return self._probes[key]

    def about(self, lemma: Statement) -> "ProofSearch":
        """Its work counts as this search's."""
        key = lemma.claim, lemma.guards, lemma.scope.integers
        if self._generation == MAX_GENERATIONS:
            raise Stuck
        if key not in self._lemmas:
            self._lemmas[key] = ProofSearch(lemma, 0)
            self._lemmas[key]._generation = self._generation + 1
        return self._lemmas[key]

    def _seems_true(self, goal: Goal) -> bool:
        probes = self._probes.get((goal.region.facts, goal.region.integers))
        return probes is not None and probes.size > 0 and not any(probes.fails(goal.claim))

    def _taken_apart(self, draft: Draft) -> Proof:
        goal = draft.goal
        pending = (hint for hint in self._hints.substitutions if not is_in_use(hint.new, goal.region))
        if goal.claim == self.statement.claim and not goal.guards and (hint := next(pending, None)):
            for proof in by_substitution(draft, hint):
                return proof
        if goal.claim in self._unreadable and not goal.guards and not goal.region.is_empty:
            raise Stuck
        try:
            if goal.is_evident():
                return []
        except Undefined:
            pass
        except Undecided as obstacle:
            claim = None
            if not (goal.guards or obstacle.question or variables(goal.claim)):
                self._unreadable.add(goal.claim)
            elif not goal.guards:
                with suppress(Undecided):
                    claim = resolve(goal.claim, goal.region)
            return self._formula(draft, claim) if isinstance(claim, Call) else self._settled(draft, obstacle)
        return self._contradiction(draft)

    def _settled(self, draft: Draft, obstacle: Undecided) -> Proof:
        """Answer the question on which definedness, a branch or a guard depends."""
        question = obstacle.question
        if question is None:
            raise Stuck
        if (proof := simplified(draft, None)) is not None:
            return proof
        is_needed = obstacle.required and draft.goal.claim == self.statement.claim and not draft.region.values
        if is_needed:
            self.obstacles.needed = question
        for answer in (question,) if obstacle.required else (question, negation(question)):
            if draft.is_plausible(answer):
                with attempt():
                    answered = replace(draft, depth=max(draft.depth, 0)).having(answer)
                    if answered.steps:
                        self.obstacles.needed = None if is_needed else self.obstacles.needed
                        return replace(answered, depth=draft.depth).continued()
        if obstacle.required and not draft.goal.guards and draft.probes.size:
            raise Stuck
        return draft.by_cases(question)

    def _formula(self, draft: Draft, claim: Call) -> Proof:
        if draft.depth < 0 or not draft.is_plausible(claim):
            raise Stuck
        if claim.head in RELATIONS:
            return self._relation(draft, claim)
        undecided = [part for part in relations(claim) if draft.region.truth(part) is None]
        for part in undecided:
            if draft.is_plausible(part):
                with attempt():
                    return draft.having(part).continued()
                if claim.head == "and" and part in claim.args:
                    raise Stuck
        return draft.by_cases(undecided[0])

    def _relation(self, draft: Draft, claim: Call) -> Proof:
        if (proof := simplified(draft, claim)) is not None:
            return proof
        if not draft.probes.size and not any(fact.head == "==" for fact in draft.region.facts):
            with attempt():
                return self._contradiction(draft)
        for tactic in TACTICS:
            if (proof := current_trace().run(tactic.__name__, partial(_first, tactic, draft, claim))) is not None:
                return proof
        return self._contradiction(draft)

    def _contradiction(self, draft: Draft) -> Proof:
        """Show that the region is empty: the other facts refute one of them."""
        region = draft.region
        if draft.probes.size:
            raise Stuck
        if (proof := simplified(draft, None)) is not None:
            return proof
        for fact in reversed(region.facts[-3:]):
            others = replace(region, facts=tuple(other for other in region.facts if other != fact))
            with attempt():
                proof = list(Draft(self, Goal(others, fact), draft.depth).having(negation(fact)).steps)
                ProofChecker(self.statement).check(draft.goal, proof)
                return proof
        raise Stuck


def _first(tactic: Tactic, draft: Draft, claim: Call) -> Proof | None:
    with attempt():
        return next(tactic(draft, claim), None)
    return None


class RealProver:
    def __init__(self, problem: Problem) -> None:
        self._goal = problem.goal
        self._search = ProofSearch(replace(problem.statement, claim=problem.goal.claim), 0, problem.hints)

    def prove(self, steps: int) -> Proof | None:
        self._search.allow(steps)
        return self._search.prove(self._goal)

    def advice(self, steps: int) -> str:
        return self._search.obstacles.advice(self._goal.advanced())
