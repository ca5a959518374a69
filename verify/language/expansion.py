"""From a tree as written to the tree that is judged: names looked up, definitions put in, sorts checked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from itertools import chain, cycle
from typing import TYPE_CHECKING

from .binding import bind, fresh, substitute
from .dependence import HeldFixed, Names
from .errors import InputError, TooLarge
from .functions import COLLECTIONS, FUNCTIONS, SAMPLE_FUNCTIONS, UNRESERVED, VECTOR_FUNCTIONS
from .heads import ABSTRACT, APPLY, ENTRY, GENERATORS, LOCAL_OPERATORS, RELATIONS
from .parser import parse
from .printing import to_text
from .sorts import SORT_NAMES, Local, check_count, sort_of
from .tree import (
    INFINITY,
    MAX_DEPTH,
    MAX_NODES,
    MINUS_INFINITY,
    ONE,
    PI,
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

if TYPE_CHECKING:
    from .abstract.shapes import Shapes

MAX_EXPONENT = 10_000
CONSTANTS = {"pi": PI, "E": Call("exp", (ONE,))}
NOT_VARIABLES = frozenset({*CONSTANTS, "oo", "inf"})
BUILT_IN = frozenset(
    {*FUNCTIONS, *SAMPLE_FUNCTIONS, *VECTOR_FUNCTIONS, *COLLECTIONS, *LOCAL_OPERATORS, "sample", "iterate"}
).difference(UNRESERVED)

_OF_COLLECTIONS = frozenset({*COLLECTIONS, *GENERATORS, *VECTOR_FUNCTIONS, "sample", "iterate"})
_OPERATORS = ("+", "-", "*", "/", "**")

Bindings = Mapping[str, Node]


@dataclass(frozen=True)
class Definition:
    parameters: tuple[str, ...]
    body: Node

    def head(self, name: str) -> Node:
        return Call(name, tuple(map(Symbol, self.parameters))) if self.parameters else Symbol(name)


@dataclass
class Scope:
    """The names that a statement's expressions may use. Any other name is a real variable."""

    definitions: Mapping[str, Definition] = field(default_factory=dict)
    integers: frozenset[str] = frozenset()
    samples: frozenset[str] = frozenset()
    vectors: Mapping[str, Node] = field(default_factory=dict)  # with their lengths
    declared: frozenset[str] = frozenset()
    structures: Mapping[str, Local] = field(default_factory=dict)  # the variables that only whole theorems have
    is_in_proof: bool = False  # a proof's terms may also say that a mean is finite, and take a number for a vector

    def __post_init__(self) -> None:
        self._known = {
            **dict.fromkeys(self.integers, Local("number", whole=True)),
            **dict.fromkeys(self.samples, Local("sample")),
            **{name: Local("vector", length=length) for name, length in self.vectors.items()},
            **self.structures,
        }
        self._is_abstract = bool(self.structures) or self.is_in_proof
        self._open: list[str] = []  # the definitions that are being put in
        # The variables of the loops around this place, as written: each with its sources, and the depth of `_open`.
        self._binding: list[tuple[str, Names, int]] = []
        self._held: list[HeldFixed] = []
        self._visits = self._depth = 0

    def expand(self, node: Node, sort: str, bound: Bindings | None = None) -> Node:
        tree = self.any_sort(node, bound or {})
        if self.sort(tree) != sort:
            raise InputError(f"expected {SORT_NAMES[sort]}, but {self.described(tree, node)}")
        return tree

    def described(self, tree: Node, written: Node | None = None) -> str:
        return f"{to_text(written or tree)[:80]} is {SORT_NAMES[self.sort(tree)]}"

    def any_sort(self, node: Node, bound: Bindings) -> Node:
        self._visits += 1
        self._depth += 1
        try:
            if self._visits > 2 * MAX_NODES or self._depth > MAX_DEPTH:
                raise TooLarge("the statement is too large or too deep once its definitions are put in")
            if isinstance(node, Number):
                return node if node.spelling is None else Number(node.value)
            return self._name(node.name, bound) if isinstance(node, Symbol) else self._call(node, bound)
        finally:
            self._depth -= 1

    def sort(self, tree: Node) -> str:
        return self.shapes.sort(tree) if self._is_abstract else sort_of(tree, self._known)

    def length(self, vector: Node) -> Node:
        from .collections import length_of

        return self.shapes.length(vector) if self._is_abstract else length_of(vector, self._known)

    def read_abstractly(self) -> None:
        self._is_abstract = True

    @cached_property
    def shapes(self) -> Shapes:
        from .abstract.shapes import Shapes

        return Shapes(self._known)

    def fresh(self, labels: Sequence[str], kinds: Sequence[Local]) -> list[Symbol]:
        """A new variable of each kind."""
        own = [fresh(label) for label, _ in zip(cycle(labels), kinds)]
        for variable, kind in zip(own, kinds, strict=True):
            if variable.label in NOT_VARIABLES or (kind.sort == "function" and variable.label in BUILT_IN):
                raise InputError(f"{variable.label} cannot be a variable: it already has a meaning")
            self._known[variable.name] = kind
        return own

    @contextmanager
    def binding(self, names: Sequence[str], sources: Sequence[Names]) -> Iterator[None]:
        self._binding += [(name, used, len(self._open)) for name, used in zip(names, sources, strict=True)]
        try:
            yield
        finally:
            del self._binding[-len(names) :]

    def depending(self, name: str, sources: Names) -> None:
        """Say, once a loop's body is expanded, from which variables the values of one of its own are made."""
        for held in self._held:
            held.follow(name, sources)
            held.require_constant()

    def defined(self, name: str, args: tuple[Node, ...]) -> Node:
        definition = self.definitions[name]
        check_count(name, len(definition.parameters), len(args))
        if name in self._open:
            circle = " uses ".join([*self._open[self._open.index(name) :], name])
            raise InputError(f"the definition of {name} is recursive ({circle}); write a recurrence with iterate")
        self._open.append(name)
        try:
            tree = self.any_sort(definition.body, dict(zip(definition.parameters, args, strict=True)))
        finally:
            self._open.pop()
        return self.needing(tree, args)

    def needing(self, tree: Node, arguments: Sequence[Node]) -> Node:
        """The same value, but undefined wherever an argument that the tree may skip is."""
        for argument in arguments:
            if not isinstance(argument, Call) or _always_evaluates(tree, argument):
                continue
            if self._is_abstract and not {self.sort(tree), self.sort(argument)} <= {"number", "formula"}:
                continue
            if argument.head == "," or self.sort(argument) == "collection":
                tree = self.needing(tree, argument.args)
                continue
            nothing = call("*", ZERO, self._as_number(argument))
            match self.sort(tree):
                case "number":
                    tree = call("+", tree, nothing)
                case "formula":
                    tree = Call("and", (tree, Call("==", (nothing, ZERO))))
                case _ if (
                    isinstance(tree, Call) and (tree.head == "," or self.sort(tree) == "collection") and tree.args
                ):
                    tree = Call(tree.head, (self.needing(tree.args[0], [argument]), *tree.args[1:]))
                case "sample" | "vector":
                    tree = Call("if", (Call("==", (nothing, ZERO)), tree, tree))
                case _:
                    raise InputError(f"the definition of {to_text(tree)} must use each of its arguments")
        return tree

    def _as_number(self, tree: Node) -> Node:
        """A number that is defined just where the tree is."""
        sort = self.sort(tree)
        if sort == "vector":
            from .collections import sum_of_entries

            return sum_of_entries(self, tree)
        return {"formula": Call("if", (tree, ONE, ONE)), "sample": Call("size", (tree,))}.get(sort, tree)

    def _name(self, name: str, bound: Bindings) -> Node:
        if name in bound:
            return bound[name]
        if name in self.definitions:
            return self.defined(name, ())
        if name in ("oo", "inf"):
            raise InputError(f"{name} can only be an end of a domain, or the point of a limit")
        if self._open and name not in self.declared and any(name == looped for looped, _, _ in self._binding):
            raise InputError(
                f"the definition of {self._open[-1]} cannot see the {name} of a 'for': make it a parameter"
            )
        return CONSTANTS.get(name, Symbol(name))

    def _call(self, node: Call, bound: Bindings) -> Node:
        head, args = node.head, node.args
        is_filtered = head in GENERATORS and getattr(args[1], "head", "") in ABSTRACT
        self._is_abstract |= (head in ABSTRACT and head not in self.definitions) or head == APPLY or is_filtered
        if self._is_abstract or self.vectors:
            from .abstract.terms import expanded

            if (tree := expanded(self, node, bound)) is not None:
                return tree
        if head in bound and self.sort(bound[head]) == "function":
            if head in BUILT_IN:
                raise InputError(f"{head} cannot name a function that is passed in: it already has a meaning")
            check_count(head, 1, len(args))
            return Call(APPLY, (bound[head], self.expand(args[0], "number", bound)))
        if head in self.definitions or head == ",":
            args = tuple(self.any_sort(a, bound) for a in args)
            return Call(head, args) if head == "," else self.defined(head, args)
        if head == "if" or head in LOCAL_OPERATORS:
            return self._conditional(node, bound) if head == "if" else self._local_operator(node, bound)
        if head in _OF_COLLECTIONS and not (head in ("min", "max") and len(args) > 1):
            from .collections import FORMS  # only now, so that a claim about reals does not trust it

            return FORMS[head](self, node, bound)
        if head in UNRESERVED and head in bound:
            raise InputError(f"{head} is a variable here, and no function: write {head}*(...) for a product")
        sorts = _argument_sorts(node, chain(BUILT_IN, UNRESERVED, self.definitions))
        args = tuple(self.expand(a, sort, bound) for a, sort in zip(args, sorts, strict=True))
        if head in ("min", "max"):
            return reduce(lambda left, right: Call(head, (left, right)), args)
        if head == ENTRY:
            self.length(args[0])  # refuses a list of anything but numbers
        if head in SAMPLE_FUNCTIONS:
            from .collections import require_inputs

            require_inputs(head, args, self._known)
        return self._power(*args) if head == "**" else call(head, *args)

    def _conditional(self, node: Call, bound: Bindings) -> Node:
        condition, first, second = node.args
        advice = InputError("a conditional chooses between values; bracket it, as in (a if c else b) <= d")
        if "formula" in (sort_of(first, {}), sort_of(second, {})):
            raise advice
        taken = self.any_sort(first, bound)
        if self.sort(taken) in ("formula", "collection", "set") or (
            self.sort(taken) == "function" and not self._is_abstract
        ):
            raise advice
        other = self.expand(second, self.sort(taken), bound)
        return Call("if", (self.expand(condition, "formula", bound), taken, other))

    def _power(self, base: Node, exponent: Node) -> Node:
        value = rational_value(exponent)
        if value is not None and abs(value) > MAX_EXPONENT:
            raise TooLarge(f"an exponent is larger than {MAX_EXPONENT:,}")
        integers = frozenset(name for name in variables(exponent) if name in self._known and self._known[name].whole)
        whole = not variables(exponent) or is_whole(exponent, integers)
        whole = whole or (self._is_abstract and self.shapes.is_whole(exponent))
        power = Call("**" if whole else "real **", (base, exponent))
        rational_value(power)  # refuses a constant that is too large
        return power

    def _local_operator(self, node: Call, bound: Bindings) -> Node:
        check_count(node.head, 2 if node.head == "diff" else 3, len(node.args))
        body, variable, point = node.args[0], node.args[1], node.args[-1]
        if not isinstance(variable, Symbol) or (
            variable.name not in bound
            and variable.name in (*CONSTANTS, *self.definitions, *self.samples, *self.vectors)
        ):
            raise InputError(f"the second argument of {node.head} must be a real variable")
        name = variable.name
        own = Symbol(f"{name}#{self._visits}")
        if name in bound:
            inner = self.expand(body, "number", {**bound, name: own})
            self._require_partial(node, name, bound, variables(inner) - {own.name}, own.name in variables(inner))
            passed_in = (variables(value) for other, value in bound.items() if other != name)
            if name in variables(inner) - frozenset().union(*passed_in):
                raise InputError(f"{to_text(node)} is ambiguous: {name} is both a parameter and a variable")
        elif any(name in variables(bound[used]) for used in variables(body) & bound.keys()):
            raise InputError(f"{to_text(node)} is ambiguous: an argument of its definition also holds {name}")
        else:
            inner = substitute(self.expand(body, "number", bound), {name: own})
            self._held.append(HeldFixed(to_text(node), name, variables(inner)))
        infinite = {"oo": INFINITY, "-oo": MINUS_INFINITY}.get(to_text(point)) if node.head == "limit" else None
        return bind(node.head, inner, [infinite or self.expand(point, "number", bound)], [own])

    def _require_partial(self, binder: Call, name: str, bound: Bindings, fixed: Names, uses_own: bool) -> None:
        """A diff or limit in a parameter, or in a loop's variable, holds the other arguments fixed."""
        text, body, varied = to_text(binder), binder.args[0], variables(bound[name])
        used = variables(body).union(part.head for part in walk(body) if isinstance(part, Call)) - {name}
        is_apart = varied and varied.isdisjoint(fixed) and not any(other.startswith("#") for other in fixed)
        if not (uses_own or is_apart or used.isdisjoint(bound)):  # as if it were an operator on another argument
            raise InputError(f"{text} is ambiguous: it does not use {name}, but is given a value that may vary with it")
        by_name = HeldFixed(text, name, used)
        for looped, sources, depth in reversed(self._binding):
            if looped == name or depth < len(self._open):
                break
            by_name.follow(looped, sources)
        if name in by_name.names:
            # A number no longer shows where it went. A variable does, and may turn out to be in the weights alone.
            by_value = [HeldFixed(text, variable, fixed) for variable in varied]
            self._held += by_value
            for held in by_value or [by_name]:
                held.require_constant()


