"""A claim's hints, read against its statement. They steer the search, and are checked like anything else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..checker._types import MAX_TYPES, are_types
from ..language._domains import Range, Vectors
from ..language._errors import InputError, suggestion
from ..language._samples import Sample
from ..language._statement import Statement, located
from ..language._tree import RELATIONS, Call, Node, variables
from ._estimates import Point

KINDS = ("anchor", "counterexample", "lemmas", "types")


@dataclass(frozen=True)
class Hints:
    anchor: Mapping[str, Node] = field(default_factory=dict)
    counterexample: Point | None = None
    lemmas: tuple[Call, ...] = ()
    types: tuple[list[int], ...] = ()


def read_hints(given: Mapping[str, Any], statement: Statement) -> Hints:
    for kind in given:
        if kind not in KINDS:
            raise InputError(f"{kind!r} is no kind of hint ({', '.join(KINDS)})" + suggestion(str(kind), KINDS))
    with located("the hint 'anchor'"):
        anchor = _values(given.get("anchor", {}), statement)
    with located("the hint 'counterexample'"):
        point = _values(given["counterexample"], statement) if "counterexample" in given else None
        if point is not None and (point.keys() != statement.domains.keys() or any(map(variables, point.values()))):
            raise InputError(f"give a constant for each of {', '.join(statement.domains)}")
    with located("the hint 'lemmas'"):
        texts = given.get("lemmas", [])
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            raise InputError("give a list of relations")
        lemmas = [statement.read(text, "formula") for text in texts]
        single = tuple(lemma for lemma in lemmas if isinstance(lemma, Call) and lemma.head in RELATIONS)
        if len(single) < len(lemmas):
            raise InputError("each lemma is one relation")
    types = given.get("types", [])
    if not are_types(types):
        raise InputError(
            f"the hint 'types': give at most {MAX_TYPES:,} lists, with a count for each row of D in iid(D, n)"
        )
    return Hints(anchor, point, single, tuple(types))


def _values(given: object, statement: Statement) -> Point:
    if not isinstance(given, Mapping):
        raise InputError("give a dict from variables to values")
    values: Point = {}
    for name, value in given.items():
        if name not in statement.domains:
            raise InputError(f"{name} is not a variable of the statement")
        if isinstance(statement.domains[name], Range):
            values[name] = statement.read(str(value), "number")
        elif isinstance(statement.domains[name], Vectors):
            if not isinstance(value, list):
                raise InputError(f"give {name} as a list of its entries")
            values[name] = Call(",", tuple(statement.read(str(entry), "number") for entry in value))
        else:
            values[name] = Sample.from_json(value).to_tree()
    return values
