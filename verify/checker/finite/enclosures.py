"""What is evident of the numbers of one instance. A long constant is kept only as a name and its bounds."""

from contextlib import suppress
from fractions import Fraction

from ...language.abstract.formulas import FALSE, negated
from ...language.binding import fresh
from ...language.formulas import TRUE
from ...language.tree import Call, Enclosed, Node, variables
from ..arithmetic.intervals import End, Interval
from ..definedness import decide, resolve
from ..outcomes import Undecided, Undefined
from ..region import Region

MAX_WRITTEN = 40  # parts of an entry of a run, which would otherwise double in length at each step
_EXTREMES = {"max": max, "min": min}


class Enclosures:
    def __init__(self, base: Region) -> None:
        self._base, self._names, self._known = base, set[str](), dict[Node, Node]()

    def are_constant(self, names: frozenset[str]) -> bool:
        return names <= self._names

    def evident(self, formula: Node) -> Node:
        """TRUE or FALSE, if it is evidently so whatever its variables are. Otherwise the formula."""
        if isinstance(formula, Call) and formula.head == "not":
            return negated(self.evident(formula.args[0]))
        with suppress(Undecided, Undefined):
            return TRUE if decide(formula, self._base) else FALSE
        with suppress(Undecided, Undefined):
            if self.are_constant(variables(formula)) and (bounded := self._without_extremes(formula)) != formula:
                return TRUE if decide(bounded, self._base) else FALSE
        return formula

    def shortened(self, tree: Node) -> Node:
        if isinstance(tree, Call) and tree.size > MAX_WRITTEN and self.are_constant(tree.free):
            with suppress(Undecided, Undefined):
                bounds = self.bounds(tree)
                return self._named(tree, bounds.low, bounds.high)
        return tree

    def bounds(self, tree: Node) -> Interval:
        return self._base.enclose(resolve(tree, self._base))

    def _without_extremes(self, tree: Node) -> Node:
        """The larger of two numbers has bounds even if it is not evident which it is, as when they are equal."""
        if not isinstance(tree, Call) or tree.head not in ("+", "-", "*", "<", "<=", ">", ">=", *_EXTREMES):
            return tree
        args = tuple(map(self._without_extremes, tree.args))
        if tree.head not in _EXTREMES:
            return Call(tree.head, args)
        extreme, parts = _EXTREMES[tree.head], list(map(self.bounds, args))
        return self._named(tree, extreme(part.low for part in parts), extreme(part.high for part in parts))

    def _named(self, constant: Node, low: End, high: End) -> Node:
        if not (isinstance(low, Fraction) and isinstance(high, Fraction)):
            raise Undecided("a constant has no finite bounds")
        if constant not in self._known:
            # Evidence for a metric is found by its text, so the name must be the same at each check.
            self._names.add(name := f"constant[{len(self._names)}]")
            self._known[constant] = Enclosed(name, fresh(""), low, high)
        return self._known[constant]
