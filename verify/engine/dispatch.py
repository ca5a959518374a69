"""Work on one statement, sent to a worker process in jobs that share the statement's timeout."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from ..checker.outcomes import Verdict
from ..documents.blocks import Block, Line, Words
from ..language.functions import FUNCTION_CLASSES, SAMPLE_FUNCTIONS
from ..language.tree import Call
from ..notation.text import note_on_e
from ..search.outline import Progress
from . import jobs
from .request import Request
from .result import Finding, Result, remarked
from .worker import SHARED, TimedOut, Worker, WorkFailed

EXPLAINING_SECONDS = 300
NOT_IN_WORDS = "The certificate could not be put into words."

_COMPILED = SAMPLE_FUNCTIONS.keys() | FUNCTION_CLASSES.keys()

_Given = ParamSpec("_Given")
_Found = TypeVar("_Found")


class Dispatch:
    def __init__(self, timeout: float, worker: Worker | None = None) -> None:
        self.has_failed = False  # whether some job timed out or crashed
        self.trace: list[Any] = []  # the tallies of each job, if its request is traced
        self._timeout = self._left = timeout
        self._worker = worker or SHARED

    def allow_at_least(self, seconds: float) -> None:
        self._left = max(self._left, seconds)

    def share_for(self, of_timeout: float, seconds_kept: float) -> float:
        """The share of what is left that is this much of the whole timeout, or else all but these seconds."""
        return min(of_timeout * self._timeout, self._left - seconds_kept) / self._left if self._left > 0 else 0

    def decide(
        self, request: Request, progress: Progress | None = None, is_line: bool = False, share: float = 1
    ) -> Finding:
        """Of the request's claim alone. Its steps count only as far as `progress` holds them."""
        try:
            finding = self._at_once(request, share) if not (progress or is_line) else None
            finding = finding or self.call(share, jobs.decide_claim, request, progress or Progress(), is_line)
            self.trace += finding.trace
        except WorkFailed as failure:
            finding = Finding(Result(verdict=Verdict.UNKNOWN, statement=request.statement, reason=str(failure)))
            self.trace += failure.interim or ()
        return replace(finding, result=remarked(finding.result, "" if is_line else note_on_e(request.read())))

    def _at_once(self, request: Request, share: float) -> Finding | None:
        """A claim about samples may be decided before the metrics' compiled code, or SciPy, is loaded."""
        statement = request.read()
        is_plain = not (request.effort or request.hints or request.is_traced or statement.is_abstract)
        if is_plain and statement.scope.samples and not statement.scope.vectors:
            return self._run(share, partial(jobs.decide_at_once, request), set())
        return None

    def call(
        self,
        share: float,
        job: Callable[Concatenate[Request, _Given], _Found],
        request: Request,
        *args: _Given.args,
        **kwargs: _Given.kwargs,
    ) -> _Found:
        """The job gets a share of the time that is left. Raises WorkFailed."""
        heads = {part.head for part in request.read().parts if isinstance(part, Call)}
        return self._run(share, partial(job, request, *args, **kwargs), heads & _COMPILED)

    def _run(self, share: float, job: Callable[[], _Found], compiled: set[str]) -> _Found:
        allowed = self._left * share
        self._left -= allowed
        try:
            if allowed <= 0:
                raise TimedOut(0)
            found, seconds = self._worker.run(partial(_timed, job), allowed, partial(jobs.prepare, compiled))
        except WorkFailed as failure:
            self.has_failed = True
            if isinstance(failure, TimedOut):  # the user set the timeout, and knows nothing of its shares
                raise TimedOut(self._timeout, failure.account, failure.interim) from None
            raise
        self._left += allowed - seconds
        return found


def explanation(certificate: dict[str, Any], worker: Worker | None = None) -> list[Block] | None:
    """A certificate in words, or None if the checker rejects it. Raises WorkFailed."""
    return (worker or SHARED).run(partial(jobs.explain_certificate, certificate), EXPLAINING_SECONDS)


def not_in_words(failure: WorkFailed) -> list[Block]:
    """What a page says of an accepted certificate whose explanation failed."""
    return [Line((Words(f"{NOT_IN_WORDS} {failure}"),))]


def accepts(certificate: dict[str, Any], worker: Worker | None = None) -> bool:
    """A check that does not finish is a rejection."""
    try:
        return (worker or SHARED).run(partial(jobs.is_accepted, certificate), EXPLAINING_SECONDS)
    except WorkFailed:
        return False


def _timed(job: Callable[[], _Found]) -> tuple[_Found, float]:
    start = time.monotonic()
    return job(), time.monotonic() - start
