"""How far the term of a sum, an extreme, a limit or a derivative reaches."""

from ...language.domains import Range
from ...language.heads import ENTRY, MAXIMUM, MINIMUM, SUM_OF
from ...language.tree import ONE, Call, Node, Number, Symbol, rational_value, variables
from .expressions import Stop
from .heads import INFIMUM, PRODUCT, SUPREMUM
from .symbols import Symbols


class Operators(Symbols):
    def _operand(self, head: str, variable: str, start: int) -> Node:
        """The whole product that follows the operator at `start`, if ending it sooner would make no difference."""
        is_tight, stops = start == self._tight_at, list[Stop]()
        self._operand_at = self.at.position
        with self.binding(variable):
            term = self._term(stops)
        for stop in stops:
            if (stop.is_marked or is_tight) and variable in variables(stop.tree):
                rest = _without(term, stop.tree)
                if variable in variables(rest) and head != "diff":
                    continue
                if (is_tight or not self._factors_out(head, variable, rest)) and self.doubts.second(
                    "Put brackets around the operator and its term, or around the whole term"
                ):
                    self.at.position = stop.position
                    return stop.tree
        return term

    def _factors_out(self, head: str, variable: str, factor: Node) -> bool:
        if head == "diff":
            defined = self.names.given - self.names.domains.keys()
            return variables(factor).isdisjoint({variable, *defined})
        return head != PRODUCT and (head not in (MAXIMUM, MINIMUM, SUPREMUM, INFIMUM) or self._is_nonnegative(factor))

    def _is_nonnegative(self, tree: Node) -> bool:
        """By its form, and the declared domains."""
        match tree:
            case Number(value):
                return value >= 0
            case Symbol(name):
                domain = self.names.domains.get(name)
                low = domain.low if isinstance(domain, Range) else None
                return name in ("pi", "E") or (low is not None and isinstance(low, Number) and low.value >= 0)
            case Call(head, (Symbol(name), _)) if head == ENTRY:
                return getattr(self.names.domains.get(name), "kind", "") == "simplex"
            case Call("**", (base, exponent)):
                return (rational_value(exponent) or 1) % 2 == 0 or self._is_nonnegative(base)
            case Call("+" | "*" | "/", parts):
                return all(map(self._is_nonnegative, parts))
            case Call(head, (term, *_)) if head in (SUM_OF, MAXIMUM, MINIMUM):
                return self._is_nonnegative(term)
        return tree.head in ("abs", "exp", "sqrt", "cosh", "sigmoid", "softplus", "factorial")


def _without(product: Node, start: Node) -> Node:
    """The factors that follow `start`."""
    if product == start or not (isinstance(product, Call) and product.head in ("*", "/")):
        return ONE if product == start else product
    return Call(product.head, (_without(product.args[0], start), product.args[1]))
