"""calverify's pytest plugin: in a module that pytest collects, each claim of a `verify.Source` is a test.

Every pytest run loads this file, so it stands outside `verify` and imports none of it until it meets a source.
Another project may well have a module of that name.
"""

from __future__ import annotations  # pytest before 8.4 lacks a type that is named below

import sys
from collections import Counter

import pytest

_PROPERTY = "calverify_verdict"  # a report's user properties reach xdist's controller, and JUnit files
_STRONGEST_FIRST = ("proved", "supported", "unknown")
_VERDICTS = ("proved", "refuted", "undefined", "supported", "unknown")
_LISTED = 20


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("calverify")
    group.addoption(
        "--verify-pass",
        choices=_STRONGEST_FIRST,
        default="supported",
        help="The weakest verdict with which a claim passes, unless it says what it expects. Default: supported.",
    )
    group.addoption(
        "--verify-effort",
        choices=("quick", "standard", "thorough"),
        default="standard",
        help="How long searches and experiments are. Default: standard.",
    )


def pytest_pycollect_makeitem(
    collector: pytest.Collector, name: str, obj: object
) -> list[pytest.Item | pytest.Collector] | None:
    sources = sys.modules.get("verify.papers.claims.sources")
    # Not isinstance, which would make a lazy proxy of someone else's load what it stands for.
    if not (sources and isinstance(collector, pytest.Module) and issubclass(type(obj), sources.Source)):
        return None
    from verify.cli.pytest_items import collect

    return collect(collector, name, _PROPERTY)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    checked = [
        (report, verdict)
        for reports in terminalreporter.stats.values()
        for report in reports
        if isinstance(report, pytest.TestReport) and report.when == "call"
        for key, verdict in report.user_properties
        if key == _PROPERTY
    ]
    if not checked:
        return
    counts = Counter(verdict for _, verdict in checked)
    terminalreporter.section("calverify")
    undecided = sorted(f"{v}: {report.nodeid}" for report, v in checked if report.passed and v in _STRONGEST_FIRST[1:])
    for line in undecided[:_LISTED]:
        terminalreporter.line(f"passed without a proof, as {line}", yellow=True)
    if len(undecided) > _LISTED:
        terminalreporter.line(f"and {len(undecided) - _LISTED} more", yellow=True)
    terminalreporter.line(", ".join(f"{counts[verdict]} {verdict}" for verdict in _VERDICTS))
