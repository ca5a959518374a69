"""What runs over an index: sums, extremes, norms and inner products."""

from collections.abc import Sequence
from itertools import count, pairwise

from ...language.domains import Range
from ...language.errors import InputError
from ...language.heads import ENTRY, MAXIMUM, MINIMUM, SUM_OF
from ...language.printing import to_text
from ...language.tree import (
    ONE,
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    call,
    is_whole,
    number,
    rational_value,
    variables,
    walk,
)
from .brackets import ACCENTS
from .cursor import Cursor
from .domains import read_domain
from .heads import INFIMUM, INFINITY, PRODUCT, SUPREMUM, interval
from .indices import counted_from_zero, shifted, vectors_read
from .operators import Operators
from .tokens import END, Token

TWO = number(2)
_OVER_INTEGERS = {SUPREMUM: MAXIMUM, INFIMUM: MINIMUM}
_COUNTERS = ("i", "j", "k")  # up to a declared integer, these run over integers


class Sums(Operators):
    def _norm_of(self, inside: Node) -> Node:
        has_order = self.at.take("_")
        if has_order and self.at.take_script("*", r"\star"):
            raise InputError("a dual norm is not in the language")
        order = (INFINITY if self.at.take_script(r"\infty") else self.argument()) if has_order else TWO
        is_named = isinstance(order, Symbol) and (order.name in ("oo", "p", "q") or self._is_given(order.name))
        if self.names.is_settled and not (is_named or isinstance(order, Call) or (rational_value(order) or 0) > 0):
            raise InputError(f"a norm's subscript is read only as the p of a p-norm, and {to_text(order)} is none")
        size = Call("abs", (inside,))
        if not self._is_vector(inside):
            if has_order and any(
                isinstance(part, Call) and part.head not in ("+", "-", ENTRY) for part in walk(inside)
            ):
                self._refuse(
                    f"the norm of {to_text(inside)} could be that of a function, or an absolute value: write |...|"
                )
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
        return self._dot(left, right)

    def _dot(self, left: Node, right: Node) -> Node:
        product = call("*", left, right)
        return self._over_entries(SUM_OF, product) if self._is_vector(left) | self._is_vector(right) else product

    def _is_vector(self, tree: Node) -> bool:
        """Of what stands in a norm or an inner product. Refuses a name there that may be a vector or a matrix."""
        if self._at_entry(tree, ZERO) == tree:
            names = (name for name in variables(tree) if not self._is_given(name) and name not in ("pi", "E"))
            if name := min(names, default=None):
                self._refuse(f"{name} could be a number, a vector or a function: declare it, as vector(K) or reals")
            return False
        match tree:
            case Call("*", (left, right)) | Call("/", (right, left)):
                factors = [part for part in (left, right) if self._at_entry(part, ZERO) == part]
                if not factors and tree.head == "*":
                    self._refuse(f"{to_text(tree)} could be an inner product, or entry by entry: write a sum")
                for part in (left, right):
                    if part not in factors or any(name[0].isupper() for name in variables(part)):
                        self._is_vector(part)
            case Call("+" | "-" | "abs", parts) | Call("**", (*parts, _)):
                for part in parts:
                    self._is_vector(part)
        return True

    def _refuse(self, problem: str) -> None:
        if self.names.is_settled:
            raise InputError(problem)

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
        start = self.at.position - 1
        last = self._upper_end()
        self.at.expect("_")
        if head not in (SUM_OF, PRODUCT) and last is None and self._is_over_a_set():
            return self._extreme(head, start)
        head = _OVER_INTEGERS.get(head, head)
        self._split_indices(head)
        is_between = any(token.text == "<=" for token in self.at.group())
        left_out = None
        if head == SUM_OF and self.at.peek(2).text == "!=" and self.at.take("{"):
            index, first = self._stem(), None
            self.at.expect("!=")
            left_out = self.sum()
            self.at.expect("}")
        else:
            index, first, last = self._index_range(head, last)
        last = last or self._upper_end()
        if (first is None) != (last is None):
            raise InputError(f"give both ends of the range of {index}, or neither")
        term = self._operand(head, index, start)
        indexed = vectors_read(term, index)
        vectors = [vector for vector in indexed if variables(vector).isdisjoint(self.names.sequences)]
        counts = index in _COUNTERS and last is not None and not variables(last).isdisjoint(self._integers)
        if is_between and head in (MINIMUM, MAXIMUM) and not (indexed or counts or index in self._integers):
            self._refuse(
                f"it is ambiguous: {index} could run over the integers, or over an interval. Write"
                rf" _{{{index} \in \{{a, \dots, b\}}}} or _{{{index} \in [a, b]}}"
            )
        self.names.counts_from_zero |= bool(vectors) and first == ZERO
        step = self.names.first_index if vectors else 0
        if first is None or last is None:
            ends = (ZERO, self._length(vectors)) if vectors else self._unstated_range(index)
        else:
            ends = shifted(first, -step), shifted(last, 1 - step)
        self.names.summed.add(index)
        term = counted_from_zero(term, index) if step else term
        if left_out is not None:
            left_out = self._subscript_value(left_out) if vectors else left_out
            term = Call("if", (Call("!=", (Symbol(index), left_out)), term, ZERO))
        return Call(head, (term, Call("range", ends), Symbol(index)))

    def _unstated_range(self, index: str) -> tuple[Node, Node]:
        raise InputError(f"give the range of {index}, as in _{{{index}=1}}^K")

    def _upper_end(self) -> Node | None:
        if not self.at.take("^"):
            return None
        if self.at.take_script(r"\infty") or self.at.take_all("{", "+", r"\infty"):
            raise InputError("an infinite series or product is not in the language")
        return self.argument()

    def _split_indices(self, head: str) -> None:
        """Two indices under one sum, as in j, k = 1 or in 1 <= j < k <= m, are written again as two sums."""
        at, group = self.at, self.at.group()
        texts, end = [token.text for token in group], self.at.position + len(group) + 1
        opening, closing = (at.tokens[at.position - 1], *group[:1]), at.tokens[end - 1 : end]
        inner = [Token("mark", r"\sum"), *opening]
        if head == SUM_OF and texts[2:3] == [","] and texts[4:5] == ["=="] and at.peek(len(group) + 1).text == "^":
            stop = end + 1 + len(Cursor(at.tokens[end + 1 :]).group()) + 1
            rest = at.tokens[at.position + 4 : stop]
            at.tokens[at.position + 1 : stop] = [group[1], *rest, *inner, group[3], *rest]
        elif head == SUM_OF and texts[2:3] == [","] and len(texts) == 4:
            at.tokens[at.position + 1 : end] = [group[1], *closing, *inner, group[3], *closing]
        elif head == SUM_OF and texts[2:7:2] == ["<=", "<", "<="]:
            below = [*group[1:4], group[2], group[5], Token("mark", "-"), Token("number", "1"), *closing]
            at.tokens[at.position + 1 : end] = [*group[1:3], *group[5:], *closing, *inner, *below]

    def _is_over_a_set(self) -> bool:
        """Whether the subscript that comes next names an interval or a set, and no range of integers."""
        texts = [token.text for token in self.at.group()[1:]]
        if r"\in" not in texts:
            return texts[1:2] in ([">"], [">="]) and not {">", ">="} & set(texts[2:])
        rest = texts[texts.index(r"\in") + 1 :]
        return rest[:1] != [r"\{"] and (rest[:1] != ["["] or "," in rest)

    def _extreme(self, head: str, start: int) -> Node:
        """Over an infinite set, a maximum that exists is the supremum."""
        is_braced = self.at.take("{")
        name, collection = self.member()
        if is_braced:
            self.at.expect("}")
        head = SUPREMUM if head in (SUPREMUM, MAXIMUM) else INFIMUM
        self.names.summed.add(name)
        return Call(head, (self._operand(head, name, start), collection, Symbol(name)))

    def member(self) -> tuple[str, Node]:
        """A bound variable and its collection, as in x > 0 or x \\in [0, 1]."""
        name = self.name()
        if sign := self.at.take(">", ">="):
            return name, interval(Range(self.sum(), low_open=sign == ">", whole=name in self._integers))
        if not self.at.take(r"\in"):
            return name, self._unstated_set(name)
        if self.at.peek().kind == "name" or self.at.peek().text in ACCENTS:
            return name, self._named_set()
        domain = read_domain(self)
        return name, interval(domain) if isinstance(domain, Range) else self._unstated_set(name)

    def _named_set(self) -> Node:
        return Symbol(self.name())

    def _unstated_set(self, name: str) -> Node:
        raise InputError(rf"give the range of {name}, as in {name} > 0 or {name} \in [0, 1]")

    def _index_range(self, head: str, last: Node | None) -> tuple[str, Node | None, Node | None]:
        has_two_ends, first = sum(token.text == "<=" for token in self.at.group()) == 2, None
        if not self.at.take("{"):
            return self._stem(), None, last
        if has_two_ends:
            first = self.sum()
            self.at.expect("<=")
        index = self._stem()
        if self.at.take("=="):
            first = self.sum()
        elif self.at.take("<="):
            first, last = first or (ZERO if self._may_start_at_zero(head, index) else ONE), self.sum()
        elif self.at.take_all(r"\in", r"\{"):
            first, last = self.listed_integers()
            if last is None:
                raise self.at.unexpected("the last value")
        elif self.at.take_all(r"\in", "["):
            first, last = ONE, self.sum()
            self.at.expect("]")
        if not self.at.take("}"):
            raise self.at.unexpected(r"a range such as i=1, 1 \le i \le K or i \in [K]")
        return index, first, last

    def _may_start_at_zero(self, head: str, index: str) -> bool:
        """Of a range such as k <= n. A vector's subscripts have a first one, and other integers have not."""
        rest = self.at.tokens[self.at.position :]
        is_subscript = any(
            a.text == "_" and index in (b.text, c.text)
            for a, b, c in zip(rest, rest[1:], [*rest[2:], END], strict=False)
        )
        return head == SUM_OF and not is_subscript and self.doubts.second(f"Give the first {index}")

    def listed_values(self) -> tuple[Node, ...]:
        """Of a set such as {-1, 1}, if one comes next that is no run of integers."""
        start, texts = self.at.position, [token.text for token in self.at.group()]
        if texts[:3] == [r"\{", r"\pm", "1"] and not texts[3:]:
            self.at.position += 4
            return number(-1), ONE
        values = self._items() if texts[:1] == [r"\{"] and r"\dots" not in texts else ()
        if all(after == shifted(before, 1) for before, after in pairwise(values)):
            self.at.position = start
            return ()
        return values

    def listed_integers(self) -> tuple[Node, Node | None]:
        """The ends of {0, 1}, {1, ..., K} or {2, 3, ...}, after its opening brace."""
        first = self.sum()
        last: Node | None = first
        while last and self.at.take(","):
            if self.at.take(r"\dots"):
                last = self.sum() if self.at.take(",") else None
                break
            if self.sum() != (last := shifted(last, 1)):
                raise InputError("a listed domain holds consecutive integers")
        self.at.expect(r"\}")
        if not is_whole(first, self._integers) or (isinstance(last, Number) and last.value % 1):
            self._refuse("a listed domain holds consecutive integers: declare its ends as integers, or write 'or'")
        return first, last
