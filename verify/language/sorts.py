"""What kind of thing an expanded tree stands for."""

from collections.abc import Mapping
from dataclasses import dataclass

from .errors import InputError
from .functions import COLLECTIONS
from .heads import DOMAIN, FILTER, ITERATE, PREDICATES, RELATIONS, SAMPLE_OF, VECTOR_OF
from .tree import Call, Node, Symbol

SORT_NAMES = {
    "number": "a number",
    "formula": "a relation such as a <= b",
    "sample": "a sample",
    "vector": "a list of values",
    "space": "a vector of the space",
    "member": "a member of a set",
    **{sort: f"a {sort}" for sort in ("function", "collection", "sequence", "set", "subset", "distribution")},
}
_BY_HEAD = {
    **dict.fromkeys((*RELATIONS, *PREDICATES, "and", "or"), "formula"),
    **dict.fromkeys(("sample", SAMPLE_OF), "sample"),
    **dict.fromkeys((",", VECTOR_OF), "vector"),
    **dict.fromkeys((*COLLECTIONS, DOMAIN, FILTER, "independent"), "collection"),
}


@dataclass(frozen=True)
class Local:
    """What is known of a variable."""

    sort: str
    whole: bool = False
    length: Node | None = None
    unordered: bool = False  # a sample of which only the counts are known
    shape: Node | None = None  # its domain, if it is of a sort that only whole theorems have


def sort_of(tree: Node, known: Mapping[str, Local]) -> str:
    if not isinstance(tree, Call):
        return known[tree.name].sort if isinstance(tree, Symbol) and tree.name in known else "number"
    match tree if tree.head in ("if", ITERATE) else None:
        case Call("if", (_, like, _)):
            return sort_of(like, known)
        case Call(head, (_, Call("steps", (like, _)), *_)) if head == ITERATE:
            return sort_of(like, known)
    return _BY_HEAD.get(tree.head, "number")


def check_count(name: str, wanted: int, given: int) -> None:
    if given != wanted:
        raise InputError(f"{name} takes {wanted} argument{'' if wanted == 1 else 's'}, not {given}")
