"""The variables of a whole theorem: their shapes, what their domains say of them, and the means taken to be finite."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..binding import generator
from ..domains import no_domain
from ..errors import InputError
from ..expansion import BUILT_IN, Scope
from ..formulas import TRUE, conjuncts
from ..heads import ALL, FINITE, TOTAL
from ..sorts import Local
from ..statement import located
from ..tree import ZERO, Call, Node, Symbol, variables, walk
from .definedness import finite_means, has_value
from .domains import FUNCTIONS, NAMED, SETS, SUBSETS, Structures, parts_of, vector_length
from .membership import member
from .shapes import local


def with_structures(scope: Scope, declared: Mapping[str, Structures]) -> Scope:
    """A domain may name another variable. So all are first taken as they are written, and then expanded in turn."""
    for name, domain in declared.items():
        with located(f"the domain of {name}"):
            _require_declarable(name, domain.tree, declared)
    known = {name: Local(domain.sort, shape=domain.tree) for name, domain in declared.items()}
    for name in sorted(declared, key=lambda name: isinstance(declared[name].tree, Symbol)):
        current = replace(scope, structures=dict(known))
        with located(f"the domain of {name}"):
            known[name] = local(current.shapes.member(current.any_sort(declared[name].tree, {})))
    return replace(scope, structures=known)


def _require_declarable(name: str, tree: Node, declared: Mapping[str, Structures]) -> None:
    if not parts_of(tree)[0]:
        own = declared.get(tree.name) if isinstance(tree, Symbol) else None
        if not (own and (own.tree == SETS or parts_of(own.tree)[0] == SUBSETS)):
            raise no_domain(Structures(tree).text())
    if name in NAMED and (tree == SETS or parts_of(tree)[0] == SUBSETS):
        raise InputError(f"{name} cannot name a set: it already names a domain")
    if name in variables(tree):
        raise InputError("it depends on itself")
    if parts_of(tree)[0] == FUNCTIONS and name in BUILT_IN and Structures(tree).sort == "function":
        raise InputError(f"{name} cannot name a function: it already has a meaning")


def expanded_domain(name: str, domain: Structures, scope: Scope) -> Structures:
    tree = scope.any_sort(domain.tree, {})
    shapes = scope.shapes
    own = [part for part in conjuncts(member(Symbol(name), tree, shapes)) if part != TRUE]
    if length := vector_length(tree):
        own.insert(0, Call(">=", (length, ZERO)))
    if has_value(tree, shapes) != TRUE:  # a guard that is true, and is defined where the domain is
        own.insert(0, generator(ALL, TRUE, tree, [shapes.new("x", shapes.member(tree))]))
    return Structures(tree, tuple(own))


def assumed_finite(scope: Scope, formulas: Iterable[Node]) -> tuple[Node, ...]:
    found = (condition for formula in formulas for condition in finite_means(formula, scope.shapes))
    # That a sample's rows are predictions and labels is for a proof to show, and no example is tested for these.
    on_means = (each for each in found if any(isinstance(part, Call) and part.head == FINITE for part in walk(each)))
    return tuple(Call(TOTAL, (condition,)) for condition in dict.fromkeys(on_means))
