"""Expanding the loops of whole theorems: the new ones, and the released ones over new collections or values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ..binding import generator, generator_parts
from ..collections import combined, row
from ..errors import InputError
from ..formulas import TRUE, times
from ..functions import FUNCTION_CLASSES
from ..heads import (
    ALL,
    ANY,
    CHANCE,
    FILTER,
    INFIMUM,
    INTEGRAL,
    LAMBDA,
    MAXIMUM,
    MEAN,
    MINIMUM,
    PRODUCT_OF,
    SAMPLE_OF,
    SUM_OF,
    SUPREMUM,
    VECTOR_OF,
)
from ..printing import to_text
from ..sorts import check_count
from ..tree import INFINITY, MINUS_INFINITY, ONE, ZERO, Call, Node, Symbol, number, variables
from .domains import PAIRS, SETS, indices, interval, parts_of, vector_length
from .formulas import FALSE
from .membership import application, applied, require_members
from .shapes import Shapes, is_sample, local

if TYPE_CHECKING:
    from ..expansion import Bindings, Scope

NEW_LOOPS = (ALL, ANY, SUPREMUM, INFIMUM, PRODUCT_OF, LAMBDA, CHANCE)
LOOPS = (*NEW_LOOPS, SUM_OF, MEAN, MINIMUM, MAXIMUM, SAMPLE_OF, VECTOR_OF)
_FINITE_ONLY = (SUM_OF, PRODUCT_OF, MINIMUM, MAXIMUM, VECTOR_OF)
_ATTAINED = {SUPREMUM: MAXIMUM, INFIMUM: MINIMUM}


def released_loop(node: Call) -> Call:
    """The list that a user's own function of the same name is given."""
    if isinstance(node.args[1], Call) and node.args[1].head == FILTER:
        raise InputError(f"{node.head.removesuffix(' for')} is defined by where, so it takes no filter")
    return Call(VECTOR_OF, node.args)


def collection_of(scope: Scope, written: Node, bound: Bindings, name: str) -> Node:
    if isinstance(written, Call) and written.head == "," and len(written.args) == 2:
        low, high = (to_text(end)[:30] for end in written.args)
        if not any(isinstance(end, Call) and end.head == "," for end in written.args):
            raise InputError(
                f'[{low}, {high}] is ambiguous in {name}: write the interval in quotes, as "[{low}, {high}]", '
                "or name the two cases"
            )
    if (
        isinstance(written, Symbol)
        and written.name in ("reals", "integers", "space")
        and written.name not in ({*bound, *scope.declared, *scope.definitions})
    ):
        raise InputError(f'write a domain in quotes here, as "{written.name}"')
    if (collection := scope.any_sort(written, bound)) == SETS:
        raise InputError("a loop cannot run over all sets")
    return collection


