"""The stored lemmas of `verify.lemmas`, cited where a claim has their shape."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from ...checker.interface.abstract import polynomials
from ...language.abstract.shapes import at_member
from ...language.binding import replaced
from ...language.heads import ALL, ENTRY, MEAN, SUM_OF, SUPREMUM
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, number, variables, walk
from .algebra import (
    Algebra,
    Polynomial,
    closed_terms,
    head_of,
    is_closed,
    linear_part,
    subterms,
    tree_of,
)
from .facts import Fact
from .place import Effort, Place, found
from .ranges import ends


def of_draws(algebra: Algebra, source: Node) -> dict[str, Node]:
    assert isinstance(source, Call)
    each, count = source.args
    return {"X": algebra.shapes.carrier(each), "D": each, "n": count}


def by_place(algebra: Algebra, loop: Node, draws: Symbol, count: Node) -> tuple[Symbol, Node, Symbol] | None:
    """Of a sum or a mean with one term for each draw: a variable for the draw, the term, and the place."""
    if not (
        isinstance(loop, Call) and loop.head in (SUM_OF, MEAN, ALL) and loop.args[1] == Call("range", (ZERO, count))
    ):
        return None
    index, body = algebra.shapes.opened(loop)
    entry = Call(ENTRY, (draws, index))
    draw = algebra.shapes.new("x", algebra.shapes.of(entry))
    term = replaced(body, entry, draw)
    return None if draws.name in variables(term) else (draw, term, index)


def moments(place: Place, mean: Call) -> Iterator[Fact]:
    """What the lemmas say of a mean over draws or signs."""
    algebra, source = place.algebra, mean.args[1]
    if mean.head != MEAN or not isinstance(source, Call) or source.head not in ("iid", "signs"):
        return
    draws, body = algebra.shapes.opened(mean)
    count = source.args[-1]
    if not isinstance(body, Call):
        return
    is_square = body.head == "**" and algebra.polynomial(body.args[1]) == polynomials.constant(2)
    if source.head == "iid":
        yield from _of_a_square(place, source, body.args[0], draws) if is_square else ()
    elif body.head == SUPREMUM and head_of(body.args[1]) == "range":
        yield from _largest(place, body, draws, count)
    elif is_square or body.head == "exp":
        signed = signed_terms(algebra, algebra.polynomial(body.args[0]), draws, count)
        if signed and signed[2] == SUM_OF:
            id, exponent = ("square-of-a-signed-sum", {}) if is_square else ("signed-sum", {"t": signed[1]})
            yield from found(place.cited(id, n=count, a=signed[0], **exponent))


def _of_a_square(place: Place, source: Call, total: Node, draws: Symbol) -> Iterator[Fact]:
    algebra, values = place.algebra, of_draws(place.algebra, source)
    if (each := by_place(algebra, total, draws, values["n"])) and each[2].name not in variables(each[1]):
        id = "square-of-a-sum" if head_of(total) == SUM_OF else "square-of-an-average"
        yield from found(place.cited(id, **values, Z=algebra.function(values["X"], each[1], each[0])))


def signed_terms(algebra: Algebra, terms: Polynomial, signs: Symbol, count: Node) -> tuple[Call, Node, str] | None:
    """Of a multiple of a sum or a mean with random signs: its weights, the multiple of their sum, and which it is."""
    if len(terms) != 1:
        return None
    [(monomial, c)] = terms.items()
    inside = [base for base, power in monomial if signs.name in variables(base) for _ in range(power)]
    if len(inside) != 1 or not (each := by_place(algebra, inside[0], signs, count)):
        return None
    sign, term, index = each
    parts = linear_part(algebra.polynomial(term), sign)
    if not parts or parts[1] or sign.name in variables(tree_of(parts[0])):
        return None
    scale = tree_of({tuple(power for power in monomial if power[0] != inside[0]): Fraction(c)})
    weights = algebra.function(Call("range", (ZERO, count)), tree_of(parts[0]), index)
    return weights, scale, head_of(inside[0])


def _largest(place: Place, maximum: Call, signs: Symbol, count: Node) -> Iterator[Fact]:
    """Massart's lemma."""
    algebra, (member, body) = place.algebra, place.algebra.shapes.opened(maximum)
    signed = signed_terms(algebra, algebra.polynomial(body), signs, count)
    if signed and signed[1:] == (ONE, MEAN) and isinstance(maximum.args[1], Call):
        family = algebra.function(maximum.args[1], signed[0], member)
        if known := ends(place, family):
            is_even = place.prove(Call(">=", (call("+", *known), ZERO)), Effort.LIGHT) is not None
            size = known[1] if is_even else call("-", known[0])
            yield from found(place.cited("massart", n=count, K=maximum.args[1].args[1], a=family, c=size))


