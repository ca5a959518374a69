"""What it takes for a term to be a member of a collection, and for two terms to be equal."""

from ..binding import body_at, generator
from ..errors import InputError
from ..formulas import TRUE
from ..functions import FUNCTION_CLASSES
from ..heads import APPLY, ENTRY, FILTER, IN_SUBSET, LAMBDA, SAME, SUM_OF, VECTOR_OF
from ..printing import to_text
from ..sorts import SORT_NAMES
from ..tree import INFINITY, MINUS_INFINITY, ONE, ZERO, Call, Node, call, number, rational_value
from .domains import (
    DISTRIBUTIONS,
    FUNCTIONS,
    NATURALS,
    PAIRS,
    SETS,
    SIGNS,
    SIMPLICES,
    SPACE,
    SUBSETS,
    indices,
    interval,
    is_integral,
    is_numeric,
    parts_of,
    sort_name,
    vector_length,
    vectors,
)
from .formulas import both, either, for_all, for_some
from .shapes import Shapes, is_sample


def applied(function: Node, argument: Node, shapes: Shapes) -> Node:
    """A function that is written out is applied at once."""
    if isinstance(function, Call) and function.head == LAMBDA:
        return body_at(function, argument)
    match function, rational_value(argument):
        case Call(head, (_, Call("range", (first, _)), _)), _ if head == VECTOR_OF:
            return body_at(function, argument if first == ZERO else call("+", first, argument))
        case Call(",", entries), place if place in range(len(entries)):
            return entries[int(place or 0)]
    return application(function, argument, shapes)


def application(function: Node, argument: Node, shapes: Shapes) -> Call:
    shape = shapes.of(function)
    is_indexed = parts_of(shape)[0] == PAIRS or vector_length(shape) or parts_of(shape)[1][:1] == (NATURALS,)
    return Call(ENTRY if is_indexed else APPLY, (function, argument))


def member(term: Node, collection: Node, shapes: Shapes) -> Node:
    """Raises InputError if the term is of another kind than the collection's members."""
    require_members(collection, shapes)
    _require_kind(term, collection, shapes)
    kind, args = parts_of(collection)
    match collection:
        case Call("range", (first, end)):
            return both(Call(">=", (term, first)), Call("<", (term, end)))
        case Call(head, (_, source, _)) if head == FILTER:
            return both(member(term, source, shapes), body_at(collection, term))
    if collection == SIGNS:
        return either(*(Call("==", (term, number(sign))) for sign in (1, -1)))
    if is_numeric(collection):
        ends = zip("><", kind[-2:], args, strict=True)
        finite = (end for end in ends if end[2] not in (INFINITY, MINUS_INFINITY))
        return both(*(Call(side + "=" * (bracket in "[]"), (term, end)) for side, bracket, end in finite))
    if kind:
        return _of_structure(term, collection, shapes)
    kind, args = parts_of(shapes.of(collection))
    if kind == DISTRIBUTIONS:
        return member(term, args[0], shapes)
    if kind == SUBSETS:
        return both(fits(term, shapes.member(collection), shapes), Call(IN_SUBSET, (term, collection)))
    return TRUE


def require_members(collection: Node, shapes: Shapes) -> None:
    """The shape of these collections' members does not say which they are."""
    match collection:
        case Call("iid", (source, _)) if is_sample(source, shapes):
            raise InputError(
                f"the draws of {to_text(collection)[:60]} have no order, so they cannot stand in a whole theorem"
            )
        case Call(head) if head in FUNCTION_CLASSES:
            raise InputError(
                f"{to_text(collection)[:60]} is only for a max or a min to run over: "
                "declare a function, and assume is_lipschitz(f, L) or the like"
            )


def _of_structure(term: Node, collection: Node, shapes: Shapes) -> Node:
    (kind, args), own = parts_of(collection), parts_of(shapes.of(term))[1]
    if kind == SIMPLICES:
        index = shapes.new("i", shapes.member(indices(args[0])))
        total = generator(SUM_OF, applied(term, index, shapes), indices(args[0]), [index])
        positive = vectors(args[0], interval(ZERO, INFINITY, "()"))
        return both(member(term, positive, shapes), Call(">=", (args[0], ONE)), Call("==", (total, ONE)))
    if kind == PAIRS:
        return both(*(member(applied(term, number(k), shapes), part, shapes) for k, part in enumerate(args)))
    if kind == FUNCTIONS and parts_of(shapes.of(term))[0] == PAIRS:
        entries = (member(applied(term, number(k), shapes), args[1], shapes) for k in range(2))
        return both(same_collection(indices(number(2)), args[0], shapes), *entries)
    if kind == FUNCTIONS:
        argument = shapes.new("i" if vector_length(collection) else "t", shapes.member(args[0]))
        values = member(applied(term, argument, shapes), args[1], shapes)
        return both(same_collection(own[0], args[0], shapes), for_all(argument, args[0], values))
    if kind == SUBSETS:
        each = shapes.new("x", shapes.member(term))
        return both(for_all(each, term, member(each, args[0], shapes)), is_inhabited(term, shapes))
    return same_collection(own[0], args[0], shapes) if kind == DISTRIBUTIONS else TRUE


