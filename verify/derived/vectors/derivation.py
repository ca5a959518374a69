"""A proof about vectors of every length, as sequents. Each of its moves is an instance of a lemma about loops."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from ...checker.interface.proofs import Goal, Region, Step, Theorem
from ...checker.interface.sequents import (
    Derivation,
    Prove,
    Sequent,
    SequentRules,
    field,
    is_index,
    short_field,
)
from ...language.abstract.domains import indices
from ...language.binding import body_at, fresh, generator
from ...language.formulas import times
from ...language.heads import ALL, ENTRY, SUM_OF, VECTOR_OF
from ...language.statement import Statement
from ...language.tree import ONE, Call, Node, Symbol, relations
from ...numeric.gaps import relation_gap
from .. import lemmas
from ..reasoning import Reasoning, formula_of, sides
from ..summing import INDEX, SECOND_INDEX, Linear, adding_up, by_totals, summed, vector_of, with_sign
from .columns import Aggregate
from .equations import Equations
from .termwise import Termwise, summand

MAX_STEPS = 200


def derive(statement: Statement, step: Step, _base: Region, prove: Prove) -> Derivation:
    """Its detail is the columns, and the theorem of each move's premise."""
    state, premises = Termwise.start(statement), []
    following = _Following(statement, state, prove)
    for given in short_field(step, "termwise", list, MAX_STEPS):
        move = state.move(given)
        premises.append(prove(state.statement, move.premise, field(given, "proof", list)))
        following.move(given, premises[-1], move.state)
        state = move.state
    closing = prove(state.statement, state.closing(), field(step, "proof", list))
    return Derivation(following.concluded(closing), {"proof": closing}, (state.columns, premises))


