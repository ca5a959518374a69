"""The inequalities that its class gives a function, at the points at hand."""

from collections.abc import Iterator
from itertools import permutations, product

from ...checker.interface.abstract import polynomials
from ...checker.interface.algebra import derivative
from ...checker.interface.proofs import Region, resolve
from ...language.abstract.domains import REALS, parts_of
from ...language.binding import generator, substitute
from ...language.functions import FUNCTIONS
from ...language.heads import ALL, APPLY, IN_SUBSET, MEAN, SUM_OF
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, variables
from ..reals.drafts import Stuck, attempt
from .algebra import Algebra, head_of, is_closed, linear_part, subterms, tree_of
from .facts import Fact
from .matching import Pool
from .place import Effort, Place, found

MAX_POINTS = 6


def class_facts(place: Place, pool: Pool, predicates: list[Call]) -> Iterator[Fact]:
    for predicate in predicates:
        function, constant = predicate.args[0], predicate.args[-1]
        points = _points(place, pool, function)
        sloped = [x for x in points if Call("grad", (function, x)) in pool.terms]
        is_bounded = any(_bounds_values(fact.formula, function) for fact in place.facts(ALL))
        match predicate.head:
            case "is_convex":
                yield from _convex(place, function, constant, points, sloped, is_bounded)
            case "is_smooth":
                strengths = [
                    other.args[1] for other in predicates if other.head == "is_convex" and other.args[0] == function
                ]
                yield from _smooth(place, function, constant, points, sloped, strengths, is_bounded)
            case "is_lipschitz":
                yield from found(place.law("slopes", f=function, L=constant))
                yield from found(*(place.law("gradient bound", f=function, L=constant, x=x) for x in sloped))
            case "is_increasing":
                yield from found(place.law("rises", f=function))
        if is_bounded and predicate.head in ("is_smooth", "is_differentiable"):
            for x in points:
                opposite = (difference(call("+", x, x), y) for y in points if y != x and not sloped)
                steps = (*points, *opposite, difference(x, Call("grad", (function, x))))
                yield from found(*(place.law("stationary", f=function, x=x, y=y) for y in steps if y != x))


def _bounds_values(universal: Call, function: Node) -> bool:
    """Whether it says something of the function at every point."""
    applied = (term for term in subterms(universal) if term.head == APPLY and term.args[0] == function)
    return any(isinstance(term.args[1], Symbol) and not is_closed(term.args[1]) for term in applied)


def _convex(
    place: Place, f: Node, mu: Node, points: list[Node], sloped: list[Node], is_bounded: bool
) -> Iterator[Fact]:
    for x, y in product(sloped if sloped or len(points) > 4 else points, points):
        yield from found(place.law("tangent", f=f, mu=mu, x=x, y=y) if x != y else None)
    for x, y in permutations(points if is_bounded else (), 2):
        yield from found(place.law("growth", f=f, mu=mu, x=x, y=y))
    for point in points:
        yield from _jensen(place, f, point)
    for between, x, y in permutations(points, 3):
        yield from _chord(place, f, mu, between, x, y)


def _chord(place: Place, f: Node, mu: Node, between: Node, x: Node, y: Node) -> Iterator[Fact]:
    algebra, share = place.algebra, _share(place.algebra, between, x, y)
    is_written = share is not None
    if share is None and algebra.shapes.is_number(x):
        order = Call("and", (Call("<=", (x, between)), Call("<=", (between, y)), Call("<", (x, y))))
        is_ordered = place.prove(order, Effort.PLAIN) is not None
        share = algebra.term(Call("/", (difference(y, between), difference(y, x)))) if is_ordered else None
    if share is not None and (fact := _at(place, place.law("chords", f=f, mu=mu), x, y, share)):
        yield fact
        if not is_written:
            point, z = _mixed(algebra, share, x, y), algebra.shapes.new("x", REALS)
            e = algebra.function(REALS, Call(APPLY, (f, z)), z)
            algebra.memory["mixture", point] = point != between
            yield from found(place.law("congruence", e=e, x=point, y=between))


def _points(place: Place, pool: Pool, function: Node) -> list[Node]:
    """Without those that only spell another as a mixture, whose own chords would grow without end."""
    return [x for x in pool.arguments(function) if not place.algebra.memory.get(("mixture", x))][:MAX_POINTS]


