"""What a page says of the textbook theorems on which a proof rests."""

from collections.abc import Iterable

from ..checker.interface.textbook import THEOREMS
from .blocks import Block, Line, Outline, Words, strong


def textbook_blocks(ids: Iterable[str], subject: str = "The proof rests") -> list[Block]:
    """An id that only another release knows stands alone."""
    lines = []
    for id in sorted(set(ids)):
        about = (": ", Words(f"{THEOREMS[id].title} ({THEOREMS[id].reference})")) if id in THEOREMS else ()
        lines.append(Line((strong(id), *about, ".")))
    these = "these textbook theorems, which are" if lines[1:] else "this textbook theorem, which is"
    return [Line((f"{subject} on {these} taken without proof:",)), Outline(tuple(lines))] if lines else []
