"""What a rule for whole theorems may read: the hypotheses, the claim, and the texts of its step, in normal form."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ....language.abstract.definedness import has_value, shown_by_value
from ....language.abstract.domains import SIMPLICES, Structures, domain, is_integral, is_numeric
from ....language.abstract.formulas import both
from ....language.abstract.membership import member
from ....language.abstract.shapes import Shapes, local
from ....language.domains import Range, Vectors
from ....language.expansion import Scope
from ....language.formulas import TRUE, conjuncts
from ....language.heads import TOTAL
from ....language.parser import parse
from ....language.sorts import Local
from ....language.statement import Statement
from ....language.tree import Call, Node, Symbol, variables
from ...fields import Step, field, short_field
from ...goals import Goal, require_new
from ...outcomes import CertificateError
from ...work import spend
from .formulas import Normaliser

if TYPE_CHECKING:
    from ...theorems import ProofChecker

MAX_SOURCES = 400


def total(formula: Node) -> Node:
    """A formula that is always defined, and is true where this one is in the total reading."""
    return formula if formula == TRUE else Call(TOTAL, (formula,))


def locals_of(statement: Statement) -> dict[str, Local]:
    known = replace(statement.scope).shapes.known
    return {name: known.get(name, Local("number")) for name in statement.domains}


def declaring(statement: Statement, name: str, shape: Node) -> Statement:
    """With a variable of which only the shape is known."""
    scope = statement.scope
    if is_numeric(shape):
        scope = replace(scope, integers=scope.integers | {name}) if is_integral(shape) else scope
        return replace(statement, domains={**statement.domains, name: Range(whole=is_integral(shape))}, scope=scope)
    scope = replace(scope, structures={**scope.structures, name: local(shape)})
    return replace(statement, domains={**statement.domains, name: Structures(shape)}, scope=scope)


def with_hypothesis(goal: Goal, name: str, formula: Node) -> Goal:
    return replace(
        goal, region=replace(goal.region, hypotheses={**goal.region.hypotheses, name: Call(TOTAL, (formula,))})
    )


def is_instance(term: Node, shapes: Shapes) -> Node:
    """That it may stand for a variable.

    An undefined function might read an argument outside that argument's domain, and an undefined sample have any rows.
    """
    return TRUE if shapes.sort(term) in ("number", "space", "member") else has_value(term, shapes)


def instance_conditions(term: Node, collection: Node, shapes: Shapes) -> Node:
    return both(is_instance(term, shapes), member(term, collection, shapes))


def read_in_proof(statement: Statement, text: object) -> Node:
    """A term of any sort. It uses no definitions."""
    if not isinstance(text, str):
        raise CertificateError("a term must be text")
    own = statement.scope
    scope = Scope({}, own.integers, own.samples, own.vectors, structures=own.structures, is_in_proof=True)
    tree = scope.any_sort(parse(text), {})
    spend(tree.size)
    if strangers := variables(tree) - statement.domains.keys():
        raise CertificateError(f"{min(strangers)} is not a variable here")
    return tree


class Context:
    def __init__(self, checker: ProofChecker, step: Step, goal: Goal) -> None:
        self.statement, self.goal, self._step = checker.statement, goal, step
        region, own = goal.region, locals_of(checker.statement)
        if region.moved or not checker.statement.scope.integers <= region.integers:
            raise CertificateError("a variable may have left its domain here")
        kept = checker.memory.get(Normaliser)
        if kept is None or any(kept.shapes.known.setdefault(name, known) != known for name, known in own.items()):
            kept = checker.memory[Normaliser] = Normaliser(Shapes(own))
        self.normal: Normaliser = kept
        self.shapes = self.normal.shapes

    @property
    def claim(self) -> Call:
        claim = self.goal.claim
        if self.goal.guards or not (isinstance(claim, Call) and (claim.head == TOTAL or claim == TRUE)):
            raise CertificateError("the rule 'total' must come first")
        return _call(self.normal.formula(claim))

    def subgoal(self, formula: Node) -> Goal:
        return Goal(self.goal.region, total(self.normal.formula(formula)))

    def knowing(self, formula: Node, goal: Goal | None = None) -> Goal:
        return with_hypothesis(goal or self.goal, field(self._step, "name", str), formula)

    def read(self, text: object) -> Node:
        return read_in_proof(self.statement, text)

    def formula(self, name: str) -> Node:
        tree = self.read(field(self._step, name, str))
        if self.shapes.sort(tree) != "formula":
            raise CertificateError(f"the field '{name}' is not a formula")
        return self.normal.formula(tree)

    def new_variable(self, shape: Node) -> tuple[Symbol, Statement, Goal]:
        name, statement, goal = field(self._step, "variable", str), self.statement, self.goal
        require_new(name, {*statement.domains, *statement.scope.definitions}, goal)
        if self.shapes.known.setdefault(name, local(shape)) != local(shape):
            self.normal = Normaliser(Shapes({**locals_of(statement), name: local(shape)}))
            self.shapes = self.normal.shapes
        integers = goal.region.integers.union([name] if is_integral(shape) else [])
        return (
            Symbol(name),
            declaring(statement, name, shape),
            replace(goal, region=replace(goal.region, integers=integers)),
        )

    def source(self, reference: object) -> Call:
        """A hypothesis by its name, or a fact by its place; then perhaps "defined", and the place of a conjunct."""
        start, *path = reference if isinstance(reference, list) and reference else [reference]
        formula = self._whole_source(start, path[:1] == ["domain"])
        if path[:1] == ["defined"]:
            formula = shown_by_value(formula, self.shapes)
        for part in path[path[:1] in (["defined"], ["domain"]) :]:
            if not (type(part) is int and 0 <= part < len(listed := conjuncts(self.normal.formula(formula)))):
                raise CertificateError(f"{reference!r:.60} names no part of a hypothesis")
            formula = listed[part]
        return _call(self.normal.formula(formula))

    def _whole_source(self, start: object, is_domain: bool) -> Node:
        region = self.goal.region
        own = self.statement.domains.get(start) if isinstance(start, str) and is_domain else None
        if isinstance(own, Vectors) and own.kind == "simplex":
            return total(member(Symbol(str(start)), domain(SIMPLICES, own.length), self.shapes))
        if type(start) is int and 0 <= start < len(region.facts):
            return region.facts[start]
        if isinstance(start, str) and start in region.hypotheses and not is_domain:
            return region.hypotheses[start]
        raise CertificateError(f"no hypothesis here has the name {start!r:.40}")

    def equated(self, formulas: Sequence[Node]) -> list[Call]:
        """With the step's `equations` applied in turn. Each is a source, and the term that it replaces, if any."""
        listed = short_field(self._step, "equations", list, MAX_SOURCES, [])
        pending = [self.source(field(entry, "by", object)) for entry in listed]
        trees: list[Node] = [*formulas, *reversed(pending)]
        for entry in listed:
            term = self.normal.term(self.read(entry["term"])) if "term" in entry else None
            known = trees.pop()
            trees = [self.normal.equated(tree, known, term) for tree in trees]
        return list(map(_call, trees))


def _call(formula: Node) -> Call:
    assert isinstance(formula, Call)
    return formula
