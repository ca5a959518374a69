"""A statement about vectors of given lengths, written out in real variables for the search."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import islice, product

from ...checker.interface.metrics import check_size
from ...checker.interface.proofs import Region, new_name, real_statement
from ...derived.vectors.lengths import Sizes, lengths_at, scalar_domains, size_variables
from ...language.binding import body_at, replaced, substitute
from ...language.collections import combined
from ...language.domains import MAX_ENTRIES, Range
from ...language.errors import TooLarge
from ...language.heads import ENTRY, MEAN, REDUCTIONS, SAMPLE_OF, SUM_OF, VECTOR_OF
from ...language.statement import Statement
from ...language.tree import MAX_NODES, ONE, ZERO, Call, Node, Number, Symbol, call, number, rational_value, variables
from ...numeric.balls import NoEstimate
from ...numeric.estimates import Estimates, Point

FEW = 6  # Up to this length, every entry varies by itself.
DISTINCT_WHEN_LONG = 3
MAX_CASES = 9
MAX_TERMS = 30_000


def small_sizes(statement: Statement, region: Region) -> list[Sizes]:
    """The shortest that the ranges allow, shortest first."""
    names, options = size_variables(statement), []
    for name in names:
        bounds = region.enclose(Symbol(name)).integers()
        first = int(min(max(bounds.low, 0), bounds.high))
        options.append([k for k in range(first, max(first + 2, FEW + 1)) if k <= bounds.high])
    cases = sorted(islice(product(*options), 1_000), key=lambda values: (max(values, default=0), values))
    return [dict(zip(names, map(number, values), strict=True)) for values in cases[:MAX_CASES]]


def sizes_text(sizes: Sizes) -> str:
    return ", ".join(f"{name} = {rational_value(value)}" for name, value in sizes.items())


class Entries:
    """Vectors of given lengths. A simplex is positive weights over their sum, so no range depends on another."""

    def __init__(self, statement: Statement, sizes: Sizes) -> None:
        self._original, self.sizes = statement, sizes
        domains, ranges = scalar_domains(statement, sizes), list[Node]()
        self._vectors: dict[str, tuple[Node, ...]] = {}
        for name, length in lengths_at(statement, sizes).items():
            if length > MAX_ENTRIES:
                raise TooLarge(f"{name} has {length:,} entries; the limit is {MAX_ENTRIES:,}")
            is_simplex, distinct = name in statement.simplices, length if length <= FEW else DISTINCT_WHEN_LONG
            own = [new_name(f"{name}_{k}", statement.domains) for k in range(distinct - is_simplex)]
            domains |= dict.fromkeys(own, Range())
            entries: list[Node] = [*map(Symbol, own), *[ONE] * is_simplex]
            entries = (entries + entries[-1:] * length)[:length]
            if is_simplex:
                ranges += [Call(">", (Symbol(weight), ZERO)) for weight in own]
                total = _total(entries)
                entries = [call("/", weight, total) for weight in entries]
            self._vectors[name] = tuple(entries)
        self._done: dict[Node, Node] = {}
        self._terms = 0
        claim, *guards = (self._written_out(substitute(tree, sizes)) for tree in (statement.claim, *statement.guards))
        self.statement = real_statement(statement, domains, claim, (*ranges, *guards))

    def point(self, entries: Point) -> Point:
        """Of the original statement."""
        vectors: Point = {}
        for name, trees in self._vectors.items():
            values = {tree: _folded(substitute(tree, entries), MAX_NODES // (2 * len(trees))) for tree in set(trees)}
            vectors[name] = Call(",", tuple(values[tree] for tree in trees))
        given = entries | self.sizes | vectors
        return {name: given[name] for name in self._original.domains}

    def _written_out(self, tree: Node) -> Node:
        if isinstance(tree, Symbol) and tree.name in self._vectors:
            return Call(",", self._vectors[tree.name])
        if isinstance(tree, Call) and tree not in self._done:
            self._done[tree] = self._call(tree)
        return self._done.get(tree, tree)

    def _call(self, tree: Call) -> Node:
        if tree.head == ENTRY:
            vector, index = tree.args
            if isinstance(vector, Symbol) and vector.name in self._vectors:
                return _entry(self._vectors[vector.name], self._written_out(index))
            if isinstance(whole := self._written_out(vector), Call) and whole.head == ",":
                return _entry(whole.args, self._written_out(index))
        match tree.args:
            case _, Call("range", ends), _ if tree.head in (*REDUCTIONS, VECTOR_OF, SAMPLE_OF):
                first, end = map(rational_value, ends)
                if first is not None and end is not None and end - first <= MAX_ENTRIES and first % 1 == end % 1 == 0:
                    self._terms += int(end - first)
                    check_size(tree, self._terms, MAX_TERMS)
                    terms = self._each_term(tree, range(int(first), int(end)))
                    if tree.head in (SUM_OF, MEAN):
                        return _total(terms) if tree.head == SUM_OF else call("/", _total(terms), number(len(terms)))
                    return combined(tree.head, list(dict.fromkeys(terms)) if tree.head in REDUCTIONS else terms)
        return call(tree.head, *map(self._written_out, tree.args))

    def _each_term(self, loop: Call, indices: range) -> list[Node]:
        """Where the entries of long vectors repeat, so do the terms."""
        body, _, index = loop.args
        for name, entries in self._vectors.items():
            if len(entries) >= indices.stop:
                body = replaced(body, Call(ENTRY, (Symbol(name), index)), ZERO)
        repeats = indices.start >= 0 and variables(index).isdisjoint(variables(body))
        places = [min(k, FEW) for k in indices] if repeats else indices
        terms = {k: self._written_out(body_at(loop, number(k))) for k in dict.fromkeys(places)}
        return [terms[k] for k in places]


def _total(terms: Iterable[Node]) -> Node:
    counted = [term if times == 1 else call("*", number(times), term) for term, times in Counter(terms).items()]
    return call("+", *counted) if counted else ZERO


def _entry(entries: tuple[Node, ...], index: Node) -> Node:
    nothing, position = Call("/", (ZERO, ZERO)), rational_value(index)
    if position is not None:
        return entries[int(position)] if position in range(len(entries)) else nothing
    starts = [k for k, entry in enumerate(entries) if k == 0 or entry != entries[k - 1]]
    chosen = reduce(lambda rest, k: Call("if", (Call(">=", (index, number(k))), entries[k], rest)), starts, nothing)
    return Call("if", (Call("<", (index, number(len(entries)))), chosen, nothing))


def _folded(constant: Node, most_parts: int) -> Node:
    """A long vector has no room for long entries, so those are rounded."""
    value = rational_value(constant)
    if value is None and isinstance(constant, Call) and constant.size > most_parts:
        with suppress(NoEstimate, OverflowError):
            value = Fraction(float(Estimates({}).value(constant)))
    return constant if value is None else Number(value)
