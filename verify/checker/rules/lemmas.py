"""Citing a lemma: a statement that has been proved, with expressions in place of its variables."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ...language.binding import body_at, map_arguments, substitute
from ...language.domains import Range, Samples, Vectors
from ...language.errors import InputError
from ...language.formulas import TRUE, conjunction, has_value
from ...language.heads import ENTRY, VECTOR_OF
from ...language.statement import MAX_VARIABLES, Statement, read_statement
from ...language.tree import ZERO, Call, Node, Number, variables
from ..fields import Step, field, short_field
from ..goals import Goal, Reduction, goal_of
from ..outcomes import CertificateError
from ..region import Region
from ..work import spend
from .hypotheses import is_integer_valued

if TYPE_CHECKING:
    from ..theorems import ProofChecker

# By their text, since many certificates share a lemma.
_statements: Callable[[str], list[Statement]] = lru_cache(maxsize=512)(lambda _: [])


def read_stated(record: Any) -> Statement:
    stated = field(record, "statement", dict)
    if stated.keys() != {"claim", "vars", "assume", "where"}:
        raise CertificateError("a statement has exactly the fields claim, vars, assume and where")
    vars, where = field(stated, "vars", dict), field(stated, "where", dict)
    if not (kept := _statements(repr(stated))):
        kept.append(read_statement(stated["claim"], vars, stated["assume"], where))
    return kept[0]


def cite(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    """A lemma of the certificate's table becomes a hypothesis."""
    lemma, at = checker.lemma(field(step, "lemma", str)).statement, short_field(step, "at", dict, MAX_VARIABLES)
    _require_all(lemma, at)
    values = {name: checker.read(field(at, name, str), d.sort) for name, d in lemma.domains.items()}
    conditions, fact = instance(checker.statement, goal.region, lemma, values, field(step, "conditional", bool, False))
    rest = goal.knowing(field(step, "name", str), fact)
    return Reduction({"applies": Goal(goal.region, conditions)}, rest, checker.statement, lemma)


def inline_lemma(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    """A lemma about numbers whose statement and proof the step itself holds."""
    lemma, at = read_stated(step), short_field(step, "at", dict, MAX_VARIABLES)
    _require_all(lemma, at)
    if not all(isinstance(domain, Range) for domain in lemma.domains.values()):
        raise CertificateError("a lemma about samples or vectors belongs in the certificate's table")
    values = {name: checker.number(at, name, goal.region) for name in at}
    conditions, fact = instance(checker.statement, goal.region, lemma, values)
    checker.about(lemma).check(goal_of(lemma), field(step, "proof", list))
    return Reduction({"applies": Goal(goal.region, conditions), "follows": replace(goal, guards=(fact,))}, detail=lemma)


def _require_all(lemma: Statement, at: Mapping[str, Any]) -> None:
    if at.keys() != lemma.domains.keys():
        raise CertificateError(f"the lemma needs a value for each of {', '.join(lemma.domains)}")


def instance(
    statement: Statement, region: Region, lemma: Statement, values: Mapping[str, Node], conditional: bool = False
) -> tuple[Node, Node]:
    """What must hold for the lemma to apply at these values, and what it then says.

    If it is `conditional`, the lemma's own guards are left as the antecedent of what it says.
    """
    if lemma.scope.structures:
        raise InputError("a whole theorem is cited by the rule 'apply'")
    spend(sum(tree.size for tree in (lemma.claim, *lemma.guards)))
    if statement.scope.vectors:
        from .memberships import require_vectors

        require_vectors(statement, frozenset[str]().union(*map(variables, values.values())), region)
    values, conditions = {name: _reduced(value) for name, value in values.items()}, list[Node]()
    for name, domain in lemma.domains.items():
        value = values[name]
        if isinstance(domain, Range):
            if domain.whole and not is_integer_valued(value, region):
                raise InputError(f"the lemma's {name} must be an integer")
            conditions += [has_value(value)] if isinstance(value, Call) else []
        elif isinstance(domain, Samples | Vectors):
            from .memberships import membership

            conditions += membership(statement, region, name, domain, values)
    guards, fact = [_reduced(substitute(guard, values)) for guard in lemma.guards], substitute(lemma.claim, values)
    fact = _reduced(fact)
    for guard in reversed(guards) if conditional else ():
        fact = Call("if", (guard, fact, TRUE))
    return conjunction([*map(_reduced, conditions), *([] if conditional else guards)]), fact


def _reduced(tree: Node) -> Node:
    """As an author would write it. The value is the same wherever the tree is defined."""
    if not isinstance(tree, Call):
        return tree
    match tree := map_arguments(tree, _reduced):
        case Call(head, (Call(kind, (_, Call("range", (first, _)), _)) as vector, index)):
            if (head, kind, first) == (ENTRY, VECTOR_OF, ZERO):
                return body_at(vector, index)
        case Call("real **", (_, Number()) as args):
            return Call("**", args)
    return tree