def fits(term: Node, shape: Node, shapes: Shapes) -> Node:
    """That the term has this shape: a function has the same domain, and so has each of its values."""
    return member(term, shapes.widened(shape), shapes)


def same_collection(first: Node, second: Node, shapes: Shapes) -> Node:
    match first, second:
        case _ if first == second:
            return TRUE
        case Call("range", own), Call("range", other):
            return both(*(Call("==", pair) for pair in zip(own, other, strict=True) if pair[0] != pair[1]))

    def within(part: Node, whole: Node) -> Node:
        each = shapes.new("x", shapes.member(part))
        return for_all(each, part, member(each, whole, shapes))

    return both(within(first, second), within(second, first))


def is_inhabited(collection: Node, shapes: Shapes) -> Node:
    if isinstance(collection, Call) and collection.head == "range":
        return Call("<", collection.args)
    if is_plainly_inhabited(collection, shapes):
        return TRUE
    return for_some(shapes.new("x", shapes.member(collection)), collection, TRUE)


def is_plainly_inhabited(collection: Node, shapes: Shapes) -> bool:
    kind, args = parts_of(collection)
    if kind in (FUNCTIONS, PAIRS):
        return all(is_plainly_inhabited(part, shapes) for part in args[kind == FUNCTIONS :])
    if is_numeric(collection) and args:
        low, high = map(rational_value, args)
        is_wide = low is not None and high is not None and high - low >= 1 and (kind[-2] == "[" or high - low > 1)
        return is_wide or args[0] == MINUS_INFINITY or args[1] == INFINITY
    return collection in (SPACE, SIGNS) or shapes.of(collection) == SETS


def equal(left: Node, right: Node, shapes: Shapes) -> Node:
    """Functions, sequences and vectors are equal if they agree on their domain."""
    shape, other = shapes.of(left), shapes.of(right)
    (kind, args), is_pair = parts_of(shape), PAIRS in (parts_of(shape)[0], parts_of(other)[0])
    if sort_name(shape) != sort_name(other) or (not kind and shape != other):
        raise InputError(f"{shapes.described(left)} and {shapes.described(right)}, so the two cannot be compared")
    if is_numeric(shape):
        return Call("==", (left, right))
    if is_pair:
        if any(vector_length(each) not in (None, number(2)) for each in (shape, other)):
            raise InputError(f"{to_text(left)[:60]} and {to_text(right)[:60]} are not both pairs")
        return both(*(equal(applied(left, k, shapes), applied(right, k, shapes), shapes) for k in (ZERO, ONE)))
    if kind == FUNCTIONS:
        if args[0] != parts_of(other)[1][0]:
            raise InputError(f"{to_text(left)[:60]} and {to_text(right)[:60]} have different lengths or domains")
        argument = shapes.new("i", shapes.member(args[0]))
        values = equal(applied(left, argument, shapes), applied(right, argument, shapes), shapes)
        return for_all(argument, args[0], values)
    if kind in (SUBSETS, DISTRIBUTIONS, "set"):
        raise InputError(f"{shapes.described(left)}, and == does not compare those")
    return Call(SAME, (left, right))


def _require_kind(term: Node, collection: Node, shapes: Shapes) -> None:
    own, wanted = shapes.of(term), shapes.member(collection)
    kinds = {parts_of(own)[0], parts_of(wanted)[0]}
    if is_numeric(own) and is_numeric(wanted) and shapes.is_number(term):
        if is_integral(wanted) and not is_integral(own):
            raise InputError(f"{to_text(term)[:80]} must be a whole number by its form, as floor(...) is")
    elif kinds == {PAIRS, FUNCTIONS} and number(2) in map(vector_length, (own, wanted)):
        return
    elif len(kinds) > 1 or is_numeric(own) or ("" in kinds and own != wanted):
        kind = f"a member of {to_text(wanted)}" if not parts_of(wanted)[0] else SORT_NAMES[sort_name(wanted)]
        raise InputError(f"expected {kind}, but {shapes.described(term)}")