def open_chords(place: Place, pool: Pool, predicates: list[Call]) -> Iterator[Node]:
    """That the ends of a chord differ, which its inequality needs."""
    for function in (predicate.args[0] for predicate in predicates if predicate.head == "is_convex"):
        points = [x for x in _points(place, pool, function) if place.algebra.shapes.is_number(x)]
        for between, x, y in permutations(points, 3):
            order = Call("and", (Call("<=", (x, between)), Call("<=", (between, y))))
            if place.prove(order, Effort.PLAIN) is not None:
                yield place.algebra.normal(Call("<", (x, y)))


def _share(algebra: Algebra, between: Node, x: Node, y: Node) -> Node | None:
    """The s for which it is written as s*x + (1 - s)*y."""
    parts = linear_part(algebra.polynomial(between), x)
    if not (parts and parts[0]) or not all(algebra.shapes.is_number(base) for m in parts[0] for base, _ in m):
        return None
    return share if _mixed(algebra, share := tree_of(parts[0]), x, y) == between else None


def _mixed(algebra: Algebra, share: Node, x: Node, y: Node) -> Node:
    return algebra.term(call("+", y, Call("*", (share, difference(x, y)))))


def _at(place: Place, fact: Fact | None, *values: Node) -> Fact | None:
    for value in values:
        fact = place.instance(fact, value, Effort.LIGHT) if fact and fact.formula.head == ALL else None
    return fact


def mixture(place: Place, claim: Call) -> Fact | None:
    """That a point between two members of a convex set is a member."""
    point, subset = claim.args
    members = [fact.formula.args[0] for fact in place.facts(IN_SUBSET) if fact.formula.args[1] == subset]
    rules = [fact for fact in place.facts(ALL) if fact.formula.args[1] == subset and claim.head in _heads(fact.formula)]
    for rule, (x, y) in product(rules, permutations(members[:MAX_POINTS], 2)):
        if (share := _share(place.algebra, point, x, y)) and (fact := _at(place, rule, x, y, share)):
            return fact
    return None


def _heads(formula: Node) -> set[str]:
    return {term.head for term in subterms(formula)}


def _jensen(place: Place, f: Node, point: Node) -> Iterator[Fact]:
    algebra = place.algebra
    polynomial = algebra.polynomial(point)
    loops = [base for monomial in polynomial for base, _ in monomial if head_of(base) in (MEAN, SUM_OF)]
    for loop in loops[:1]:
        assert isinstance(loop, Call)
        with attempt():
            variable = algebra.shapes.new("i", algebra.shapes.member(loop.args[1]))
            if loop.head == MEAN:
                body = _opened(place, polynomial, loop, variable)
                yield from found(
                    place.law("jensen", Effort.FULL, f=f, e=algebra.function(loop.args[1], tree_of(body), variable))
                )
                continue
            (monomial, c), *others = _opened(place, polynomial, loop, variable).items()
            if others:
                continue
            is_vector = [not algebra.shapes.is_number(base) for base, _ in monomial]
            for k, (base, power) in enumerate(monomial):
                if power == 1 and variable.name in variables(base) and (is_vector[k] or not any(is_vector)):
                    weight = tree_of({(*monomial[:k], *monomial[k + 1 :]): c})
                    e, p = (algebra.function(loop.args[1], each, variable) for each in (base, weight))
                    yield from found(place.law("weighted jensen", Effort.FULL, f=f, e=e, p=p))


def _opened(place: Place, polynomial: polynomials.Polynomial, like: Call, variable: Symbol) -> polynomials.Polynomial:
    """With one term in place of each sum or mean that is like this one."""
    algebra, terms = place.algebra, []
    for monomial, c in polynomial.items():
        factors = [
            algebra.polynomial(
                algebra.at(base, variable)
                if isinstance(base, Call) and (base.head, base.args[1:2]) == (like.head, like.args[1:2])
                else base
            )
            for base, power in monomial
            for _ in range(power)
        ]
        terms.append(polynomials.multiplied(polynomials.constant(c), *factors))
    return polynomials.added(terms)


def _smooth(
    place: Place, f: Node, bound: Node, points: list[Node], sloped: list[Node], strengths: list[Node], is_bounded: bool
) -> Iterator[Fact]:
    for x, y in permutations(points, 2):
        if x in sloped or not sloped:
            yield from found(place.law("descent", f=f, L=bound, x=x, y=y))
        if x in sloped or y in sloped:
            yield from found(*(place.law("interpolation", f=f, L=bound, mu=mu, x=x, y=y) for mu in strengths))
        if x in sloped and y in sloped and sloped.index(x) < sloped.index(y):
            yield from _gradients(place, f, bound, x, y)
    for x in sloped if is_bounded else ():  # where one step of gradient descent leads
        y = place.algebra.term(difference(x, Call("/", (Call("grad", (f, x)), bound))))
        yield from found(place.law("descent", f=f, L=bound, x=x, y=y))


