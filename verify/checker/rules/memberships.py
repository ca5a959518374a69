"""What shows that an expression is in the domain of a lemma's sample or vector."""

from collections.abc import Iterable, Mapping

from ...language.binding import fresh, generator, substitute
from ...language.collections import combined
from ...language.domains import Domain, Samples, Vectors
from ...language.errors import InputError
from ...language.formulas import has_value
from ...language.heads import ENTRY, MINIMUM, SUM_OF, VECTOR_OF
from ...language.printing import to_text
from ...language.statement import Statement
from ...language.tree import ONE, ZERO, Call, Node, Symbol, is_whole
from ..outcomes import CertificateError
from ..region import Region


def membership(
    statement: Statement, region: Region, name: str, domain: Samples | Vectors, values: Mapping[str, Node]
) -> list[Node]:
    """Conditions that put the value of the lemma's variable in its domain. Raises InputError if there are none."""
    value = values[name]
    own = statement.domains.get(value.name) if isinstance(value, Symbol) else None
    if isinstance(domain, Vectors):
        conditions = _of_vector(statement, domain, value, own, values)
    else:
        conditions = _of_sample(region, domain, value, own, values)
    if conditions is None:
        raise InputError(f"{to_text(value)[:80]} is not known to be in {domain.text()}, as the lemma's {name} must be")
    return conditions


def require_vectors(statement: Statement, names: Iterable[str], region: Region) -> None:
    """A vector has no meaning once a rule has moved its length, which may then be any real number."""
    for name in names:
        domain = statement.domains.get(name)
        if isinstance(domain, Vectors) and (domain.uses & region.moved or not is_whole(domain.length, region.integers)):
            raise CertificateError(f"the length of {name} may not be in its domain here")


def _of_vector(
    statement: Statement, domain: Vectors, value: Node, own: Domain | None, values: Mapping[str, Node]
) -> list[Node] | None:
    length = statement.scope.length(value)
    indices = Call("range", (ZERO, length))
    is_list = isinstance(value, Call) and value.head == ","
    if not (own or is_list or (isinstance(value, Call) and value.head == VECTOR_OF and value.args[1] == indices)):
        return None

    def over(head: str) -> Node:
        if is_list and isinstance(value, Call):
            return combined(head, value.args)
        return generator(head, Call(ENTRY, (value, index := fresh("i"))), indices, [index])

    sized = [Call("==", (domain.length, Symbol("#length"))), *domain.constraints("")]
    conditions = [substitute(condition, {**values, "#length": length}) for condition in sized]
    conditions += [] if own else [has_value(over(SUM_OF))]
    if domain.kind == "simplex" and not (isinstance(own, Vectors) and own.kind == "simplex"):
        conditions += [Call(">", (over(MINIMUM), ZERO)), Call("==", (over(SUM_OF), ONE))]
    return conditions


def _of_sample(
    region: Region, domain: Samples, value: Node, own: Domain | None, values: Mapping[str, Node]
) -> list[Node] | None:
    if domain.parent:
        parent = values[domain.parent]
        is_related = isinstance(parent, Symbol) and own == Samples(domain.kind, parent.name)
        if is_related or value == parent:
            return []
        rows, parents = _rows(value), _rows(parent)
        is_alike = domain.kind == "same_labels" and rows and [row[1:] for row in rows] == [row[1:] for row in parents]
        return [has_value(Call("size", (value,)))] if is_alike else None
    if isinstance(own, Samples):
        return [] if domain.kind in ("sample", own.kind) else None
    rows = _rows(value)
    if not rows or not all(is_whole(weight, region.integers) for _, _, weight in rows):
        return None
    inside = [Call("<", pair) for v, _, _ in rows for pair in ((ZERO, v), (v, ONE))]
    return [has_value(Call("size", (value,))), *(inside if domain.kind == "interior_sample" else [])]


def _rows(sample: Node) -> list[tuple[Node, ...]]:
    if not (isinstance(sample, Call) and sample.head == "sample"):
        return []
    return [row.args for row in sample.args if isinstance(row, Call)]
