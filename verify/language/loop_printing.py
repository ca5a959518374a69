"""Printing a term that binds variables to the members of a collection."""

from itertools import count

from .binding import body_at, generator_parts, shown_name
from .heads import SAMPLE_OF, VECTOR_OF
from .printing import OR, bracketed, shown_row, to_text
from .tree import Call, Node, Symbol, variables, walk


def loop_text(node: Call) -> str:
    """Or that of any other term of a whole theorem that is not printed as a plain call."""
    if node.is_abstract and node.head != VECTOR_OF:
        from .abstract.domains import abstract_text

        return abstract_text(node)
    body, collection, names = shown_generator(node)
    inside = f"{to_text(body)} for {', '.join(map(to_text, names))} in {bracketed(collection, OR)}"
    return f"[{inside}]" if node.head == VECTOR_OF else f"{node.head.removesuffix(' for')}({inside})"


def shown_generator(node: Call) -> tuple[Node, Node, list[Symbol]]:
    """The body, the collection and the variables, under names that hide no other variable of the body."""
    body, collection, names = generator_parts(node)
    others = variables(body).difference(names)
    taken = {shown_name(part) for part in walk(body) if isinstance(part, Symbol) and part.name in others}
    shown = []
    for label in map(shown_name, node.args[2:]):
        numbered = (f"{label}_{k}" for k in count(1))
        shown.append(Symbol(label if label not in taken else next(name for name in numbered if name not in taken)))
        taken.add(shown[-1].name)
    if tuple(variable.name for variable in shown) != names:
        body = body_at(node, *shown)
    return shown_row(body) if node.head == SAMPLE_OF else body, collection, shown
