"""The words and links that the pages of a report share."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from ...documents.blocks import Block, Display, Line, Link, Part, Span, Words, strong
from ...documents.statements import claim_of
from ..claims.records import Record, SourceRecord
from .coverage import Entry
from .layout import page_path, slug

_NUMBERED = re.compile(
    r"(eq|theorem|lemma|corollary|proposition|section|appendix|figure|table|remark|assumption|algorithm|definition)"
    r"-((?:\d+[a-z]?|[a-z])(?:-\d+)*)(?:-(.+))?"
)


def name_of(id: str, with_part: bool = True) -> str:
    """As a paper has it: "Eq 34 (lower)" for eq-34-lower. Any other id stays as it is."""
    if not (found := _NUMBERED.fullmatch(id)):
        return id
    kind, number, part = found.groups()
    number = number.replace("-", ".").capitalize()
    return f"{kind.capitalize()} {number}" + (f" ({part.replace('-', ' ')})" if part and with_part else "")


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def runs(ids: Sequence[str]) -> str:
    """Such as "eq-7 to eq-9, lemma-2"."""
    found: list[list[str]] = []
    for id in ids:
        if found and id == re.sub(r"[0-9]+$", lambda count: str(int(count[0]) + 1), found[-1][-1]):
            found[-1].append(id)
        else:
            found.append([id])
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(run) for run in found)


def anchor_of(record: Record) -> str:
    return slug(record.id) if record.id else f"on-{slug(record.covers[0])}" if record.covers else ""


def link(source: SourceRecord, entry: Entry, name: str = "", root: str = "") -> Link:
    """`root` leads from the linking page to the report's folder."""
    path = PurePosixPath(root, page_path(source.id, entry.page.id))
    return Link(name or entry.record.id or entry.record.text_kind, str(path), anchor_of(entry.record))


def verdict(record: Record) -> Span:
    words = record.standing + " †" * bool(record.argued) + " (not reproduced)" * record.is_not_reproduced
    return Span(
        (
            words,
            *textbook_note(record),
            *(() if record.as_expected else (" ", strong(f"(expected {record.expected})"))),
        )
    )


def textbook_note(record: Record) -> tuple[Part, ...]:
    return (" (textbook: ", Words(", ".join(record.textbook)), ")") if record.textbook else ()


def gist(record: Record) -> Part:
    """What it says: its title, or else its formula."""
    return Words(record.title) if record.title or not record.statement else claim_of(record.statement)


def prose(words: str) -> list[Block]:
    return [Line((Words(words, "prose"),))] if words.strip() else []


def as_printed(record: Record) -> list[Block]:
    if not record.printed:
        return []
    label = "In the source's notation" if record.repairs else "The line concerned" if record.is_gap else "As printed"
    return [Line((strong(label),)), Display(record.printed)]
