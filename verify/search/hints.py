"""A claim's hints, read against its statement. They steer the search, and are checked like anything else."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..checker.interface.metrics import MAX_TYPES, are_types, weakened
from ..language.domains import Range, Vectors
from ..language.errors import InputError, suggestion
from ..language.expansion import NOT_VARIABLES
from ..language.parser import is_name, parse
from ..language.samples import Sample
from ..language.statement import Statement, located
from ..language.tree import Call, Node, variables

KINDS = ("anchor", "counterexample", "lemmas", "substitution", "types")
POINTS = ("counterexample", "example")  # the kinds for a whole theorem


@dataclass(frozen=True)
class Substitution:
    """The equation `variable == value`, one side of which holds a new variable."""

    new: str
    variable: str
    value: Node


@dataclass(frozen=True)
class Hints:
    anchor: Mapping[str, Node] = field(default_factory=dict)
    counterexample: dict[str, Node] | None = None
    types: tuple[list[int], ...] = ()
    substitutions: tuple[Substitution, ...] = ()


def check_hints(given: Mapping[str, Any], statement: Statement) -> None:
    """Raises InputError if one is malformed. A whole theorem takes points, in the form of its witnesses."""
    if not statement.is_abstract:
        read_hints(given, statement)
        return
    from .instances.hinting import read_point

    for kind, point in given.items():
        if kind not in POINTS:
            raise InputError(f"a whole theorem takes the hints 'counterexample' and 'example', and not {kind!r:.40}")
        with located(f"the hint '{kind}'"):
            read_point(point, statement)


def read_hints(given: Mapping[str, Any], statement: Statement) -> Hints:
    """All but `lemmas`, which a request has turned into steps."""
    for kind in given:
        if kind not in KINDS:
            raise InputError(f"{kind!r} is no kind of hint ({', '.join(KINDS)})" + suggestion(str(kind), KINDS))
    with located("the hint 'anchor'"):
        anchor = _values(given.get("anchor", {}), statement)
    with located("the hint 'counterexample'"):
        point = _values(given["counterexample"], statement) if "counterexample" in given else None
        if point is not None and (point.keys() != statement.domains.keys() or any(map(variables, point.values()))):
            raise InputError(f"give a constant for each of {', '.join(statement.domains)}")
    types = given.get("types", [])
    if not are_types(types):
        raise InputError(
            f"the hint 'types': give at most {MAX_TYPES:,} lists, with a count for each row of D in iid(D, n)"
        )
    with located("the hint 'substitution'"):
        substitutions = _substitutions(given.get("substitution", {}), statement)
    return Hints(anchor, point, tuple(types), substitutions)


def _substitutions(given: object, statement: Statement) -> tuple[Substitution, ...]:
    if not isinstance(given, Mapping):
        raise InputError("give a dict such as {'t': 'x/y'} or {'x': 'exp(t)'}")
    found = []
    for name, text in given.items():
        written = parse(str(text))
        new = ({name} | variables(written)) - {*statement.domains, *statement.scope.definitions, *NOT_VARIABLES}
        if len(new) != 1 or not is_name(name) or name in variables(written):
            raise InputError(f"{name} = {str(text)[:80]} must bring in exactly one new variable, on one side")
        statement = replace(statement, domains={**statement.domains, min(new): Range()})
        value = statement.expand(written, "number")
        replaced = [statement.domains.get(old) for old in (variables(value) if name in new else [name])]
        if not any(isinstance(domain, Range) and not domain.whole for domain in replaced):
            raise InputError(f"{name} = {str(text)[:80]} replaces no real variable of the statement")
        found.append(Substitution(min(new), name, value))
    return tuple(found)


def _values(given: object, statement: Statement) -> dict[str, Node]:
    if not isinstance(given, Mapping):
        raise InputError("give a dict from variables to values")
    values: dict[str, Node] = {}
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


def unused_hints(hints: Hints, statement: Statement, proof: object) -> list[str]:
    """The kinds of hint that a proof does not use. With no proof, those that no search could have used."""
    steps, is_real = list(_steps_in(proof)), all(isinstance(d, Range) for d in statement.domains.values())

    def is_used(rule: str, name: str, values: Collection[str]) -> bool:
        return (
            any(step["rule"] == rule and step.get(name) in values for step in steps) if proof is not None else is_real
        )

    used = {
        "anchor": not hints.anchor or is_used("anchor", "variable", hints.anchor),
        "substitution": all(is_used("change", "new", [each.new]) for each in hints.substitutions),
        "types": not hints.types or (proof is None and weakened(statement.claim, list(hints.types)) != statement.claim),
    }
    return [kind for kind, was_used in used.items() if not was_used]


def _steps_in(part: object) -> Iterator[dict[str, Any]]:
    if isinstance(part, dict) and isinstance(part.get("rule"), str):
        yield part
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from _steps_in(inner)
