"""Which of the user's definitions are metrics, and their values on a file's rows."""

from collections.abc import Callable, Mapping

from ..language.errors import InputError
from ..language.expansion import Definition
from ..language.statement import located, read_statement
from ..language.tree import Call, variables, walk
from ..metrics._compiling import Vector
from ..metrics._formulas import defined_metric
from ..notation.reader.translation import plain_statement

OwnMetric = Callable[[Vector, Vector, Vector | None], float]


def own_metrics(where: Mapping[str, str]) -> dict[str, OwnMetric]:
    """Each definition that makes a number from a sample. Any other must serve one of those."""
    with located("--where"):
        *_, where = plain_statement("0 <= 0", {"S": "sample"}, (), where)
        definitions = read_statement("0 <= 0", where=where).scope.definitions
    used = {other for name, definition in definitions.items() for other in _names_in(definition) if other != name}
    helpers = used if definitions.keys() - used else set()  # in a circle of definitions, none serves a metric
    found = {}
    for name, definition in definitions.items():
        try:
            with located(f"--where {name}"):
                found[name] = _metric(name, definition, where)
        except InputError:
            if name not in helpers:  # a helper's own mistakes show in the metric that uses it
                raise
    return found


def _names_in(definition: Definition) -> set[str]:
    called = {part.head for part in walk(definition.body) if isinstance(part, Call)}
    return (called | variables(definition.body)) - set(definition.parameters)


def _metric(name: str, definition: Definition, where: Mapping[str, str]) -> OwnMetric:
    if len(definition.parameters) > 1:
        raise InputError("a metric takes one sample, as in m(S), and no metric uses this definition")
    applied = f"{name}(S)" if definition.parameters else name
    if "S" not in variables(read_statement(f"{applied} >= 0", {"S": "sample"}, where=where).claim):
        raise InputError("it does not depend on the sample S, and no metric uses it")
    return defined_metric(name, where)
