"""What a draft says of its symbols."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from ...language.domains import Range
from ...language.functions import FUNCTIONS
from ...language.heads import APPLY, ENTRY, RELATIONS
from ...language.tree import Call, Node, Symbol, variables, walk
from ...notation.reader.heads import GRADIENT
from ...notation.reader.tex import Place
from ...notation.reader.usage import peeled, root_name
from .laws import Coins

INTEGER, FUNCTION, MATRIX, RANDOM, INDEPENDENT = "integers", "function", "matrix", "random", "independent"
IDENTICAL = "identically distributed"
CONSTANTS = frozenset({"pi", "E", "oo"})
ANY_INDEX, POINT = Symbol("index"), Symbol("u#")
EVERYTHING = "*"  # the subject of an unread condition that names no symbol


class Lifetime(Enum):
    SENTENCE = auto()
    PARAGRAPH = auto()
    SECTION = auto()
    SCOPE = auto()  # its statement and proof; in running text, until its symbol is declared again


@dataclass(frozen=True)
class Definition:
    name: str
    indices: tuple[str, ...]
    parameters: tuple[str, ...]
    body: Node
    length: Node | None = None  # if its arguments are listed vectors, whose sequences are its parameters


@dataclass(frozen=True)
class Listing:
    """A vector and its entries, as in P = (p_1, ..., p_k)."""

    vector: str
    sequence: str
    length: Node


@dataclass(frozen=True, eq=False)
class Condition:
    """It has a formula, a definition or a kind; or is unread; or only declares its subjects."""

    place: Place
    words: str
    subjects: frozenset[str]
    formula: Node | None = None
    definition: Definition | None = None
    kind: str = ""
    values: Range | None = None  # of a function
    law: Coins | None = None
    listing: Listing | None = None
    likely: Node | None = None  # the usual reading of a value that is unread because it has two
    is_unread: bool = False
    is_partial: bool = False  # its formula is assumed, and says less than the draft does
    is_of_a_law: bool = False  # if it is unread, then only where its subjects are not stated as independent draws
    declares: bool = False  # whether it gives its subjects their whole range
    is_remark: bool = False  # it is not assumed, but a counterexample has to meet it
    has_lapsed: bool = False  # a remark that was once assumed
    is_case: bool = False
    over: tuple[str, ...] = ()  # it holds for all values of these that meet the guards
    guards: tuple[Node, ...] = ()
    lifetime: Lifetime = Lifetime.SCOPE
    mentions: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        own = self.definition
        trees = (*filter(None, [self.formula]), *self.guards, *([own.body] if own else ()), *(self.law or ()))
        local = (*self.over, *((*own.indices, *own.parameters) if own else ()))
        object.__setattr__(self, "mentions", self.subjects.union(*(names_in(tree).difference(local) for tree in trees)))

    def unread(self) -> "Condition":
        return Condition(self.place, self.words, self.subjects, is_unread=True, lifetime=self.lifetime)

    def for_all(self, ranges: Sequence["Condition"]) -> list["Condition"]:
        """For all values of the names that these declare. A range that is not read leaves an unread condition."""
        assert self.formula
        bound = frozenset().union(*(own.subjects for own in ranges)) & variables(self.formula)
        guards = [own.formula for own in ranges if own.formula and own.subjects <= bound and not own.is_remark]
        over, subjects = tuple(sorted({*self.over, *bound})), self.subjects - bound or self.subjects
        general = replace(self, over=over, guards=(*self.guards, *guards), subjects=subjects)
        return [general, *[general.unread()] * any(own.is_unread for own in ranges)]


def hedge(place: Place, words: str) -> Condition:
    return Condition(place, words, frozenset({EVERYTHING}), is_unread=True)


def listings_in(conditions: Iterable[Condition]) -> dict[str, Listing]:
    """By their vectors. One is over once either of its names is declared again."""
    own = ((c.listing, c.subjects) for c in conditions if c.listing and not c.is_remark)
    return {listing.vector: listing for listing, names in own if names == {listing.vector, listing.sequence}}


def names_in(tree: Node) -> frozenset[str]:
    return variables(tree) - CONSTANTS


def free_indices(tree: Node) -> frozenset[str]:
    entries = (part for part in walk(tree) if isinstance(part, Call) and part.head == ENTRY)
    return frozenset().union(*(variables(entry.args[1]) for entry in entries)) & variables(tree)


def sides_of(claim: Node) -> tuple[Node, Node]:
    return (claim.args[0], claim.args[-1]) if isinstance(claim, Call) else (claim, claim)


def is_arithmetic(tree: Node) -> bool:
    """Whether it holds only numbers and their usual functions."""
    heads = (part.head for part in walk(tree) if isinstance(part, Call))
    return all(head in FUNCTIONS or head in (*RELATIONS, "+", "-", "*", "/", "**", "or") for head in heads)


def is_a_name(tree: Node) -> bool:
    return bool(root_name(tree)) and root_name(tree) not in CONSTANTS


def definition_of(head: Node, body: Node) -> Definition | None:
    parameters = head.args[1:] if isinstance(head, Call) and head.head == APPLY else ()
    head, indices = peeled(head.args[0] if isinstance(head, Call) and parameters else head)
    names = [own.name for own in (*indices, *parameters) if isinstance(own, Symbol) and not own.name.endswith("_star")]
    if not is_a_name(head) or len(set(names)) < len(indices) + len(parameters) or root_name(head) in variables(body):
        return None
    return Definition(root_name(head), tuple(names[: len(indices)]), tuple(names[len(indices) :]), body)


def head_name(tree: Node) -> str:
    """Of a name, with any indices and arguments."""
    return root_name(tree.args[0] if isinstance(tree, Call) and tree.head in (APPLY, GRADIENT) else tree)
