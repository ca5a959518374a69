"""Means over coins, random signs and their sums, written out as the finite sums that they are."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from ...language.binding import replaced
from ...language.heads import APPLY, ENTRY, SUM_OF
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
from ...notation.reader.heads import EXPECTATION, PROBABILITY, PRODUCT, is_opaque
from ...notation.reader.indices import shifted
from ...notation.reader.randomness import averages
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


class Family(NamedTuple):
    name: str
    coins: Coins | None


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

    def products(self, tree: Node) -> Iterator[Call]:
        """What independence says of each of its means: that of a product is the product of the means."""
        terms = list(dict.fromkeys(own.args[0] for own in averages(tree) if own.head == EXPECTATION))
        pair = sorted(name for name in self.independent if not name.endswith("_"))
        if len(pair) == len(self.independent) == 2 and any(variables(term).issuperset(pair) for term in terms):
            for term in dict.fromkeys((call("*", *map(Symbol, pair)), *terms)):
                factors = term.args if isinstance(term, Call) and term.head == "*" else ()
                if sorted([*variables(own).intersection(self.random)] for own in factors) == [pair[:1], pair[1:]]:
                    yield Call("==", (self._mean(term), Call("*", tuple(map(self._mean, factors)))))
        for term in terms:
            match _as_a_product(term, self.random):
                case Call(head, (factor, Call("range") as ends, index)) if head == PRODUCT:
                    if self._is_of_one(factor, index) and ends.free.isdisjoint(self.random):
                        yield Call("==", (Call(EXPECTATION, (term,)), Call(head, (self._mean(factor), ends, index))))

    def _mean(self, term: Node) -> Node:
        return self.written_out(Call(EXPECTATION, (term,)))

    def _is_of_one(self, term: Node, index: Node) -> bool:
        """Whether all that is random in it is this entry of one independent family."""
        names = variables(term).intersection(self.random)
        entries = [Call(ENTRY, (Symbol(name), index)) for name in names if name in self.independent]
        is_plain = not any(is_opaque(part) or getattr(part, "head", "") == APPLY for part in walk(term))
        return (
            len(names) == len(entries) == 1
            and is_plain
            and names.isdisjoint(variables(replaced(term, entries[0], ZERO)))
        )


def _as_a_product(term: Node, random: Collection[str]) -> Node:
    """The exponential of a multiple of a sum is one."""

    def summed(tree: Node) -> Call | None:
        if not isinstance(tree, Call) or tree.head == SUM_OF:
            return tree if isinstance(tree, Call) else None
        places = [place for place, part in enumerate(tree.args) if not variables(part).isdisjoint(random)]
        is_linear = len(places) == 1 and (tree.head in ("*", "-") or (tree.head, places[0]) == ("/", 0))
        if not (is_linear and (inner := summed(tree.args[places[0]]))) or variables(inner.args[2]) & tree.free:
            return None
        parts = (inner.args[0] if place == places[0] else part for place, part in enumerate(tree.args))
        return Call(SUM_OF, (Call(tree.head, tuple(parts)), *inner.args[1:]))

    own = summed(term.args[0]) if isinstance(term, Call) and term.head == "exp" else None
    return Call(PRODUCT, (Call("exp", own.args[:1]), *own.args[1:])) if own else term


def _law_of(tree: Node, laws: Mapping[str, Coins], independent: Collection[str]) -> Coins | None:
    match tree:
        case Call(head, (Call(entry, (Symbol(name), index)), Call("range", (first, end)), bound)) if head == SUM_OF:
            law = laws.get(name) if entry == ENTRY and index == bound and name in independent else None
            count = shifted(end, -1) if first == ONE else difference(end, first)
            return law._replace(tosses=count) if law and law.tosses == ONE else None
    is_whole_name = isinstance(tree, Call) or not root_name(tree).endswith("_")
    return laws.get(root_name(tree)) if is_whole_name else None
