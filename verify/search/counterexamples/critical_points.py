"""Where a claim is likeliest to fail, or to be undefined, at a single point that no random draw would hit."""

from ...checker.algebra.derivative import derivative
from ...language.functions import FUNCTIONS, instantiate
from ...language.statement import Statement
from ...language.tree import ONE, POWERS, RELATIONS, Call, Node, call, difference, relations
from ..reals.drafts import attempt

MAX_CRITICAL = 30
MAX_CRITICAL_SIZE = 150


def critical_trees(statement: Statement) -> list[Node]:
    """Trees whose zeros are such points: denominators, kinks, ties and slopes."""
    found: list[Node] = []
    for part in statement.parts:
        match part:
            case Call("/", (_, bottom)):
                found.append(bottom)
            case Call("tan", (angle,)):
                found.append(call("cos", angle))
            case Call(head, (base, _)) if head in POWERS:
                found.append(base)
            case Call("log" | "abs" | "sqrt" | "sign" | "logit" | "atanh", (inner,)):
                found += [inner, difference(inner, ONE)]
            case Call(head, sides) if head in RELATIONS or head in ("min", "max"):
                found.append(difference(*sides))
    for relation in relations(statement.claim):
        for name in sorted(relation.free):
            with attempt():
                found.append(derivative(difference(*relation.args), name))
    return list(dict.fromkeys(plain for tree in found[:MAX_CRITICAL] if (plain := _unfolded(tree))))


def _unfolded(tree: Node) -> Node | None:
    """The tree in terms of the primitive functions, if it has no branches and no samples."""
    if not isinstance(tree, Call):
        return tree
    function = FUNCTIONS.get(tree.head)
    if function and function.definition:
        return _unfolded(instantiate(function.definition, tree.args))
    args = [_unfolded(argument) for argument in tree.args]
    if None in args or tree.size > MAX_CRITICAL_SIZE or not (function or tree.head in ("pi", *"+-*/", *POWERS)):
        return None
    return call(tree.head, *filter(None, args))
