"""Whether each name is a number, a vector, a sequence or a function, from all that is done with it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from functools import reduce

from ...language.errors import InputError
from ...language.functions import SAMPLE_FUNCTIONS
from ...language.heads import APPLY, ENTRY, MEAN, SUM_OF
from ...language.tree import ONE, ZERO, Call, Node, Number, Symbol, binder_parts, is_binder, variables
from .heads import CHANCE, DERIVATIVE, EVERYWHERE, EXPECTATION, FUNCTION_OF, GRADIENT, IID, INNER, NORM, is_opaque
from .unknowns import NoMatrices
from .usage import root_name

NUMBER, VECTOR = "reals", "space"
_KINDS = {NUMBER: "a number", VECTOR: "a vector"}
_CONSTANTS = ("pi", "E", "oo")


class Sort:
    """Unknown until it has a kind. The last part of a sequence or a function is the sort of its values."""

    def __init__(self, kind: str = "", *parts: Sort) -> None:
        self._kind, self._parts, self._same = kind, parts, self

    @property
    def root(self) -> Sort:
        sort = self
        while sort._same is not sort:
            sort = sort._same
        return sort

    @property
    def kind(self) -> str:
        return self.root._kind

    @property
    def parts(self) -> tuple[Sort, ...]:
        return self.root._parts

    @property
    def leaf(self) -> Sort:
        return self.parts[-1].leaf if self.kind in ("sequence", "function") else self.root

    def holds(self, other: Sort) -> bool:
        return self.root is other.root or any(part.holds(other) for part in self.parts)

    def join(self, other: Sort) -> bool:
        own, other = (self.root, other.root) if self.kind else (other.root, self.root)
        if own is other:
            return True
        if own.holds(other) or (other.kind and (own.kind, len(own.parts)) != (other.kind, len(other.parts))):
            return False
        parts, other._same = other.parts, own
        return all(a.join(b) for a, b in zip(own.parts, parts, strict=False))

    def text(self, leaf: str = "") -> str:
        """As a domain, whose values may be narrowed to `leaf`."""
        if not self.parts:
            return leaf if leaf and self.kind != VECTOR else self.kind or NUMBER
        return f"{self.kind}({', '.join([*(part.text() for part in self.parts[:-1]), self.parts[-1].text(leaf)])})"


class Sorts:
    """`declared` has the kind of some names' values. Those in `likely` are vectors unless something says otherwise."""

    def __init__(
        self,
        trees: Iterable[Node],
        declared: Mapping[str, str],
        likely: Collection[str] = (),
        defined: Collection[str] = (),
    ) -> None:
        self.integers: set[str] = set()  # the names in an index, or in the end of a range
        self.counts: set[str] = set()  # those of them that end a range
        self._sorts: dict[Node, Sort] = {}
        self._products: list[tuple[Call, Sort, Sort, Sort]] = []
        self._in_space: list[Sort] = []
        self._declared, self._defined = declared, defined
        for tree in trees:
            self.of(tree)
        names = {tree.name: sort for tree, sort in self._sorts.items() if isinstance(tree, Symbol)}
        for name in names.keys() & declared.keys():
            self._join(names[name].leaf, Sort(declared[name]), Symbol(name))
        guesses = [*(names[name].leaf for name in sorted(names) if name in likely), *self._in_space]
        while self._propagate() or self._guess(guesses):
            pass

    def of(self, tree: Node) -> Sort:
        if tree == ZERO:
            return Sort()
        if tree not in self._sorts:
            is_number = isinstance(tree, Number) or root_name(tree) in _CONSTANTS
            self._sorts[tree] = self._of_call(tree) if isinstance(tree, Call) else Sort(NUMBER if is_number else "")
        return self._sorts[tree]

    def _join(self, first: Sort, second: Sort, tree: Node) -> None:
        kinds = [_KINDS.get(sort.kind, f"a {sort.kind or 'value'}") for sort in (first, second)]
        if not first.join(second):
            named = root_name(tree).rstrip("_") or f"a term in {', '.join(sorted(variables(tree))[:4])}"
            raise InputError(
                f"{named} is used both as {kinds[0]} and as {kinds[1] if kinds[0] != kinds[1] else 'another'}"
            )

    def _require(self, sort: Sort, *trees: Node) -> Sort:
        for tree in trees:
            self._join(self.of(tree), sort, tree)
        return sort

    def _of_call(self, tree: Call) -> Sort:
        head, args, own = tree.head, tree.args, Sort()
        if is_opaque(tree) or head == EVERYWHERE:
            return own
        if head in self._defined or head in SAMPLE_FUNCTIONS:
            for argument in args:
                self.of(argument)
            return own
        if is_binder(tree) and head.endswith(" for"):
            return self._of_generator(tree)
        if head in ("+", "-", EXPECTATION):
            return self._require(own, *args)
        if head == "*":
            self._products.append((tree, self.of(args[0]), self.of(args[1]), own))
        elif head == "/":
            self._require(Sort(NUMBER), args[1])
            return self.of(args[0])
        elif head == "if":
            self.of(args[0])
            self._require(own, *args[1:])
        elif head == ENTRY:
            self._require(Sort("sequence", own), args[0])
            self._require(Sort(NUMBER), args[1])
            self.integers |= variables(args[1])
        elif head == APPLY:
            self._require(reduce(lambda r, a: Sort("function", self.of(a), r), reversed(args[1:]), own), args[0])
        elif head in (GRADIENT, DERIVATIVE) or head.startswith("is_"):
            self._require(Sort("function", own, Sort(NUMBER)), args[0])
            has_point = head in (GRADIENT, DERIVATIVE, "is_differentiable")
            self._require(own if has_point else Sort(NUMBER), *args[1 + (head == DERIVATIVE) :])
            self._in_space += [own] * (head == GRADIENT)
            return own if head in (GRADIENT, DERIVATIVE) else Sort(NUMBER)
        elif head in (NORM, INNER, "abs", "==", "!="):
            self._require(own, *args)
            self._in_space += [own] * (head in (NORM, INNER))
            return Sort(NUMBER)
        elif head == ",":
            raise InputError("a tuple is not in the language")
        else:
            self.integers |= variables(tree) if head in ("range", "factorial") else set()
            self.counts |= variables(args[-1]) if head == "range" else set()
            return self._require(Sort(NUMBER), *args)
        return own

    def _of_generator(self, tree: Call) -> Sort:
        body, (collection,), bound = binder_parts(tree)
        members = [self.of(variable) for variable in bound]
        if isinstance(collection, Symbol):
            self._require(Sort("distribution" if tree.head in (MEAN, CHANCE) else "subset", *members), collection)
        elif isinstance(collection, Call) and collection.head == IID:
            self._require(Sort("distribution", draw := Sort()), collection.args[0])
            self._require(Sort("sequence", draw), *bound)
            self.of(Call("range", (ZERO, collection.args[1])))
        elif not (isinstance(collection, Call) and collection.head == EVERYWHERE):
            self._require(Sort(NUMBER), collection, *bound)
        if tree.head == FUNCTION_OF:
            return Sort("function", members[0], self.of(body))
        return self.of(body) if tree.head in (SUM_OF, MEAN) else self._require(Sort(NUMBER), body)

    def _propagate(self) -> bool:
        """Settles each product whose sort follows from those of its factors."""
        count = len(self._products)
        for product in list(self._products):
            tree, left, right, own = product
            if NUMBER in (left.kind, right.kind):
                self._join(own, right if left.kind == NUMBER else left, tree)
            elif left.kind and right.kind:
                self._require(Sort(VECTOR), *tree.args)
                self._join(own, Sort(NUMBER), tree)
            else:
                continue
            self._products.remove(product)
        return len(self._products) < count

    def _guess(self, vectors: list[Sort]) -> bool:
        """What stands in a norm is a vector, and the coefficient of a vector comes first."""
        if sort := next((sort for sort in vectors if not sort.kind), None):
            return sort.join(Sort(VECTOR))
        for _, left, right, own in sorted(self._products, key=lambda p: not any(sort.kind for sort in p[1:])):
            if own.kind == NUMBER and VECTOR in (left.kind, right.kind):
                return left.join(right)
            return (right if left.kind else left).join(Sort(NUMBER))
        return False

    def text(self, name: str, leaf: str = "") -> str:
        return self.of(Symbol(name)).text(leaf)

    def is_vector(self, tree: Node) -> bool:
        return self.of(tree).kind == VECTOR

    def resolved(self, tree: Node, is_final: bool = True) -> Node:
        """In the plain language's own terms. Unless it `is_final`, a higher derivative may stay."""
        if not isinstance(tree, Call) or is_opaque(tree):
            return tree
        if tree.head == EVERYWHERE:
            return Symbol(f'"{self.of(tree.args[0]).text()}"')
        args = tuple(self.resolved(argument, is_final) for argument in tree.args)
        if tree.head in (NORM, "abs"):
            return Call(NORM if self.is_vector(tree.args[0]) else "abs", args)
        if tree.head in (INNER, "*"):
            name = root_name(tree.args[0])
            if self.is_vector(tree.args[1]) and name[:1].isupper() and name not in self._declared and tree.head == "*":
                raise NoMatrices(name.rstrip("_"))
            return Call(INNER if all(map(self.is_vector, tree.args)) else "*", args)
        if tree.head == DERIVATIVE and is_final:
            if len(args) != 3 or args[1] != ONE:
                raise InputError("of an unknown function, only the first derivative is in the language")
            return Call(GRADIENT, args[::2])
        return reduce(lambda f, x: Call(APPLY, (f, x)), args) if tree.head == APPLY else Call(tree.head, args)
