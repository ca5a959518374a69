"""What the declared domains show of a term that has a value: where it lies, and that it stays bounded in a loop."""

from collections.abc import Iterator
from typing import NamedTuple

from ..heads import APPLY, ENTRY, FILTER, INFIMUM, POWERS, PRODUCT_OF, REDUCTIONS, SUM_OF, SUPREMUM
from ..tree import INFINITY, MINUS_INFINITY, Call, Node, Symbol, rational_value, variables
from .domains import is_integral, is_numeric, parts_of
from .shapes import Shapes

_BOUNDED = (
    "sigmoid",
    "tanh",
    "sin",
    "cos",
    "atan",
    "erf",
    "normal_cdf",
    "sign",
    "smce",
    "pgap",
    "dual_smce",
    "dual_pgap",
)
_KEEP_BOUNDS = ("+", "-", "*", "abs", "min", "max", "exp", "softplus", "cosh", "sqrt", "floor", "ceil", "inner", "norm")


class Loop(NamedTuple):
    variable: Symbol
    collection: Node
    is_finite: bool  # whether the variable takes finitely many values in all


Loops = tuple[Loop, ...]


def declared_domain(term: Node, shapes: Shapes) -> Node | None:
    """Of a variable that is no number, or of one of its values or entries."""
    if isinstance(term, Call) and term.head == "if":
        taken, other = (declared_domain(branch, shapes) for branch in term.args[1:])
        return taken if taken == other else None
    root = term
    while isinstance(root, Call) and root.head in (APPLY, ENTRY):
        root = root.args[0]
    return shapes.of(term) if isinstance(root, Symbol) and not shapes.is_number(root) else None


def is_bounded(loop: Call, shapes: Shapes) -> bool:
    return next(loose_parts(loop, shapes), None) is None


def loose_parts(loop: Call, shapes: Shapes, around: Loops = ()) -> Iterator[tuple[Node, Loops]]:
    """If these parts are bounded, each over the loops around it, then so are the loop's terms."""
    variable, body = shapes.opened(loop)
    collection = shapes.carrier(loop.args[1])
    is_finite = _is_finite(loop.args[1], around) or _is_finite(collection, around)
    return _loose(body, shapes, (*around, Loop(variable, collection, is_finite)))


def _loose(term: Node, shapes: Shapes, loops: Loops) -> Iterator[tuple[Node, Loops]]:
    if _has_few_values(term, loops):
        return
    head, args = (term.head, term.args) if isinstance(term, Call) else ("", ())
    is_summed = head in (SUM_OF, PRODUCT_OF)
    if isinstance(term, Call) and head in (*REDUCTIONS, PRODUCT_OF, SUPREMUM, INFIMUM):
        yield from [(term, loops)] if is_summed and not _is_finite(args[1], loops) else loose_parts(term, shapes, loops)
    elif (parts := _bounding_parts(term, shapes, loops)) is None:
        yield term, loops
    else:
        yield from (each for part in parts for each in _loose(part, shapes, loops))


def _bounding_parts(term: Node, shapes: Shapes, loops: Loops) -> tuple[Node, ...] | None:
    match term:
        case Call(head) if head in _BOUNDED:
            return ()
        case Call(head, args) if head in (*_KEEP_BOUNDS, "if"):
            return args[head == "if" :]
        case Call("/", (top, bottom)) if _has_few_values(bottom, loops):
            return (top,)
        case Call(head, (base, exponent)) if head in POWERS and (rational_value(exponent) or -1) > 0:
            return (base,)
    own = next((shapes.member(loop.collection) for loop in loops if loop.variable == term), None)
    domain = own or declared_domain(term, shapes)
    return _finite_ends(domain) if domain else None


def _finite_ends(domain: Node) -> tuple[Node, ...] | None:
    ends = parts_of(domain)[1]
    return ends if is_numeric(domain) and not {INFINITY, MINUS_INFINITY} & set(ends) else None


def _has_few_values(term: Node, loops: Loops) -> bool:
    return all(loop.is_finite for loop in loops if loop.variable.name in variables(term))


def _is_finite(collection: Node, loops: Loops) -> bool:
    if isinstance(collection, Call) and collection.head == FILTER:
        return _is_finite(collection.args[1], loops)
    is_listed = getattr(collection, "head", "") in ("range", "signs")
    is_short = is_integral(collection) and _finite_ends(collection) is not None
    return (is_listed or is_short) and _has_few_values(collection, loops)
