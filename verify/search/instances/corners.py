"""The instances that decide a linear relation throughout a box, such as that of the values of a weight function."""

from collections.abc import Iterator, Mapping, Sequence

from ...language.abstract.domains import is_integral, is_numeric, parts_of
from ...language.abstract.formulas import both
from ...language.binding import body_at, fresh, substitute
from ...language.formulas import conjuncts
from ...language.heads import ALL
from ...language.tree import INFINITY, MINUS_INFINITY, ONE, ZERO, Call, Node, call, number, rational_value, variables
from ...numeric.gaps import relation_gap
from .degrees import degrees_of

MAX_SIDES = 4

Box = dict[str, tuple[Node, ...]]  # the ends of each variable


def opened(formula: Node) -> tuple[Box, Node]:
    """A run of `all` over real intervals, and its body."""
    box = Box()
    while isinstance(formula, Call) and formula.head == ALL:
        if not is_numeric(source := formula.args[1]) or is_integral(source):
            break
        variable = fresh("u")
        box[variable.name], formula = parts_of(source)[1], body_at(formula, variable)
    return box, formula


def coefficients(loop: Node) -> Iterator[Call]:
    """A linear form is 0 throughout a box just if each of its coefficients is. The last has the fewest terms."""
    box, body = opened(loop)
    for part in conjuncts(body) if box else ():
        if isinstance(part, Call) and part.head == "==" and not part.is_abstract:
            gap = relation_gap(part)
            for name in reversed(box) if all(degrees_of(gap, name) <= {0, 1} for name in box) else ():
                unit = {other: ONE if other == name else ZERO for other in box}
                top = _at(gap, unit)
                while isinstance(top, Call) and top.head == "/":
                    top = top.args[0]  # a mean's denominator holds the weights of the other coefficients too
                yield Call("==", (top, ZERO))


def with_corners(assumed: Node) -> Node:
    """Floats try a few members of a box, and would seldom hit the corner at which a bound is tightest."""
    found = []
    for part in conjuncts(assumed):
        box, body = opened(part)
        ends = {end for pair in box.values() for end in pair}
        is_bounded = ends.isdisjoint({INFINITY, MINUS_INFINITY}) and all(variables(end).isdisjoint(box) for end in ends)
        if 1 < len(box) <= MAX_SIDES and is_bounded and isinstance(body, Call) and _is_linear_bound(body, box):
            gaps = list(_gaps(body.args[0])) if body.head == "implies" else []
            orders = [list(box), list(box)[::-1]][: 1 + bool(gaps)]
            found += [substitute(body, corner) for order in orders for corner in _corners(box, order, gaps, {})]
    return both(assumed, *found)


def _is_linear_bound(formula: Node, box: Box) -> bool:
    match formula:
        case Call("implies", (_, conclusion)):
            return _is_linear_bound(conclusion, box)
        case Call("and", parts):
            return all(_is_linear_bound(part, box) for part in parts)
        case Call(">=" | "<=") if not formula.is_abstract:
            return all(degrees_of(_unsigned(relation_gap(formula)), name) <= {0, 1} for name in box)
    return False


def _unsigned(tree: Node) -> Node:
    if not isinstance(tree, Call) or tree.head not in ("abs", "+", "-", "*"):
        return tree
    return _unsigned(tree.args[0]) if tree.head == "abs" else Call(tree.head, tuple(map(_unsigned, tree.args)))


def _gaps(premise: Node) -> Iterator[Node]:
    """What it keeps from being negative."""
    match premise:
        case Call("and", parts):
            for part in parts:
                yield from _gaps(part)
        case Call("implies", (_, conclusion)):
            yield from _gaps(conclusion)
        case Call(">=" | "<=") if not premise.is_abstract:
            gap = relation_gap(premise)
            yield from (_in_general(gap, side) for side in (1, -1))


def _corners(
    box: Box, order: Sequence[str], gaps: Sequence[Node], taken: Mapping[str, Node]
) -> Iterator[Mapping[str, Node]]:
    """Each variable in turn is as low, or as high, as the gaps allow."""
    if not order:
        yield taken
        return
    name, (lows, highs) = order[0], ([end] for end in box[order[0]])
    for gap in dict.fromkeys(gaps):
        if name in variables(gap) and variables(gap).isdisjoint(order[1:]):
            origin = dict.fromkeys(variables(gap), ZERO)
            at_zero, at_one = (rational_value(substitute(gap, origin | {name: x})) for x in (ZERO, ONE))
            if at_zero is not None and at_one is not None and (slope := at_one - at_zero):
                bound = call("*", number(-1 / slope), substitute(gap, {**taken, name: ZERO}))
                (lows if slope > 0 else highs).append(bound)
    for extreme, bounds in (("max", lows), ("min", highs)):
        end = Call(extreme, tuple(bounds)) if bounds[1:] else bounds[0]
        yield from _corners(box, order[1:], gaps, {**taken, name: end})


def _in_general(tree: Node, side: int) -> Node:
    """Where numbers that are written differently do differ, and what is under `abs` has this sign."""
    match tree:
        case Call("if", (Call("==", (left, right)), taken, other)):
            return _in_general(taken if left == right else other, side)
        case Call("abs", (inside,)):
            return call("*", number(side), _in_general(inside, side))
        case Call(head, args):
            return Call(head, tuple(_in_general(part, side) for part in args))
    return tree


def _at(tree: Node, values: Mapping[str, Node]) -> Node:
    """Without the terms that vanish at these values."""
    if not isinstance(tree, Call):
        return substitute(tree, values)
    match tree.head, args := tuple(_at(part, values) for part in tree.args):
        case "if", (Call("==", (left, right)), taken, other) if left == right or taken == other:
            return taken
        case "+", _:
            return call("+", *[part for part in args if part != ZERO] or [ZERO])
        case "*" | "-", _ if ZERO in args:
            return ZERO
    return Call(tree.head, args)
