"""Values at which to take a universal fact: those that make its terms meet the terms at hand.

A term is indexed by its places. The place of t in x[t + 1] is "the first argument of x", and x[T] has T there.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import product

from ...checker.interface.abstract import LINEAR, polynomials
from ...language.abstract.domains import PAIRS, is_integral, is_numeric, parts_of, sort_name
from ...language.abstract.membership import fits
from ...language.abstract.shapes import at_member, label_of
from ...language.binding import shown_name
from ...language.heads import APPLY, BINDERS, ENTRY, FILTER, POWERS, SUPREMUM
from ...language.tree import ZERO, Call, Node, Number, Symbol, variables
from ..reals.drafts import attempt
from .algebra import Algebra, cancelled, closed_terms, head_of, is_closed, is_comparison, leaves, subterms, tree_of

MAX_CANDIDATES = 8

Place = tuple[object, int]


def root_of(term: Node) -> tuple[Node, int]:
    """The function at the bottom of nested applications, and how many there are."""
    depth = 0
    while isinstance(term, Call) and term.head in (ENTRY, APPLY):
        term, depth = term.args[0], depth + 1
    return term, depth


@lru_cache(maxsize=8192)
def places(tree: Node) -> tuple[tuple[Place, Node], ...]:
    return tuple(dict.fromkeys(pair for term in subterms(tree) for pair in _own_places(term)))


def _own_places(term: Call) -> Iterator[tuple[Place, Node]]:
    head, args = term.head, term.args
    if head in (ENTRY, APPLY, "grad", "is_differentiable"):
        yield root_of(args[0]), args[1]
    elif head in ("inner", "norm"):
        yield from ((("vector", 0), argument) for argument in args)
    elif head in BINDERS:
        if isinstance(source := args[1], Call) and source.head == "range":
            yield ("length", 0), source.args[1]
    elif head == "if":
        yield from ((("test", 0), part.args[0]) for part in args[:1] if isinstance(part, Call) and part.head[0] == ">")
    elif head not in ("and", "or", "implies", "not", "range", ","):
        yield from ((("**" if head in POWERS else head, place), argument) for place, argument in enumerate(args))


def stationary_points(algebra: Algebra, terms: polynomials.Polynomial, variable: Symbol) -> list[Node]:
    """Where a supremum over a real variable may be attained."""
    varying = tree_of({m: c for m, c in terms.items() if any(variable.name in variables(base) for base, _ in m)})
    if algebra.shapes.is_whole(variable) or not algebra.shapes.is_number(variable) or not algebra.is_scalar(varying):
        return []
    from ..roots import roots  # loads SymPy

    return [algebra.term(root) for root in roots(varying, variable.name, True)]


class Pool:
    """The terms at hand."""

    def __init__(self, algebra: Algebra, trees: Iterable[Node] = ()) -> None:
        self._algebra = algebra
        self.trees: dict[Node, None] = {}
        self.terms: dict[Call, None] = {}
        self.vectors: list[Node] = []
        self.fixed: list[Node] = []  # for a variable that no term at hand gives a value
        self.symbols: dict[Node, None] = {}
        self._at: dict[Place, dict[Node, None]] = {}
        self.add(trees)

    def add(self, trees: Iterable[Node]) -> None:
        for tree in trees:
            if tree not in self.trees:
                self.trees[tree] = None
                self.terms.update(dict.fromkeys(closed_terms([tree])))
                self.symbols.update(dict.fromkeys(map(Symbol, sorted(variables(tree)))))
                for place, value in places(tree):
                    if is_closed(value):
                        self._at.setdefault(place, {})[value] = None

    def add_vectors(self, vectors: Iterable[Node]) -> None:
        self.vectors = list(vectors)
        self._at.setdefault(("vector", 0), {}).update(dict.fromkeys(self.vectors))

    def headed(self, *heads: str) -> list[Call]:
        return [term for term in self.terms if term.head in heads]

    def arguments(self, function: Node) -> list[Node]:
        """Those to which it is applied, or at which its gradient is taken."""
        return list(
            dict.fromkeys(term.args[1] for term in self.headed(ENTRY, APPLY, "grad") if term.args[0] == function)
        )

    def novelty(self, formula: Node) -> int:
        """How many of its terms are not at hand."""
        own = (term for term in closed_terms([formula]) if term.head not in ("and", "or", "implies", "inner"))
        return sum(term not in self.terms and not self._algebra.is_scalar(term) for term in own)

    def candidates(self, loop: Call) -> list[Node]:
        """For the variable of a loop in normal form."""
        shapes, source, once = self._algebra.shapes, loop.args[1], self._algebra.once
        shape, (variable, body) = shapes.member(source), self._algebra.opened(loop)
        if head_of(source) == FILTER and isinstance(source, Call):
            source = source.args[1]
        own = [(place, value) for place, value in places(body) if variable.name in variables(value)]
        found: dict[Node, int] = {}
        anchored = [(place, value) for place, value in own if isinstance(place[0], Symbol) and is_closed(place[0])]
        own = anchored if anchored and not is_numeric(shape) else own
        for place, pattern in own:
            for value in self._at.get(place, ()):
                mirrored = [self._algebra.term(Call("-", (value,)))] * (
                    place[0] in ("vector", "abs") and pattern != variable
                )
                for key in ((pattern, target, variable) for target in (value, *mirrored)):
                    for solution in once(("solutions", key), partial(list[Node], self._solutions(*key))):
                        found[solution] = found.get(solution, 0) + 1
        if is_numeric(shape) and not is_integral(shape):
            for solution in self._under_loops(body, list(self.terms), variable, frozenset()):
                found[solution] = found.get(solution, 0) + 2
            if isinstance(body, Call) and body.head in (">=", ">") and ("**", 0) in dict(own):
                found |= dict.fromkeys(self._solutions(body.args[0], ZERO, variable), 2)
        found |= dict.fromkeys(self.fixed if not own and is_integral(shape) else (), 1)
        is_anchored = bool(anchored)
        if not is_anchored and is_comparison(body) and SUPREMUM in map(head_of, closed_terms([body])):
            assert isinstance(body, Call)
            found |= dict.fromkeys(stationary_points(self._algebra, self._algebra.gap(body), variable), MAX_CANDIDATES)
        if not (found and is_numeric(shape)) and not (is_anchored and (found or is_numeric(shape))):
            found |= {term: 0 for term in self._of_shape(shape, source) if term not in found}
        if not is_anchored and parts_of(source)[0].startswith("reals"):  # as one line passes its variable to the next
            alike = (x for x in self.symbols if shown_name(x).rpartition("_")[0] == label_of(loop))
            found |= {x: 1 for x in alike if x not in found}
        ranked = sorted(found, key=lambda term: -found[term])
        fitting = (term for term in ranked if once(("fits", term, shape), partial(self.fits, term, shape)))
        return list(fitting)[: MAX_CANDIDATES * (1 + is_anchored)] or [x for x in self.fixed if self.fits(x, shape)][:2]

    def _under_loops(self, pattern: Node, terms: list[Call], variable: Symbol, own: frozenset[str]) -> Iterator[Node]:
        """Values that make a loop of the pattern meet one of these terms, as t = 2 may for a mean of exp(t*x)."""
        algebra = self._algebra
        for loop in subterms(pattern):
            is_open = any(name[0] == "#" for name in variables(loop) - own - {variable.name})
            if loop.head in LINEAR and variable.name in variables(loop) and not is_open:
                for other in (term for term in terms if (term.head, term.args[1:2]) == (loop.head, loop.args[1:2])):
                    member, theirs = algebra.opened(other)
                    ours, inside = at_member(loop, member), own | {member.name}
                    pairs = ((a, b) for here, a in places(ours) for there, b in places(theirs) if here == there)
                    for a, b in pairs:
                        if variable.name in variables(a) and all(n[0] != "#" or n in inside for n in variables(b)):
                            yield from filter(is_closed, self._solutions(a, b, variable, inside))
                    yield from self._under_loops(ours, list(subterms(theirs)), variable, inside)

    def _solutions(
        self, pattern: Node, value: Node, variable: Symbol, own: frozenset[str] = frozenset()
    ) -> Iterator[Node]:
        algebra = self._algebra
        if pattern == variable:
            yield value
        if pattern == variable or any(name[0] == "#" for name in variables(pattern) - own - {variable.name}):
            return
        if variable not in leaves(pattern) or algebra.shapes.sort(value) != algebra.shapes.sort(pattern):
            return
        gap = polynomials.subtracted(algebra.polynomial(pattern), algebra.polynomial(value))
        if any(base != variable and variable.name in variables(base) for monomial in gap for base, _ in monomial):
            return
        by_power: dict[int, polynomials.Polynomial] = {}
        for monomial, c in gap.items():
            power = dict(monomial).get(variable, 0)
            by_power.setdefault(power, {})[tuple(each for each in monomial if each[0] != variable)] = c
        degree = max(by_power, default=0)
        if degree in (1, 2):  # of a quadratic, the stationary point
            slope = algebra.inverse(polynomials.scaled(by_power[degree], -degree))
            yield tree_of(cancelled(polynomials.multiplied(by_power.get(degree - 1, {}), slope)))

    def _of_shape(self, shape: Node, source: Node) -> list[Node]:
        if parts_of(shape)[0] == PAIRS:
            sides = (
                [x for x in self.symbols if self.fits(x, self._algebra.shapes.member(side))]
                for side in parts_of(shape)[1]
            )
            return [*self.symbols, *self.terms, *(Call(",", pair) for pair in product(*sides))]
        if not is_numeric(shape):
            return [*self.vectors, *self.symbols, *self.terms]
        ends = parts_of(source)[1] or (source.args[:1] if isinstance(source, Call) and source.head == "range" else ())
        plain = [term for term in (*self.headed(ENTRY, APPLY), *self.symbols) if self._algebra.shapes.is_number(term)]
        return [*plain, *(end for end in ends if isinstance(end, Number) or variables(end))]

    def fits(self, term: Node, shape: Node) -> bool:
        shapes = self._algebra.shapes
        with attempt():
            if shapes.sort(term) != sort_name(shape):
                return False
            own = shapes.of(term)
            if is_numeric(shape):
                return is_numeric(own) and (is_integral(own) or not is_integral(shape))
            fits(term, shape, shapes)
            return True
        return False
