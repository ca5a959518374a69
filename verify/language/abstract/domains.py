"""Domains as trees, so that they nest, hold variables, and stand where a loop wants a collection.

A vector is a function on range(K), and a sequence is one on the natural numbers.
"""

from __future__ import annotations

from dataclasses import dataclass

from ..binding import body_at
from ..domains import Range, Vectors
from ..errors import InputError, TooLarge
from ..heads import DOMAIN, FILTER, IN_SUBSET, INTEGRAL, SAME, TOTAL, ZERO_VECTOR
from ..loop_printing import shown_generator
from ..parser import MAX_LENGTH, Parser
from ..printing import OR, RELATION, SUM, bracketed, to_text
from ..tree import INFINITY, MINUS_INFINITY, ONE, ZERO, Call, Node, Symbol, call, variables

# A domain is Call(DOMAIN, (Call(kind, arguments),)). The kind of an interval holds its brackets, as in "reals [)".
FUNCTIONS, SUBSETS, DISTRIBUTIONS, PAIRS, SIMPLICES = "function", "subset", "distribution", "pair", "simplex"
_ARITY = {"vector": (1, 2), "sequence": (1,), FUNCTIONS: (2,), SUBSETS: (1,), DISTRIBUTIONS: (1, 2), PAIRS: (2,)}
_NOT_YET = {"matrix": "matrices", "matrices": "matrices", "martingale": "martingales"}


def domain(kind: str, *args: Node) -> Call:
    return Call(DOMAIN, (Call(kind, args),))


def parts_of(tree: Node) -> tuple[str, tuple[Node, ...]]:
    """The kind and the arguments of a domain. Any other tree has no kind."""
    if isinstance(tree, Call) and tree.head == DOMAIN and isinstance(inner := tree.args[0], Call):
        return inner.head, inner.args
    return "", ()


def interval(low: Node, high: Node, brackets: str = "[]", whole: bool = False) -> Call:
    opening, closing = "(" if low == MINUS_INFINITY else brackets[0], ")" if high == INFINITY else brackets[1]
    return domain(f"{'integers' if whole else 'reals'} {opening}{closing}", low, high)


def of_range(numbers: Range) -> Call:
    brackets = numbers.bracketed("", "").replace(", ", "")
    return interval(numbers.low or MINUS_INFINITY, numbers.high or INFINITY, brackets, numbers.whole)


def indices(length: Node) -> Call:
    return Call("range", (ZERO, length))


def vectors(length: Node, entries: Node) -> Call:
    return domain(FUNCTIONS, indices(length), entries)


REALS, INTEGERS = interval(MINUS_INFINITY, INFINITY), interval(MINUS_INFINITY, INFINITY, whole=True)
NATURALS = interval(ZERO, INFINITY, whole=True)
SPACE, SETS, SIGNS = domain("space"), domain("set"), domain("sign")
ORIGIN = Call(ZERO_VECTOR)
ROWS = domain(PAIRS, interval(ZERO, ONE), interval(ZERO, ONE, whole=True))
NAMED = {"reals": REALS, "integers": INTEGERS, "space": SPACE, "set": SETS, "sign": SIGNS}


def is_numeric(tree: Node) -> bool:
    return parts_of(tree)[0].startswith(("reals ", "integers ", "sign"))


def is_integral(tree: Node) -> bool:
    return parts_of(tree)[0].startswith(("integers ", "sign"))


def vector_length(tree: Node) -> Node | None:
    match parts_of(tree):
        case "function", (Call("range", (first, length)), _) if first == ZERO:
            return length
    return None


def sort_name(tree: Node) -> str:
    """Of the members of a domain that is no collection of some variable's."""
    kind, args = parts_of(tree)
    if kind == FUNCTIONS:
        return "vector" if vector_length(tree) else "sequence" if args[0] == NATURALS else "function"
    return "number" if is_numeric(tree) else {PAIRS: "vector", SIMPLICES: "vector", "": "member"}.get(kind, kind)


@dataclass(frozen=True)
class Structures:
    """A declared domain that is no interval, no kind of sample and no plain vector."""

    tree: Node
    membership: tuple[Node, ...] = ()  # of its variable, once the statement is expanded

    @property
    def sort(self) -> str:
        return sort_name(self.tree)

    @property
    def uses(self) -> frozenset[str]:
        return variables(self.tree)

    def constraints(self, _name: str) -> list[Node]:
        return list(self.membership)

    def text(self) -> str:
        return domain_text(self.tree)


