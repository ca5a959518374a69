"""Reading the clauses of a loop, from its first `for` to its closing bracket."""

from .heads import ALL, ANY, CHANCE, FILTER, ITERATE, LAMBDA, MEAN, PRODUCT_OF, SAMPLE_OF, SUM_OF, VECTOR_OF
from .parser import Parser
from .tree import ONE, ZERO, Call, Node, Symbol, call, variables

_MAY_BE_EMPTY = (SUM_OF, PRODUCT_OF, ALL, ANY)
_LISTINGS = (SAMPLE_OF, VECTOR_OF, ITERATE)


def read_loop(parser: Parser, head: str, body: Node, closing: str) -> Node:
    """Several `for` clauses nest. In a sum or a mean, a last `if` becomes a conditional."""
    clauses: list[tuple[Node, ...]] = []
    while (start := parser.next.start) and parser.take("for"):
        names = _names(parser)
        collection = parser.nested(parser.disjunction)
        earlier = {name for _, *bound in clauses for variable in bound for name in variables(variable)}
        # Inner collections that vary would weigh unequally in a mean, and an empty one has no extreme.
        if clauses and (
            head in (*_LISTINGS, LAMBDA) or (head not in _MAY_BE_EMPTY and earlier & variables(collection))
        ):
            raise parser.error("this cannot take a second 'for'; nest one generator in another", start)
        clauses.append((collection, *names))
    test = parser.nested(parser.disjunction) if parser.take("if") else None
    if test and head in _LISTINGS:
        raise parser.error("a list or a sample takes no filter; write a conditional before 'for'", start)
    if test and clauses[1:] and head not in (*_MAY_BE_EMPTY, MEAN, CHANCE):
        raise parser.error("this takes a filter only with one 'for'; nest one generator in another", start)
    parser.expect(closing)
    if test and head == CHANCE:
        head, body = MEAN, Call("if", (body, ONE, ZERO))

    def over(term: Node) -> Node:
        for place, clause in enumerate(reversed(clauses)):
            term = Call(MEAN if head == CHANCE and place else head, (term, *clause))
        return term

    if test and head in (SUM_OF, MEAN):
        tree, share = (over(Call("if", (test, term, ZERO))) for term in (body, ONE))
        return tree if head == SUM_OF else call("/", tree, share)
    if test:
        clauses[-1] = (Call(FILTER, (test, *clauses[-1])), *clauses[-1][1:])
    return over(body)


def _names(parser: Parser) -> list[Symbol]:
    """What stands between `for` and `in`."""
    bracketed = parser.take("(")
    names: list[Symbol] = []
    while not names or parser.take(","):
        if parser.next.kind != "name" or Symbol(parser.next.text) in names:
            raise parser.unexpected("a new name")
        names.append(Symbol(parser.next.text))
        parser.take(parser.next.text)
    for mark in (")", "in") if bracketed else ("in",):
        parser.expect(mark)
    return names
