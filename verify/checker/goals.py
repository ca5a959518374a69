"""What remains to be proved, and when it is evident."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..language.tree import RELATIONS, Call, Node, relations
from .definedness import decide, resolve
from .outcomes import Undecided, Undefined
from .region import Region


@dataclass(frozen=True)
class Goal:
    """At each point of the region, read the guards in order: each is defined, and the first that is
    false ends the matter. If all are true, the claim is defined and true."""

    region: Region
    claim: Node
    guards: tuple[Node, ...] = ()

    def assuming(self, *facts: Call) -> Goal:
        return replace(self, region=self.region.assuming(*facts))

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
