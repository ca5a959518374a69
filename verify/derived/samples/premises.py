"""What must hold on every row, or on every two, as goals for the rules about real numbers."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...checker.interface.proofs import Goal, Region, resolve, spend
from ...checker.interface.samples import Case, Condition, Role, Rows
from ...checker.outcomes import Undecided, Undefined
from ...language.binding import substitute
from ...language.statement import Statement
from ...language.tree import Call, Node, variables
from .cases import cases_of, columns_in_case, facts_in_case


class Origin(NamedTuple):
    """A fact of a premise is what `written` resolves to on the region."""

    written: Node
    region: Region
    of_the_row: Node | None  # the fact about columns that it is a case of; None if the condition gives it


@dataclass(frozen=True)
class Premise:
    condition: Condition
    case: Case
    statement: Statement
    goal: Goal
    columns: tuple[str, ...]
    origins: Mapping[Call, Origin]

    @property
    def role(self) -> Role:
        return self.condition.role


def premises_of(rows: Rows, region: Region, *conditions: Condition) -> list[Premise]:
    """`region` holds what is known of the scalars. A premise assumes only what concerns its own."""
    return [
        _premise(rows, region, condition, case)
        for condition in conditions
        for case in (cases_of(rows, condition.claim) if condition.by_label else [{}])
    ]


def _premise(rows: Rows, scalars: Region, condition: Condition, case: Case) -> Premise:
    is_of_pairs, claim, quantities = condition.role == "pair", substitute(condition.claim, case), rows.quantities
    columns = columns_in_case(rows, Call("and", (claim, *condition.given)) if is_of_pairs else claim, {})
    known: dict[Node, Node | None] = dict.fromkeys(condition.given)
    known |= facts_in_case(rows, columns, case, is_of_pairs)
    spend(sum(tree.size for tree in (claim, *known)) / 2)
    names = variables(claim).union(*map(variables, known))
    if not names.isdisjoint(quantities.scalars.domains):
        names = names.union(quantities.statement.domains)
    own = tuple(fact for fact in scalars.facts if fact.free <= names)
    region, origins = replace(scalars, facts=own, integers=scalars.integers & names), dict[Call, Origin]()
    # Twice, because one fact may be what gives another a value. One that may have none is left out.
    for _ in range(2):
        for written, source in known.items():
            with suppress(Undecided, Undefined):
                if isinstance(fact := resolve(written, region), Call):
                    origins.setdefault(fact, Origin(written, region, source))
        region = region.assuming(*origins)
    return Premise(condition, case, quantities.statement_in(names), Goal(region, claim), columns, origins)
