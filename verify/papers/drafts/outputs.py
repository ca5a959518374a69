"""What `--out` writes: a page of the draft's formulas with their marks, the certificates, and a claims file."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from ...documents.blocks import (
    Anchor,
    Block,
    Code,
    Display,
    Folded,
    Heading,
    Line,
    Link,
    Words,
    bullets,
    strong,
    text_table,
)
from ...documents.files import json_bytes
from ...documents.formats import page_files
from ...documents.own_files import OwnFiles
from ...notation.text import point_text, reading
from .findings import Finding, Report, Status

PAGE, CLAIMS, CERTIFICATES = PurePosixPath("index.html"), PurePosixPath("claims.py"), PurePosixPath("certificates")
_FORMATS = ("calverify-certificate",)
_MARKS = {Status.WRONG: "✗", Status.DOUBTFUL: "?", Status.CHECKED: "✓"}
_EXPECTED = {Status.CHECKED: "proved", Status.WRONG: "refuted", Status.DOUBTFUL: "refuted"}


class Folder:
    def __init__(self, root: Path) -> None:
        """Fails now, before any line is judged, if the folder cannot take the files."""
        self._root, self._files = root, OwnFiles(root, _FORMATS)
        self._files.require_own([PAGE])

    def write(self, report: Report) -> bool:
        """Whether the claims file was written. One that is there already may have been carried on, so it stays."""
        names = list(_names(report.findings))
        own = zip(names, report.findings, strict=True)
        files = {_certificate(name): json_bytes(finding.certificate) for name, finding in own if finding.certificate}
        files[PAGE] = page_files(list(_page(report, names)), PAGE.name)[PAGE.name]
        self._files.require_own(files)
        stale = {
            CERTIFICATES / file.name for file in (self._root / CERTIFICATES).glob("line-*.cert.json")
        } - files.keys()
        is_new = not (self._root / CLAIMS).exists()
        self._files.replace(files | ({CLAIMS: _claims(report, names).encode()} if is_new else {}), stale)
        return is_new


def witness_text(finding: Finding) -> str:
    """In the author's own symbols."""
    return point_text({finding.symbols.get(name, name): value for name, value in (finding.witness or {}).items()})


def shares(report: Report) -> list[tuple[Status, int, str]]:
    return [(status, count, f"{count / len(report.findings):.0%}") for status, count in report.counts.items() if count]


def _names(findings: Sequence[Finding]) -> Iterator[str]:
    counts: Counter[str] = Counter()
    for place in (finding.place for finding in findings):
        stem = re.sub("[^a-z0-9]+", "-", PurePosixPath(place.file).stem.lower()).strip("-")[:30]
        counts[name := "-".join(filter(None, ("line", stem, str(place.line))))] += 1
        yield name if counts[name] == 1 else f"{name}.{counts[name]}"


def _certificate(name: str) -> PurePosixPath:
    return CERTIFICATES / f"{name}.cert.json"


def _page(report: Report, names: Sequence[str]) -> Iterator[Block]:
    named = list(zip(names, report.findings, strict=True))
    yield Heading(f"The relations of {report.file.name}", level=1)
    yield text_table([("status", "lines", "share"), *shares(report)])
    yield from bullets([Words(f"{place}: {cause}")] for place, cause in report.problems)
    yield from bullets(
        [Link(str(f.place), anchor=name), " is ", strong(f.status)] for name, f in named if f.status.fails
    )
    for number, (name, finding) in enumerate(named):
        if not number or finding.place.file != named[number - 1][1].place.file:
            yield Heading(finding.place.file)
        mark = f"{_MARKS.get(finding.status, '')} {finding.status}".strip()
        yield Line((Anchor(name), strong(mark), f", line {finding.place.line}. ", Words(finding.reason, "prose")))
        yield Display(finding.source, finding.source)
        if finding.witness:
            yield Line(("It fails at ", Words(witness_text(finding)), "."))
        if finding.repair:
            yield from (
                Line(("It is proved with this repair:",)),
                Display(finding.repair.replace("assume ", r"\text{assume } ", 1), finding.repair),
            )
        link = [Line((Link("The certificate", str(_certificate(name))),))] * bool(finding.certificate)
        if text := reading(finding.statement) if finding.statement else finding.reading:
            yield Folded("How it was read", (Code(text, "text"), *link))


def _claims(report: Report, names: Sequence[str]) -> str:
    """Each of the draft's own texts is a Python string, so none can be run."""
    rows = []
    for name, finding in zip(names, report.findings, strict=True):
        if finding.statement and finding.status in (*_EXPECTED, Status.OPEN):
            given = {key: value for key, value in finding.statement.items() if value and key != "claim"}
            given |= {"expect": "refuted"} if finding.status.fails else {}
            given |= {"title": f"{finding.place} is {finding.status}", "about": finding.reason}
            arguments = [
                ascii(name),
                ascii(finding.statement["claim"]),
                *(f"{key}={value!a}" for key, value in given.items()),
            ]
            rows.append(
                "        Claim(\n" + "".join(f"            {argument},\n" for argument in arguments) + "        ),\n"
            )
    opening = (
        '"""The relations of a draft, as calverify read them. Carry on by hand, and check them with `verify run`."""'
    )
    source = f"source = Source(\n    {report.file.name!a},\n    claims=[\n{''.join(rows)}    ],\n)\n"
    return f"{opening}\n\nfrom verify import Claim, Source\n\n{source}"
