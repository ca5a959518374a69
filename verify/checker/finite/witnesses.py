"""The values that a certificate gives to samples and vectors, checked against their domains."""

from collections.abc import Mapping
from typing import Any

from ...language.domains import MAX_ENTRIES, Range, Samples, Vectors
from ...language.samples import Sample
from ...language.statement import Statement
from ...language.tree import ONE, ZERO, Call, Node, call, number
from ..definedness import decide
from ..fields import field
from ..outcomes import CertificateError
from ..points import real_value
from ..region import Region


def collection_value(statement: Statement, name: str, point: Mapping[str, Any], earlier: Region) -> Node:
    domain = statement.domains[name]
    if isinstance(domain, Samples):
        return sample_at(name, domain, point).to_tree()
    assert isinstance(domain, Vectors)
    return vector_value(statement, name, domain, field(dict(point), name, list), earlier)


def vector_value(statement: Statement, name: str, domain: Vectors, texts: list[Any], earlier: Region) -> Node:
    if len(texts) > MAX_ENTRIES:
        raise CertificateError(f"{name} has {len(texts):,} entries; the limit is {MAX_ENTRIES:,}")
    if not all(isinstance(text, str) for text in texts):
        raise CertificateError(f"the entries of {name} must be text")
    distinct = {text: real_value(statement, name, Range(), text) for text in dict.fromkeys(texts)}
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


def sample_at(name: str, domain: Samples, point: Mapping[str, Any]) -> Sample:
    sample = Sample.from_json(point[name])
    if not is_member(sample, domain, Sample.from_json(point[domain.parent]) if domain.parent else None):
        raise CertificateError(f"{name} is not in its domain, {domain.text()}")
    return sample
