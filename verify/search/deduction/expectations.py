"""A mean over independent draws, worked out in means over one draw.

It moves into sums, whose diagonal is set apart; and it splits over a product, as which an exponential or an event may
be written.
"""

from ...checker.interface.abstract import PRODUCTS, of_product, polynomials
from ...language.abstract.domains import indices
from ...language.abstract.formulas import both, for_all
from ...language.binding import generator, replaced
from ...language.formulas import TRUE, conjuncts
from ...language.heads import ALL, ANY, APPLY, BINDERS, MEAN, PRODUCT_OF, SUM_OF, SUPREMUM
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, variables
from ..reals.drafts import Stuck, attempt
from . import draws, products, standard, sums
from .algebra import (
    Algebra,
    closed_terms,
    head_of,
    indicator,
    is_closed,
    is_indicator,
    is_over_range,
    subterms,
    tree_of,
)
from .equations import Equations, Replacement
from .facts import Fact
from .place import Effort, Place, found

MAX_REWRITES = 16


def is_simple(algebra: Algebra, loop: Call) -> bool:
    """Whether it is a mean over draws, or a sum of such, of a form that may be worked out."""
    if is_over_draws(loop):
        return _is_simple(algebra, *algebra.opened(loop))
    body = algebra.opened(loop)[1] if is_over_range(loop) and loop.head in (SUM_OF, MEAN) else ZERO
    return isinstance(body, Call) and body.head in (SUM_OF, MEAN) and is_simple(algebra, body)


def evaluated(place: Place, mean: Call) -> Fact | None:
    """An equation for it, in which no mean over several draws is left."""
    key = ("evaluated", mean)
    if place.known.recalled(key) is None and key not in place.known.memory:
        fact = None
        with attempt():
            fact = _equation(place, mean)[1]
        place.known.memory[key] = fact
    return place.known.recalled(key)  # type: ignore[no-any-return]


def is_over_draws(term: Node) -> bool:
    return isinstance(term, Call) and term.head == MEAN and head_of(term.args[1]) in PRODUCTS


def _is_simple(algebra: Algebra, drawn: Symbol, body: Node) -> bool:
    if isinstance(body, Call) and is_indicator(body):
        varying = both(*(part for part in conjuncts(body.args[0]) if drawn.name in part.free))
        body = _at_no_place(algebra, algebra.normal(varying)) or body
    if isinstance(body, Call) and (body.head == "exp" or is_indicator(body)):
        heads = [term.head for term in subterms(body) if drawn.name in term.free and term.head in BINDERS]
        is_whole = any(term.head == APPLY and term.args[1] == drawn for term in subterms(body))
        allowed = {SUM_OF, MEAN} if body.head == "exp" else {ALL, ANY, SUPREMUM}
        return not is_whole and allowed.issuperset(heads) and (body.head == "exp" or len(heads) <= 1)
    return all(
        _is_simple(algebra, drawn, algebra.opened(base)[1])
        if isinstance(base, Call) and base.head in (SUM_OF, MEAN, PRODUCT_OF)
        else draws.entries_read(drawn, base) is not None
        and not any(drawn.name in term.free and term.head in BINDERS for term in subterms(base))
        for monomial in algebra.polynomial(body)
        for base, _ in monomial
        if drawn.name in variables(base)
    )


def _equation(place: Place, term: Node) -> tuple[Node, Fact]:
    """The term's value, and that it is that. Raises Stuck."""
    algebra, value, equations = place.algebra, term, Equations(place.algebra, [])
    for _ in range(MAX_REWRITES):
        loops = [each for each in closed_terms([value]) if each.head in (SUM_OF, MEAN, PRODUCT_OF)]
        loop = next((each for each in reversed(loops) if _is_open(each)), None)
        if loop is None:
            claim = algebra.normal(Call("==", (term, value)))
            if equations.applied(claim) != TRUE:
                break
            proof = [{"rule": "recall", **equations.fields([claim])}]
            return value, place.proved(claim, proof)
        if not ((fact := _rewritten(place, loop)) and fact.parts):
            break
        equation = equations.applied(fact.parts[0].formula)
        equations.replacements.append(Replacement(fact.parts[0], equation, loop))
        value = algebra.term(replaced(value, loop, algebra.solved(equation, loop)))
    raise Stuck


