"""Limits that the limit laws do not give: a bounded part, times one that tends to 0, tends to 0."""

from collections.abc import Callable

from ..language.binding import map_arguments
from ..language.tree import ZERO, Call, Node, Symbol, call, difference, variables
from .algebra.normal_form import Signs, expanded
from .algebra.terms import Terms, sum_tree
from .outcomes import Undecided


def squeezed(tree: Node, limit_of: Callable[[Node], Node], signs: Signs) -> Node:
    """A tree with the same limit. Each sine, cosine or fractional part that has none stands as a bounded unknown."""
    unknowns: dict[Node, Symbol] = {}

    def hidden(part: Node) -> Node:
        if not isinstance(part, Call):
            return part
        if part.head not in ("sin", "cos", "floor") or _has_limit(part, limit_of):
            return map_arguments(part, hidden)
        unknown = unknowns.setdefault(part, Symbol(f"#bounded{len(unknowns)}"))
        return difference(hidden(part.args[0]), unknown) if part.head == "floor" else unknown

    general, names = hidden(tree), {unknown.name for unknown in unknowns.values()}
    if not names or names & variables(tree):
        raise Undecided("there is no rule for this limit")
    top, bottom = expanded(general, lambda part: frozenset({-1, 0, 1}) if names & variables(part) else signs(part))
    below, kept = sum_tree(bottom), Terms()
    for powers, coefficient in top.items():
        rest = tuple((base, n) for base, n in powers if not (base in unknowns.values() and n > 0))
        term = call("/", sum_tree({rest: coefficient}), below)
        if names & variables(term) or (rest != powers and signs(limit_of(term)) != {0}):
            raise Undecided("a part that has no limit is not squeezed to 0")
        kept |= {powers: coefficient} if rest == powers else {}
    return call("/", sum_tree(kept), below) if kept else ZERO


def _has_limit(tree: Node, limit_of: Callable[[Node], Node]) -> bool:
    try:
        limit_of(tree)
    except Undecided:
        return False
    return True
