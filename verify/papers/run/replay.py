"""A result from what the output folder already holds: a certificate, checked again, or evidence that is up to date."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ...checker.outcomes import UnreadableCertificate, Verdict
from ...documents.blocks import Block
from ...documents.files import read_certificate
from ...engine.dispatch import accepts
from ...engine.request import BUDGETS, Citation, Request
from ...engine.result import Finding
from ...engine.worker import Worker
from ...language.errors import InputError
from ..claims.items import Claim
from ..claims.records import JobResult, Page, Record, SourceRecord
from ..report.fingerprints import page_fingerprint
from ..report.layout import certificate_path, figure_path
from .cached_jobs import explanation_of, is_certificate_of
from .checking import Checks, Name
from .fingerprints import fingerprint, is_evidence_alone
from .running import Job, Settings, described, randomly_tested


class _Checked(NamedTuple):
    certificate: dict[str, Any]
    explanation: list[Block] | None


class Stored:
    """The records and files of an earlier run, which may be those of another release."""

    def __init__(self, root: Path, sources: Sequence[SourceRecord], keeps_evidence: bool = True) -> None:
        self._root, self._sources, self._keeps_evidence = root, sources, keeps_evidence
        self._records = {(source.id, record.id): record for source in sources for _, record in source.checked()}
        self._checks: Checks[_Checked | None] | None = None

    @contextmanager
    def checking(
        self, files: Container[str | None], settings: Settings, workers: int, needs_words: bool = False
    ) -> Iterator[None]:
        """Meanwhile checks the certificates of these claims files. A page that is up to date needs none in words."""
        certificates, in_words = dict[Name, Any](), set[Name]()
        for source in (source for source in self._sources if source.file in files):
            for page in source.pages:
                names = [(source.id, record.id) for record in page.checked if record.has_certificate]
                certificates |= {name: self._certificate(name) for name in names}
                in_words.update(names if needs_words or not self._is_up_to_date(source, page, settings) else ())
        self._checks = Checks(
            certificates,
            lambda name, worker: self._checked(name, certificates[name], worker, name in in_words),
            workers,
        )
        with self._checks.running():
            yield

    def stop(self) -> None:
        if self._checks:
            self._checks.stop()

    def wait(self) -> None:
        """For the checks, so that they take no processor from a job that has a timeout."""
        if self._checks:
            self._checks.wait()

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
        except InputError:
            return None
        checked = self._outcome(job.name, worker) if _is_unchanged(record, request) else None
        if checked is None or not _cites_the_same(checked.certificate, request):
            return None
        found = JobResult(
            described(record, job, settings), checked.certificate, None, checked.explanation, is_kept=True
        )
        figure = self._figure(job) if record.has_figure else None
        if _covers(record, settings) and record.has_figure == (figure is not None):
            return replace(found, record=replace(found.record, effort=record.effort), figure=figure)
        if record.search is None:
            return found
        self.wait()
        tested, figure = randomly_tested(request, Finding(replace(found.result, search=None)), worker)
        record = replace(found.record, search=tested.result.search, has_figure=figure is not None)
        return replace(found, record=record, figure=figure, is_final=tested.is_final)

    def _outcome(self, name: Name, worker: Worker) -> _Checked | None:
        if self._checks and name in self._checks.outcomes:
            return self._checks.outcomes[name].result()
        return self._checked(name, self._certificate(name), worker, in_words=True)

    def _checked(self, name: Name, certificate: Any, worker: Worker, in_words: bool) -> _Checked | None:
        if in_words:
            blocks = explanation_of(self._records[name], certificate, worker)
            return None if blocks is None else _Checked(certificate, blocks)
        is_accepted = is_certificate_of(self._records[name], certificate) and accepts(certificate, worker)
        return _Checked(certificate, None) if is_accepted else None

    def _is_up_to_date(self, source: SourceRecord, page: Page, settings: Settings) -> bool:
        """As far as can be told before the sources are loaded."""
        is_covered = all(_covers(record, settings) for record in page.checked)
        return is_covered and bool(page.fingerprint) and page.fingerprint == page_fingerprint(source, page, self._read)

    def _certificate(self, name: Name) -> Any:
        with suppress(UnreadableCertificate):
            return read_certificate(self._root / certificate_path(*name))
        return None

    def _figure(self, job: Job) -> bytes | None:
        return self._read(figure_path(*job.name)) or None

    def _read(self, path: PurePosixPath) -> bytes:
        with suppress(OSError):
            return (self._root / path).read_bytes()
        return b""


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
