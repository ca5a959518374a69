"""A statement about vectors of given lengths, as one about their entries."""

import math
from collections.abc import Iterable
from itertools import product

from ...checker.interface.proofs import goal_of, new_name, real_statement
from ...checker.outcomes import Undecided
from ...language.binding import substitute
from ...language.domains import Domain, Range, Samples
from ...language.errors import TooLarge
from ...language.statement import Statement
from ...language.tree import ONE, ZERO, Call, Node, Symbol, call, number, rational_value, variables

MAX_CASES = 16
MAX_ENTRIES = 64

Sizes = dict[str, Node]  # a number for each variable on which a length depends


def size_variables(statement: Statement) -> list[str]:
    used = frozenset().union(*map(variables, statement.scope.vectors.values()))
    return [name for name in statement.domains if name in used]


def lengths_at(statement: Statement, sizes: Sizes) -> dict[str, int]:
    values = {name: rational_value(substitute(length, sizes)) for name, length in statement.scope.vectors.items()}
    if None in values.values():
        raise Undecided("the length of a vector is not known")
    return {name: max(int(value or 0), 0) for name, value in values.items()}


def scalar_domains(statement: Statement, sizes: Iterable[str] = ()) -> dict[str, Domain]:
    return {n: d for n, d in statement.domains.items() if isinstance(d, Range | Samples) and n not in sizes}


def with_sizes(statement: Statement, sizes: Sizes) -> Statement:
    """Each entry is a variable, but for the last of a simplex, which is what the others leave of 1."""
    lengths = lengths_at(statement, sizes)
    if sum(lengths.values()) > MAX_ENTRIES:
        raise TooLarge(f"a proof entry by entry takes at most {MAX_ENTRIES} entries")
    domains, values, ranges = scalar_domains(statement, sizes), dict(sizes), list[Node]()
    for name, length in lengths.items():
        is_simplex = name in statement.simplices and length > 0
        entries: list[Node] = []
        for position in range(length - is_simplex):
            entry = Symbol(new_name(f"{name}_{position}", [*statement.domains, *domains]))
            if is_simplex:
                ranges += [Call(">", (entry, ZERO)), Call("<", (entry, _rest(entries)))]
            domains[entry.name] = Range()
            entries.append(entry)
        values[name] = Call(",", (*entries, _rest(entries)) if is_simplex else tuple(entries))
    guards = (substitute(guard, values) for guard in statement.guards)
    return real_statement(statement, domains, substitute(statement.claim, values), (*ranges, *guards))


def _rest(entries: Iterable[Node]) -> Node:
    return call("+", ONE, *(call("-", entry) for entry in entries))


def every_size(statement: Statement) -> list[Sizes] | None:
    """All that the guards allow, and perhaps more. None if they are too many."""
    region, names = goal_of(statement).advanced().region, size_variables(statement)
    bounds = [region.enclose(Symbol(name)).integers() for name in names]
    if any(b.is_empty or b.high >= b.low + MAX_CASES for b in bounds):
        return None
    ranges = [range(int(b.low), int(b.high) + 1) for b in bounds]
    if math.prod(map(len, ranges)) > MAX_CASES:
        return None
    return [dict(zip(names, map(number, values), strict=True)) for values in product(*ranges)]
