"""Proofs about every sample. They have one rule: what holds on every row holds on average.

The quantities become real variables, each lemma adds a fact about them, and a real proof does the rest.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ....language.formulas import relation_gap
from ....language.heads import RELATIONS
from ....language.printing import to_text
from ....language.statement import Statement
from ....language.tree import ONE, ZERO, Call, Node, call, difference, is_whole, variables
from ...definedness import resolve
from ...fields import Step, field
from ...goals import Goal, Reduction
from ...metrics.definitions import CORRELATION, Functions, Metric
from ...outcomes import CertificateError, Undecided
from ...region import Region
from ...theorems import ProofChecker, Theorem
from ..restatement import restated
from .means import Fields, Mean, Means
from .premises import Premise, Premises
from .quantities import OTHER_V, Quantities
from .rows import Rows, facts, in_range, position_at, written

MAX_LEMMAS = 100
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

    def __init__(self, statement: Statement, auxiliary: Sequence[Node], base: Region) -> None:
        quantities = Quantities(statement, auxiliary)
        for name, domain in quantities.samples.items():
            if domain.kind == "replace_one":
                quantities.size(name)
        self.rows = Rows(quantities)
        region = replace(base, integers=quantities.scalars.scope.integers).assuming(*_sizes(quantities))
        # A guard that holds a quantity cannot be what gives a quantity its value.
        self._before = Goal(region, quantities.claim, quantities.leading_guards).advanced().region
        self.partitions = _partitions(self.rows, self._before)
        self.goal = Goal(self._before.assuming(*self.partitions), quantities.claim, quantities.guards).advanced()

    def definedness(self) -> list[Premise]:
        """Each quantity has a value, on every sample of the domain."""
        rows, premises, found = self.rows, Premises(self.rows, self._before), []
        for quantity in rows.quantities.by_name.values():
            functions, v = quantity.functions, rows.predictions[quantity.sample].symbol
            if functions:
                if not is_whole(resolve(functions.bins, self._before), self._before.integers):
                    raise CertificateError(f"it is not evident that {to_text(functions.bins)} is a whole number")
                place = v if functions.infinite_ends else position_at(functions, v)
                parts = {"bins": functions.bins, "bound": functions.bound, "place": place}
                found += premises.of_any_row("defined", written("bins >= 1 and 0*bound*place == 0", **parts))
            if quantity.bounded:
                has_value = written("0*term == 0", term=rows.bounded(quantity, {}, rows.twins))
                is_of_pairs = OTHER_V.name in variables(quantity.bounded)
                found += premises.of_two_rows(has_value) if is_of_pairs else premises.of_each_row("defined", has_value)
            if quantity.metric:
                has_value = written("0*payoff == 0", payoff=rows.payoff(quantity, rows.any_h))
                found += premises.of_each_row(
                    "defined", has_value, given=in_range(functions, rows.any_h) if functions else ()
                )
        return found

    def lemma(self, record: Fields, region: Region) -> Lemma:
        """If constant + sum(weight*integrand) >= 0 on every row, then constant + sum(weight*value) >= 0."""
        premises = Premises(self.rows, region)
        means, listed = Means(premises), field(record, "terms", list)
        if len(listed) > MAX_TERMS:
            raise CertificateError(f"a lemma has at most {MAX_TERMS} terms")
        terms = [(means.scalar(term, "weight"), means.read(term)) for term in listed]
        constant = means.scalar(record, "constant")
        fact = resolve(self.rows.quantities.scalars.read(field(record, "fact", str), "formula"), region)
        if not (isinstance(fact, Call) and fact.head in RELATIONS.keys() - {"!="}):
            raise CertificateError("a lemma is one inequality or equation")
        gap = relation_gap(fact)
        total = call("+", constant, *(call("*", weight, mean.value) for weight, mean in terms))
        if not region.is_zero(difference(gap, total)):
            raise CertificateError(f"the terms do not add up to {to_text(fact)}")
        needed = [premise for _, mean in terms for premise in mean.premises]
        for weight, mean in terms:
            if mean.relation != "==":
                if fact.head == "==":
                    raise CertificateError("an equation cannot come from a mean that is only bounded")
                needed += premises.of_any_row("sign", Call(mean.relation, (ZERO, weight)))
        on_a_row = call("+", *(call("*", weight, mean.integrand) for weight, mean in terms), constant)
        needed += premises.of_each_row("row", Call(fact.head.replace("<", ">"), (on_a_row, ZERO)))
        return Lemma(fact, constant, terms, needed)


def averages(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    statement, given = restated(checker.statement, goal), field(step, "averages", dict)
    texts, records = field(given, "auxiliary", list, []), field(given, "lemmas", list)
    if max(len(texts), len(records)) > MAX_LEMMAS or not all(isinstance(text, str) for text in texts):
        raise CertificateError(f"a proof has at most {MAX_LEMMAS} lemmas, and its auxiliary quantities are text")
    auxiliary = [statement.read(text, "number") for text in texts]
    averaging = Averaging(statement, auxiliary, Region(metrics=goal.region.metrics))
    _proved(checker, averaging.definedness(), field(given, "defined", list))
    closing, lemmas = averaging.goal, []
    for record in records:
        lemma = averaging.lemma(record, closing.region)
        lemmas.append((lemma, _proved(checker, lemma.premises, field(record, "proofs", list))))
        closing = closing.assuming(lemma.fact).advanced()
    detail = Averaged(averaging.rows, averaging.partitions, lemmas)
    return Reduction({"proof": closing}, statement=averaging.rows.quantities.scalars, detail=detail)


def _proved(checker: ProofChecker, premises: list[Premise], proofs: list[Any]) -> Proved:
    if len(proofs) != len(premises) or not all(isinstance(proof, list) for proof in proofs):
        raise CertificateError(f"{len(premises)} premises need a list of steps each")
    return [(p, checker.about(p.statement).check(p.goal, proof)) for p, proof in zip(premises, proofs, strict=True)]


def _sizes(quantities: Quantities) -> list[Call]:
    return [f for q in quantities.by_name.values() if q.use.head == "size" for f in facts("n >= 1", n=q.symbol)]


def _partitions(rows: Rows, region: Region) -> list[Call]:
    """int_ce is an infimum over partitions: single points, equal bins, and bins with a random shift, of width 2*b."""
    found: list[Call] = []
    for least in (quantity for quantity in rows.point_of if quantity.use.head == "int_ce"):
        for other, point in rows.point_of.items():
            parts = {"least": least.symbol, "other": other.symbol}
            if other.sample != least.sample or not other.functions:
                continue
            if other.use.head in ("ece", "binned_ece"):
                width = resolve(written("1/bins", bins=point.bins), region) if point.kind == "bin" else ZERO
                found += facts("least <= other + width", width=width, **parts)
            elif other.metric == Metric(CORRELATION, Functions("lipschitz", other.functions.bound)):
                with suppress(Undecided):
                    b = resolve(other.functions.bound, region)
                    found += facts("b*least <= other + 2*b**2", b=b, **parts) if b != ONE else ()
    return found
