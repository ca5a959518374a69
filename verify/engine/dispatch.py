"""Work on one statement, sent to the worker process in parts that share the statement's timeout."""

import time
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

from ..checker.outcomes import Verdict
from ..language.functions import FUNCTION_CLASSES, SAMPLE_FUNCTIONS
from ..language.tree import Call
from ..notation.text import note_on_e
from .request import Request
from .result import Finding, Result
from .worker import Worker, Workers, WorkFailed

_WORKERS = Workers()
_COMPILED = SAMPLE_FUNCTIONS.keys() | FUNCTION_CLASSES.keys()


class Job(NamedTuple):
    """A function by its name, because the caller's process never loads the search."""

    module: str
    function: str


class Dispatch:
    def __init__(self, timeout: float, worker: Worker | None = None) -> None:
        self._timeout = self._left = timeout
        self._worker = worker or _WORKERS

    def allow_at_least(self, seconds: float) -> None:
        self._left = max(self._left, seconds)

    def decide(self, request: Request, survey: bool = False, share: float = 1) -> Finding:
        try:
            finding: Finding = self.call(Job("decide", "decide"), request, survey, share=share, draws=survey)
        except WorkFailed as failure:
            finding = Finding(Result(verdict=Verdict.UNKNOWN, statement=request.statement, reason=str(failure)))
        reason = finding.result.reason + note_on_e(request.read())
        return replace(finding, result=replace(finding.result, reason=reason))

    def call(self, job: Job, request: Request, *more: object, share: float = 1, draws: bool = False) -> Any:
        """The job gets a share of the time that is left."""
        if self._left <= 0:
            self._worker.failures += 1
            raise WorkFailed(f"It timed out after {self._timeout:g} s.")
        heads = {part.head for part in request.read().parts if isinstance(part, Call)}
        prepare = partial(_prepare, job, heads & _COMPILED, draws)
        allowed = self._left * share
        self._left -= allowed
        value, seconds = self._worker.run(partial(_timed, job, request, *more), allowed, prepare)
        self._left += allowed - seconds
        return value


def _prepare(job: Job, compiled: set[str], draws: bool) -> None:
    import_module(f"{__package__}.{job.module}")
    if compiled:
        import_module("verify.metrics._small").prepare(compiled)
        if draws:
            import_module("matplotlib.figure")


def _timed(job: Job, *arguments: object) -> tuple[object, float]:
    function = getattr(import_module(f"{__package__}.{job.module}"), job.function)
    start = time.monotonic()
    return function(*arguments), time.monotonic() - start
