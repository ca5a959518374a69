"""A worked counterexample, cut down to what an author needs in order to follow it."""

from collections.abc import Collection, Iterable, Iterator

from ...documents.blocks import Block, Equal, Folded, Line, Part
from ...language.heads import BINDERS
from ...language.tree import Node, Number, Symbol, relations, walk
from ..claims.records import Record

_SHORT = 20  # parts of a formula that is worth showing beside the printed one


def briefly(record: Record, worked: Iterable[Block]) -> Iterator[Block]:
    """As running text, without the folded working. If the page shows the claim as printed, then also without the
    definitions of its formal statement, which the page lacks."""
    heads = (record.statement or {}).get("where", {})
    unseen = {head.partition("(")[0] for head in heads}
    sentences: list[Part] = []
    for block in worked:
        if isinstance(block, Line):
            parts = _in_printed_terms(block.parts, unseen) if record.printed else block.parts
            sentences += [*[" "] * bool(sentences and parts), *parts]
        elif not isinstance(block, Folded):
            yield from [Line(tuple(sentences)), block] if sentences else [block]
            sentences = []
    yield from [Line(tuple(sentences))] if sentences else []


def _in_printed_terms(parts: tuple[Part, ...], unseen: Collection[str]) -> tuple[Part, ...]:
    """A sentence that is about a formula of the formal statement goes; one that gives a value keeps the value."""
    subjects = [part for part in parts if isinstance(part, Node)]
    if parts and isinstance(parts[0], Equal) and isinstance(parts[0].forms[0], Node):
        subjects.append(parts[0].forms[0])
    if not all(_is_plain(subject, unseen) and not relations(subject) for subject in subjects):
        return ()
    return tuple(_value(part, unseen) if isinstance(part, Equal) else part for part in parts)


def _value(equal: Equal, unseen: Collection[str]) -> Equal:
    *working, value = equal.forms
    return Equal((*(form for form in working if isinstance(form, str) or _is_plain(form, unseen)), value))


def _is_plain(formula: Node, unseen: Collection[str]) -> bool:
    parts = list(walk(formula))
    names = {part.name if isinstance(part, Symbol) else part.head for part in parts if not isinstance(part, Number)}
    return len(parts) <= _SHORT and names.isdisjoint([*unseen, *BINDERS, "iterate", "sample"])
