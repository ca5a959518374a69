"""The search for a proof of one comparison or equation, at rising effort."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations

from ...checker.interface.abstract import is_about_numbers
from ...language.abstract.domains import parts_of
from ...language.abstract.formulas import FALSE
from ...language.heads import ANY, APPLY, ENTRY, SUPREMUM
from ...language.tree import Call, Node, difference
from ..reals.drafts import attempt
from . import moves, sums
from .algebra import head_of, is_comparison
from .facts import Fact, Steps
from .gathering import Gathering
from .ground import Ground, by_one_fact, by_real_rules, by_weights, grounded
from .multipliers import Parametric, parameter_choices
from .place import Effort, Place, found
from .squares import Gram
from .vectors import vectors_in

LIGHT_STEPS = 3  # of a search by the rules for reals, for a side condition


def plainly(place: Place, claim: Call) -> Steps | None:
    gathering = Gathering(place, claim)
    ground = gathering.ground(with_equations=False)
    if proof := ground.settled() or by_weights(ground):
        return proof
    is_scalar = place.algebra.is_scalar(claim) and is_about_numbers(claim)
    is_linear = is_comparison(claim) and all(
        len(m) < 2 and all(n == 1 and not isinstance(b, Call) for b, n in m) for m in place.algebra.gap(claim)
    )
    return (
        by_real_rules(ground, 0, 0 if is_linear or not is_scalar else LIGHT_STEPS) if is_about_numbers(claim) else None
    )


def lightly(place: Place, claim: Call) -> Steps | None:
    if place.algebra.is_scalar(claim):
        return by_real_rules(Gathering(place, claim).ground(), 0, LIGHT_STEPS)
    gathering = Gathering(place, claim)
    gathering.instantiate(Effort.LIGHT)
    gathering.add(
        found(
            *(
                place.law(name, u=term.args[0])
                for term in gathering.pool.headed("norm", "inner")
                for name in ["norm" if term.head == "norm" else "square"]
                if term.args[0] == term.args[-1]
            )
        )
    )
    ground = gathering.ground(with_bounds=True)
    return ground.settled() or by_weights(ground) or by_real_rules(ground, 0, LIGHT_STEPS)


def gathered(place: Place, claim: Call, about: Node = FALSE) -> Iterator[Gathering]:
    """One gathering, which has more facts each time."""
    gathering = Gathering(place, claim)
    gathering.pool.add([about, *(place.known.facts if claim == FALSE else ())])
    for is_thorough in (False, True, True):
        size = len(gathering.facts)
        gathering.instantiate(Effort.FULL)
        gathering.widen(is_thorough)
        gathering.apply_laws(is_thorough)
        if not is_thorough:
            gathering.instantiate(Effort.FULL)
        else:
            gathering.widen()
            gathering.apply_laws(False)
        if len(gathering.facts) > size or not is_thorough:
            yield gathering


def fully(place: Place, claim: Call) -> Steps | None:
    steps = place.prover.real_steps
    for stage, gathering in enumerate(gathered(place, claim)):
        place.known.memory["gathering", claim] = gathering
        ground = gathering.ground(with_equations=False, with_bounds=True)
        if proof := ground.settled() or by_weights(ground):
            return proof
        ground = gathering.ground(with_bounds=True)
        if proof := ground.settled() or by_weights(ground) or _by_multipliers(place, ground, steps):
            return proof
        if stage < 2 and (proof := by_real_rules(gathering.ground(), 0, steps)):
            return proof
        if stage == 1 and (proof := by_one_fact(gathering.ground(), steps)):
            return proof
    return None


def _by_multipliers(place: Place, ground: Ground, steps: int, may_solve: bool = False) -> Steps | None:
    if ground.claim.head not in (">=", ">", "=="):
        return None
    vectors = vectors_in(place.algebra, [ground.claim, *(formula for _, formula in ground.rows)])
    vectors = list(
        dict.fromkeys([*vectors, *vectors_in(place.algebra, [each.equation for each in ground.equations.replacements])])
    )
    for choice, parameters in enumerate(parameter_choices(ground)):
        with attempt():
            problem = Parametric(ground, parameters)
            if not may_solve and (proof := problem.proof(steps)):
                return proof
            for squares in (
                Gram(problem, vectors).squares(may_solve) if choice < 2 and ground.claim.head != "==" else ()
            ):
                facts = found(*(place.law("square", u=vector) for vector in squares))
                own = grounded(place.algebra, ground.written, facts, ground.equations, ground.base)
                own.rows = [*ground.rows, *own.rows]
                if proof := own.settled() or by_weights(own) or Parametric(own, parameters).proof(steps):
                    return proof
    return None


def by_moves(place: Place, claim: Call, effort: int) -> Steps | None:
    """The claim was tried at the effort before."""
    gathering: Gathering = place.known.memory["gathering", claim]
    steps, ground = place.prover.real_steps, gathering.ground(with_bounds=True)
    if effort == Effort.MOVES and (
        proof := _by_multipliers(place, ground, steps, may_solve=True) or by_real_rules(gathering.ground(), 1, steps)
    ):
        return proof
    inside = gathering.here
    lists: Iterable[list[Fact]] = ()
    for form in dict.fromkeys((claim, ground.claim)) if is_comparison(claim) and claim.head != "!=" else ():
        if form.head in (">=", ">", "=="):
            lists = chain(
                lists, moves.bounding_facts(inside, form, effort - 1), moves.termwise_facts(inside, form, effort - 1)
            )
    for facts in chain(lists, _further_facts(gathering) if effort == Effort.MOVES else ()):
        if facts and (proof := inside.having(facts).prove(claim, Effort.FULL)) is not None:
            return proof
    return _by_members(gathering, effort) or moves.by_cases(gathering, effort - 1)


def by_contradiction(place: Place, about: Node, effort: int) -> Steps | None:
    """That the facts which bear on this formula contradict each other."""
    for gathering in gathered(place, FALSE, about):
        ground = gathering.ground(with_bounds=True)
        if proof := ground.settled() or by_weights(ground):
            return proof
    return None


def _further_facts(gathering: Gathering) -> Iterator[list[Fact]]:
    place, pool, algebra = gathering.here, gathering.pool, gathering.algebra
    yield list(sums.cauchy_schwarz(place, pool))
    facts: list[Fact] = []
    applications = [term for term in pool.headed(APPLY, ENTRY) if algebra.shapes.sort(term) in ("number", "space")]
    alike = [(a, b) for a, b in combinations(applications, 2) if a.args[0] == b.args[0]]
    for first, second in alike[:6]:
        x, y = first.args[1], second.args[1]
        if (
            algebra.shapes.sort(x) in ("number", "space") and not algebra.shapes.is_whole(difference(x, y))
        ) or algebra.is_scalar(x):
            variable = algebra.shapes.new(
                "x", shape := algebra.shapes.member(parts_of(algebra.shapes.of(first.args[0]))[1][0])
            )
            e = algebra.function(shape, Call(first.head, (first.args[0], variable)), variable)
            facts += found(place.law("congruence", Effort.LIGHT, e=e, x=x, y=y))
    yield facts


def _by_members(gathering: Gathering, effort: int) -> Steps | None:
    """With a member that a derived fact, or the maximum of a range, says there is."""
    place, algebra = gathering.here, gathering.algebra
    attained = (term for term in gathering.pool.headed(SUPREMUM) if head_of(term.args[1]) == "range")
    facts = [*gathering.headed(ANY), *found(*(place.law("maximum", e=algebra.terms_of(term)) for term in attained))]
    for fact in [
        fact for fact in facts if fact.formula.head == ANY and not place.known.recalled(("obtained", fact.formula))
    ][:2]:
        step, after = place.obtaining(fact)
        after.known.memory["obtained", fact.formula] = True
        if (proof := after.prove(gathering.claim, effort - 1)) is not None:
            return [step, *proof]
    return None
