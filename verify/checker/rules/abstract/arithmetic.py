"""The rules that close a goal about numbers: by a linear combination, or by the rules for reals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ....language.abstract.formulas import FALSE
from ....language.abstract.shapes import Shapes
from ....language.binding import substitute
from ....language.domains import Range
from ....language.expansion import read_rational
from ....language.formulas import TRUE
from ....language.functions import FUNCTIONS
from ....language.heads import APPLY, ENTRY, LOCAL_OPERATORS, POWERS, RELATIONS
from ....language.printing import to_text
from ....language.statement import Statement
from ....language.tree import Call, Node, Symbol, call, variables, walk
from ...fields import Step, field, short_field
from ...goals import Goal, Reduction
from ...outcomes import CertificateError
from ...region import Region
from ..restatement import real_statement
from .context import MAX_SOURCES, Context
from .polynomials import added, constant_value, scaled

if TYPE_CHECKING:
    from ...theorems import ProofChecker

_CONNECTIVES = ("and", "or", "implies")
_ARITHMETIC = frozenset({"+", "-", "*", "/", "pi", *POWERS, *FUNCTIONS})


def combine(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    """The claim's gap is a weighted sum of known gaps and of a constant, each with the sign that is needed."""
    context, listed = Context(checker, step, goal), short_field(step, "from", list, MAX_SOURCES)
    claim, *sources = context.equated([context.claim, *(context.source(field(each, "of", object)) for each in listed)])
    if claim == TRUE or FALSE in sources:
        return Reduction({})
    weights = [read_rational(each.get("weight", 1)) for each in listed]
    head = ">" if claim == FALSE else claim.head
    for source, weight in zip(sources, weights, strict=True):
        if not (source.head == "==" or (source.head in (">", ">=") and weight > 0 and head != "==")):
            raise CertificateError(f"{to_text(source)[:80]} cannot have the weight {weight}")
    if head not in (">", ">=", "=="):
        raise CertificateError(f"{to_text(claim)[:80]} is no equation or inequality")
    gaps = (scaled(context.normal.gap(source), -weight) for source, weight in zip(sources, weights, strict=True))
    rest = constant_value(added([context.normal.gap(claim), *gaps]))
    head = ">=" if head == ">" and any(source.head == ">" for source in sources) else head
    if rest is None or (rest > 0) - (rest < 0) not in RELATIONS[head]:
        raise CertificateError(f"{to_text(claim)[:80]} is not that combination of the hypotheses")
    return Reduction({}, detail=sources)


def over_reals(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    """What holds for all real values of some unknowns holds for the values of their terms."""
    context = Context(checker, step, goal)
    sources = map(context.source, short_field(step, "from", list, MAX_SOURCES))
    claim, *guards = context.equated([context.claim, *sources])
    opaque = map(context.read, short_field(step, "opaque", list, MAX_SOURCES, []))
    unknowns = Unknowns(context.shapes, map(context.normal.term, opaque))
    statement, general = unknowns.goal(checker.statement, claim, guards, goal.region)
    return Reduction({"proof": general}, statement=statement, detail=unknowns.terms)


class Unknowns:
    """Names the numbers that the rules for reals cannot read, and every variable, in the order in which they are met.

    The `opaque` terms are named too, though those rules could read them.
    """

    def __init__(self, shapes: Shapes, opaque: Iterable[Node] = ()) -> None:
        self._shapes, self._opaque = shapes, frozenset(opaque)
        self.terms: dict[Node, Symbol] = {}
        self._done: dict[Node, Node] = {}

    def goal(self, statement: Statement, claim: Node, guards: Sequence[Node], region: Region) -> tuple[Statement, Goal]:
        *general, conclusion = (self.formula(formula) for formula in (*guards, claim))
        domains = {unknown.name: Range(whole=self._shapes.is_whole(term)) for term, unknown in self.terms.items()}
        statement = replace(real_statement(statement, domains, conclusion, general), finite_means=())
        return statement, Goal(
            Region(integers=statement.scope.integers, metrics=region.metrics), conclusion, tuple(general)
        )

    def formula(self, tree: Node) -> Node:
        if not (isinstance(tree, Call) and is_about_numbers(tree)):
            raise CertificateError(f"the rules for reals cannot read {to_text(tree)[:80]}")
        if tree.head in RELATIONS:
            return Call(tree.head, tuple(map(self.number, tree.args)))
        parts = tuple(map(self.formula, tree.args))
        return Call("if", (*parts, TRUE)) if tree.head == "implies" else Call(tree.head, parts)

    def number(self, tree: Node) -> Node:
        if tree not in self._done:
            self._done[tree] = self._number(tree)
        return self._done[tree]

    def _number(self, tree: Node) -> Node:
        if tree in self._opaque:
            return self._named(tree)
        if isinstance(tree, Call) and tree.head in _ARITHMETIC:
            return call(tree.head, *map(self.number, tree.args))
        if isinstance(tree, Call) and tree.head == "if" and is_about_numbers(tree.args[0]):
            return Call("if", (self.formula(tree.args[0]), *map(self.number, tree.args[1:])))
        if isinstance(tree, Call) and tree.head in LOCAL_OPERATORS and _is_released(tree):
            return substitute(tree, {name: self.number(Symbol(name)) for name in sorted(tree.free)})
        if not variables(tree) and _is_released(tree):
            return tree
        return self._named(tree)

    def _named(self, term: Node) -> Symbol:
        self.terms[term] = Symbol(f"u_{len(self.terms) + 1}")
        return self.terms[term]


def is_about_numbers(formula: Node) -> bool:
    if not isinstance(formula, Call):
        return False
    return formula.head in RELATIONS or (formula.head in _CONNECTIVES and all(map(is_about_numbers, formula.args)))


def _is_released(tree: Node) -> bool:
    return not any(isinstance(part, Call) and (part.is_abstract or part.head in (ENTRY, APPLY)) for part in walk(tree))
