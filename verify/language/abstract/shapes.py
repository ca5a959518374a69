"""The shape of a term: a domain that says what kind of thing it is, and on which domain a function is defined.

Only a variable's shape says where its numbers lie, and only where it has a value.
"""

from __future__ import annotations

from collections.abc import MutableMapping
from typing import TYPE_CHECKING

from ..binding import body_at, fresh, shown_name
from ..errors import InputError
from ..functions import FUNCTION_CLASSES
from ..functions import FUNCTIONS as REAL_FUNCTIONS
from ..heads import APPLY, ENTRY, FILTER, ITERATE, LAMBDA, MEAN, REDUCTIONS, SAMPLE_OF, SUM_OF, VECTOR_OF
from ..printing import to_text
from ..sorts import SORT_NAMES, Local, sort_of
from ..tree import Call, Node, Number, Symbol, difference, number, rational_value, variables
from .domains import (
    DISTRIBUTIONS,
    FUNCTIONS,
    INTEGERS,
    ORIGIN,
    PAIRS,
    REALS,
    ROWS,
    SETS,
    SIGNS,
    SIMPLICES,
    SPACE,
    SUBSETS,
    domain,
    is_integral,
    is_numeric,
    parts_of,
    sort_name,
    vector_length,
    vectors,
)

if TYPE_CHECKING:
    from .definedness import Condition

SAMPLES, TRUTHS = domain(DISTRIBUTIONS, ROWS), domain("formula")
_KEEP_INTEGERS = ("+", "-", "*", "abs", "min", "max", "factorial")
_INTEGER_VALUED = ("floor", "ceil", "binomial", "sign")


