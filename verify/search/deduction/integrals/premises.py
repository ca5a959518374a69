"""Proofs of the premises of the laws of integrals. Most are about reals, at each point of an interval."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from ....checker.interface.abstract import alternatives, parts_of_claim
from ....language.abstract.domains import parts_of
from ....language.abstract.shapes import at_member
from ....language.formulas import TRUE
from ....language.heads import ALL, ANY, APPLY, CLASSES, FINITE, MEAN, SUM_OF, SUPREMUM
from ....language.tree import Call, Node, Symbol
from ...reals.drafts import attempt
from ..algebra import REAL_HEADS, closed_terms, head_of, is_comparison, subterms
from ..classes import class_facts
from ..facts import Fact, Steps
from ..gathering import Gathering
from ..ground import by_real_rules, by_weights, real_proof
from ..place import Effort, Place, found
from .terms import Integral, in_order

SHORT_STEPS, LONG_STEPS = 8, 30  # of a search by the rules for reals
_LOGIC = ("and", "or", "implies", ALL)

_Found = TypeVar("_Found")


def real_steps(place: Place) -> int:
    return SHORT_STEPS if place.prover.real_steps <= SHORT_STEPS else LONG_STEPS


def once(place: Place, key: object, derive: Callable[[], _Found | None]) -> _Found | None:
    """What is being derived here or around here is not tried again inside its own proof."""
    memory, tried = place.known.memory, ("tried", key, real_steps(place))
    if (result := place.known.recalled(key)) is None and not (tried in memory or place.known.recalled(("open", key))):
        memory["open", key], memory["premise"], outer = True, True, memory.get("premise")
        try:
            with attempt():
                result = memory[key] = derive()
        finally:
            memory["open", key], memory["premise"] = None, outer
        memory[tried] = True
    return result  # type: ignore[no-any-return]


def is_premise(place: Place) -> bool:
    """Whether what is being proved is only a premise of one of these laws."""
    return bool(place.known.recalled("premise"))


def by_law(place: Place, name: str, known: Iterable[Fact | None] = (), /, **values: Node) -> Fact | None:
    """None too if one of the facts that it is to rest on was not found."""
    facts = list(known)

    def derive() -> Fact | None:
        given = shown(place.having(filter(None, facts)), place.parts_of_law(name, **values)[0])
        return None if given is None else place.law(name, Effort.PLAIN, given, **values)

    return once(place, ("by law", name, *values.items()), derive) if all(facts) else None


def established(place: Place, claim: Node, is_thorough: bool = False) -> Fact | None:
    formula = place.algebra.normal(claim)
    if formula in place.known.facts:
        return place.known.facts[formula]

    def derive() -> Fact | None:
        proof = shown(place.having([]), formula, is_thorough)
        return None if proof is None else place.proved(formula, proof)

    return once(place, ("established", formula, is_thorough), derive)


def ordered(place: Place, low: Node, high: Node) -> Fact | None:
    """That two points are in order, which may take an instance of a hypothesis."""
    claim = in_order(low, high)
    fact = place.stated(claim, Effort.PLAIN) or established(place, claim)
    has_sum = any(term.head == SUM_OF for term in subterms(claim))
    if fact or not (has_sum or (place.facts(ALL) and place.algebra.is_scalar(claim))):
        return fact
    return once(place, ("ordered", claim), lambda: place.stated(claim, Effort.FULL))


def within_domains(place: Place, integral: Integral) -> Place:
    """With the order of its ends and those of the domains of the functions in it, where that is not plain."""
    applied = (part.args[0] for part in subterms(integral.body) if part.head == APPLY and part.args[1] == integral.z)
    domains = dict.fromkeys(parts_of(parts_of(place.algebra.shapes.of(f))[1][0])[1] for f in applied)
    pairs = [pair for ends in domains if ends for pair in ((ends[0], integral.low), (integral.high, ends[1]))]
    facts = [
        fact for pair in pairs if (fact := ordered(place, *pair)) and fact.formula not in (TRUE, *place.known.facts)
    ]
    return place.known.memory.setdefault(("with", *facts), place.having(facts)) if facts else place


def shown(place: Place, formula: Node, is_thorough: bool = True) -> Steps | None:
    algebra, claim = place.algebra, place.algebra.normal(formula)
    if claim == TRUE or claim in place.known.facts:
        return place.prove(claim, Effort.PLAIN)
    if claim.head == "and":
        proofs: dict[str, Steps] = {}
        for position, part in enumerate(parts_of_claim(claim, algebra)):
            if (proof := shown(place, part, is_thorough)) is None:
                return None
            proofs[str(position)] = proof
        return [{"rule": "parts", **proofs}]
    if claim.head == ALL:
        step, variable, inside = place.fixing(claim)
        alike = (fact for fact in place.facts(ALL) if fact.formula.args[1] == claim.args[1])
        inside = inside.having(found(*(inside.instance(fact, variable) for fact in alike)))
        proof = shown(inside, at_member(claim, variable), is_thorough)
        return None if proof is None else [step | {"proof": proof}]
    if claim.head == "implies":
        name, inside = place.supposing(claim.args[0])
        proof = shown(inside, claim.args[1], is_thorough)
        return None if proof is None else [{"rule": "suppose", "name": name, "proof": proof}]
    if claim.head == "or":
        return _alternative(place, claim, is_thorough)
    if claim.head == ANY and head_of(claim.args[0]) in CLASSES:
        for fact in place.facts(head_of(claim.args[0])):
            if algebra.at(claim, value := fact.formula.args[-1]) == fact.formula:
                return [{"rule": "witness", "value": value, "proof": [{"rule": "recall", "of": fact}]}]
        return None
    if is_comparison(claim):
        return _relation(place, claim, is_thorough)
    return place.prove(claim, Effort.FULL if claim.head == FINITE else Effort.LIGHT)


def _alternative(place: Place, claim: Call, is_thorough: bool) -> Steps | None:
    """One that says that an integral is finite must be known already."""
    listed = sorted(enumerate(alternatives(claim, place.algebra)), key=lambda pair: pair[1] not in place.known.facts)
    if all(term.head in REAL_HEADS - {"floor", "ceil"} or term.head in _LOGIC for term in subterms(claim)):
        listed = [pair for pair in listed if not _is_monotone(pair[1])]
    for thoroughly in dict.fromkeys((False, is_thorough)):
        for part, chosen in listed:
            is_known = head_of(chosen) == FINITE
            proof = place.prove(chosen, Effort.PLAIN) if is_known else shown(place, chosen, thoroughly)
            if proof is not None:
                return [{"rule": "choose", "part": part, "name": place.algebra.name(), "proof": proof}]
    return place.prove(claim, Effort.LIGHT) if all(is_comparison(part) for _, part in listed) else None


def _is_monotone(formula: Node) -> bool:
    """Whether it says so. Of the real functions, what is not continuous is seldom that."""
    return isinstance(formula, Call) and formula.head == ALL and head_of(formula.args[0]) == ALL


def _relation(place: Place, claim: Call, is_thorough: bool) -> Steps | None:
    algebra, gathering = place.algebra, Gathering(place, claim)
    if (proof := _by_branch(gathering) or place.prove(claim, Effort.PLAIN)) is not None:
        return proof
    if algebra.is_scalar(claim):
        return by_real_rules(gathering.ground(), 0, real_steps(place))
    functions = {name for name in claim.free if not algebra.shapes.is_number(Symbol(name))}
    for fact in gathering.headed(ALL):
        if functions.isdisjoint(fact.formula.free):
            del gathering.facts[fact.formula]
    gathering.add(class_facts(place, gathering.pool, [fact.formula for fact in place.facts(*CLASSES)]))
    gathering.instantiate(Effort.FULL)
    ground = gathering.ground(with_bounds=True)
    if proof := ground.settled() or by_weights(ground) or by_real_rules(gathering.ground(), 0, real_steps(place)):
        return proof
    has_loops = any(term.head in (MEAN, SUM_OF, SUPREMUM) for term in subterms(claim))
    return place.prove(claim, Effort.MOVES if has_loops else Effort.FULL) if is_thorough else None


def _by_branch(gathering: Gathering) -> Steps | None:
    """That a minimum or a maximum is one of its sides. What those are made of would only distract."""
    algebra, claim = gathering.algebra, gathering.claim
    sides = [side for term in closed_terms([claim]) if term.head in ("min", "max") for side in term.args]
    bases = (base for side in sides for monomial in algebra.polynomial(side) for base, _ in monomial)
    opaque = [base for base in dict.fromkeys(bases) if head_of(base) not in ("", "/", "min", "max")]
    if claim.head != "==" or not opaque:
        return None
    ground = gathering.ground(with_equations=False)
    rows = [row for row in ground.comparisons() if not set(opaque).isdisjoint(algebra.atoms(row[1]))]
    proof = real_proof(*ground.over_reals(rows, opaque)[1:], SHORT_STEPS)
    return None if proof is None else ground.closed_by(rows, proof, opaque)


def is_plain(place: Place, claim: Node) -> bool:
    """Whether a side condition, such as the order of two points, is quickly shown."""
    return place.prove(claim, Effort.LIGHT) is not None
