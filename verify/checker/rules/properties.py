"""The rules "property", for what a function's derivative does not say of it, and "replace", for using an equation."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...language.binding import replaced
from ...language.functions import instantiate
from ...language.tree import Call, Node, is_whole, relations
from ..definedness import resolve
from ..fields import Step, field, short_field
from ..goals import Goal, Reduction
from ..outcomes import CertificateError
from ..region import Region
from .reals import as_relation, require

if TYPE_CHECKING:
    from ..theorems import ProofChecker


@dataclass(frozen=True)
class Property:
    """Relations in x and y that are true wherever they are defined, if the condition holds."""

    relations: str
    condition: str = "0 == 0"
    whole: str = ""  # which of x and y must be integers


_STIRLING = "1/(12*x) - 1/(360*x**3) < {} - ({})*log(x) + x - log(2*pi)/2 < 1/(12*x)"
PROPERTIES = {
    "integers": Property("x >= 1", "x > 0", whole="x"),
    "floor": Property("x - 1 < floor(x) <= x"),
    "factorial": Property("factorial(x + 1) == (x + 1)*factorial(x)"),
    "gamma": Property("factorial(x) == gamma(x + 1)"),
    "Stirling": Property(_STIRLING.format("log(factorial(x))", "x + 1/2")),
    "Stirling for gamma": Property(_STIRLING.format("loggamma(x)", "x - 1/2")),
    "digamma": Property("log(x) - 1/x < digamma(x) < log(x) - 1/(2*x)"),
    "digamma increases": Property("digamma(x) <= digamma(y)", "x <= y"),
    "asin": Property("-pi/2 <= asin(x) <= pi/2 and sin(asin(x)) == x and cos(asin(x)) == sqrt(1 - x**2)"),
    "turns": Property("sin(x + pi*y) == (-1)**y*sin(x) and cos(x + pi*y) == (-1)**y*cos(x)", whole="y"),
    "even": Property("(-1)**(2*x + y) == (-1)**y", whole="xy"),
}


def stated_by(name: str, at: list[Node], region: Region) -> list[Call]:
    """What a property says at these resolved values."""
    if name not in PROPERTIES:
        raise CertificateError(f"there is no property {name[:40]!r}")
    known, values = PROPERTIES[name], dict(zip("xy", at, strict=False))
    if instantiate(known.relations).free != values.keys():
        raise CertificateError(f"the property {name!r} needs a value for each of its variables")
    if not all(is_whole(values[variable], region.integers) for variable in known.whole):
        raise CertificateError(f"the property {name!r} is about integers")
    require(as_relation(instantiate(known.condition, at)), region)
    return relations(resolve(instantiate(known.relations, at), region))


def by_property(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    at = [checker.number({"at": text}, "at", goal.region) for text in short_field(step, "at", list, 2)]
    require(as_relation(goal.claim), goal.region.assuming(*stated_by(field(step, "name", str), at, goal.region)))
    return Reduction({})


def by_replacing(checker: ProofChecker, step: Step, goal: Goal) -> Reduction:
    term, value = (checker.number(step, name, goal.region) for name in ("term", "by"))
    require(Call("==", (term, value)), goal.region)
    return Reduction({"proof": replace(goal, claim=replaced(as_relation(goal.claim), term, value))})
