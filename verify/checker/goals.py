"""What remains to be proved, and when it is evident."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..language.errors import TooLarge
from ..language.expansion import NOT_VARIABLES
from ..language.formulas import conjuncts
from ..language.heads import RELATIONS
from ..language.parser import is_name
from ..language.statement import Statement
from ..language.tree import Call, Node, relations, variables
from .definedness import decide, necessary_conditions, resolve
from .outcomes import CertificateError, Undecided, Undefined
from .region import Region
from .work import spend


@dataclass(frozen=True)
class Goal:
    """At each point of the region, read the guards in order: each is defined, and the first that is
    false ends the matter. If all are true, the claim is defined and true."""

    region: Region
    claim: Node
    guards: tuple[Node, ...] = ()

    def assuming(self, *facts: Call) -> Goal:
        return replace(self, region=self.region.assuming(*facts))

    def knowing(self, name: str, formula: Node) -> Goal:
        """With a hypothesis that is defined and true on the whole region. What resolves of it becomes a fact too."""
        region = replace(self.region, hypotheses={**self.region.hypotheses, name: formula})
        stated = conjuncts(formula)
        spend(formula.size)
        for part in (*necessary_conditions(formula), *stated):
            with suppress(Undecided, Undefined, TooLarge):
                fact = resolve(part, region)
                if isinstance(fact, Call) and fact.head in RELATIONS and (part in stated or not region.truth(fact)):
                    region = region.assuming(fact) if fact.free else region
        return replace(self, region=region).advanced()

    def advanced(self) -> Goal:
        """The same goal, with as many leading guards moved into the region as are evidently defined."""
        goal = self
        while goal.guards and not goal.region.is_empty:
            try:
                facts = _conjuncts(resolve(goal.guards[0], goal.region), goal.region)
            except (Undecided, Undefined):
                break
            if facts is None:
                break
            goal = Goal(goal.region.assuming(*facts), goal.claim, goal.guards[1:])
        return goal

    def is_evident(self) -> bool:
        """True or False if that is evident; otherwise raises Undecided or Undefined."""
        if self.region.is_empty:
            return True
        return not all(decide(guard, self.region) for guard in self.guards) or decide(self.claim, self.region)


def _conjuncts(formula: Node, region: Region) -> list[Call] | None:
    """Relations that are together equivalent to a resolved formula on the region."""
    if isinstance(formula, Call) and formula.head in RELATIONS:
        return relations(formula)
    if isinstance(formula, Call) and formula.head == "and":
        parts = [_conjuncts(part, region) for part in formula.args]
        return None if None in parts else [fact for part in parts for fact in part or ()]
    return [] if region.truth(formula) else None


def goal_of(statement: Statement, base: Region | None = None) -> Goal:
    return Goal(replace(base or Region(), integers=statement.scope.integers), statement.claim, statement.guards)


Subgoals = dict[str, Goal]  # by the field of the step that holds the proof of each


@dataclass(frozen=True)
class Reduction:
    """What a rule makes of a goal. With no `rest`, proofs of the subgoals prove it; otherwise `rest` remains too."""

    subgoals: Subgoals
    rest: Goal | None = None
    statement: Statement | None = None  # in which the subgoals' proofs are read, if it is another
    detail: Any = None  # what else an explanation needs, such as the theorems of premises that the rule has checked
    widened: Statement | None = None  # in which the rest of the proof is read, if the rule brings in a variable
    proved: Collection[tuple[str, Any]] = ()  # theorems that a derived rule rests on, by their fields


def require_new(name: str, declared: Collection[str], goal: Goal) -> None:
    """That a rule may bring in a variable of this name."""
    region = goal.region
    trees = (goal.claim, *goal.guards, *region.facts, *region.values.values(), *region.hypotheses.values())
    if name in NOT_VARIABLES.union(declared, region.integers, region.values, *map(variables, trees)) or not is_name(
        name
    ):
        raise CertificateError(f"{name[:40]!r} is not a new variable")
