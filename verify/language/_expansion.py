"""From a tree as written to the tree that is judged: names looked up, definitions put in, sorts checked."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain

from ._errors import InputError, TooLarge, suggestion
from ._functions import FUNCTIONS, RESERVED, SAMPLE_FUNCTIONS
from ._printing import to_text
from ._tree import (
    BINDERS,
    INFINITY,
    MAX_DEPTH,
    MAX_NODES,
    MINUS_INFINITY,
    ONE,
    PI,
    RELATIONS,
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    call,
    is_whole,
    rational_value,
    substitute,
    variables,
)

MAX_EXPONENT = 10_000
CONSTANTS = {"pi": PI, "E": Call("exp", (ONE,))}
BUILT_IN = frozenset({*FUNCTIONS, *SAMPLE_FUNCTIONS, *BINDERS, "sample"})

_OPERATORS = ("+", "-", "*", "/", "**")
_ALIASES = {"ln": "log", "arctan": "atan", "arctanh": "atanh", "expit": "sigmoid", "sgn": "sign"}
_SORT_NAMES = {"number": "a number", "formula": "a relation such as a <= b", "sample": "a sample"}

Bindings = Mapping[str, Node]


@dataclass(frozen=True)
class Definition:
    parameters: tuple[str, ...]
    body: Node


@dataclass
class Scope:
    """The names that a statement's expressions may use. Any other name is a real variable."""

    definitions: Mapping[str, Definition] = field(default_factory=dict)
    integers: frozenset[str] = frozenset()
    samples: frozenset[str] = frozenset()
    _open: list[str] = field(default_factory=list)
    _visits: int = 0
    _depth: int = 0

    def expand(self, node: Node, sort: str, bound: Bindings | None = None) -> Node:
        tree = self._expand(node, bound or {})
        if self._sort(tree) != sort:
            found = _SORT_NAMES[self._sort(tree)]
            raise InputError(f"expected {_SORT_NAMES[sort]}, but {to_text(node)[:80]} is {found}")
        return tree

    def _sort(self, node: Node) -> str:
        match node:
            case Symbol(name) if name in self.samples:
                return "sample"
            case Call("sample"):
                return "sample"
            case Call(head) if head in RELATIONS or head in ("and", "or"):
                return "formula"
        return "number"

    def _expand(self, node: Node, bound: Bindings) -> Node:
        self._visits += 1
        self._depth += 1
        try:
            if self._visits > 2 * MAX_NODES or self._depth > MAX_DEPTH:
                raise TooLarge("the statement is too large or too deep once its definitions are put in")
            if isinstance(node, Number):
                return Number(node.value)
            return self._name(node.name, bound) if isinstance(node, Symbol) else self._call(node, bound)
        finally:
            self._depth -= 1

    def _name(self, name: str, bound: Bindings) -> Node:
        if name in bound:
            return bound[name]
        if name in self.definitions:
            return self._defined(name, ())
        if name in ("oo", "inf"):
            raise InputError(f"{name} can only be an end of a domain, or the point of a limit")
        return CONSTANTS.get(name, Symbol(name))

    def _call(self, node: Call, bound: Bindings) -> Node:
        head, args = node.head, node.args
        if head in self.definitions:
            return self._defined(head, tuple(self._expand(a, bound) for a in args))
        if head in BINDERS:
            return self._binder(node, bound)
        if head == "sample":
            return Call(head, tuple(self._row(row, bound) for row in args))
        if head == "if":
            return self._conditional(node, bound)
        sorts = _argument_sorts(node, chain(BUILT_IN, self.definitions))
        args = tuple(self.expand(a, sort, bound) for a, sort in zip(args, sorts, strict=True))
        if head in ("min", "max"):
            return reduce(lambda left, right: Call(head, (left, right)), args)
        return self._power(*args) if head == "**" else call(head, *args)

    def _conditional(self, node: Call, bound: Bindings) -> Node:
        condition, *branches = node.args
        if any(self._sort(branch) == "formula" for branch in branches):
            raise InputError("a conditional chooses between numbers; bracket it, as in (a if c else b) <= d")
        numbers = (self.expand(branch, "number", bound) for branch in branches)
        return Call("if", (self.expand(condition, "formula", bound), *numbers))

    def _defined(self, name: str, args: tuple[Node, ...]) -> Node:
        definition = self.definitions[name]
        _check_count(name, len(definition.parameters), len(args))
        if name in self._open:
            raise InputError(f"the definition of {name} is recursive")
        self._open.append(name)
        try:
            tree = self._expand(definition.body, dict(zip(definition.parameters, args, strict=True)))
        finally:
            self._open.pop()
        for argument in args:
            if isinstance(argument, Call) and not _always_evaluates(tree, argument):
                tree = self._needing(tree, argument)
        return tree

    def _needing(self, tree: Node, argument: Node) -> Node:
        """The same value, but undefined wherever an argument that the definition may skip is."""
        as_number = {"formula": Call("if", (argument, ONE, ONE)), "sample": Call("size", (argument,))}
        nothing = call("*", ZERO, as_number.get(self._sort(argument), argument))
        if self._sort(tree) == "sample":
            raise InputError("a definition of a sample must use each of its arguments")
        return (
            call("+", tree, nothing)
            if self._sort(tree) == "number"
            else Call("and", (tree, Call("==", (nothing, ZERO))))
        )

    def _power(self, base: Node, exponent: Node) -> Node:
        value = rational_value(exponent)
        if value is not None and abs(value) > MAX_EXPONENT:
            raise TooLarge(f"an exponent is larger than {MAX_EXPONENT:,}")
        whole = not variables(exponent) or is_whole(exponent, self.integers)
        power = Call("**" if whole else "real **", (base, exponent))
        rational_value(power)  # refuses a constant that is too large
        return power

    def _row(self, row: Node, bound: Bindings) -> Node:
        if not (isinstance(row, Call) and row.head == "," and len(row.args) in (2, 3)):
            raise InputError("a row of a sample is (prediction, label) or (prediction, label, weight)")
        return Call(",", tuple(self.expand(entry, "number", bound) for entry in (*row.args, ONE)[:3]))

    def _binder(self, node: Call, bound: Bindings) -> Node:
        _check_count(node.head, 2 if node.head == "diff" else 3, len(node.args))
        body, variable, point = node.args[0], node.args[1], node.args[-1]
        if not isinstance(variable, Symbol) or (
            variable.name not in bound and variable.name in (*CONSTANTS, *self.definitions, *self.samples)
        ):
            raise InputError(f"the second argument of {node.head} must be a real variable")
        name = variable.name
        own = Symbol(f"{name}#{self._visits}")
        if name in bound:
            inner = self.expand(body, "number", {**bound, name: own})
            passed_in = (variables(value) for other, value in bound.items() if other != name)
            if name in variables(inner) - frozenset().union(*passed_in):
                raise InputError(f"{to_text(node)} is ambiguous: {name} is both a parameter and a variable")
        elif any(name in variables(bound[used]) for used in variables(body) & bound.keys()):
            raise InputError(f"{to_text(node)} is ambiguous: an argument of its definition also holds {name}")
        else:
            inner = substitute(self.expand(body, "number", bound), {name: own})
        infinite = {"oo": INFINITY, "-oo": MINUS_INFINITY}.get(to_text(point)) if node.head == "limit" else None
        return Call(node.head, (inner, own, infinite or self.expand(point, "number", bound)))


