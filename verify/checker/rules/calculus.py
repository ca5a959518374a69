"""The rules that move one variable along a segment, and what each leaves to prove.

Other facts about the variable hold at the point, but perhaps not on the way to it, so they are forgotten.
"""

from dataclasses import dataclass, replace

from ...language.binding import substitute
from ...language.formulas import has_value
from ...language.tree import INFINITY, MINUS_INFINITY, ONE, ZERO, Call, Node, Symbol, call, difference, number
from ..algebra.derivative import derivative
from ..goals import Goal, Subgoals
from ..region import Region

MAX_STRIDE = 4
ENDLESS = {"oo": INFINITY, "-oo": MINUS_INFINITY}


@dataclass(frozen=True)
class Segment:
    """The rule "anchor": `gap` is not negative at the anchor, and does not fall as the variable leaves it."""

    gap: Node
    strict: bool
    name: str
    anchor: Node  # -oo if upward, or oo if not, is an anchor too
    upward: bool
    far: tuple[Call, ...]  # bounds on the variable, on the side away from the anchor
    strict_slope: bool
    as_limit: bool = False  # the gap need not be defined at the anchor

    def side(self, strict: bool) -> tuple[Call, ...]:
        """That the variable is past the anchor."""
        head = (">" if self.upward else "<") + ("" if strict or self.as_limit else "=")
        return () if self.anchor in ENDLESS.values() else (Call(head, (Symbol(self.name), self.anchor)),)

    def start(self) -> Node:
        if not self.as_limit:
            return substitute(self.gap, {self.name: self.anchor})
        own = Symbol(f"{self.name}#limit")
        if self.anchor in ENDLESS.values():
            return Call("limit", (substitute(self.gap, {self.name: own}), own, self.anchor))
        step = call("/", ONE, own)
        near = call("+", self.anchor, step) if self.upward else difference(self.anchor, step)
        return Call("limit", (substitute(self.gap, {self.name: near}), own, INFINITY))

    def premises(self, region: Region) -> Subgoals:
        free = region.forgetting(self.name)
        inside = (Call(bound.head[0], bound.args) for bound in self.far)
        slope = derivative(self.gap, self.name)
        return {
            "start": _positive(region, self.start(), self.strict and not self.strict_slope),
            "defined": Goal(free.assuming(*self.side(False), *self.far), has_value(self.gap)),
            "slope": _positive(
                free.assuming(*self.side(True), *inside), slope if self.upward else call("-", slope), self.strict_slope
            ),
        }


@dataclass(frozen=True)
class Chord:
    """The rule "concave": `gap` is not negative at either end, and lies above the chord between them."""

    gap: Node
    strict: bool
    name: str
    low: Node
    high: Node

    def between(self, strict: bool) -> tuple[Call, ...]:
        ends = (">", self.low), ("<", self.high)
        return tuple(Call(head + ("" if strict else "="), (Symbol(self.name), end)) for head, end in ends)

    def premises(self, region: Region) -> Subgoals:
        free = region.forgetting(self.name)
        slope = derivative(self.gap, self.name)
        bend = difference(call("*", ZERO, slope), derivative(slope, self.name))  # both must be defined
        return {
            "at_low": _positive(region, substitute(self.gap, {self.name: self.low}), self.strict),
            "at_high": _positive(region, substitute(self.gap, {self.name: self.high}), self.strict),
            "defined": Goal(free.assuming(*self.between(False)), has_value(self.gap)),
            "bend": _positive(free.assuming(*self.between(True)), bend, strict=False),
        }


@dataclass(frozen=True)
class Period:
    """The rule "periodic": `gap` is defined for every value of the variable, and repeats after `length`."""

    gap: Node
    strict: bool
    name: str
    length: Node

    def premises(self, region: Region) -> Subgoals:
        free, variable = region.forgetting(self.name), Symbol(self.name)
        shifted = substitute(self.gap, {self.name: call("+", variable, self.length)})
        turn = free.assuming(Call(">=", (variable, ZERO)), Call("<=", (variable, self.length)))
        return {"repeats": Goal(free, Call("==", (shifted, self.gap))), "proof": _positive(turn, self.gap, self.strict)}


@dataclass(frozen=True)
class Induction:
    """The rule "induction": `gap` is not negative at the `first` integer, and does not fall from one to the next."""

    gap: Node
    strict: bool
    name: str
    first: Node
    upward: bool = True
    far: tuple[Call, ...] = ()  # bounds on the variable, on the side away from the first

    def premises(self, region: Region) -> Subgoals:
        free = replace(region.forgetting(self.name), integers=region.integers)
        onward = free.assuming(Call(">=" if self.upward else "<=", (Symbol(self.name), self.first)))
        onward = onward.assuming(*(Call(b.head, (self._next(b.args[0], free), b.args[1])) for b in self.far))
        return {
            "start": _positive(region, substitute(self.gap, {self.name: self.first}), self.strict),
            "rise": _positive(onward, difference(self._next(self.gap, onward), self.gap), strict=False),
        }

    def _next(self, tree: Node, region: Region) -> Node:
        """At the next integer, with (u + k)! written as u!*(u + 1)*...*(u + k)."""
        if not isinstance(tree, Call) or self.name not in tree.free:
            return substitute(tree, {self.name: call("+", Symbol(self.name), number(1 if self.upward else -1))})
        args = [self._next(argument, region) for argument in tree.args]
        for count in range(1, MAX_STRIDE + 1) if tree.head == "factorial" else ():
            if region.is_zero(difference(args[0], call("+", tree.args[0], number(count)))):
                product: Node = tree
                for k in range(1, count + 1):
                    product = call("*", product, call("+", tree.args[0], number(k)))
                return product
        return call(tree.head, *args)


def _positive(region: Region, tree: Node, strict: bool) -> Goal:
    return Goal(region, Call(">" if strict else ">=", (tree, ZERO)))
