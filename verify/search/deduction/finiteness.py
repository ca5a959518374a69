"""That a mean is finite, or a supremum has a bound."""

from collections.abc import Iterator
from fractions import Fraction

from ...checker.interface.abstract import polynomials
from ...language.abstract.boundedness import is_bounded
from ...language.binding import generator
from ...language.formulas import TRUE
from ...language.heads import ALL, FINITE, INTEGRAL, MEAN, SUM_OF, SUPREMUM
from ...language.tree import ONE, Call, Node, Symbol, call, number, variables
from . import draws
from .algebra import REAL_HEADS, Polynomial, bound_on, head_of, subterms, tree_of
from .ceilings import BOUNDS, ceilings
from .facts import Fact
from .integrals.finiteness import finite_integral
from .majorants import majorants
from .peaks import is_explicit
from .place import Effort, Place, found
from .renaming import renamed
from .sums import nested_terms


def evidently_finite(place: Place, claim: Call) -> Fact | None:
    loop = claim.args[0]
    assert isinstance(loop, Call)
    return _bounded(place, loop, Effort.LIGHT) if is_bounded(loop, place.algebra.shapes) else None


def _bounded(place: Place, loop: Call, effort: int) -> Fact | None:
    name = {MEAN: "bounded mean", SUPREMUM: "bounded supremum"}.get(loop.head)
    return place.law(name, effort, e=place.algebra.terms_of(loop)) if name else None


def finite(place: Place, claim: Call, known: list[Fact], effort: int) -> Fact | None:
    """`known` are the facts of this kind at hand."""
    loop = claim.args[0]
    assert isinstance(loop, Call)
    if is_bounded(loop, place.algebra.shapes) and (fact := _bounded(place, loop, effort)):
        return fact
    if loop.head == MEAN:
        searches = (_Means(place, loop, known, effort, may_guess).finite(None) for may_guess in (False, True))
        return next(filter(None, searches), None)
    if loop.head == INTEGRAL:
        return finite_integral(place, loop, known) if effort >= Effort.FULL else None
    if loop.head != SUPREMUM:
        return None
    if effort >= Effort.FULL and not is_explicit(loop) and (fact := _bounded(place, loop, Effort.FULL)):
        return fact
    terms = place.algebra.terms_of(loop)
    bounds = (place.law("least bound", min(effort, Effort.MOVES), e=terms, r=bound) for bound in ceilings(place, loop))
    return next(filter(None, bounds), None) or _bounded(place, loop, Effort.FULL) if effort >= Effort.FULL else None


