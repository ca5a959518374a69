"""A witness as a person would write it: short formulas, and no repeats at the end of a list."""

from typing import Any

from ...language.binding import map_arguments
from ...language.printing import to_text
from ...language.tree import ONE, ZERO, Call, Node, Number, call, number, rational_value


def tidied(value: Any, needs_gradient: bool) -> Any:
    """Its trees become text."""
    if isinstance(value, Node):
        return to_text(_plain(value))
    if isinstance(value, list):
        return [tidied(entry, needs_gradient) for entry in value]
    if not isinstance(value, dict):
        return value
    found = {key: tidied(part, needs_gradient) for key, part in value.items() if key != "grad" or needs_gradient}
    if "of" in found and isinstance(value["is"], Node) and isinstance(_plain(value["is"]), Number):
        return {"constant": found["is"]}
    while found.get("list") and found["list"][-1] == found["tail"]:
        found["list"].pop()
    return found


def as_chances(atoms: list[list[Any]]) -> list[list[Any]]:
    """With weights that add up to 1, and each value once."""
    total = call("+", *(weight for _, weight in atoms))
    values = [value for place, (value, _) in enumerate(atoms) if value not in (each for each, _ in atoms[:place])]
    return [[value, Call("/", (call("+", *(w for each, w in atoms if each == value)), total))] for value in values]


def _plain(tree: Node) -> Node:
    """Without the terms that are 0 and the factors that are 1."""
    if not isinstance(tree, Call):
        return tree
    tree = map_arguments(tree, _plain)
    if (value := rational_value(tree)) is not None:
        return number(value)
    match tree:
        case Call("+", terms):
            return call("+", *[term for term in terms if term != ZERO] or [ZERO])
        case Call("*", (left, right)) if ZERO in (left, right) or ONE in (left, right):
            return ZERO if ZERO in (left, right) else right if left == ONE else left
        case Call("*", (Number(factor), right)) if factor < 0:
            return call("-", _plain(Call("*", (number(-factor), right))))
        case Call("*", (Number(factor), right)) if factor.denominator > 1:
            return Call("/", (_plain(Call("*", (number(factor.numerator), right))), number(factor.denominator)))
        case Call("/", (top, _)) if top == ZERO:
            return ZERO
        case Call("/", (Call("-", (top,)), bottom)):
            return call("-", _plain(Call("/", (top, bottom))))
        case Call("/", (Call("*", (Number(factor), right)), Number(bottom))) if (factor / bottom).denominator < bottom:
            return _plain(Call("*", (number(factor / bottom), right)))
        case Call("/", (Call("/", (top, Number(first))), Number(second))):
            return _plain(Call("/", (top, number(first * second))))
        case Call("-", (Call("-", (inside,)),)):
            return inside
        case Call("if", (_, taken, other)) if taken == other:
            return taken
    return tree
