"""Running one claim or experiment. Whatever goes wrong ends in a record, so that the others still run."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from .._proving import find
from .._request import checked_timeout, make_request
from .._worker import Worker, WorkFailed
from ..checker._outcomes import Verdict
from ..language._errors import InputError, suggestion
from ._items import Claim, Experiment, Outcome, Text
from ._loading import Loaded
from ._records import BY_DEFAULT, NOT_REPRODUCED, REPRODUCED, Fresh, Record
from ._sources import sections_of, with_repairs

SEED = 0
EFFORT = "standard"

# A process of their own, so that an experiment cannot disturb the one that decides claims.
_EXPERIMENTS = Worker()


@dataclass(frozen=True)
class Job:
    source: str
    item: Claim | Experiment
    repairs: str | None


def select(sources: Sequence[Loaded], only: Sequence[str] = ()) -> list[Job]:
    """Everything, or each id in `only` and every id that extends it after a dash."""
    jobs = [
        Job(loaded.id, item, repairs)
        for loaded in sources
        for section in sections_of(loaded.source)
        for item, repairs in with_repairs(section.claims)
        if not isinstance(item, Text)
    ]
    chosen = {id: [job for job in jobs if f"{job.item.id}-".startswith(f"{id}-")] for id in only}
    for id, matches in chosen.items():
        if not matches:
            raise InputError(f"no claim has the id {id!r}" + suggestion(id, (job.item.id for job in jobs)))
    return [job for job in jobs if not only or any(job is match for matches in chosen.values() for match in matches)]


def run(job: Job) -> Fresh:
    item = job.item
    record = Record(
        kind=type(item).__name__.lower(),
        id=item.id,
        title=item.title,
        about=item.about,
        verdict=Verdict.UNKNOWN.value,
        expected=str(item.expect or (BY_DEFAULT if isinstance(item, Claim) else Verdict.SUPPORTED)),
        repairs=job.repairs,
    )
    try:
        if isinstance(item, Claim):
            record = replace(record, printed=item.printed, argued=item.argued)
            return _claim(item, record)
        experiment = partial(_experiment, item.function, record)
        return _EXPERIMENTS.run(experiment, checked_timeout(item.timeout))
    except WorkFailed as failure:
        return Fresh(replace(record, reason=str(failure)))
    except InputError as error:
        return Fresh(replace(record, reason=str(error), is_bad_input=True))


def _claim(claim: Claim, record: Record) -> Fresh:
    request = make_request(claim.statement, claim.vars, claim.assume, claim.where, claim.hints, claim.timeout)
    finding = find(request, survey=True)
    result = finding.result
    found = replace(
        record,
        verdict=result.verdict.value,
        reason=result.reason,
        statement=result.statement,
        hints=request.hints,
        witness=result.witness,
        search=result.search,
        links=[] if result else result.links or [],
        has_figure=finding.figure is not None,
    )
    return Fresh(found, result.certificate, finding.figure)


def _experiment(function: Callable[..., object], record: Record) -> Fresh:
    import numpy as np

    from .._figures import to_png

    parameters = inspect.signature(function).parameters
    by_name = {
        name: value
        for name, value in (("seed", SEED), ("effort", EFFORT))
        if name in parameters and parameters[name].kind != inspect.Parameter.POSITIONAL_ONLY
    }
    takes_seed = any(
        name not in by_name and p.default is p.empty and p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)
        for name, p in parameters.items()
    )
    returned = function(SEED, **by_name) if takes_seed else function(**by_name)
    outcome = returned if isinstance(returned, Outcome) else Outcome(returned)  # type: ignore[arg-type]
    if not isinstance(outcome.reproduced, bool | np.bool_):
        kind = type(outcome.reproduced).__name__
        return Fresh(replace(record, reason=f"It returned {kind}, not True, False or a verify.Outcome of one."))
    found = replace(
        record,
        verdict=(Verdict.SUPPORTED if outcome.reproduced else Verdict.UNKNOWN).value,
        reason=f"{REPRODUCED if outcome.reproduced else NOT_REPRODUCED} {outcome.summary}".strip(),
        table=[[f"{cell:.6g}" if isinstance(cell, float) else str(cell) for cell in row] for row in outcome.table],
        has_figure=outcome.figure is not None,
    )
    return Fresh(found, figure=None if outcome.figure is None else to_png(outcome.figure))
