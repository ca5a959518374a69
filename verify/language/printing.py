"""Tree to statement text. Reading the text gives a tree with the same meaning."""

from itertools import pairwise

from .binding import shown_name
from .heads import ABSTRACT, APPLY, ENTRY, GENERATORS, IN_SUBSET, POWERS, RELATIONS, SAME
from .tree import HALF, ONE, ZERO, Call, Node, Number, Symbol

CONDITIONAL, OR, AND, RELATION, SUM, PRODUCT, POWER, ATOM = range(8)

_LEVELS = {"if": CONDITIONAL, "or": OR, "and": AND, "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT}
_LEVELS |= dict.fromkeys((*RELATIONS, "in", IN_SUBSET, SAME), RELATION) | dict.fromkeys(POWERS, POWER) | {"not": AND}


def level(node: Node) -> int:
    """How tightly the printed form binds."""
    if isinstance(node, Number):
        if node.value < 0:
            return SUM
        return ATOM if node.spelling or node.value.denominator == 1 else PRODUCT
    if isinstance(node, Symbol):
        return ATOM
    return RELATION if chain(node) else _LEVELS.get(node.head, ATOM)


def chain(node: Call) -> list[Call]:
    """The links of a conjunction that can be written `a <= b <= c`; otherwise none."""
    if node.head != "and":
        return []
    links = [a for a in node.args if isinstance(a, Call) and a.head in RELATIONS]
    joined = len(links) == len(node.args) and all(a.args[1] == b.args[0] for a, b in pairwise(links))
    return links if joined else []


def without_minus(term: Node) -> Node | None:
    """What a sum subtracts, if this term is a subtraction."""
    match term:
        case Call("-", (operand,)):
            return operand
        case Number(value, spelling) if value < 0 or spelling == "":
            return Number(-value, spelling[1:] if spelling else None)
    return None


def shown_arguments(node: Call) -> tuple[Node, ...]:
    """A row of a sample need not show the weight 1, nor a range the start 0."""
    if node.head == "range" and len(node.args) == 2 and node.args[0] == ZERO:
        return node.args[1:]
    return tuple(map(shown_row, node.args)) if node.head == "sample" else node.args


def shown_row(row: Node) -> Node:
    return Call(",", row.args[:2]) if isinstance(row, Call) and row.head == "," and row.args[2:] == (ONE,) else row


def to_text(node: Node) -> str:
    match node:
        case Number(value, spelling):
            return spelling or str(value)
        case Symbol():
            return shown_name(node)
        case Call("if", (condition, taken, other)):
            return f"{bracketed(taken, OR)} if {bracketed(condition, OR)} else {to_text(other)}"
        case Call() if links := chain(node):
            rest = "".join(f" {link.head} {bracketed(link.args[1], SUM)}" for link in links)
            return bracketed(links[0].args[0], SUM) + rest
        case Call("and" | "or" as word, parts):
            return f" {word} ".join(bracketed(part, _LEVELS[word] + 1) for part in parts)
        case Call(head, (left, right)) if head in RELATIONS:
            return f"{bracketed(left, SUM)} {head} {bracketed(right, SUM)}"
        case Call("+", terms):
            return _sum(terms)
        case Call("-", (operand,)):
            return "-" + bracketed(operand, PRODUCT)
        case Call("*" | "/" as operator, (left, right)):
            return bracketed(left, PRODUCT) + operator + bracketed(right, POWER)
        case Call("**", (base, exponent)) if exponent == HALF:
            return f"sqrt({to_text(base)})"
        case Call(head, (base, exponent)) if head in POWERS:
            return f"{bracketed(base, ATOM)}**{bracketed(exponent, POWER)}"
        case Call("diff", (body, bound, point)):
            written, at = f"diff({to_text(body)}, {to_text(bound)})", to_text(point)
            return written if at == to_text(bound) else f"({written} at {at})"
    return _call(node)


def _call(node: Call) -> str:
    if node.head in GENERATORS or (node.head in ABSTRACT and (not node.head.isidentifier() or node.head in _LEVELS)):
        from .loop_printing import loop_text

        return loop_text(node)
    if node.head in (ENTRY, APPLY):
        opening, closing = node.head[0], node.head[1]
        return bracketed(node.args[0], ATOM) + opening + to_text(node.args[1]) + closing
    inside = ", ".join(map(to_text, shown_arguments(node)))
    if node.head == ",":
        return f"({inside})" if node.args[1:] else f"[{inside}]"
    return f"{node.head}({inside})" if node.args or node.head == "intervals" else node.head


def bracketed(node: Node, least: int) -> str:
    return to_text(node) if level(node) >= least else f"({to_text(node)})"


def _sum(terms: tuple[Node, ...]) -> str:
    text = ""
    for term in terms:
        subtracted = without_minus(term)
        if subtracted is None:
            text += (" + " if text else "") + bracketed(term, PRODUCT)
        else:
            text += (" - " if text else "-") + bracketed(subtracted, PRODUCT)
    return text
