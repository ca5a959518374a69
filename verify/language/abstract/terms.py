"""Expanding the terms of whole theorems, but for loops: applications, vector arithmetic, predicates and domains."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ..binding import generator
from ..errors import InputError
from ..functions import SAMPLE_FUNCTIONS
from ..heads import (
    ABSTRACT,
    APPLY,
    DOMAIN,
    ENTRY,
    FINITE,
    INFIMUM,
    INTEGRAL,
    MEAN,
    RELATIONS,
    SAMPLE_OF,
    SUM_OF,
    SUPREMUM,
    VECTOR_OF,
)
from ..parser import parse
from ..printing import to_text
from ..sorts import check_count
from ..tree import INFINITY, MINUS_INFINITY, ONE, ZERO, Call, Node, Symbol, call, number
from .domains import (
    DISTRIBUTIONS,
    FUNCTIONS,
    ORIGIN,
    PAIRS,
    REALS,
    SETS,
    SIMPLICES,
    SPACE,
    SUBSETS,
    domain,
    indices,
    is_integral,
    is_numeric,
    parts_of,
    vector_length,
)
from .formulas import negated
from .loops import LOOPS, collection_of, expand_integral, expand_loop, refuse_series, released_loop
from .membership import application, applied, equal, member, require_members
from .shapes import Shapes, is_sample

if TYPE_CHECKING:
    from ..expansion import Bindings, Scope

Form = Callable[["Scope", Call, "Bindings"], Node | None]

OF_DISTRIBUTIONS = ("smce", "pgap", "dual_smce", "dual_pgap")
_ARITY = {"is_convex": 2, "is_smooth": 2, "is_lipschitz": 2, "is_increasing": 1, "is_differentiable": 2, "grad": 2}


def expanded(scope: Scope, node: Call, bound: Bindings) -> Node | None:
    """None if the call is one of the released language. The user's own names win over those that are new here."""
    head, name = node.head, node.head.removesuffix(" for")
    own = bound.get(head) or (Symbol(head) if head in scope.structures else None)
    if own is not None and parts_of(scope.shapes.of(own))[0] == FUNCTIONS:
        return _applying(scope, own, head, node.args, bound)
    if head in LOOPS and name in scope.definitions:
        return scope.defined(name, (scope.any_sort(released_loop(node), bound),))
    if head in scope.definitions:
        if scope.definitions[head].parameters:
            return None
        own = scope.defined(head, ())
        return _applying(scope, own, head, node.args, bound) if parts_of(scope.shapes.of(own))[0] == FUNCTIONS else None
    if head in scope.structures:
        raise InputError(f"{scope.shapes.described(Symbol(head))}, and no function")
    if head in scope.declared and head in ABSTRACT and not scope.is_in_proof:
        raise InputError(f"{head} is a variable here, and no function: write {head}*(...) for a product")
    form = expand_loop if head in LOOPS else _FORMS.get(head)
    return form(scope, node, bound) if form else None


def _applying(scope: Scope, function: Node, name: str, written: Sequence[Node], bound: Bindings) -> Node:
    if len(written) != 1:
        raise InputError(f"{name} takes one argument; declare function(D, function(E, R)) and write {name}(x)(y)")
    shapes = scope.shapes
    argument = _as_member(scope.any_sort(written[0], bound), parts_of(shapes.of(function))[1][0], shapes)
    # A function that is written out is defined only on its own collection, unless a proof reads it.
    return (applied if scope.is_in_proof else application)(function, argument, shapes)


def _as_member(term: Node, collection: Node, shapes: Shapes) -> Node:
    term = _zero_like(shapes.member(collection), shapes) if term == ZERO else term
    member(term, collection, shapes)  # refuses a term of another kind
    return term


def _zero_like(shape: Node, shapes: Shapes) -> Node:
    if length := vector_length(shape):
        return _listing(length, lambda _: _zero_like(shapes.member(parts_of(shape)[1][1]), shapes), shapes)
    return ORIGIN if shape == SPACE else ZERO


def _listing(length: Node, entry: Callable[[Node], Node], shapes: Shapes) -> Node:
    index = shapes.new("i", shapes.member(indices(length)))
    return generator(VECTOR_OF, entry(index), indices(length), [index])


