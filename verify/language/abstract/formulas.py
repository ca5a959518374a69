"""Building formulas with connectives and quantifiers, without the parts that are plainly true or false."""

from ..binding import generator
from ..formulas import TRUE, conjunction, conjuncts
from ..heads import ALL, ANY
from ..tree import ZERO, Call, Node, Symbol

FALSE = Call("!=", (ZERO, ZERO))


def both(*formulas: Node) -> Node:
    parts = dict.fromkeys(part for formula in formulas for part in conjuncts(formula) if part != TRUE)
    return FALSE if FALSE in parts else conjunction(parts)


def disjuncts(formula: Node) -> list[Node]:
    if isinstance(formula, Call) and formula.head == "or":
        return [disjunct for part in formula.args for disjunct in disjuncts(part)]
    return [formula]


def either(*formulas: Node) -> Node:
    parts = tuple(dict.fromkeys(part for formula in formulas for part in disjuncts(formula) if part != FALSE))
    return TRUE if TRUE in parts else Call("or", parts) if parts[1:] else parts[0] if parts else FALSE


def implies(premise: Node, conclusion: Node) -> Node:
    if premise == FALSE or conclusion in (TRUE, premise):
        return TRUE
    return conclusion if premise == TRUE else Call("implies", (premise, conclusion))


def negated(formula: Node) -> Node:
    return FALSE if formula == TRUE else TRUE if formula == FALSE else Call("not", (formula,))


def for_all(variable: Symbol, collection: Node, body: Node) -> Node:
    return TRUE if body == TRUE else generator(ALL, body, collection, [variable])


def for_some(variable: Symbol, collection: Node, body: Node) -> Node:
    return FALSE if body == FALSE else generator(ANY, body, collection, [variable])
