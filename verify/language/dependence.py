"""What a loop's variable depends on.

`diff` and `limit` hold every other variable fixed. That has a second reading if one of those stands for values that
vary with the binder's own variable, so such a statement is refused.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from .binding import generator_parts
from .errors import InputError
from .heads import SAMPLE_OF
from .tree import Call, Node, Symbol, variables

Names = frozenset[str]


@dataclass
class HeldFixed:
    """The variables that one diff or limit takes for constants, and those on which they are known to depend."""

    binder: str
    variable: str
    names: Names

    def follow(self, name: str, sources: Iterable[str]) -> None:
        """Take into account that the values of `name` are made from these variables."""
        self.names = self.names.union(sources) if name in self.names else self.names

    def require_constant(self) -> None:
        if self.variable in self.names:
            raise InputError(f"{self.binder} is ambiguous: a loop gives it values that vary with {self.variable}")


def labels_of(sample: str) -> str:
    """A name for the labels of a variable's rows, which often depend on less than the rows do."""
    return f"labels of {sample}"


def sources_of(collection: Node, count: int) -> list[Names]:
    """For each of the `count` parts of a member, the variables from which its values are made."""
    return [_sources(collection, place, count) for place in range(count)]


def _sources(collection: Node, place: int, count: int) -> Names:
    match collection:
        case Symbol(name) if (place, count) == (1, 2):
            return frozenset({labels_of(name)})
        case Call("iid", (sample, draws)):
            return variables(draws).union(*sources_of(sample, 2))
        case Call("if", (condition, *branches)):
            return variables(condition).union(*(_sources(branch, place, count) for branch in branches))
        case Call("sample" | ",", members) if count > 1:
            return frozenset().union(*(_part(member, place) for member in members))
        case Call(head) if head == SAMPLE_OF:
            row, inner, names = generator_parts(collection)
            used = _part(row, place)
            passed_on = zip(names, sources_of(inner, len(names)), strict=True)
            return used.difference(names).union(*(sources for name, sources in passed_on if name in used))
    return variables(collection)


def _part(member: Node, place: int) -> Names:
    is_tuple = isinstance(member, Call) and member.head == "," and place < len(member.args)
    return variables(member.args[place] if isinstance(member, Call) and is_tuple else member)
