"""Means over coins, random signs and their sums, written out as the finite sums that they are."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from ...language.binding import replaced
from ...language.heads import ENTRY, SUM_OF
from ...language.tree import (
    HALF,
    ONE,
    ZERO,
    Call,
    Node,
    Symbol,
    call,
    difference,
    number,
    rational_value,
    variables,
    walk,
)
from ...notation.reader.heads import EXPECTATION, PROBABILITY
from ...notation.reader.indices import shifted
from ...notation.reader.usage import root_name

MAX_TOSSES = 8


class Coins(NamedTuple):
    """The sum of some independent coins, each of which is 1 with this chance, and is otherwise `low`."""

    chance: Node
    low: Node = ZERO
    tosses: Node = ONE

    def mean(self, term: Node, value: Node, tosses: int) -> Node:
        """Of a term in which the sum stands as `value`."""
        terms = []
        for heads in range(tosses + 1):
            total = shifted(ZERO if self.low == ZERO else call("*", self.low, number(tosses - heads)), heads)
            factors = [*[self.chance] * heads, *[difference(ONE, self.chance)] * (tosses - heads)]
            factors += [number(math.comb(tosses, heads))] * (0 < heads < tosses)
            terms.append(
                reduce(lambda product, factor: call("*", factor, product), factors, replaced(term, value, total))
            )
        return call("+", *terms)


SIGNS = Coins(HALF, number(-1))


@dataclass
class Laws:
    of: Mapping[str, Coins]
    independent: Collection[str]
    random: Collection[str]
    tosses: int | None = None  # of a special case: what any number of coins that is no numeral is taken to be
    fixed: set[Node] = field(default_factory=set)  # the numbers of coins that are no numerals

    def written_out(self, tree: Node) -> Node:
        """With each mean in which just one such variable, or one such sum, is random."""
        if not isinstance(tree, Call) or tree.free.isdisjoint(self.of):
            return tree
        tree = Call(tree.head, tuple(map(self.written_out, tree.args)))
        if tree.head not in (EXPECTATION, PROBABILITY):
            return tree
        term = tree.args[0] if tree.head == EXPECTATION else Call("if", (tree.args[0], ONE, ZERO))
        for part in walk(term):
            law = _law_of(part, self.of, self.independent)
            if law and variables(part) <= tree.free and variables(replaced(term, part, ZERO)).isdisjoint(self.random):
                count = rational_value(law.tosses)
                self.fixed |= {law.tosses} if count is None else set()
                if (tosses := self.tosses if count is None else count) in range(1, MAX_TOSSES + 1):
                    return law.mean(term, part, int(tosses or 0))
        return tree


def _law_of(tree: Node, laws: Mapping[str, Coins], independent: Collection[str]) -> Coins | None:
    match tree:
        case Call(head, (Call(entry, (Symbol(name), index)), Call("range", (first, end)), bound)) if head == SUM_OF:
            law = laws.get(name) if entry == ENTRY and index == bound and name in independent else None
            count = shifted(end, -1) if first == ONE else difference(end, first)
            return law._replace(tosses=count) if law and law.tosses == ONE else None
    is_whole_name = isinstance(tree, Call) or not root_name(tree).endswith("_")
    return laws.get(root_name(tree)) if is_whole_name else None
