"""What each tactic did in a search: its calls, its successes and its work."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from ..checker.interface.proofs import limited

REPORT_SECONDS = 0.2

_Found = TypeVar("_Found")


@dataclass
class Tally:
    tactic: str
    calls: int = 0
    successes: int = 0  # proofs of a subgoal, whether or not the whole proof then kept them
    work: float = 0  # without that of the tactics that it called in turn


class Trace:
    """The tactics in `without` are switched off. `report` is given the tallies from time to time."""

    def __init__(self, without: Collection[str] = (), report: Callable[[list[Tally]], None] | None = None) -> None:
        self.tallies: dict[str, Tally] = {}
        self.is_watched = bool(without or report)
        self._without, self._report = without, report
        self._reported_at = 0.0
        self._nested_work = [0.0]

    def run(self, name: str, tactic: Callable[[], _Found | None]) -> _Found | None:
        if name in self._without:
            return None
        if not self._report:
            return tactic()
        tally = self.tallies.setdefault(name, Tally(name))
        tally.calls += 1
        self._nested_work.append(0)
        with limited(1e12) as allowance:
            before = allowance.left
            try:
                found = tactic()
                tally.successes += found is not None
                return found
            finally:
                tally.work += before - allowance.left - self._nested_work.pop()
                self._nested_work[-1] += before - allowance.left
                if time.monotonic() > self._reported_at + REPORT_SECONDS:
                    self.report()

    def report(self) -> None:
        if self._report:
            self._report(list(self.tallies.values()))
            self._reported_at = time.monotonic()


# Not a context variable, since shared premises are proved in a context of their own. A worker runs one job at a time.
_traces = [Trace()]


def current_trace() -> Trace:
    return _traces[-1]


@contextmanager
def tracing(trace: Trace) -> Iterator[None]:
    _traces.append(trace)
    try:
        yield
    finally:
        _traces.pop().report()
