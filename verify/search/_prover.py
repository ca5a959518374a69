"""The search for a proof: it takes a goal apart, then tries the tactics at rising depth."""

import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from ..checker._goals import Goal
from ..checker._outcomes import Undecided, Undefined
from ..checker._region import Region
from ..checker._resolve import resolve
from ..checker._rules import ProofChecker
from ..language._domains import Range
from ..language._statement import Statement
from ..language._tree import RELATIONS, Call, Node, negation, relations
from ._anchors import by_anchor, by_splitting
from ._drafts import Draft, Proof, Stuck, Tactic, attempt
from ._estimates import Estimates, NoEstimate
from ._simplifying import simplified
from ._space import Space
from ._tactics import by_both_sides, by_exponentiating, by_factors, by_known_fact, by_squaring

MAX_DEPTH = 6
MAX_NESTING = 28
PROBES = 24

_TACTICS: tuple[Tactic, ...] = (
    by_factors,
    by_both_sides,
    by_anchor,
    by_squaring,
    by_exponentiating,
    by_known_fact,
    by_splitting,
)


class _BudgetSpent(Exception):
    pass


def _cost(goal: Goal) -> int:
    """Steps of the budget: a large goal, or one with many facts, takes several."""
    size = sum(tree.size for tree in (goal.claim, *goal.region.facts) if isinstance(tree, Call))
    return 1 + size // 40 + len(goal.region.facts) ** 2 // 60


class ProofSearch:
    def __init__(self, statement: Statement, budget: int, anchors: Mapping[str, Node] | None = None) -> None:
        self.statement = statement
        self.anchors = anchors or {}
        self._budget = budget
        self._open: list[object] = []
        self._proved: dict[object, Proof] = {}
        self._failed_at: dict[object, int] = {}
        self._probes: dict[object, list[Estimates]] = {}

    def prove(self, goal: Goal, lemmas: Sequence[Call] = ()) -> Proof | None:
        """Each lemma that can be proved is a fact for what follows it."""
        draft = Draft(self, goal.advanced(), 0)
        with suppress(_BudgetSpent):
            for lemma in lemmas:
                for depth in range(MAX_DEPTH + 1):
                    with attempt():
                        draft = replace(draft, depth=depth).having(lemma)
                        break
            for depth in range(MAX_DEPTH + 1):
                with attempt():
                    return replace(draft, depth=depth).continued()
        return None

    def close(self, goal: Goal, depth: int) -> Proof:
        if depth:
            with attempt():
                return self.close(goal, 0)  # a proof with no guess in it is shorter, and quick to rule out
        goal = goal.advanced()
        key = (goal.region.facts, tuple(goal.region.values.items()), goal.region.integers, goal.guards, goal.claim)
        if key in self._proved:
            return self._proved[key]
        if self._failed_at.get(key, -1) >= depth or key in self._open or len(self._open) > MAX_NESTING:
            raise Stuck
        self._budget -= _cost(goal)
        if self._budget < 0:
            raise _BudgetSpent
        self._open.append(key)
        try:
            with attempt():
                self._proved[key] = self._taken_apart(Draft(self, goal, depth))
                return self._proved[key]
        finally:
            self._open.pop()
        self._failed_at[key] = depth
        raise Stuck

    def probes(self, region: Region) -> list[Estimates]:
        """Some points of the region, at which a hopeless subgoal shows itself."""
        key = region.facts, tuple(region.values), region.integers
        if key not in self._probes:
            domains = self.statement.domains.items()
            space = Space(region, [n for n, d in domains if isinstance(d, Range) and n not in region.values])
            rng, inside = random.Random(0), []
            for point in (*space.simple_points(PROBES // 3), *(space.random_point(rng, 2) for _ in range(PROBES))):
                with suppress(NoEstimate):
                    if point is not None and all(map((probe := Estimates(point)).holds, region.facts)):
                        inside.append(probe)
            self._probes[key] = inside
        return self._probes[key]

    def _taken_apart(self, draft: Draft) -> Proof:
        goal = draft.goal
        try:
            if goal.is_evident():
                return []
        except Undefined:
            pass
        except Undecided as obstacle:
            claim = None
            if not goal.guards:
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
        for answer in (question,) if obstacle.required else (question, negation(question)):
            if draft.is_plausible(answer):
                with attempt():
                    answered = draft.having(answer)
                    if answered.steps:
                        return answered.continued()
        if obstacle.required and not draft.goal.guards and not draft.is_plausible(question):
            raise Stuck
        return draft.by_cases(question)

    def _formula(self, draft: Draft, claim: Call) -> Proof:
        if not draft.is_plausible(claim):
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
        for tactic in _TACTICS:
            with attempt():
                for proof in tactic(draft, claim):
                    return proof
        return self._contradiction(draft)

    def _contradiction(self, draft: Draft) -> Proof:
        """Show that the region is empty: the other facts refute one of them."""
        region = draft.region
        if self.probes(region):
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
