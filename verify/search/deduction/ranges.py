"""Bounds on the values of a function, such as a loss, from those of its parts. They are only proposals."""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import product

from ...checker.interface.abstract import polynomials
from ...checker.interface.algebra import Interval, enclose_operation
from ...language.binding import replaced
from ...language.functions import FUNCTIONS, instantiate
from ...language.heads import POWERS
from ...language.printing import to_text
from ...language.tree import ZERO, Call, Node, Number, number, variables
from .algebra import Polynomial, head_of, is_comparison, leaves, linear_part, tree_of
from .gathering import Gathering
from .place import Effort, Place

BITS = 32
MAX_GRID_PARTS = 4
MAX_CORNERS = 4
GRID = [Fraction(step, 4) for step in range(5)]

Ends = tuple[Polynomial, Polynomial]


def ends(place: Place, function: Call) -> tuple[Node, Node] | None:
    algebra = place.algebra
    _, variable, inside = place.fixing(function)
    if head_of(body := algebra.at(function, variable)) == "function for" and isinstance(body, Call):
        return ends(inside, body)
    gathering = Gathering(inside, Call(">=", (body, ZERO)))
    gathering.instantiate(Effort.LIGHT)
    own = frozenset[str]().union(*(variables(each) for each in inside.fixed if each not in place.fixed), variable.free)
    rows = [formula for _, formula in gathering.ground(with_equations=False, with_bounds=True).comparisons()]
    parts, terms = _Parts(place, rows, lambda tree: not own.isdisjoint(tree.free)), algebra.polynomial(body)
    if on_a_grid := parts.on_a_grid(terms):
        return on_a_grid
    low, high = list[Polynomial](), list[Polynomial]()
    for monomial, c in terms.items():
        varying = tuple(power for power in monomial if parts.varies(power[0]))
        scale = {tuple(power for power in monomial if power not in varying): c}
        known = parts.ends(tree_of({varying: Fraction(1)})) if varying else None
        if varying and not known:
            return None
        pair = [polynomials.multiplied(scale, end) for end in known] if known else [scale] * 2
        is_falling = known and place.prove(Call("<=", (tree_of(scale), ZERO)), Effort.LIGHT) is not None
        low.append(pair[bool(is_falling)])
        high.append(pair[not is_falling])
    return tree_of(polynomials.added(low)), tree_of(polynomials.added(high))


class _Parts:
    """`rows` are the comparisons that are known at one argument."""

    def __init__(self, place: Place, rows: list[Call], varies: Callable[[Node], bool]) -> None:
        self._place, self._algebra, self.varies = place, place.algebra, varies
        self._rows = list(filter(is_comparison, rows))

    def ends(self, term: Node) -> Ends | None:
        if stated := self._stated(term):
            return stated
        low, high = (self._end(term, side) for side in ("low", "high"))
        return None if low is None or high is None else (self._algebra.polynomial(low), self._algebra.polynomial(high))

    def on_a_grid(self, terms: Polynomial) -> tuple[Node, Node] | None:
        """Where a part stands in several terms, as in a square that was expanded, their ranges do not just add up."""
        bases = [base for monomial in terms for base, _ in monomial]
        ranges = {base: self._range(base) for base in bases if self.varies(base)}
        pairs = ((each.low, each.high) for each in ranges.values())
        finite = [(low, high) for low, high in pairs if isinstance(low, Fraction) and isinstance(high, Fraction)]
        if not len(finite) == len(set(bases)) < len(bases) or len(finite) > MAX_GRID_PARTS:
            return None
        grid = product(*([low + share * (high - low) for share in GRID] for low, high in finite))
        points = (dict(zip(ranges, point, strict=True)) for point in grid)
        values = [sum(c * math.prod(at[base] ** n for base, n in m) for m, c in terms.items()) for at in points]
        return number(min(values)), number(max(values))

    def _stated(self, base: Node) -> Ends | None:
        algebra, sides = self._algebra, dict[bool, Polynomial]()
        for row, term in product(self._rows, (base, Call("abs", (base,)))):
            parts = linear_part(algebra.gap(row), term)
            slope = polynomials.constant_value(parts[0]) if parts else None
            if parts and slope and algebra.is_scalar(rest := tree_of(parts[1])) and base not in leaves(rest):
                end = polynomials.scaled(parts[1], -1 / slope)
                if term == base:
                    sides.setdefault(slope > 0, end)
                elif slope < 0:
                    sides = {True: polynomials.scaled(end, -1), False: end} | sides
        return (sides[True], sides[False]) if len(sides) == 2 else None

    def _end(self, term: Node, side: str) -> Node | None:
        """A term that is clipped at a parameter has that for one end."""
        if isinstance(term, Call) and term.head in ("min", "max"):
            fixed, moving = sorted(term.args, key=self.varies)
            if variables(fixed) and not self.varies(fixed):
                return fixed if (term.head == "min") == (side == "high") else self._end(moving, side)
        end = getattr(self._range(term), side)
        return number(end) if isinstance(end, Fraction) else self._at_a_corner(term, "<=" if side == "low" else ">=")

    def _at_a_corner(self, term: Node, relation: str) -> Node | None:
        """Its extreme value among those at the ends of its parts, which may be parameters."""
        corners = [term]
        for leaf in sorted(filter(self.varies, leaves(term)), key=to_text):
            if not (stated := self._stated(leaf)) or len(corners) > MAX_CORNERS:
                return None
            corners = [replaced(corner, leaf, tree_of(end)) for corner in corners for end in stated]
        values = list(dict.fromkeys(map(self._algebra.term, corners)))

        def is_extreme(value: Node) -> bool:
            return all(self._place.prove(Call(relation, (value, other)), Effort.FULL) is not None for other in values)

        return next(filter(is_extreme, values), None)

    def _range(self, term: Node) -> Interval:
        """By its form, as that of an indicator or a sigmoid."""
        if isinstance(term, Number):
            return Interval.point(term.value)
        low, high = map(polynomials.constant_value, stated) if (stated := self._stated(term)) else (None, None)
        if low is not None and high is not None:
            return Interval(low, high)
        if not isinstance(term, Call):
            return Interval()
        if term.head in ("if", "min", "max"):
            parts = list(map(self._range, term.args[term.head == "if" :]))
            lowest, highest = (max if term.head == "max" else min), (min if term.head == "min" else max)
            return Interval(lowest(part.low for part in parts), highest(part.high for part in parts))
        function = FUNCTIONS.get(term.head)
        if function and function.definition:
            return self._range(instantiate(function.definition, term.args))
        is_known = function or term.head in ("+", "-", "*", "/", *POWERS)
        return enclose_operation(term.head, list(map(self._range, term.args)), BITS) if is_known else Interval()
