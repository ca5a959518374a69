"""The index: the main results and their outcomes, the errors, and then every claim."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...documents.blocks import Block, Heading, Line, Link, Part, Span, Table, Words, bullets, joined, strong
from ...documents.textbook import textbook_blocks
from ..claims.records import COLUMNS, SourceRecord
from .coverage import Coverage, Entry, Standing
from .errata import Errata
from .errata_page import cost_of, in_a_sentence
from .layout import overview_path, overviews_of, page_path
from .wording import gist, link, name_of, textbook_note, verdict

_KEY = (
    ("proved, refuted, undefined", "The checker accepted a certificate. verify check on this folder checks all again."),
    ("one step checked, a special case checked", "There is a certificate for that part, and not for the whole."),
    ("gap", "A printed proof needs this step and does not state it. It is refuted, but is no printed statement."),
    ("supported", "A search for a counterexample failed, or an experiment showed the trend. That is no proof."),
    ("unknown", "This says nothing either way."),
    ("†", "A verdict is about the formal statement. Here its link to the printed one is argued in words."),
)
_OVERVIEWS = {"coverage": "Every numbered item, and what accounts for it", "proofs": "What each printed proof uses"}


def index_blocks(sources: Sequence[SourceRecord]) -> Iterator[Block]:
    yield Heading("Verification report", 1)
    for source in sources:
        yield Heading(source.title)
        yield from [Line((Words(source.about, "prose"),))] if source.about else []
        errata = Errata(source)
        yield from _main_results(errata)
        used = (id for _, record in source.checked() for id in record.textbook)
        yield from textbook_blocks(used, "Proofs that are marked “textbook” rest")
        yield from _errors(errata)
    yield Heading("Every claim")
    yield Line(("These counts include repairs and experiments.",))
    yield Table(("source", *map(str, COLUMNS)), tuple(map(_counts, sources)))
    yield from bullets((strong(f"{term}:"), f" {meaning}") for term, meaning in _KEY)
    for source in sources:
        yield from _claims(source)


def _main_results(errata: Errata) -> Iterator[Block]:
    if standings := Coverage(errata.source).standings:
        head = ("result", "what it says", "outcome", "errors behind its printed proof")
        yield Table(head, tuple(_result(errata, standing) for standing in standings))
        yield Line(("An outcome speaks of what was checked here, and not of what is known elsewhere.",))


def _result(errata: Errata, standing: Standing) -> tuple[Part, ...]:
    source, repair = errata.source, standing.repair
    mended: list[Part] = []
    if repair:
        says = (". ", Words(repair.record.title.rstrip("."))) if repair.record.title else ()
        mended += [". ", link(source, repair, "Repair"), ": ", verdict(repair.record), *says]
    for lead, entries in ((". Also proved: ", standing.proved), (". Still open: ", standing.open)):
        mended += [lead, *joined((_part(source, entry) for entry in entries), "; ")] if entries else []
    causes = (errata.cause_of(entry.record) or entry for entry in (standing.entry, *standing.broken))
    behind = {cause.record.id: cause for cause in causes if cause != standing.entry}
    return (
        link(source, standing.entry, name_of(standing.id)),
        gist(standing.entry.record),
        Span((strong(standing.outcome), *textbook_note(standing.entry.record), *mended)),
        Span(tuple(joined(link(source, cause, name_of(id, with_part=False)) for id, cause in behind.items()))),
    )


def _part(source: SourceRecord, entry: Entry) -> Part:
    record = entry.record
    named = link(source, entry, name_of(record.id) or "see the note")
    return Span((*((Words(record.title), " (", named, ")") if record.title else (named,)), *textbook_note(record)))


def _errors(errata: Errata) -> Iterator[Block]:
    rows = []
    for error in errata.errors:
        claims = joined(link(errata.source, entry) for entry in (error.cause, *error.results, *error.steps))
        rows.append((Span(tuple(claims)), Words(cost_of(error)), in_a_sentence(error)))
    if rows:
        yield Heading("Errors, worst first", 3)
        yield Table(("the false claim, and any that fail with it", "cost", "what is wrong"), tuple(rows))
    else:
        yield Line(("No statement was refuted or found undefined.",))


def _counts(source: SourceRecord) -> tuple[Part, ...]:
    counts = Counter(record.column for _, record in source.checked())
    return Words(source.title), *(str(counts[column]) for column in COLUMNS)


def _claims(source: SourceRecord) -> Iterator[Block]:
    yield Heading(f"The claims of “{source.title}”")
    yield from bullets([Link(_OVERVIEWS[name], str(overview_path(source.id, name)))] for name in overviews_of(source))
    for page in source.pages:
        yield Line((Link(page.title, str(page_path(source.id, page.id))),))
        rows = tuple((link(source, Entry(page, record)), gist(record), verdict(record)) for record in page.checked)
        yield from [Table(("claim", "what it says", "verdict"), rows)] if rows else []
