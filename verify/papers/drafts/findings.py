"""What is found of each relation of a draft."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from ...notation.reader.tex import Place, Problem


class Status(StrEnum):
    WRONG = "wrong"
    DOUBTFUL = "doubtful"
    OPEN = "open"
    SKIPPED = "skipped"
    CHECKED = "checked"
    ASSUMED = "assumed"

    @property
    def fails(self) -> bool:
        return self in (Status.WRONG, Status.DOUBTFUL)


@dataclass(frozen=True)
class Finding:
    place: Place
    status: Status
    source: str  # its LaTeX, with the macros put in
    reading: str | None
    reason: str
    is_displayed: bool = True
    statement: dict[str, Any] | None = None  # as it was judged
    witness: dict[str, Any] | None = None
    symbols: dict[str, str] = field(default_factory=dict)  # how the author writes each name of the witness
    repair: str | None = None
    uses: tuple[Place, ...] = ()
    certificate: dict[str, Any] | None = field(default=None, repr=False)

    def to_json(self) -> dict[str, Any]:
        always = {"status": self.status.value, "reading": self.reading, "reason": self.reason, "source": self.source}
        uses = [place._asdict() for place in self.uses]
        others = {"statement": self.statement, "witness": self.witness, "repair": self.repair, "uses": uses or None}
        return self.place._asdict() | always | {name: value for name, value in others.items() if value is not None}


@dataclass(frozen=True)
class Report:
    file: Path
    findings: Sequence[Finding]
    problems: Sequence[Problem]

    @property
    def counts(self) -> dict[Status, int]:
        counts = Counter(finding.status for finding in self.findings)
        return {status: counts[status] for status in Status}