def expand_loop(scope: Scope, node: Call, bound: Bindings) -> Node | None:
    head, shapes, name = node.head, scope.shapes, node.head.removesuffix(" for")
    written, source, names = generator_parts(node)
    test: Node | None = None
    if isinstance(source, Call) and source.head == FILTER:
        test, source = source.args[:2]
    is_new = head in NEW_LOOPS or test is not None
    collection = collection_of(scope, source, bound, name) if is_new else scope.any_sort(source, bound)
    if not (is_new or scope.structures or scope.is_in_proof or _uses_structures(bound, collection, scope)):
        return None
    if isinstance(collection, Call) and collection.head in FUNCTION_CLASSES:
        if test or head not in (*_ATTAINED, *_ATTAINED.values()):
            raise InputError(f"there is no {name} over {collection.head}(...)")
        return scope.any_sort(Call(_ATTAINED[head], node.args), bound) if is_new else None

    def parts(member: Node) -> tuple[Node, Node]:
        """The body and the filter, at a member."""
        inner = {**bound, **dict(zip(names, _taken_apart(member, len(names), source, shapes), strict=True))}
        with scope.binding(names, [variables(source)] * len(names)):
            condition = scope.expand(test, "formula", inner) if test else TRUE
            if head in (ALL, ANY, CHANCE):
                return scope.expand(written, "formula", inner), condition
            if head == SAMPLE_OF:
                return row(scope, written, inner), condition
            term = scope.any_sort(written, inner)
        allowed = ("number", "space", "vector") if head in (SUM_OF, MEAN) else ("number",)
        is_any = head in (LAMBDA, VECTOR_OF) and scope.sort(term) not in ("collection", "sample")
        if not (is_any or scope.sort(term) in allowed) or (scope.sort(term) == "formula" and not scope.is_in_proof):
            raise InputError(f"expected a number in {name}, but {scope.described(term)}")
        return term, condition

    if isinstance(collection, Call) and collection.head == ",":
        return _written_out(head, [parts(member) for member in collection.args])
    if head in (SUM_OF, PRODUCT_OF):
        refuse_series(collection, shapes)
    if is_sample(collection, shapes) and not scope.is_in_proof:
        return _over_rows(scope, head, collection, names, parts)
    vector, length = collection, vector_length(shapes.of(collection))
    collection = indices(length) if length else collection
    _require_collection(head, collection, shapes)
    [variable] = scope.fresh(["i" if length else "z" if names[1:] else names[0]], [local(shapes.member(collection))])
    term, condition = parts(application(vector, variable, shapes) if length else variable)
    scope.depending(variable.name, variables(collection))
    if head in (ALL, ANY, LAMBDA) and not (head == LAMBDA and scope.is_in_proof):
        collection = shapes.carrier(collection)
    return _loop(head, term, condition, collection, variable, shapes)


def refuse_series(terms: Node, shapes: Shapes) -> None:
    if shapes.sort(terms) == "sequence":
        raise InputError(f"{shapes.described(terms)}, and the language has no infinite series: run over range(n)")


def _uses_structures(bound: Bindings, collection: Node, scope: Scope) -> bool:
    names = variables(collection).union(*map(variables, bound.values()))
    is_new = isinstance(collection, Call) and collection.is_abstract
    return is_new or any(name in scope.shapes.known and scope.shapes.known[name].shape for name in names)


def _taken_apart(member: Node, count: int, source: Node, shapes: Shapes) -> Sequence[Node]:
    if count == 1:
        return [member]
    if isinstance(member, Call) and member.head == "," and len(member.args) == count:
        return member.args
    if count != 2 or parts_of(shapes.of(member))[0] != PAIRS:
        raise InputError(f"a member of {to_text(source)[:60]} takes one name, not {count}")
    return [applied(member, number(place), shapes) for place in range(count)]


def _require_collection(head: str, collection: Node, shapes: Shapes) -> None:
    shapes.member(collection)
    name, text = head.removesuffix(" for"), to_text(collection)[:60]
    is_range, is_weighed = (
        isinstance(collection, Call) and collection.head == "range",
        shapes.carrier(collection) != collection,
    )
    require_members(collection, shapes)
    if head in _FINITE_ONLY and not is_range:
        advice = {MINIMUM: ": write inf", MAXIMUM: ": write sup"}.get(head, "; the language has no infinite series")
        raise InputError(f"{name} is over a range or a vector, and not over {text}" + advice * (not is_weighed))
    if head in (MEAN, CHANCE, SAMPLE_OF) and not (is_range or is_weighed):
        raise InputError(f"{name} is over a range, a vector or a distribution, and {text} has no weights")
    if head in _ATTAINED and is_weighed:
        raise InputError(f"{name} over the distribution {text} is ambiguous: name its domain instead")


