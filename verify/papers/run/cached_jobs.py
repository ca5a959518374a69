"""One job, from the cache or afresh, with its certificate explained while the worker that checked it is at hand."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import cloudpickle

from ...documents.blocks import Block
from ...engine.dispatch import accepts, explanation, not_in_words
from ...engine.library import Library
from ...engine.worker import Worker, WorkFailed
from ...language.errors import InputError
from ..claims.items import Claim
from ..claims.records import JobResult, Record
from ..digests import digest
from .cache import Cache
from .fingerprints import fingerprint, is_evidence_alone
from .inputs import Stamps, input_stamps, watch
from .running import Job, Settings, described, run

_BOOKKEEPING_SECONDS = 300


class Computed(NamedTuple):
    result: JobResult
    inputs: Stamps  # the files that it depends on


def key_of(job: Job, settings: Settings) -> str | None:
    """Of all that the result depends on, and not of titles or expectations. None if the job cannot run."""
    if isinstance(job.item, Claim):
        with suppress(InputError):
            return digest(job.request(settings).key, repr((settings, job.item.timeout)))
        return None
    with suppress(Exception):  # pickling runs the user's code
        return digest(cloudpickle.dumps(job.item.function), repr((settings, job.item.timeout)))
    return None


def recalled(job: Job, settings: Settings, cache: Cache, key: str, worker: Worker) -> JobResult | None:
    kept = cache.load(key)
    if kept is None:
        return None
    kept = replace(kept, record=described(kept.record, job, settings))
    if not kept.record.has_certificate:
        return kept
    if isinstance(job.item, Claim) and kept.record.statement == job.request(settings).statement:
        blocks = explanation_of(kept.record, kept.certificate, worker)
        return None if blocks is None else replace(kept, explanation=blocks)
    return None


def is_certificate_of(record: Record, certificate: Any) -> bool:
    """A kept one may have been changed."""
    own = {"verdict": record.verdict, "statement": record.statement, "witness": record.witness}
    return isinstance(certificate, dict) and all(certificate.get(name) == value for name, value in own.items())


def explanation_of(record: Record, certificate: Any, worker: Worker | None = None) -> list[Block] | None:
    """None unless the checker accepts the certificate, and it is the record's."""
    if not is_certificate_of(record, certificate):
        return None
    try:
        return explanation(certificate, worker)
    except WorkFailed as failure:
        return not_in_words(failure) if accepts(certificate, worker) else None


def computed(job: Job, settings: Settings, worker: Worker, library: Library | None = None) -> Computed:
    found, inputs = _computed(job, settings, worker, library)
    if is_evidence_alone(found):
        found = replace(found, record=replace(found.record, fingerprint=fingerprint(job)))
    return Computed(found, inputs)


def _computed(job: Job, settings: Settings, worker: Worker, library: Library | None) -> Computed:
    if isinstance(job.item, Claim):
        found = run(job, settings, worker, library)
        return Computed(replace(found, explanation=explanation_of(found.record, found.certificate, worker)), {})
    with suppress(WorkFailed):
        worker.run(watch, _BOOKKEEPING_SECONDS)
    found = run(job, settings, worker)
    with suppress(WorkFailed):
        if found.is_final:
            return Computed(found, worker.run(input_stamps, _BOOKKEEPING_SECONDS))
    return Computed(replace(found, is_final=False), {})
