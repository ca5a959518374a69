"""`verify draft`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from ...notation.reader.source import with_macros
from ...papers.drafts.files import preamble_macros
from ...papers.drafts.findings import Finding, Report, Status
from ...papers.drafts.oracle import Oracle
from ...papers.drafts.outputs import CLAIMS, PAGE, Folder, shares, witness_text
from ...papers.drafts.referee import Referee
from ...papers.run.cache import FOLDER, Cache
from ..console import with_progress
from .common import Answer, Exit, header


def draft(
    file: Path, out: Path | None, strict: bool, allowed: Sequence[Path], timeout: float, use_cache: bool
) -> Answer:
    oracle, folder = Oracle(Cache(FOLDER) if use_cache else None, timeout), out and Folder(out)
    referee = Referee(file, allowed)
    with closing(with_progress(referee.judged(oracle), len(referee.lines), lambda done: str(done[0].place))) as judged:
        report = referee.report(list(judged))
    lines = list(_messages(report))
    if folder and out:
        claims = "" if folder.write(report) else ", which was there already and is left as it is"
        lines.append(f"The page is {out / PAGE}. The claims file is {out / CLAIMS}{claims}.")
    counts = report.counts
    data = {
        **header("draft"),
        "folder": str(file.parent),
        "counts": {status.value: count for status, count in counts.items()},
        "findings": [finding.to_json() for finding in report.findings],
        "problems": [place._asdict() | {"cause": cause} for place, cause in report.problems],
    }
    has_failed = counts[Status.WRONG] or (strict and counts[Status.DOUBTFUL])
    return Answer(Exit.FAILED if has_failed else Exit.AS_EXPECTED, "\n".join(lines), data)


def macros_of(preamble: Path) -> Callable[[Sequence[str]], list[str]]:
    """For `verify prove`: what puts a file's macros into some texts. One with no command in it stays as it is."""
    macros = preamble_macros(preamble)
    return lambda texts: [with_macros(text, macros) if "\\" in text else text for text in texts]


def _messages(report: Report) -> Iterator[str]:
    """Failures first, and then what kept a part of the draft from being read."""
    folder, order = report.file.parent, list(Status)
    findings = sorted(report.findings, key=lambda finding: order.index(finding.status))
    for finding in (finding for finding in findings if finding.status.fails):
        yield from _failure(folder, finding)
    yield from (f"{folder / str(place)}: problem: {cause}" for place, cause in report.problems)
    yield from (f"{folder / str(own.place)}: {own.status}: {own.reason}" for own in findings if not own.status.fails)
    tally = ", ".join(f"{count} {status} ({share})" for status, count, share in shares(report))
    yield f"{len(findings)} relation{'s' * (len(findings) != 1)}: {tally}." if findings else "No relations were found."


def _failure(folder: Path, finding: Finding) -> Iterator[str]:
    yield f"{folder / str(finding.place)}: {finding.status}: {finding.source}"
    yield f"    {finding.reason}"
    details = {"read as": finding.reading, "fails at": witness_text(finding), "repair": finding.repair}
    yield from (f"    {name + ':':<9} {text}" for name, text in details.items() if text)
