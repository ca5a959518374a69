"""What a result without a certificate was computed from, as a digest that is the same on every machine."""

import re
from contextlib import suppress
from functools import cache
from importlib import import_module, metadata
from pathlib import Path

from ..claims.items import Claim
from ..claims.records import JobResult
from .cache import digest, engine_digest, files_digest
from .running import Job, Settings

# These read input or word results, and no search or experiment imports them.
_BYSTANDERS = ("cli/", "explain/", "measure/", "papers/drafts/", "papers/report/")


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
    return digest(own, repr(job.item.timeout), _code_digest())[:32]


@cache
def _code_digest() -> str:
    bundled = Path(import_module("verify.derivations").__path__[0])
    return digest(engine_digest(_BYSTANDERS), files_digest(bundled, ("lessons/",)), *_library_versions())


def _library_versions() -> list[str]:
    versions = []
    with suppress(metadata.PackageNotFoundError):
        for requirement in sorted(metadata.requires("calverify") or ()):
            if ";" not in requirement:  # not an extra's
                versions.append(metadata.version(re.split(r"[^\w.-]", requirement)[0]))
    return versions
