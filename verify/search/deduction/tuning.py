"""A bound that holds at every member of a collection, taken at the best one. Which that is may depend on the case."""

from collections.abc import Callable, Iterator

from ...language.abstract.domains import parts_of
from ...language.abstract.membership import member
from ...language.binding import replaced
from ...language.formulas import conjuncts
from ...language.heads import ALL, SUPREMUM
from ...language.tree import ZERO, Call, Node, call, variables
from ..reals.drafts import attempt
from . import moves, relations
from .algebra import head_of, leaves, linear_part, tree_of
from .facts import Fact, Steps
from .peaks import Peak, far_points, is_explicit, peaks, zeros
from .place import Effort, Place

MAX_CASES = 3  # inside each other
MAX_FACTS = 2

Use = Callable[[Place, Node], Steps | None]  # proves the claim from the bound at this member


def at_peak(place: Place, claim: Call) -> Steps | None:
    """Of a claim with a supremum on its larger side."""
    for supremum in place.algebra.atoms(claim) if claim.head in (">=", ">") else ():
        if isinstance(supremum, Call) and supremum.head == SUPREMUM and head_of(supremum.args[1]) != "range":
            if not (sign := moves.coefficient_sign(place, claim, supremum)):
                return _by_sign(place, claim, supremum)
            if sign > 0 and (proof := _at_peak(place, claim, supremum)):
                return proof
    return None


def at_explicit_peak(place: Place, claim: Call) -> Steps | None:
    """Of a claim whose one supremum is of a formula, where no member at hand is as likely to serve."""
    own = [leaf for leaf in leaves(claim) if head_of(leaf) == SUPREMUM]
    return at_peak(place, claim) if len(own) == 1 and is_explicit(own[0]) else None


def _at_peak(place: Place, claim: Call, supremum: Call) -> Steps | None:
    algebra, source, (variable, body) = place.algebra, supremum.args[1], place.algebra.opened(supremum)

    def bound(inside: Place, point: Node) -> Fact | None:
        return inside.law("upper bound", Effort.FULL, e=algebra.terms_of(supremum), x=point)

    def use(inside: Place, point: Node) -> Steps | None:
        if supremum in leaves(point):
            return _from(inside, claim, bound(inside, point))
        stated = inside.stated(replaced(claim, supremum, algebra.at(supremum, point)), Effort.FULL)
        own = stated and bound(inside, point)
        return relations.from_these(inside, claim, [stated, own]) if stated and own else None

    proof = _by_cases(place, claim, peaks(place, body, variable, source), source, use)
    if proof or not algebra.shapes.is_number(variable) or algebra.shapes.is_whole(variable):
        return proof
    tight = zeros(algebra, algebra.term(replaced(claim.args[0], supremum, body)), variable)
    far = far_points(algebra, call("-", body), variable, call("-", claim.args[0]))
    return _by_cases(place, claim, [*map(Peak, tight)], source, use, 0) or _by_cases(
        place, claim, [*far], source, use, 1
    )


def _from(place: Place, claim: Call, instance: Fact | None) -> Steps | None:
    return relations.fully(place.having([instance]), claim) if instance else None


def _by_sign(place: Place, claim: Call, supremum: Call) -> Steps | None:
    """Of a factor before it, which decides the side on which it stands."""
    parts = linear_part(place.algebra.gap(claim), supremum)
    if not (parts and place.algebra.is_scalar(slope := tree_of(parts[0]))):
        return None
    test = place.algebra.normal(Call("<", (slope, ZERO)))
    if place.known.recalled(("split", test)):
        return None

    def prove(inside: Place) -> Steps | None:
        inside.known.memory["split", test] = True
        return inside.prove(claim, Effort.FULL)

    return _either(place, test, prove)


def at_best_instance(place: Place, claim: Call) -> Steps | None:
    """From a hypothesis that holds for every value of a real parameter, such as a rate."""
    algebra = place.algebra
    for fact, bound in list(_families(place, claim))[:MAX_FACTS] if claim.head in (">=", ">") else ():

        def use(inside: Place, point: Node, fact: Fact = fact) -> Steps | None:
            return _from(inside, claim, inside.instance(fact, point, Effort.FULL))

        variable, source = algebra.opened(fact.formula)[0], fact.formula.args[1]
        far = far_points(algebra, bound, variable, call("-", claim.args[0]))
        if proof := _by_cases(place, claim, [*peaks(place, call("-", bound), variable, source), *far], source, use):
            return proof
    return None


def _families(place: Place, claim: Call) -> Iterator[tuple[Fact, Node]]:
    """With the gap of each."""
    for fact in place.facts(ALL):
        if parts_of(fact.formula.args[1])[0].startswith("reals"):
            variable, body = place.algebra.opened(fact.formula)
            own = leaves(body) - {variable}
            is_plain = not any(variable.name in variables(leaf) for leaf in own)
            if isinstance(body, Call) and body.head in (">=", ">") and is_plain and own & leaves(claim):
                yield fact, body.args[0]


def _by_cases(
    place: Place, claim: Call, points: list[Peak], source: Node, use: Use, depth: int = MAX_CASES
) -> Steps | None:
    if claim in place.known.facts:
        return place.prove(claim, Effort.PLAIN)
    algebra, tests = place.algebra, list[Node]()

    def is_met(condition: Node) -> bool:
        is_denial = algebra.normal(condition) == algebra.normal(algebra.opposite(claim))  # only a case can give that
        return place.prove(condition, Effort.PLAIN if is_denial else Effort.FULL) is not None

    for point, conditions, is_best in points:
        with attempt():
            needed = [*conditions, *conjuncts(algebra.normal(member(point, source, algebra.shapes)))]
            unmet = next((each for each in needed if not is_met(each)), None)
            if unmet is None and (proof := use(place, point)) is not None:
                return proof
            unmet = unmet or next((each for each in is_best if place.prove(each, Effort.LIGHT) is None), None)
            if unmet is not None and place.prove(algebra.opposite(unmet), Effort.LIGHT) is None:
                tests.append(algebra.normal(unmet))
    if not (tests and depth):
        return None
    return _either(place, tests[0], lambda inside: _by_cases(inside, claim, points, source, use, depth - 1))


def _either(place: Place, test: Node, prove: Callable[[Place], Steps | None]) -> Steps | None:
    memory, proofs = place.known.memory, dict[str, Steps | None]()
    name = memory.setdefault(("cases", test), place.algebra.name())
    for part, case in (("holds", test), ("fails", place.algebra.opposite(test))):
        inside = memory.setdefault(("case", test, part), place.having([Fact(place.algebra.normal(case), name)]))
        proofs[part] = prove(inside)
        if proofs[part] is None:
            return None
    return [{"rule": "either", "on": test, "name": name, **proofs}]