class _Following:
    """It knows each fact of a state, at an arbitrary index."""

    def __init__(self, statement: Statement, state: Termwise, prove: Prove) -> None:
        self._state, self._columns, self._statement = state, state.columns, statement
        columns, self._rules = state.columns, SequentRules(statement)
        self._index, self._twin = map(self._rules.index, (columns.index, columns.twins[columns.index.name]))
        self._reasoning = reasoning = Reasoning(self._rules, prove)
        guards = tuple(guard for guard, _ in columns.guards[: state.guarded])
        goal = reasoning.advanced(Goal(Region(integers=state.region.integers), columns.claim, guards))
        self._before_indices = len(reasoning.guards)
        self._size = reasoning.evident(state.statement, goal.region, Call(">=", (columns.length, ONE)))
        reasoning.learn(self._size)
        reasoning.learn_values(self._size, columns.length)
        reasoning.assume(*is_index(self._index, columns.length))
        reasoning.values = self._values_at(self._index)
        for name in columns.entries:
            for kind in ("vector", "simplex")[: 1 + (name in columns.simplices)]:
                self._learn_everywhere(reasoning.lemma(lemmas.entries(kind), a=Symbol(name), K=columns.length))
        self._names: dict[str, Sequent] = {}
        self._attained: dict[str, Sequent] = {}
        for quantity in columns.quantities:
            self._names |= {name: self._rules.naming(name, term) for name, term in self._named_by(quantity).items()}
        reasoning.advanced(goal.assuming(*state.latest))

    def move(self, step: Step, premise: Theorem, after: Termwise) -> None:
        before, reasoning = self._state, self._reasoning
        match step["rule"]:
            case "define":
                self._define(after.known[-1], reasoning.using(premise))
            case "term":
                reasoning.learn(reasoning.using(premise))
            case "at":
                reasoning.learn(self._from_one_index(next(q for q in before.known if q.name == step["at"]), premise))
            case "sum":
                self._sum(step, premise, after.latest[0])
        waiting = (guard for guard, _ in self._columns.guards[before.guarded : after.guarded])
        reasoning.advanced(replace(before.goal.assuming(*after.latest), guards=(*before.goal.guards, *waiting)))
        self._state = after

    def concluded(self, closing: Theorem) -> Sequent:
        """The guards come back from the last to the first, since each may be what gives the next its quantities."""
        rules, read, statement = self._rules, self._reasoning.guards, self._statement
        equations = Equations(self._reasoning, self._columns, self._size)
        sequent = equations.restored(self._reasoning.using(closing, 0), statement.claim, *statement.guards[len(read) :])

        def under(sequent: Sequent, place: int) -> Sequent:
            return equations.restored(rules.supposing(read[place], sequent), None, statement.guards[place])

        sequent = reduce(under, reversed(range(self._before_indices, len(read))), sequent)
        sequent = rules.forgetting(sequent, self._index, self._size)  # before the guards that show there is an index
        return reduce(under, reversed(range(self._before_indices)), sequent)

    def _values_at(self, index: Node, are_twins: bool = False) -> dict[str, Node]:
        columns = self._columns
        own: dict[str, Node] = {c.name: Call(ENTRY, (Symbol(vector), index)) for vector, c in columns.entries.items()}
        if are_twins:
            return {columns.twins[name].name: value for name, value in own.items()}
        return own if index == self._index else own | {self._index.name: index}

    def _named_by(self, quantity: Aggregate) -> dict[str, Node]:
        if quantity.kind == ENTRY:
            there = self._values_at(quantity.term)
            return {own.name: there[column.name] for column, own in self._columns.named.get(quantity.name, {}).items()}
        return {} if quantity.kind == VECTOR_OF else {quantity.name: self._loop(quantity.kind, quantity.term)}

    def _loop(self, kind: str, term: Node) -> Call:
        return generator(kind, self._reasoning.at_values(term), indices(self._columns.length), [self._index])

    def _learn_everywhere(self, facts: Sequent) -> None:
        self._reasoning.learn(*(parts := self._rules.parts(facts)))
        quantified = (fact for fact in parts if formula_of(fact).head == ALL)
        self._reasoning.learn(*(self._rules.at(fact, self._index, self._reasoning.known) for fact in quantified))

    def _everywhere(self, fact: Sequent) -> Sequent:
        return self._rules.for_all(fact, self._index, self._size)

    def _at(self, index: Node, *assumed: Node) -> Reasoning:
        """With what is known of the arbitrary index, known of this one too."""
        there = self._reasoning.branch(self._values_at(index))
        there.assume(*assumed)
        general = [fact for formula, fact in there.known.items() if self._index.name in formula.free]
        there.learn(*(self._rules.at(self._everywhere(fact), index, there.known) for fact in general))
        return there

    def _define(self, quantity: Aggregate, premise: Sequent) -> None:
        rules, reasoning, length = self._rules, self._reasoning, self._columns.length
        if quantity.kind == ENTRY:
            reasoning.learn(premise)
            reasoning.learn_values(rules.parts(premise)[0], quantity.term)
            there = self._at(quantity.term)
            for name, entry in self._named_by(quantity).items():
                reasoning.learn(reasoning.flipped(equation := there.met(self._names[name])))
                bounds = (fact for fact in there.known.values() if _is_bound(fact.formula, entry))
                reasoning.learn(*(reasoning.chained(equation, bound) for bound in bounds))
            return
        has_value = rules.has_value(reasoning.at_values(quantity.term), premise)
        reasoning.learn(has_value, self._everywhere(has_value))
        if quantity.kind == VECTOR_OF:
            return
        kind, terms = quantity.kind.removesuffix(" for"), self._loop(VECTOR_OF, quantity.term)
        theorem = lemmas.summable() if quantity.kind == SUM_OF else lemmas.extreme(kind)
        is_defined, *facts = rules.parts(reasoning.lemma(theorem, a=terms, K=length))
        reasoning.learn(is_defined)
        reasoning.learn(reasoning.flipped(equation := reasoning.met(self._names[quantity.name])))
        if facts:
            within, self._attained[quantity.name] = rules.at(facts[0], self._index, reasoning.known), facts[1]
            reasoning.learn(reasoning.with_right_side(within, equation))

    def _from_one_index(self, place: Aggregate, premise: Theorem) -> Sequent:
        if place.kind == ENTRY:
            return self._at(place.term).using(premise)
        index, attained = self._rules.index(fresh("i")), self._attained[place.name]
        is_extreme = body_at(formula_of(attained), index)
        there = self._at(index, *is_index(index, self._columns.length), is_extreme)
        there.learn(there.with_right_side(there.known[is_extreme], there.met(self._names[place.name])))
        return self._rules.obtained(attained, index, there.using(premise))

    def _sum(self, step: Step, premise: Theorem, fact: Call) -> None:
        rules, region, terms = self._rules, self._state.region, self._state.terms(step)
        reasoning, is_of_pairs = self._reasoning.branch(), len(terms[0][1]) == 2
        totals = [self._totals(weight, factors) for weight, factors in terms]
        adding_up(reasoning, self._state.statement, region, fact, [sides(total)[1] for total in totals])
        if is_of_pairs:
            both = self._at(self._twin, *is_index(self._twin, self._columns.length))
            both.values = {**reasoning.values, **self._values_at(self._twin, are_twins=True)}
            at_index = self._summed(both.using(premise), self._twin)
        else:
            at_index = reasoning.using(premise)
        bounds = list(map(reasoning.met, totals))
        for (weight, _), bound in zip(terms, bounds, strict=True):
            reasoning.learn_values(bound, weight)
        sign, linear = self._summed(at_index, self._index), self._linear(terms)
        self._reasoning.learn(by_totals(reasoning, fact, linear, sign, bounds))
        if field(step, "each", bool, False):
            is_gap = reasoning.flipped(reasoning.known[Call("==", (sides(sign)[0], relation_gap(fact)))])
            theorem = lemmas.within_total(fact.head.replace("<", ">"))
            premises = self._everywhere(at_index), self._everywhere(rules.has_value(sides(at_index)[0], at_index))
            within = reasoning.lemma(theorem, *premises, a=vector_of(sides(sign)[0]), K=self._columns.length)
            bounded = reasoning.with_right_side(rules.at(within, self._index, reasoning.known), is_gap)
            each = Call("<=", (relations(premise.goal.claim)[0].args[0], relation_gap(fact)))
            self._reasoning.learn_resolved(each, region, bounded)

    def _summed(self, sign: Sequent, index: Symbol) -> Sequent:
        facts = sign, self._rules.has_value(sides(sign)[0], sign)
        signs, have_values = (self._rules.for_all(fact, index, self._size) for fact in facts)
        return with_sign(self._reasoning, formula_of(sign).head, signs, have_values, self._columns.length)

    def _totals(self, weight: Node, factors: Sequence[tuple[Node, Node]]) -> Sequent:
        """That the weight times the sums is the weight times their values."""
        reasoning, equations = self._reasoning, {}
        for term, total in factors:
            if term == ONE and total == self._columns.length:
                reasoning.learn(reasoning.lemma(lemmas.counting(), K=total))
            equations[fresh("x")] = reasoning.known[Call("==", (self._loop(SUM_OF, term), total))]
        return reasoning.equated(times(weight, *equations), {gap.name: own for gap, own in equations.items()})

    def _linear(self, terms: Sequence[tuple[Node, Sequence[tuple[Node, Node]]]]) -> Linear:
        values: dict[str, Node] = {"K": self._columns.length}

        def variable(stem: str, value: Node) -> Symbol:
            values[name := f"{stem}{len(values)}"] = value
            return Symbol(name)

        def entry(term: Node) -> Node:
            return ONE if term == ONE else Call(ENTRY, (variable("a", self._loop(VECTOR_OF, term)), INDEX))

        own = [(ONE if w == ONE else variable("w", w), [entry(term) for term, _ in factors]) for w, factors in terms]
        each, count = summand(own, {INDEX.name: SECOND_INDEX}), len(own[0][1])
        products = [times(weight, *map(summed, factors)) for weight, factors in own]
        return Linear(summed(summed(each, SECOND_INDEX) if count == 2 else each), products, values, count)


def _is_bound(formula: Node, entry: Node) -> bool:
    return isinstance(formula, Call) and formula.head in (">", "<=") and formula.args[0] == entry
