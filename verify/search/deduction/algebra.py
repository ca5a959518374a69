"""Terms in normal form, as the search handles them: their atoms, their parts, and the facts that laws give."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import count
from typing import Any, TypeVar

from ...checker.interface.abstract import LINEAR, Normaliser, locals_of, polynomials
from ...language.abstract.shapes import Shapes, at_member, label_of, local
from ...language.binding import generator
from ...language.functions import FUNCTIONS
from ...language.heads import BINDERS, DOMAIN, LAMBDA, MEAN, POWERS, RELATIONS, SUM_OF
from ...language.statement import Statement
from ...language.tree import ONE, ZERO, Call, Node, Symbol, variables

Polynomial = polynomials.Polynomial
Monomial = polynomials.Monomial
_Found = TypeVar("_Found")

ARITHMETIC = ("+", "-", "*")
REAL_HEADS = frozenset({"/", "if", "pi", *POWERS, *FUNCTIONS})


class Algebra(Normaliser):
    def __init__(self, statement: Statement) -> None:
        super().__init__(Shapes(locals_of(statement)))
        self.statement = statement
        self.laws: dict[object, tuple[Node, Node]] = {}  # the premises and conclusions that have been worked out
        self.evident: dict[Node, Any] = {}  # the facts that need no hypothesis
        self.inductive: set[Node] = set()  # the steps of inductions, which are not tried by induction again
        self.written: dict[Node, Node] = {}  # some claims as they were written, by their normal forms
        self.claimed: Sequence[Node] = ()  # the parts of the claim, which suggest bounds on its own terms
        self._members: dict[tuple[Call, Node], Node] = {}
        self._opened: dict[Call, tuple[Symbol, Node]] = {}
        self._serials = count(1)
        self.memory: dict[object, Any] = {}  # what was worked out from terms alone, and so holds at every place
        self.is_scalar = cache(self._is_scalar)

    def name(self) -> str:
        """For a hypothesis."""
        return f"h{next(self._serials)}"

    def variable(self, label: str, shape: Node) -> Symbol:
        """One that a proof may bring in."""
        stem = label.rstrip("0123456789_") or "x"
        names = (f"{stem}_{serial}" for serial in count(1))
        name = next(
            name for name in names if name not in self.shapes.known and name not in self.statement.scope.definitions
        )
        self.shapes.known[name] = local(shape)
        return Symbol(name)

    def normal(self, formula: Node) -> Call:
        found = self.formula(formula)
        assert isinstance(found, Call)
        return found

    def compared(self, head: str, gap: Polynomial) -> Call:
        return self.normal(self.relation(head, gap))

    def at(self, loop: Call, member: Node) -> Node:
        if (loop, member) not in self._members:
            self._members[loop, member] = self.term(at_member(loop, member))
        return self._members[loop, member]

    def opened(self, loop: Call) -> tuple[Symbol, Node]:
        """Always with the same variable, so only for a body that is not put inside itself."""
        if loop not in self._opened:
            self._opened[loop] = self.shapes.opened(loop)
        return self._opened[loop]

    def function(self, source: Node, body: Node, variable: Symbol) -> Call:
        return generator(LAMBDA, body, source, [variable])

    def terms_of(self, loop: Call) -> Call:
        """The function that gives a loop's terms."""
        return Call(LAMBDA, loop.args)

    def member_of(self, loop: Call) -> Symbol:
        return self.variable(label_of(loop), self.shapes.member(loop.args[1]))

    def atoms(self, relation: Call) -> list[Node]:
        """Those of its polynomial."""
        return list(dict.fromkeys(base for monomial in self.gap(relation) for base, _ in monomial))

    def unknowns(self, formula: Node) -> list[Node]:
        """Its leaves, in an order that is the same on every run."""
        return self.once(("unknowns", formula), lambda: sorted(leaves(formula), key=polynomials.order))

    def once(self, key: object, work: Callable[[], _Found]) -> _Found:
        if key not in self.memory:
            self.memory[key] = work()
        return self.memory[key]  # type: ignore[no-any-return]

    def _is_scalar(self, tree: Node) -> bool:
        """Whether it is made of real variables and the real functions alone."""
        return all(isinstance(leaf, Symbol) and self.shapes.is_number(leaf) for leaf in leaves(tree))


def head_of(tree: Node) -> str:
    return tree.head if isinstance(tree, Call) else ""


@lru_cache(maxsize=16384)
def is_closed(tree: Node) -> bool:
    """Whether it holds no variable of a loop around it."""
    return not any(name[0] == "#" for name in variables(tree))


def is_comparison(formula: Node) -> bool:
    return head_of(formula) in RELATIONS


def is_aggregate(tree: Node) -> bool:
    return head_of(tree) in LINEAR


