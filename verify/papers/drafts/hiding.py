"""Terms replaced by unknowns with no properties. That can prove a line, and says little when it fails."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import count

from ...language.heads import ENTRY
from ...language.tree import ONE, ZERO, Call, Node, Symbol, binder_parts, is_binder, variables, walk
from ...notation.reader.heads import EXPECTATION, NORM, PROBABILITY, plain_text
from ...notation.reader.indices import shifted
from ...notation.reader.sorts import NUMBER, VECTOR, Sorts
from .conditions import ANY_INDEX
from .premises import Premise, lowest_indices, split

_DRAW, _INDEX = "#draw", Symbol("index#")


class _Varies(Exception):
    """A hidden term depends on a bound variable, so the term that binds it has to be hidden too."""


class Hiding:
    def __init__(self, is_hidden: Callable[[Call], bool], sorts: Sorts, taken: Collection[str], by_index: bool) -> None:
        """With `by_index`, terms that differ only in their index are the entries of one unknown."""
        self.terms: dict[str, Call] = {}  # by the name of its unknown
        self.kinds: dict[str, str] = {}
        self._is_hidden, self._sorts, self._taken = is_hidden, sorts, taken
        self._names: dict[tuple[Call, bool], str] = {}
        self._by_index = by_index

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
        sort, index = self._sorts.of(tree), None
        if self._by_index and (found := _at_any_index(tree)) and found[0].free.isdisjoint(bound):
            tree, index = found
        varying = sorted(tree.free & bound)
        if _DRAW in bound or varying[1:] or not counted.issuperset(varying):
            raise _Varies
        index = Symbol(varying[0]) if varying else index
        key = tree, bool(index)
        if key not in self._names:
            text = re.sub(r"_?\[(\w+)\]", r"_\1", plain_text(tree).replace(" + ", "_plus_").replace(" - ", "_minus_"))
            names = (
                *[text] * (tree.head == ENTRY and text.isidentifier()),
                *(f"term_{k}" for k in range(1, len(self.terms) + 2)),
            )
            name = next((own for own in names if own not in self._taken and own not in self.terms), "") or next(
                own for k in count(1) if (own := f"term_{k}") not in self._taken and own not in self.terms
            )
            self._names[key], self.terms[name] = name, tree
            self.kinds[name] = VECTOR if sort.leaf.kind == VECTOR else NUMBER
        unknown = Symbol(self._names[key])
        return Call(ENTRY, (unknown, index)) if index else unknown

    @property
    def signs(self) -> Iterator[Premise]:
        """A norm and a chance keep their ranges."""
        for (term, is_indexed), name in self._names.items():
            value = Call(ENTRY, (Symbol(name), ANY_INDEX)) if is_indexed else Symbol(name)
            bounds = [(">=", ZERO)] * (term.head in (NORM, PROBABILITY)) + [("<=", ONE)] * (term.head == PROBABILITY)
            yield from (Premise(Call(sign, (value, end)), (ANY_INDEX.name,) * is_indexed) for sign, end in bounds)


def _at_any_index(tree: Call) -> tuple[Call, Node] | None:
    """The term as a function of its lowest index, and that index."""
    lowest = lowest_indices([tree])
    bases = [base for base in lowest if base != ZERO] or list(lowest)
    if len(bases) != 1 or any(isinstance(part, Call) and is_binder(part) for part in walk(tree)):
        return None

    def general(part: Node) -> Node:
        if not isinstance(part, Call):
            return part
        if part.head == ENTRY and (own := split(part.args[1]))[0] == bases[0]:
            return Call(ENTRY, (general(part.args[0]), shifted(_INDEX, own[1] - lowest[own[0]])))
        return Call(part.head, tuple(map(general, part.args)))

    return Call(tree.head, tuple(map(general, tree.args))), shifted(bases[0], lowest[bases[0]])
