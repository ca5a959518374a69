"""The table of a source's numbered items, and the graphs of what its printed proofs use."""

from collections.abc import Iterator

from ...documents.blocks import Block, Code, Heading, Line, Link, Part, Span, Table, Words, joined, strong
from ..claims.records import SourceRecord
from .coverage import Coverage, Entry
from .graph import mermaid
from .layout import INDEX
from .wording import link, verdict

_ROOT = "../.."
_ABOUT_COVERAGE = (
    "An item with no verdict says why it has none. "
    "† marks a verdict whose link to the printed statement is argued in words."
)
_ABOUT_GRAPHS = (
    "An arrow leads from a statement to one whose printed proof uses it. Green is proved whole, yellow checked as a "
    "step or a case, blue supported, red false as printed, orange a gap, and grey has no verdict. A red statement "
    "breaks the printed proofs that use it; it does not make their conclusions false."
)


def overview_blocks(source: SourceRecord, name: str) -> Iterator[Block]:
    coverage = Coverage(source)
    yield Heading("Every numbered item" if name == "coverage" else "What each printed proof uses", 1)
    yield Line(("Of “", Words(source.title), "”. ", Link("Back to the index", f"{_ROOT}/{INDEX}"), "."))
    yield from _coverage(coverage) if name == "coverage" else _graphs(coverage)


def _coverage(coverage: Coverage) -> Iterator[Block]:
    def account(entry: Entry) -> Part:
        found = link(coverage.source, entry, root=_ROOT)
        return Span((found, ": ", verdict(entry.record))) if entry.record.verdict else found

    accounts = {id: joined(map(account, coverage.accounts(id)), "; ") for id in coverage.source.numbered}
    rows = ((Words(id), Span(tuple(found or [strong("nothing in this report")]))) for id, found in accounts.items())
    yield Line((_ABOUT_COVERAGE,))
    yield Table(("item", "accounted for by"), tuple(rows))


def _graphs(coverage: Coverage) -> Iterator[Block]:
    yield Line((_ABOUT_GRAPHS,))
    for title, graph in (("Between the main results", coverage.between_results), *coverage.proofs.items()):
        if graph:
            yield Heading(title)
            yield Code(mermaid(coverage, graph), "mermaid")
