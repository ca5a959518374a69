"""A whole statement: a claim, its variables, its assumptions and its definitions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from .domains import Domain, Range, Samples, Vectors, parse_domain
from .errors import InputError, TooLarge
from .expansion import BUILT_IN, NOT_VARIABLES, Definition, Scope
from .functions import UNRESERVED
from .parser import is_name, parse
from .printing import to_text
from .tree import Call, Node, Symbol, is_whole, variables, walk

MAX_VARIABLES = 16
MAX_ASSUMPTIONS = 64
MAX_DEFINITIONS = 64


@dataclass(frozen=True)
class Written:
    """The parts of a statement as its author wrote them, less the definitions that it does not use."""

    claim: Node
    domains: Mapping[str, Domain]
    assumptions: tuple[Node, ...]
    definitions: Mapping[Node, Node]


@dataclass(frozen=True)
class Statement:
    """For all values in `domains` that meet the `assumptions`, the `claim` is defined and true.

    The trees are expanded, and each domain comes after the variables that it uses.
    """

    claim: Node
    domains: Mapping[str, Domain]
    assumptions: tuple[Node, ...]
    scope: Scope
    written: Written
    finite_means: tuple[Node, ...] = ()  # the claim is read only for the distributions under which these hold

    @property
    def is_abstract(self) -> bool:
        return bool(self.scope.structures) or any(tree.is_abstract for tree in (self.claim, *self.guards))

    @property
    def guards(self) -> tuple[Node, ...]:
        """What restricts the real variables, in the order in which it is read."""
        ranges = ((name, d) for name, d in self.domains.items() if not isinstance(d, Samples))
        return (*(c for name, d in ranges for c in d.constraints(name)), *self.finite_means, *self.assumptions)

    @property
    def simplices(self) -> list[str]:
        return [name for name, d in self.domains.items() if isinstance(d, Vectors) and d.kind == "simplex"]

    @property
    def parts(self) -> list[Node]:
        """Each distinct subtree of the claim and the guards, children before their parent."""
        return list(dict.fromkeys(part for tree in (self.claim, *self.guards) for part in walk(tree)))

    def read(self, text: str, sort: str) -> Node:
        """Further text in this statement's variables and definitions."""
        return self.expand(parse(text), sort)

    def expand(self, written: Node, sort: str) -> Node:
        tree = replace(self.scope, declared=frozenset(self.domains)).expand(written, sort)
        if strangers := variables(tree) - self.domains.keys():
            raise InputError(f"{min(strangers)} is not a variable of the statement")
        return tree

    def to_json(self, also: Iterable[Node] = ()) -> dict[str, Any]:
        """The arguments from which `read_statement` builds this statement again.

        It keeps only the definitions that it uses, and those that are used by the written trees in `also`.
        """
        own = (_signature(head)[0] for head in self.written.definitions)
        kept = _definitions_used(also, self.scope.definitions).union(own)
        return {
            "claim": to_text(self.written.claim),
            "vars": {name: domain.text() for name, domain in self.written.domains.items()},
            "assume": [to_text(assumption) for assumption in self.written.assumptions],
            "where": {
                to_text(d.head(name)): to_text(d.body) for name, d in self.scope.definitions.items() if name in kept
            },
        }


def read_statement(
    claim: str,
    vars: Mapping[str, str] | None = None,
    assume: Sequence[str] = (),
    where: Mapping[str, str] | None = None,
) -> Statement:
    vars, where = _texts("vars", vars, MAX_VARIABLES), _texts("where", where, MAX_DEFINITIONS)
    if not isinstance(claim, str):
        raise InputError(f"a statement must be text or a SymPy relation, not {type(claim).__name__}")
    if not isinstance(assume, list | tuple) or not all(isinstance(text, str) for text in assume):
        raise InputError("assume must be a list of relations")
    if len(assume) > MAX_ASSUMPTIONS:
        raise TooLarge(f"there are more than {MAX_ASSUMPTIONS} assumptions")
    definitions = _definitions(where)
    declared = {name: _domain(name, text, definitions) for name, text in vars.items()}
    scope = Scope(
        definitions,
        integers=frozenset(name for name, d in declared.items() if isinstance(d, Range) and d.whole),
        samples=frozenset(name for name, d in declared.items() if isinstance(d, Samples)),
        declared=frozenset(declared),
    )
    if structured := {name: d for name, d in declared.items() if not isinstance(d, Range | Samples | Vectors)}:
        from .abstract.declarations import with_structures

        scope = with_structures(scope, structured)
    lengths = {name: _length(name, d, scope) for name, d in declared.items() if isinstance(d, Vectors)}
    scope = replace(scope, vectors=lengths)
    written = [parse(text) for text in (claim, *assume)]
    formulas = [scope.expand(tree, "formula") for tree in written]
    domains = {name: _expanded(name, domain, scope) for name, domain in declared.items()}
    used = frozenset().union(*map(variables, formulas), *(domain.uses for domain in domains.values()))
    domains |= dict.fromkeys(sorted(used - domains.keys()), Range())
    if len(domains) > MAX_VARIABLES:
        raise TooLarge(f"there are more than {MAX_VARIABLES} variables")
    for head in (p.head for tree in formulas for p in walk(tree) if isinstance(p, Call) and p.head in UNRESERVED):
        if head in domains:
            raise InputError(f"{head} is a variable here, and no function: write {head}*(...) for a product")
    order = _in_order(domains)
    ends = (end for d in declared.values() if isinstance(d, Range) for end in (d.low, d.high) if end)
    sizes = (d.length for d in declared.values() if isinstance(d, Vectors))
    needed = _definitions_used([*written, *ends, *sizes, *(d.tree for d in structured.values())], definitions)
    finite: tuple[Node, ...] = ()
    if structured or any(tree.is_abstract for tree in formulas):
        from .abstract.declarations import assumed_finite

        finite = assumed_finite(scope, formulas)
    return Statement(
        claim=formulas[0],
        domains={name: domains[name] for name in order},
        assumptions=tuple(formulas[1:]),
        scope=scope,
        finite_means=finite,
        written=Written(
            claim=written[0],
            domains={name: declared.get(name, Range()) for name in order},
            assumptions=tuple(written[1:]),
            definitions={d.head(name): d.body for name, d in definitions.items() if name in needed},
        ),
    )


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say where an input error arose."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def _texts(what: str, given: object, most: int) -> Mapping[str, str]:
    if given is None:
        return {}
    if not isinstance(given, Mapping) or not all(isinstance(t, str) for pair in given.items() for t in pair):
        raise InputError(f"{what} must be a dict whose keys and values are text")
    if len(given) > most:
        raise TooLarge(f"{what} has more than {most} entries")
    return given