def _is_open(loop: Call) -> bool:
    if loop.head == PRODUCT_OF:
        return products.has_equal_factors(loop)
    return any(is_over_draws(term) or (term.head, term.args[:1]) == (SUM_OF, (ONE,)) for term in subterms(loop))


def _rewritten(place: Place, loop: Call) -> Fact | None:
    if loop.head == PRODUCT_OF:
        return products.as_power(place, loop)
    if loop.args[0] == ONE:
        return place.law("count", e=place.algebra.terms_of(loop))
    if not is_over_draws(loop):
        return _term_by_term(place, loop)
    if fact := draws.reduced(place, loop, ()):
        return fact
    if factored := as_product(place, loop):
        return _with_other_terms(place, loop, *factored)
    if is_indicator(loop.args[0]):
        return _of_event(place, loop)
    if not (nested := sums.nested_terms(place.algebra, loop)):
        return None
    return sums.exchanged(place, loop) if is_over_range(nested[0]) else _with_range_first(place, loop)


def _with_range_first(place: Place, mean: Call) -> Fact | None:
    """Where its term is another mean, a sum inside that comes out, which needs no mean to be finite."""
    algebra, (step, drawn, inside) = place.algebra, place.fixing_anew(mean)
    term = algebra.at(mean, drawn)
    nested = sums.nested_terms(algebra, term) if isinstance(term, Call) and term.head == MEAN else None
    if not (isinstance(term, Call) and nested and is_over_range(nested[0]) and (fact := sums.exchanged(inside, term))):
        return None
    terms = algebra.function(mean.args[1], algebra.solved(fact.formula, term), drawn)
    return _with_other_terms(place, mean, terms, place.generalised(step, drawn, mean.args[1], fact))


def _term_by_term(place: Place, loop: Call) -> Fact | None:
    """Where a term reads the draw of its own place and that of another, the two may be the same."""
    algebra, (step, own, inside) = place.algebra, place.fixing_anew(loop)
    body = algebra.at(loop, own)
    others = (index for index in _places_read(algebra, body) if own.name not in variables(index))
    diagonal = next((i for i in others if inside.prove(Call("!=", (own, i)), Effort.LIGHT) is None), None)
    if diagonal is None or not is_over_range(loop):
        value, each = _equation(inside, body)
        known = place.having([place.generalised(step, own, loop.args[1], each)])
        terms = algebra.function(loop.args[1], difference(body, value), own)
        return sums.termwise(known, loop.head, terms, Effort.LIGHT, "==")
    name, apart = inside.supposing(premise := Call("!=", (own, diagonal)))
    value, each = _equation(apart, body)
    known = place.having([place.generalised(step, own, loop.args[1], inside.discharged(name, premise, each))])
    terms = algebra.function(loop.args[1], difference(body, value), own)
    id = "one-term" if loop.head == SUM_OF else "one-term-of-a-mean"
    return known.cited(id, n=sums.length_of(loop), i=diagonal, g=terms)


def _places_read(algebra: Algebra, term: Node) -> list[Node]:
    """By those of its means over draws that read two."""
    means = (algebra.opened(each) for each in closed_terms([term]) if is_over_draws(each))
    entries = (draws.entries_read(*each) or [] for each in means)
    return [entry.args[1] for own in entries if own[1:] for entry in own if is_closed(entry.args[1])]


def as_product(place: Place, mean: Call) -> tuple[Call, Fact] | None:
    """Of the mean of a sum's exponential, or of two products: its terms as products, and that they are the same."""
    algebra, head = place.algebra, head_of(mean.args[0])
    if not is_over_draws(mean) or (head != "exp" and PRODUCT_OF not in map(head_of, subterms(mean))):
        return None
    step, drawn, inside = place.fixing_anew(mean)
    term, count = algebra.at(mean, drawn), algebra.term(of_product("n", mean.args[1], algebra.shapes))
    assert isinstance(term, Call)
    factor = products.of_exponential if head == "exp" else products.of_products
    if not (factored := factor(inside, term, indices(count))):
        return None
    return algebra.function(mean.args[1], factored[0], drawn), place.generalised(step, drawn, mean.args[1], factored[1])


