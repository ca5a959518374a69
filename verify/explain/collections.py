"""A counterexample to a claim with collections: the values of its definitions, and of its two sides."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from flint import arb, fmpq

from ..checker.interface.metrics import Evaluator, at_rising_precision, weakened
from ..checker.interface.proofs import Region, constant
from ..checker.outcomes import Undecided, Undefined
from ..documents.blocks import Equal, Line
from ..language.binding import generator_parts
from ..language.errors import InputError
from ..language.heads import GENERATORS
from ..language.statement import Statement
from ..language.tree import Call, Node, Symbol, relations, variables

DIGITS = 7
SHORT_BITS, LONG_BITS = 20, 200


def worked_sides(statement: Statement, region: Region, types: list[list[int]]) -> list[Line] | None:
    """None if the two sides are equal, and only their exact forms show it."""
    return at_rising_precision(partial(_lines, statement, types), region.values, constant)


def _lines(statement: Statement, types: list[list[int]], evaluator: Evaluator) -> list[Line]:
    lines = []
    for use in dict.fromkeys(_uses(statement)):
        with suppress(InputError, Undecided, Undefined):
            value = evaluator.value(statement.expand(use, "number"))
            lines.append(Line(("There, ", use, " is ", Equal(_forms(value, evaluator)), ".")))
    for written in relations(statement.written.claim):
        stated = statement.expand(written, "formula")
        judged = weakened(stated, types)
        if isinstance(stated, Call) and isinstance(judged, Call) and not evaluator.value(judged):
            for name, shown, side, used in zip(("left", "right"), written.args, stated.args, judged.args, strict=True):
                forms = _forms(evaluator.value(used), evaluator)
                if used == side:
                    lines.append(Line((f"The {name} side is ", Equal(tuple(dict.fromkeys((shown, *forms)))), ".")))
                else:
                    terms = f", is at least its terms for the counts {', '.join(map(str, types[:4]))}"
                    more = f" and {len(types) - 4:,} more" if types[4:] else ""
                    least = forms[-1]
                    least = f"about {least}" if isinstance(least, str) else least
                    lines.append(Line((f"The {name} side, ", shown, terms + more + ", which give ", least, ".")))
            lines.append(Line(("So ", written, " is false.")))
    return lines


def _uses(statement: Statement) -> Iterator[Node]:
    """The defined constants, and the claim's calls of definitions that hold no bound variable."""

    def calls(tree: Node, bound: frozenset[str]) -> Iterator[Node]:
        if isinstance(tree, Call):
            inner = bound.union(generator_parts(tree)[2]) if tree.head in GENERATORS else bound
            for argument in tree.args:
                yield from calls(argument, inner)
            if tree.head in statement.scope.definitions and variables(tree).isdisjoint(bound):
                yield tree

    sides = {side for relation in relations(statement.written.claim) for side in relation.args}
    constants = (head for head in statement.written.definitions if isinstance(head, Symbol))
    return (use for use in (*constants, *calls(statement.written.claim, frozenset())) if use not in sides)


def _forms(value: arb | fmpq, evaluator: Evaluator) -> tuple[Node | str, ...]:
    """The fraction unless it is long, and a decimal unless that is short."""
    bits = value.height_bits() if isinstance(value, fmpq) else LONG_BITS + 1
    exact = (evaluator.tree(value),) if bits <= LONG_BITS else ()
    return exact if bits <= SHORT_BITS else (*exact, arb(value).str(DIGITS, radius=False))
