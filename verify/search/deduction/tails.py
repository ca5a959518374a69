"""Upper bounds on a chance: by a union, by a standard inequality, or through a mean of which a bound is known."""

from collections.abc import Iterator
from typing import NamedTuple

from ...checker.interface.abstract import polynomials
from ...language.abstract.domains import parts_of
from ...language.abstract.formulas import for_all, for_some
from ...language.binding import generator, replaced
from ...language.heads import ALL, ANY, MEAN, SUM_OF, SUPREMUM
from ...language.tree import INFINITY, ONE, ZERO, Call, Node, Symbol, call, difference, number, variables
from . import means, ranges, standard, sums
from .algebra import (
    Algebra,
    Polynomial,
    bound_on,
    cancelled,
    closed_terms,
    head_of,
    indicator,
    is_closed,
    is_indicator,
    leaves,
    linear_part,
    subterms,
    tree_of,
)
from .facts import Fact
from .place import Effort, Place, found


class Bound(NamedTuple):
    value: Node
    facts: list[Fact]  # from which it follows by a little algebra


def is_chance(term: Node) -> bool:
    return isinstance(term, Call) and term.head == MEAN and is_indicator(term.args[0])


def bounds(place: Place, chance: Call, wanted: Node) -> Iterator[Bound]:
    """`wanted` is the bound that the claim asks for, which gives a lemma its confidence."""
    algebra, (draw, body) = place.algebra, place.algebra.shapes.opened(chance)
    assert isinstance(body, Call)
    event, search = algebra.normal(body.args[0]), _Search(place, chance, draw)
    if event.head == "or":
        yield from search.by_parts(event.args, wanted)
    elif event.head == ANY and head_of(event.args[1]) == "range":
        yield from search.by_union(event, wanted)
    elif event.head in (">", ">="):
        yield from search.of_comparison(event, wanted)


