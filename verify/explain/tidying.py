"""A formula as one would write it: no 1*x, no x*(1/a), and each term on the side where it is added.

Each change is an identity wherever the formula has a value, and none multiplies out what was written.
"""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeVar

from ..documents.blocks import Equal, rewritten
from ..language.abstract.shapes import at_member
from ..language.binding import map_arguments
from ..language.formulas import times
from ..language.heads import (
    APPLY,
    DOMAIN,
    INFIMUM,
    LAMBDA,
    MAXIMUM,
    MINIMUM,
    POWERS,
    RELATIONS,
    SAME,
    SUPREMUM,
    TOTAL,
    ZERO_VECTOR,
)
from ..language.printing import without_minus
from ..language.tree import ONE, ZERO, Call, Node, Number, call, number, rational_value, variables
from ..numeric.gaps import signed_terms

_Value = TypeVar("_Value")

_VALUES: dict[Node, Node] = {Call("exp", (ZERO,)): ONE, Call("log", (ONE,)): ZERO}
_VALUES |= {Call("sqrt", (value,)): value for value in (ZERO, ONE)}

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!=", SAME: SAME}


def in_formulas(value: _Value, change: Callable[[Node], Node]) -> _Value:
    """Lines or parts, with each of their formulas changed."""

    def changed(part: Any) -> Any:
        if isinstance(part, Equal):
            return replace(part, forms=tuple(form if isinstance(form, str) else changed(form) for form in part.forms))
        if isinstance(part, Call) and part.head == "limit":  # of a named function, in that function's variable
            return Call(part.head, tuple(map(change, part.args)))
        return change(part) if isinstance(part, Node) else part

    return rewritten(value, changed)


def tidied(tree: Node) -> Node:
    if not isinstance(tree, Call) or tree.head == DOMAIN:
        return tree
    if tree.head == TOTAL:
        return tidied(tree.args[0])
    node = map_arguments(tree, tidied)
    if node in _VALUES or (value := rational_value(node)) is not None:
        return _VALUES[node] if node in _VALUES else Number(value or Fraction(0))
    match node:
        case Call("+" | "-"):
            return _sum(signed_terms(node))
        case Call("*" | "/"):
            return _product(node)
        case Call("**", (base, Number(value))) if value in (0, 1):
            return base if value else ONE
        case Call("**", (Call("/", (top, _)), Number(value))) if top == ONE and value.denominator == 1:
            return _product(node)
        case Call("inner", (Call("-", (left,)), right)) | Call("inner", (left, Call("-", (right,)))):
            return tidied(call("-", Call("inner", (left, right))))
        case Call("inner", (left, right)) if left == right:
            return Call("**", (tidied(Call("norm", (left,))), number(2)))
        case Call("norm" | "abs" as head, (Call("-", (inside,)),)):
            return Call(head, (inside,))
        case Call(head, (Call() as function, argument)) if (head, function.head) == (APPLY, LAMBDA):
            return tidied(at_member(function, argument))
        case Call(head, (Call("-", (body,)), Call("range") as source, *bound)) if head in (SUPREMUM, MAXIMUM):
            return call("-", Call(MINIMUM, (body, source, *bound)))
        case Call(head, (Call("-", (body,)), source, *bound)) if head == SUPREMUM:
            return call("-", Call(INFIMUM, (body, source, *bound)))
        case Call(head, (body, Call("range") as source, *bound)) if head == SUPREMUM:
            return Call(MAXIMUM, (body, source, *bound))
        case Call("if", (condition, *branches)):
            return Call("if", (balanced(condition, keeps_order=True), *branches))
    return node


