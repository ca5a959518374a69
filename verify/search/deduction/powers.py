"""That q**(k + 1) is q*q**k. The rules for reals see this at once only if q is evidently not 0."""

from ...language.abstract.domains import NATURALS, interval
from ...language.abstract.formulas import for_all
from ...language.tree import INFINITY, ONE, ZERO, Call, call, difference, variables
from ..reals.drafts import Stuck
from .equations import Equations
from .facts import Fact, Knowledge, Steps
from .ground import by_real_rules, grounded
from .matching import Pool
from .place import Effort, Place

STEPS = 20


def unfolded_power(place: Place, pool: Pool, power: Call) -> Fact | None:
    """If the lower power is at hand too."""
    algebra, q, lower = place.algebra, power.args[0], place.algebra.term(difference(power.args[1], ONE))
    if not (variables(lower) and variables(q)) or algebra.normal(Call(">", (q, ZERO))) in place.known.facts:
        return None
    if algebra.term(Call("**", (q, lower))) not in pool.terms:
        return None
    rule = place.instance(algebra.once("rule of powers", lambda: _rule(place)), q, Effort.LIGHT)
    return rule and place.instance(rule, lower)


def _rule(place: Place) -> Fact:
    """It is proved only if a proof turns out to need it."""
    algebra, bases = place.algebra, interval(ZERO, INFINITY)
    q, k, name = algebra.shapes.new("q", bases), algebra.shapes.new("k", NATURALS), algebra.name()
    equation = Call("==", (Call("**", (q, call("+", k, ONE))), Call("*", (q, Call("**", (q, k))))))
    claim = algebra.normal(for_all(q, bases, for_all(k, NATURALS, equation)))
    start = Place(place.prover, Knowledge([]))
    return Fact(claim, name, lambda: {"rule": "state", "name": name, "fact": claim, "proof": _proof(start, claim)})


def _proof(place: Place, claim: Call) -> Steps:
    algebra = place.algebra
    if claim.head != "==":
        step, variable, inside = place.fixing(claim)
        return [step | {"proof": _proof(inside, algebra.normal(algebra.at(claim, variable)))}]
    ground = grounded(algebra, claim, place.known.facts.values(), Equations(algebra, []), place.prover.base)
    if (proof := by_real_rules(ground, 0, STEPS)) is None:
        raise Stuck
    return proof