def _always_evaluates(tree: Node, part: Node) -> bool:
    if tree == part or not isinstance(tree, Call):
        return tree == part
    sure = tree.args[:1] if tree.head == "if" else tree.args[2:] if tree.head in LOCAL_OPERATORS else tree.args
    match tree.args:
        case _, Call("range" | "steps") as collection, *_ if tree.head in GENERATORS:
            sure = (collection,)  # it may be empty
    return any(_always_evaluates(argument, part) for argument in sure)


def _argument_sorts(node: Call, known: Iterable[str]) -> tuple[str, ...]:
    head, count = node.head, len(node.args)
    if head in ("and", "or"):
        return ("formula",) * count
    if head in _OPERATORS or head in RELATIONS or (head in ("min", "max") and count > 1):
        return ("number",) * count
    if head in FUNCTIONS or head in SAMPLE_FUNCTIONS:
        sorts = SAMPLE_FUNCTIONS.get(head) or ("number",) * FUNCTIONS[head].arity
        check_count(head, len(sorts), count)
        return sorts
    if head == ENTRY:
        return "vector", "number"
    from .advice import unknown_function

    raise unknown_function(head, known)


def read_rational(entry: object) -> Fraction:
    """An exact number from JSON: an integer, or text such as "3/7"."""
    if type(entry) is int:
        return number(entry).value
    if not isinstance(entry, str):
        raise InputError(f'write an exact number as text, such as "3/7", not as {type(entry).__name__}')
    return require_rational(Scope().expand(parse(entry), "number"))


def require_rational(entry: Node) -> Fraction:
    value = rational_value(entry)
    if value is None:
        raise InputError("a rational number is needed here")
    return value
