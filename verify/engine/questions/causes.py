"""Why a claim has no value at a point, as a formula that can be proved on a whole interval."""

from ...language.functions import FUNCTIONS, instantiate
from ...language.heads import POWERS, RELATIONS
from ...language.tree import ZERO, Call, Node
from ...numeric.balls import NoEstimate, NoValue
from ...numeric.estimates import Estimates
from .pieces import negated

_EAGER = (*FUNCTIONS, *RELATIONS, *POWERS, "and", "or", "+", "-", "*", "/")  # each needs all of its arguments


def cause_of(tree: Node, point: Estimates) -> list[Node]:
    """The branches that lead to a part with no value, and the condition that it breaks. Empty if the tree has a value.

    Raises NoEstimate if the cause is of another kind, such as a term of a sum.
    """
    if not isinstance(tree, Call) or _has_value(tree, point):
        return []
    if tree.head == "if":
        condition, taken, other = tree.args
        if inner := cause_of(condition, point):
            return inner
        branch, path = (taken, condition) if point.holds(condition) else (other, negated(condition))
        return [path, *cause_of(branch, point)]
    if tree.head not in _EAGER:
        raise NoEstimate
    return next(filter(None, (cause_of(argument, point) for argument in tree.args)), None) or _own_cause(tree, point)


def _has_value(tree: Call, point: Estimates) -> bool:
    try:
        (point.holds if tree.head in (*RELATIONS, "and", "or") else point.value)(tree)
    except NoValue:
        return False
    return True


def _own_cause(tree: Call, point: Estimates) -> list[Node]:
    """Of an operation whose arguments have values."""
    function = FUNCTIONS.get(tree.head)
    if function and function.definition:
        return cause_of(instantiate(function.definition, tree.args), point)
    if function and function.domain and not point.holds(domain := instantiate(function.domain, tree.args)):
        return [negated(domain)]
    if tree.head == "/":
        return [Call("==", (tree.args[1], ZERO))]
    if tree.head not in POWERS:
        raise NoEstimate
    base, exponent = tree.args
    if point.sign(base):
        return [Call("<", (base, ZERO))]
    return [Call("==", (base, ZERO)), Call("<", (exponent, ZERO))]
