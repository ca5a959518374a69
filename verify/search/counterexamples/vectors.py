"""The search for a counterexample among vectors: one search among their entries for each length."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from ...checker.interface.proofs import Accepted, Region, goal_of
from ...derived.vectors.lengths import Sizes
from ...language.errors import TooLarge
from ...language.statement import Statement
from ...language.tree import Symbol, number, rational_value
from ...numeric.estimates import Estimates, Measure, Point
from .descent import Minimum
from .entries import Entries, sizes_text, small_sizes
from .falsifier import Falsifier, Trial

LONG = (16, 100, 1_000)

Certify = Callable[[Point], Accepted | None]


class _Case:
    def __init__(self, entries: Entries, region: Region, certify: Certify, measure: Measure | None, seed: int) -> None:
        self.entries, self._measure = entries, measure
        self.falsifier = Falsifier(
            entries.statement, region, lambda point: certify(entries.point(point)), measure, seed
        )

    def trial(self, trial: Trial) -> Trial:
        sides = {side: trial.estimates.value(side) for side in trial.relation.args} if trial.relation else {}
        estimates = Estimates(self.entries.point(trial.estimates.point), self._measure).supposing(sides)
        return replace(trial, estimates=estimates)


class VectorFalsifier:
    """It answers as a `Falsifier` does, with points of the statement itself."""

    def __init__(
        self, statement: Statement, region: Region, certify: Certify, measure: Measure | None, seed: int = 0
    ) -> None:
        self._seed = seed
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
        return (
            case.entries.point(point) for case in self._each(self._small) for point in case.falsifier.simple_points()
        )

    def quickly(self) -> Accepted | None:
        return self._first(self._small[:2], Falsifier.quickly)

    def descending(self, work: float) -> Accepted | None:
        sizes = [*self._small, *self._long]
        return self._first(sizes, lambda falsifier: falsifier.descending(work / len(sizes)))

    def at_random(self, budget: int) -> Accepted | None:
        return self._first(self._small, lambda falsifier: falsifier.at_random(budget // len(self._small)))

    def test(self, count: int, has_time: Callable[[], bool], measure: Measure | None = None) -> None:
        for case in self._each(self._small):
            case.falsifier.test(count // len(self._small), has_time, measure)

    def near(self, minimum: Minimum) -> Accepted | None:
        names = {real.name for real in minimum.parametrisation.reals} | self._statement.scope.samples
        alike = (case for case in self._each(self._small) if case.entries.statement.domains.keys() == names)
        return next((case.falsifier.near(minimum) for case in alike), None)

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

    def _first(self, sizes: list[Sizes], search: Callable[[Falsifier], Accepted | None]) -> Accepted | None:
        for case in self._each(sizes):
            if found := search(case.falsifier):
                return self._shortest(case.entries.sizes, found, search) if case.entries.sizes in self._long else found
        return None

    def _shortest(self, sizes: Sizes, found: Accepted, search: Callable[[Falsifier], Accepted | None]) -> Accepted:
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
                entries = Entries(self._statement, sizes)
                if not (region := goal_of(entries.statement).advanced().region).is_empty:
                    self._cases[key] = _Case(entries, region, self._certify, self._measure, self._seed)
        return self._cases[key]
