"""Substitution, and the building of terms that bind variables. Nothing here captures a variable."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count

from .heads import BINDERS
from .tree import Call, Node, Symbol, binder_parts, call, is_binder, variables


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    """Replace free variables. Bound ones are renamed, so that nothing is captured."""
    return node if node.free.isdisjoint(values) else _substituted(node, values, frozenset(values), {})


def _substituted(node: Node, values: Mapping[str, Node], names: frozenset[str], done: dict[int, Node]) -> Node:
    """Of a tree that holds one of the names. A part that stands in many places is done once."""
    if not isinstance(node, Call):
        return values[node.name] if isinstance(node, Symbol) else node
    if id(node) not in done:
        if is_binder(node):
            done[id(node)] = _under_binder(node, values)
        else:
            args = [a if a.free.isdisjoint(names) else _substituted(a, values, names, done) for a in node.args]
            done[id(node)] = call(node.head, *args)
    return done[id(node)]


def _under_binder(node: Call, values: Mapping[str, Node]) -> Node:
    body, outer, bound = binder_parts(node)
    names, outer = _names(bound), tuple(substitute(part, values) for part in outer)
    inner = {name: values[name] for name in variables(body).difference(names) if name in values}
    if all(isinstance(value, Symbol) and value.name not in names for value in inner.values()):
        return _assembled(node.head, substitute(body, inner), outer, bound)
    own = [fresh(shown_name(variable)) for variable in bound]
    return bind(node.head, substitute(body, inner | dict(zip(names, own, strict=True))), outer, own)


def map_arguments(node: Call, change: Callable[[Node], Node]) -> Node:
    """With `change` applied to each argument but the bound variables, which get new names for the purpose."""
    if not is_binder(node):
        return call(node.head, *map(change, node.args))
    _, outer, bound = binder_parts(node)
    own = [fresh(shown_name(variable)) for variable in bound]
    return bind(node.head, change(body_at(node, *own)), tuple(map(change, outer)), own)


def replaced(tree: Node, old: Node, new: Node) -> Node:
    """With one subtree, which holds no bound variable, changed wherever it stands."""
    if tree == old or not isinstance(tree, Call):
        return new if tree == old else tree
    return call(tree.head, *(replaced(argument, old, new) for argument in tree.args))


def shown_name(variable: Node) -> str:
    """A variable's name as it was written, without the mark that expansion gives a bound one."""
    return variable.label or variable.name.partition("#")[0] if isinstance(variable, Symbol) else ""


_serial_numbers = count()


def fresh(label: str) -> Symbol:
    """A variable that is in no tree yet."""
    return Symbol(f"#new{next(_serial_numbers)}", label=label)


def bind(head: str, body: Node, outer: Sequence[Node], bound: Sequence[Symbol]) -> Call:
    """Its variables are named after the depth of the body, so trees that differ only in bound names are equal."""
    others = variables(body).difference(variable.name for variable in bound)
    level = next(n for n in count(body.depth) if not any(name.startswith(f"#{n}.") for name in others))
    own = {variable.name: Symbol(f"#{level}.{k}", label=shown_name(variable)) for k, variable in enumerate(bound)}
    return _assembled(head, substitute(body, own), outer, list(own.values()))


def _names(bound: Sequence[Node]) -> tuple[str, ...]:
    """As it is written, a limit may have anything there."""
    return tuple(variable.name if isinstance(variable, Symbol) else "" for variable in bound)


def _assembled(head: str, body: Node, outer: Sequence[Node], bound: Sequence[Node]) -> Call:
    return Call(head, (body, *bound, *outer) if BINDERS[head].bound.start == 1 else (body, *outer, *bound))


def generator(head: str, body: Node, collection: Node, bound: Sequence[Symbol]) -> Call:
    return bind(head, body, [collection], bound)


def generator_parts(node: Call) -> tuple[Node, Node, tuple[str, ...]]:
    """The body, the collection, and the names of the bound variables."""
    body, (collection,), bound = binder_parts(node)
    return body, collection, _names(bound)


def body_at(node: Call, *member: Node) -> Node:
    """A binder's body, with these in place of its variables."""
    body, _, bound = binder_parts(node)
    return substitute(body, dict(zip(_names(bound), member, strict=True)))
