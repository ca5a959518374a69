"""What a worker is asked to decide: a statement, its steps and hints, and the budget of the search."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any, NamedTuple

from ..language.errors import InputError
from ..language.parser import parse
from ..language.statement import Statement, read_statement
from ..language.tree import Node

DEFAULT_TIMEOUT = 10
MAX_SCALE = 6


class Budget(NamedTuple):
    """How long each search may be, in multiples of its length for `prove` with the default timeout."""

    proof: float
    counterexample: float


BUDGETS = {"quick": Budget(1, 0.25), "standard": Budget(2, 1), "thorough": Budget(MAX_SCALE, MAX_SCALE)}
POLISHING = "polishing"  # a request whose proof nobody will read can be without it, as without a tactic


@dataclass(frozen=True)
class Citation:
    """A claim among another's steps. `at` gives each of its variables that is not left to the search."""

    id: str
    request: Request
    at: Mapping[str, str]
    each: tuple[str, ...] = ()  # clauses such as "W in iid(D, k)", whose variables the values may use


@dataclass(frozen=True)
class Request:
    statement: dict[str, Any]
    hints: dict[str, Any]
    timeout: float
    effort: str | None = None  # of a run; without one, a longer timeout buys a longer search
    seed: int = 0
    steps: tuple[str | Citation, ...] = ()
    whole: Request | None = None  # if this is one line of a proof: the claim that it is a line of
    line: str = ""  # and the line as it was written, which may use members that earlier lines name
    is_traced: bool = False
    without: tuple[str, ...] = ()  # tactics that are switched off

    @property
    def budget(self) -> Budget:
        scale = min(max(self.timeout / DEFAULT_TIMEOUT, 1), MAX_SCALE)
        return BUDGETS[self.effort] if self.effort else Budget(scale, scale)

    @property
    def citations(self) -> list[Citation]:
        return [step for step in self.steps if isinstance(step, Citation)]

    @cached_property
    def key(self) -> str:
        """A digest of what is claimed, and of how it is to be proved."""
        steps = [
            step if isinstance(step, str) else [step.id, step.request.key, step.at, *step.each] for step in self.steps
        ]
        return hashlib.sha256(json.dumps([self.statement, self.hints, steps]).encode()).hexdigest()

    @property
    def has_abstract_steps(self) -> bool:
        return any(parse(step).is_abstract for step in self.steps if isinstance(step, str))

    def read(self) -> Statement:
        return _read(json.dumps(self.statement))

    def claiming(self, claim: str) -> Request:
        """Another claim, with the same variables, assumptions and definitions."""
        return replace(self, statement=self.statement | {"claim": claim}, steps=())

    def setting(self, name: str, value: str) -> Request:
        """The same request, with a variable defined to be a constant."""
        others = {other: domain for other, domain in self.statement["vars"].items() if other != name}
        stated: dict[str, Any] = self.statement | {"vars": others, "where": self.statement["where"] | {name: value}}
        return replace(self, statement=stated_with(read_statement(**stated), self.steps))


@lru_cache(maxsize=256)
def _read(stated: str) -> Statement:
    return read_statement(**json.loads(stated))


def stated_with(statement: Statement, steps: Iterable[str | Citation]) -> dict[str, Any]:
    """The statement as JSON, with the definitions that its steps use too."""
    texts = (text for step in steps for text in ([step] if isinstance(step, str) else (*step.at.values(), *step.each)))
    return statement.to_json(also=map(_parsed, texts))


def _parsed(text: str) -> Node:
    """A set's value may be a domain without its quotes, or a clause."""
    try:
        return parse(text)
    except InputError:
        from ..checker.interface.abstract import written_set

        return written_set(text)


def checked_timeout(timeout: object) -> float:
    if isinstance(timeout, bool) or not isinstance(timeout, Real) or not float(timeout) > 0:
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
    return float(timeout)