def _definitions(where: Mapping[str, str]) -> dict[str, Definition]:
    definitions = {}
    for left, body in where.items():
        with located(f"the definition of {left[:40]!r}"):
            name, parameters = _signature(parse(left))
            if name in BUILT_IN | NOT_VARIABLES:
                raise InputError(f"{name} is a built-in name, which a definition may not shadow")
            if name in definitions:
                raise InputError(f"{name} is defined twice")
            definitions[name] = Definition(parameters, parse(body))
    return definitions


def _signature(head: Node) -> tuple[str, tuple[str, ...]]:
    if isinstance(head, Symbol):
        return head.name, ()
    if isinstance(head, Call) and is_name(head.head):
        names = tuple(a.name for a in head.args if isinstance(a, Symbol) and a.name not in NOT_VARIABLES)
        if len(set(names)) == len(head.args):
            return head.head, names
    raise InputError("the left side must be a name, or a name with distinct parameters such as f(x, y)")


def _domain(name: str, text: str, definitions: Mapping[str, Definition]) -> Domain:
    if not is_name(name):
        raise InputError(f"{name[:40]!r} is not a variable name")
    if name in NOT_VARIABLES or name in definitions:
        raise InputError(f"{name} cannot be a variable: it already has a meaning")
    with located(f"the domain of {name}"):
        return parse_domain(text)


def _length(name: str, domain: Vectors, scope: Scope) -> Node:
    with located(f"the domain of {name}"):
        length = scope.expand(domain.length, "number")
        if not is_whole(length, scope.integers):
            raise InputError(f"{to_text(domain.length)} must be a whole number, or be declared as integers [1, oo)")
        return length


def _expanded(name: str, domain: Domain, scope: Scope) -> Domain:
    with located(f"the domain of {name}"):
        if isinstance(domain, Range):
            low, high = (end and scope.expand(end, "number") for end in (domain.low, domain.high))
            return replace(domain, low=low, high=high)
        if isinstance(domain, Vectors):
            return replace(domain, length=scope.vectors[name])
        if not isinstance(domain, Samples):
            from .abstract.declarations import expanded_domain

            return expanded_domain(name, domain, scope)
        if domain.parent and domain.parent not in scope.samples:
            raise InputError(f"{domain.parent} is not declared as a sample")
        return domain


def _in_order(domains: Mapping[str, Domain]) -> list[str]:
    """The declared order, changed only as far as the domains' ends require."""
    try:
        TopologicalSorter({name: sorted(domain.uses) for name, domain in domains.items()}).prepare()
    except CycleError as error:
        raise InputError(f"the domain of {error.args[1][0]} depends on itself") from None
    order: list[str] = []
    while len(order) < len(domains):
        order.append(next(n for n, d in domains.items() if n not in order and d.uses.issubset(order)))
    return order


def _definitions_used(trees: Iterable[Node], definitions: Mapping[str, Definition]) -> set[str]:
    used: set[str] = set()
    pending: list[tuple[Node, tuple[str, ...]]] = [(tree, ()) for tree in trees]
    while pending:
        tree, parameters = pending.pop()
        names = {n.head.removesuffix(" for") for n in walk(tree) if isinstance(n, Call)} | (
            variables(tree) - set(parameters)
        )
        for name in (names & definitions.keys()) - used:
            used.add(name)
            pending.append((definitions[name].body, definitions[name].parameters))
    return used