def _application(scope: Scope, node: Call, bound: Bindings) -> Node:
    shapes, base = scope.shapes, scope.any_sort(node.args[0], bound)
    shape = shapes.of(base)
    kind, args = parts_of(shape)
    if kind == PAIRS:
        shapes.of(entry := Call(ENTRY, (base, scope.expand(node.args[1], "number", bound))))
        return entry
    if node.head == ENTRY and vector_length(shape) and is_numeric(args[1]) and not scope.is_in_proof:
        return Call(ENTRY, (base, scope.expand(node.args[1], "number", bound)))  # as released: any number
    if kind != FUNCTIONS:
        if node.head == APPLY:
            raise InputError(f"{shapes.described(base)}, and no function: write * for a product")
        coordinates = ", which has no coordinates: declare vector(K) for those" * (shape == SPACE)
        raise InputError(f"expected a list of values, but {shapes.described(base)}{coordinates}")
    return _applying(scope, base, to_text(base)[:60], node.args[1:], bound)


def _arithmetic(scope: Scope, node: Call, bound: Bindings) -> Node:
    return combination(node.head, [scope.any_sort(part, bound) for part in node.args], scope)


def combination(head: str, args: Sequence[Node], scope: Scope) -> Node:
    shapes = scope.shapes
    others = [part for part in args if scope.sort(part) != "number"]
    if not others:
        return call(head, *args)
    shape, first = shapes.of(others[0]), others[0]
    if scope.sort(first) not in ("space", "vector") or parts_of(shape)[0] == PAIRS:
        raise InputError(f"expected a number, but {scope.described(first)}")
    if head == "+":
        args = [_zero_like(shape, shapes) if part == ZERO else part for part in args]
        for part in args:
            if scope.sort(part) != scope.sort(first) or vector_length(shapes.of(part)) != vector_length(shape):
                difference = "their lengths differ" if scope.sort(part) == scope.sort(first) else scope.described(part)
                raise InputError(f"{scope.described(first)} and {difference}, so they cannot be added")
    elif others[1:] or (head == "/" and first is not args[0]):
        advice = "write inner(u, v) for their inner product" if head == "*" else "nothing can be divided by one"
        raise InputError(f"{' and '.join(scope.described(part) for part in others)}: {advice}")
    if length := vector_length(shape):

        def entry(index: Node) -> Node:
            parts = [part if shapes.is_number(part) else applied(part, index, shapes) for part in args]
            return combination(head, parts, scope)

        return _listing(length, entry, shapes)
    return Call(head, tuple(args)) if args[1:] or head == "-" else first


def _alike(scope: Scope, node: Call, bound: Bindings) -> tuple[Node, Node]:
    """Two arguments, of which a 0 stands for the zero vector if the other is a vector."""
    left, right = (scope.any_sort(part, bound) for part in node.args)
    for side in (left, right):
        if scope.sort(side) in ("formula", "collection", "sample"):
            raise InputError(f"expected a number, but {scope.described(side)}")
    shapes = scope.shapes
    pairs = ((left, right), (right, left))
    left, right = (_zero_like(shapes.of(other), shapes) if side == ZERO else side for side, other in pairs)
    return left, right


def _relation(scope: Scope, node: Call, bound: Bindings) -> Node:
    shapes, (left, right) = scope.shapes, _alike(scope, node, bound)
    if shapes.is_number(left) and shapes.is_number(right):
        return Call(node.head, (left, right))
    if node.head not in ("==", "!="):
        other = next(side for side in (left, right) if not shapes.is_number(side) and side != ORIGIN)
        raise InputError(f"expected a number, but {shapes.described(other)}, which {node.head} does not compare")
    return equal(left, right, shapes) if node.head == "==" else negated(equal(left, right, shapes))


def _conditional(scope: Scope, node: Call, bound: Bindings) -> Node | None:
    """One with a branch 0, which stands for the zero vector if the other branch is a vector."""
    test, *written = node.args
    if written.count(ZERO) != 1:
        return None
    value = scope.any_sort(written[written[0] == ZERO], bound)
    if scope.sort(value) not in ("number", "space", "vector") or parts_of(scope.shapes.of(value))[0] == PAIRS:
        return None
    zero = ZERO if scope.sort(value) == "number" else _zero_like(scope.shapes.of(value), scope.shapes)
    return Call("if", (scope.expand(test, "formula", bound), *(zero if part == ZERO else value for part in written)))


