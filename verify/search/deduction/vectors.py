"""What the laws of inner products say of the vectors at hand."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ...checker.interface.abstract import polynomials
from ...language.abstract.domains import ORIGIN, SPACE
from ...language.abstract.formulas import for_all
from ...language.binding import generator, substitute
from ...language.formulas import TRUE
from ...language.heads import MEAN, SUM_OF
from ...language.tree import ONE, ZERO, Call, Node, call, difference
from .algebra import (
    Algebra,
    Polynomial,
    closed_terms,
    head_of,
    is_aggregate,
    linear_part,
    range_length,
    subterms,
    tree_of,
)
from .equations import Equations
from .facts import Fact
from .matching import Pool
from .place import Effort, Place, found

MAX_NORMS = 6
MAX_PROJECTIONS = 8


def vectors_in(algebra: Algebra, trees: Sequence[Node]) -> list[Node]:
    """The vectors that are no combination of others."""
    own = Pool(algebra, trees)
    listed = [term for term in (*own.symbols, *own.terms) if algebra.shapes.sort(term) == "space"]
    return [term for term in listed if head_of(term) != "0 vector"]


def _projections(place: Place, pool: Pool, facts: Sequence[Fact], equations: Equations) -> Iterator[Fact]:
    """Of the equations that replace no term, on the vectors at hand."""
    solved = {each.fact for each in equations.replacements}
    for fact in facts:
        has_mean = any(map(is_aggregate, subterms(fact.formula)))  # into which an inner product moves
        if has_mean or (fact not in solved and equations.applied(fact.formula) != TRUE):
            vectors = vectors_in(place.algebra, [*pool.trees, fact.formula])[:MAX_PROJECTIONS]
            yield from found(*(projected(place, fact, vector) for vector in vectors))


def projected(place: Place, equation: Fact, vector: Node) -> Fact | None:
    """The inner product of an equation with a vector."""
    algebra, zero = place.algebra, equation.formula.args[0]
    x = algebra.shapes.new("x", SPACE)
    product = algebra.function(SPACE, Call("inner", (x, vector)), x)
    return place.having([equation]).law("congruence", Effort.PLAIN, e=product, x=zero, y=ORIGIN)


def vector_facts(place: Place, pool: Pool, facts: Sequence[Fact], equal: Sequence[Fact]) -> Iterator[Fact]:
    """Norms are compared as the equations leave them."""
    equal = [fact for fact in equal if fact.formula.args[1] == ORIGIN]
    equations = Equations(place.algebra, equal)
    yield from _projections(place, pool, equal, equations)
    lengths = (equations.applied(Call(">=", (term, ZERO))) for term in pool.headed("norm"))
    norms = [term.args[0] for term in closed_terms(lengths) if term.head == "norm"][:MAX_NORMS]
    yield from found(*(place.law("norm", u=term.args[0]) for term in pool.headed("norm")[:MAX_NORMS]))
    squared = [term.args[0] for term in pool.headed("inner") if term.args[0] == term.args[1]]
    yield from found(*(place.law("square", u=u) for u in dict.fromkeys((*norms, *squared, *pool.vectors))))
    yield from found(*(place.law("norm", u=u) for u in norms))
    for fact in facts:
        yield from _squared_bound(place, fact)
    for u, v in combinations(norms, 2):
        yield from found(place.law("cauchy-schwarz", u=u, v=v))
    for u in norms:
        yield from _split_norm(place, u, norms)


def _squared_bound(place: Place, fact: Fact) -> Iterator[Fact]:
    algebra, formula = place.algebra, fact.formula
    for norm in algebra.atoms(formula) if formula.head in (">=", ">", "==") else ():
        parts = linear_part(algebra.gap(formula), norm) if isinstance(norm, Call) and norm.head == "norm" else None
        slope = polynomials.constant_value(parts[0]) if parts else None
        if parts and slope and (slope < 0 or formula.head == "==") and isinstance(norm, Call):
            bound = tree_of(polynomials.scaled(parts[1], -1 / slope))
            yield from found(place.having([fact]).law("norm bound", Effort.PLAIN, u=norm.args[0], r=bound))


def _split_norm(place: Place, u: Node, norms: Sequence[Node]) -> Iterator[Fact]:
    algebra = place.algebra
    polynomial = algebra.polynomial(u)
    yield from _scaled_norm(place, u)
    sized = {_direction(algebra, algebra.polynomial(v)) for v in norms if v != u}
    parts = [part for v in norms if v != u for part in (v, call("-", v))]
    parts += [tree_of({monomial: c}) for monomial, c in polynomial.items()][:2]
    parts += [tree_of(own) for own in _by_coefficient(algebra, polynomial)]
    for part in dict.fromkeys(map(algebra.term, parts)):
        rest = algebra.term(difference(u, part))
        if {_direction(algebra, algebra.polynomial(each)) for each in (part, rest)} <= sized:
            yield from found(place.law("triangle", u=part, v=rest))
            for each in (part, rest):
                yield from _scaled_norm(place, each)


def _by_coefficient(algebra: Algebra, polynomial: Polynomial) -> list[Polynomial]:
    """Its terms with one number for a factor, as w*(u - v) is in x + w*u - w*v."""
    groups: dict[object, Polynomial] = {}
    for monomial, c in polynomial.items():
        groups.setdefault(next(iter(algebra.parted(monomial, c)[0])), {})[monomial] = c
    return list(groups.values())


def _factored(algebra: Algebra, polynomial: Polynomial) -> tuple[Node, Node]:
    """A number and a vector whose product it is. The number is 1 unless it is plain to see."""
    return algebra.once(("factored", *polynomial.items()), lambda: _common_factor(algebra, polynomial))


def _common_factor(algebra: Algebra, polynomial: Polynomial) -> tuple[Node, Node]:
    coefficients: dict[Node, Polynomial] = {}
    for monomial, c in polynomial.items():
        scale, vector = algebra.parted(monomial, c)
        coefficients[vector] = polynomials.added([coefficients.get(vector, {}), scale])
    units = {vector: polynomials.content(scale) for vector, scale in coefficients.items()}
    scales = {tree_of(polynomials.scaled(scale, 1 / units[vector])) for vector, scale in coefficients.items()}
    if len(scales) != 1:
        return ONE, tree_of(polynomial)
    return scales.pop(), tree_of({((vector, 1),): unit for vector, unit in units.items()})


def _direction(algebra: Algebra, polynomial: Polynomial) -> Node:
    return (
        next(iter(algebra.polynomial(Call("norm", (_factored(algebra, polynomial)[1],)))), ((ONE, 1),))[0][0]
        if polynomial
        else ONE
    )


def _scaled_norm(place: Place, u: Node) -> Iterator[Fact]:
    scale, vector = _factored(place.algebra, place.algebra.polynomial(u))
    return found(place.law("scaling", u=vector, r=scale) if scale != ONE else None)


def products_of_vectors(place: Place, pool: Pool) -> Iterator[Fact]:
    """Cauchy and Schwarz's bound on each inner product of two vectors whose lengths are at hand."""
    sized = {term.args[0] for term in pool.headed("norm", "inner") if term.args[0] == term.args[-1]}
    yield from found(*(place.law("squared cauchy-schwarz", u=u, v=v) for u, v in combinations(pool.vectors[:3], 2)))
    for term in pool.headed("inner")[: 2 * MAX_NORMS]:
        if term.args[0] != term.args[1] and sized.issuperset(term.args):
            yield from found(place.law("squared cauchy-schwarz", u=term.args[0], v=term.args[1]))
    for loop in pool.headed(MEAN, SUM_OF):
        yield from found(_variance(place, loop))


def _variance(place: Place, loop: Call) -> Fact | None:
    """If this is the square of a mean or a sum of vectors: that their squared distances from their mean are >= 0."""
    algebra, source = place.algebra, loop.args[1]
    variable, inner = algebra.opened(loop)
    if not (isinstance(inner, Call) and (inner.head, inner.args[1:2]) == (loop.head, (source,))):
        return None
    match algebra.at(inner, variable):
        case Call("inner", (u, v)) if u == v:
            total: Node = generator(loop.head, u, source, [variable])
        case _:
            return None
    offset = difference(u, Call("/", (total, range_length(loop) or ONE)) if loop.head == SUM_OF else total)
    each = algebra.normal(for_all(variable, source, Call(">=", (Call("inner", (offset, offset)), ZERO))))
    step, own, inside = place.fixing(each)
    square = inside.law("square", u=algebra.term(substitute(offset, {variable.name: own})))
    proof = [step | {"proof": [{"rule": "recall", "of": square}]}]
    known = place.having([place.proved(each, proof)])
    terms = algebra.function(source, Call("inner", (offset, offset)), variable)
    return square and known.law(loop.head.removesuffix(" for"), Effort.FULL, e=terms)