class Shapes:
    """`known` is shared with its owner, and grows by the variables of the loops that are opened."""

    def __init__(self, known: MutableMapping[str, Local]) -> None:
        self.known = known
        self._done: dict[Node, Node] = {}
        self._reused: dict[tuple[Node, int], Symbol] = {}
        self.conditions: dict[Node, list[Condition]] = {}  # of the terms that definedness.py has met

    def of(self, tree: Node) -> Node:
        if isinstance(tree, Number):
            return INTEGERS if tree.value.denominator == 1 else REALS
        if isinstance(tree, Symbol):
            return _of_local(self.known[tree.name]) if tree.name in self.known else REALS
        if (shape := self._done.get(tree)) is None:
            shape = self._done[tree] = self._of_call(tree)
        return shape

    def sort(self, tree: Node) -> str:
        released = sort_of(tree, self.known)
        if released == "sample":
            return released if is_sample(tree, self) else "distribution"
        return released if released in ("formula", "collection", "vector") else sort_name(self.of(tree))

    def length(self, vector: Node) -> Node:
        """Of a vector of numbers."""
        length = vector_length(shape := self.of(vector))
        if length is None or not is_numeric(self.member(parts_of(shape)[1][1])):
            raise InputError("the entries of a vector are numbers")
        return length

    def is_number(self, tree: Node) -> bool:
        return self.sort(tree) == "number"

    def is_whole(self, tree: Node) -> bool:
        return is_integral(self.of(tree))

    def described(self, tree: Node) -> str:
        """For an error: the term, and what it is."""
        return f"{to_text(tree)[:80]} is {SORT_NAMES[self.sort(tree)]}"

    def member(self, collection: Node) -> Node:
        """The shape of a collection's members."""
        kind, args = parts_of(collection)
        if kind:
            return vectors(args[0], REALS) if kind == SIMPLICES else collection
        match collection:
            case Call("range"):
                return INTEGERS
            case Call(head, (_, source, _)) if head == FILTER:
                return self.member(source)
            case Call(head) if head in FUNCTION_CLASSES:
                return domain(FUNCTIONS, REALS, REALS)
        if self.of(collection) == SETS:
            return collection
        kind, args = parts_of(self.of(collection))
        if kind not in (SUBSETS, DISTRIBUTIONS):
            raise InputError(f"{self.described(collection)}, and not a collection such as range(n) or a set")
        # Outside its function's domain, a subset may hold anything of the right kind.
        return (
            self.member(args[0]) if kind == DISTRIBUTIONS or isinstance(collection, Symbol) else self.widened(args[0])
        )

    def widened(self, collection: Node) -> Node:
        """The shape of its members, with no bounds on their numbers."""
        kind, args = parts_of(shape := self.member(collection))
        if is_numeric(shape):
            return INTEGERS if is_integral(shape) else REALS
        if kind in (FUNCTIONS, PAIRS, SUBSETS):
            kept = args[:1] if kind == FUNCTIONS else ()
            return domain(kind, *kept, *map(self.widened, args[len(kept) :]))
        return shape

    def carrier(self, collection: Node) -> Node:
        """The whole domain of a distribution. Any other collection is its own."""
        kind, args = parts_of(self.of(collection))
        return args[0] if kind == DISTRIBUTIONS else collection

    def new(self, label: str, shape: Node) -> Symbol:
        variable = fresh(label)
        self.known[variable.name] = local(shape)
        return variable

    def opened(self, loop: Call) -> tuple[Symbol, Node]:
        """A variable for a member of the loop's collection, and the body at it. Two names take a pair apart."""
        variable = self.new(label_of(loop), self.member(loop.args[1]))
        return variable, at_member(loop, variable)

    def reused(self, loop: Call, shape: Node) -> Symbol:
        """A variable that is newer than each one in the loop. It serves many loops, so their bodies share their work.

        It is only for work that reads nothing but the loop, and binds the variable again.
        """
        key = shape, max(map(serial_number, loop.free), default=-1)
        if key not in self._reused:
            self._reused[key] = self.new("", shape)
        return Symbol(self._reused[key].name, label_of(loop))

    def opened_alone(self, loop: Call) -> tuple[Symbol, Node]:
        """As `opened`, with a reused variable."""
        variable = self.reused(loop, self.member(loop.args[1]))
        return variable, at_member(loop, variable)

    def _of_call(self, node: Call) -> Node:
        head, args = node.head, node.args
        if head in (ENTRY, APPLY):
            return self._of_value(node)
        if sort_of(node, {}) == "formula":
            return TRUTHS
        if head in ("+", "-", "*", "/", "if") or head in _KEEP_INTEGERS:
            parts = [self.of(part) for part in args[head == "if" :]]
            if not all(map(is_numeric, parts)):
                return self._common(parts) if head == "if" else SPACE
            return INTEGERS if head != "/" and all(map(is_integral, parts)) else REALS
        if head == "**":
            exponent = rational_value(args[1])
            is_whole = exponent is not None and exponent >= 0 and exponent.denominator == 1 and self.is_whole(args[0])
            return INTEGERS if is_whole else REALS
        if head in (*REDUCTIONS, LAMBDA, VECTOR_OF):
            return self._of_loop(node)
        match head, args:
            case ",", _:
                parts = [self.of(part) for part in args]
                kinds = {
                    (sort_name(p), parts_of(p)[1][0] if parts_of(p)[0] == FUNCTIONS else parts_of(p)[0] or p)
                    for p in parts
                }
                if len(parts) == 2 == len(kinds) and not all(map(is_numeric, parts)):
                    return domain(PAIRS, *parts)
                return vectors(number(len(parts)), self._common(parts))
            case "signs", (length,):
                return domain(DISTRIBUTIONS, vectors(length, SIGNS))
            case "iid", (source, count) if not is_sample(source, self):
                return domain(DISTRIBUTIONS, vectors(count, self.carrier(source)))
            case "independent", (each,):
                places, distributions = parts_of(self.of(each))[1]
                return domain(DISTRIBUTIONS, domain(FUNCTIONS, places, *parts_of(distributions)[1]))
            case "iid", _:
                return domain(DISTRIBUTIONS, SAMPLES)
            case "grad", (function, _):
                return SPACE if parts_of(self.of(function))[1][0] == SPACE else REALS
            case _, (_, Call("steps", (start, _)), *_) if head == ITERATE:
                return REALS if self.is_number(start) else vectors(vector_length(self.of(start)) or start, REALS)
        if head in _INTEGER_VALUED and head in REAL_FUNCTIONS:
            return INTEGERS
        return SPACE if node == ORIGIN else SAMPLES if head in ("sample", SAMPLE_OF) else REALS

    def _of_value(self, node: Call) -> Node:
        kind, args = parts_of(self.of(node.args[0]))
        if kind == FUNCTIONS:
            return self.member(args[1])
        if kind != PAIRS or (place := rational_value(node.args[1])) not in (0, 1):
            raise InputError(f"{to_text(node)[:80]} has no meaning, since {self.described(node.args[0])}")
        return self.member(args[int(place or 0)])

    def _of_loop(self, node: Call) -> Node:
        source = node.args[1]
        variable, body = self.opened_alone(node)
        shape = self.of(body)
        if is_numeric(shape):
            is_counted = node.head != SUM_OF or (isinstance(source, Call) and source.head == "range")
            shape = INTEGERS if is_integral(shape) and node.head != MEAN and is_counted else REALS
        if variable.name in variables(shape):
            raise InputError(f"the values of {to_text(node)[:80]} must all be of one kind and length")
        if node.head == VECTOR_OF and isinstance(source, Call):
            return vectors(difference(source.args[1], source.args[0]), shape)
        return domain(FUNCTIONS, source, shape) if node.head == LAMBDA else shape

    def _common(self, shapes: list[Node]) -> Node:
        if all(map(is_numeric, shapes)):
            return INTEGERS if all(map(is_integral, shapes)) else REALS
        (kind, args), others = parts_of(shapes[0]), [parts_of(shape) for shape in shapes]
        if len(set(shapes)) == 1:
            return shapes[0]
        if kind == FUNCTIONS and all(other == kind and own[0] == args[0] for other, own in others):
            return domain(kind, args[0], self._common([self.member(own[1]) for _, own in others]))
        raise InputError("the entries of a list, and the branches of a conditional, must be of one kind and length")


