"""The search for a counterexample among vectors: one search among their entries for each length."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, reduce
from itertools import islice, product

from ..checker._certificate import Certificate
from ..checker._lengths import (
    Sizes,
    lengths_at,
    new_name,
    real_statement,
    scalar_domains,
    size_variables,
    whole_goal,
)
from ..checker._region import Region
from ..language._domains import Range
from ..language._errors import TooLarge
from ..language._statement import Statement
from ..language._tree import (
    ENTRY,
    MEAN,
    ONE,
    REDUCTIONS,
    SAMPLE_OF,
    SUM_OF,
    VECTOR_OF,
    ZERO,
    Call,
    Node,
    Number,
    Symbol,
    body_at,
    call,
    combined,
    number,
    rational_value,
    substitute,
)
from ._descent import Low
from ._estimates import Estimates, Measure, Point
from ._falsifier import Falsifier, Trial

FEW = 6  # Up to this length, every entry varies by itself.
LONG = (16, 100, 1_000)  # Here, all but the first entries are equal.
DISTINCT_WHEN_LONG = 3
MAX_CASES = 9
MAX_LENGTH = 5_000

Certify = Callable[[Point], Certificate | None]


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


class _Case:
    """Vectors of given lengths. A simplex is positive weights over their sum, so no range depends on another."""

    def __init__(self, statement: Statement, sizes: Sizes, certify: Certify, measure: Measure | None) -> None:
        self._original, self.sizes, self._measure = statement, sizes, measure
        domains, ranges = scalar_domains(statement, sizes), list[Node]()
        self._vectors: dict[str, tuple[Node, ...]] = {}
        for name, length in lengths_at(statement, sizes).items():
            if length > MAX_LENGTH:
                raise TooLarge(f"{name} has {length:,} entries; the limit is {MAX_LENGTH:,}")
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
        claim, *guards = (self._written_out(substitute(tree, sizes)) for tree in (statement.claim, *statement.guards))
        unrolled = real_statement(statement, domains, claim, (*ranges, *guards))
        region = whole_goal(unrolled).advanced().region
        self.is_empty = region.is_empty
        self.falsifier = Falsifier(unrolled, region, lambda point: certify(self.point(point)), measure)

    def point(self, entries: Point) -> Point:
        """Of the original statement."""
        vectors: Point = {}
        for name, trees in self._vectors.items():
            values = {tree: _folded(substitute(tree, entries)) for tree in set(trees)}
            vectors[name] = Call(",", tuple(values[tree] for tree in trees))
        given = entries | self.sizes | vectors
        return {name: given[name] for name in self._original.domains}

    def trial(self, trial: Trial) -> Trial:
        sides = {side: trial.estimates.value(side) for side in trial.relation.args} if trial.relation else {}
        estimates = Estimates(self.point(trial.estimates.point), self._measure).supposing(sides)
        return replace(trial, estimates=estimates)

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
                if first is not None and end is not None and end - first <= MAX_LENGTH and first % 1 == end % 1 == 0:
                    terms = [self._written_out(body_at(tree, number(k))) for k in range(int(first), int(end))]
                    if tree.head in (SUM_OF, MEAN):
                        return _total(terms) if tree.head == SUM_OF else call("/", _total(terms), number(len(terms)))
                    return combined(tree.head, list(dict.fromkeys(terms)) if tree.head in REDUCTIONS else terms)
        return call(tree.head, *map(self._written_out, tree.args))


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


def _folded(constant: Node) -> Node:
    value = rational_value(constant)
    return constant if value is None else Number(value)


class VectorFalsifier:
    """It answers as a `Falsifier` does, with points of the statement itself."""

    def __init__(self, statement: Statement, region: Region, certify: Certify, measure: Measure | None) -> None:
        self._statement, self._region, self._certify, self._measure = statement, region, certify, measure
        self._small = small_sizes(statement, region)
        self._cases: dict[str, _Case | None] = {}
        self._case(self._small[0], required=True)

    @property
    def trials(self) -> list[Trial]:
        return [case.trial(trial) for case in self._opened for trial in case.falsifier.trials]

    @property
    def not_evaluated(self) -> list[str]:
        return [family for case in self._opened for family in case.falsifier.not_evaluated]

    @property
    def has_doubts(self) -> bool:
        return any(case.falsifier.has_doubts for case in self._opened)

    @property
    def tried(self) -> int:
        return sum(case.falsifier.tried for case in self._opened)

    @property
    def unlisted(self) -> dict[str, int]:
        return dict(sum((Counter(case.falsifier.unlisted) for case in self._opened), Counter[str]()))

    def simple_points(self) -> Iterator[Point]:
        return (case.point(point) for case in self._each(self._small) for point in case.falsifier.simple_points())

    def quickly(self) -> Certificate | None:
        return self._first(self._small[:2], Falsifier.quickly)

    def descending(self, work: float) -> Certificate | None:
        sizes = [*self._small, *self._long]
        return self._first(sizes, lambda falsifier: falsifier.descending(work / len(sizes)))

    def at_random(self, budget: int, stop_early: bool = True) -> Certificate | None:
        return self._first(self._small, lambda falsifier: falsifier.at_random(budget // len(self._small), stop_early))

    def near(self, _low: Low) -> Certificate | None:
        return None

    @property
    def _opened(self) -> list[_Case]:
        return [case for case in self._cases.values() if case]

    @cached_property
    def _long(self) -> list[Sizes]:
        last = self._small[-1]
        if len(last) != 1:
            return []
        [(name, reached)] = last.items()
        highest = self._region.enclose(Symbol(name)).integers().high
        lengths = sorted({int(min(length, highest)) for length in LONG})
        return [{name: number(length)} for length in lengths if length > (rational_value(reached) or 0)]

    def _first(self, sizes: list[Sizes], search: Callable[[Falsifier], Certificate | None]) -> Certificate | None:
        for case in self._each(sizes):
            if found := search(case.falsifier):
                return self._shortest(case.sizes, found, search) if case.sizes in self._long else found
        return None

    def _shortest(
        self, sizes: Sizes, found: Certificate, search: Callable[[Falsifier], Certificate | None]
    ) -> Certificate:
        """By bisection between the longest of the small lengths and this one."""
        [name] = sizes
        low, high = (int(rational_value(each[name]) or 0) for each in (self._small[-1], sizes))
        while high - low > 1:
            middle = (low + high) // 2
            shorter = next((search(case.falsifier) for case in self._each([{name: number(middle)}])), None)
            low, high, found = (low, middle, shorter) if shorter else (middle, high, found)
        return found

    def _each(self, sizes: Iterable[Sizes]) -> Iterator[_Case]:
        return filter(None, map(self._case, sizes))

    def _case(self, sizes: Sizes, required: bool = False) -> _Case | None:
        if (key := sizes_text(sizes)) not in self._cases:
            self._cases[key] = None
            with suppress(*(() if required else (TooLarge,))):
                case = _Case(self._statement, sizes, self._certify, self._measure)
                self._cases[key] = None if case.is_empty else case
        return self._cases[key]
