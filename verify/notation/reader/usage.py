"""What the use of each name shows it to be. A first reading gathers this, and the second relies on it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from ...language.heads import ENTRY
from ...language.tree import Call, Node, Symbol, walk
from .heads import GRADIENT, INNER, NORM


@dataclass
class Usage:
    sequence_mark: str = ""  # ends a sequence's name, where x and x_t may be two things
    indexed: set[str] = field(default_factory=set)  # seen with a letter as an index
    stepped: set[str] = field(default_factory=set)  # seen raised to k + 1
    applied: set[str] = field(default_factory=set)
    values: set[str] = field(default_factory=set)  # seen in a formula with no bracket after them
    bare: set[str] = field(default_factory=set)  # seen with no index raised to them
    vectors: set[str] = field(default_factory=set)
    matrices: set[str] = field(default_factory=set)
    from_zero: set[str] = field(default_factory=set)  # sequences that are seen at 0
    fonts: defaultdict[str, set[bool]] = field(default_factory=lambda: defaultdict(set))  # whether each use is bold
    ranges: dict[str, tuple[Node, Node]] = field(default_factory=dict)  # the latest of each summed index
    extents: dict[str, set[Call]] = field(default_factory=dict)  # the ranges over which each sequence is summed
    counts: set[str] = field(default_factory=set)  # seen at the end of a sum or a list
    offsets: set[tuple[str, str]] = field(default_factory=set)  # a name and a letter, as in x_{M+1}
    has_all_values: bool = False  # whether every formula has been read once
    has_other_norms: bool = False
    constants: set[str] = field(default_factory=set)  # such as π, if it is a variable throughout
    # As they are declared at the place that is being read:
    numbers: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    declared_matrices: set[str] = field(default_factory=set)

    def is_iterate(self, name: str) -> bool:
        """Whether its superscript is an index, and no power."""
        return name in self.stepped and name not in self.numbers and (name in self.vectors or name not in self.bare)

    def note_extent(self, name: str, first: Node, last: Node) -> None:
        self.extents.setdefault(name, set()).update([Call("range", (first, last))] * self.has_all_values)

    def note_vectors(self, tree: Node) -> None:
        for part in walk(tree):
            if isinstance(part, Call) and part.head in (NORM, INNER, GRADIENT):
                for argument in part.args[part.head == GRADIENT :]:
                    self._note_vector(argument)

    def _note_vector(self, tree: Node) -> None:
        match tree:
            case Symbol(name):
                self.vectors.add(name)
            case Call("+" | "-", parts):
                for part in parts:
                    self._note_vector(part)
            case Call("*", (_, part)) | Call("/" | "**", (part, _)):
                self._note_vector(part)
            case Call(head, (Symbol(name), _)) if head == ENTRY:
                self.vectors.add(name)


def peeled(tree: Node, heads: Collection[str] = (ENTRY,)) -> tuple[Node, list[Node]]:
    """What is indexed, and its indices from the first to the last."""
    if not (isinstance(tree, Call) and tree.head in heads):
        return tree, []
    root, indices = peeled(tree.args[0], heads)
    return root, [*indices, *tree.args[1:]]


def root_name(tree: Node) -> str:
    """Of a name, or of its entry."""
    root = peeled(tree)[0]
    return root.name if isinstance(root, Symbol) else ""
