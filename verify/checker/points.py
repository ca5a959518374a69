"""One point of a statement's domain, and what the statement says there."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..language.domains import MAX_ENTRIES, Range, Samples, Vectors
from ..language.printing import to_text
from ..language.samples import Sample
from ..language.statement import Statement
from ..language.tree import ONE, ZERO, Call, Node, call, number, rational_value, variables
from .definedness import decide, resolve
from .evidence import Evidence
from .fields import field
from .outcomes import CertificateError, Undefined
from .region import Region


def with_metrics(evidence: list[Any]) -> Region:
    """The region of all points, with a certificate's evidence for the values of metrics."""
    return Region(metrics=Evidence.listed(evidence))


def at_point(statement: Statement, point: Mapping[str, Any], base: Region) -> Region:
    """The region that holds only this point. Integers, samples and vectors are checked; guards are not."""
    if point.keys() != statement.domains.keys():
        raise CertificateError(f"a point gives a value for each of: {', '.join(statement.domains) or 'no variable'}")
    values: dict[str, Node] = {}
    for name, domain in statement.domains.items():
        if isinstance(domain, Range):
            values[name] = _real(statement, name, domain, field(dict(point), name, str))
        elif isinstance(domain, Samples):
            values[name] = _sample(name, domain, point).to_tree()
        else:
            values[name] = _vector(
                statement, name, domain, field(dict(point), name, list), replace(base, values=values)
            )
    return replace(base, values=values)


def is_in_domain(statement: Statement, region: Region) -> bool:
    return all(decide(guard, region) for guard in statement.guards)


def _real(statement: Statement, name: str, domain: Range, text: str) -> Node:
    written = statement.read(text, "number")
    if variables(written):
        raise CertificateError(f"the value of {name} is not a constant")
    rational = rational_value(written)
    if domain.whole and (rational is None or rational.denominator != 1):
        raise CertificateError(f"{name} must be an integer, not {to_text(written)}")
    if rational is not None:
        return number(rational)
    try:
        return resolve(written, Region())
    except Undefined as error:
        # Not the statement's fault, so it must not pass for the statement being undefined.
        raise CertificateError(f"the value of {name}: {error}") from None


def _vector(statement: Statement, name: str, domain: Vectors, texts: list[Any], earlier: Region) -> Node:
    if len(texts) > MAX_ENTRIES:
        raise CertificateError(f"{name} has {len(texts):,} entries; the limit is {MAX_ENTRIES:,}")
    if not all(isinstance(text, str) for text in texts):
        raise CertificateError(f"the entries of {name} must be text")
    distinct = {text: _real(statement, name, Range(), text) for text in dict.fromkeys(texts)}
    entries = tuple(distinct[text] for text in texts)
    conditions = [Call("==", (domain.length, number(len(entries))))]
    if domain.kind == "simplex":
        conditions += [
            *(Call(">", (entry, ZERO)) for entry in distinct.values()),
            Call("==", (call("+", ZERO, *entries), ONE)),
        ]
    if not all(decide(condition, earlier) for condition in conditions):
        raise CertificateError(f"{name} is not in its domain, {domain.text()}")
    return Call(",", entries)


def is_member(sample: Sample, domain: Samples, parent: Sample | None) -> bool:
    """A sample that is made from a parent lists its rows in the same order, with the same counts."""
    if any(row.weight.denominator != 1 for row in sample.rows):
        return False
    if parent is None:
        return domain.kind == "sample" or all(0 < row.prediction < 1 for row in sample.rows)
    if [row.weight for row in parent.rows] != [row.weight for row in sample.rows]:
        return False
    changed = [(old, new) for old, new in zip(parent.rows, sample.rows, strict=True) if old != new]
    if domain.kind == "replace_one":
        return sum(old.weight for old, _ in changed) <= 1
    return all(old.label == new.label for old, new in changed)


def _sample(name: str, domain: Samples, point: Mapping[str, Any]) -> Sample:
    sample = Sample.from_json(point[name])
    if not is_member(sample, domain, Sample.from_json(point[domain.parent]) if domain.parent else None):
        raise CertificateError(f"{name} is not in its domain, {domain.text()}")
    return sample