def _always_evaluates(tree: Node, part: Node) -> bool:
    if tree == part or not isinstance(tree, Call):
        return tree == part
    sure = tree.args[:1] if tree.head == "if" else tree.args[2:] if tree.head in BINDERS else tree.args
    return any(_always_evaluates(argument, part) for argument in sure)


def _argument_sorts(node: Call, known: Iterable[str]) -> tuple[str, ...]:
    head, count = node.head, len(node.args)
    if head in ("and", "or"):
        return ("formula",) * count
    if head in _OPERATORS or head in RELATIONS or (head in ("min", "max") and count > 1):
        return ("number",) * count
    if head in FUNCTIONS or head in SAMPLE_FUNCTIONS:
        sorts = SAMPLE_FUNCTIONS.get(head) or ("number",) * FUNCTIONS[head].arity
        _check_count(head, len(sorts), count)
        return sorts
    if head == ",":
        raise InputError(f"{to_text(node)[:80]} is a list of values, which only sample(...) takes")
    if head in RESERVED:
        raise InputError(f"{head}(...) is not supported: the language has no collections or vectors")
    if len(head) == 1:
        raise InputError(f"unknown function '{head}': define it with where, or write {head}*(...) for a product")
    raise InputError(f"unknown function '{head}'" + suggestion(_ALIASES.get(head, head), known))


def _check_count(name: str, wanted: int, given: int) -> None:
    if given != wanted:
        raise InputError(f"{name} takes {wanted} argument{'' if wanted == 1 else 's'}, not {given}")
