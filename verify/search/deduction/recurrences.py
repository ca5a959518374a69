"""What a recurrence F(t + 1) <= q*F(t) + c gives after n steps."""

from collections.abc import Iterator, Sequence

from ...checker.interface.abstract import polynomials
from ...language.abstract.domains import NATURALS, indices
from ...language.abstract.formulas import for_all
from ...language.binding import generator, substitute
from ...language.formulas import conjuncts
from ...language.heads import SUM_OF
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, variables
from ..reals.drafts import attempt
from .algebra import Algebra, Polynomial, cancelled, head_of, tree_of
from .facts import Fact
from .matching import Pool, places
from .moves import by_induction
from .place import Effort, Place, found


def solved(place: Place, pool: Pool, universals: Sequence[Fact]) -> Iterator[Fact]:
    algebra = place.algebra
    for universal in universals:
        source = universal.formula.args[1]
        if not (source == NATURALS or (isinstance(source, Call) and source.head == "range" and source.args[0] == ZERO)):
            continue
        t, body = algebra.shapes.opened(universal.formula)
        ends: list[Node] = [value for value in pool.candidates(universal.formula) if isinstance(value, Symbol)]
        ends = [source.args[1]] if isinstance(source, Call) and isinstance(source.args[-1], Symbol) else ends
        for relation in conjuncts(body):
            for end in ends[:1] if head_of(relation) in (">=", "==") else ():
                with attempt():
                    assert isinstance(relation, Call)
                    assert isinstance(end, Symbol)
                    if (bound := _bound(algebra, relation, t, end)) is not None:
                        claim = algebra.normal(bound)
                        if proof := by_induction(place.having([universal]), claim, Effort.FULL, end):
                            yield place.made({"rule": "state", "fact": claim, "proof": proof}, claim)
                    if falling := _falling(algebra, relation, t, end):
                        yield from found(place.having([universal]).stated(falling, Effort.MOVES))


def _falling(algebra: Algebra, relation: Call, t: Symbol, end: Symbol) -> Node | None:
    """If the recurrence says that F(t + 1) <= F(t): that the last value is the least."""
    later = tree_of(_later_terms(algebra, relation, t))
    now, last = (substitute(later, {t.name: difference(time, ONE)}) for time in (t, end))
    is_monotone = algebra.normal(Call(">=", (now, later))) == relation
    return (
        for_all(t, indices(end), Call("and", (Call(">=", (later, last)), Call(">=", (now, last)))))
        if is_monotone
        else None
    )


def _later_terms(algebra: Algebra, relation: Call, t: Symbol) -> Polynomial:
    """F(t + 1)."""

    def is_later(base: Node) -> bool:
        own = (value for _, value in places(base) if algebra.is_scalar(value) and t.name in variables(value))
        offsets = [algebra.polynomial(value).get((), 0) for value in own]
        return bool(offsets) and min(offsets) > 0 and not algebra.is_scalar(base)

    return {
        monomial: -c for monomial, c in algebra.gap(relation).items() if any(is_later(base) for base, _ in monomial)
    }


def _bound(algebra: Algebra, relation: Call, t: Symbol, end: Symbol) -> Node | None:
    gap, later = algebra.gap(relation), _later_terms(algebra, relation, t)
    if not later:
        return None

    def at(time: Node) -> Node:
        return algebra.term(substitute(tree_of(later), {t.name: difference(time, ONE)}))

    rest, now = polynomials.added([gap, later]), algebra.polynomial(at(t))
    ratio = _ratio(algebra, rest, now, t)
    added = tree_of(polynomials.subtracted(rest, polynomials.multiplied(ratio, now)))
    q, power = tree_of(ratio), Call("**", (tree_of(ratio), end))
    if q == ONE:
        total = call("+", at(ZERO), generator(SUM_OF, added, indices(end), [t]))
    elif ratio and t.name not in variables(added):
        series = Call("/", (Call("*", (added, difference(ONE, power))), difference(ONE, q)))
        total = call("+", Call("*", (power, at(ZERO))), series)
    else:
        return None
    return Call(relation.head, (total, at(end)))


def _ratio(algebra: Algebra, rest: Polynomial, now: Polynomial, t: Symbol) -> Polynomial:
    """By which the terms of one kind in `rest` exceed those in `now`."""

    def coefficient(polynomial: Polynomial, kind: polynomials.Monomial) -> Polynomial:
        return {tuple(p for p in m if p not in kind): c for m, c in polynomial.items() if varying(m) == kind}

    def varying(monomial: polynomials.Monomial) -> polynomials.Monomial:
        return tuple(power for power in monomial if t.name in variables(power[0]))

    kind = varying(next(iter(now)))
    return cancelled(polynomials.multiplied(coefficient(rest, kind), algebra.inverse(coefficient(now, kind))))
