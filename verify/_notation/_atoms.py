"""What has a shape of its own on paper: fractions, roots, norms, cases, sums and limits."""

from collections.abc import Callable, Sequence
from itertools import count

from ..language._errors import InputError
from ..language._tree import (
    ENTRY,
    MAXIMUM,
    MINIMUM,
    ONE,
    SUM_OF,
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    call,
    difference,
    number,
    variables,
)
from ._expressions import ACCENTS
from ._indices import counted_from_zero, shifted, vectors_read
from ._symbols import Symbols

INFINITY = Symbol("oo")
_REDUCTIONS = {r"\sum": SUM_OF, "max": MAXIMUM, "min": MINIMUM}


class Reader(Symbols):
    def _atom(self) -> Node:
        token = self.at.peek()
        if token.text in _REDUCTIONS and self.at.peek(1).text in ("_", "^"):
            return self._reduction(_REDUCTIONS[self.at.advance().text])
        if token.kind == "number":
            return self._number()
        if token.kind == "function":
            return self._function()
        if token.kind == "name" or token.text in ACCENTS:
            return self._named()
        if token.text in ("(", "[", "{", r"\{"):
            items = self._items()
            return items[0] if len(items) == 1 else Call(",", items)
        if token.text not in _SHAPES:
            raise self.at.unexpected("a number, a name or a bracket")
        self.at.advance()
        return _SHAPES[token.text](self)

    def end(self) -> Node:
        """Of an interval, or the point of a limit."""
        if self.at.take_all("-", r"\infty"):
            return call("-", INFINITY)
        return INFINITY if self.at.take(r"\infty") or self.at.take_all("+", r"\infty") else self.sum()

    def _two_arguments(self) -> list[Node]:
        parts = []
        for _ in range(2):
            self.at.split_digit()
            parts.append(self.argument())
        return parts

    def _fraction(self) -> Node:
        for d in ("d", r"\partial"):
            for order, raised in ((1, ()), (2, ("^", "2")), (2, ("^", "{", "2", "}"))):
                if self.at.take_all("{", d, *raised, "}", "{", d):
                    return self._derivative(order, raised)
        top, bottom = self._two_arguments()
        if not self._is_given("d") and all(map(_is_differential, (top, bottom))):
            raise InputError(r"write a derivative as \frac{d}{dx} before its function")
        return call("/", top, bottom)

    def _derivative(self, order: int, raised: Sequence[str]) -> Node:
        variable = Symbol(self.name())
        if not self.at.take_all(*raised, "}"):
            raise self.at.unexpected("the end of the derivative")
        tree = self._term()
        for _ in range(order):
            tree = Call("diff", (tree, variable))
        return tree

    def _binomial(self) -> Node:
        n, k = self._two_arguments()
        top, left, right = (Call("factorial", (part,)) for part in (n, k, difference(n, k)))
        return call("/", top, call("*", left, right))

    def _root(self) -> Node:
        degree = self._items()[0] if self.at.peek().text == "[" else None
        self.at.split_digit()
        inside = self.argument()
        if degree is None:
            return Call("sqrt", (inside,))
        root, mirrored = (Call("**", (part, call("/", ONE, degree))) for part in (inside, call("-", inside)))
        if not (isinstance(degree, Number) and degree.value % 2 == 1) or (
            isinstance(inside, Number) and inside.value >= 0
        ):
            return root
        return Call("if", (Call(">=", (inside, ZERO)), root, call("-", mirrored)))  # an odd root keeps the sign

    def _surd(self) -> Node:
        is_bracketed = self.at.peek().text in ("(", "[", "{")
        return Call("sqrt", self._items() if is_bracketed else (self._bare_argument(takes_coefficient=False),))

    def _magnitude(self) -> Node:
        inside = self.sum()
        self.at.expect(r"\rvert")
        return Call("abs", (inside,))

    def _norm(self) -> Node:
        inside = self.sum()
        self.at.expect(r"\rVert")
        order = (INFINITY if self.at.take_script(r"\infty") else self.argument()) if self.at.take("_") else number(2)
        if not (self._vectors_in(inside) or variables(inside) & self._local):
            return Call("abs", (inside,))
        if order in (ONE, INFINITY):
            return self._over_entries(SUM_OF if order == ONE else MAXIMUM, Call("abs", (inside,)))
        total = self._over_entries(
            SUM_OF, Call("**", (inside if order == number(2) else Call("abs", (inside,)), order))
        )
        return Call("**", (total, call("/", ONE, order)))

    def _inner_product(self) -> Node:
        self.at.position -= 1
        items = self._items()
        if len(items) != 2:
            raise InputError("an inner product takes two vectors")
        return self._over_entries(SUM_OF, call("*", *items))

    def _vectors_in(self, tree: Node) -> list[Node]:
        return [Symbol(name) for name in sorted(variables(tree)) if name in self.names.lengths]

    def _over_entries(self, head: str, term: Node) -> Node:
        """Of a term in whole vectors."""
        index = Symbol(next(name for k in count() if (name := f"i_{k}" if k else "i") not in variables(term)))

        def entry(tree: Node) -> Node:
            if isinstance(tree, Call) and tree.head == "softmax":
                return Call(ENTRY, (tree, index))
            if isinstance(tree, Call) and tree.head in ("+", "-", "*", "/", "**", "abs"):
                return Call(tree.head, tuple(map(entry, tree.args)))
            is_vector = isinstance(tree, Symbol) and (tree.name in self.names.lengths or tree.name in self._local)
            return Call(ENTRY, (tree, index)) if is_vector else tree

        return Call(head, (entry(term), Call("range", (ZERO, self._length(self._vectors_in(term)))), index))

    def _length(self, vectors: Sequence[Node]) -> Node:
        known = self.names.lengths
        lengths = {known[name] for v in vectors for name in variables(v) if name in known} or set(known.values())
        if len(lengths) != 1 and self.names.is_settled:
            raise InputError(r"it is not clear how many terms there are: declare the vectors, or write \sum_{i=1}^K")
        return lengths.pop() if lengths else ONE

    def _reduction(self, head: str) -> Node:
        last = self.argument() if self.at.take("^") else None
        self.at.expect("_")
        index, first, last = self._index_range(last)
        if last is None and self.at.take("^"):
            last = self.argument()
        if (first is None) != (last is None):
            raise InputError(f"give both ends of the range of {index}, or neither")
        self._bound.append(index)
        term = self._term()
        self._bound.pop()
        vectors = vectors_read(term, index)
        self.names.counts_from_zero |= bool(vectors) and first == ZERO
        step = self.names.first_index if vectors else 0
        if first is None or last is None:
            if not vectors:
                raise InputError(f"give the range of {index}, as in _{{{index}=1}}^K")
            ends = ZERO, self._length(vectors)
        else:
            ends = shifted(first, -step), shifted(last, 1 - step)
        self.names.summed.add(index)
        return Call(head, (counted_from_zero(term, index) if step else term, Call("range", ends), Symbol(index)))

    def _index_range(self, last: Node | None) -> tuple[str, Node | None, Node | None]:
        if not self.at.take("{"):
            return self._stem(), None, last
        first = None
        if self.at.peek(1).text == "<=" and self.at.peek(3).text == "<=":
            first = self.sum()
            self.at.expect("<=")
        index = self._stem()
        if self.at.take("=="):
            first = self.sum()
        elif self.at.take("<="):
            first, last = first or ONE, self.sum()
        elif self.at.take_all(r"\in", "["):
            first, last = ONE, self.sum()
            self.at.expect("]")
        if not self.at.take("}"):
            raise self.at.unexpected(r"a range such as i=1, 1 \le i \le K or i \in [K]")
        return index, first, last

    def _limit(self) -> Node:
        if not self.at.take_all("_", "{"):
            raise self.at.unexpected(r"_{x \to a}")
        variable = Symbol(self.name())
        self.at.expect(r"\to")
        if any(self.at.peek(k).text == "^" for k in (1, 2)) and "+" in (self.at.peek(k).text for k in (2, 3, 4)):
            raise InputError("a limit is two-sided")
        point = self.end()
        self.at.expect("}")
        return Call("limit", (self._term(), variable, point))

    def _indicator(self) -> Node:
        if not self.at.take_script("1", "I"):
            self.at.position -= 1
            raise self.at.unexpected("a number, a name or a bracket")
        self.at.take("_")
        return Call("if", (self.argument(), ONE, ZERO))

    def _cases(self) -> Node:
        """Where no condition holds, there is no value."""
        value = self.sum()
        while self.at.take(",", "&", "if", "for"):
            pass
        condition = None if self.at.take("otherwise") else self.formula()
        while self.at.take(",", ".", ";", "\\\\"):
            pass
        if condition is None:
            self.at.expect(r"\endcases")
            return value
        other = Call("/", (ZERO, ZERO)) if self.at.take(r"\endcases") else self.at.nested(self._cases)
        return Call("if", (condition, value, other))


def _is_differential(tree: Node) -> bool:
    return (
        _is_differential(tree.args[0]) if isinstance(tree, Call) and tree.head in ("*", "**") else tree == Symbol("d")
    )


_SHAPES: dict[str, Callable[[Reader], Node]] = {
    r"\frac": Reader._fraction,
    r"\binom": Reader._binomial,
    r"\sqrt": Reader._root,
    r"\surd": Reader._surd,
    r"\lvert": Reader._magnitude,
    r"\lVert": Reader._norm,
    r"\langle": Reader._inner_product,
    r"\lim": Reader._limit,
    r"\mathbb": Reader._indicator,
    r"\cases": Reader._cases,
}
