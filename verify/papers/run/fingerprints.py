"""What a result without a certificate was computed from."""

from functools import cache
from importlib import import_module
from pathlib import Path

from ..claims.items import Claim
from ..claims.records import JobResult
from ..digests import digest, files_digest, run_digest
from .running import Job, Settings


def is_evidence_alone(found: JobResult) -> bool:
    """Whether it ran to its end, and neither it nor any of its lines has a verdict that needs the checker."""
    record = found.record
    return found.is_final and not (record.has_certificate or record.steps or record.links)


def fingerprint(job: Job) -> str:
    """Of all but the seed and the effort. A user's experiment has none, since it may read anything."""
    if isinstance(job.item, Claim):
        own = job.request(Settings()).key
    elif job.is_bundled:
        own = "/".join(job.name)
    else:
        return ""
    return digest(own, repr(job.item.timeout), run_digest(), _bundled_digest())[:32]


@cache
def _bundled_digest() -> str:
    return files_digest(Path(import_module("verify.derivations").__path__[0]), without=("lessons/",))
