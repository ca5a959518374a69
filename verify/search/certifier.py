"""Putting certificates together, and handing each to the checker."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..checker.interface.metrics import weakened
from ..checker.interface.proofs import (
    FORMAT,
    VERSION,
    Accepted,
    Proof,
    Region,
    Step,
    at_point,
    decide,
    is_in_domain,
    resolve,
)
from ..checker.outcomes import CertificateError, Undecided, Undefined, Verdict
from ..derived.checking import DERIVED_RULES, accept
from ..language.binding import substitute
from ..language.errors import InputError
from ..language.metric_uses import metric_calls
from ..language.printing import to_text
from ..language.samples import Sample, is_sample
from ..language.statement import Statement
from ..language.tree import Call, Node
from ..numeric.balls import NoEstimate
from ..numeric.estimates import Point
from ..numeric.simplify import length, tidy
from .metric_evidence.evidence import recorded, recording
from .outline import ProofOutline
from .stock import with_stock

_FAILURES = (CertificateError, InputError, NoEstimate, Undecided, Undefined)


def to_witness(point: Mapping[str, Node]) -> dict[str, Any]:
    return {name: _in_witness(value) for name, value in point.items()}


def _in_witness(value: Node) -> object:
    if isinstance(value, Call) and value.head == ",":
        texts = {entry: _simplest_text(entry) for entry in set(value.args)}  # a long vector repeats its entries
        return [texts[entry] for entry in value.args]
    return Sample.from_tree(value).to_json() if is_sample(value) else _simplest_text(value)


def _simplest_text(constant: Node) -> str:
    with suppress(Undecided, Undefined):
        constant = min(constant, tidy(resolve(constant, Region()), Region()), key=length)
    return to_text(constant)


def _constant_parts(tree: Node) -> list[Node]:
    """The largest calls that have no variables."""
    if not isinstance(tree, Call):
        return []
    return [part for argument in tree.args for part in _constant_parts(argument)] if tree.free else [tree]


class Certifier:
    """`stated` is the statement as a certificate is to hold it, which may be with definitions for its steps."""

    def __init__(
        self, statement: Statement, types: Sequence[list[int]] = (), stated: Mapping[str, Any] | None = None
    ) -> None:
        self._statement, self._types, self._stated = statement, list(types), dict(stated or statement.to_json())

    def evidence_at(self, point: Mapping[str, Node]) -> list[dict[str, Any]]:
        """The evidence that the checker asks for in those parts of the statement which the point settles."""
        base = recording()
        if metric_calls(self._statement):
            for formula in (*self._statement.guards, self._statement.claim):
                for part in _constant_parts(substitute(formula, point)):
                    with suppress(*_FAILURES):
                        resolve(part, base)
        return recorded(base)

    def counterexample(self, point: Point) -> Accepted | None:
        with suppress(*_FAILURES):
            witness = to_witness({name: point[name] for name in self._statement.domains})
            region = at_point(self._statement, witness, recording())
            claim = weakened(self._statement.claim, self._types)
            try:
                if is_in_domain(self._statement, region) and not decide(claim, region):
                    named = {"types": self._types} if self._types else {}
                    return self._accepted(Verdict.REFUTED, region, witness=witness, **named)
            except Undefined as error:
                part = to_text(error.subexpression)
                return self._accepted(Verdict.UNDEFINED, region, witness=witness, subexpression=part)
        return None

    def is_example(self, point: Point) -> bool:
        with suppress(*_FAILURES):
            return is_in_domain(self._statement, at_point(self._statement, to_witness(point), recording()))
        return False

    def proof(self, example: Point, outline: ProofOutline, rest: Proof) -> Accepted | None:
        outline = with_stock(outline, rest)
        steps = list(outline.steps)
        fields: Step = {"lemmas": outline.table(), "proof": steps} if outline.lemmas else {"proof": steps}
        if len(steps) == 1 and steps[0]["rule"] in DERIVED_RULES:
            fields = {name: part for name, part in steps[0].items() if name != "rule"}
        with suppress(*_FAILURES):
            known = [*map(dict, outline.metrics), *self.evidence_at({})]
            region = at_point(self._statement, to_witness(example), recording(known))
            if is_in_domain(self._statement, region):
                return self._accepted(Verdict.PROVED, region, example=to_witness(example), **fields)
        return None

    def _accepted(self, verdict: Verdict, region: Region, **body: object) -> Accepted:
        evidence, header = recorded(region), {"format": FORMAT, "version": VERSION, "statement": self._stated}
        return accept({**header, "verdict": verdict.value, **body, **({"metrics": evidence} if evidence else {})})