def _inner(scope: Scope, node: Call, bound: Bindings) -> Node:
    check_count(node.head, 2, len(node.args))
    return _inner_product(*_alike(scope, node, bound), scope)


def _inner_product(left: Node, right: Node, scope: Scope, are_entries: bool = False) -> Node:
    shapes = scope.shapes
    shape, other = shapes.of(left), shapes.of(right)
    if shape == other == SPACE:
        return Call("inner", (left, right))
    if is_numeric(shape) and is_numeric(other) and (are_entries or scope.is_in_proof):
        return call("*", left, right)
    if (length := vector_length(shape)) and length == vector_length(other):
        index = shapes.new("i", shapes.member(indices(length)))
        term = _inner_product(applied(left, index, shapes), applied(right, index, shapes), scope, are_entries=True)
        return generator(SUM_OF, term, indices(length), [index])
    found = " and ".join(dict.fromkeys(map(shapes.described, (left, right))))
    raise InputError(f"inner and norm take vectors of the space, or lists of one length, but {found}")


def _norm(scope: Scope, node: Call, bound: Bindings) -> Node:
    if len(node.args) != 1:
        raise InputError("norm takes 1 argument: the language has the Euclidean norm, and no other")
    vector = scope.any_sort(node.args[0], bound)
    if scope.sort(vector) == "space":
        return Call("norm", (vector,))
    if scope.sort(vector) == "number" and scope.is_in_proof:
        return Call("abs", (vector,))
    return Call("sqrt", (_inner_product(vector, vector, scope),))


def _of_function(scope: Scope, node: Call, bound: Bindings) -> Node:
    """A class of functions, or a gradient."""
    shapes, head = scope.shapes, node.head
    function = scope.any_sort(node.args[0], bound)
    kind, args = parts_of(shapes.of(function))
    if head == "is_convex" and kind == SUBSETS and len(node.args) == 1:
        return scope.expand(parse(_CONVEX_SET), "formula", {"C": function})
    written = (*node.args[1:], ZERO) if head == "is_convex" and len(node.args) == 1 else node.args[1:]
    check_count(head, _ARITY[head], 1 + len(written))
    is_interval = kind == FUNCTIONS and is_numeric(args[0]) and not is_integral(args[0])
    is_on_space = kind == FUNCTIONS and args[0] == SPACE and head != "is_increasing"
    if not ((is_interval or is_on_space) and is_numeric(shapes.member(args[1]))):
        where = "an interval" + " or on space" * (head != "is_increasing")
        raise InputError(f"{head} is of a real function on {where}, but {to_text(function)[:60]} is not one")
    if head in ("grad", "is_differentiable"):
        return Call(head, (function, _as_member(scope.any_sort(written[0], bound), args[0], shapes)))
    return Call(head, (function, *(scope.expand(part, "number", bound) for part in written)))


_CONVEX_SET = 'all(s*x + (1 - s)*y in C for x in C for y in C for s in "[0, 1]")'


def _connective(scope: Scope, node: Call, bound: Bindings) -> Node:
    check_count(node.head, 1 if node.head == "not" else 2, len(node.args))
    return Call(node.head, tuple(scope.expand(part, "formula", bound) for part in node.args))


def _membership(scope: Scope, node: Call, bound: Bindings) -> Node:
    shapes, collection = scope.shapes, collection_of(scope, node.args[1], bound, "in")
    if scope.sort(collection) in ("vector", "sample", "distribution"):
        raise InputError(
            f"'in' takes a range, a set, a subset or a domain in quotes, but {scope.described(collection)}"
        )
    term = _as_member(scope.any_sort(node.args[0], bound), collection, shapes)
    return Call("in", (term, collection))


