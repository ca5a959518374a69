"""What the laws of inner products say of the vectors at hand."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ...checker.interface.abstract import polynomials
from ...language.tree import Call, Node, call, difference
from .algebra import Algebra, head_of, linear_part, tree_of
from .facts import Fact
from .matching import Pool
from .place import Effort, Place, found

MAX_NORMS = 6


def vectors_in(algebra: Algebra, trees: Sequence[Node]) -> list[Node]:
    """The vectors that are no combination of others."""
    own = Pool(algebra, trees)
    listed = [term for term in (*own.symbols, *own.terms) if algebra.shapes.sort(term) == "space"]
    return [term for term in listed if head_of(term) != "0 vector"]


def vector_facts(place: Place, pool: Pool, facts: Sequence[Fact]) -> Iterator[Fact]:
    norms = [term.args[0] for term in pool.headed("norm")][:MAX_NORMS]
    squared = [term.args[0] for term in pool.headed("inner") if term.args[0] == term.args[1]]
    yield from found(*(place.law("square", u=u) for u in dict.fromkeys((*norms, *squared))))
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
    if len(polynomial) == 1:
        [(monomial, c)] = polynomial.items()
        scale, vector = algebra.parted(monomial, c)
        yield from found(place.law("scaling", u=vector, r=tree_of(scale)) if monomial[1:] else None)
        return
    parts = [part for v in norms if v != u for part in (v, call("-", v))]
    parts += [tree_of({monomial: c}) for monomial, c in polynomial.items()][:2]
    for part in parts:
        rest = algebra.term(difference(u, part))
        if len(algebra.polynomial(rest)) <= len(polynomial):
            yield from found(place.law("triangle", u=part, v=rest))
