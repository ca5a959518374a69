"""A draft's names as the plain language can have them."""

from collections.abc import Collection, Mapping

from ...language.expansion import BUILT_IN, NOT_VARIABLES
from ...language.heads import RELATIONS
from ...language.parser import is_name
from ...language.tree import Call, Node, Symbol


def plain_names(names: Collection[str]) -> dict[str, str]:
    """Without the mark of a sequence, and clear of the plain language's own words."""
    renamed: dict[str, str] = {}
    for name in sorted(names):
        new = {"π": "pi_", "u#": "u"}.get(name, name.rstrip("_"))
        if name in NOT_VARIABLES or name[0] in '"#' or (new == name and not _is_reserved(name)):
            continue
        while (new in names and new != name) or new in renamed.values() or _is_reserved(new):
            new += "_"
        renamed[name] = new
    return renamed


def _is_reserved(name: str) -> bool:
    return (
        name in BUILT_IN
        or name in NOT_VARIABLES
        or name in RELATIONS
        or not is_name(name)
        or name in ("at", "space", "reals", "set", "integers", "norm", "inner", "grad")
    )


def with_names(tree: Node, names: Mapping[str, str]) -> Node:
    if isinstance(tree, Symbol):
        return Symbol(names[tree.name]) if tree.name in names else tree
    return Call(tree.head, tuple(with_names(part, names) for part in tree.args)) if isinstance(tree, Call) else tree
