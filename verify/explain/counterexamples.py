"""A counterexample worked out, so that a reader can follow it by hand."""

from collections.abc import Iterator
from contextlib import suppress

from ..checker.interface.proofs import Accepted, Region, decide, resolve
from ..checker.outcomes import Undecided, Undefined, Verdict
from ..documents.blocks import Block, Equal, Line, Part, Table, joined
from ..language.formulas import enumerates
from ..language.functions import SAMPLE_FUNCTIONS
from ..language.heads import BINDERS
from ..language.samples import Sample, is_sample
from ..language.statement import Statement
from ..language.tree import ONE, Call, Node, Symbol, call, difference, relations
from ..numeric.simplify import length
from .collections import worked_sides
from .metrics import worked_metrics
from .phrasing import Phrasing
from .values import evaluated, simplest


def worked_counterexample(accepted: Accepted) -> Iterator[Block]:
    certificate, statement, region = accepted.certificate, accepted.statement, accepted.point
    samples = {name: Sample.from_tree(value) for name, value in region.values.items() if is_sample(value)}
    reals = [Equal((Symbol(name), value)) for name, value in region.values.items() if name not in samples]
    if reals:
        yield Line(("Take ", *joined(reals), "."))
    for name, sample in samples.items():
        yield from _sample(Symbol(name), sample)
    yield from worked_metrics(statement, region)
    if certificate["verdict"] == Verdict.REFUTED and enumerates(statement.claim):
        with suppress(Undefined):
            if lines := worked_sides(statement, region, certificate.get("types", [])):
                yield from lines
                return
    try:
        for formula in (*statement.guards, statement.claim):
            decide(formula, region)
    except Undefined as error:
        filled = _filled_in(error.subexpression, region)
        forms = (Phrasing(statement).written(error.subexpression), *([filled] if filled != error.subexpression else []))
        yield Line(("There, ", Equal(forms), " has no real value."))
        return
    for written in relations(statement.written.claim):
        with suppress(Undecided):
            if not decide(statement.expand(written, "formula"), region):
                yield from _failure(written, statement, region)


def _sample(name: Symbol, sample: Sample) -> Iterator[Block]:
    rows = [row.entries() for row in sample.rows]
    if len(rows) <= 3 and all(count == ONE for *_, count in rows):
        pairs = joined((Call(",", (v, y)) for v, y, _ in rows), " and ")
        yield Line(("Take the sample ", name, " of (prediction, label) = ", *pairs, "."))
    else:
        yield Line(("Take the sample ", name, f", of size {sample.size}:"))
        yield Table(("prediction v", "label y", "count"), tuple(rows))


def _failure(written: Call, statement: Statement, region: Region) -> Iterator[Line]:
    sides = [statement.expand(side, "number") for side in written.args]
    values = [evaluated(region, s, w, _filled_in(s, region)) for s, w in zip(sides, written.args, strict=True)]
    for name, value in zip(("left", "right"), values, strict=True):
        yield Line((f"The {name} side is ", value, "."))
    ending: tuple[Part, ...] = (".",)
    if region.signs(resolve(difference(*sides), region)) == {0}:
        ending = (": the two are equal.",)
    elif any(isinstance(value.forms[-1], str) for value in values):
        rough = evaluated(region, difference(*sides)).forms[-1:]
        ending = (": the left less the right is ", *(f"about {r}" if isinstance(r, str) else r for r in rough), ".")
    yield Line(("So ", written, " is false", *ending))


def _filled_in(tree: Node, region: Region) -> Node:
    """The tree with values for its variables, and for its metrics where those are short and exact."""
    if not isinstance(tree, Call):
        return region.values.get(tree.name, tree) if isinstance(tree, Symbol) else tree
    if tree.head in SAMPLE_FUNCTIONS or tree.head in BINDERS:
        value = simplest(tree, region)
        return value if length(value) < 30 and not isinstance(value, Symbol) else tree
    return call(tree.head, *(_filled_in(argument, region) for argument in tree.args))
