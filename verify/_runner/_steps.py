"""One job, from the cache or afresh, with its certificate put into words while a worker is at hand."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import NamedTuple

import cloudpickle

from .._claims._items import Claim
from .._claims._records import Fresh
from .._claims._running import Job, Settings, described, request_of, run
from .._reports._worked import worked, worked_if_accepted
from .._worker import Worker, WorkFailed
from ..language._errors import InputError
from . import _inputs
from ._cache import Cache, digest

_BOOKKEEPING_SECONDS = 300


class Computed(NamedTuple):
    fresh: Fresh
    inputs: _inputs.Stamps | None  # none if it must not be kept


def key_of(job: Job, settings: Settings) -> str | None:
    """Of all that the result depends on, and not of titles or expectations. None if the job cannot run."""
    if isinstance(job.item, Claim):
        with suppress(InputError):
            return digest(json.dumps(asdict(request_of(job.item, settings))))
        return None
    with suppress(Exception):  # pickling runs the user's code
        return digest(cloudpickle.dumps(job.item.function), repr((settings, job.item.timeout)))
    return None


def recalled(job: Job, settings: Settings, cache: Cache, key: str, worker: Worker) -> Fresh | None:
    fresh = cache.load(key)
    if fresh is None:
        return None
    fresh = replace(fresh, record=described(fresh.record, job, settings))
    if not fresh.record.has_certificate:
        return fresh
    if isinstance(job.item, Claim) and fresh.record.statement == request_of(job.item, settings).statement:
        with suppress(WorkFailed):
            words = worker.run(partial(worked_if_accepted, fresh.record, fresh.certificate), _BOOKKEEPING_SECONDS)
            return None if words is None else replace(fresh, worked=words)
    return None


def computed(job: Job, settings: Settings, worker: Worker) -> Computed:
    failures, is_experiment = worker.failures, not isinstance(job.item, Claim)
    inputs: _inputs.Stamps = {}
    with suppress(WorkFailed):
        if is_experiment:
            worker.run(_inputs.watch, _BOOKKEEPING_SECONDS)
    fresh = run(job, settings, worker)
    with suppress(WorkFailed):
        if fresh.certificate:
            fresh = replace(fresh, worked=worker.run(partial(worked, fresh.certificate), _BOOKKEEPING_SECONDS))
        elif is_experiment and worker.failures == failures:
            inputs = worker.run(_inputs.inputs, _BOOKKEEPING_SECONDS)
    # A timeout or a crash says something of this moment, and nothing of the job.
    is_final = worker.failures == failures and not fresh.record.is_bad_input
    return Computed(fresh, inputs if is_final else None)
