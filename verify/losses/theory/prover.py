"""The interface from a loss's theory to the engine: it runs proposals, and decides statements, within one timeout."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, ParamSpec, TypeVar, final

from ...checker.outcomes import Verdict
from ...engine.arguments import make_request
from ...engine.dispatch import Dispatch
from ...engine.progress import begin
from ...engine.request import POLISHING, checked_timeout
from ...engine.result import Result
from ...engine.worker import Workers, WorkFailed
from ...language.errors import InputError

SHARES = 6  # one proposal or one statement may take this share of the whole timeout

_PROPOSERS = Workers()
_Value = TypeVar("_Value")
_Conclusion = TypeVar("_Conclusion", covariant=True)
_Arguments = ParamSpec("_Arguments")


@dataclass(frozen=True)
class Line:
    """A statement to be checked, and the words that lead up to it in a lesson. With none, it is too routine to show."""

    words: str
    claim: str
    vars: Mapping[str, str] = field(default_factory=dict)
    assume: tuple[str, ...] = ()
    hints: Mapping[str, Any] | None = None
    where: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Step:
    words: str
    result: Result
    hints: Mapping[str, Any] | None = None


@final
@dataclass(frozen=True)
class Argument(Generic[_Conclusion]):
    """A conclusion, and in order the statements that the checker accepted and the words that lead on from them."""

    value: _Conclusion
    parts: tuple[Step | str, ...] = ()

    @property
    def steps(self) -> list[Step]:
        return [part for part in self.parts if isinstance(part, Step)]

    @property
    def argued(self) -> str:
        return " ".join(part for part in self.parts if isinstance(part, str))


def together(value: _Value, *sources: Argument[Any] | Step | str | None) -> Argument[_Value]:
    """A conclusion from several arguments, steps and sentences. What is repeated is kept once."""
    parts: list[Step | str] = []
    for source in filter(None, sources):
        parts += [part for part in (source.parts if isinstance(source, Argument) else [source]) if part not in parts]
    return Argument(value, tuple(parts))


@dataclass(frozen=True)
class Prover:
    """Every statement gets these definitions, and ranges over these parameters."""

    where: Mapping[str, str]
    parameters: Mapping[str, str]
    timeout: float
    _spent: list[float] = field(default_factory=list)
    _decided: dict[str, Result] = field(default_factory=dict)

    def __post_init__(self) -> None:
        checked_timeout(self.timeout)

    @property
    def ran_out_of_time(self) -> bool:
        return sum(self._spent) >= self.timeout or max(self._spent, default=0) >= self.timeout / SHARES

    def afresh(self) -> "Prover":
        """With the whole of its time again."""
        return replace(self, _spent=[])

    def propose(
        self, job: Callable[_Arguments, _Value], *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> _Value | None:
        """In a process that can be killed. None if it takes too long or fails, as SymPy may."""
        begin("looking for closed forms")
        try:
            return self._timed(lambda seconds: _PROPOSERS.run(partial(job, *args, **kwargs), seconds))
        except (WorkFailed, InputError):
            return None

    def decide(self, line: Line, verdict: Verdict = Verdict.PROVED) -> Step | None:
        """The step, if the checker gives its line this verdict."""
        key, vars, where = repr(line), {**self.parameters, **line.vars}, {**self.where, **line.where}
        if key not in self._decided:
            try:
                request = make_request(line.claim, vars, line.assume, where, line.hints, self.timeout / SHARES)
                request = replace(request, without=(POLISHING,))
                self._decided[key] = self._timed(lambda seconds: Dispatch(seconds).decide(request).result)
            except (WorkFailed, InputError):  # a proposal may be too large, or have an empty range
                return None
        result = self._decided[key]
        return Step(line.words, result, line.hints) if result.verdict is verdict else None

    def argue(self, value: _Value, lines: Iterable[Line], argued: str = "") -> Argument[_Value] | None:
        """The conclusion, if every line is proved."""
        steps = []
        for line in lines:
            if not (step := self.decide(line)):
                return None
            steps.append(step)
        return together(value, *steps, argued)

    def _timed(self, work: Callable[[float], _Value]) -> _Value:
        if sum(self._spent) >= self.timeout:
            raise WorkFailed("The time is up.")
        start = time.monotonic()
        try:
            return work(self.timeout / SHARES)
        finally:
            self._spent.append(time.monotonic() - start)
