"""A result from what the output folder already holds: a certificate, checked again, or evidence that is up to date."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...checker.outcomes import UnreadableCertificate, Verdict
from ...documents.files import read_certificate
from ...engine.request import BUDGETS, Citation, Request
from ...engine.result import Finding
from ...engine.worker import Worker
from ...language.errors import InputError
from ..claims.items import Claim
from ..claims.records import JobResult, Record, SourceRecord
from ..report.layout import certificate_path, figure_path
from .cached_jobs import explanation_of
from .fingerprints import fingerprint, is_evidence_alone
from .running import Job, Settings, described, randomly_tested


class Stored:
    """The records and files of an earlier run, which may be those of another release."""

    def __init__(self, root: Path, sources: Sequence[SourceRecord], keeps_evidence: bool = True) -> None:
        self._root, self._keeps_evidence = root, keeps_evidence
        self._records = {(source.id, record.id): record for source in sources for _, record in source.checked()}

    def kept(self, job: Job, settings: Settings) -> JobResult | None:
        """A result without a certificate, if running the job would only repeat it, or a part of it."""
        record = self._records.get(job.name)
        if not (self._keeps_evidence and record and record.fingerprint and _covers(record, settings)):
            return None
        figure = self._figure(job) if record.has_figure else None
        found = JobResult(replace(described(record, job, settings), effort=record.effort), figure=figure, is_kept=True)
        with suppress(InputError):
            is_whole = is_evidence_alone(found) and record.has_figure == (figure is not None)
            return found if is_whole and record.fingerprint == fingerprint(job) else None
        return None

    def replayed(self, job: Job, settings: Settings, worker: Worker) -> JobResult | None:
        """None if the claim has changed, or the checker does not accept the stored certificate for it."""
        record = self._records.get(job.name)
        if not (isinstance(job.item, Claim) and record and record.has_certificate):
            return None
        try:
            request = job.request(settings)
            certificate = read_certificate(self._root / certificate_path(*job.name))
        except (InputError, UnreadableCertificate):
            return None
        blocks = explanation_of(record, certificate, worker) if _is_unchanged(record, request) else None
        if blocks is None or not _cites_the_same(certificate, request):
            return None
        found = JobResult(described(record, job, settings), certificate, explanation=blocks)
        if record.search is None:
            return found
        figure = self._figure(job) if record.has_figure else None
        if _covers(record, settings) and record.has_figure == (figure is not None):
            return replace(found, record=replace(found.record, effort=record.effort), figure=figure)
        tested, figure = randomly_tested(request, Finding(replace(found.result, search=None)), worker)
        record = replace(found.record, search=tested.result.search, has_figure=figure is not None)
        return replace(found, record=record, figure=figure, is_final=tested.is_final)

    def _figure(self, job: Job) -> bytes | None:
        try:
            return (self._root / figure_path(*job.name)).read_bytes()
        except OSError:
            return None


def _is_unchanged(record: Record, request: Request) -> bool:
    lines = [
        (step.request.statement["claim"], step.id, step.at, list(step.each))
        if isinstance(step, Citation)
        else (step, None, None, [])
        for step in request.steps
    ]
    stored = [
        (entry.get("claim"), entry.get("cites"), entry.get("at"), entry.get("each", [])) for entry in record.steps
    ]
    # A cited claim that was not proved may have been mended since.
    is_settled = all(entry.get("verdict") == Verdict.PROVED for entry in record.steps if "cites" in entry)
    return is_settled and (record.statement, record.hints, stored) == (request.statement, request.hints, lines)


def _cites_the_same(certificate: dict[str, Any], request: Request) -> bool:
    """A cited claim may have kept its formula, and changed its assumptions."""
    lemmas = certificate.get("lemmas", []) if certificate["verdict"] == Verdict.PROVED else []
    names, statements = ([lemma[part] for lemma in lemmas] for part in ("name", "statement"))
    return all(cited.request.statement in statements for cited in request.citations if cited.id in names)


def _covers(record: Record, settings: Settings) -> bool:
    """Whether the stored run is at least the one that is asked for."""
    efforts = list(BUDGETS)
    return record.seed == settings.seed and record.effort in efforts[efforts.index(settings.effort) :]
