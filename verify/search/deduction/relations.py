"""The search for a proof of one comparison or equation, at rising effort."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations

from ...language.abstract.domains import parts_of
from ...language.abstract.formulas import FALSE
from ...language.abstract.terms import OF_DISTRIBUTIONS
from ...language.heads import ALL, ANY, APPLY, ENTRY, MEAN, SUM_OF, SUPREMUM
from ...language.tree import ONE, Call, Node, difference, variables
from . import images, maxima, means, moves, recurrences, sums
from .algebra import REAL_HEADS, Monomial, closed_terms, head_of, is_aggregate, is_comparison, leaves
from .combinations import by_multipliers
from .equations import Equations
from .facts import Fact, Steps
from .gathering import LOOPS, Gathering
from .ground import LIGHT_STEPS, by_needed_facts, by_one_fact, by_products, by_real_rules, by_weights, grounded
from .integrals.comparisons import pointwise_facts
from .integrals.grids import grid_facts
from .place import Effort, Place, found
from .vectors import products_of_vectors

CLOSING_STEPS = 12  # of a search by the rules for reals, for what a move leaves


def plainly(place: Place, claim: Call) -> Steps | None:
    ground, algebra = Gathering(place, claim).ground(with_equations=False), place.algebra
    if proof := ground.settled() or by_weights(ground):
        return proof
    if not is_comparison(claim) or (claim.head != "!=" and all(map(_is_linear, algebra.gap(claim)))):
        return None
    return by_real_rules(ground, 0, LIGHT_STEPS if algebra.is_scalar(claim) else 0)


def _is_linear(monomial: Monomial) -> bool:
    return not monomial[1:] and all(power == 1 and head_of(base) not in REAL_HEADS for base, power in monomial)


def lightly(place: Place, claim: Call) -> Steps | None:
    if place.algebra.is_scalar(claim):
        is_index = is_comparison(claim) and all(
            _is_linear(m) and all(place.algebra.shapes.is_whole(b) for b, _ in m) for m in place.algebra.gap(claim)
        )
        return (
            None
            if is_index and claim.head in (">=", "==")
            else by_real_rules(Gathering(place, claim).ground(), 0, LIGHT_STEPS)
        )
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


def gathered(place: Place, claim: Call, about: Node = FALSE) -> Iterator[tuple[int, Gathering]]:
    """One gathering, which has more facts at each stage. The first has only what the hypotheses say."""
    gathering = Gathering(place, claim)
    gathering.pool.add([about, *(place.known.facts if claim == FALSE else ())])
    for stage in range(3 if place.prover.is_brief else 4):
        size = len(gathering.facts)
        if stage != 1:
            gathering.instantiate(Effort.FULL)
            yield from [] if stage else [(-1, gathering)]
            gathering.widen(stage > 1)
        gathering.apply_laws(stage > 1, with_classes=stage > 0)
        gathering.widen()
        if stage > 1:
            gathering.apply_laws(False)
        gathering.instantiate(Effort.FULL, only_bounds=stage > 1)
        if len(gathering.facts) > size or not stage:
            yield stage, gathering


def directly(place: Place, claim: Call) -> Steps | None:
    """From the hypotheses' instances and the bounds of the suprema at hand, with the loops for unknowns."""
    gathering = Gathering(place, claim)
    gathering.bound_suprema()
    bounds = set(gathering.facts) - set(place.known.facts)
    gathering.instantiate(Effort.FULL)
    spoken = (leaves(formula) for formula in gathering.facts if formula not in bounds and is_comparison(formula))
    loops = {leaf for leaf in leaves(claim) if head_of(leaf) in (*LOOPS, *OF_DISTRIBUTIONS)}
    is_split = any(head_of(m[0][0]) == "abs" and c < 0 for m, c in place.algebra.gap(claim).items() if len(m) == 1)
    is_spoken = loops and not loops.difference(*spoken) and not is_split  # an absolute value is taken apart first
    return _by_weights(gathering) or (fully(place, claim) if is_spoken else None)


def _by_weights(gathering: Gathering) -> Steps | None:
    grounds = (gathering.ground(with_equations, with_bounds=True) for with_equations in (False, True))
    return next(filter(None, (ground.settled() or by_weights(ground) for ground in grounds)), None)


def from_these(place: Place, claim: Call, facts: list[Fact]) -> Steps | None:
    """From facts that leave only a little algebra, in which the real variables' bounds may help."""
    algebra, parts = place.algebra, [part for fact in facts for part in fact.parts]
    own = [part for part in parts if is_comparison(part.formula)]
    counts = (
        term for fact in own for term in closed_terms([fact.formula]) if term.head == SUM_OF and term.args[0] == ONE
    )
    own += [*found(*(place.law("count", e=algebra.terms_of(term)) for term in counts))]
    known = [*own, *(fact for fact in place.facts(">=", ">", "!=") if algebra.is_scalar(fact.formula))]
    for equations in ([], [fact for fact in own if fact.formula.head == "=="]):
        ground = grounded(algebra, claim, known, Equations(algebra, equations), place.prover.base)
        if proof := ground.settled() or by_weights(ground):
            return proof
    return by_multipliers(place, ground, CLOSING_STEPS) or by_real_rules(ground, 1, CLOSING_STEPS)


