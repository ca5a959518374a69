"""A goal as a statement of its own, which is what a derived rule starts from."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count

from ...language.domains import Domain, Range, Samples, Vectors
from ...language.expansion import Scope
from ...language.parser import is_name
from ...language.statement import Statement
from ...language.tree import Call, Node, Symbol, variables
from ..goals import Goal, goal_of
from ..outcomes import CertificateError
from ..region import Region
from .memberships import require_vectors


def new_name(wanted: str, taken: Iterable[str]) -> str:
    known = set(taken)
    return next(name for primes in count() if (name := wanted + "_" * primes) not in known)


def real_statement(
    statement: Statement, domains: Mapping[str, Domain], claim: Node, guards: Iterable[Node]
) -> Statement:
    """In these variables, of which only the kind counts: the guards hold their ranges."""
    kinds = {name: Range(whole=d.whole) if isinstance(d, Range) else d for name, d in domains.items()}
    scope = Scope(
        integers=frozenset(name for name, kind in kinds.items() if isinstance(kind, Range) and kind.whole),
        samples=frozenset(name for name, kind in kinds.items() if isinstance(kind, Samples)),
        vectors={name: kind.length for name, kind in kinds.items() if isinstance(kind, Vectors)},
    )
    return replace(statement, claim=claim, domains=kinds, assumptions=tuple(guards), scope=scope)


def restated(statement: Statement, goal: Goal) -> Statement:
    """A statement that implies the goal. It has only the variables that the goal needs."""
    goal = goal.advanced()
    if statement.scope.structures or any(tree.is_abstract for tree in (goal.claim, *goal.guards)):
        raise CertificateError("the rules for samples and vectors do not read whole theorems")
    region, whole = goal.region, goal_of(statement, Region(metrics=goal.region.metrics)).advanced()
    is_same_region = (region.facts, region.integers, region.values) == (whole.region.facts, whole.region.integers, {})
    names = (name for tree in (statement.claim, *statement.guards) for name in tree.free if is_name(name))
    is_declared = statement.domains.keys() >= set(names)
    if is_declared and is_same_region and (goal.claim, goal.guards) == (whole.claim, whole.guards):
        return statement
    guards = (
        *(Call("==", (Symbol(name), value)) for name, value in region.values.items()),
        *region.facts,
        *goal.guards,
    )
    used = set(variables(goal.claim).union(*map(variables, guards)))
    for name, domain in reversed(list(statement.domains.items())):
        used |= domain.uses if name in used and not isinstance(domain, Range) else set()
    require_vectors(statement, used, region)
    ordered = (*(name for name in statement.domains if name in used), *sorted(filter(is_name, used)))
    kinds = {name: statement.domains.get(name, Range()) for name in ordered}
    domains = {name: Range(whole=name in region.integers) if isinstance(d, Range) else d for name, d in kinds.items()}
    return real_statement(statement, domains, goal.claim, guards)
