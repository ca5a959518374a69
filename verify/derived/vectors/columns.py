"""A statement about vectors of one length, as a statement about real variables.

A column is a vector's entry at some one index, or that index. A quantity is the same at every index: a sum, a
largest or smallest term, or the entries at a named index.
"""

from dataclasses import dataclass

from ...checker.interface.proofs import new_name
from ...checker.interface.sequents import branched
from ...checker.outcomes import Undecided
from ...language.abstract.domains import indices
from ...language.binding import body_at, fresh, generator, map_arguments, substitute
from ...language.domains import Range
from ...language.errors import TooLarge
from ...language.heads import ENTRY, GENERATORS, MAXIMUM, MEAN, MINIMUM, SUM_OF, VECTOR_OF
from ...language.printing import to_text
from ...language.statement import Statement
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, is_whole, variables, walk
from .lengths import scalar_domains

MAX_QUANTITIES = 24


@dataclass(frozen=True)
class Aggregate:
    kind: str  # SUM_OF, MINIMUM or MAXIMUM; ENTRY for a named index; VECTOR_OF for terms that only need a value
    term: Node  # in the columns; for ENTRY, the index
    name: str


@dataclass(frozen=True)
class TermApart:
    """A sum whose `test` singles out the index at `place`. Its two kinds of term are in the variable `index`."""

    index: Symbol
    test: Call
    place: Node
    own: Node
    usual: Node

    def total(self, length: Node) -> Node:
        """The sum of the usual terms, less the usual one at that place, plus its own."""
        usual = ZERO if self.usual == ZERO else generator(SUM_OF, self.usual, indices(length), [self.index])
        return call("+", usual, substitute(difference(self.own, self.usual), {self.index.name: self.place}))


class Columns:
    """Raises Undecided if a vector is read in any other way, as in z[i + 1]."""

    def __init__(self, statement: Statement) -> None:
        self._statement, self.simplices = statement, statement.simplices
        lengths = set(statement.scope.vectors.values())
        if len(lengths) != 1:
            raise Undecided("the vectors do not have one length")
        self.length = lengths.pop()
        self.domains = scalar_domains(statement)
        self.meanings: dict[str, Node] = {}
        self.index = self._variable("i", whole=True)
        self.entries = {name: self._variable(f"{name}_{self.index.name}") for name in statement.scope.vectors}
        self.names = frozenset(column.name for column in (self.index, *self.entries.values()))
        self.twins = {
            name: self._variable(f"other_{name}", whole=name == self.index.name) for name in sorted(self.names)
        }
        self.quantities: list[Aggregate] = []  # each after those that it uses
        self.named: dict[str, dict[Symbol, Symbol]] = {}  # for each named index, what the columns are there
        # Each with the number of quantities that it and the earlier ones need.
        self.guards = [(self.abstracted(guard), len(self.quantities)) for guard in statement.guards]
        self.claim = self.abstracted(statement.claim)

    def _variable(self, wanted: str, whole: bool = False) -> Symbol:
        name = new_name(wanted, [*self._statement.domains, *self.domains])
        self.domains[name] = Range(whole=whole)
        return Symbol(name)

    def abstracted(self, tree: Node) -> Node:
        if isinstance(tree, Symbol) and tree.name in self.entries:
            raise Undecided(f"{tree.name} is used as a whole")
        if not isinstance(tree, Call):
            return tree
        if not is_aggregate(tree):
            return map_arguments(tree, self.abstracted)
        if tree.head == ENTRY:
            return self._entry(*tree.args)
        if tree.head in (SUM_OF, MEAN) and (apart := self.term_apart(tree, fresh("i"))):
            if apart.place != self.index:
                self._quantity(ENTRY, self.abstracted(apart.place))  # so it must be shown to be an index
            total = self.abstracted(apart.total(self.length))
            return total if tree.head == SUM_OF else call("/", total, self.length)
        if tree.head in (SUM_OF, MEAN, MINIMUM, MAXIMUM) and self._runs_over_indices(tree):
            term = self.abstracted(body_at(tree, self.index))
            kind = SUM_OF if tree.head == MEAN else tree.head
            is_one = kind == SUM_OF and any(term == self.entries[name] for name in self.simplices)
            value = ONE if is_one else Symbol(self._quantity(kind, term).name)
            return call("/", value, self.length) if tree.head == MEAN else value
        if not tree.free.isdisjoint(self.entries):
            raise Undecided(f"{to_text(tree)[:60]} does not run over the indices of the vectors alone")
        return tree

    def term_apart(self, loop: Call, index: Symbol) -> TermApart | None:
        if loop.args[1] != indices(self.length):
            return None
        term = body_at(loop, index)
        for test in (p for p in walk(term) if isinstance(p, Call) and p.head in ("==", "!=") and index in p.args):
            place = test.args[test.args[0] == index]
            if place == self.index or (self._is_scalar(place) and is_whole(place, self._statement.scope.integers)):
                own, usual = (branched(term, test, holds) for holds in (test.head == "==", test.head != "=="))
                return None if test in walk(usual) else TermApart(index, test, place, own, usual)
        return None

    def _runs_over_indices(self, tree: Call) -> bool:
        return tree.args[1] == indices(self.length) and self._is_scalar(tree)

    def _is_scalar(self, tree: Node) -> bool:
        """Whether it holds only the statement's variables: no index, and no variable of a binder."""
        return variables(tree) <= self._statement.domains.keys()

    def _entry(self, vector: Node, index: Node) -> Node:
        if index != self.index and not self._is_scalar(index):
            raise Undecided(f"there is no rule for the index {to_text(index)[:60]}")
        place = None if index == self.index else self._quantity(ENTRY, self.abstracted(index))
        if isinstance(vector, Call) and vector.head == VECTOR_OF and self._runs_over_indices(vector):
            self._quantity(VECTOR_OF, self.abstracted(body_at(vector, self.index)))
            return self.abstracted(body_at(vector, index))
        if not (isinstance(vector, Symbol) and vector.name in self.entries):
            raise Undecided(f"there is no rule for the entries of {to_text(vector)[:60]}")
        column = self.entries[vector.name]
        if place is None:
            return column
        there = self.named.setdefault(place.name, {})
        if column not in there:
            shown = to_text(index)
            there[column] = self._variable(f"{vector.name}_{shown if shown.isalnum() else place.name}")
            self.meanings[there[column].name] = Call(ENTRY, (vector, index))
        return there[column]

    def _quantity(self, kind: str, term: Node) -> Aggregate:
        for known in self.quantities:
            if (known.kind, known.term) == (kind, term):
                return known
        if len(self.quantities) == MAX_QUANTITIES:
            raise TooLarge(f"a proof for every length uses at most {MAX_QUANTITIES} sums and extremes")
        stem = {SUM_OF: "S", MINIMUM: "m", MAXIMUM: "M", ENTRY: "at", VECTOR_OF: "terms"}[kind]
        serial = 1 + sum(known.kind == kind for known in self.quantities)
        self.quantities.append(Aggregate(kind, term, self._variable(f"{stem}_{serial}").name))
        return self.quantities[-1]


def is_aggregate(tree: Call) -> bool:
    """A loop, or an entry of a vector that is not written out."""
    return tree.head in GENERATORS or (tree.head == ENTRY and getattr(tree.args[0], "head", "") != ",")
