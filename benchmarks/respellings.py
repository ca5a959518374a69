"""The same statement as another author might have written it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from verify.language.binding import substitute
from verify.language.domains import Range, parse_domain
from verify.language.heads import RELATIONS
from verify.language.parser import parse
from verify.language.printing import to_text
from verify.language.statement import read_statement
from verify.language.tree import ONE, ZERO, Call, Node, Symbol, call, difference, number

Row = dict[str, Any]
_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def scaled(row: Row) -> Row:
    """Both sides times a positive variable, or times 3 if there is none."""
    lows = {name: domain for name, domain in _domains(row).items() if isinstance(domain, Range)}
    positive = (name for name, d in lows.items() if d.low == ONE or (d.low == ZERO and d.low_open))
    factor = next(map(Symbol, positive), number(3))
    return _each_relation(
        row, lambda head, left, right: Call(head, (call("*", factor, left), call("*", factor, right)))
    )


def moved(row: Row) -> Row:
    """Every term on one side, and the relation turned round."""
    return _each_relation(row, lambda head, left, right: Call(_TURNED.get(head, head), (difference(right, left), ZERO)))


def renamed(row: Row) -> Row:
    """New names, in the opposite alphabetical order."""
    new = {name: f"v{place}" for place, name in enumerate(sorted(_domains(row), reverse=True))}
    row = _with_values(row, {old: Symbol(name) for old, name in new.items()})
    return row | {"vars": {new[name]: domain for name, domain in row["vars"].items()}}


def shifted(row: Row) -> Row:
    """The first variable counts from one further."""
    for name, domain in _domains(row).items():
        if isinstance(domain, Range):
            low, high = (end and call("+", end, ONE) for end in (domain.low, domain.high))
            row = _with_values(row, {name: difference(Symbol(name), ONE)})
            return row | {"vars": row["vars"] | {name: replace(domain, low=low, high=high).text()}}
    return row


RESPELLINGS = (scaled, moved, renamed, shifted)


def _domains(row: Row) -> dict[str, Any]:
    stated = read_statement(row["claim"], row["vars"], row.get("assume", [])).to_json()
    return {name: parse_domain(text) for name, text in stated["vars"].items()}


def _each_relation(row: Row, change: Callable[[str, Node, Node], Node]) -> Row:
    def changed(formula: Node) -> Node:
        assert isinstance(formula, Call)
        is_relation = formula.head in RELATIONS
        return (
            change(formula.head, *formula.args)
            if is_relation
            else Call(formula.head, tuple(map(changed, formula.args)))
        )

    return row | {"claim": to_text(changed(parse(row["claim"])))}


def _with_values(row: Row, values: Mapping[str, Node]) -> Row:
    def of_domain(domain: Range) -> str:
        low, high = (end and substitute(end, values) for end in (domain.low, domain.high))
        return replace(domain, low=low, high=high).text()

    claim, *assume = (to_text(substitute(parse(text), values)) for text in (row["claim"], *row.get("assume", [])))
    return row | {"claim": claim, "assume": assume, "vars": {name: of_domain(d) for name, d in _domains(row).items()}}
