"""The terms that the reader builds besides those of the plain language, and how a tree is written out."""

from ...language.domains import Range
from ...language.printing import to_text
from ...language.tree import Call, Node, Symbol, call

PRODUCT, SUPREMUM, INFIMUM, ALL, ANY, CHANCE = (
    f"{word} for" for word in ("prod", "sup", "inf", "all", "any", "chance")
)
FUNCTION_OF, INTEGRAL = "function for", "integral for"
IID = "iid"
NORM, INNER, GRADIENT = "norm", "inner", "grad"
# These last only until the sorts are known.
DERIVATIVE = "derivative"  # (function, order, point), written with primes
EXPECTATION, PROBABILITY = "expectation", "probability"  # of one term, over whatever in it is random
EVERYWHERE = "everywhere"  # the collection of all values of a variable's sort
OPAQUE = "?"  # begins the head of a term that was not read; its arguments are the names in it
INFINITY = Symbol("oo")
_INTERVAL = "interval"


def interval(domain: Range) -> Call:
    """As a collection."""
    head = f"{_INTERVAL} {'integers ' * domain.whole}{domain.bracketed('{}', '{}')}"
    return Call(head, (domain.low or call("-", INFINITY), domain.high or INFINITY))


def is_opaque(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.head.startswith(OPAQUE)


def plain_text(tree: Node) -> str:
    return to_text(_with_quoted_domains(tree))


def _with_quoted_domains(tree: Node) -> Node:
    if not isinstance(tree, Call):
        return tree
    if is_opaque(tree):
        return Symbol(f"<{tree.head.removeprefix(OPAQUE).replace(chr(0), '')}>")
    if tree.head == INTEGRAL and isinstance(ends := tree.args[1], Call):
        return Call("integral", tuple(map(_with_quoted_domains, (tree.args[0], tree.args[2], *ends.args))))
    if tree.head.startswith(f"{_INTERVAL} "):
        text = tree.head.removeprefix(f"{_INTERVAL} ").format(*map(plain_text, tree.args))
        return Symbol('"reals"' if text == "(-oo, oo)" else f'"{text}"')
    return Call(tree.head, tuple(map(_with_quoted_domains, tree.args)))
