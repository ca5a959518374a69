"""What runs over an index: sums, extremes, norms and inner products."""

from collections.abc import Sequence
from itertools import count

from ..language._errors import InputError
from ..language._tree import (
    ENTRY,
    MAXIMUM,
    ONE,
    SUM_OF,
    ZERO,
    Call,
    Node,
    Symbol,
    call,
    number,
    variables,
)
from ._indices import counted_from_zero, shifted, vectors_read
from ._symbols import Symbols

INFINITY, TWO = Symbol("oo"), number(2)


class Sums(Symbols):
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
