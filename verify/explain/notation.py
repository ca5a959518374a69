"""What a page must say of its own notation: letters for long terms, and functions that the claim does not have."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..documents.blocks import Equal, Line
from ..language.binding import replaced, shown_name
from ..language.functions import FUNCTIONS, UNRESERVED
from ..language.heads import REDUCTIONS
from ..language.parser import parse
from ..language.statement import Statement
from ..language.tree import Call, Node, Symbol, variables, walk
from ..numeric.simplify import length
from .narration import Told, is_short, listed
from .tidying import in_formulas

THEN = ". Then"  # ends a line whose sentence goes on in the next
WIDE, LONG_TERM = 110, 24  # characters
OFTEN = 4

_LETTERS = "STUV"
_ELEMENTARY = frozenset({"exp", "log", "sqrt", "sin", "cos", "abs", "min", "max", "if"})


def formulas_in(lines: Sequence[Any]) -> list[Node]:
    found: list[Node] = []

    def noted(tree: Node) -> Node:
        found.append(tree)
        return tree

    in_formulas(list(lines), noted)
    return found


def with_long_terms_named(lines: list[Told], statement: Statement) -> list[Told]:
    """On a wide page, a sum or a mean that comes often gets a letter, unless it depends on a local variable."""
    shown = {shown_name(part) for tree in formulas_in(lines) for part in walk(tree)}
    taken = {*shown, *statement.domains, *statement.scope.definitions}
    for letter in (Symbol(name) for name in _LETTERS if name not in taken):
        main = [line for line in lines if not line.is_aside]
        counts = Counter(part for part in _calls(formulas_in(main)) if _may_be_named(part, statement))
        often = [term for term, count in counts.items() if count >= OFTEN]
        if not often or is_short(main, len(main), WIDE):
            break
        term = max(often, key=lambda own: counts[own] * length(own))
        named = in_formulas(lines, partial(replaced, old=term, new=letter))
        first = next(place for place, line in enumerate(named) if line != lines[place] and not line.is_aside)
        lines = _introduced(named, first, Equal((letter, term)))
    return lines


def _may_be_named(term: Call, statement: Statement) -> bool:
    return term.head in REDUCTIONS and term.free <= set(statement.domains) and length(term) >= LONG_TERM


def _introduced(lines: list[Told], first: int, naming: Equal) -> list[Told]:
    """At the outermost level, so that the letter still stands after the part that first has it."""
    place = max((k for k in range(first + 1) if not (lines[k].depth or lines[k].is_aside)), default=0)
    before = lines[place - 1] if place else None
    if isinstance(before, Line) and before.parts[-1] == THEN:
        opening = replace(before, parts=(*before.parts[:-1], ". Write ", naming, THEN))
        return [*lines[: place - 1], opening, *lines[place:]]
    while place and getattr(lines[place], "parts", ())[:1] == ("and ",):
        place = max((k for k in range(place) if not (lines[k].depth or lines[k].is_aside)), default=0)
    return [*lines[:place], Line(("Write ", naming, ".")), *lines[place:]]


def recalled_definitions(lines: Sequence[Told], statement: Statement) -> list[Told]:
    """Of the statement's functions that the proof writes through a special function."""
    stated = dict.fromkeys(part.head for part in _calls([statement.written.claim, *statement.written.assumptions]))
    new = {part.head for part in _calls(formulas_in([line for line in lines if not line.is_aside]))}
    table = {name: own for name, own in (FUNCTIONS | UNRESERVED).items() if name not in statement.scope.definitions}
    new = {head for head in new if head in table and head.isidentifier()} - {*stated, *_ELEMENTARY}
    meanings = {name: parse(text) for name in stated if name in table and (text := table[name].definition)}
    used = [
        Equal((Call(name, (Symbol("x"),)), meaning))
        for name, meaning in meanings.items()
        if variables(meaning) == {"x"} and any(part.head in new for part in _calls([meaning]))
    ]
    return [Line(("Recall that ", *listed(used), "."))] if used else []


def named_subgradients(lines: Sequence[Told], convex: Iterable[Node], statement: Statement) -> list[Told]:
    """For each of those functions whose `grad` the proof brings in, though it may have no derivative."""
    stated = _calls([statement.claim, *statement.assumptions])
    known = {part.args[0] for part in stated if part.head in ("grad", "is_smooth", "is_differentiable")}
    notes: list[Told] = []
    for function in (own for own in dict.fromkeys(convex) if own not in known):
        points = {p.args[1] for p in _calls(formulas_in(lines)) if p.head == "grad" and p.args[0] == function}
        if points:
            point = points.pop()
            point = point if not points and variables(point) <= set(statement.domains) else Symbol("x")
            slope = Call("grad", (function, point))
            notes.append(Line(("Write ", slope, " for a subgradient of ", function, " at ", point, ".")))
    return notes


def _calls(trees: Iterable[Node]) -> list[Call]:
    return [part for tree in trees for part in walk(tree) if isinstance(part, Call)]
