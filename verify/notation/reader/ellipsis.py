"""A sum that is written with dots."""

from collections.abc import Sequence
from itertools import count

from ...language.errors import InputError
from ...language.heads import ENTRY, SUM_OF
from ...language.tree import Call, Node, Number, Symbol, variables, walk
from .indices import shifted


def with_dots_filled(earlier: Sequence[Node], last: Node) -> list[Node]:
    """The terms, with one sum for those that the dots continue. Its index must be seen to rise by 1."""
    taken = variables(last).union(*map(variables, earlier))
    index = Symbol(next(name for k in count() if (name := f"i_{k}" if k else "i") not in taken))
    kept, ends = list(earlier), set[tuple[Node, Node]]()
    term = _pattern(kept.pop(), last, index, ends)
    if len(ends) == 1 and isinstance((pair := ends.pop())[0], Number):
        first, high = pair
        is_shown = any(isinstance(p, Call) and p.head == ENTRY and p.args[1] == index for p in walk(term))
        while kept and _pattern(kept[-1], last, index, own := set[tuple[Node, Node]]()) == term:
            is_shown = own == {(first := shifted(first, -1), high)}
            if not is_shown:
                break
            kept.pop()
        if is_shown:
            return [*kept, Call(SUM_OF, (term, Call("range", (first, shifted(high, 1))), index))]
    raise InputError(r"it is not clear how the dots go on: write \sum")


def _pattern(first: Node, last: Node, index: Symbol, ends: set[tuple[Node, Node]]) -> Node:
    """What the two have in common, with the index wherever they differ."""
    if first == last:
        return first
    if (
        isinstance(first, Call)
        and isinstance(last, Call)
        and (first.head, len(first.args)) == (last.head, len(last.args))
    ):
        return Call(first.head, tuple(_pattern(a, b, index, ends) for a, b in zip(first.args, last.args, strict=True)))
    ends.add((first, last))
    return index
