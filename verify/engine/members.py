"""The members that a proof's lines name: after any(rel for c in C), later lines may use c."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..language.errors import InputError
from ..language.heads import ALL, ANY
from ..language.parser import parse
from ..language.printing import to_text
from ..language.statement import Statement
from ..language.tree import Call, Node, Symbol, binder_parts, is_binder, variables, walk


def named_members(statement: Statement, steps: Sequence[object]) -> Iterator[tuple[int, Call, Statement]]:
    """For each step that names one: its place, the step as written, and the statement with that variable."""
    for place, step in enumerate(steps):
        written = parse(step) if isinstance(step, str) and "any" in step else None
        if not (isinstance(written, Call) and written.head == ANY and isinstance(own := written.args[-1], Symbol)):
            continue
        loop, taken = statement.expand(written, "formula"), {*statement.domains, *statement.scope.definitions}
        # A loop over a vector's entries runs over their indices, and so has no variable of this name.
        if isinstance(loop, Call) and loop.head == ANY and getattr(loop.args[2], "label", "") == own.name not in taken:
            from ..checker.interface.abstract import declaring

            _require_unused(own.name, statement)
            statement = declaring(statement, own.name, replace(statement.scope).shapes.member(loop.args[1]))
            yield place, written, statement


def _require_unused(member: str, statement: Statement) -> None:
    """In a line that stands alone, the definition would read it as a free variable."""
    for name, definition in statement.scope.definitions.items():
        calls = [part for part in walk(definition.body) if isinstance(part, Call)]
        bound = {own for call in calls if is_binder(call) for part in binder_parts(call)[2] for own in variables(part)}
        if member in (variables(definition.body) | {call.head for call in calls} - bound) - set(definition.parameters):
            raise InputError(f"the definition of {name} uses {member}, which a step names: pass it as an argument")


def with_members(statement: Statement, steps: Sequence[object]) -> Statement:
    return [statement, *(widened for _, _, widened in named_members(statement, steps))][-1]


def closed(line: str, earlier: Sequence[Call]) -> str:
    """A line about named members, as one about all members that are as the steps which name them say."""
    tree: Node = parse(line)
    for step in reversed(earlier):
        relation, source, member = step.args
        if variables(member) & (variables(tree) | {part.head for part in walk(tree) if isinstance(part, Call)}):
            tree = Call(ALL, (Call("implies", (relation, tree)), source, member))
    return to_text(tree)
