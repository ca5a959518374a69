"""The gap of a relation, whether it may close, and the terms that it is the sum of."""

from ..language.heads import RELATIONS
from ..language.tree import Call, Node, difference, relations


def relation_gap(relation: Call) -> Node:
    """The larger side of an inequality less the smaller; of any other relation, the left less the right."""
    return difference(*relation.args[:: -1 if relation.head[0] == "<" else 1])


def is_strict(formula: Node) -> bool:
    return any(0 not in RELATIONS[relation.head] for relation in relations(formula))


def signed_terms(tree: Node, sign: int = 1) -> list[tuple[Node, int]]:
    """The terms of a sum, each with 1 if it is added and -1 if it is subtracted."""
    if isinstance(tree, Call) and tree.head in ("+", "-"):
        return [term for part in tree.args for term in signed_terms(part, sign if tree.head == "+" else -sign)]
    return [(tree, sign)]
