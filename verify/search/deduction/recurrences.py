"""What a recurrence F(t + 1) <= q*F(t) + c gives after n steps."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...checker.interface.abstract import polynomials
from ...language.abstract.domains import INTEGERS, NATURALS, indices
from ...language.abstract.formulas import for_all
from ...language.binding import generator, substitute
from ...language.formulas import conjuncts
from ...language.heads import ALL, POWERS, SUM_OF
from ...language.parser import parse
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, variables
from ..reals.drafts import attempt
from .algebra import (
    Algebra,
    Polynomial,
    cancelled,
    closed_terms,
    head_of,
    is_closed,
    leaves,
    linear_part,
    range_length,
    subterms,
    tree_of,
)
from .facts import Fact, Knowledge
from .matching import Pool, places
from .moves import by_induction
from .place import Effort, Place, found

MAX_DISTANCES = 4
_SUMS_OF_POWERS = ("k*(k - 1)/2", "k*(k - 1)*(2*k - 1)/6", "k**2*(k - 1)**2/4")


def solved(place: Place, pool: Pool, universals: Sequence[Fact]) -> list[Fact]:
    """For the recurrences of the sequences at hand, and for the sums that have closed forms."""
    facts, at_hand = list(_closed_forms(place, pool)), {where for term in pool.terms for where, _ in places(term)}
    for universal in universals:
        source, own = universal.formula.args[1], places(universal.formula)
        indexed = [where for where, value in own if where in at_hand and not is_closed(value)]
        if len(indexed) == len(set(indexed)):
            continue
        if source == NATURALS:
            ends = [value for value in pool.candidates(universal.formula) if isinstance(value, Symbol)]
            source = indices(ends[0]) if ends else source
        if isinstance(source, Call) and source.head == "range":
            for claim in place.algebra.once(("solved", universal, source), partial(_claims, place, universal, source)):
                with attempt():
                    facts += found(_by_induction(place, universal, claim, source))
    return [*facts, *(square for fact in facts for square in _distances(place, fact.formula))]


def _distances(place: Place, formula: Call) -> Iterator[Fact]:
    """That the squared distances which a telescoping sum leaves are not negative."""
    products = [term.args for term in closed_terms([formula]) if term.head == "inner"]
    pairs = [(u, v) for u, v in products if u != v and ((u, u) in products or (v, v) in products)]
    return found(*(place.law("square", u=place.algebra.term(difference(*pair))) for pair in pairs[:MAX_DISTANCES]))


def _claims(place: Place, universal: Fact, times: Call) -> list[Call]:
    """Each is a statement about the last time, or a function that gives one for any time."""
    algebra, claims = place.algebra, list[Call]()
    (t, body), k = algebra.shapes.opened(universal.formula), algebra.shapes.new("k", INTEGERS)
    for relation in conjuncts(body):
        with attempt():
            if isinstance(relation, Call) and relation.head in (">=", "=="):
                if (bound := _bound(algebra, relation, t, times.args[0], k)) is not None:
                    claims.append(algebra.function(INTEGERS, bound, k))
                if isinstance(times.args[1], Symbol):
                    claims += map(algebra.normal, _falling(algebra, relation, t, times))
    return claims


def _by_induction(place: Place, universal: Fact, claim: Call, times: Call) -> Fact | None:
    """From the recurrence and what is known of its constants, since any other fact would only be in the way."""
    algebra, (first, end) = place.algebra, times.args
    names = variables(universal.formula) | variables(times) | algebra.statement.domains.keys()
    constants = [term for term in leaves(algebra.opened(universal.formula)[1]) if term in subterms(universal.formula)]
    known = [
        fact for formula, fact in place.known.facts.items() if fact.formula.head != ALL and variables(formula) <= names
    ]
    terms = {term for term in constants if not algebra.is_scalar(term) and head_of(term) != "inner"}
    known = [fact for fact in known if algebra.is_scalar(fact.formula) or terms & leaves(fact.formula)]
    place = algebra.once(("place", universal, *known), lambda: Place(place.prover, Knowledge([universal, *known])))
    if claim.head != ALL:
        return place.law("induction", Effort.FULL, P=claim, m=first, n=end)
    if ("solved", claim) not in place.known.memory:
        assert isinstance(end, Symbol)
        step, variable, inside = place.fixing(claim)
        if (each := by_induction(inside, algebra.normal(algebra.at(claim, variable)), Effort.LIGHT, end)) is None:
            return None
        stated = {"rule": "state", "fact": claim, "proof": [step | {"proof": each}]}
        place.known.memory["solved", claim] = place.made(stated, claim)
    return place.known.memory["solved", claim]  # type: ignore[no-any-return]


def _falling(algebra: Algebra, relation: Call, t: Symbol, times: Call) -> Iterator[Node]:
    """If the recurrence says that F(t + 1) <= F(t): that the last value is the least."""
    later = tree_of(_later_terms(algebra, relation, t))
    now, last = (substitute(later, {t.name: difference(time, ONE)}) for time in (t, times.args[1]))
    if algebra.normal(Call(">=", (now, later))) == relation:
        yield from (for_all(t, times, Call(">=", (value, last))) for value in (later, now))


def _later_terms(algebra: Algebra, relation: Call, t: Symbol) -> Polynomial:
    """F(t + 1)."""

    def is_later(base: Node) -> bool:
        own = (value for _, value in places(base) if algebra.is_scalar(value) and t.name in variables(value))
        offsets = [algebra.polynomial(value).get((), 0) for value in own]
        return bool(offsets) and min(offsets) > 0 and not algebra.is_scalar(base)

    gap = algebra.gap(relation)
    bases = {base for monomial in gap for base, _ in monomial}
    later = {base for base in bases if is_later(base)}
    # A term that the recurrence has only at t + 1 is summed as it stands.
    recurring = {base for base in later if algebra.term(substitute(base, {t.name: difference(t, ONE)})) in bases}
    return {monomial: -c for monomial, c in gap.items() if any(base in recurring for base, _ in monomial)}


def _bound(algebra: Algebra, relation: Call, t: Symbol, first: Node, end: Symbol) -> Node | None:
    gap, later = algebra.gap(relation), _later_terms(algebra, relation, t)
    if not later:
        return None

    def at(time: Node) -> Node:
        return algebra.term(substitute(tree_of(later), {t.name: difference(time, ONE)}))

    rest, now = polynomials.added([gap, later]), algebra.polynomial(at(t))
    ratio = _ratio(algebra, rest, now, t)
    if t.name in variables(tree_of(ratio)):
        return None
    added = tree_of(polynomials.subtracted(rest, polynomials.multiplied(ratio, now)))
    q, power = tree_of(ratio), Call("**", (tree_of(ratio), difference(end, first)))
    if q == ONE:
        total = call("+", at(first), generator(SUM_OF, added, Call("range", (first, end)), [t]))
    elif ratio and t.name not in variables(added):
        series = Call("/", (Call("*", (added, difference(ONE, power))), difference(ONE, q)))
        total = call("+", Call("*", (power, at(first))), series)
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


def _closed_forms(place: Place, pool: Pool) -> Iterator[Fact]:
    """Of the geometric sums at hand, and of the sums of low powers."""
    algebra = place.algebra
    for loop in pool.headed(SUM_OF):
        if (length := range_length(loop)) is not None and algebra.is_scalar(algebra.opened(loop)[1]):
            k = algebra.shapes.new("k", INTEGERS)
            if (claim := _closed_form(algebra, loop, k)) is not None:
                statement = algebra.function(INTEGERS, claim, k)
                yield from found(place.law("induction", Effort.FULL, P=statement, m=ZERO, n=length))


def _closed_form(algebra: Algebra, loop: Call, k: Symbol) -> Node | None:
    """For its first k terms."""
    t, body = algebra.opened(loop)
    total = generator(SUM_OF, body, indices(k), [t])
    for degree, text in enumerate(_SUMS_OF_POWERS, start=1):
        if algebra.polynomial(body) == {((t, degree),): 1}:
            return Call("==", (total, substitute(parse(text), {"k": k})))
    if not (isinstance(body, Call) and body.head in POWERS) or t.name in variables(body.args[0]):
        return None
    parts = linear_part(algebra.polynomial(body.args[1]), t)
    if not parts or (step := polynomials.constant_value(parts[0])) not in (1, -1):
        return None
    last, first = (algebra.at(loop, end if step == 1 else difference(end, ONE)) for end in (k, ZERO))
    change = difference(last, first) if step == 1 else difference(first, last)
    return Call("==", (Call("*", (difference(body.args[0], ONE), total)), change))
