"""What every derived rule does with sequents: it keeps what is known, reads guards, and puts equals for equals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ..checker.interface.proofs import Goal, Region, Theorem
from ..checker.interface.sequents import Prove, Sequent, SequentRules, valued
from ..language.binding import fresh, substitute
from ..language.statement import Statement
from ..language.tree import Call, Node


class Reasoning:
    """`values` says what the real variables of goals stand for, and `known` holds the facts about those terms."""

    def __init__(self, rules: SequentRules, prove: Prove, values: Mapping[str, Node] | None = None) -> None:
        self.rules, self.prove, self.values = rules, prove, values or {}
        self.known: dict[Node, Sequent] = {}
        self.guards: list[Sequent] = []  # for each that has been read, a sequent that has it for its guard

    def branch(self, values: Mapping[str, Node] | None = None) -> "Reasoning":
        """What it learns stays its own."""
        other = Reasoning(self.rules, self.prove, self.values if values is None else values)
        other.known = dict(self.known)
        return other

    def learn(self, *sequents: Sequent) -> None:
        for sequent in sequents:
            for part in self.rules.parts(sequent) if formula_of(sequent).head == "and" else [sequent]:
                self.known.setdefault(part.formula, part)

    def assume(self, *formulas: Node) -> None:
        self.learn(*map(self.rules.assumed, formulas))

    def learn_values(self, relation: Sequent, *terms: Node) -> None:
        self.learn(*(self.rules.has_value(term, relation) for term in terms))

    def at_values(self, tree: Node) -> Node:
        return substitute(tree, self.values)

    def lemma(self, theorem: Theorem, *premises: Sequent, **values: Node) -> Sequent:
        own = {premise.formula: premise for premise in premises}
        return self.rules.instance(theorem, values, self.known | own if own else self.known)

    def using(self, theorem: Theorem, met: int | None = None) -> Sequent:
        return self.rules.instance(theorem, self.values, self.known, met)

    def evident(self, statement: Statement, region: Region, claim: Node) -> Sequent:
        return self.using(self.prove(statement, Goal(region, claim), []))

    def resolving(self, formula: Node, region: Region) -> Sequent:
        return self.rules.resolved(formula, region, self.values, self.known)

    def learn_resolved(self, formula: Node, region: Region, truth: Sequent) -> None:
        self.learn(self.rules.detached(self.resolving(formula, region), truth))

    def advanced(self, goal: Goal) -> Goal:
        """As `Goal.advanced`. Each guard that is read is assumed, until `concluded` makes it a guard again."""
        while goal.guards and not (after := replace(goal, guards=goal.guards[:1]).advanced()).guards:
            guarded = self.resolving(goal.guards[0], goal.region)
            guard = self.rules.assumed(guarded.guards[0])
            self.known.setdefault(guard.formula, guard)
            self.learn(self.rules.detached(guarded, guard))
            self.guards.append(guarded)
            goal = replace(after, guards=goal.guards[1:])
        return goal

    def concluded(self, sequent: Sequent, guards: Iterable[Sequent]) -> Sequent:
        for guarded in reversed(list(guards)):
            sequent = self.rules.supposing(guarded, sequent)
        return sequent

    def flipped(self, equation: Sequent) -> Sequent:
        return self.with_right_side(self.rules.has_value(sides(equation)[1], equation), equation)

    def chained(self, first: Sequent, second: Sequent) -> Sequent:
        """From a == b, and b in some relation to c. The first may assume that b has a value."""
        gap, relation = fresh("x"), formula_of(second)
        return self.rules.replaced(second, {gap.name: first}, Call(relation.head, (gap, relation.args[1])))

    def with_right_side(self, relation: Sequent, equation: Sequent) -> Sequent:
        """From a in some relation to b, and c == b."""
        gap, formula = fresh("x"), formula_of(relation)
        return self.rules.replaced(relation, {gap.name: equation}, Call(formula.head, (formula.args[0], gap)))

    def equated(self, template: Node, equations: Mapping[str, Sequent]) -> Sequent:
        """The template at the left sides equals the same at the right sides, assuming that the latter has a value."""
        right = substitute(template, {name: sides(equation)[1] for name, equation in equations.items()})
        start = self.rules.assumed(valued(right)) if isinstance(right, Call) else self.rules.has_value(right)
        return self.rules.replaced(start, equations, Call("==", (template, right))) if equations else start

    def met(self, equation: Sequent) -> Sequent:
        """The equation without its assumption that the right side has a value."""
        return self.chained(equation, self.value_of(sides(equation)[1]))

    def value_of(self, term: Node) -> Sequent:
        """That it has one, which is known."""
        return self.known[valued(term)] if isinstance(term, Call) else self.rules.has_value(term)


def formula_of(sequent: Sequent) -> Call:
    assert isinstance(sequent.formula, Call)
    return sequent.formula


def sides(relation: Sequent) -> Sequence[Node]:
    return formula_of(relation).args
