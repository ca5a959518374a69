"""What every prover is given, and what it offers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ..checker.interface.proofs import Goal, Proof
from ..language.statement import Statement
from ..numeric.estimates import Estimates
from .hints import Hints


@dataclass(frozen=True)
class Problem:
    statement: Statement  # in whose variables the goal is
    goal: Goal
    hints: Hints
    most_steps: int  # the length of the longest search that will be asked for
    points: Callable[[], Sequence[Estimates]] = tuple  # of the domain, at which to test a guess


class Prover(Protocol):
    def __init__(self, problem: Problem) -> None: ...

    def prove(self, steps: int) -> Proof | None:
        """Search for so long. A later call, for longer, may build on this one."""

    def advice(self, steps: int) -> str:
        """A sentence on how far the search got, or nothing."""
