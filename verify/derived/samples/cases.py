"""Which columns a formula about a row needs, the cases of their labels, and the facts about them."""

from collections.abc import Mapping, Sequence

from ...checker.interface.proofs import spend
from ...checker.interface.samples import Case, Rows
from ...checker.interface.sequents import MAX_FACTS
from ...language.binding import substitute
from ...language.errors import TooLarge
from ...language.tree import Node, variables

MAX_CASES = 64


def used_columns(rows: Rows, trees: Sequence[Node]) -> tuple[str, ...]:
    """Those in these trees, and those that their facts speak of."""
    spend(len(rows.columns) / 50 + sum(tree.size for tree in trees) / 5)
    names = frozenset().union(*map(variables, trees))
    names |= {rows.predictions[q.sample].symbol.name for q in rows.extremes if q.symbol.name in names}
    for name in reversed(rows.columns):
        if name in names:
            column = rows.columns[name]
            names = names.union(*map(variables, column.facts), [column.point.symbol.name] if column.point else [])
    return tuple(name for name in rows.columns if name in names)


def cases_of(rows: Rows, tree: Node) -> list[Case]:
    """Values for the labels and marks that the tree needs. Every row is in one of these cases."""
    cases: list[Case] = [{}]
    for sample in reversed(rows.labels):  # children first, since their cases bring in their parents
        cases = [
            {name: substitute(value, option) for name, value in case.items()} | option
            for case in cases
            for option in rows.options(sample, used_columns(rows, [substitute(tree, case)]))
        ]
        if len(cases) > MAX_CASES:
            raise TooLarge(f"a row has more than {MAX_CASES} cases")
    return cases


def columns_in_case(rows: Rows, tree: Node, case: Mapping[str, Node]) -> tuple[str, ...]:
    names = used_columns(rows, [substitute(tree, case)])
    if len(names) > MAX_FACTS:
        raise TooLarge(f"a premise speaks of more than {MAX_FACTS} variables of a row")
    return names


def facts_in_case(rows: Rows, names: tuple[str, ...], case: Mapping[str, Node], with_twin: bool) -> dict[Node, Node]:
    """Each that speaks of no label in this case, with the fact that it comes from."""
    labels = {name for label in rows.labels.values() for name in (label.name, rows.twins[label.name].name)}
    each = ((substitute(fact, case), fact) for fact in rows.facts(names, with_twin))
    return {fact: source for fact, source in each if labels.isdisjoint(variables(fact))}


def known_on_a_row(rows: Rows, tree: Node, case: Mapping[str, Node], with_twin: bool = False) -> list[Node]:
    """What holds on a row in this case, of the columns that the tree then uses; and on any second row."""
    return list(facts_in_case(rows, columns_in_case(rows, tree, case), case, with_twin))