def _domain(scope: Scope, node: Call, bound: Bindings) -> Node:
    kind, args = parts_of(node)
    if is_numeric(node) or kind == SIMPLICES:
        parts = [end if end in (INFINITY, MINUS_INFINITY) else scope.expand(end, "number", bound) for end in args]
    else:
        parts = [scope.any_sort(part, bound) for part in args]
        for part in parts:
            if scope.sort(part) not in ("collection", "set", "subset") or part == SETS:
                raise InputError(
                    f"{scope.described(part)}, and no domain; declare a set as {to_text(part)[:40]} in set"
                )
            require_members(part, scope.shapes)
    tree = domain(kind, *parts)
    if (length := parts[0] if kind == SIMPLICES else vector_length(tree)) and not scope.shapes.is_whole(length):
        raise InputError(f"{to_text(length)} must be a whole number, or be declared as integers [1, oo)")
    return tree


def _draws(scope: Scope, node: Call, bound: Bindings) -> Node:
    """iid(D, n), and independent(Ds)."""
    check_count(node.head, 2 if node.head == "iid" else 1, len(node.args))
    shapes, source = scope.shapes, scope.any_sort(node.args[0], bound)
    shape = shapes.of(source)
    each = shape if node.head == "iid" else parts_of(shape)[1][1] if vector_length(shape) else REALS
    if parts_of(each)[0] != DISTRIBUTIONS:
        wanted = "a sample or a distribution" if node.head == "iid" else "a vector of distributions"
        raise InputError(f"expected {wanted}, but {scope.described(source)}")
    return Call(node.head, (source, *(scope.expand(count, "number", bound) for count in node.args[1:])))


def _metric(scope: Scope, node: Call, bound: Bindings) -> Node:
    """Of a distribution or a vector of pairs, it is that of its image."""
    check_count(node.head, 1, len(node.args))
    shapes, source = scope.shapes, scope.any_sort(node.args[0], bound)
    if is_sample(source, shapes) or (isinstance(source, Call) and source.head == SAMPLE_OF):
        return Call(node.head, (source,))
    kind, args = parts_of(shapes.of(source))
    length = vector_length(shapes.of(source))
    if not (length or kind == DISTRIBUTIONS) or parts_of(shapes.member(args[-1]))[0] != PAIRS:
        raise InputError(f"expected a sample, or a distribution of pairs, but {scope.described(source)}")
    collection = indices(length) if length else source
    each = shapes.new("z", shapes.member(collection))
    pair = applied(source, each, shapes) if length else each
    row = [applied(pair, number(place), shapes) for place in range(2)]
    if not all(map(shapes.is_number, row)):
        raise InputError(
            f"{node.head} needs pairs of a prediction and a label, which {to_text(source)[:60]} does not hold"
        )
    return Call(node.head, (generator(SAMPLE_OF, Call(",", (*row, ONE)), collection, [each]),))


def _sum_of_entries(scope: Scope, node: Call, bound: Bindings) -> None:
    if isinstance(node.args[0], Symbol):
        refuse_series(scope.any_sort(node.args[0], bound), scope.shapes)


def _in_proof(form: Form) -> Form:
    return lambda scope, node, bound: form(scope, node, bound) if scope.is_in_proof else None


def _finite(scope: Scope, node: Call, bound: Bindings) -> Node:
    check_count(node.head, 1, len(node.args))
    term = scope.any_sort(node.args[0], bound)
    if not (isinstance(term, Call) and term.head in (MEAN, SUPREMUM, INFIMUM, INTEGRAL)):
        raise InputError("is_finite is of a mean, a supremum or an integral")
    return Call(FINITE, (term,))


_FORMS: dict[str, Form] = {
    **dict.fromkeys((ENTRY, APPLY), _application),
    **dict.fromkeys("+-*/", _arithmetic),
    **dict.fromkeys(RELATIONS, _relation),
    **dict.fromkeys(_ARITY, _of_function),
    **dict.fromkeys(("not", "implies"), _connective),
    **dict.fromkeys(("iid", "independent"), _draws),
    **dict.fromkeys(SAMPLE_FUNCTIONS.keys() & OF_DISTRIBUTIONS, _metric),
    "if": _conditional,
    "sum": _sum_of_entries,
    "inner": _inner,
    "norm": _norm,
    "in": _membership,
    "integral": expand_integral,
    DOMAIN: _domain,
    FINITE: _in_proof(_finite),
}
