"""What must hold on every row, or on every two, as goals for the rules about real numbers."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from ....language.binding import substitute
from ....language.statement import Statement
from ....language.tree import Call, Node, variables
from ...definedness import resolve
from ...goals import Goal
from ...outcomes import Undecided, Undefined
from ...region import Region
from ...work import spend
from .rows import Case, Rows

Role = Literal["defined", "sign", "bound", "pair", "estimate", "opposite", "row"]


@dataclass(frozen=True)
class Premise:
    role: Role
    case: Case
    statement: Statement
    goal: Goal


@dataclass(frozen=True)
class Premises:
    """`region` holds what is known of the scalars. A premise assumes only what concerns its own."""

    rows: Rows
    region: Region

    def of_each_row(self, role: Role, *claims: Node, given: Sequence[Node] = ()) -> list[Premise]:
        return [
            self._premise(role, case, substitute(claim, case), [*given, *self.rows.known(claim, case)])
            for claim in claims
            for case in self.rows.cases(claim)
        ]

    def of_any_row(self, role: Role, *claims: Node) -> list[Premise]:
        """For claims that hold no label."""
        return [self._premise(role, {}, claim, self.rows.known(claim, {})) for claim in claims]

    def of_two_rows(self, *claims: Node, given: Sequence[Call] = ()) -> list[Premise]:
        knowledge = (self.rows.known(Call("and", (claim, *given)), {}, with_twin=True) for claim in claims)
        return [self._premise("pair", {}, c, [*given, *known]) for c, known in zip(claims, knowledge, strict=True)]

    def _premise(self, role: Role, case: Case, claim: Node, known: Sequence[Node]) -> Premise:
        spend(sum(tree.size for tree in (claim, *known)) / 2)
        quantities = self.rows.quantities
        names = variables(claim).union(*map(variables, known))
        if not names.isdisjoint(quantities.scalars.domains):
            names = names.union(quantities.statement.domains)
        own = tuple(fact for fact in self.region.facts if fact.free <= names)
        region = replace(self.region, facts=own, integers=self.region.integers & names)
        # Twice, because one fact may be what gives another a value. One that may have none is left out.
        for _ in range(2):
            region = region.assuming(*_defined(known, region))
        return Premise(role, case, quantities.statement_in(names), Goal(region, claim))


def _defined(facts: Iterable[Node], region: Region) -> list[Call]:
    resolved: list[Node] = []
    for fact in facts:
        with suppress(Undecided, Undefined):
            resolved.append(resolve(fact, region))
    return [fact for fact in resolved if isinstance(fact, Call)]
