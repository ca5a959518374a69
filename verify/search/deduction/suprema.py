"""A supremum on the larger side of a comparison, taken at one of its members."""

from collections.abc import Iterator

from ...language.abstract.domains import REALS
from ...language.abstract.formulas import FALSE
from ...language.abstract.shapes import at_member
from ...language.binding import generator, replaced
from ...language.heads import ANY, MEAN, SUPREMUM
from ...language.tree import ZERO, Call, Node, Symbol, number, variables
from . import moves, relations
from .algebra import closed_terms, head_of, linear_part, subterms
from .ceilings import stated_bounds
from .facts import Fact, Step, Steps
from .matching import Pool
from .peaks import zeros
from .place import Effort, Place, found
from .witnesses import constant_of

MAX_MEMBERS = 3  # at which it is tried


def at_members(place: Place, claim: Call, suprema: list[Call]) -> Iterator[list[Fact]]:
    """A supremum on the larger side is at least its term at the member that was fixed last, or at another at hand."""
    algebra = place.algebra
    choices = [_members(place, claim, supremum) for supremum in suprema]
    for members in zip(*choices, strict=False):
        bounds = [
            place.law("upper bound", Effort.FULL, e=algebra.terms_of(supremum), x=member)
            for supremum, member in zip(suprema, members, strict=True)
        ]
        if all(bounds):
            other: Node = claim
            for supremum, member in zip(suprema, members, strict=True):
                other = replaced(other, supremum, algebra.at(supremum, member))
            if stated := place.stated(other, Effort.FULL):
                yield [stated, *found(*bounds)]


def inside_means(place: Place, claim: Call, means: list[Call]) -> Iterator[list[Fact]]:
    """So is a supremum under a mean, where nothing else is drawn with it."""
    algebra = place.algebra
    for mean in means:
        draw, supremum = algebra.shapes.opened(mean)
        others = (term for base in algebra.atoms(claim) if base != mean for term in subterms(base))
        is_alone = mean.args[1] not in (term.args[1] for term in others if term.head == MEAN)
        if is_alone and isinstance(supremum, Call) and supremum.head == SUPREMUM:
            shape = algebra.shapes.member(supremum.args[1])
            named = map(
                Symbol, sorted(variables(claim) - algebra.statement.domains.keys())
            )  # no fact names a set's member
            for member in [each for each in (*place.fixed, *named) if Pool(algebra).fits(each, shape)][:1]:
                less = generator(MEAN, at_member(supremum, member), mean.args[1], [draw])
                if stated := place.stated(replaced(claim, mean, less), Effort.FULL):
                    yield from ([stated, own] for own in found(place.stated(Call(">=", (mean, less)), Effort.FULL)))


def _members(place: Place, claim: Call, supremum: Call) -> list[Node]:
    algebra, shape = place.algebra, place.algebra.shapes.member(supremum.args[1])
    fixed = [each for each in place.fixed if variables(each) <= variables(claim) - variables(supremum)]
    pool = Pool(algebra, [claim])
    pool.fixed = place.fixed
    constants = (constant_of(place, shape, number(value)) for value in (1, -1, 0))
    listed = [*(each for each in fixed if pool.fits(each, shape)), *pool.candidates(supremum)]
    return list(dict.fromkeys([*listed[:MAX_MEMBERS], *filter(None, constants if not listed else ())]))


def by_member(place: Place, claim: Call) -> Steps | None:
    """With a name for some member of the collection of a larger supremum, if none is at hand."""
    algebra = place.algebra
    suprema = (base for base in algebra.atoms(claim) if isinstance(base, Call) and base.head == SUPREMUM)
    for supremum in (
        each for each in suprema if moves.coefficient_sign(place, claim, each) > 0 and not _members(place, claim, each)
    ):
        if named := _with_a_member(place, supremum):
            proof = named[1].prove(claim, Effort.FULL)
            return None if proof is None else [named[0], *proof]
    return None


def _with_a_member(place: Place, supremum: Call) -> tuple[Step, Place] | None:
    variable, body = place.algebra.shapes.opened(supremum)
    is_below = place.algebra.function(supremum.args[1], Call("<=", (body, supremum)), variable)
    if (fact := place.law("some member", Effort.FULL, P=is_below)) and fact.formula.head == ANY:
        return place.known.memory.setdefault(("some member", supremum), place.obtaining(fact))  # type: ignore[no-any-return]
    return None


def by_inverse(place: Place, claim: Call) -> Steps | None:
    """Of a bound on a rising function of a supremum, such as its square: its terms are below the inverse of that."""
    algebra, unknown = place.algebra, place.algebra.shapes.new("s", REALS)
    suprema = [leaf for leaf in algebra.unknowns(claim) if isinstance(leaf, Call) and leaf.head == SUPREMUM]
    for supremum in suprema if claim.head == ">=" else ():
        gap = algebra.term(replaced(claim.args[0], supremum, unknown))
        is_linear = unknown in algebra.atoms(Call(">=", (gap, ZERO))) and linear_part(algebra.polynomial(gap), unknown)
        for bound in [] if is_linear else zeros(algebra, gap, unknown)[:1]:
            if not (named := _with_a_member(place, supremum)):
                continue
            step, after = named
            x = Symbol(step["variable"])  # its terms show that the inverse has a value
            after = after.having(found(*(after.law("upper bound", e=algebra.terms_of(each), x=x) for each in suprema)))
            stated = after.law("least bound", Effort.FULL, e=algebra.terms_of(supremum), r=bound)
            if stated and (proof := relations.fully(after.having([stated]), claim)):
                return [step, *proof]
    return None


def at_maximiser(place: Place, claim: Call) -> Steps | None:
    """Of a claim that some index will do: the one at which a maximum over the same range is attained."""
    algebra = place.algebra
    known = (base for fact in place.facts(">=", ">") for base in algebra.atoms(fact.formula))
    for maximum in dict.fromkeys(base for base in known if isinstance(base, Call) and base.head == SUPREMUM):
        is_wanted = maximum.args[1] == claim.args[1] and head_of(claim.args[1]) == "range"
        if is_wanted and not place.known.recalled(("attained", maximum)):
            for fact in found(place.law("maximum", e=algebra.terms_of(maximum))):
                step, after = place.known.memory.setdefault(("maximiser", maximum), place.obtaining(fact))
                after.known.memory["attained", maximum] = True
                index = Symbol(step["variable"])
                needed = Call("and", (Call("in", (index, claim.args[1])), at_member(claim, index)))
                if (proof := after.prove(needed, Effort.FULL)) is not None:
                    return [step, {"rule": "witness", "value": index, "proof": proof}]
    return None


def below_itself(place: Place, denied: Call) -> Steps | None:
    """An absurdity, where no member comes near a supremum: the terms then have a smaller bound."""
    algebra, known = place.algebra, place.facts(">=", ">")
    terms = closed_terms([denied, *(fact.formula for fact in known)])
    for supremum in (term for term in terms if term.head == SUPREMUM and term.args[1] == denied.args[1]):
        for bound in stated_bounds(place, supremum):
            fact = place.law("least bound", Effort.FULL, e=algebra.terms_of(supremum), r=bound)
            if fact and (proof := relations.from_these(place, FALSE, [fact, *known])):
                return proof
    return None
