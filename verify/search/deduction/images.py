"""Known bounds, carried through a square, a logarithm or an inverse that the claim has, or taken to a limit."""

from collections.abc import Iterator, Sequence

from ...language.abstract.domains import parts_of
from ...language.formulas import conjuncts
from ...language.tree import INFINITY, MINUS_INFINITY, ONE, Call, Node, call, difference, number, variables
from ..reals.drafts import attempt
from .algebra import Polynomial, head_of, subterms, tree_of
from .facts import Fact, Knowledge
from .ground import Ground, linked
from .place import Effort, Place, found

MAX_IMAGES = 6


def monotone_images(place: Place, ground: Ground) -> Iterator[Fact]:
    algebra, rows = place.algebra, [row for row in linked(ground, 2) if row[1].head in (">=", ">")]
    monomials = {monomial for formula in (ground.claim, *(row[1] for row in rows)) for monomial in algebra.gap(formula)}
    known, wanted = Place(place.prover, Knowledge([])).having(restated(place, ground, row) for row in rows), []
    for _, formula in rows:
        gap = algebra.gap(formula)
        larger, smaller = ({m: abs(c) for m, c in gap.items() if (c > 0) == side} for side in (True, False))
        alone = [
            base
            for side in (larger, smaller)
            if len(side) == 1
            for m in side
            for base, _ in m
            if not algebra.is_scalar(base)
        ]
        if not (larger and smaller and alone) or all(map(_has_product, (larger, smaller))):
            continue
        sides = tree_of(larger), tree_of(smaller)
        if any((base, 2) in monomial for base in alone for monomial in monomials):
            wanted.append(Call(">=", tuple(Call("**", (side, number(2))) for side in sides)))
        if any((Call("/", (ONE, base)), 1) in monomial for base in alone for monomial in monomials):
            wanted.append(Call("<=", tuple(Call("/", (ONE, side)) for side in sides)))
        if has_logarithms(ground.claim):
            wanted.append(Call(">=", tuple(Call("log", (side,)) for side in sides)))
    return found(*(known.stated(claim, Effort.FULL) for claim in wanted[:MAX_IMAGES]))


def has_logarithms(claim: Call) -> bool:
    return any(term.head in ("log", "log2") for term in subterms(claim))


def _has_product(side: Polynomial) -> bool:
    """With inner products on both sides, a fact is most likely an expanded square."""
    return any(head_of(base) == "inner" for monomial in side for base, _ in monomial)


def restated(place: Place, ground: Ground, row: tuple[Fact, Call]) -> Fact:
    """The fact as the equations leave it."""
    fact, formula = row
    proof = [{"rule": "recall", "of": fact, **ground.equations.fields([formula, fact.formula])}]
    return fact if formula == fact.formula else place.proved(formula, proof)


def limits(place: Place, universals: Sequence[Fact]) -> Iterator[Fact]:
    """What a polynomial bound that holds for each s > 0 says at 0, and likewise at any open end."""
    algebra = place.algebra
    for universal in universals:
        kind, ends = parts_of(universal.formula.args[1])
        for side in (0, 1) if kind.startswith("reals") else ():
            if kind[-2 + side] in "()" and ends[side] not in (INFINITY, MINUS_INFINITY):
                s = algebra.shapes.new("s", universal.formula.args[1])
                body = algebra.at(universal.formula, call("+", ends[side], call("-", s) if side else s))
                width = ONE if ends[1 - side] in (INFINITY, MINUS_INFINITY) else difference(ends[1], ends[0])
                for relation in conjuncts(body):
                    with attempt():
                        if head_of(relation) in (">=", ">") and (parts := _by_powers(algebra.gap(relation), s)):  # type: ignore[arg-type]
                            u, v, w = parts
                            yield from found(
                                place.having([universal]).law("limit", Effort.FULL, u=u, v=v, w=w, r=width)
                            )


def _by_powers(polynomial: Polynomial, variable: Node) -> list[Node] | None:
    """The coefficients of a quadratic."""
    parts: list[Polynomial] = [{}, {}, {}]
    for monomial, c in polynomial.items():
        power, rest = dict(monomial).get(variable, 0), tuple(each for each in monomial if each[0] != variable)
        if power > 2 or any(variables(variable) & variables(base) for base, _ in rest):
            return None
        parts[power][rest] = c
    return list(map(tree_of, parts))
