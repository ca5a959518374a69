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

INFINITY, TWO = Symbol("oo"), number(2)
_REDUCTIONS = {r"\sum": SUM_OF, "max": MAXIMUM, "min": MINIMUM}


class Reader(Symbols):
    def _atom(self) -> Node:
        tree = self._lone_atom()
        if self.at.take_all("^", r"\top") or self.at.take_all("^", "{", r"\top", "}"):
            return self._over_entries(SUM_OF, call("*", tree, self._lone_atom()))
        return tree

    def _lone_atom(self) -> Node:
        token = self.at.peek()
        if self.at.take_all("1", "_"):
            return Call("if", (self.argument(), ONE, ZERO))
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
        is_double, inside = self.at.peek().text == r"\lvert", self.sum()
        self.at.expect(r"\rvert")
        if is_double and isinstance(inside, Call) and inside.head == "abs":
            return self._norm_of(inside.args[0])
        return Call("abs", (inside,))

    def _norm(self) -> Node:
        inside = self.sum()
        self.at.expect(r"\rVert")
        return self._norm_of(inside)

    def _norm_of(self, inside: Node) -> Node:
        order = (INFINITY if self.at.take_script(r"\infty") else self.argument()) if self.at.take("_") else TWO
        size = Call("abs", (inside,))
        if self._at_entry(inside, ZERO) == inside:
            return size
        if order in (ONE, INFINITY):
            return self._over_entries(SUM_OF if order == ONE else MAXIMUM, size)
        total = self._over_entries(SUM_OF, Call("**", (inside if order == TWO else size, order)))
        return Call("**", (total, call("/", ONE, order)))

    def _inner_product(self) -> Node:
        left = self.sum()
        self.at.expect(",")
        right = self.sum()
        self.at.expect(r"\rangle")
        return self._over_entries(SUM_OF, call("*", left, right))

    def _over_entries(self, head: str, term: Node) -> Node:
        """Of a term in whole vectors."""
        index = Symbol(next(name for k in count() if (name := f"i_{k}" if k else "i") not in variables(term)))
        return Call(head, (self._at_entry(term, index), Call("range", (ZERO, self._length([term]))), index))

    def _at_entry(self, tree: Node, index: Node) -> Node:
        match tree:
            case Call("+" | "-" | "*" | "/" | "**" | "abs" as head, parts):
                return Call(head, tuple(self._at_entry(part, index) for part in parts))
            case Call("softmax"):
                return Call(ENTRY, (tree, index))
            case Symbol(name) if name in self.names.lengths or name in self._local:
                return Call(ENTRY, (tree, index))
        return tree

    def _length(self, vectors: Sequence[Node]) -> Node:
        known = self.names.lengths
        lengths = {known[name] for v in vectors for name in variables(v) if name in known} or set(known.values())
        if len(lengths) != 1 and self.names.is_settled:
            raise InputError(r"it is not clear how many terms there are: declare the vectors, or write \sum_{i=1}^K")
        return lengths.pop() if lengths else ONE

    def _reduction(self, head: str) -> Node:
        last = self.argument() if self.at.take("^") else None
        self.at.expect("_")
        left_out = None
        if head == SUM_OF and self.at.peek(2).text == "!=" and self.at.take("{"):
            index, first = self._stem(), None
            self.at.expect("!=")
            left_out = self._subscript_value(self.sum())
            self.at.expect("}")
        else:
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
            ends: tuple[Node, Node] = ZERO, self._length(vectors)
        else:
            ends = shifted(first, -step), shifted(last, 1 - step)
        self.names.summed.add(index)
        term = counted_from_zero(term, index) if step else term
        term = term if left_out is None else Call("if", (Call("!=", (Symbol(index), left_out)), term, ZERO))
        return Call(head, (term, Call("range", ends), Symbol(index)))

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