class _Search:
    def __init__(self, place: Place, chance: Call, draw: Symbol) -> None:
        self._place, self._algebra, self._chance, self._source, self._draw = (
            place,
            place.algebra,
            chance,
            chance.args[1],
            draw,
        )

    def _chance_of(self, event: Node) -> Call:
        return generator(MEAN, indicator(self._algebra.normal(event)), self._source, [self._draw])

    def _within(self, larger: Node) -> Fact | None:
        return self._place.stated(Call("<=", (self._chance, larger)), Effort.FULL)

    def _varies(self, tree: Node) -> bool:
        return self._draw.name in variables(tree)

    def by_parts(self, events: tuple[Node, ...], wanted: Node) -> Iterator[Bound]:
        chances, share = list(map(self._chance_of, events)), Call("/", (wanted, number(len(events))))
        parts = [_proved_bound(self._place, chance, share) for chance in chances]
        if all(parts) and (within := self._within(call("+", *chances))):
            yield Bound(
                call("+", *(part.value for part in parts if part)),
                [within, *(f for part in parts if part for f in part.facts)],
            )

    def by_union(self, event: Call, wanted: Node) -> Iterator[Bound]:
        algebra, places = self._algebra, event.args[1]
        assert isinstance(places, Call)
        index, body = algebra.shapes.opened(event)
        share, chance = Call("/", (wanted, difference(*places.args[::-1]))), self._chance_of(body)
        each = algebra.normal(for_all(index, places, Call("<=", (chance, share))))
        total, is_triangular = (
            generator(SUM_OF, chance, places, [index]),
            head_of(body) == ANY and _runs_to(body, index),
        )
        known = None if is_triangular else self._place.stated(each, Effort.FULL)
        if known and (within := self._within(total)):
            summed = self._place.having([known]).stated(Call("<=", (total, wanted)), Effort.FULL)
            yield from (Bound(wanted, [within, fact]) for fact in found(summed))
        inner = self._added_up(body)  # for shares that are not equal
        summed = self._place.stated(Call("<=", (generator(SUM_OF, inner, places, [index]), wanted)), Effort.MOVES)
        if summed and (within := self._within(total)):
            terms = algebra.function(places, difference(inner, chance), index)
            yield from (
                Bound(wanted, [within, rest, summed])
                for rest in found(sums.termwise(self._place, SUM_OF, terms, Effort.FULL))
            )

    def _added_up(self, event: Node) -> Node:
        if not (isinstance(event, Call) and event.head == ANY and head_of(event.args[1]) == "range"):
            return self._chance_of(event)
        index, body = self._algebra.shapes.opened(event)
        return generator(SUM_OF, self._added_up(body), event.args[1], [index])

    def of_comparison(self, event: Call, wanted: Node) -> Iterator[Bound]:
        algebra, gap = self._algebra, self._algebra.gap(event)
        varying = {m: c for m, c in gap.items() if any(self._varies(base) for base, _ in m)}
        level = tree_of(polynomials.subtracted(varying, gap))
        [lone, *others] = [base for base in algebra.atoms(event) if self._varies(base)] or [ZERO]
        is_exponential = any(term.head in ("exp", "log") for term in subterms(Call(",", (level, wanted))))
        if isinstance(lone, Call) and not others and lone.head == "abs":
            if not is_exponential and varying == polynomials.atom(lone):
                yield from self._cited("chebyshev", **self._as_variable(lone.args[0]), m=ZERO, a=level)
            sides = (lone.args[0], call("-", lone.args[0]))
            yield from self.by_parts(tuple(replaced(event, lone, side) for side in sides), wanted)
        elif isinstance(lone, Call) and not others and lone.head == SUPREMUM:
            yield from self._by_mcdiarmid(varying, level) if head_of(self._source) == "iid" else ()
            yield from self._of_supremum(event, lone, level, wanted)
        elif not is_exponential:
            yield from self._cited("markov", **self._as_variable(tree_of(varying)), a=level)
        else:
            yield from self._by_chernoff(varying, level)
            if head_of(self._source) == "iid":
                yield from self._by_hoeffding(varying, level)
                yield from self._by_mcdiarmid(varying, level)
            elif isinstance(self._source, Call) and self._source.head == "signs":
                yield from self._of_signs(varying, level, self._source.args[0])

    def _cited(self, id: str, **values: Node) -> Iterator[Bound]:
        """Of a lemma that bounds the chance of an event which holds this one."""
        fact = self._place.cited(id, **values)
        atoms = self._algebra.atoms(fact.formula) if fact and fact.formula.head == ">=" else ()
        chances = [
            each for each in atoms if isinstance(each, Call) and is_chance(each) and each.args[1] == self._source
        ]
        if fact and chances:
            chance = max(chances, key=lambda each: each.size)  # any other is a mean of the variable that it is about
            if (value := bound_on(self._algebra, fact.formula, chance)) and (within := self._within(chance)):
                yield Bound(value, [fact, within])

    def _as_variable(self, term: Node) -> dict[str, Node]:
        return standard.as_variable(self._algebra, self._source, term, self._draw)

    def _of_supremum(self, event: Call, supremum: Call, level: Node, wanted: Node) -> Iterator[Bound]:
        algebra, (member, body) = self._algebra, self._algebra.shapes.opened(supremum)
        if head_of(self._source) == "iid" and algebra.gap(event).get(((supremum, 1),)) == 1:
            values = standard.of_draws(algebra, self._source)
            own = {m: -c for m, c in algebra.polynomial(body).items() if any(self._varies(base) for base, _ in m)}
            if (term := self._per_draw(own, values["n"])) is not None:
                family = algebra.function(supremum.args[1], algebra.function(values["X"], term[1], term[0]), member)
                if head_of(supremum.args[1]) != "those for" and (known := ranges.ends(self._place, family)):
                    if generator(MEAN, supremum, self._source, [self._draw]) in subterms(level):
                        yield from self._with_differences(
                            supremum, call("/", difference(*known[::-1]), values["n"]), level
                        )
                    values |= {"Theta": supremum.args[1], "phi": family, "low": known[0], "high": known[1]}
                    yield from self._cited("rademacher-bound", **values, delta=wanted, bound=level)
        if head_of(supremum.args[1]) == "range":
            some = algebra.normal(for_some(member, supremum.args[1], replaced(event, supremum, body)))
            if (bound := _proved_bound(self._place, self._chance_of(some), wanted)) and (
                within := self._within(self._chance_of(some))
            ):
                yield Bound(bound.value, [within, *bound.facts])

    def _per_draw(self, varying: Polynomial, count: Node) -> tuple[Symbol, Node] | None:
        """A variable for one draw, and the term of which these are the average."""
        algebra, terms, draw = self._algebra, list[Polynomial](), None
        for monomial, c in varying.items():
            [(loop, power), *others] = [each for each in monomial if self._varies(each[0])]
            each = standard.by_place(algebra, loop, self._draw, count)
            if others or power > 1 or not each or each[2].name in variables(each[1]):
                return None
            draw = draw or each[0]
            scale = {tuple(p for p in monomial if p[0] != loop): c}
            size = algebra.polynomial(count if head_of(loop) == SUM_OF else ONE)
            terms.append(polynomials.multiplied(scale, size, algebra.polynomial(replaced(each[1], each[0], draw))))
        return (draw, tree_of(cancelled(polynomials.added(terms)))) if draw else None

    def _by_hoeffding(self, varying: Polynomial, level: Node) -> Iterator[Bound]:
        algebra, values = self._algebra, standard.of_draws(self._algebra, self._source)
        if term := self._per_draw(varying, values["n"]):
            variable = algebra.function(values["X"], term[1], term[0])
            if known := ranges.ends(self._place, variable):
                excess = algebra.term(difference(level, generator(MEAN, term[1], values["D"], [term[0]])))
                yield from self._cited(
                    "hoeffding-inequality", **values, Z=variable, low=known[0], high=known[1], a=excess
                )

    def _by_mcdiarmid(self, varying: Polynomial, level: Node) -> Iterator[Bound]:
        """With the constant of a fact that compares the same term at two lists."""
        term = tree_of(varying)
        kinds = {(head_of(leaf), variables(leaf) - {self._draw.name}) for leaf in leaves(term) if self._varies(leaf)}
        for fact in self._place.facts(ALL):
            conclusion = fact.formula
            while conclusion.head in (ALL, "implies") and isinstance(
                inner := conclusion.args[conclusion.head != ALL], Call
            ):
                conclusion = inner
            uses = [leaf for leaf in leaves(conclusion) if not is_closed(leaf)]
            theirs = {(head_of(leaf), variables(leaf) & variables(fact.formula)) for leaf in uses}
            if (
                conclusion.head == ">="
                and uses[1:]
                and theirs == kinds
                and isinstance(sides := conclusion.args[0], Call)
            ):
                yield from self._with_differences(term, call("+", *filter(is_closed, sides.args), ZERO), level)

    def _with_differences(self, term: Node, size: Node, level: Node) -> Iterator[Bound]:
        excess = self._algebra.term(difference(level, generator(MEAN, term, self._source, [self._draw])))
        values = standard.of_draws(self._algebra, self._source)
        return self._cited("mcdiarmid-tail", **values, f=self._as_variable(term)["Z"], c=size, a=excess)

    def _of_signs(self, varying: Polynomial, level: Node, count: Node) -> Iterator[Bound]:
        algebra = self._algebra
        if signed := standard.signed_terms(algebra, varying, self._draw, count):
            weights, scale, head = signed
            index, weight = algebra.shapes.opened(weights)
            weight = call("*", scale, weight) if head == SUM_OF else call("/", call("*", scale, weight), count)
            terms = algebra.function(weights.args[1], weight, index)
            yield from self._cited("signed-sum-tail", n=count, a=terms, x=level)

    def _by_chernoff(self, varying: Polynomial, level: Node) -> Iterator[Bound]:
        """From a bound on the generating function: at an exponent at hand, or at the best one."""
        algebra, variable = self._algebra, tree_of(varying)
        t = algebra.shapes.new("t", algebra.shapes.of(call("/", ONE, number(2))))
        exponents = [*self._known_exponents(varying)]
        for fact in self._place.facts(ALL):
            for best in _exponents(algebra, fact.formula, self._source, self._draw, varying, level, t):
                exponents += [*filter(algebra.shapes.is_number, self._place.fixed), best]
                exponents += [end for end in parts_of(fact.formula.args[1])[1][1:] if end != INFINITY]
        for own in exponents:
            exponential = Call("exp", (call("*", own, variable),))
            generating = algebra.term(generator(MEAN, exponential, self._source, [self._draw]))
            for bound in self._cited("chernoff-bound", **self._as_variable(variable), a=level, t=own):
                for value, each in means.known_bounds(self._place, generating):
                    yield Bound(replaced(bound.value, generating, value), [*bound.facts, each])

    def _known_exponents(self, varying: Polynomial) -> Iterator[Node]:
        """Those at which a fact speaks of the generating function."""
        algebra = self._algebra
        for mean in means.spoken_of(self._place, self._source):
            if isinstance(body := algebra.at(mean, self._draw), Call) and body.head == "exp":
                ratio = cancelled(polynomials.multiplied(algebra.polynomial(body.args[0]), algebra.inverse(varying)))
                yield from [] if self._varies(tree_of(ratio)) else [tree_of(ratio)]