def _loop(head: str, term: Node, condition: Node, collection: Node, variable: Symbol, shapes: Shapes) -> Node:
    if head == CHANCE:
        head, term = MEAN, Call("if", (term, ONE, ZERO))
    if condition != TRUE and head in (ALL, ANY):
        term = Call("implies", (condition, term)) if head == ALL else _guarded(condition, term)
    elif condition != TRUE and head == PRODUCT_OF:
        term = Call("if", (condition, term, ONE))
    elif condition != TRUE:
        collection = generator(FILTER, condition, collection, [variable])
    if head in (SUM_OF, MEAN) and (length := vector_length(shapes.of(term))):
        index = shapes.new("j", shapes.member(indices(length)))
        entry = _loop(head, applied(term, index, shapes), TRUE, collection, variable, shapes)
        return generator(VECTOR_OF, entry, indices(length), [index])
    shapes.of(tree := generator(head, term, collection, [variable]))  # refuses values whose shape varies
    return tree


def _guarded(condition: Node, formula: Node) -> Node:
    """Both, where the second need be defined only if the first is true."""
    return Call("and", (condition, Call("implies", (condition, formula))))


def _written_out(head: str, parts: Sequence[tuple[Node, Node]]) -> Node:
    terms, is_filtered = [term for term, _ in parts], any(condition != TRUE for _, condition in parts)
    if head in (ALL, ANY):
        join = (lambda test, term: Call("implies", (test, term))) if head == ALL else _guarded
        formulas = tuple(join(condition, term) if is_filtered else term for term, condition in parts)
        return Call("and" if head == ALL else "or", (*formulas, TRUE if head == ALL else FALSE))
    if head == PRODUCT_OF:
        return times(*(Call("if", (condition, term, ONE)) if is_filtered else term for term, condition in parts))
    if head == LAMBDA or is_filtered:
        raise InputError(f"write {head.removesuffix(' for')} over range(n) here, and read the list by its index")
    if head == CHANCE:
        return combined(MEAN, [Call("if", (term, ONE, ZERO)) for term in terms])
    return combined(_ATTAINED.get(head, head), terms)


def _over_rows(
    scope: Scope, head: str, sample: Node, names: Sequence[str], parts: Callable[[Node], tuple[Node, Node]]
) -> Node:
    """A sample's rows are finitely many, so a released loop says the same."""
    if len(names) != 2:
        raise InputError(f"a member of {to_text(sample)[:60]} takes 2 names, not {len(names)}")
    v, y = scope.fresh(names, [local(part) for part in parts_of(scope.shapes.member(sample))[1]])
    term, condition = parts(Call(",", (v, y)))
    if head in (ALL, ANY):
        holds = Call("if", (term, ONE, ZERO))
        holds = holds if condition == TRUE else Call("if", (condition, holds, ONE if head == ALL else ZERO))
        return Call("==", (generator(MINIMUM if head == ALL else MAXIMUM, holds, sample, [v, y]), ONE))
    if head in (PRODUCT_OF, LAMBDA, VECTOR_OF) or condition != TRUE:
        raise InputError(
            f"there is no {head.removesuffix(' for')}{' with a filter' * (condition != TRUE)} over a sample"
        )
    head, term = (MEAN, Call("if", (term, ONE, ZERO))) if head == CHANCE else (_ATTAINED.get(head, head), term)
    return generator(head, term, sample, [v, y])


def expand_integral(scope: Scope, node: Call, bound: Bindings) -> Node:
    check_count(node.head, 4, len(node.args))
    written, variable, *ends = node.args
    if not isinstance(variable, Symbol):
        raise InputError("the second argument of integral is its variable, as in integral(x**2, x, 0, 1)")
    infinite = {"oo": INFINITY, "inf": INFINITY, "-oo": MINUS_INFINITY, "-inf": MINUS_INFINITY}
    low, high = (infinite.get(to_text(end)) or scope.expand(end, "number", bound) for end in ends)
    if low == INFINITY or high == MINUS_INFINITY:
        raise InputError("an integral cannot start at oo, nor end at -oo")
    [own] = scope.fresh([variable.name], [local(interval(low, high))])
    with scope.binding([variable.name], [variables(low) | variables(high)]):
        body = scope.expand(written, "number", {**bound, variable.name: own})
    return generator(INTEGRAL, body, interval(low, high, "()"), [own])
