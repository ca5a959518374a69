"""Jensen's inequality: a function of a mean against the mean of that function."""

from collections.abc import Iterator

from ...checker.interface.abstract import polynomials
from ...checker.interface.algebra import derivative
from ...language.abstract.domains import REALS
from ...language.abstract.formulas import for_all
from ...language.binding import generator, replaced, substitute
from ...language.heads import MEAN
from ...language.tree import ZERO, Call, Node, call, difference, variables
from ..reals.drafts import attempt
from . import moves, standard, sums
from .algebra import (
    REAL_HEADS,
    Monomial,
    head_of,
    is_indicator,
    is_weighed,
    leaves,
    subterms,
    tree_of,
    weighed_factors,
)
from .facts import Fact
from .gathering import Gathering
from .ground import PROMISING_STEPS, by_real_rules
from .matching import Pool
from .means import MAX_KNOWN, spoken_of
from .place import Effort, Place, found

_KINKED = ("abs", "max", "min", "if", "floor", "ceil", "sign")


def by_tangents(place: Place, claim: Call, loops: list[Call]) -> Iterator[list[Fact]]:
    """Jensen's inequality: a function of a mean is the mean of its tangent there, which lies on one side of it."""
    algebra, source, gap = place.algebra, loops[0].args[1], place.algebra.gap(claim)
    curved = {m: c for m, c in gap.items() if _means_inside(m, source) and not any(b in loops for b, _ in m)}
    if claim.head != ">=" or not curved or any(loop.head != MEAN for loop in loops):
        return
    means = list(dict.fromkeys(mean for monomial in curved for mean in _means_inside(monomial, source)))
    draw, function = algebra.shapes.new("z", algebra.shapes.member(source)), tree_of(curved)
    unknowns = {mean: algebra.shapes.new("y", REALS) for mean in means}
    general = function
    for mean, unknown in sorted(unknowns.items(), key=lambda pair: -pair[0].size):
        general = replaced(general, mean, unknown)
    with attempt():
        at_means = {unknown.name: mean for mean, unknown in unknowns.items()}
        at_draw = {name: algebra.at(mean, draw) for name, mean in at_means.items()}
        slopes = (
            call("*", substitute(derivative(general, name), at_means), difference(at_draw[name], mean))
            for name, mean in at_means.items()
        )
        tangent, value = call("+", function, *slopes), substitute(general, at_draw)
        rest = tree_of(moves.under_loops(place, polynomials.subtracted(gap, curved), loops, MEAN, draw))
        above = _by_real_rules(place, algebra.function(source, Call(">=", (tangent, value)), draw), means)
        enough = above and place.stated(for_all(draw, source, Call(">=", (call("+", rest, value), ZERO))), Effort.FULL)
        if not (above and enough):
            return
        terms = algebra.function(source, call("+", rest, tangent), draw)
        yield from ([fact] for fact in found(sums.termwise(place.having([above, enough]), MEAN, terms, Effort.FULL)))


def through_a_function(place: Place, claim: Call, mean: Call, sign: int) -> Iterator[list[Fact]]:
    """The mean of a function of a term whose own mean is known, compared with the function at that mean."""
    algebra, (draw, body) = place.algebra, place.algebra.shapes.opened(mean)
    for other in [each for each in spoken_of(place, mean.args[1]) if each != mean][:MAX_KNOWN]:
        value = replaced(body, algebra.at(other, draw), other)
        if head_of(body) in REAL_HEADS and draw.name not in variables(value) and not is_indicator(body):
            rest = place.stated(replaced(claim, mean, value), Effort.FULL)
            bound = rest and place.stated(Call(">=" if sign > 0 else "<=", (mean, value)), Effort.FULL)
            yield from [[rest, bound]] if rest and bound else []


def _by_real_rules(place: Place, relation: Call, means: list[Call]) -> Fact | None:
    """At each member, with these means for unknowns of which only the signs are known."""
    algebra = place.algebra
    step, own, inside = place.fixing_anew(relation)
    claim = algebra.normal(algebra.at(relation, own))
    gathering = Gathering(inside.having(sums.signs(place, Pool(algebra, means))), claim)
    gathering.instantiate(Effort.LIGHT)
    if (proof := by_real_rules(gathering.ground(with_equations=False), 0, PROMISING_STEPS)) is None:
        return None
    return place.generalised(step, own, relation.args[1], inside.proved(claim, proof))


def _means_inside(monomial: Monomial, source: Node) -> list[Call]:
    """Those that stand under a smooth function."""
    bases = [base for base, _ in monomial if head_of(base) in REAL_HEADS]
    kinks = (term for base in bases for term in subterms(base) if term.head in _KINKED)
    if any(MEAN in map(head_of, leaves(kink)) for kink in kinks):
        return []
    inside = (leaf for base in bases for leaf in sorted(leaves(base), key=polynomials.order))
    return [leaf for leaf in inside if isinstance(leaf, Call) and (leaf.head, leaf.args[1:2]) == (MEAN, (source,))]


def of_vectors(place: Place, claim: Call) -> Iterator[Fact]:
    """Of the norm of a mean, and of its square."""
    atoms = [base for base in place.algebra.atoms(claim) if isinstance(base, Call)]
    yield from found(*(_of_square(place, mean) for mean in atoms if is_weighed(mean)))
    yield from found(*(_of_norm(place, norm.args[0]) for norm in atoms if norm.head == "norm"))


def _of_square(place: Place, double: Call) -> Fact | None:
    """The normal form has made it a double mean."""
    algebra, source = place.algebra, double.args[1]
    draw, inner = algebra.opened(double)
    match inner:
        case Call(head, (Call("inner"), own, _)) if (head, own) == (MEAN, source):
            product = algebra.at(inner, draw)
            mean = generator(MEAN, product.args[0], source, [draw]) if isinstance(product, Call) else None
            if mean and head_of(product) == "inner" and algebra.term(Call("inner", (mean, mean))) == double:
                return place.law("square", u=mean)
    return None


def _of_norm(place: Place, vector: Node) -> Fact | None:
    algebra, terms = place.algebra, place.algebra.polynomial(vector)
    means = weighed_factors(terms)
    if len(sources := {mean.args[1] for mean in means}) != 1:
        return None
    draw = algebra.shapes.new("z", algebra.shapes.member(source := sources.pop()))
    term = tree_of(moves.under_loops(place, terms, means, MEAN, draw))
    return place.cited("norm-of-a-mean", **standard.as_variable(algebra, source, term, draw))