def _runs_to(loop: Node, index: Symbol) -> bool:
    return isinstance(loop, Call) and index.name in variables(loop.args[1])


def _exponents(
    algebra: Algebra, formula: Call, source: Node, draw: Symbol, varying: Polynomial, level: Node, t: Symbol
) -> Iterator[Node]:
    """Of `all(mean(exp(s*Z)) <= exp(q(s)))` with a quadratic q: the t that makes q - t*level least."""
    if not algebra.shapes.is_number(variable := algebra.shapes.opened(formula)[0]) or algebra.shapes.is_whole(variable):
        return
    for sign in (t, call("-", t)):
        body = algebra.at(formula, sign)
        generating = algebra.term(generator(MEAN, Call("exp", (call("*", t, tree_of(varying)),)), source, [draw]))
        if isinstance(body, Call) and body.head == ">=" and generating in algebra.atoms(body):
            slope, rest = linear_part(algebra.gap(body), generating) or ({}, {})
            if len(slope) == len(rest) == 1:
                exponent = polynomials.subtracted(_logarithm(algebra, rest), _logarithm(algebra, slope))
                by_power = [
                    {tuple(p for p in m if p[0] != t): c for m, c in exponent.items() if dict(m).get(t, 0) == power}
                    for power in (1, 2)
                ]
                top = polynomials.subtracted(algebra.polynomial(level), by_power[0])
                yield tree_of(
                    cancelled(polynomials.multiplied(top, algebra.inverse(polynomials.scaled(by_power[1], 2))))
                )


