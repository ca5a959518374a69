"""Sequents, of which an untrusted derived rule makes its proof. docs/rules.md gives the reason for each rule.

None of these rules adds anything up. What is known of sums comes in as a theorem, which the laws have proved.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import InitVar, dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from ...language.abstract.domains import indices
from ...language.binding import body_at, fresh, generator, map_arguments, substitute
from ...language.domains import Range, Samples, Vectors
from ...language.formulas import conjuncts
from ...language.functions import FUNCTIONS
from ...language.heads import ALL, ANY, ENTRY, POWERS, REDUCTIONS, RELATIONS, VECTOR_OF
from ...language.parser import is_name
from ...language.printing import to_text
from ...language.sorts import Local, sort_of
from ...language.statement import Statement
from ...language.tree import ONE, ZERO, Call, Node, Number, Symbol, is_whole, negation, number, walk
from ..definedness import evaluated_parts, resolve
from ..fields import Proof, Step
from ..goals import Goal, Reduction
from ..outcomes import CertificateError
from ..region import Region
from ..theorems import ProofChecker, Theorem
from .abstract.deduction import headed
from .restatement import real_statement, restated

_SEAL = object()
_PRIMITIVE = frozenset({"+", "-", "*", "/", "pi", *POWERS, *(n for n, f in FUNCTIONS.items() if not f.definition)})


@dataclass(frozen=True, eq=False)
class Sequent:
    """Wherever each hypothesis is defined and true, the guards and the formula say what those of a Goal do."""

    formula: Node
    guards: tuple[Node, ...]
    hypotheses: frozenset[Node]
    rules: SequentRules  # whose variables it speaks of
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        _require(seal is _SEAL, "only the checker's rules make a sequent")


Known = Mapping[Node, Sequent]  # by their formulas
Values = Mapping[str, Node]


class Derivation(NamedTuple):
    """What a derived rule gives. The theorems and the detail are only for putting it in words."""

    sequent: Sequent
    theorems: dict[str, Theorem]
    detail: Any


Prove = Callable[[Statement, Goal, Proof], Theorem]  # all that a derived rule is given of the checker


def by_derived_rule(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    statement, rule = restated(checker.statement, goal), checker.derived.get(step["rule"])
    if rule is None:
        raise CertificateError(f"there is no rule {step['rule']!r}")

    def prove(own: Statement, premise: Goal, proof: Proof) -> Theorem:
        return checker.about(own).check(premise, proof)

    sequent, theorems, detail = rule(statement, step, Region(metrics=goal.region.metrics), prove)
    is_proof = type(sequent) is Sequent and sequent.rules.statement is statement and not sequent.hypotheses
    is_statement = (sequent.formula, sequent.guards) == (statement.claim, statement.guards)
    _require(is_proof and is_statement, "the rule has derived something else than its goal")
    return Reduction({}, detail=detail, proved=theorems.items())


def valued(term: Node) -> Call:
    """That it has a value."""
    return Call("==", (term, term))


def is_index(term: Node, length: Node) -> tuple[Call, Call]:
    return Call(">=", (term, ZERO)), Call("<", (term, length))


def branched(tree: Node, test: Node, holds: bool) -> Node:
    """With each conditional on this test replaced by the branch that it takes."""
    if not isinstance(tree, Call):
        return tree
    if tree.head == "if" and tree.args[0] == test:
        return branched(tree.args[1 if holds else 2], test, holds)
    return map_arguments(tree, lambda part: branched(part, test, holds))


class SequentRules:
    """A statement's variables are in their domains as far as their kind goes. Any other name is a real variable."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self._sorts = {name: Local(domain.sort) for name, domain in statement.domains.items()}
        self._integers = statement.scope.integers
        self._constants = set(statement.domains)
        self._taken = self._constants.union(*(formula.free for formula in (statement.claim, *statement.guards)))
        self._indices: set[Symbol] = set()

    # New names

    def index(self, variable: Symbol) -> Symbol:
        """It becomes an integer variable, which may be quantified."""
        self._take(variable.name)
        self._indices.add(variable)
        self._integers |= {variable.name}
        return variable

    def naming(self, name: str, term: Node) -> Sequent:
        """The name stands for the term's value, or for 0 if there is none."""
        _require(term.free <= self._constants and self._is_number(term), "only a constant number can be named")
        self._take(name)
        self._constants.add(name)
        return self._derived(Call("==", (Symbol(name), term)), assuming=[valued(term)])

    # Theorems

    def instance(self, theorem: Theorem, values: Values, known: Known, met: int | None = None) -> Sequent:
        """A variable with no value stands for itself. The first `met` guards are known, and by default all are."""
        _require(type(theorem) is Theorem, "this is no theorem")
        goal, stated = theorem.goal, theorem.statement
        plain = real_statement(stated, stated.domains, goal.claim, ())
        _require(stated.scope == plain.scope, "a theorem must be about numbers, samples and vectors alone")
        claim, guards = goal.claim, goal.guards
        match claim:
            case Call("implies", (premise, conclusion)):
                claim, guards = conclusion, (*guards, *conjuncts(premise))
        used = self._in_region(goal.region, stated.scope.integers, values, known)
        for name, domain in stated.domains.items():
            if not isinstance(domain, Range):
                used += self._in_domain(values.get(name, Symbol(name)), name, domain, values, known)
        vectors = {name for name in stated.scope.vectors if isinstance(values.get(name), Call)}
        used += self._numbers(values.keys() - stated.scope.vectors.keys() - stated.scope.samples, values, known)
        claim, *each = (_instantiated(formula, values, vectors) for formula in (claim, *guards))
        met = len(each) if met is None else met
        return self._derived(claim, *used, *self._all_known(each[:met], known), guards=each[met:])

    def resolved(self, formula: Node, region: Region, values: Values, known: Known) -> Sequent:
        """The formula is a guard, under which its resolved form is true."""
        used = self._in_region(region, frozenset(), values, known) + self._numbers(values, values, known)
        return self._derived(substitute(resolve(formula, region), values), *used, guards=[substitute(formula, values)])

    # Connectives

    def assumed(self, formula: Node) -> Sequent:
        return self._derived(formula, assuming=[formula])

    def parts(self, conjunction: Sequent) -> list[Sequent]:
        return [self._derived(part, conjunction) for part in conjuncts(conjunction.formula)]

    def either(self, disjunction: Sequent, cases: Sequence[Sequent]) -> Sequent:
        """Each case may assume the parts of its own alternative."""
        alternatives = headed(disjunction.formula, "or").args
        if len(cases) != len(alternatives) or len({(case.formula, case.guards) for case in cases}) != 1:
            raise CertificateError("each alternative needs a case, and all must have one conclusion")
        left = (self._rest(case, conjuncts(own)) for case, own in zip(cases, alternatives, strict=True))
        return self._derived(cases[0].formula, disjunction, assuming=_union(left), guards=cases[0].guards)

    def detached(self, guarded: Sequent, guard: Sequent) -> Sequent:
        _require(guarded.guards[:1] == (guard.formula,), "this is not the first guard")
        return self._derived(guarded.formula, guard, assuming=self._rest(guarded), guards=guarded.guards[1:])

    def supposing(self, guarded: Sequent, conclusion: Sequent) -> Sequent:
        """The first guard of a sequent is defined. So a conclusion that assumes it may have it for a guard instead."""
        first = guarded.guards[:1]
        hypotheses = self._rest(guarded) | self._rest(conclusion, first)
        return self._derived(conclusion.formula, assuming=hypotheses, guards=(*first, *conclusion.guards))

    # Values and equations

    def has_value(self, term: Node, relation: Sequent | None = None) -> Sequent:
        """Of a variable or a number; or of a part of a true relation that is always evaluated."""
        _require(self._is_number(term), "only a number has a value")
        if not isinstance(term, Call):
            return self._derived(valued(term))
        if relation is None or term not in evaluated_parts(headed(relation.formula, *RELATIONS)):
            raise CertificateError(f"it is not shown that {to_text(term)[:80]} has a value")
        return self._derived(valued(term), relation)

    def terms_have_values(self, loop: Sequent) -> Sequent:
        """If their sum, mean or extreme has one."""
        total = headed(headed(loop.formula, "==").args[0], *REDUCTIONS)
        return self._derived(_each_has_value(total), loop)

    def replaced(self, sequent: Sequent, equations: Mapping[str, Sequent], *template: Node) -> Sequent:
        """From the template, a formula and its guards, at the equations' right sides to the same at their left sides.

        An equation may assume that its right side has a value: wherever the template reads that, it has one.
        """
        sides = {name: headed(equation.formula, "==").args for name, equation in equations.items()}
        _require(all(self._is_number(side) for pair in sides.values() for side in pair), "only numbers are replaced")
        _require(not any(equation.guards for equation in equations.values()), "an equation has a guard")
        left, right = ({name: pair[side] for name, pair in sides.items()} for side in range(2))
        is_total = any(part.is_abstract for part in template)  # it might then be true of an undefined term
        rests = (self._rest(own, [] if is_total else [valued(right[name])]) for name, own in equations.items())
        formula, *guards = (substitute(part, left) for part in template)
        hypotheses = self._matching(sequent, template, right).union(*rests)
        return self._derived(formula, assuming=hypotheses, guards=guards)

    def taking_branches(self, term: Node, test: Node, decided: Sequent) -> Sequent:
        """The test is known to be true, or its negation is."""
        relation = headed(test, *RELATIONS)
        _require(decided.formula in (relation, negation(relation)), "the test is not decided")
        _require(self._is_number(term) and not term.is_abstract, "only a number takes branches")
        taken = branched(term, test, decided.formula == test)
        return self._derived(Call("==", (term, taken)), decided, assuming=[valued(taken)])

    def listing(self, sequent: Sequent, vector: str, length: Sequent, gap: str, *template: Node) -> Sequent:
        """From the template at the list of a vector's entries, to the same at the vector. `length` counts them."""
        own, count = headed(length.formula, "==").args
        if self.statement.scope.vectors.get(vector) != own or not isinstance(count, Number):
            raise CertificateError(f"the length of {vector} is not known")
        entries = Call(",", tuple(Call(ENTRY, (Symbol(vector), number(k))) for k in range(int(count.value))))
        formula, *guards = (substitute(part, {gap: Symbol(vector)}) for part in template)
        return self._derived(formula, length, assuming=self._matching(sequent, template, {gap: entries}), guards=guards)

    # Quantifiers, over range(n)

    def for_all(self, sequent: Sequent, index: Symbol, size: Sequent) -> Sequent:
        """`size` says that n >= 1."""
        _require(not sequent.guards, "a guard is left to read")
        length, rest = self._of_any_index(sequent, index, size)
        return self._derived(generator(ALL, sequent.formula, indices(length), [index]), size, assuming=rest)

    def forgetting(self, sequent: Sequent, index: Symbol, size: Sequent) -> Sequent:
        """What follows at any index, and does not speak of it, is true: there is an index."""
        self._require_arbitrary(index, sequent.formula, *sequent.guards)
        _, rest = self._of_any_index(sequent, index, size)
        return self._derived(sequent.formula, size, assuming=rest, guards=sequent.guards)

    def at(self, quantified: Sequent, term: Node, known: Known) -> Sequent:
        loop = headed(quantified.formula, ALL)
        first, length = _range_of(loop).args
        _require(first == ZERO and is_whole(term, self._integers), "an index must be a whole number by its form")
        return self._derived(body_at(loop, term), quantified, *self._all_known(is_index(term, length), known))

    def obtained(self, existence: Sequent, index: Symbol, conclusion: Sequent) -> Sequent:
        """The conclusion may assume that the index is one of those that exist."""
        loop = headed(existence.formula, ANY)
        first, length = _range_of(loop).args
        _require(first == ZERO and not conclusion.guards, "the indices must start at 0, and no guard be left")
        rest = self._rest(conclusion, [body_at(loop, index), *is_index(index, length)])
        self._require_arbitrary(index, loop, conclusion.formula, *rest)
        return self._derived(conclusion.formula, existence, assuming=rest)

    # Side conditions

    def _derived(
        self, formula: Node, *premises: Sequent, assuming: Iterable[Node] = (), guards: Sequence[Node] = ()
    ) -> Sequent:
        _require(not any(premise.guards for premise in premises), "a guard is left to read")
        return Sequent(formula, tuple(guards), _union([assuming, *map(self._rest, premises)]), self, _SEAL)

    def _rest(self, sequent: Sequent, discharged: Sequence[Node] = ()) -> frozenset[Node]:
        """Its other hypotheses."""
        _require(type(sequent) is Sequent and sequent.rules is self, "a sequent is about another statement")
        return sequent.hypotheses.difference(discharged) if discharged else sequent.hypotheses

    def _matching(self, sequent: Sequent, template: Sequence[Node], values: Values) -> frozenset[Node]:
        is_match = [substitute(part, values) for part in template] == [sequent.formula, *sequent.guards]
        _require(is_match, "the sequent is not the template at those terms")
        return self._rest(sequent)

    def _of_any_index(self, sequent: Sequent, index: Symbol, size: Sequent) -> tuple[Node, frozenset[Node]]:
        """The length, and the hypotheses other than that this is an index."""
        length, least = headed(size.formula, ">=").args
        _require(least == ONE and is_whole(length, self._integers), "the length must be a whole number from 1 up")
        rest = self._rest(sequent, is_index(index, length))
        self._require_arbitrary(index, length, *rest)
        return length, rest

    def _all_known(self, formulas: Iterable[Node], known: Known) -> list[Sequent]:
        used = []
        for formula in formulas:
            if (sequent := known.get(formula)) is None or sequent.formula != formula:
                raise CertificateError(f"it is not shown that {to_text(formula)[:200]}")
            used.append(sequent)
        return used

    def _in_region(self, region: Region, integers: frozenset[str], values: Values, known: Known) -> list[Sequent]:
        is_plain = not (region.values or region.hypotheses or region.moved) and all(map(_is_fact, region.facts))
        _require(is_plain, "a region must be given by facts alone")
        for name in integers | region.integers:
            _require(is_whole(values.get(name, Symbol(name)), self._integers), f"{name} must be an integer")
        return self._all_known((substitute(fact, values) for fact in region.facts), known)

    def _numbers(self, names: Iterable[str], values: Values, known: Known) -> list[Sequent]:
        terms = [values[name] for name in names]
        _require(all(map(self._is_number, terms)) and all(map(_is_variable, values)), "a real variable takes a number")
        return self._all_known((valued(term) for term in terms if isinstance(term, Call)), known)

    def _in_domain(self, value: Node, name: str, domain: object, values: Values, known: Known) -> list[Sequent]:
        """A sample stands for itself. A vector is one of the statement's, or has terms, and they have values."""
        own = self.statement.domains.get(value.name) if isinstance(value, Symbol) else None
        if not isinstance(domain, Vectors):
            _require(isinstance(domain, Samples) and name not in values and own == domain, f"{name} is another sample")
            return []
        length = substitute(domain.length, values)
        if isinstance(own, Vectors):
            _require(own.length == length and domain.kind in ("vector", own.kind), f"{name} is another vector")
            return []
        built = headed(value, VECTOR_OF)
        _require(domain.kind == "vector" and built.args[1] == indices(length), f"{name} is another vector")
        return self._all_known([Call(">=", (length, ONE)), _each_has_value(built)], known)

    def _is_number(self, term: Node) -> bool:
        return sort_of(term, self._sorts) == "number"

    def _require_arbitrary(self, index: Symbol, *others: Node) -> None:
        is_free = index in self._indices and not any(index.name in other.free for other in others)
        _require(is_free, "the index is not an arbitrary one")

    def _take(self, name: str) -> None:
        _require(_is_variable(name) and name not in self._taken, f"{name[:40]!r} is not a new variable")
        self._taken.add(name)