def is_indicator(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.head == "if" and tree.args[1:] == (ONE, ZERO)


def indicator(event: Node) -> Call:
    return Call("if", (event, ONE, ZERO))


def is_over_range(term: Call) -> bool:
    return term.head in BINDERS and head_of(term.args[1]) == "range"


def range_length(loop: Call) -> Node | None:
    source = loop.args[1]
    return (
        source.args[1] if isinstance(source, Call) and source.head == "range" and loop.head in (SUM_OF, MEAN) else None
    )


@lru_cache(maxsize=16384)
def leaves(tree: Node) -> frozenset[Node]:
    """What the rules for reals would take for variables."""
    if not isinstance(tree, Call):
        return frozenset({tree} if isinstance(tree, Symbol) else ())
    if tree.head == "limit":
        return frozenset(map(Symbol, tree.free))
    is_real = tree.head in REAL_HEADS or tree.head in (*ARITHMETIC, *RELATIONS, "and", "or", "implies")
    if tree.head == "if" and not _is_numeric_test(tree.args[0]):
        is_real = False
    return frozenset().union(*map(leaves, tree.args)) if is_real else frozenset({tree})


def _is_numeric_test(formula: Node) -> bool:
    is_joined = isinstance(formula, Call) and formula.head in ("and", "or", "implies")
    return (
        all(map(_is_numeric_test, formula.args)) if isinstance(formula, Call) and is_joined else is_comparison(formula)
    )


@lru_cache(maxsize=16384)
def subterms(tree: Node) -> tuple[Call, ...]:
    """Its distinct calls that are not sums or products, with those under a loop, children first."""
    if not isinstance(tree, Call) or tree.head == DOMAIN:
        return ()
    inner = (part for argument in (tree.args[:2] if tree.head in BINDERS else tree.args) for part in subterms(argument))
    return tuple(dict.fromkeys((*inner, *([] if tree.head in (*ARITHMETIC, *RELATIONS) else [tree]))))


def closed_terms(trees: Iterable[Node]) -> Iterator[Call]:
    yield from dict.fromkeys(term for tree in trees for term in subterms(tree) if is_closed(term))


def linear_part(polynomial: Polynomial, base: Node) -> tuple[Polynomial, Polynomial] | None:
    """(a, b) with polynomial = a*base + b, where the base stands in neither as a factor."""
    slope: Polynomial = {}
    rest: Polynomial = {}
    for monomial, coefficient in polynomial.items():
        power = dict(monomial).get(base, 0)
        if power > 1:
            return None
        (slope if power else rest)[tuple(each for each in monomial if each[0] != base)] = coefficient
    return slope, rest


def sole_monomial(polynomial: Polynomial) -> Monomial:
    """The empty one, if it has several or none."""
    return next(iter(polynomial)) if len(polynomial) == 1 else ()


def divided(monomial: Monomial, divisor: Monomial) -> Monomial | None:
    powers = dict(monomial)
    for base, power in divisor:
        powers[base] = powers.get(base, 0) - power
    return None if min(powers.values(), default=0) < 0 else tuple(each for each in powers.items() if each[1])


def bound_on(algebra: Algebra, relation: Call, base: Node) -> Node | None:
    """The value of the base at which the relation is tight, if it is linear in it."""
    slope, rest = linear_part(algebra.gap(relation), base) or ({}, {})
    return tree_of(polynomials.multiplied(rest, algebra.inverse(polynomials.scaled(slope, -1)))) if slope else None


def tree_of(polynomial: Polynomial) -> Node:
    return polynomials.to_tree(polynomial)


def of_monomial(monomial: Monomial, coefficient: Fraction | int = 1) -> Node:
    return tree_of({monomial: Fraction(coefficient)}) if coefficient else ZERO


def cancelled(polynomial: Polynomial) -> Polynomial:
    """With each x/x left out. What is made of it is a guess, which has still to be proved."""
    terms = []
    for monomial, c in polynomial.items():
        powers = dict(monomial)
        for base, power in monomial:
            if isinstance(base, Call) and base.head == "/" and (shared := min(power, powers.get(base.args[1], 0))):
                powers[base] -= shared
                powers[base.args[1]] -= shared
        terms.append({tuple((base, power) for base, power in powers.items() if power): c})
    return polynomials.added(terms)


def is_weighed(term: Call) -> bool:
    """Whether it is a mean over a distribution."""
    return term.head == MEAN and not is_over_range(term)


def weighed_factors(polynomial: Polynomial) -> list[Call]:
    bases = dict.fromkeys(base for monomial in polynomial for base, _ in monomial)
    return [base for base in bases if isinstance(base, Call) and is_weighed(base)]
