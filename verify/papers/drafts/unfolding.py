"""A draft's definitions, put in. A name in a definition means what it means where the definition is used."""

from collections.abc import Iterable, Mapping, Sequence

from ...language.binding import fresh, substitute
from ...language.errors import InputError
from ...language.heads import APPLY, ENTRY
from ...language.tree import Call, Node, Number, Symbol, binder_parts, call, is_binder, variables
from ...notation.reader.heads import DERIVATIVE, EVERYWHERE, FUNCTION_OF, GRADIENT, OPAQUE, is_opaque, plain_text
from ...notation.reader.indices import shifted
from ...notation.reader.usage import peeled, root_name
from .conditions import Condition, Definition, listings_in

MAX_DEPTH = 25


class Definitions:
    def __init__(self, conditions: Sequence[Condition]) -> None:
        self._listings = listings_in(conditions)
        self.sources = {c.definition.name: c for c in conditions if c.definition and not c.is_remark}
        self._known: Mapping[str, Definition] = {name: c.definition for name, c in self.sources.items() if c.definition}
        self.used: set[str] = set()

    def apart(self, indices: Iterable[str]) -> dict[str, Node]:
        """New names for the indices that a constant's definition also uses: eta = 1/t does not vary with a sum's t."""
        constants = (own for own in self._known.values() if not (own.indices or own.parameters))
        used = frozenset().union(*(variables(own.body) for own in constants))
        return {index: Symbol(f"{index}_index") for index in indices if index in used}

    def unfolded(self, tree: Node, hidden: frozenset[str] = frozenset(), depth: int = 0) -> Node:
        """`hidden` holds the bound variables and the parameters around the tree."""
        if depth > MAX_DEPTH:
            raise InputError("its definitions refer to each other without end")
        if isinstance(tree, Number) or (isinstance(tree, Call) and tree.head == EVERYWHERE):
            return tree
        if isinstance(tree, Call) and tree.head == "diff" and len(tree.args) == 2:
            tree = Call("diff", (*tree.args, tree.args[1]))
        if (value := self._put_in(tree, hidden, depth)) is not None or isinstance(tree, Symbol):
            return tree if value is None else value
        if is_opaque(tree):  # its text keeps its names, so a definition among them only tells it from its like
            return Call(tree.head, tuple(self._mark(name, hidden, depth) for name in tree.args))
        if is_binder(tree) and getattr(tree.args[1], "head", "") == "range":
            names = self.apart(variables(tree.args[2]))
            tree = Call(tree.head, (substitute(tree.args[0], names), tree.args[1], substitute(tree.args[2], names)))
        if is_binder(tree):
            body, _, bound = binder_parts(tree)
            inner = self.unfolded(body, hidden.union(*map(variables, bound)), depth)
            own = slice(1, 2) if tree.head == "diff" else slice(2, None) if tree.head != "limit" else slice(1, 2)
            places = range(len(tree.args))[own]
            return Call(
                tree.head,
                (inner, *(a if k in places else self.unfolded(a, hidden, depth) for k, a in enumerate(tree.args) if k)),
            )
        return rebuilt(tree, [self.unfolded(argument, hidden, depth) for argument in tree.args])

    def _mark(self, name: Node, hidden: frozenset[str], depth: int) -> Node:
        own = self._known.get(name.name) if isinstance(name, Symbol) else None
        return name if own and (own.indices or own.parameters) else self.unfolded(name, hidden, depth)

    def _put_in(self, tree: Node, hidden: frozenset[str], depth: int) -> Node | None:
        is_applied = isinstance(tree, Call) and tree.head in (APPLY, DERIVATIVE, GRADIENT)
        head, given = (
            (tree.args[0], tree.args[1 + (tree.head == DERIVATIVE) :])
            if is_applied and isinstance(tree, Call)
            else (tree, ())
        )
        head, indices = peeled(head)
        own = self._known.get(head.name) if isinstance(head, Symbol) and head.name not in hidden else None
        if own is None or len(indices) != len(own.indices) or (given and not own.parameters):
            return None
        if own.length is not None:
            listings = (self._listings.get(a.name) for a in given if isinstance(a, Symbol) and a.name not in hidden)
            sequences = tuple(Symbol(each.sequence) for each in listings if each and each.length == own.length)
            if not len(sequences) == len(given) == len(own.parameters):
                parts = (self.unfolded(part, hidden, depth) for part in (*indices, *given))
                others = sorted(variables(own.body).difference(own.indices, own.parameters))
                return Call(f"{OPAQUE}{plain_text(tree)}", (*parts, *map(Symbol, others)))
            given = sequences
        self.used.add(own.name)
        names = self.apart(own.indices)
        local = (*(root_name(names.get(index, Symbol(index))) for index in own.indices), *own.parameters)
        body = self.unfolded(substitute(own.body, names), hidden.union(local), depth + 1)
        values = dict(zip(local, (self.unfolded(part, hidden, depth) for part in (*indices, *given)), strict=False))
        if len(given) == len(own.parameters) and not (isinstance(tree, Call) and tree.head in (DERIVATIVE, GRADIENT)):
            return tidied(substitute(body, values))
        if len(own.parameters) != 1 or given[1:] or (isinstance(tree, Call) and tree.head == GRADIENT):
            return Call(
                f"{OPAQUE}{plain_text(tree)}",
                (*values.values(), *map(Symbol, sorted(variables(body).difference(local)))),
            )
        variable = fresh(own.parameters[0])
        body = tidied(substitute(body, values | {own.parameters[0]: variable}))
        if not (given and isinstance(tree, Call) and isinstance(order := tree.args[1], Number)):
            return Call(FUNCTION_OF, (body, Call(EVERYWHERE, (variable,)), variable))
        for _ in range(int(order.value) - 1):
            body = Call("diff", (body, variable, variable))
        return Call("diff", (body, variable, values[own.parameters[0]]))


def rebuilt(tree: Call, args: Iterable[Node]) -> Node:
    """With other arguments, and with the numbers of an index added up, so that x[t + 1 - 1] is x[t]."""
    parts = list(args)
    if tree.head in (ENTRY, "range"):
        parts[tree.head == ENTRY :] = [shifted(part, 0) for part in parts[tree.head == ENTRY :]]
    return call(tree.head, *parts)


def tidied(tree: Node) -> Node:
    return rebuilt(tree, map(tidied, tree.args)) if isinstance(tree, Call) else tree
