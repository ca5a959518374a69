"""One point of a statement's domain, and what the statement says there."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..language.domains import Range
from ..language.printing import to_text
from ..language.statement import Statement
from ..language.tree import Node, number, rational_value, variables
from .definedness import decide, resolve
from .fields import field
from .outcomes import CertificateError, Undefined
from .region import Region


def with_metrics(evidence: list[Any]) -> Region:
    """The region of all points, with a certificate's evidence for the values of metrics."""
    if not evidence:
        return Region()
    from .metrics.evidence import Evidence

    return Region(metrics=Evidence.listed(evidence))


def at_point(statement: Statement, point: Mapping[str, Any], base: Region) -> Region:
    """The region that holds only this point. Integers, samples and vectors are checked; guards are not."""
    if point.keys() != statement.domains.keys():
        raise CertificateError(f"a point gives a value for each of: {', '.join(statement.domains) or 'no variable'}")
    values: dict[str, Node] = {}
    for name, domain in statement.domains.items():
        if isinstance(domain, Range):
            values[name] = real_value(statement, name, domain, field(dict(point), name, str))
        else:
            from .finite.witnesses import collection_value

            values[name] = collection_value(statement, name, point, replace(base, values=values))
    return replace(base, values=values)


def is_in_domain(statement: Statement, region: Region) -> bool:
    return all(decide(guard, region) for guard in statement.guards)


def real_value(statement: Statement, name: str, domain: Range, text: str) -> Node:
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
