"""A statement on a page: its claim on display, and then what it ranges over."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from ..language.printing import to_text
from ..language.statement import read_statement
from ..language.tree import Call, Node, Symbol
from ..notation.latex import domain_latex, to_latex, with_all_subscripts
from ..notation.text import MEASURABILITY, finite_means, with_draws
from .blocks import Block, Display, Line, Math, Part, bullets, joined
from .formulas import standing_alone

_LONG = 150  # characters


def claim_of(statement: Mapping[str, Any]) -> Node:
    return read_statement(**statement).written.claim


def statement_blocks(statement: Mapping[str, Any]) -> list[Block]:
    read = read_statement(**statement)
    written = read.written
    ranges = []
    for domain, alike in groupby(written.domains, written.domains.__getitem__):
        symbols = list(map(Symbol, alike))
        latex = rf"{', '.join(map(to_latex, symbols))} \in {domain_latex(domain)}"
        ranges.append(Math(latex, f"{', '.join(map(to_text, symbols))} in {domain.text()}"))
    names = [*written.domains, *read.scope.definitions]
    is_clear = not any(other.startswith(f"{name}_") for name in names for other in names)

    def math(tree: Node) -> Math:
        return Math(standing_alone(with_all_subscripts(tree) if is_clear else tree), to_text(tree))

    definitions = [math(Call("==", (d.head(name), d.body))) for name, d in read.scope.definitions.items()]
    assumed = list(map(math, (*written.assumptions, *finite_means(read))))
    clauses = {"for all ": ranges, "assuming ": assumed, "where ": definitions}
    claim = math(written.claim)
    convention = [Line((MEASURABILITY,))] if with_draws(statement) else []
    listed = _clauses({lead: own for lead, own in clauses.items() if own})
    return [Display(claim.latex, claim.text), *listed, *convention]


def _clauses(clauses: Mapping[str, list[Math]]) -> list[Block]:
    """One sentence, or a list if that would be long."""
    if sum(len(entry.text) for entries in clauses.values() for entry in entries) > _LONG:
        groups = {lead: [own] if lead == "for all " else [[entry] for entry in own] for lead, own in clauses.items()}
        return bullets((lead, *joined(entries)) for lead, own in groups.items() for entries in own)
    parts: list[Part] = [part for lead, entries in clauses.items() for part in ("; ", lead, *joined(entries))]
    return [Line((*parts[1:], "."))] if parts else []
