"""Refuting a claim about a mean over iid(D, n) from a few of its terms, when there are too many to list."""

from typing import Any

from ...language.heads import MEAN, REDUCTIONS
from ...language.tree import Call, Node, Number, number
from ..outcomes import CertificateError

MAX_TYPES = 2_000

# A collection: (D, n, *types). Its members are those of the types that are in iid(D, n), with the same weights.
SOME_TYPES = "some iid"


def weakened(claim: Node, types: list[Any]) -> Node:
    """A claim that holds wherever this one is defined and holds. A type gives a count for each row of D."""
    if not types:
        return claim
    if not are_types(types):
        raise CertificateError(f"the types are at most {MAX_TYPES:,} lists of counts")
    distinct = dict.fromkeys(Call(",", tuple(map(number, counts))) for counts in types)
    return _weaker(claim, tuple(distinct))


def are_types(given: object) -> bool:
    if not isinstance(given, list) or len(given) > MAX_TYPES:
        return False
    return all(isinstance(counts, list) and all(type(k) is int and k >= 0 for k in counts) for counts in given)


def _weaker(formula: Node, types: tuple[Node, ...]) -> Node:
    match formula:
        case Call("and" | "or" as word, parts):
            return Call(word, tuple(_weaker(part, types) for part in parts))
        case Call("<" | "<=" as relation, (smaller, larger)):
            return Call(relation, (_no_larger(smaller, types), larger))
        case Call(">" | ">=" as relation, (larger, smaller)):
            return Call(relation, (larger, _no_larger(smaller, types)))
    return formula


def _no_larger(tree: Node, types: tuple[Node, ...]) -> Node:
    match tree:
        case Call(head, (body, Call("iid", draws), *bound)) if head == MEAN and _is_nonnegative(body):
            return Call(head, (_no_larger(body, types), Call(SOME_TYPES, (*draws, *types)), *bound))
        case Call("+" | "log" as head, parts):
            return Call(head, tuple(_no_larger(part, types) for part in parts))
    return tree


def _is_nonnegative(tree: Node) -> bool:
    """By its form alone."""
    match tree:
        case Call("if", (_, *parts)) | Call("+" | "*" | "/", [*parts]):
            return all(map(_is_nonnegative, parts))
        case Call(head, args):
            return head in ("abs", "exp") or (head in REDUCTIONS and _is_nonnegative(args[0]))
    return isinstance(tree, Number) and tree.value >= 0
