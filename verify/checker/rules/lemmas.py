"""An instance of a lemma: a statement about reals, with expressions in place of its variables."""

from collections.abc import Mapping
from typing import Any

from ...language.domains import Range
from ...language.errors import InputError
from ...language.functions import SAMPLE_FUNCTIONS
from ...language.statement import Statement, read_statement
from ...language.tree import BINDERS, GENERATORS, ZERO, Call, Node, is_whole, substitute
from ..goals import Goal
from ..region import Region

_NOT_IN_A_LEMMA = frozenset({*BINDERS, *GENERATORS, *SAMPLE_FUNCTIONS})


def read_lemma(stated: Mapping[str, Any]) -> Statement:
    """It binds no variable, so that nothing put into it can be captured."""
    if stated.keys() != {"claim", "vars", "assume", "where"}:
        raise InputError("a lemma has exactly the fields claim, vars, assume and where")
    lemma = read_statement(**stated)
    if not all(isinstance(domain, Range) for domain in lemma.domains.values()) or any(
        isinstance(part, Call) and part.head in _NOT_IN_A_LEMMA for part in lemma.parts
    ):
        raise InputError("a lemma is about numbers, with no samples, vectors, collections, derivatives or limits")
    return lemma


def own_goal(lemma: Statement) -> Goal:
    return Goal(Region(integers=lemma.scope.integers), lemma.claim, lemma.guards)


def instance(lemma: Statement, values: Mapping[str, Node], region: Region) -> tuple[Goal, Node]:
    """What must hold for the lemma to apply at these resolved values, and what it then says."""
    if values.keys() != lemma.domains.keys():
        raise InputError(f"the lemma needs a value for each of {', '.join(lemma.domains)}")
    for name in lemma.scope.integers:
        if not is_whole(values[name], region.integers):
            raise InputError(f"the lemma's {name} must be an integer")
    conditions = Call("and", (Call("==", (ZERO, ZERO)), *lemma.guards))
    return Goal(region, substitute(conditions, values)), substitute(lemma.claim, values)
