"""The page for a source's authors. It links to no other file, so that it can be sent alone."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ...checker.outcomes import Verdict
from ...documents.blocks import (
    Anchor,
    Block,
    Display,
    Heading,
    Line,
    Link,
    PageBreak,
    Part,
    Span,
    Table,
    Words,
    bullets,
    strong,
)
from ...documents.prose import first_paragraph, first_sentence
from ...documents.statements import claim_of, statement_blocks
from ...documents.textbook import textbook_blocks
from ...notation.text import point_text
from ..claims.records import Record, SourceRecord
from .brief import briefly
from .coverage import Entry
from .errata import FALSE_RESULT, FALSE_STEP, Errata, Error, repairs_of
from .layout import slug
from .wording import as_printed, counted, gist, listed, name_of, prose, runs

Worked = Callable[[SourceRecord, Record], list[Block] | None]

COSTS = {
    "restate": "a result must be restated",
    FALSE_RESULT: "a result is false as stated",
    "constant": "a constant or a hypothesis changes",
    FALSE_STEP: "a step is false",
    "gap": "a proof has a gap",
    "harmless": "harmless",
}
_MISSING = "The certificate is missing, or is no longer accepted. Run this claim again before you send this page."
_EXACT = "Every counterexample is exact, and was accepted by calverify's checker."
_AS_PRINTED = "The way from a printed formula to the statement that was checked is argued in words."
_CORRECTIONS = 'A correction reads "proved" only if the whole of it is.'


def errata_blocks(sources: Sequence[SourceRecord], worked: Worked) -> list[Block]:
    """A source with nothing to mend is named only if all are so."""
    found = list(map(Errata, sources))
    blocks: list[Block] = []
    for errata in [errata for errata in found if errata] or found:
        blocks += [*[PageBreak()] * bool(blocks), *_Part(errata, partial(worked, errata.source)).blocks()]
    return blocks


def cost_of(error: Error) -> str:
    if error.weight == "restate" and error.lead is not error.cause:
        return f"{name_of(error.lead.record.id)} must be restated"
    return COSTS[error.weight]


def in_a_sentence(error: Error) -> Part:
    """What must change."""
    return Words(sentence, "prose") if (sentence := first_sentence(error.lead.record.about)) else _fault(error.cause)


def _fault(entry: Entry) -> Span:
    record = entry.record
    said = ("“", gist(record), "”") if record.title else (gist(record),)
    fault = " fails" if record.verdict == Verdict.REFUTED else " has no value"
    is_short = record.witness and not record.printed and len(point_text(record.witness, record.statement)) < 80
    return Span(
        (*said, fault, *((" at ", Words(point_text(record.witness or {}, record.statement))) if is_short else ()), ".")
    )


def _standing(record: Record) -> str:
    if record.verdict == Verdict.SUPPORTED:
        return "not proved; no counterexample found"
    return {Verdict.UNKNOWN.value: "not decided", "": "not decided"}.get(record.verdict, record.standing)


class _Part:
    """The errata of one source."""

    def __init__(self, errata: Errata, worked: Callable[[Record], list[Block] | None]) -> None:
        self._errata, self._worked = errata, worked
        self._serious = [error for error in errata.errors if error.weight != "harmless"]
        self._harmless = [error for error in errata.errors if error.weight == "harmless"]

    def blocks(self) -> Iterator[Block]:
        yield Heading(f"Errata: {self._errata.source.title}", 1)
        yield from prose(self._errata.source.about)
        yield from self._summary()
        for number, error in enumerate(self._serious, start=1):
            yield from self._entry(number, error)
        if self._harmless:
            yield Heading("Harmless slips", anchor=self._anchor("harmless-slips"))
            yield Table(("where", "what is wrong", "correction"), tuple(map(self._slip, self._harmless)))
        repairs = (repair for entry in self._errata.false.values() for repair in repairs_of(entry))
        yield from textbook_blocks((id for repair in repairs for id in repair.textbook), "Some corrections rest")
        if typos := self._errata.typos:
            yield Heading("Misprints")
            yield Line(("These were found by reading, and carry no certificate.",))
            yield from bullets(map(_misprint, typos))
        if records := self._errata.not_reproduced:
            yield Heading("Figures and experiments that were not reproduced", anchor=self._anchor("not-reproduced"))
            yield Line(("Fresh runs did not show these trends. That refutes nothing: the settings may differ.",))
            yield from bullets((Words(name_of(r.id)), *((": ", Words(r.title)) if r.title else ())) for r in records)

    def _anchor(self, id: str) -> str:
        return f"{slug(self._errata.source.id)}--{slug(id)}"

    def _summary(self) -> Iterator[Block]:
        errata = self._errata
        checked = f"Of {counted(len(errata.claims), 'statement')} checked, "
        if not errata.errors:
            yield Line((checked + "none was found false.",))
            return
        gaps = Counter(entry.record.is_gap for entry in errata.false.values())
        false = f"{gaps[False]} {'is' if gaps[False] == 1 else 'are'} false as printed"
        unstated = f", and so {'is' if gaps[True] == 1 else 'are'} {counted(gaps[True], 'unstated step')}"
        origin = f". That comes to {counted(len(errata.errors), 'error')}"
        yield Line(
            (checked + false + unstated * bool(gaps[True]) + origin + (", worst first:" if self._serious else "."),)
        )
        items: list[tuple[Part, ...]] = []
        for number, error in enumerate(self._serious, start=1):
            id = error.cause.record.id
            place = Link(f"{number}. {name_of(id, with_part=False)}", anchor=self._anchor(id))
            others = [name_of(entry.record.id) for entry in error.results if entry is not error.lead]
            reach = (" ", Words(f"{listed(others)} {'fail' if others[1:] else 'fails'} with it.")) if others else ()
            items.append((place, ": ", strong(f"{cost_of(error)}."), " ", in_a_sentence(error), *reach))
        if items and self._harmless:
            items.append((Link(counted(len(self._harmless), "harmless slip"), anchor=self._anchor("harmless-slips")),))
        if items and errata.not_reproduced:
            listing = Link(counted(len(errata.not_reproduced), "experiment"), anchor=self._anchor("not-reproduced"))
            items.append((listing, " that did not reproduce a figure or a trend"))
        yield from bullets(items)
        has_printed = any(entry.record.printed for entry in errata.false.values())
        yield from [Line((" ".join([_EXACT, *[_AS_PRINTED] * has_printed, _CORRECTIONS]),))] if self._serious else []

    def _entry(self, number: int, error: Error) -> Iterator[Block]:
        record = error.cause.record
        yield Heading(f"{number}. {name_of(record.id, with_part=False)}: {cost_of(error)}", 2, self._anchor(record.id))
        yield from self._claim(error.cause)
        for result in error.results:
            id = result.record.id
            if result is error.lead:
                yield Heading(f"{name_of(id)} itself", 3, self._anchor(id))
                yield from self._claim(result)
            else:
                reason = first_paragraph(result.record.about)
                why = Words(reason, "prose") if reason else _fault(result)
                yield Line((Anchor(self._anchor(id)), strong(f"{name_of(id)} is false too."), " ", why))
                yield from self._corrections(result)
        yield from _reach(error)

    def _claim(self, entry: Entry) -> Iterator[Block]:
        record = entry.record
        yield from as_printed(record)
        if not record.printed and record.statement:
            yield Line((strong("As read"), *((": ", Words(record.title)) if record.title else ())))
            yield from statement_blocks(record.statement)
        yield from prose(first_paragraph(record.about))
        yield from self._counterexample(record)
        yield from self._corrections(entry)

    def _counterexample(self, record: Record) -> Iterator[Block]:
        worked = self._worked(record)
        if worked is None:
            yield Line((strong(_MISSING),))
            return
        label = strong("Counterexample." if record.verdict == Verdict.REFUTED else "Where it has no value.")
        scene = first_paragraph(record.argued)
        yield from briefly(record, [Line((label, *((" ", Words(scene, "prose")) if scene else ()))), *worked])

    def _corrections(self, entry: Entry) -> Iterator[Block]:
        for repair in repairs_of(entry):
            basis = ", from textbook theorems" * bool(repair.textbook)
            label = "Tried, and false too." if repair.is_erratum else f"Correction ({_standing(repair)}{basis})."
            at = (" It fails at ", Words(point_text(repair.witness, repair.statement)), ".") if repair.witness else ()
            yield Line((strong(label), *((" ", Words(repair.title.rstrip(".")), ".") if repair.title else ()), *at))
            if repair.printed:
                yield Display(repair.printed)
            elif repair.statement and not (entry.record.printed and repair.title):
                formula, *conditions = statement_blocks(repair.statement)
                is_known = not entry.record.printed and _conditions(repair) == _conditions(entry.record)
                yield from [formula] if is_known else [formula, *conditions]

    def _slip(self, error: Error) -> tuple[Part, ...]:
        record, repairs = error.cause.record, repairs_of(error.cause)
        names = dict.fromkeys(
            name_of(e.record.id, with_part=False) for e in (error.cause, *error.results, *error.steps)
        )
        where = Span((Anchor(self._anchor(record.id)), Words(", ".join(names))))
        reason = first_paragraph(record.about)
        fault: Part = Words(reason, "prose") if reason else _fault(error.cause)
        if self._worked(record) is None:
            return where, fault, strong(_MISSING)
        if not repairs:
            return where, fault, "not checked"
        formula = () if reason or not repairs[-1].statement else (claim_of(repairs[-1].statement), ": ")
        return where, fault, Span((*formula, _standing(repairs[-1]).partition(";")[0]))


def _conditions(record: Record) -> object:
    return {part: given for part, given in (record.statement or {}).items() if part != "claim"}


def _reach(error: Error) -> Iterator[Block]:
    sentences = []
    if error.steps:
        sentences.append(f"It also makes {listed([name_of(entry.record.id) for entry in error.steps])} false.")
    if error.affects:
        proofs = "proofs" if error.affects[1:] else "proof"
        sentences.append(f"It breaks the printed {proofs} of {listed([name_of(s.id) for s in error.affects])}.")
    yield from [Line((strong("What else it affects."), " ", Words(" ".join(sentences))))] if sentences else []


def _misprint(entry: Entry) -> tuple[Part, ...]:
    """With its place, unless its words begin with that."""
    page, record = entry
    words = first_paragraph(record.about)
    has_place = re.search(r"\b(Eqs?|Appendix|Section|Assumption|Theorem|Lemma) [0-9A-Z]", words)
    place = record.title or runs(record.covers) or page.title
    return *(() if has_place else (strong(f"{name_of(place)}."), " ")), Words(words, "prose")
