"""The rules that join proofs: they name a hypothesis, use it, and take its terms for real unknowns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...language.binding import map_arguments
from ...language.domains import Range
from ...language.formulas import TRUE, conjuncts, has_value
from ...language.printing import to_text
from ...language.statement import Statement
from ...language.tree import Call, Node, Symbol, is_whole, relations
from ..definedness import decide, evaluated_parts, necessary_conditions
from ..fields import Step, field, short_field
from ..goals import Goal, Reduction, require_new
from ..outcomes import CertificateError
from ..region import MAX_FACTS, Region
from ..work import spend

if TYPE_CHECKING:
    from ..theorems import ProofChecker

MAX_UNKNOWNS = 64


def have(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    fact = checker.read(field(step, "fact", str), "formula")
    return Reduction(
        {"proof": Goal(goal.region, fact)}, goal.knowing(field(step, "name", str), fact), checker.statement
    )


def assume(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    """The first guard is defined, and nothing is claimed where it is false."""
    if not goal.guards:
        raise CertificateError("no assumption is left to read")
    defined, rest = assumption_read(goal, field(step, "name", str))
    return Reduction({"defined": defined}, rest, checker.statement, goal.guards[0])


def assumption_read(goal: Goal, name: str) -> tuple[Goal, Goal]:
    """That the first guard is defined; and the goal with it for a hypothesis."""
    guard, *others = goal.guards
    sides = (side for relation in relations(guard) for side in relation.args if isinstance(side, Call))
    defined = Call("implies", (guard, TRUE)) if guard.is_abstract else has_value(*sides)
    return Goal(goal.region, defined), replace(goal, guards=tuple(others)).knowing(name, guard)


def use(_checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    return Reduction({}, using(goal, short_field(step, "names", list, MAX_FACTS)))


def using(goal: Goal, names: Sequence[object]) -> Goal:
    """With these hypotheses, and what their being defined implies, as its first guards."""
    guards: list[Node] = []
    for formula in (_hypothesis(goal.region, name) for name in names):
        guards += [*necessary_conditions(formula), *conjuncts(formula)]
    return replace(goal, guards=(*dict.fromkeys(guards), *goal.guards))


def _hypothesis(region: Region, name: object) -> Node:
    if not (isinstance(name, str) and name in region.hypotheses):
        raise CertificateError(f"no hypothesis here has the name {name!r:.40}")
    formula = region.hypotheses[name]
    spend(formula.size)
    return formula


def known(_checker: ProofChecker, _step: Step, goal: Goal) -> Reduction:
    if not is_known(goal):
        raise CertificateError(f"{to_text(goal.claim)[:80]} is not among the hypotheses")
    return Reduction({})


def is_known(goal: Goal) -> bool:
    spend(len(goal.region.hypotheses))
    stated = {part for formula in goal.region.hypotheses.values() for part in conjuncts(formula)}
    return not goal.guards and all(part in stated or decide(part, goal.region) for part in conjuncts(goal.claim))


def generalize(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    """What holds for all real values of the unknowns holds for the values of their terms."""
    texts, defined = short_field(step, "terms", dict, MAX_UNKNOWNS), defined_terms(checker.statement, goal.region)
    terms = {name: defined.get(field(texts, name, str)) for name in texts}
    for name, term in terms.items():
        if term is None:
            raise CertificateError(f"no hypothesis shows that {texts[name][:80]} is a number with a value")
    found = {name: term for name, term in terms.items() if term}
    sources = (_hypothesis(goal.region, name) for name in short_field(step, "from", list, MAX_FACTS, []))
    statement, general = generalized(checker.statement, replace(goal, guards=(*sources, *goal.guards)), found)
    return Reduction({"proof": general}, statement=statement, detail=found)


def defined_terms(statement: Statement, region: Region) -> dict[str, Call]:
    """The numbers that the hypotheses show to be defined, by their text."""
    parts = [part for formula in region.hypotheses.values() for part in evaluated_parts(formula)]
    spend(sum(part.size for part in parts) / 10)
    return {to_text(part): part for part in parts if statement.scope.sort(part) == "number"}


def generalized(statement: Statement, goal: Goal, terms: Mapping[str, Call]) -> tuple[Statement, Goal]:
    """With a new variable in place of each term."""
    region = goal.region
    for name in terms:
        require_new(name, {*statement.domains, *statement.scope.definitions}, goal)
    unknowns = {term: Symbol(name) for name, term in terms.items()}

    def general(tree: Node) -> Node:
        return (unknowns.get(tree) or map_arguments(tree, general)) if isinstance(tree, Call) else tree

    whole = {name for name, term in terms.items() if is_integer_valued(term, region)}
    statement = replace(
        statement,
        domains={**statement.domains, **{name: Range(whole=name in whole) for name in terms}},
        scope=replace(statement.scope, integers=statement.scope.integers | whole),
    )
    region = replace(region, integers=region.integers | whole)
    return statement, Goal(region, general(goal.claim), tuple(map(general, goal.guards)))


def is_integer_valued(tree: Node, region: Region) -> bool:
    """By its form. The counts of a sample that is a variable are whole."""
    is_size = isinstance(tree, Call) and tree.head == "size" and isinstance(tree.args[0], Symbol)
    return is_size or is_whole(tree, region.integers)