class _Means:
    def __init__(self, place: Place, loop: Call, known: list[Fact], effort: int, may_guess: bool) -> None:
        self._may_guess = may_guess  # at a bound that does not follow from the terms' form
        self._place, self._algebra, self._effort, self._source = place, place.algebra, effort, loop.args[1]
        self._variable, body = self._algebra.shapes.opened(loop)
        self._terms, self._open = self._algebra.polynomial(body), set[Node]()
        alike = ((fact, fact.formula.args[0]) for fact in known)
        self._known = {
            fact: self._algebra.polynomial(self._algebra.at(mean, self._variable))
            for fact, mean in alike
            if isinstance(mean, Call) and mean.head == MEAN and mean.args[1] == self._source
        }

    def _function(self, terms: Polynomial) -> Node:
        return self._algebra.function(self._source, tree_of(terms), self._variable)

    def _claim(self, terms: Polynomial) -> Call:
        return self._algebra.normal(Call(FINITE, (generator(MEAN, tree_of(terms), self._source, [self._variable]),)))

    def finite(self, terms: Polynomial | None, unused: frozenset[Fact] = frozenset()) -> Fact | None:
        terms = self._terms if terms is None else terms
        claim = self._claim(terms)
        if claim == TRUE:
            return Fact(claim, "")
        if fact := next((fact for fact in self._known if fact.formula == claim), None):
            return fact
        if fact := renamed(self._place, claim) or evidently_finite(self._place, claim):
            return fact
        if claim in self._open:
            return None
        self._open.add(claim)
        try:
            return self._by_parts(terms, unused)
        finally:
            self._open.remove(claim)

    def _by_parts(self, terms: Polynomial, unused: frozenset[Fact]) -> Fact | None:
        groups = self._grouped(terms)
        inside = max(groups, key=lambda monomial: tree_of({monomial: Fraction(1)}).size)
        own, scale = {inside: Fraction(1)}, groups[inside]
        for fact, other in self._known.items():
            theirs = self._grouped(other)
            if fact not in unused and len(theirs) > 1 and all(m in groups or self._is_bounded(m) for m in theirs):
                shares = ((m, polynomials.constant_value(c)) for m, c in theirs.items() if m in groups)
                multiple = next((polynomials.scaled(groups[m], 1 / share) for m, share in shares if share), None)
                if multiple and (combined := self._combined(terms, other, multiple, unused | {fact})):
                    return combined
        if len(groups) > 1 or polynomials.constant_value(scale) is None:
            return self._combined(terms, own, scale, unused) or self._dominated(terms)
        for fact, other in self._known.items():
            share = polynomials.constant_value(self._grouped(other).get(inside, {}))
            if share and fact not in unused:
                multiple = polynomials.scaled(scale, 1 / share)
                if combined := self._combined(terms, other, multiple, unused | {fact}):
                    return combined
        return self._drawn(own) or self._nested(own) or self._size(own) or self._dominated(own)

    def _is_bounded(self, monomial: polynomials.Monomial) -> bool:
        mean = generator(MEAN, tree_of({monomial: Fraction(1)}), self._source, [self._variable])
        return is_bounded(mean, self._algebra.shapes)

    def _grouped(self, terms: Polynomial) -> dict[polynomials.Monomial, Polynomial]:
        groups: dict[polynomials.Monomial, Polynomial] = {}
        for monomial, c in terms.items():
            inside = tuple(power for power in monomial if self._variable.name in variables(power[0]))
            if inside:
                groups.setdefault(inside, {})[tuple(power for power in monomial if power not in inside)] = c
        return groups

    def _combined(self, terms: Polynomial, part: Polynomial, scale: Polynomial, unused: frozenset[Fact]) -> Fact | None:
        rest = polynomials.subtracted(terms, polynomials.multiplied(scale, part))
        first = self.finite(part, unused)
        second = first and self.finite(rest, unused)
        if not (first and second):
            return None
        values = {"e": self._function(rest), "g": self._function(part), "r": tree_of(scale)}
        return self._place.having([first, second]).law("finite combination", Effort.PLAIN, None, **values)

    def _drawn(self, terms: Polynomial) -> Fact | None:
        loop = self._claim(terms).args[0]
        assert isinstance(loop, Call)
        fact = draws.reduced(self._place, loop, ())
        return next((part for part in fact.parts if part.formula == self._claim(terms)), None) if fact else None

    def _nested(self, terms: Polynomial) -> Fact | None:
        """A finite sum of terms whose means are finite."""
        loop = generator(MEAN, tree_of(terms), self._source, [self._variable])
        if not (nested := nested_terms(self._algebra, loop)) or head_of(nested[0].args[1]) != "range":
            return None
        algebra, (x, inner) = self._algebra, self._algebra.shapes.opened(nested[1])
        assert isinstance(inner, Call)
        y, both = algebra.shapes.opened(inner)
        e = algebra.function(inner.args[1], algebra.function(self._source, both, x), y)
        return self._place.law(f"finite {nested[0].head.removesuffix(' for')}", max(self._effort, Effort.LIGHT), e=e)

    def _size(self, terms: Polynomial) -> Fact | None:
        term = tree_of(terms)
        inside = (
            self._algebra.polynomial(term.args[0]) if isinstance(term, Call) and term.head in ("abs", "norm") else {}
        )
        known = self.finite(inside) if inside else None
        return known and self._place.having([known]).law("finite size", Effort.PLAIN, e=self._function(inside))

    def _dominated(self, terms: Polynomial) -> Fact | None:
        has_loops = any(head_of(leaf) in (MEAN, SUM_OF, SUPREMUM) for leaf in subterms(tree_of(terms)))
        for known, bound in self._bounds(terms):
            effort = max(self._effort, Effort.MOVES if has_loops or known else Effort.LIGHT)
            g = self._algebra.function(self._source, bound, self._variable)
            if fact := self._place.having(known).law(
                "domination", min(effort, Effort.MOVES), e=self._function(terms), g=g
            ):
                return fact
        return None

    def _stated_bounds(self, term: Node) -> Iterator[tuple[list[Fact], Node]]:
        """On the term's size."""
        size = self._algebra.term(Call("abs", (term,))) if self._algebra.shapes.is_number(term) else None
        for fact in self._place.facts(ALL) if size else ():
            is_over_draws = fact.formula.args[1] == self._algebra.term(self._algebra.shapes.carrier(self._source))
            body = self._algebra.at(fact.formula, self._variable) if is_over_draws else None
            if (
                size
                and isinstance(body, Call)
                and body.head in (">=", ">")
                and (bound := bound_on(self._algebra, body, size))
            ):
                yield from (([known], bound) for known in found(self.finite(self._algebra.polynomial(bound))))

    def _may_be_bounded(self, term: Node) -> bool:
        """Not if it is a polynomial in terms of which no universal fact speaks."""
        spoken = frozenset[str]().union(*(variables(fact.formula.args[0]) for fact in self._place.facts(ALL)))
        functions = (
            name for name in variables(term) & spoken if self._algebra.shapes.sort(Symbol(name)) != "distribution"
        )
        return any(functions) or any(part.head in REAL_HEADS - {"abs", "**"} for part in subterms(term))

    def _bounds(self, terms: Polynomial) -> Iterator[tuple[list[Fact], Node]]:
        term = tree_of(terms)
        for facts, bound in majorants(
            self._place, generator(MEAN, term, self._source, [self._variable]), self._variable
        ):
            yield from (([*facts, known], bound) for known in found(self.finite(self._algebra.polynomial(bound))))
        yield from self._stated_bounds(term)
        if not self._may_guess:
            return
        yield from (([], number(bound)) for bound in BOUNDS if self._may_be_bounded(term))
        if self._effort < Effort.FULL:
            return
        exponents = [part.args[0] for part in subterms(tree_of(terms)) if part.head == "exp"]
        for exponent in exponents[:1]:
            groups = self._grouped(self._algebra.polynomial(exponent))
            inside = polynomials.added(polynomials.multiplied({m: Fraction(1)}, c) for m, c in groups.items())
            rest = tree_of(polynomials.subtracted(self._algebra.polynomial(exponent), inside))
            yield [], Call("exp", (call("+", rest, *(Call("abs", (tree_of(c),)) for c in groups.values())),))
        for fact, other in self._known.items():
            size = self._place.having([fact]).law("finite size", Effort.PLAIN, e=self._function(other))
            is_vector = not self._algebra.shapes.is_number(tree_of(other))
            if size:
                yield [size], call("+", ONE, Call("norm" if is_vector else "abs", (tree_of(other),)))