def _with_other_terms(place: Place, mean: Call, terms: Call, *known: Fact) -> Fact | None:
    algebra, (drawn, body) = place.algebra, place.algebra.shapes.opened(mean)
    gap = algebra.function(mean.args[1], difference(body, algebra.at(terms, drawn)), drawn)
    return sums.termwise(place.having(known), MEAN, gap, Effort.FULL, "==")


def _of_event(place: Place, chance: Call) -> Fact | None:
    """It is brought, step by step, to the chance that every draw lies in some event."""
    algebra, (drawn, body) = place.algebra, place.algebra.shapes.opened(chance)
    assert isinstance(body, Call)
    event = algebra.normal(body.args[0])
    if event.head == ALL:
        return _of_every_draw(place, chance, event, drawn)
    fixed = [part for part in conjuncts(event) if drawn.name not in variables(part)]
    other: Node | None = None
    if fixed:
        rest = both(*(part for part in conjuncts(event) if part not in fixed))
        other = call("*", indicator(both(*fixed)), indicator(rest))
    elif event.head == ANY:
        other = difference(ONE, indicator(algebra.opposite(event)))
    elif event.head in (">", ">=", "=="):
        other = _at_no_place(algebra, event) or _at_each_place(algebra, event)
    return _with_other_terms(place, chance, algebra.function(chance.args[1], other, drawn)) if other else None


def _at_no_place(algebra: Algebra, event: Call) -> Node | None:
    """A count or a share of errors is 0 if there is no error."""
    [count, *others] = algebra.atoms(event) if event.head in (">=", "==") and event.free else [ZERO]
    if others or not (isinstance(count, Call) and count.head in (SUM_OF, MEAN) and is_indicator(count.args[0])):
        return None
    if event not in (algebra.normal(Call(head, (count, ZERO))) for head in ("==", "<=")):
        return None
    index, term = algebra.shapes.opened(count)
    assert isinstance(term, Call)
    return indicator(for_all(index, count.args[1], algebra.opposite(algebra.normal(term.args[0]))))


def _at_each_place(algebra: Algebra, event: Call) -> Node | None:
    """A maximum is below a level if each term is."""
    for base in algebra.atoms(event) if event.head != "==" else ():
        if isinstance(base, Call) and base.head == SUPREMUM and (slope := algebra.gap(event).get(((base, 1),))):
            index, term = algebra.shapes.opened(base)
            below = event if slope < 0 else algebra.opposite(event)
            each = indicator(for_all(index, base.args[1], replaced(below, base, term)))
            return each if slope < 0 else difference(ONE, each)
    return None


def _of_every_draw(place: Place, chance: Call, event: Call, drawn: Symbol) -> Fact | None:
    algebra = place.algebra
    if head_of(chance.args[1]) != "iid":
        return None
    values = standard.of_draws(algebra, chance.args[1])
    each = standard.by_place(algebra, event, drawn, values["n"])
    if not each or each[2].name in variables(each[1]):
        return None
    marker = algebra.function(values["X"], indicator(each[1]), each[0])
    for fact in found(place.cited("every-draw", **values, Z=marker)):
        theirs = next(filter(is_over_draws, algebra.atoms(fact.formula)), None)
        if isinstance(theirs, Call) and (same := _with_other_terms(place, chance, algebra.terms_of(theirs))):
            return place.having([fact, same]).stated(replaced(fact.formula, theirs, chance), Effort.PLAIN)
    return None


def without_shift(place: Place, mean: Call) -> Fact | None:
    """Of the mean of a supremum: with what each of its terms adds alike taken out of it."""
    algebra, (drawn, supremum) = place.algebra, place.algebra.shapes.opened(mean)
    if not (isinstance(supremum, Call) and supremum.head == SUPREMUM):
        return None
    member, body = algebra.shapes.opened(supremum)
    terms = algebra.polynomial(body)
    shift = {m: c for m, c in terms.items() if all(member.name not in variables(base) for base, _ in m)}
    if drawn.name not in variables(tree_of(shift)):
        return None
    rest = generator(SUPREMUM, tree_of(polynomials.subtracted(terms, shift)), supremum.args[1], [member])
    return _with_other_terms(place, mean, algebra.function(mean.args[1], call("+", rest, tree_of(shift)), drawn))