def by_second_moments(place: Place, claim: Call) -> Iterator[Fact]:
    """For the squares, the sizes and the products under the means of the claim as it was written."""
    algebra, parts = place.algebra, written_parts(place, claim)
    squared, has_root = [*filter(None, map(_root, parts))], "sqrt" in map(head_of, parts)
    means = [part for part in parts if part.head == MEAN and head_of(part.args[1]) != "range"]
    for mean in means if has_root or set(means) & set(squared) else ():
        draw, body = algebra.shapes.opened(mean)
        if isinstance(body, Call) and body.head == "abs":
            yield from found(place.cited("mean-size", **as_variable(algebra, mean.args[1], body.args[0], draw)))
        elif mean in squared and body in (
            _root(at_member(each, draw)) for each in means if each.args[1] == mean.args[1]
        ):
            e, g = (algebra.function(mean.args[1], each, draw) for each in (ONE, body))
            yield from found(place.law("cauchy-schwarz for means", Effort.FULL, e=e, g=g))
    for first, second in combinations((mean for mean in means if _root(mean.args[0])), 2):
        draw, body = algebra.shapes.opened(first)
        one, other = _root(body), _root(at_member(second, draw)) if second.args[1] == first.args[1] else None
        if one and other and (has_root or set(means) & set(squared)):
            values = as_variable(algebra, first.args[1], one, draw)
            yield from found(place.cited("cauchy-schwarz", **values, Y=algebra.function(values["W"], other, draw)))
    rooted = [mean for root in parts if root.head == "sqrt" for mean in means if mean in _factors(root.args[0])]
    if len(rooted) == 2 and rooted[0].args[1] == rooted[1].args[1]:
        yield from _below_both(place, claim, *rooted)


def _factors(term: Node) -> list[Node]:
    is_product = isinstance(term, Call) and term.head == "*"
    return [each for part in term.args for each in _factors(part)] if isinstance(term, Call) and is_product else [term]


def _below_both(place: Place, claim: Call, first: Call, second: Call) -> Iterator[Fact]:
    """For the latest mean of absolute values, in the claim or in a fact, or else for the claim's only other mean."""
    algebra, source = place.algebra, first.args[1]
    formulas = (claim, *(fact.formula for fact in reversed(place.facts(">=", ">"))))
    means = [term for term in closed_terms(formulas) if (term.head, term.args[1:2]) == (MEAN, (source,))]
    sizes = [mean for mean in means if "abs" in map(head_of, subterms(mean))]
    alone = [mean for mean in means if mean in algebra.atoms(claim)]
    for mean in sizes[:1] or alone * (len(alone) == 1):
        draw, term = algebra.shapes.opened(mean)
        values = as_variable(algebra, source, term, draw)
        a, b = (algebra.function(values["W"], at_member(each, draw), draw) for each in (first, second))
        yield from found(place.cited("below-a-geometric-mean", **values, A=a, B=b))


def as_variable(algebra: Algebra, distribution: Node, term: Node, draw: Symbol) -> dict[str, Node]:
    whole = algebra.shapes.carrier(distribution)
    return {"W": whole, "P": distribution, "Z": algebra.function(whole, term, draw)}


def written_parts(place: Place, claim: Call) -> list[Call]:
    written = place.algebra.written.get(claim)
    parts = walk(written) if written else ()
    return list(dict.fromkeys(part for part in parts if isinstance(part, Call) and is_closed(part)))


def _root(square: Node) -> Node | None:
    """What is squared, if it is written as a square of a number."""
    is_square = isinstance(square, Call) and square.head == "**" and square.args[1] == number(2)
    return square.args[0] if isinstance(square, Call) and is_square and head_of(square.args[0]) != "norm" else None
