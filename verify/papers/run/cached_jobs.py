"""One job, from the cache or afresh, with its certificate put into words while a worker is at hand."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import NamedTuple

import cloudpickle

from ...engine.worker import Worker, WorkFailed
from ...language.errors import InputError
from ..claims.items import Claim
from ..claims.records import JobResult
from ..report.worked_certificates import worked, worked_if_accepted
from .cache import Cache, digest
from .inputs import Stamps, input_stamps, watch
from .running import Job, Settings, described, request_of, run

_BOOKKEEPING_SECONDS = 300


class Computed(NamedTuple):
    fresh: JobResult
    inputs: Stamps | None  # none if it must not be kept


def key_of(job: Job, settings: Settings) -> str | None:
    """Of all that the result depends on, and not of titles or expectations. None if the job cannot run."""
    if isinstance(job.item, Claim):
        with suppress(InputError):
            return digest(json.dumps(asdict(request_of(job.item, settings))))
        return None
    with suppress(Exception):  # pickling runs the user's code
        return digest(cloudpickle.dumps(job.item.function), repr((settings, job.item.timeout)))
    return None


def recalled(job: Job, settings: Settings, cache: Cache, key: str, worker: Worker) -> JobResult | None:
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
    inputs: Stamps = {}
    with suppress(WorkFailed):
        if is_experiment:
            worker.run(watch, _BOOKKEEPING_SECONDS)
    fresh = run(job, settings, worker)
    with suppress(WorkFailed):
        if fresh.certificate:
            fresh = replace(fresh, worked=worker.run(partial(worked, fresh.certificate), _BOOKKEEPING_SECONDS))
        elif is_experiment and worker.failures == failures:
            inputs = worker.run(input_stamps, _BOOKKEEPING_SECONDS)
    # A timeout or a crash says something of this moment, and nothing of the job.
    is_final = worker.failures == failures and not fresh.record.is_bad_input
    return Computed(fresh, inputs if is_final else None)