def _logarithm(algebra: Algebra, term: Polynomial) -> Polynomial:
    """Of its exponential factors."""
    [monomial] = term
    return polynomials.added(
        polynomials.scaled(algebra.polynomial(base.args[0]), power)
        for base, power in monomial
        if isinstance(base, Call) and base.head == "exp"
    )


def _proved_bound(place: Place, chance: Call, wanted: Node) -> Bound | None:
    fact = place.stated(Call("<=", (chance, wanted)), Effort.FULL)
    return Bound(wanted, [fact]) if fact else None


def complements(place: Place, claim: Call) -> Iterator[Fact]:
    """For each chance of the claim, if the opposite event is in it too, or something is known of that."""
    algebra = place.algebra
    chances = [term for term in closed_terms([claim]) if is_chance(term)]
    for position, chance in enumerate(chances):
        draw, own = algebra.shapes.opened(chance)
        others = [*chances[position + 1 :], *means.spoken_of(place, chance.args[1])]
        for other in dict.fromkeys(each for each in others if is_chance(each) and each.args[1] == chance.args[1]):
            theirs = algebra.at(other, draw)
            if _may_be_opposite(algebra, algebra.term(own), theirs):
                terms = algebra.function(chance.args[1], difference(call("+", own, theirs), ONE), draw)
                yield from found(place.law("mean of zeros", Effort.FULL, e=terms))


def _may_be_opposite(algebra: Algebra, first: Node, second: Node) -> bool:
    """Of two indicators. A term that takes two values is one of them just if it is not the other."""
    one, other = (algebra.normal(each.args[0]) for each in (first, second) if isinstance(each, Call))
    is_tested = one.head == other.head == "==" and one != other and leaves(one) == leaves(other)
    is_tested = is_tested and not any(map(is_indicator, (*subterms(one), *subterms(other))))
    return is_tested or algebra.opposite(one) == other