def parse_structures(text: str) -> Structures | Vectors:
    if len(text) > MAX_LENGTH:
        raise TooLarge(f"the text has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    parser = Parser(text)
    tree = read_domain(parser)
    if parser.next.kind != "end":
        raise parser.unexpected("the end of the domain")
    length = vector_length(tree)
    return Vectors("vector", length) if length and parts_of(tree)[1][1] == REALS else Structures(tree)


def read_quoted(parser: Parser, quotes: tuple[str, ...]) -> Node:
    tree = parser.nested(lambda: read_domain(parser))
    if not parser.take(*quotes):
        raise parser.unexpected("the quote that ends the domain")
    return tree


def read_domain(parser: Parser) -> Node:
    """A domain, or a collection such as a set's name."""
    name = parser.next.text
    if name in _NOT_YET:
        raise InputError(f"the language has no {_NOT_YET[name]}")
    if name in ("(", "[") or (name == "integers" and parser.following.text in ("(", "[")):
        return _read_interval(parser)
    if name in NAMED:
        parser.take(name)
        return NAMED[name]
    if name not in (*_ARITY, SIMPLICES) or parser.following.text != "(":
        return parser.nested(parser.operand)
    parser.take(name)
    parser.expect("(")
    args = [parser.nested(parser.expression if name in ("vector", SIMPLICES) else lambda: read_domain(parser))]
    while parser.take(","):
        args.append(parser.nested(lambda: read_domain(parser)))
    parser.expect(")")
    if len(args) not in _ARITY.get(name, (1,)) or SETS in args:
        raise InputError(f"write {_FORMS[name]}; a set is declared by itself, as X in set, and then named")
    if name == "vector":
        return vectors(args[0], args[1] if args[1:] else REALS)
    if name == DISTRIBUTIONS and args[1:]:
        return domain(name, domain(PAIRS, *args))
    return domain(FUNCTIONS, NATURALS, *args) if name == "sequence" else domain(name, *args)


_FORMS = {
    "vector": "vector(K) or vector(K, D)",
    "sequence": "sequence(D)",
    FUNCTIONS: "function(D, R)",
    SUBSETS: "subset(D)",
    DISTRIBUTIONS: "distribution(D) or distribution(D1, D2)",
    PAIRS: "pair(D1, D2)",
    SIMPLICES: "simplex(K)",
}


def _read_interval(parser: Parser) -> Node:
    whole, opening = bool(parser.take("integers")), parser.take("(", "[")
    low = parser.nested(parser.expression)
    parser.expect(",")
    high, closing = parser.nested(parser.expression), parser.take(")")
    if not closing:
        parser.expect("]")
    infinite = {Symbol(name): INFINITY for name in ("oo", "inf")}
    ends: dict[Node, Node] = {**infinite, **{call("-", end): MINUS_INFINITY for end in infinite}}  # type: ignore[dict-item]
    low, high = ends.get(low, low), ends.get(high, high)
    if low == INFINITY or high == MINUS_INFINITY:
        raise InputError("an interval cannot start at oo, nor end at -oo")
    return interval(low, high, f"{opening}{closing or ']'}", whole)


def domain_text(tree: Node) -> str:
    kind, args = parts_of(tree)
    if not kind:
        return to_text(tree)
    if name := next((name for name, named in NAMED.items() if named == tree), ""):
        return name
    if is_numeric(tree):
        return f"{'integers ' * is_integral(tree)}{kind[-2]}{to_text(args[0])}, {to_text(args[1])}{kind[-1]}"
    if length := vector_length(tree):
        kind, args = "vector", (length, *([] if args[1] == REALS else args[1:]))
    elif kind == FUNCTIONS and args[0] == NATURALS:
        kind, args = "sequence", args[1:]
    elif kind == DISTRIBUTIONS and parts_of(args[0])[0] == PAIRS:
        args = parts_of(args[0])[1]
    return f"{kind}({', '.join(map(domain_text, args))})"


def abstract_text(node: Call) -> str:
    """Of a term whose head is one of whole theorems, and which is not printed as a plain call."""
    head, args = node.head, node.args
    if head == TOTAL:
        return to_text(args[0])
    if head == DOMAIN:
        return f'"{domain_text(node)}"'
    if head in ("in", IN_SUBSET, SAME):
        return f"{bracketed(args[0], SUM)} {'==' if head == SAME else 'in'} {bracketed(args[1], SUM)}"
    if head in ("not", ZERO_VECTOR):
        return f"not {bracketed(args[0], RELATION)}" if args else "0"
    body, names, collection, test = shown_loop(node)
    if head == INTEGRAL:
        return f"integral({', '.join(map(to_text, (body, *names, *parts_of(collection)[1])))})"
    clause = f"for {', '.join(map(to_text, names))} in {bracketed(collection, OR)}"
    return f"{head.removesuffix(' for')}({to_text(body)} {clause}{f' if {bracketed(test, OR)}' if test else ''})"


def shown_loop(node: Call) -> tuple[Node, list[Symbol], Node, Node | None]:
    """The body, the variables, the collection and the filter, under names that hide no other variable."""
    source = node.args[1]
    if not (isinstance(source, Call) and source.head == FILTER):
        body, collection, names = shown_generator(node)
        return body, names, collection, None
    own = node.args[2:]
    both = Call(node.head, (Call(",", (node.args[0], body_at(source, *own))), source.args[1], *own))
    pair, collection, names = shown_generator(both)
    assert isinstance(pair, Call)
    return pair.args[0], names, collection, pair.args[1]
