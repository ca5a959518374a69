"""Terms as polynomials in one unknown, or as quotients of them."""

from functools import lru_cache

from ...language.tree import ONE, Call, Node, Number, call, variables

_NOT_POLYNOMIAL = frozenset({99})


@lru_cache(maxsize=65536)
def degrees_of(tree: Node, name: str) -> frozenset[int]:
    if name not in variables(tree) or not isinstance(tree, Call):
        return frozenset({int(name in variables(tree))})
    parts = [degrees_of(part, name) for part in tree.args]
    match tree.head, tree.args:
        case "+" | "-", _:
            return frozenset().union(*parts)
        case "*", _:
            return frozenset(min(a + b, 99) for a in parts[0] for b in parts[1])
        case "/", _ if parts[1] == {0}:
            return parts[0]
        case "if", _ if parts[0] == {0}:
            return parts[1] | parts[2]
        case "**", (_, Number(value)) if value == 2:
            return frozenset(min(a + b, 99) for a in parts[0] for b in parts[0])
    return _NOT_POLYNOMIAL


def as_quotient(tree: Node, name: str) -> tuple[Node, Node]:
    """Its numerator, and the denominators that hold the unknown, as a mean's does each weight."""
    if not isinstance(tree, Call) or name not in tree.free or tree.head not in ("+", "-", "*", "/"):
        return tree, ONE
    parts = [as_quotient(part, name) for part in tree.args]
    tops, bottoms = zip(*parts, strict=True)
    if tree.head == "*":
        return _product(*tops), _product(*bottoms)
    if tree.head == "/":
        top = _product(tops[0], bottoms[1])
        is_constant = name not in variables(tops[1])
        return (Call("/", (top, tops[1])), bottoms[0]) if is_constant else (top, _product(bottoms[0], tops[1]))
    distinct = list(dict.fromkeys(bottoms))
    terms = (_product(top, *(each for each in distinct if each != bottom)) for top, bottom in parts)
    return call(tree.head, *terms), _product(*distinct)


def _product(*factors: Node) -> Node:
    first, *others = [factor for factor in factors if factor != ONE] or [ONE]
    return Call("*", (first, _product(*others))) if others else first
