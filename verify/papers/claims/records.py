"""What a run found, as JSON data. results.json stores it, and the pages are made from it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from ...checker.outcomes import Verdict
from ...documents.blocks import Block
from ...engine.result import Result, result_from_json

BY_DEFAULT = "proved or supported"
REPRODUCED, NOT_REPRODUCED = "The trend was reproduced.", "The trend was not reproduced."
PARTIAL, GAPS = "checked as a step or a case", "gaps"
COLUMNS = (Verdict.PROVED, PARTIAL, Verdict.REFUTED, GAPS, Verdict.UNDEFINED, Verdict.SUPPORTED, Verdict.UNKNOWN)

_PARTS = {"step": "one step", "case": "a special case"}


@dataclass(frozen=True, kw_only=True)
class Record:
    """One item. A text has no id and no verdict; its words are in `about`."""

    kind: str
    id: str = ""
    title: str = ""
    about: str = ""
    verdict: str = ""
    expected: str = ""
    reason: str = ""
    is_bad_input: bool = False
    printed: str = ""
    argued: str = ""
    scope: str | None = None  # of a claim
    cause: str | None = None  # of a claim
    severity: str | None = None
    repairs: str | None = None
    statement: dict[str, Any] | None = None
    hints: dict[str, Any] = field(default_factory=dict)
    witness: dict[str, Any] | None = None
    search: dict[str, Any] | None = None
    table: list[list[str]] = field(default_factory=list)
    has_figure: bool = False
    links: list[dict[str, Any]] = field(default_factory=list)  # of a chain that is not proved
    steps: list[dict[str, Any]] = field(default_factory=list)  # as in a result; a citation also has `cites` and `at`
    textbook: list[str] = field(default_factory=list)  # the theorems on which its proof rests
    covers: list[str] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)
    text_kind: str = "prose"
    effort: str = "standard"
    seed: int = 0
    fingerprint: str = ""  # of what a result without a certificate was computed from

    @property
    def as_expected(self) -> bool:
        return not self.is_bad_input and self.verdict in self.expected.split(" or ")

    @property
    def is_not_reproduced(self) -> bool:
        return self.reason.startswith(NOT_REPRODUCED)

    @property
    def is_erratum(self) -> bool:
        return self.verdict in (Verdict.REFUTED, Verdict.UNDEFINED)

    @property
    def is_gap(self) -> bool:
        """False, but not printed: the source's proof only needs it."""
        return self.is_erratum and self.severity == "gap"

    @property
    def is_partial(self) -> bool:
        """Proved, but only as a step or a case of what it stands for."""
        return self.verdict == Verdict.PROVED and self.scope in _PARTS

    @property
    def standing(self) -> str:
        """The verdict, as it bears on the printed statement or its repair. Every page uses these words."""
        if self.is_gap:
            return "gap in the proof"
        if self.is_partial:
            return f"{_PARTS[self.scope or '']} checked"
        if self.verdict == Verdict.SUPPORTED and self.scope in _PARTS:
            return f"supported as {_PARTS[self.scope]}"
        return self.verdict

    @property
    def column(self) -> str:
        """Under which heading it is counted."""
        return GAPS if self.is_gap else PARTIAL if self.is_partial else self.verdict

    @property
    def has_certificate(self) -> bool:
        return self.is_erratum or self.verdict == Verdict.PROVED


@dataclass(frozen=True)
class Page:
    id: str
    title: str
    items: list[Record]
    fingerprint: str = field(default="", compare=False)  # of its file, and of all that it was made from

    @property
    def checked(self) -> list[Record]:
        return [record for record in self.items if record.verdict]


@dataclass(frozen=True)
class SourceRecord:
    id: str
    title: str
    about: str
    file: str | None
    pages: list[Page]
    numbered: list[str] = field(default_factory=list)

    def checked(self) -> Iterator[tuple[Page, Record]]:
        return ((page, record) for page in self.pages for record in page.checked)


@dataclass(frozen=True)
class JobResult:
    """A record that this run made, and the files that go with it."""

    record: Record
    certificate: dict[str, Any] | None = None
    figure: bytes | None = None
    explanation: list[Block] | None = None  # of the certificate, if it has been put into words
    is_final: bool = True  # a timeout or a crash says something of this moment, and nothing of the job
    is_kept: bool = False  # whether it was taken from the output folder; a certificate is still checked again

    @property
    def result(self) -> Result:
        """Of a claim that could be read."""
        return result_from_json(asdict(self.record) | {"certificate": self.certificate})