def label_of(loop: Call) -> str:
    return "z" if loop.args[3:] else shown_name(loop.args[2])


def at_member(loop: Call, member: Node) -> Node:
    if not loop.args[3:]:
        return body_at(loop, member)
    return body_at(loop, *(Call(ENTRY, (member, number(place))) for place in range(2)))


def is_sample(tree: Node, shapes: Shapes) -> bool:
    """A finite sample, as opposed to a distribution or the image of one."""
    match tree:
        case Symbol(name):
            return name in shapes.known and shapes.known[name].sort == "sample"
        case Call("if", (_, *branches)):
            return all(is_sample(branch, shapes) for branch in branches)
        case Call(head, (_, Call("range" | "signs"), *_)) if head == SAMPLE_OF:
            return True
        case Call(head, (_, source, *_)) if head == SAMPLE_OF:
            return is_sample(source, shapes)
    return isinstance(tree, Call) and tree.head == "sample"


def local(shape: Node) -> Local:
    if is_numeric(shape):
        return Local("number", whole=is_integral(shape))
    return Local(sort_name(shape), length=vector_length(shape), shape=shape)


def _of_local(known: Local) -> Node:
    if known.shape:
        return known.shape
    if known.length:
        return vectors(known.length, REALS)
    plain = INTEGERS if known.whole else REALS
    return domain(FUNCTIONS, REALS, REALS) if known.sort == "function" else SAMPLES if known.sort == "sample" else plain


def serial_number(name: str) -> int:
    """A later fresh variable has a larger one. Any other has -1."""
    return int(name[4:]) if name.startswith("#new") else -1
