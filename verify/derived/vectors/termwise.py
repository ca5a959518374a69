"""The goals of a proof about vectors of every length. Each fact of the region holds at every index."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...checker.interface.proofs import Goal, Region, Step, real_statement, resolve
from ...checker.interface.sequents import field, is_index
from ...checker.outcomes import CertificateError
from ...language.binding import substitute
from ...language.formulas import times
from ...language.heads import ENTRY, MAXIMUM, MINIMUM, RELATIONS, SUM_OF
from ...language.printing import to_text
from ...language.statement import Statement
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, is_whole, relations, variables, walk
from ...numeric.gaps import relation_gap
from .columns import Aggregate, Columns

MAX_TERMS = 40


@dataclass(frozen=True)
class Move:
    """If the premise is proved, the state follows."""

    premise: Goal
    state: Termwise


@dataclass(frozen=True)
class Termwise:
    columns: Columns
    statement: Statement  # of the real variables, for reading texts
    goal: Goal  # with the guards whose quantities are known to have values
    defined: int = 0  # how many of the quantities are
    guarded: int = 0  # how many of the guards the goal has been given
    latest: tuple[Call, ...] = ()  # the facts that the last move gave

    @staticmethod
    def start(original: Statement) -> Termwise:
        columns = Columns(original)
        statement = real_statement(original, columns.domains, columns.claim, ())
        state = Termwise(columns, statement, Goal(Region(integers=statement.scope.integers), columns.claim))._guarded()
        if not state.region.truth(Call(">=", (resolve(columns.length, state.region), ONE))):
            raise CertificateError("it is not evident that the vectors have an entry")
        shares = [columns.entries[name] for name in original.simplices]
        facts = [fact for p in shares for fact in (Call(">", (p, ZERO)), Call("<=", (p, ONE)))]
        if any(columns.index in walk(quantity.term) for quantity in columns.quantities):
            facts += is_index(columns.index, columns.length)
        return state._knowing(*facts)

    @property
    def region(self) -> Region:
        return self.goal.region

    @property
    def known(self) -> list[Aggregate]:
        return self.columns.quantities[: self.defined]

    @property
    def sums(self) -> dict[str, tuple[Node, Node]]:
        """Each term whose sum is known, and that sum."""
        columns = self.columns
        found: dict[str, tuple[Node, Node]] = {"1": (ONE, columns.length)}
        found |= {name: (columns.entries[name], ONE) for name in columns.simplices}
        return found | {q.name: (q.term, Symbol(q.name)) for q in self.known if q.kind == SUM_OF}

    def move(self, step: Step) -> Move:
        rule = field(step, "rule", str)
        if rule not in _RULES:
            raise CertificateError(f"there is no rule {rule[:40]!r} for vectors")
        return _RULES[rule](self, step)

    def _define(self, _step: Step) -> Move:
        """The next quantity has a value."""
        if self.defined == len(self.columns.quantities):
            raise CertificateError("no quantity is left to define")
        quantity, state = self.columns.quantities[self.defined], replace(self, defined=self.defined + 1)
        premise: Node = Call("==", (call("*", ZERO, quantity.term), ZERO))
        facts: list[Call] = []
        if quantity.kind == ENTRY:
            if not is_whole(quantity.term, self.region.integers):
                raise CertificateError(f"it is not evident that the index {to_text(quantity.term)} is an integer")
            premise = Call("and", is_index(quantity.term, self.columns.length))
            there = {column.name: entry for column, entry in self.columns.named.get(quantity.name, {}).items()}
            for name in self.columns.simplices:
                if entry := there.get(self.columns.entries[name].name):
                    facts += [Call(">", (entry, ZERO)), Call("<=", (entry, ONE))]
        return Move(Goal(self.region, premise, self._within_extremes()), state._knowing(*facts)._guarded())

    def _term(self, step: Step) -> Move:
        """A fact about every index. It may assume that no term is beyond the extreme ones."""
        fact = self._fact(step)
        return Move(Goal(self.region, fact, self._within_extremes()), self._knowing(fact))

    def _at(self, step: Step) -> Move:
        """A fact with no column follows from any one index: a named one, or one where an extreme is attained."""
        fact, name = self._scalar_fact(step), field(step, "at", str)
        place = next((q for q in self.known if q.name == name and q.kind in (ENTRY, MINIMUM, MAXIMUM)), None)
        if place is None:
            raise CertificateError(f"{name[:40]!r} is not a named index or an extreme that has a value")
        pins: list[tuple[Node, Node]] = [(place.term, Symbol(name))]
        if place.kind == ENTRY:
            pins = [(self.columns.index, place.term), *self.columns.named.get(name, {}).items()]
        guards = (*(Call("==", pin) for pin in pins), *self._within_extremes())
        return Move(Goal(self.region, fact, guards), self._knowing(fact))

    def _sum(self, step: Step) -> Move:
        """A weighted sum of terms has the same sign at every index, or at every two, and so has its total."""
        fact, terms = self._scalar_fact(step), self.terms(step)
        degrees = {len(factors) for _, factors in terms}
        if fact.head == "!=" or degrees not in ({1}, {2}):
            raise CertificateError("a sum gives an inequality or equation, from single terms or from pairs")
        total = call("+", *(times(weight, *(value for _, value in factors)) for weight, factors in terms))
        gap = relation_gap(fact)
        if not self.region.is_zero(difference(gap, total)):
            raise CertificateError(f"the terms do not add up to {to_text(fact)}")
        region, guards = self.region, self._within_extremes()
        twins = self.columns.twins
        each = summand([(weight, [term for term, _ in factors]) for weight, factors in terms], twins)
        if degrees == {2}:
            region = region.assuming(*(Call(f.head, tuple(substitute(s, twins) for s in f.args)) for f in region.facts))
        premise = Goal(region, Call(fact.head.replace("<", ">"), (each, ZERO)), guards)
        if not field(step, "each", bool, False):
            return Move(premise, self._knowing(fact))
        if degrees != {1}:
            raise CertificateError("only a single term is bounded by the total")
        return Move(premise, self._knowing(fact, *relations(resolve(Call("<=", (each, gap)), region))))

    def terms(self, step: Step) -> list[tuple[Node, list[tuple[Node, Node]]]]:
        """Of a sum: each weight, with the term and the total of each of its factors."""
        return [(self._weight(term), self._factors(term)) for term in field(step, "terms", list)[:MAX_TERMS]]

    def closing(self) -> Goal:
        if self.defined < len(self.columns.quantities):
            raise CertificateError(f"{self.columns.quantities[self.defined].name} is not shown to have a value")
        return self.goal

    def _within_extremes(self) -> tuple[Node, ...]:
        relation = {MINIMUM: ">=", MAXIMUM: "<="}
        return tuple(Call(relation[q.kind], (q.term, Symbol(q.name))) for q in self.known if q.kind in relation)

    def _knowing(self, *facts: Call) -> Termwise:
        return replace(self, goal=self.goal.assuming(*facts).advanced(), latest=facts)

    def _guarded(self) -> Termwise:
        """A guard is read only when each quantity in it, or in an earlier one, has a value."""
        state = self
        for guard, needed in self.columns.guards[self.guarded :]:
            if needed > self.defined:
                break
            goal = replace(state.goal, guards=(*state.goal.guards, guard)).advanced()
            state = replace(state, goal=goal, guarded=state.guarded + 1)
        return state

    def _fact(self, step: Step) -> Call:
        fact = resolve(self.statement.read(field(step, "fact", str), "formula"), self.region)
        if not (isinstance(fact, Call) and fact.head in RELATIONS):
            raise CertificateError(f"{to_text(fact)} is not a single relation")
        if not fact.free.isdisjoint(twin.name for twin in self.columns.twins.values()):
            raise CertificateError(f"{to_text(fact)} speaks of a second index")
        return fact

    def _scalar_fact(self, step: Step) -> Call:
        fact = self._fact(step)
        self._require_scalar(fact)
        return fact

    def _weight(self, term: Any) -> Node:
        weight = resolve(self.statement.read(field(term, "weight", str), "number"), self.region)
        self._require_scalar(weight)
        return weight

    def _require_scalar(self, tree: Node) -> None:
        if not variables(tree).isdisjoint([*self.columns.names, *(t.name for t in self.columns.twins.values())]):
            raise CertificateError(f"{to_text(tree)} is not the same at every index")

    def _factors(self, term: Any) -> list[tuple[Node, Node]]:
        names, sums = field(term, "of", list), self.sums
        if not all(isinstance(name, str) and name in sums for name in names):
            raise CertificateError(f"the sums that have a value are {', '.join(sums)}")
        return [sums[name] for name in names]


_RULES: dict[str, Callable[[Termwise, Step], Move]] = {
    "define": Termwise._define,
    "term": Termwise._term,
    "at": Termwise._at,
    "sum": Termwise._sum,
}


def summand(terms: Sequence[tuple[Node, Sequence[Node]]], twins: Mapping[str, Node]) -> Node:
    """Of weights and their factors. Two factors stand at two indices, both ways round."""
    if len(terms[0][1]) == 1:
        return call("+", *(times(weight, *factors) for weight, factors in terms))
    pairs = [(weight, a, b) for weight, factors in terms for a, b in (factors, factors[::-1])]
    return call("+", *(times(weight, a, substitute(b, twins)) for weight, a, b in pairs))
