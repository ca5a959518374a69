"""Refusing, before any search, a statement whose enumerations are known to be too long."""

from contextlib import suppress

from ..checker.interface.metrics import evaluated, weakened
from ..checker.interface.proofs import constant
from ..checker.outcomes import Undefined
from ..language.formulas import enumerates
from ..language.heads import GENERATORS, ITERATE, MAXIMUM
from ..language.statement import Statement
from ..language.tree import ZERO, Call, relations, walk
from .hints import Hints


def check_sizes(statement: Statement, hints: Hints) -> None:
    """Raises TooMany. A relation that is settled here is not evaluated again."""
    point = hints.counterexample or {}
    for relation in filter(enumerates, relations(weakened(statement.claim, list(hints.types)))):
        is_settled = relation.free <= point.keys()
        parts = (part for part in walk(relation) if isinstance(part, Call) and part.head in GENERATORS)
        for tree in [relation] if is_settled else filter(None, map(_listing, parts)):
            with suppress(Undefined):
                evaluated(tree, point, constant)


def _listing(generator: Call) -> Call | None:
    """The same enumeration, of nothing."""
    _, collection, *bound = generator.args
    if generator.head == ITERATE and isinstance(collection, Call):
        return Call(ITERATE, (ZERO, Call("steps", (ZERO, collection.args[1])), *bound))
    is_finite = isinstance(collection, Call) and collection.head in ("range", "signs", "iid")
    return Call(MAXIMUM, (ZERO, collection, *bound)) if is_finite else None
