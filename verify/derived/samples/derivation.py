"""A proof about every sample, as sequents: the table gives the facts about a row, and the lemmas sum over the rows."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from ...checker.interface.proofs import Goal, Region, Step, Theorem
from ...checker.interface.samples import ROW_COUNT, WEIGHT, Condition, Fields, Table
from ...checker.interface.sequents import Derivation, Prove, Sequent, field
from ...checker.outcomes import CertificateError
from ...language.binding import substitute
from ...language.heads import ENTRY
from ...language.statement import Statement
from ...language.tree import ONE, Call, Node, Symbol, call
from .. import lemmas
from ..reasoning import Reasoning, formula_of, sides
from ..summing import INDEX, Linear, adding_up, by_totals, summed, terms_of, with_sign
from .averages import Averaged, Averaging, Lemma, Proved, weighted
from .cases import used_columns
from .premises import Premise

MAX_LEMMAS = 100

Equations = Mapping[str, Sequent]  # for each column that a case fixes, that it has its value


def derive(statement: Statement, step: Step, base: Region, prove: Prove) -> Derivation:
    given = field(step, "averages", dict)
    texts, records = field(given, "auxiliary", list, []), field(given, "lemmas", list)
    if max(len(texts), len(records)) > MAX_LEMMAS or not all(isinstance(text, str) for text in texts):
        raise CertificateError(f"a proof has at most {MAX_LEMMAS} lemmas, and its auxiliary quantities are text")
    averaging = Averaging(statement, texts, base)
    table, quantities = averaging.table, averaging.rows.quantities
    reasoning = Reasoning(table, prove)
    rows = _OverRows(table, reasoning)
    before = reasoning.advanced(averaging.start).region
    leading, reasoning.guards = reasoning.guards, []  # those that give the quantities values; all are now read anew
    rows.define(before, rows.proved(averaging.definedness(), field(given, "defined", list)))
    reasoning.learn(*table.partitions(before, reasoning.known))
    goal = reasoning.advanced(Goal(before.assuming(*averaging.partitions), quantities.claim, quantities.guards))
    read: list[tuple[Lemma, Proved]] = []
    for record in records:
        lemma = averaging.lemma(record, goal.region)
        read.append((lemma, rows.proved(lemma.premises, field(record, "proofs", list))))
        rows.average(*read[-1], record["terms"], goal.region)
        goal = reasoning.advanced(goal.assuming(lemma.fact))
    closing = prove(quantities.scalars, goal, field(step, "proof", list))
    # The leading guards stay assumed until the quantities are put back, even any that were not read a second time.
    sequent = reasoning.using(closing, met=max(len(leading) - len(reasoning.guards), 0))
    sequent = table.in_its_own_terms(reasoning.concluded(sequent, reasoning.guards[len(leading) :]), len(leading))
    detail = Averaged(averaging.rows, averaging.partitions, read)
    return Derivation(reasoning.concluded(sequent, leading), {"proof": closing}, detail)


class _OverRows:
    def __init__(self, table: Table, reasoning: Reasoning) -> None:
        self._table, self._scalars, self._reasoning = table, table.rows.quantities.scalars, reasoning
        size, positive, self._unit = table.weights()
        self._reasoning.learn(size, positive, *table.sizes())

    def proved(self, premises: list[Premise], proofs: list[Any]) -> Proved:
        if len(proofs) != len(premises) or not all(isinstance(proof, list) for proof in proofs):
            raise CertificateError(f"{len(premises)} premises need a list of steps each")
        pairs = zip(premises, proofs, strict=True)
        return [(premise, self._reasoning.prove(premise.statement, premise.goal, proof)) for premise, proof in pairs]

    def define(self, region: Region, proved: Proved) -> None:
        met, evident = iter(self._conditions(proved).values()), partial(self._reasoning.evident, self._scalars, region)
        self._table.define([evident(c.claim) if c.role == "whole" else next(met) for c in self._table.definedness()])

    def average(self, lemma: Lemma, proved: Proved, records: Sequence[Fields], region: Region) -> None:
        """Learns the lemma's fact."""
        table, reasoning, met = self._table, self._reasoning.branch(), self._conditions(proved)
        on_a_row, signs = met[proved[-1][0].condition], (s for c, s in met.items() if c.role == "sign")
        parts = [call("*", weight, mean.value) for weight, mean in lemma.terms]
        adding_up(reasoning, self._scalars, region, lemma.fact, [*parts, call("*", lemma.constant, ONE)])
        values: dict[str, Node] = {"K": ROW_COUNT, "p": self._column(reasoning, table.has_value(WEIGHT))}
        bounds = []
        for place, ((weight, mean), record) in enumerate(zip(lemma.terms, records, strict=True)):
            has_value = table.has_value(mean.integrand, on_a_row)
            total = table.mean(record, region, reasoning.known, [*map(met.__getitem__, mean.conditions), has_value])
            values |= {f"w{place}": weight, f"a{place}": self._column(reasoning, has_value)}
            bounds.append(_scaled(reasoning, weight, total, None if mean.relation == "==" else next(signs)))
        bounds.append(_scaled(reasoning, lemma.constant, self._unit, None))
        reasoning.learn_values(on_a_row, integrand := sides(on_a_row)[0])
        relation = formula_of(on_a_row).head
        weighed = reasoning.lemma(lemmas.weighing(relation), on_a_row, w=WEIGHT, x=integrand)
        has_value = table.on_every_row(table.has_value(sides(weighed)[0], weighed))
        sign = with_sign(reasoning, relation, table.on_every_row(weighed), has_value, ROW_COUNT)
        linear = _linear(len(lemma.terms), values | {"c": lemma.constant})
        self._reasoning.learn(by_totals(reasoning, lemma.fact, linear, sign, bounds))

    def _column(self, reasoning: Reasoning, has_value: Sequent) -> Call:
        reasoning.learn(everywhere := self._table.on_every_row(has_value))
        return terms_of(everywhere)

    def _conditions(self, proved: Proved) -> dict[Condition, Sequent]:
        """Each on any row, from its cases."""
        samples = list(reversed(self._table.rows.labels))
        return {
            condition: self._by_cases(condition, samples if condition.by_label else [], {}, cases)
            for condition, cases in groupby(proved, lambda pair: pair[0].condition)
        }

    def _by_cases(
        self, condition: Condition, samples: list[str], case: Equations, proved: Iterator[tuple[Premise, Theorem]]
    ) -> Sequent:
        """It meets the cases in the order of `cases_of`, and takes the next of `proved` for each."""
        table = self._table
        if not samples:
            return self._in_case(*next(proved), case)
        needed = used_columns(table.rows, [substitute(condition.claim, _values(case))])
        options, cases = table.rows.options(samples[0], needed), []
        for option in options:
            own = {name: table.assumed(Call("==", (Symbol(name), value))) for name, value in option.items()}
            earlier = {name: self._followed(equation, own) for name, equation in case.items()}
            cases.append(self._by_cases(condition, samples[1:], earlier | own, proved))
        return table.either(table.cases(samples[0], needed), cases) if options != [{}] else cases[0]

    def _followed(self, equation: Sequent, later: Equations) -> Sequent:
        value = sides(equation)[1]
        own = later.get(value.name) if isinstance(value, Symbol) else None
        return self._reasoning.chained(equation, own) if own else equation

    def _in_case(self, premise: Premise, theorem: Theorem, case: Equations) -> Sequent:
        table, reasoning = self._table, self._reasoning.branch()
        backwards = {name: reasoning.flipped(equation) for name, equation in case.items()}
        for fact, (written, region, of_the_row) in premise.origins.items():
            if fact in reasoning.known:
                continue
            guarded = reasoning.resolving(written, region)
            if of_the_row is None:
                truth = table.assumed(written)
            elif of_the_row == written:
                truth = table.row_fact(guarded, premise.columns, premise.role == "pair")
            else:
                own = {name: case[name] for name in of_the_row.free & case.keys()}
                truth = table.row_fact(table.replaced(guarded, own, fact, of_the_row), premise.columns, False)
                truth = table.replaced(truth, {name: backwards[name] for name in own}, of_the_row)
            reasoning.learn(table.detached(guarded, truth))
        return table.replaced(reasoning.using(theorem), case, premise.condition.claim)


def _values(case: Equations) -> dict[str, Node]:
    return {name: sides(equation)[1] for name, equation in case.items()}


def _scaled(reasoning: Reasoning, weight: Node, total: Sequent, sign: Sequent | None) -> Sequent:
    """That weight*total is its value times the weight; or at most that, if the weight has this sign."""
    (own, value), relation = sides(total), formula_of(total).head
    reasoning.learn_values(reasoning.value_of(call("*", weight, value)), weight)
    if sign is None:
        return reasoning.met(reasoning.equated(call("*", weight, Symbol("#total")), {"#total": total}))
    reasoning.learn_values(total, own, value)
    return reasoning.lemma(lemmas.scaling(relation), total, sign, w=weight, s=own, v=value)


def _linear(count: int, values: Mapping[str, Node]) -> Linear:
    share, constant = Call(ENTRY, (Symbol("p"), INDEX)), Symbol("c")
    terms = [(Symbol(f"w{place}"), Call(ENTRY, (Symbol(f"a{place}"), INDEX))) for place in range(count)]
    products = [call("*", weight, summed(call("*", share, entry))) for weight, entry in terms]
    total = summed(call("*", share, weighted(terms, constant)))
    return Linear(total, [*products, call("*", constant, summed(share))], values)
