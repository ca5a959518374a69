"""An integral as the search handles it: with its integrand whole, though the normal form takes that apart."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from ....checker.interface.abstract import polynomials
from ....language.abstract.domains import interval, parts_of
from ....language.abstract.formulas import for_all
from ....language.binding import generator, substitute
from ....language.formulas import TRUE
from ....language.heads import FINITE, INTEGRAL
from ....language.tree import INFINITY, MINUS_INFINITY, Call, Node, Symbol, variables
from ..algebra import Algebra, Monomial, Polynomial, head_of, leaves

ENDLESS = (MINUS_INFINITY, INFINITY)


@dataclass(frozen=True, eq=False)
class Integral:
    algebra: Algebra = field(repr=False)
    z: Symbol
    body: Node  # in normal form, as the ends are
    low: Node
    high: Node

    @staticmethod
    def of(algebra: Algebra, loop: Node) -> Integral:
        assert isinstance(loop, Call)
        z, body = algebra.opened(loop)
        return Integral(algebra, z, algebra.term(body), *parts_of(loop.args[1])[1])

    def over(self, low: Node, high: Node) -> Integral:
        low, high = (end if end in ENDLESS else self.algebra.term(end) for end in (low, high))
        return replace(self, low=low, high=high)

    def having(self, body: Node) -> Integral:
        return replace(self, body=self.algebra.term(body))

    @property
    def ends(self) -> tuple[Node, Node]:
        return self.low, self.high

    @property
    def is_endless(self) -> bool:
        return self.low in ENDLESS or self.high in ENDLESS

    @cached_property
    def tree(self) -> Call:
        return generator(INTEGRAL, self.body, interval(*self.ends, "()"), [self.z])

    @property
    def e(self) -> Call:
        return self.algebra.terms_of(self.tree)

    @property
    def is_finite(self) -> Call:
        return self.algebra.normal(Call(FINITE, (self.tree,)))

    def at(self, point: Node) -> Node:
        return self.algebra.term(substitute(self.body, {self.z.name: point}))

    def varies(self, tree: Node) -> bool:
        return self.z.name in variables(tree)

    def unknown_parts(self) -> list[Node]:
        """Those that vary, and that the rules for reals cannot read."""
        return sorted(
            (leaf for leaf in leaves(self.body) if leaf != self.z and self.varies(leaf)), key=polynomials.order
        )

    def everywhere(self, formula: Node) -> Node:
        return for_all(self.z, self.tree.args[1], formula)

    def groups(self, tree: Node | None = None) -> dict[Monomial, Polynomial]:
        """The products that vary, with their coefficients."""
        groups: dict[Monomial, Polynomial] = {}
        for monomial, c in self.algebra.polynomial(tree or self.body).items():
            inside = tuple(power for power in monomial if self.varies(power[0]))
            groups.setdefault(inside, {})[tuple(power for power in monomial if power not in inside)] = c
        return groups

    def solved(self, gap: Node) -> Node | None:
        """Where a linear term is 0."""
        groups = self.groups(gap)
        if groups.keys() - {()} != {((self.z, 1),)}:
            return None
        slope = self.algebra.inverse(polynomials.scaled(groups[((self.z, 1),)], -1))
        return polynomials.to_tree(polynomials.multiplied(groups.get((), {}), slope))


def integrals_in(algebra: Algebra, trees: Iterable[Node]) -> list[Integral]:
    return [Integral.of(algebra, tree) for tree in trees if head_of(tree) == INTEGRAL]


def in_order(low: Node, high: Node, head: str = "<=") -> Node:
    """Of two ends, which may be infinite."""
    if low in ENDLESS or high in ENDLESS:
        holds = MINUS_INFINITY == low != high or INFINITY == high != low or (low == high and head == "<=")
        return TRUE if holds else Call("not", (TRUE,))
    return Call(head, (low, high))