def fully(place: Place, claim: Call) -> Steps | None:
    steps, is_brief = place.prover.real_steps, place.prover.is_brief
    for stage, gathering in gathered(place, claim):
        place.known.memory["gathering", claim] = gathering
        if (tried := ("stage", claim, stage, steps, len(gathering.facts))) in place.known.memory:
            continue  # by a search that then ran out of work
        plain = gathering.ground(with_equations=False, with_bounds=True)
        if proof := plain.settled() or by_weights(plain):
            return proof
        ground = gathering.ground(with_bounds=True)
        if proof := ground.settled() or by_weights(ground) or by_multipliers(place, ground, steps):
            return proof
        if not stage and claim.head in (">=", ">") and (proof := by_products(ground, steps)):
            return proof
        if stage in (0, 2) and (proof := by_real_rules(gathering.ground(), 0, steps if stage else 2 * steps)):
            return proof
        if stage in (0, 2) and (proof := by_needed_facts(gathering.ground(), 2 * steps)):
            return proof
        place.known.memory[tried] = True
    return None if is_brief else by_one_fact(gathering.ground(), steps)


def by_moves(place: Place, claim: Call, effort: int) -> Steps | None:
    """The claim was tried at the effort before."""
    gathering: Gathering | None = place.known.memory.get(("gathering", claim))
    if gathering is None:  # a brief search under a loop gathers nothing
        return None
    steps, ground = place.prover.real_steps, gathering.ground(with_bounds=True)
    if (
        effort == Effort.MOVES
        and not place.prover.is_brief
        and (
            proof := by_multipliers(place, ground, steps, may_solve=True)
            or by_real_rules(gathering.ground(), 1, steps)
            or _with_images(gathering)
        )
    ):
        return proof
    if effort == Effort.MOVES and images.has_logarithms(claim) and (proof := _with_images(gathering)):
        return proof
    inside = gathering.here
    solved = recurrences.solved(inside, gathering.pool, gathering.headed(ALL))
    lists: Iterable[list[Fact]] = [solved]
    for form in dict.fromkeys((claim, ground.claim)) if is_comparison(claim) and claim.head != "!=" else ():
        if form.head in (">=", ">", "=="):
            lists = chain(
                lists, moves.bounding_facts(inside, form, effort - 1), moves.termwise_facts(inside, form, effort - 1)
            )
    lists = chain(lists, moves.over_the_shorter_range(inside, claim, effort - 1) if is_comparison(claim) else ())
    for form in sums.less_a_fact(inside.having(solved), claim):
        lists = chain(lists, ([*solved, *facts] for facts in moves.termwise_facts(inside, form, effort - 1)))
    for facts in chain(grid_facts(inside, claim), pointwise_facts(inside, claim, ground.claim), lists):
        if facts and (proof := inside.having(facts).prove(claim, Effort.FULL)) is not None:
            return proof
    for facts in _further_facts(gathering) if effort == Effort.MOVES else ():
        if facts and (proof := _with_further(inside.having(facts), claim)) is not None:
            return proof
    return _by_members(gathering, effort) or moves.by_cases(gathering, effort - 1)


def by_contradiction(place: Place, about: Node, effort: int) -> Steps | None:
    """That the facts which bear on this formula contradict each other."""
    for _, gathering in gathered(place, FALSE, about):
        ground = gathering.ground(with_bounds=True)
        if proof := ground.settled() or by_weights(ground):
            return proof
    algebra, (steps, after, _) = (
        place.algebra,
        maxima.attained(place, (fact.formula for fact in place.facts(">=", ">"))),
    )
    if steps and (proof := by_contradiction(after, about, effort)):
        return [*steps, *proof]
    for fact in [fact for fact in place.facts(">=", ">") if any(map(is_aggregate, algebra.atoms(fact.formula)))][-2:]:
        for against in moves.termwise_facts(place, algebra.normal(algebra.opposite(fact.formula)), Effort.LIGHT):
            if failure := place.having(against).stated(algebra.opposite(fact.formula), Effort.FULL):
                return by_weights(grounded(algebra, FALSE, [fact, failure], Equations(algebra, []), place.prover.base))
    return None


def _with_further(place: Place, claim: Call) -> Steps | None:
    if (proof := place.prove(claim, Effort.FULL)) is not None:
        return proof
    gathering, steps = place.known.memory.get(("gathering", claim)), place.prover.real_steps
    return gathering and (_with_images(gathering) or by_real_rules(gathering.ground(), 1, steps))


def _with_images(gathering: Gathering) -> Steps | None:
    facts = list(images.monotone_images(gathering.place, gathering.ground()))
    return gathering.here.having(facts).prove(gathering.claim, Effort.FULL) if facts else None


def _further_facts(gathering: Gathering) -> Iterator[list[Fact]]:
    place, pool, algebra = gathering.here, gathering.pool, gathering.algebra
    yield list(images.limits(place, gathering.headed(ALL)))
    totals = [loop for loop in pool.headed(SUM_OF) if head_of(loop.args[0]) == MEAN]
    totals = [loop for loop in totals if all(variables(each) <= loop.free for each in place.fixed[:1])][:2]
    yield [fact for loop in totals for fact in means.summed_bounds(place, loop)]
    yield [*sums.cauchy_schwarz(place, pool), *products_of_vectors(place, pool)]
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
