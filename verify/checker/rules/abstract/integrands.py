"""What the form of an integrand shows of it, as formulas: its measurability, bounds, slope and limits."""

from dataclasses import dataclass

from ....language.abstract.definedness import has_value
from ....language.abstract.domains import REALS, is_integral, parts_of
from ....language.abstract.formulas import FALSE, both, either, for_all, for_some, implies
from ....language.abstract.shapes import Shapes
from ....language.binding import bind, generator, substitute
from ....language.formulas import TRUE
from ....language.functions import FUNCTIONS
from ....language.heads import APPLY, ENTRY, FINITE, INTEGRAL, POWERS, RELATIONS
from ....language.tree import INFINITY, MINUS_INFINITY, ONE, ZERO, Call, Node, Symbol, call, rational_value, walk
from ...algebra.derivative import derivative
from ...outcomes import CertificateError

ENDLESS = (MINUS_INFINITY, INFINITY)
_CONTINUOUS = {"+", "-", "*", "/", *FUNCTIONS} - {"floor", "ceil", "sign", "xlogy", "factorial", "binomial"}
_KEEP_BOUNDS = {"+", "-", "*", "abs", "min", "max", "floor", "ceil", "sign", "exp", "sin", "cos", "atan"}
_BOREL = {*_CONTINUOUS, *FUNCTIONS, *POWERS, *RELATIONS, "and", "or", "not", "implies", "if"}


@dataclass(frozen=True)
class Integrands:
    """Terms in the variable `z`, which runs over an interval."""

    z: Symbol
    interval: Node
    shapes: Shapes

    def _varies(self, term: Node) -> bool:
        return term == self.z or (isinstance(term, Call) and self.z.name in term.free)

    def _varying(self, term: Node) -> list[Call]:
        return [part for part in walk(term) if isinstance(part, Call) and self.z.name in part.free]

    def is_built_in(self, term: Node) -> Node:
        return TRUE if all(part.head in _BOREL for part in self._varying(term)) else FALSE

    def is_continuous(self, term: Node) -> Node:
        """Each of its functions is, on its own domain. A power with a base of 0 jumps as its exponent leaves 0."""
        others = [part for part in self._varying(term) if part.head not in _CONTINUOUS]
        if any(part.head not in POWERS for part in others):
            return FALSE
        bases = (Call(">", (part.args[0], ZERO)) for part in others if self._varies(part.args[1]))
        return for_all(self.z, self.interval, both(has_value(term, self.shapes), *bases))

    def is_measurable(self, term: Node) -> Node:
        """It is built by the real functions from terms that are monotone, continuous, or have a finite integral."""
        if not (isinstance(term, Call) and self.z.name in term.free):
            return TRUE
        if term.head in _BOREL or self._is_entry(term):
            return both(*map(self.is_measurable, term.args))
        term = Call("if", (term, ONE, ZERO)) if self.shapes.sort(term) == "formula" else term
        return either(Call(FINITE, (generator(INTEGRAL, term, self.interval, [self.z]),)), self._is_regular(term))

    def is_bounded(self, term: Node) -> Node:
        """And measurable. The interval must be closed and bounded."""
        if not (isinstance(term, Call) and self.z.name in term.free):
            return TRUE
        if term.head == "if":
            return both(self.is_measurable(term.args[0]), *map(self.is_bounded, term.args[1:]))
        power = rational_value(term.args[1]) if term.head == "**" else None
        is_product = power is not None and power == abs(power.numerator)
        if term.head in _KEEP_BOUNDS or is_product or self._is_entry(term):
            return both(*map(self.is_bounded, term.args))
        return either(self.is_continuous(term), self._is_regular(term))

    def _is_entry(self, term: Call) -> bool:
        """Of one function, at a whole number: a step function."""
        is_fixed = term.head in (APPLY, ENTRY) and not self._varies(term.args[0])
        return is_fixed and is_integral(self.shapes.of(term.args[1]))

    def _is_regular(self, term: Call) -> Node:
        """It is monotone, or is a function of one of the classes at a continuous argument."""
        z, later, bound = self.z, self.shapes.new("y", REALS), self.shapes.new("L", REALS)
        orders = (Call(head, (term, substitute(term, {z.name: later}))) for head in ("<=", ">="))
        ways = [
            for_all(z, self.interval, for_all(later, self.interval, implies(Call("<=", (z, later)), order)))
            for order in orders
        ]
        if term.head == APPLY and not self._varies(f := term.args[0]) and self.shapes.is_number(term.args[1]):
            classes = (for_some(bound, REALS, Call(name, (f, bound))) for name in ("is_lipschitz", "is_smooth"))
            is_inside = for_all(z, self.interval, has_value(term, self.shapes))
            is_in_class = either(Call("is_increasing", (f,)), Call("is_convex", (f, ZERO)), *classes)
            ways.insert(0, both(is_in_class, is_inside, self.is_continuous(term.args[1])))
        return either(*ways)

    def slope(self, term: Node) -> tuple[Node, Node]:
        """Its derivative, and a condition under which it is that."""
        if self.is_continuous(term) == FALSE:
            raise CertificateError("only a formula of continuous real functions has a derivative here")
        slope = derivative(term, self.z.name)
        return slope, both(has_value(term, self.shapes), has_value(slope, self.shapes))

    def tends(self, term: Node, side: int, value: Node, power: Node = ZERO) -> Node:
        """That term*t**power tends to the value as t grows, where z is 1/t inside an end, or is t from 0.

        A limit that does not exist is 0 in the total reading, so only one that does can move with a constant.
        """
        end, t = parts_of(self.interval)[1][side], self.shapes.new("t", REALS)
        step: Node = t if end in ENDLESS else Call("/", (ONE, t))
        step = call("-", step) if side == (end not in ENDLESS) else step
        near = substitute(term, {self.z.name: step if end in ENDLESS else call("+", end, step)})
        near = near if power == ZERO else Call("*", (near, Call("real **", (t, power))))
        limits = ((bind("limit", call("+", near, k), [INFINITY], [t]), call("+", value, k)) for k in (ZERO, ONE))
        return both(*(Call("==", pair) for pair in limits))

    def reaches(self, term: Node, side: int, value: Node) -> Node:
        """That its limit at an end is the value. A function is continuous where it has a derivative."""
        ends = parts_of(self.interval)[1]
        is_wide = TRUE if set(ends) & set(ENDLESS) else Call("<", ends)
        is_there = both(self.slope(term)[1], Call("==", (term, value)))
        at_end = FALSE if ends[side] in ENDLESS else substitute(is_there, {self.z.name: ends[side]})
        return either(at_end, both(is_wide, self.tends(term, side, value)))
