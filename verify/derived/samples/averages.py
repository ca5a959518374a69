"""The goals of a proof about every sample: what holds on every row holds on average.

The quantities become real variables, each lemma adds a fact about them, and a real proof does the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from ...checker.interface.proofs import Goal, Region, Theorem, resolve
from ...checker.interface.samples import Condition, Fields, Mean, Means, Rows, Table, partitions
from ...checker.interface.sequents import field
from ...checker.outcomes import CertificateError
from ...language.heads import RELATIONS
from ...language.printing import to_text
from ...language.statement import Statement
from ...language.tree import ZERO, Call, Node, call, difference, is_whole, relations
from ...numeric.gaps import relation_gap
from .premises import Premise, premises_of

MAX_TERMS = 32

Proved = list[tuple[Premise, Theorem]]


@dataclass(frozen=True)
class Lemma:
    fact: Call
    constant: Node
    terms: list[tuple[Node, Mean]]  # each with its weight
    premises: list[Premise]


@dataclass(frozen=True)
class Averaged:
    """The rows and the lemmas of a step that was accepted."""

    rows: Rows
    partitions: list[Call]
    lemmas: list[tuple[Lemma, Proved]]


class Averaging:
    """`goal` is the statement with a real variable for each quantity, and what their definitions say outright."""

    def __init__(self, statement: Statement, auxiliary: Sequence[str], base: Region) -> None:
        self.table = Table(statement, auxiliary)
        self.rows, quantities = self.table.rows, self.table.rows.quantities
        sizes = (fact for sequent in self.table.sizes() for fact in relations(sequent.formula))
        region = replace(base, integers=quantities.scalars.scope.integers).assuming(*sizes)
        # A guard that holds a quantity cannot be what gives a quantity its value.
        leading = takewhile(lambda guard: guard.free.isdisjoint(quantities.by_name), quantities.guards)
        self.start = Goal(region, quantities.claim, tuple(leading))
        self._before = self.start.advanced().region
        self.partitions = partitions(self.rows, self._before)
        self.goal = Goal(self._before.assuming(*self.partitions), quantities.claim, quantities.guards).advanced()

    def definedness(self) -> list[Premise]:
        """Each quantity has a value, on every sample of the domain. That bins are whole must be evident."""
        for functions in (quantity.functions for quantity in self.rows.point_of if quantity.functions):
            if not is_whole(resolve(functions.bins, self._before), self._before.integers):
                raise CertificateError(f"it is not evident that {to_text(functions.bins)} is a whole number")
        return premises_of(self.rows, self._before, *(c for c in self.table.definedness() if c.role != "whole"))

    def lemma(self, record: Fields, region: Region) -> Lemma:
        """If constant + sum(weight*integrand) >= 0 on every row, then constant + sum(weight*value) >= 0."""
        means, listed = Means(self.rows, region), field(record, "terms", list)
        if len(listed) > MAX_TERMS:
            raise CertificateError(f"a lemma has at most {MAX_TERMS} terms")
        terms = [(means.scalar(term, "weight"), means.read(term)) for term in listed]
        constant = means.scalar(record, "constant")
        fact = resolve(self.rows.quantities.scalars.read(field(record, "fact", str), "formula"), region)
        if not (isinstance(fact, Call) and fact.head in RELATIONS.keys() - {"!="}):
            raise CertificateError("a lemma is one inequality or equation")
        total = call("+", constant, *(call("*", weight, mean.value) for weight, mean in terms))
        if not region.is_zero(difference(relation_gap(fact), total)):
            raise CertificateError(f"the terms do not add up to {to_text(fact)}")
        needed = [condition for _, mean in terms for condition in mean.conditions]
        for weight, mean in terms:
            if mean.relation != "==":
                if fact.head == "==":
                    raise CertificateError("an equation cannot come from a mean that is only bounded")
                needed.append(Condition("sign", Call(mean.relation, (ZERO, weight))))
        on_a_row = weighted([(weight, mean.integrand) for weight, mean in terms], constant)
        needed.append(Condition("row", Call(fact.head.replace("<", ">"), (on_a_row, ZERO)), by_label=True))
        return Lemma(fact, constant, terms, premises_of(self.rows, region, *needed))


def weighted(terms: Sequence[tuple[Node, Node]], constant: Node) -> Node:
    return call("+", *(call("*", *term) for term in terms), constant)