def _instantiated(tree: Node, values: Values, vectors: set[str]) -> Node:
    """An entry of a vector that is built becomes its term. A theorem reads no entry that there is not."""
    if not isinstance(tree, Call) or tree.free.isdisjoint(vectors):
        return substitute(tree, values)
    match tree.args:
        case Symbol(name), index if tree.head == ENTRY and isinstance(built := values.get(name), Call):
            return body_at(built, _instantiated(index, values, vectors))
    return map_arguments(tree, lambda part: _instantiated(part, values, vectors))


@lru_cache(maxsize=4096)
def _is_fact(fact: Call) -> bool:
    parts = (part for side in fact.args for part in walk(side) if isinstance(part, Call))
    return fact.head in RELATIONS and all(part.head in _PRIMITIVE for part in parts)


def _is_variable(name: str) -> bool:
    """Any other name is of a bound variable, or of a constant that is known only within bounds."""
    return is_name(name) or name.startswith("#new")


def _each_has_value(loop: Call) -> Call:
    source, index = _range_of(loop), fresh("i")
    return generator(ALL, valued(body_at(loop, index)), source, [index])


def _union(sets: Iterable[Iterable[Node]]) -> frozenset[Node]:
    return frozenset[Node]().union(*sets)


def _range_of(loop: Call) -> Call:
    return headed(loop.args[1], "range")


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise CertificateError(otherwise)
