"""A user's maximum or minimum over a class of functions, written in terms of largest means."""

from ...language.binding import body_at, fresh, generator, shown_name
from ...language.heads import MAXIMUM, MEAN
from ...language.printing import to_text
from ...language.tree import Call, Node, Symbol, call, number, rational_value, variables
from .definitions import H, NoMethod, V, Y, is_over_rows, largest_mean


def as_metrics(extremum: Call) -> Node:
    """A tree with the same value and domain, in which each maximum over the class has a `definition`."""
    if not extremum.free.isdisjoint((V.name, Y.name, H.name)):
        raise NoMethod("a maximum over functions depends on the row of another one")
    h = fresh(shown_name(extremum.args[2]))
    rewriter, body = _Rewriter(h, extremum.args[1]), body_at(extremum, h)
    return rewriter.largest(body) if extremum.head == MAXIMUM else call("-", rewriter.largest(call("-", body)))


class _Rewriter:
    def __init__(self, h: Symbol, collection: Node) -> None:
        self._h, self._collection = h, collection

    def _is_fixed(self, node: Node) -> bool:
        return self._h.name not in variables(node)

    def largest(self, body: Node) -> Node:
        """Each of these operations is non-decreasing in the parts that vary with h."""
        match body:
            case Call("abs", (inner,)):
                return call("max", self.largest(inner), self.largest(call("-", inner)))
            case Call("max", parts) if not all(map(self._is_fixed, parts)):
                return call("max", *(part if self._is_fixed(part) else self.largest(part) for part in parts))
            case Call("**", (base, exponent)) if exponent == number(2):
                return call("**", self.largest(base if _is_not_negative(base) else call("abs", base)), exponent)
            case Call("*" | "/" as head, (varying, factor)) if self._is_fixed(factor) and _is_not_negative(factor):
                return call(head, self.largest(varying), factor)
            case Call("*", (factor, varying)) if self._is_fixed(factor) and _is_not_negative(factor):
                return call("*", factor, self.largest(varying))
            case Call("+", terms) if sum(not self._is_fixed(term) for term in terms) == 1:
                return call("+", *(term if self._is_fixed(term) else self.largest(term) for term in terms))
        samples: set[Node] = set()
        term = self._term(body, samples)
        if len(samples) != 1:
            raise NoMethod(f"{to_text(body)[:80]} must use h in means or sums over exactly one sample")
        largest_mean(term, self._h, self._collection)  # names what is wrong with it, if anything is
        return generator(MAXIMUM, generator(MEAN, term, samples.pop(), (V, Y)), self._collection, (self._h,))

    def _term(self, body: Node, samples: set[Node]) -> Node:
        """A tree in V and Y whose mean is the body. The samples that it ranges over are added to `samples`."""
        if self._is_fixed(body):
            return body
        match body:
            case Call(head, (_, sample, *_)) if is_over_rows(body) and self._is_fixed(sample):
                samples.add(sample)
                term = body_at(body, V, Y)
                return term if head == MEAN else call("*", call("size", sample), term)
            case Call("+" | "-" as head, parts):
                return call(head, *(self._term(part, samples) for part in parts))
            case Call("*" | "/" as head, (varying, factor)) if self._is_fixed(factor):
                return call(head, self._term(varying, samples), factor)
            case Call("*", (factor, varying)) if self._is_fixed(factor):
                return call("*", factor, self._term(varying, samples))
        raise NoMethod(f"{to_text(body)[:80]} is not linear in a mean or sum over a sample")


def _is_not_negative(node: Node) -> bool:
    """By its form, wherever it is defined."""
    match node:
        case Call("size" | "sqrt" | "abs" | "exp"):
            return True
        case Call("+" | "*" | "/", parts) if all(map(_is_not_negative, parts)):
            return True
    value = rational_value(node)
    return value is not None and value >= 0