def balanced(formula: Node, keeps_order: bool = False) -> Node:
    """`a - b >= 0` as `b <= a`, or with `keeps_order` as `a >= b`. The formula is tidy."""
    if not isinstance(formula, Call):
        return formula
    if formula.head not in MIRRORED:
        is_logical = formula.head in ("and", "or", "implies", "not", "all for", "any for")
        return map_arguments(formula, lambda part: balanced(part, keeps_order)) if is_logical else formula
    gap, other = formula.args
    if other != ZERO and getattr(other, "head", "") != ZERO_VECTOR:
        return formula
    terms = [(positive, -sign) if (positive := without_minus(t)) else (t, sign) for t, sign in signed_terms(gap)]
    added, taken = (_sum([(term, 1) for term, sign in terms if sign == side]) for side in (1, -1))
    if taken == ZERO:
        return formula
    is_turned = not variables(added) or (not keeps_order and variables(taken) and formula.head in RELATIONS)
    return Call(MIRRORED[formula.head], (taken, added)) if is_turned else Call(formula.head, (added, taken))


def _sum(terms: list[tuple[Node, int]]) -> Node:
    """Opposite terms cancel, its numbers are added up, and a term that is added comes first."""
    for term, sign in list(terms):
        if (term, sign) in terms and (term, -sign) in terms:
            terms.remove((term, sign))
            terms.remove((term, -sign))
    places = [place for place, (term, _) in enumerate(terms) if isinstance(term, Number)]
    if places[1:]:
        total = sum((term.value * sign for term, sign in terms if isinstance(term, Number)), Fraction(0))
        terms = [
            *(t for t in terms[: places[-1]] if not isinstance(t[0], Number)),
            (Number(total), 1),
            *terms[places[-1] + 1 :],
        ]
    kept = [term if sign > 0 else without_minus(term) or call("-", term) for term, sign in terms if term != ZERO]
    added = next((place for place, term in enumerate(kept) if not without_minus(term)), 0)
    return call("+", kept[added], *kept[:added], *kept[added + 1 :]) if kept else ZERO


def flat_product(tree: Node) -> Node:
    """With each power of a product taken factor by factor."""
    match tree:
        case Call("**", (Call("*" | "/" as head, factors), Number(value) as power)) if value.denominator == 1:
            return flat_product(Call(head, tuple(Call("**", (factor, power)) for factor in factors)))
        case Call("**", (Call("-", (positive,)), Number(value) as power)) if value % 2 == 0:
            return flat_product(Call("**", (positive, power)))
        case Call("*" | "/" | "-" as head, factors):
            return tidied(Call(head, tuple(map(flat_product, factors))))
    return tidied(tree)


def _product(tree: Node) -> Node:
    powers: dict[Node, int] = {}
    scale = _gather(tree, 1, powers)
    if scale is None or not scale:
        return tree if scale is None else ZERO
    for power in list(powers):
        if (
            isinstance(power, Call)
            and power.head in POWERS
            and variables(power.args[1])
            and powers.get(power) == 1
            and powers.get(power.args[0], 0) > 0
        ):
            exponent = _sum([*signed_terms(power.args[1]), (number(powers.pop(power.args[0])), 1)])
            del powers[power]
            raised = Call(power.head, (power.args[0], exponent))
            powers[raised] = powers.get(raised, 0) + 1
    top, bottom = ([_power(base, n * side) for base, n in powers.items() if n * side > 0] for side in (1, -1))
    above, below = times(abs(scale.numerator), *top), times(scale.denominator, *bottom)
    whole = above if below == ONE else call("/", above, below)
    return whole if scale > 0 else call("-", whole)


def _gather(tree: Node, count: int, powers: dict[Node, int]) -> Fraction | None:
    """Adds a product's factors to `powers`, and gives its number. None if it divides by 0."""
    match tree:
        case Number(value):
            return value**count if value or count > 0 else None
        case Call("-", (positive,)):
            scale = _gather(positive, count, powers)
            return scale and scale * (-1) ** abs(count)
        case Call("*" | "/" as head, (left, right)):
            first, second = _gather(left, count, powers), _gather(right, count if head == "*" else -count, powers)
            return None if first is None or second is None else first * second
        case Call("**", (base, Number(value))) if value.denominator == 1 and variables(base):
            if not isinstance(base, Call) or base.head not in ("*", "/", "-") or base.args[0] == ONE:
                return _gather(base, count * value.numerator, powers)
    powers[tree] = powers.get(tree, 0) + count
    return Fraction(1)


def _power(base: Node, count: int) -> Node:
    return base if count == 1 else Call("**", (base, number(count)))