def _gradients(place: Place, f: Node, bound: Node, x: Node, y: Node) -> Iterator[Fact]:
    """The bound on their difference, also squared, and the squares that most steps of gradient methods need."""
    step, change = (place.algebra.term(difference(*pair)) for pair in ((y, x), (Call("grad", (f, z)) for z in (y, x))))
    if fact := place.law("gradients", f=f, L=bound, x=x, y=y):
        reach = place.algebra.term(Call("*", (bound, Call("norm", (step,)))))
        yield from found(fact, place.having([fact]).law("norm bound", Effort.PLAIN, u=change, r=reach))
        yield from found(place.law("norm", u=step), place.law("square", u=step), place.law("square", u=change))


def class_claim(place: Place, claim: Call, effort: int) -> Fact | None:
    """A fact that a function is in a class."""
    f, constant = claim.args[0], claim.args[-1]
    known = [fact.formula for fact in place.facts("is_convex", "is_smooth") if fact.formula.args[0] == f]
    for other in known:
        if (claim.head, other.head) == ("is_differentiable", "is_smooth"):
            return place.law("differentiable", min(effort, Effort.LIGHT), f=f, L=other.args[1], x=constant)
        if claim.head == other.head == "is_convex" and (
            fact := place.law("weaker convexity", Effort.PLAIN, f=f, mu=other.args[1], r=constant)
        ):
            return fact
    if effort < Effort.FULL:
        return None
    match claim.head:
        case "is_convex":
            return place.law("convex by chords", effort, f=f, mu=constant)
        case "is_lipschitz":
            return place.law("lipschitz by slopes", effort, f=f, L=constant)
        case "is_increasing":
            return place.law("increasing by rises", effort, f=f)
    return _smooth_by_remainders(place, claim, effort) if claim.head == "is_smooth" else None


def _smooth_by_remainders(place: Place, claim: Call, effort: int) -> Fact | None:
    algebra, f = place.algebra, claim.args[0]
    source = parts_of(algebra.shapes.of(f))[1][0]
    x = algebra.shapes.new("x", source)
    gradient = gradient_of(place, algebra.polynomial(Call(APPLY, (f, x))), x)
    gradient = algebra.term(Call("*", (ZERO, x))) if gradient == ZERO else gradient
    return place.law("smooth by remainders", effort, f=f, L=claim.args[1], g=algebra.function(source, gradient, x))


def gradient_of(place: Place, polynomial: polynomials.Polynomial, x: Symbol) -> Node:
    """A proposal, by the rules of calculus."""
    algebra, terms = place.algebra, list[Node]()
    for monomial, c in polynomial.items():
        for k, (base, power) in enumerate(monomial):
            if x.name in variables(base):
                others = tree_of(
                    {tuple(p for p in (*monomial[:k], (base, power - 1), *monomial[k + 1 :]) if p[1]): c * power}
                )
                terms.append(Call("*", (others, _slope(place, base, x))))
    return algebra.term(call("+", *terms)) if terms else ZERO


def _slope(place: Place, base: Node, x: Symbol) -> Node:
    algebra = place.algebra
    match base:
        case Symbol():
            return ONE
        case Call("inner", (u, v)) if x in (u, v):
            return call("+", *(other for own, other in ((u, v), (v, u)) if own == x))
        case Call(head, (function, argument)) if head == APPLY and algebra.shapes.is_number(argument):
            return Call("*", (Call("grad", (function, argument)), gradient_of(place, algebra.polynomial(argument), x)))
        case Call(head, (function, argument)) if head == APPLY and (
            parts := linear_part(algebra.polynomial(argument), x)
        ):
            return Call("*", (tree_of(parts[0]), Call("grad", (function, argument))))
        case Call(head, (_, source, _)) if head in (SUM_OF, MEAN):
            variable, body = algebra.shapes.opened(base)
            return generator(head, gradient_of(place, algebra.polynomial(body), x), source, [variable])
        case Call(head, (argument,)) if head in FUNCTIONS:
            outer = derivative(resolve(Call(head, (Symbol("x"),)), Region()), "x")
            return Call("*", (substitute(outer, {"x": argument}), gradient_of(place, algebra.polynomial(argument), x)))
    raise Stuck
