"""What is known on a region, as polynomials in atoms, and the products of those."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from .....checker.interface.algebra import UNIT, Terms, expanded, monomial, sum_tree
from .....checker.interface.proofs import Region, spend
from .....language.tree import Call, Node, Number, call, number
from ...drafts import Stuck

# A monomial is one integer, with this many bits for each atom's exponent, so that a product is a sum.
_EXPONENT_BITS = 12
MAX_PRODUCTS = 3_000
MAX_DEGREE = 12

Polynomial = dict[int, Fraction | int]


@dataclass(frozen=True)
class Product:
    """A polynomial, and the trees of which it is the product. It is `strict` if they are all positive."""

    polynomial: Polynomial
    degree: float
    factors: tuple[Node, ...]
    strict: bool = False

    def __mul__(self, other: Product) -> Product:
        spend(0.3 + len(self.polynomial) * len(other.polynomial) / 20)
        total: Polynomial = {}
        for mine, left in self.polynomial.items():
            for theirs, right in other.polynomial.items():
                total[mine + theirs] = total.get(mine + theirs, 0) + left * right
        return Product(total, self.degree + other.degree, self.factors + other.factors, self.strict and other.strict)

    def squared(self) -> Product:
        square = self * self
        return Product(square.polynomial, square.degree, tuple(call("**", f, number(2)) for f in self.factors))


EMPTY = Product({0: 1}, 0, (), strict=True)


def products(factors: Sequence[Product], degree: float, most_factors: int = 12) -> list[Product]:
    """Every product of at most this degree, the empty one included. Past MAX_PRODUCTS, the longest are left out."""
    if degree > MAX_DEGREE:
        raise Stuck
    found, latest = [EMPTY], [(EMPTY, 0)]
    for _ in range(most_factors):
        longer = [
            (product, index)
            for product, start in latest
            for index in range(start, len(factors))
            if product.degree + factors[index].degree <= degree
        ]
        if len(found) + len(longer) > MAX_PRODUCTS:
            break
        latest = [(product * factors[index], index) for product, index in longer]
        found += [product for product, _ in latest]
    return found


class Atoms:
    """The atoms of some sums. Each stands for the finest root of its base that the sums need."""

    def __init__(self, sums: Iterable[Terms], region: Region) -> None:
        self._region = region
        self._orders: dict[Node, int] = {}
        self._meanings: dict[Node, tuple[int, Terms]] = {}  # an atom to this power is this sum
        for terms in sums:
            self._collect(terms)

    def _collect(self, terms: Terms) -> None:
        for base, exponent in (power for powers in terms for power in powers):
            is_new = base not in self._orders
            self._orders[base] = math.lcm(self._orders.get(base, 1), exponent.denominator)
            if is_new and (power := _power_with_a_meaning(base)):
                meaning, bottom = expanded(call("**", base, number(power)), self._region.signs)
                if bottom == UNIT:
                    self._meanings[base] = power, meaning
                    self._collect(meaning)

    def each(self) -> list[Product]:
        return [self.of({((base, Fraction(1, order)),): Fraction(1)}) for base, order in self._orders.items()]

    def of(self, terms: Terms, strict: bool = False) -> Product:
        places = {base: _EXPONENT_BITS * index for index, base in enumerate(self._orders)}
        polynomial: Polynomial = {}
        for powers, coefficient in terms.items():
            if any(base not in places or exponent * self._orders[base] % 1 for base, exponent in powers):
                raise Stuck
            key = sum(int(exponent * self._orders[base]) << places[base] for base, exponent in powers)
            polynomial[key] = coefficient if coefficient.denominator > 1 else coefficient.numerator
        return Product(polynomial, self._degree(terms), (sum_tree(terms),), strict)

    def terms(self, polynomial: Polynomial) -> Terms:
        def powers(key: int) -> Iterator[tuple[Node, Fraction]]:
            for base, order in self._orders.items():
                key, exponent = divmod(key, 1 << _EXPONENT_BITS)
                yield base, Fraction(exponent, order)

        return {monomial(powers(key)): Fraction(c) for key, c in polynomial.items() if c}

    def identities(self) -> list[Product]:
        """Polynomials that are 0 by what the atoms mean, such as sin(x)**2 + cos(x)**2 - 1."""
        return [
            self.of(meaning | {((base, Fraction(power)),): Fraction(-1)})
            for base, (power, meaning) in self._meanings.items()
        ]

    def _degree(self, terms: Terms) -> float:
        return max((sum(self._weight(base) * float(e) for base, e in powers) for powers in terms), default=0)

    def _weight(self, base: Node) -> float:
        power, meaning = self._meanings.get(base, (1, {}))
        return max(self._degree(meaning) / power, 1)


def _power_with_a_meaning(base: Node) -> int:
    """The least power of a base that the normal form writes in other atoms, or 0."""
    if isinstance(base, Number) or (isinstance(base, Call) and base.head in ("+", "-")):
        return 1
    return 2 if isinstance(base, Call) and base.head in ("abs", "sin") else 0
