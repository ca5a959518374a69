"""A citation in or of a whole theorem, with the values that it leaves out filled in where they can be."""

from collections.abc import Mapping, Sequence

from ..checker.interface.abstract import cited_fact, collection_of, locals_of
from ..language.abstract.domains import SETS, is_numeric, parts_of, sort_name
from ..language.abstract.shapes import Shapes
from ..language.errors import InputError, suggestion
from ..language.statement import Statement
from ..language.tree import Node, Symbol
from .request import Citation, Request


def whole_citation(
    id: str, request: Request, at: Mapping[str, object], each: Sequence[str], statement: Statement
) -> Citation:
    """A variable that `at` leaves out stands for the claim's of the same name and sort, or a set for its only set."""
    lemma = request.read()
    for name in at.keys() - lemma.domains.keys():
        raise InputError(f"it has no variable {name}" + suggestion(str(name), lemma.domains))
    if not (isinstance(each, list | tuple) and all(isinstance(clause, str) for clause in each)):
        raise InputError("each is a clause such as 'W in iid(D, k)', or a list of such clauses")
    theirs, ours = Shapes(locals_of(lemma)), Shapes(locals_of(statement))
    sets = [name for name, domain in statement.domains.items() if collection_of(domain) == SETS]
    values = {}
    for name, domain in lemma.domains.items():
        if name in at:
            values[name] = str(at[name])
        elif name in statement.domains and _is_alike(theirs.of(Symbol(name)), ours.of(Symbol(name)), theirs, ours):
            values[name] = name
        elif collection_of(domain) == SETS and len(sets) == 1:
            values[name] = sets[0]
    cited_fact(statement, lemma, values, each)  # refuses a value of another sort
    return Citation(id, request, values, tuple(each))


def _is_alike(wanted: Node, own: Node, theirs: Shapes, ours: Shapes) -> bool:
    (kind, args), (_, others) = parts_of(wanted), parts_of(own)
    if not kind or is_numeric(wanted):  # a set may stand for any collection
        return not kind or is_numeric(own)
    inner = zip(map(theirs.member, args), map(ours.member, others), strict=False)
    return sort_name(wanted) == sort_name(own) and all(_is_alike(a, b, theirs, ours) for a, b in inner)
