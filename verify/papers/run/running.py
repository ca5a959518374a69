"""Running one claim or experiment. Whatever goes wrong ends in a record, so that the others still run."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from ...checker.outcomes import Verdict
from ...engine.arguments import ReadClaims, request_of_claim
from ...engine.dispatch import Dispatch
from ...engine.jobs import random_test
from ...engine.library import Library
from ...engine.proving import find
from ...engine.request import BUDGETS, Citation, Request, checked_timeout
from ...engine.result import Finding
from ...engine.worker import Worker, Workers, WorkFailed
from ...language.errors import InputError, suggestion
from ...language.metric_uses import metric_calls
from ...numeric.solved_programs import KNOWN, learn
from ..claims.items import Claim, Experiment, Outcome, Text
from ..claims.loading import Loaded
from ..claims.records import BY_DEFAULT, NOT_REPRODUCED, REPRODUCED, JobResult, Record
from ..claims.sources import sections_of, with_repairs

MAX_SEED = 2**31 - 1

# A process of their own, so that an experiment cannot disturb the one that decides claims.
_EXPERIMENTS = Workers()


@dataclass(frozen=True)
class Settings:
    effort: str = Record.effort
    seed: int = Record.seed

    def __post_init__(self) -> None:
        if self.effort not in BUDGETS:
            raise InputError(f"the effort is one of {', '.join(BUDGETS)}, not {self.effort!r:.60}")
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"the seed is a whole number from 0 to {MAX_SEED:,}")


@dataclass(frozen=True)
class Job:
    source: str
    item: Claim | Experiment
    repairs: str | None
    read: ReadClaims | None = field(default=None, compare=False, repr=False)  # shared by the jobs of a run
    is_bundled: bool = False

    @property
    def name(self) -> tuple[str, str]:
        return self.source, self.item.id

    def request(self, settings: Settings) -> Request:
        """Of a claim. Raises InputError."""
        return replace(self._as_read, effort=settings.effort, seed=settings.seed)

    @cached_property
    def _as_read(self) -> Request:
        return request_of_claim(self.item, self.read)


def select(sources: Sequence[Loaded], only: Sequence[str] = ()) -> list[Job]:
    """Everything, or each id in `only` and every id that extends it after a dash. Failing that, its panels."""
    read: ReadClaims = {}
    jobs = [
        Job(loaded.id, item, repairs, read if isinstance(item, Claim) else None, is_bundled=loaded.file is None)
        for loaded in sources
        for section in sections_of(loaded.source)
        for item, repairs in with_repairs(section.claims)
        if not isinstance(item, Text)
    ]
    chosen = {id: _matching(jobs, re.escape(id)) or _matching(jobs, rf"{re.escape(id)}(?<=[0-9])[a-z]") for id in only}
    for id, matches in chosen.items():
        if not matches:
            raise InputError(f"no claim has the id {id!r}" + suggestion(id, (job.item.id for job in jobs)))
    return [job for job in jobs if not only or any(job is match for matches in chosen.values() for match in matches)]


def _matching(jobs: Sequence[Job], pattern: str) -> list[Job]:
    return [job for job in jobs if re.match(f"{pattern}-", f"{job.item.id}-")]


def run(
    job: Job, settings: Settings | None = None, worker: Worker | None = None, library: Library | None = None
) -> JobResult:
    item, settings = job.item, settings or Settings()
    record = described(Record(kind=type(item).__name__.lower(), verdict=Verdict.UNKNOWN.value), job, settings)
    try:
        if isinstance(item, Claim):
            return _claim(job.request(settings), record, worker, library)
        experiment = partial(_experiment, item.function, record)
        return (worker or _EXPERIMENTS).run(experiment, checked_timeout(item.timeout))
    except WorkFailed as failure:
        return JobResult(replace(record, reason=str(failure)), is_final=False)
    except InputError as error:
        return JobResult(replace(record, reason=str(error), is_bad_input=True), is_final=False)


def described(record: Record, job: Job, settings: Settings) -> Record:
    """With all that is known before the job runs."""
    item = job.item
    if isinstance(item, Claim):
        record = replace(record, printed=item.printed, argued=item.argued, scope=item.scope)
        record = replace(record, cause=item.cause, severity=item.severity)
    expected = str(item.expect or (BY_DEFAULT if isinstance(item, Claim) else Verdict.SUPPORTED))
    record = replace(record, id=item.id, title=item.title, about=item.about, expected=expected, repairs=job.repairs)
    return replace(record, effort=settings.effort, seed=settings.seed)


def _claim(request: Request, record: Record, worker: Worker | None, library: Library | None) -> JobResult:
    finding, figure = randomly_tested(request, find(request, worker, library), worker)
    result = finding.result
    cited = (
        {"cites": step.id, "at": step.at} | ({"each": list(step.each)} if step.each else {})
        if isinstance(step, Citation)
        else {}
        for step in request.steps
    )
    found = replace(
        record,
        verdict=result.verdict.value,
        reason=result.reason,
        statement=result.statement,
        hints=request.hints,
        witness=result.witness,
        search=result.search,
        links=[] if result else result.links or [],
        steps=[entry | citation for entry, citation in zip(result.steps or [], cited, strict=True)],
        textbook=result.textbook,
        has_figure=figure is not None,
    )
    return JobResult(found, result.certificate, figure, is_final=finding.is_final)


def randomly_tested(request: Request, finding: Finding, worker: Worker | None) -> tuple[Finding, bytes | None]:
    """A claim with metrics meets all the random samples even if it is decided, and gets a table and a figure.

    A whole theorem has no sample to draw.
    """
    statement, result = request.read(), finding.result
    # Without a variable sample, random points add nothing to a known counterexample.
    is_known = "counterexample" in request.hints and result.witness is not None and not statement.scope.samples
    if is_known or statement.is_abstract or not any(use.free for use in metric_calls(statement)):
        return finding, None
    try:
        test = Dispatch(request.timeout, worker).call(1, random_test, request, not result.certificate, KNOWN.copy())
    except WorkFailed:
        return replace(finding, is_final=False), None
    learn(test.solved)
    listed = {row["family"] for row in test.search["families"]}
    more = [row for row in (result.search or {}).get("families", []) if row["family"] not in listed]
    tried = test.search["tried"] + sum(row["tried"] for row in more)
    search = test.search | {"families": [*test.search["families"], *more], "tried": tried}
    decided = result if test.refutation is None else replace(test.refutation, steps=result.steps)
    return replace(finding, result=replace(decided, search=search)), test.figure


def _experiment(function: Callable[..., object], record: Record) -> JobResult:
    import numpy as np

    parameters = inspect.signature(function).parameters
    by_name = {
        name: value
        for name, value in (("seed", record.seed), ("effort", record.effort))
        if name in parameters and parameters[name].kind != inspect.Parameter.POSITIONAL_ONLY
    }
    takes_seed = any(
        name not in by_name and p.default is p.empty and p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)
        for name, p in parameters.items()
    )
    returned = function(record.seed, **by_name) if takes_seed else function(**by_name)
    outcome = returned if isinstance(returned, Outcome) else Outcome(returned)  # type: ignore[arg-type]
    if not isinstance(outcome.reproduced, bool | np.bool_):
        kind = type(outcome.reproduced).__name__
        return JobResult(replace(record, reason=f"It returned {kind}, not True, False or a verify.Outcome of one."))
    found = replace(
        record,
        verdict=(Verdict.SUPPORTED if outcome.reproduced else Verdict.UNKNOWN).value,
        reason=f"{REPRODUCED if outcome.reproduced else NOT_REPRODUCED} {outcome.summary}".strip(),
        table=[[f"{cell:.6g}" if isinstance(cell, float) else str(cell) for cell in row] for row in outcome.table],
        has_figure=outcome.figure is not None,
    )
    if outcome.figure is None:
        return JobResult(found)
    from ...documents.png import to_png

    return JobResult(found, figure=to_png(outcome.figure))
