"""The page of one section: each claim with its verdict, and its proof or its counterexample."""

import shlex
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ...documents.blocks import (
    Anchor,
    Block,
    Code,
    Folded,
    Heading,
    Line,
    Link,
    Part,
    Picture,
    Words,
    strong,
    text_table,
)
from ...documents.statements import statement_blocks
from ...notation.text import point_text, step_text
from ..claims.records import Page, Record, SourceRecord
from .layout import INDEX, certificate_path, figure_path, slug
from .wording import anchor_of, as_printed, prose, runs

NOT_ACCEPTED = "The certificate is missing, or is no longer accepted. Run this claim again."
_ABOUT_RATIOS = (
    "The ratio is that of the side that should be smaller to the other, so above 1 the claim fails; where that other "
    "side is below 0.0001, there is none. These figures are estimates, not certified values."
)


def section_blocks(source: SourceRecord, page: Page, worked: Callable[[Record], list[Block] | None]) -> Iterator[Block]:
    yield Heading(page.title, 1)
    part_of = ("Part of “", Words(source.title), "”. ") if page.title != source.title else ()
    yield Line((*part_of, Link("Back to the index", f"../{INDEX}"), "."))
    for record in page.items:
        yield from _text(record) if record.kind == "text" else _item(source, page, record, worked)


def _text(record: Record) -> Iterator[Block]:
    if record.title:
        yield Heading(record.title, anchor=anchor_of(record))
    elif record.covers:
        yield Line((Anchor(anchor_of(record)),))
    if record.covers and record.text_kind != "prose":
        yield Line((strong(f"No verdict: {record.text_kind}"), " (", Words(runs(record.covers)), ")."))
    yield from prose(record.about)


def _item(
    source: SourceRecord, page: Page, record: Record, worked: Callable[[Record], list[Block] | None]
) -> Iterator[Block]:
    yield Heading(f"{record.id}: {record.title}" if record.title else record.id, anchor=anchor_of(record))
    yield from prose(record.about)
    if record.repairs:
        yield Line(("This is the repair of ", Link(record.repairs, anchor=slug(record.repairs)), "."))
    yield from as_printed(record)
    if record.statement:
        yield Line((strong("Read as"),))
        yield from statement_blocks(record.statement)
    yield from _verdict(record)
    yield from _lines(record)
    if record.argued:
        yield Line((strong("Argued, not checked."), " ", Words(record.argued, "prose")))
    if record.has_certificate:
        yield from _argument(source, record, worked(record))
    yield from _evidence(source, record)
    for repair in (other for other in page.checked if other.repairs == record.id):
        yield Line((strong("Repair:"), " ", Link(repair.id, anchor=slug(repair.id)), f": {repair.standing}."))
    yield Folded("To check it again", (*_hints(record.hints), Code(_command(source, record), "sh")))


def _verdict(record: Record) -> Iterator[Block]:
    if record.is_bad_input:
        yield Line((strong(f"Verdict: {record.verdict}."), " It could not be read:"))
        yield Code(record.reason, "text")
        return
    surprise = "" if record.as_expected else f" (expected {record.expected})"
    whole = "repair" if record.repairs else "of what it stands for"
    caveat = f" That settles the statement as it is read here, and not the whole {whole}." * record.is_partial
    caveat += " The source does not print this statement, but its proof needs it." * record.is_gap
    yield Line((strong(f"Verdict: {record.standing}{surprise}."), " ", Words(record.reason), caveat))


def _lines(record: Record) -> Iterator[Block]:
    """The verdict of each link or step. A proof that stands shows its steps itself."""
    if record.links:
        rows = (
            (line["claim"], line["verdict"], point_text(line["witness"] or {}, record.statement))
            for line in record.links
        )
        yield text_table([("link", "verdict", "counterexample"), *rows])
    if record.steps:
        numbered = enumerate(record.steps, start=1)
        steps = (
            (n, step_text(line), line["verdict"], point_text(line["witness"] or {}, record.statement))
            for n, line in numbered
        )
        table = text_table([("step", "statement", "verdict", "counterexample"), *steps])
        is_routine = all(line["verdict"] == "proved" for line in (*record.steps, {"verdict": record.verdict}))
        yield Folded("The verdict of each step", (table,)) if is_routine else table


def _argument(source: SourceRecord, record: Record, argument: list[Block] | None) -> Iterator[Block]:
    if argument is None:
        yield Line((strong(NOT_ACCEPTED),))
        return
    certificate = Link("certificate", f"../{certificate_path(source.id, record.id)}")
    yield Line((strong("Counterexample" if record.is_erratum else "Proof"), " (", certificate, ")"))
    yield from argument


def _evidence(source: SourceRecord, record: Record) -> Iterator[Block]:
    found = list(_search(record.search, record.is_erratum)) if record.search and record.search["tried"] else []
    found += [text_table(record.table)] if record.table else []
    if record.has_figure:
        found.append(Picture(b"", f"The figure of {record.id}", path=f"../{figure_path(source.id, record.id)}"))
    yield from [Folded("Random tests", tuple(found))] if found and record.has_certificate else found


def _search(search: Mapping[str, Any], is_false: bool) -> Iterator[Block]:
    programs = " and ".join(search.get("programs") or ())
    solved = f" On the random families, cvxpy solves the programs of {programs}." * bool(programs)
    yield Line((strong("The search for a counterexample."), " ", Words(_ABOUT_RATIOS + solved)))
    counts = ("tried", "not_evaluated", "violations")
    rows = (
        (row["family"].replace("climbing", "descent"), *(row[name] for name in counts), row["worst_ratio"] or "")
        for row in search["families"]
    )
    yield text_table([("family", "tried", "no value", "violations", "worst ratio"), *rows])
    if closest := search.get("closest_call"):
        sides = f"the sides are {' and '.join(closest['sides'])} at {point_text(closest['point'])}."
        yield Line((Words(f"{'Worst case' if is_false else 'Closest call'}: {sides}"),))


def _hints(hints: Mapping[str, Any]) -> Iterator[Block]:
    def hint(caveat: str, words: str) -> Line:
        parts: tuple[Part, ...] = (strong("Hint"), f" ({caveat}): ", Words(f"{words}."))
        return Line(parts)

    for name, value in hints.get("anchor", {}).items():
        yield hint("checked like any other step", f"start from {point_text({name: value})}")
    for lemma in hints.get("lemmas", []):
        at = "" if isinstance(lemma, str) or not lemma.get("at") else f" at {point_text(lemma['at'])}"
        yield hint("used only once proved", lemma if isinstance(lemma, str) else lemma["id"] + at)
    if "counterexample" in hints:
        yield hint("checked like any other point", f"try {point_text(hints['counterexample'])}")


def _command(source: SourceRecord, record: Record) -> str:
    file = [] if source.file is None else [f"./{source.file}" if source.file.startswith("-") else source.file]
    only = [f"--only={record.id}"] if record.id.startswith("-") else ["--only", record.id]
    usual = Record(kind=record.kind)
    effort = [] if record.effort == usual.effort else ["--effort", record.effort]
    seed = [] if record.seed == usual.seed else ["--seed", str(record.seed)]
    return shlex.join(["verify", "run", *file, *only, *effort, *seed])
