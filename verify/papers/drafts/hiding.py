"""Terms replaced by unknowns with no properties. That can prove a line, and says little when it fails."""

import re
from collections.abc import Callable, Collection
from itertools import count

from ...language.heads import ENTRY
from ...language.tree import Call, Node, Symbol, binder_parts, is_binder, variables
from ...notation.reader.heads import EXPECTATION, PROBABILITY, plain_text
from ...notation.reader.sorts import NUMBER, VECTOR, Sorts

_DRAW = "#draw"


class _Varies(Exception):
    """A hidden term depends on a bound variable, so the term that binds it has to be hidden too."""


class Hiding:
    def __init__(self, is_hidden: Callable[[Call], bool], sorts: Sorts, taken: Collection[str]) -> None:
        self.terms: dict[str, Call] = {}  # by the name of its unknown
        self.kinds: dict[str, str] = {}
        self._is_hidden, self._sorts, self._taken = is_hidden, sorts, taken
        self._names: dict[Call, str] = {}

    def of(self, tree: Node, over: Collection[str] = (), counted: Collection[str] = ()) -> Node | None:
        """None if a hidden term depends on a name in `over`. Those in `counted` are integers."""
        try:
            return self._of(tree, frozenset(over), frozenset(counted))
        except _Varies:
            return None

    def _of(self, tree: Node, bound: frozenset[str], counted: frozenset[str]) -> Node:
        if not isinstance(tree, Call):
            return tree
        if self._is_hidden(tree):
            return self._unknown(tree, bound, counted)
        own: frozenset[str] = frozenset({_DRAW} if tree.head in (EXPECTATION, PROBABILITY) else ())
        if is_binder(tree):
            own = own.union(*map(variables, binder_parts(tree)[2]))
        is_counting = is_binder(tree) and getattr(tree.args[1], "head", "") == "range"
        try:
            first = [
                self._of(part, bound | own, counted | own if is_counting else counted - own) for part in tree.args[:1]
            ]
        except _Varies:
            if not own or tree.head in ("all for", "any for", "function for"):
                raise
            return self._unknown(tree, bound, counted)
        return Call(tree.head, (*first, *(self._of(part, bound, counted) for part in tree.args[1:])))

    def _unknown(self, tree: Call, bound: frozenset[str], counted: frozenset[str]) -> Node:
        varying = sorted(tree.free & bound)
        if _DRAW in bound or varying[1:] or not counted.issuperset(varying):
            raise _Varies
        if tree not in self._names:
            text = re.sub(r"_?\[(\w+)\]", r"_\1", plain_text(tree).replace(" + ", "_plus_").replace(" - ", "_minus_"))
            names = (
                *[text] * (tree.head == ENTRY and text.isidentifier()),
                *(f"term_{k}" for k in range(1, len(self.terms) + 2)),
            )
            name = next((own for own in names if own not in self._taken and own not in self.terms), "") or next(
                own for k in count(1) if (own := f"term_{k}") not in self._taken and own not in self.terms
            )
            self._names[tree], self.terms[name] = name, tree
            self.kinds[name] = VECTOR if self._sorts.of(tree).leaf.kind == VECTOR else NUMBER
        unknown = Symbol(self._names[tree])
        return Call(ENTRY, (unknown, Symbol(varying[0]))) if varying else unknown
